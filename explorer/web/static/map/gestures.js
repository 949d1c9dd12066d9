// Turns the mouse, fingers and keys into what the user means to do with the map.

const DRAG_PIXELS = 4;
const KEY_PIXELS = 60;
const KEY_ZOOM = 1.5;

/** `to` has pan, zoom, showAll, hover, choose, confirm, cancel, isSelecting, trace, endTrace. */
export function listenForGestures(surface, to) {
  const pointers = new Map();
  let start = null; // where the pointer went down, until it has moved enough to be a drag
  let isTracing = false;

  function placeOf(event) {
    const { left, top } = surface.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  surface.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    start = pointers.size === 1 ? placeOf(event) : null;
    isTracing = pointers.size === 1 && to.isSelecting(event.shiftKey);
    if (isTracing) to.trace(start);
  });

  surface.addEventListener("pointermove", (event) => {
    const [before, now] = [pointers.get(event.pointerId), placeOf(event)];
    if (!before) return to.hover(now);
    if (start && distance(start, now) < DRAG_PIXELS) return;
    start = null;
    pointers.set(event.pointerId, now);
    if (isTracing) return to.trace(now);
    const other = [...pointers.values()].find((place) => place !== now);
    if (other) to.zoom(distance(now, other) / (distance(before, other) || 1), ...other);
    else to.pan(now[0] - before[0], now[1] - before[1]);
  });

  for (const ending of ["pointerup", "pointercancel"]) {
    surface.addEventListener(ending, (event) => {
      if (!pointers.delete(event.pointerId)) return;
      if (isTracing) to.endTrace();
      else if (start && ending === "pointerup") to.choose(start, event.pointerType === "touch");
      [start, isTracing] = [null, false];
    });
  }

  surface.addEventListener("pointerleave", () => to.hover(null));

  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      // A pinch on a trackpad arrives as small turns of the wheel, with Ctrl held.
      to.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), ...placeOf(event));
    },
    { passive: false },
  );

  surface.addEventListener("keydown", (event) => {
    const act = {
      ArrowLeft: () => to.pan(KEY_PIXELS, 0),
      ArrowRight: () => to.pan(-KEY_PIXELS, 0),
      ArrowUp: () => to.pan(0, KEY_PIXELS),
      ArrowDown: () => to.pan(0, -KEY_PIXELS),
      "+": () => to.zoom(KEY_ZOOM),
      "=": () => to.zoom(KEY_ZOOM),
      "-": () => to.zoom(1 / KEY_ZOOM),
      0: to.showAll,
      Enter: to.confirm,
      Escape: to.isSelecting(false) && to.cancel,
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
    const { width, height } = surface.getBoundingClientRect();
    if (event.key !== "Enter") to.hover([width / 2, height / 2], Infinity);
  });
}

function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
