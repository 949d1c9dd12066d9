// The keyboard. index.html lists the keys for the user.

import { byId } from "../dom.js";
import { current, endRun, go } from "./state.js";
import { undo } from "./steering.js";

const ACTIONS = {
  "/": () => byId("query").select(),
  "?": () => byId("keys").togglePopover(),
  ArrowDown: () => step(1),
  ArrowUp: () => step(-1),
  j: () => step(1),
  k: () => step(-1),
  m: () => press("m"),
  l: () => press("l"),
  x: () => press("x"),
  u: undo,
  Escape: () => go(current().paper ? { paper: "" } : { view: "" }),
};

export function listenForKeys() {
  addEventListener("keydown", (event) => {
    const isCombination = event.ctrlKey || event.metaKey || event.altKey || event.isComposing;
    if (event.defaultPrevented || isCombination || document.querySelector(":popover-open")) return;
    const act = actionFor(event);
    if (!act) return;
    event.preventDefault();
    act();
  });
}

function actionFor({ key, target }) {
  if (target === byId("query")) return key === "ArrowDown" ? ACTIONS.ArrowDown : null;
  if (target.matches("input, textarea")) return null;
  // In a paper's own text, the arrows are left to scroll it.
  if (key.startsWith("Arrow") && current().paper && !target.closest(".card")) return null;
  return ACTIONS[key];
}

function openView() {
  return document.querySelector("#views > :not([inert])");
}

function step(by) {
  endRun();
  const cards = [...openView().querySelectorAll(".card")];
  const place = cards.indexOf(document.activeElement.closest(".card")) + by;
  if (place < 0) return byId("query").focus();
  cards[place]?.querySelector("h3 a").focus({ preventScroll: true });
  cards[place]?.scrollIntoView({ block: "nearest" });
}

function press(key) {
  const paper = document.activeElement.closest(".card") ?? openView().querySelector("article");
  paper?.querySelector(`[data-key="${key}"]`)?.click();
}
