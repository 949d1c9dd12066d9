// The canvas map, shared by the page and the exported file. It knows papers only by their index.

import { button, element, fill } from "../dom.js";
import { Dots, dotRadius } from "./dots.js";
import { listenForGestures } from "./gestures.js";
import { inOrderOfWeight, overlap, writeLabels } from "./labels.js";
import { drawLit, drawRegion, drawRing } from "./marks.js";
import { simplified } from "./regions.js";
import { Viewport } from "./viewport.js";

const MOUSE_REACH = 12;
const FINGER_REACH = 24;
const REST_MILLISECONDS = 150;
const MOST_SHARP_IN_MOTION = 10_000;
const MOST_AVOIDED = 100; // names keep clear of so many papers: the lit ones, or all of a few
const KEYS =
  "Map of the papers. Arrow keys move it, plus and minus zoom, and Enter opens the middle paper.";

export class PaperMap {
  #view = new Viewport();
  #points = { x: [], y: [], topics: [], labels: [] };
  // `passing` has the indices that a filter leaves, or null; `pointed` is a row of a list.
  #emphasis = { lit: [], passing: null, current: -1, pointed: -1, region: null };
  #on;
  #under = element("canvas", { "aria-hidden": "true" });
  #over = element("canvas", { tabindex: 0, role: "application", "aria-label": KEYS });
  #tip = element("div", { class: "map-tip", role: "status", hidden: true });
  #select = button("Select a region", () => this.#setSelecting(!this.#isSelecting));
  #dots = new Dots(this.#under);
  #written = [];
  #hovered = -1;
  #trace = [];
  #isSelecting = false;
  #frame = 0;
  #moving = 0; // a timer, until the map has come to rest
  #areDotsStale = true;

  /** `on` has paper(index) and topic(id), and may have region(corners). */
  constructor(container, on) {
    this.#on = on;
    const zoom = (factor, ...at) => this.#move(() => this.#view.zoomBy(factor, ...at));
    const showAll = () => this.#move(() => this.#view.showAll());
    const tools = element(
      "div",
      { class: "map-tools" },
      on.region && this.#select,
      button("Fit", showAll, { title: "Show the whole map" }),
      button("−", () => zoom(1 / 1.6), { "aria-label": "Zoom out" }),
      button("+", () => zoom(1.6), { "aria-label": "Zoom in" }),
    );
    container.prepend(this.#under, this.#over, tools, this.#tip);
    listenForGestures(this.#over, {
      zoom,
      showAll,
      pan: (right, down) => this.#move(() => this.#view.pan(right, down)),
      hover: (place, reach) => this.#hover(place, reach),
      choose: (place, isTouch) => this.#choose(place, isTouch ? FINGER_REACH : MOUSE_REACH),
      confirm: () => this.#confirm(),
      cancel: () => this.#setSelecting(false),
      isSelecting: (withShift) => Boolean(on.region) && (withShift || this.#isSelecting),
      trace: (place) => this.#extendTrace(place),
      endTrace: () => this.#endTrace(),
    });
    new ResizeObserver(() => this.#resize(container)).observe(container);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#redraw(true));
  }

  show(data) {
    const places = new Map(data.topics.map((topic, place) => [topic.id, place]));
    this.#points = {
      ...data,
      all: Int32Array.from(data.x.keys()),
      topicPlace: Int32Array.from(data.topic, (id) => places.get(id) ?? -1),
      labels: inOrderOfWeight(data.labels),
    };
    this.#move(() => this.#view.hold(data.x, data.y));
  }

  emphasise(changes) {
    Object.assign(this.#emphasis, changes);
    const changesDots = "lit" in changes || "passing" in changes;
    if (changesDots) {
      const { lit, passing } = this.#emphasis;
      const leading = lit.length ? lit : passing;
      this.#emphasis.topics = leading && new Set(leading.map((index) => this.#points.topic[index]));
    }
    this.#redraw(changesDots);
  }

  /** Moves the map only if all of these papers are out of sight. */
  reveal(indices) {
    const places = indices.map((index) => [this.#points.x[index], this.#points.y[index]]);
    if (!places.length || places.some((place) => this.#view.shows(...place))) return;
    this.#move(() =>
      places.length > 1 ? this.#view.showAll() : this.#view.centreOn(...places[0]),
    );
  }

  topicOf(index) {
    return this.#points.topics[this.#points.topicPlace[index]];
  }

  #move(change) {
    change();
    this.#hover(null);
    clearTimeout(this.#moving);
    this.#moving = setTimeout(() => {
      this.#moving = 0;
      this.#redraw(true);
    }, REST_MILLISECONDS);
    this.#redraw(true);
  }

  #resize({ clientWidth: width, clientHeight: height }) {
    if (!width || !height) return;
    this.#over.width = Math.round(width * devicePixelRatio);
    this.#over.height = Math.round(height * devicePixelRatio);
    this.#over.getContext("2d").scale(devicePixelRatio, devicePixelRatio);
    this.#move(() => this.#view.resize(width, height));
  }

  #placeOf(index) {
    return [this.#view.left(this.#points.x[index]), this.#view.top(this.#points.y[index])];
  }

  #nearest([left, top], reach, indices) {
    let [nearest, least] = [-1, reach * reach];
    for (const index of indices ?? []) {
      const across = this.#view.left(this.#points.x[index]) - left;
      const down = this.#view.top(this.#points.y[index]) - top;
      const squared = across * across + down * down;
      if (squared < least) [nearest, least] = [index, squared];
    }
    return nearest;
  }

  /** A lit paper comes before a topic's name, and that before any other paper. */
  #targetAt(place, reach) {
    const { lit, passing } = this.#emphasis;
    if (reach === Infinity)
      return { index: this.#nearest(place, reach, passing ?? this.#points.all) };
    const index = this.#nearest(place, reach, lit);
    if (index >= 0) return { index };
    const spot = { left: place[0], top: place[1], width: 0, height: 0 };
    const name = this.#written.find((box) => !box.label.level && overlap(box, spot, 0));
    if (name) return { index, label: name.label };
    return { index: this.#nearest(place, reach, this.#points.all) };
  }

  #hover(place, reach = MOUSE_REACH) {
    const { index, label } = place ? this.#targetAt(place, reach) : { index: -1 };
    this.#tip.hidden = index < 0 && !label;
    this.#over.classList.toggle("on-target", !this.#tip.hidden);
    if (index !== this.#hovered) this.#redraw(false);
    this.#hovered = index;
    if (this.#tip.hidden) return;
    const detail = label ? "Click to see only this topic" : this.topicOf(index)?.name;
    fill(this.#tip, label?.text ?? this.#points.titles[index], element("small", {}, detail));
    const [left, top] = label ? place : this.#placeOf(index);
    const { offsetWidth: width, offsetHeight: height } = this.#tip;
    const across = Math.max(Math.min(left - width / 2, this.#view.width - width - 8), 8);
    const down = top > height + 24 ? top - height - 16 : top + 18;
    this.#tip.style.translate = `${Math.round(across)}px ${Math.round(down)}px`;
  }

  #choose(place, reach) {
    const { index, label } = this.#targetAt(place, reach);
    if (label) this.#on.topic(label.topic);
    else if (index >= 0) this.#on.paper(index);
  }

  // With no pointer to trace a region, the region is what the screen shows.
  #confirm() {
    const { width, height } = this.#view;
    if (!this.#isSelecting) return this.#choose([width / 2, height / 2], Infinity);
    for (const [across, down] of ["00", "10", "11", "01"]) {
      this.#extendTrace([across * width, down * height]);
    }
    this.#endTrace();
  }

  #setSelecting(isSelecting) {
    this.#isSelecting = isSelecting;
    this.#select.setAttribute("aria-pressed", isSelecting);
    this.#select.textContent = isSelecting ? "Draw around some papers" : "Select a region";
    this.#over.classList.toggle("selecting", isSelecting);
    if (isSelecting) this.#over.focus();
  }

  #extendTrace(place) {
    this.#trace.push(this.#view.toPlane(...place));
    this.#hover(null);
    this.#redraw(false);
  }

  #endTrace() {
    const corners = this.#trace.splice(0);
    this.#setSelecting(false);
    this.#redraw(false);
    if (corners.length > 2) this.#on.region(simplified(corners));
  }

  #redraw(dotsToo) {
    this.#areDotsStale ||= dotsToo;
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (!this.#points.all) return;
      const theme = themeOf(this.#over);
      if (this.#areDotsStale) this.#drawDots(theme);
      this.#areDotsStale = false;
      this.#drawMarks(theme);
    });
  }

  #drawDots(theme) {
    const { lit, passing } = this.#emphasis;
    const opacity = lit.length ? (passing ? 0.65 : 0.42) : 0.85;
    const layers = [{ indices: passing ?? this.#points.all, opacity }];
    if (passing) layers.unshift({ indices: this.#points.all, opacity: 1, colour: theme.excluded });
    // A dense screen has four times the pixels, and nobody misses them while the map moves.
    const isRough = this.#moving && this.#points.all.length > MOST_SHARP_IN_MOTION;
    const density = Math.min(devicePixelRatio, isRough ? 1 : 2);
    this.#dots.paint(this.#points, this.#view, density, theme.background, layers);
  }

  #drawMarks(theme) {
    const [context, view] = [this.#over.getContext("2d"), this.#view];
    const { lit, topics, current, pointed, region } = this.#emphasis;
    const radius = Math.max(dotRadius(this.#points.all.length, view) + 1.5, 4.5);
    context.clearRect(0, 0, view.width, view.height);
    const outline = this.#trace.length ? this.#trace : region;
    if (outline) drawRegion(context, outline, view, theme);

    const { all } = this.#points;
    const avoided = all.length <= MOST_AVOIDED ? [...all] : lit.slice(0, MOST_AVOIDED);
    const taken = avoided.map((index) => {
      const [left, top] = this.#placeOf(index);
      return { left: left - 1, top: top - 1, width: 2, height: 2 };
    });
    const isFaint = (label) => topics && !topics.has(label.topic);
    this.#written = writeLabels(context, this.#points.labels, view, theme, taken, isFaint);

    const ringed = [current, pointed, this.#hovered].filter((index) => index >= 0);
    for (const index of [...lit.toReversed(), ...ringed]) {
      drawLit(context, ...this.#placeOf(index), radius, this.topicOf(index)?.colour, theme);
    }
    for (const index of ringed) {
      const colour = index === current ? theme.accent : theme.ink;
      drawRing(context, ...this.#placeOf(index), radius + 5, colour);
    }
  }
}

function themeOf(node) {
  const style = getComputedStyle(node);
  const [background, ink, quietInk, accent, excluded] = [
    "map",
    "ink",
    "quiet",
    "accent",
    "line",
  ].map((name) => style.getPropertyValue(`--${name}`));
  return { background, ink, quietInk, accent, excluded, font: style.fontFamily };
}
