// Which part of the plane is on screen. Screen positions are CSS pixels, with y running down.

const MOST_ZOOM = 80;
const LEAST_ZOOM = 0.8;

export class Viewport {
  width = 1;
  height = 1;
  zoom = 1;
  #bounds = { left: 0, right: 0, bottom: 0, top: 0 };
  #x = 0;
  #y = 0;
  #scale = 1;

  /** A map that has only gained a few papers stays where the user left it. */
  hold(xs, ys) {
    const least = (values) => values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
    const most = (values) => values.reduce((a, b) => Math.max(a, b), values[0] ?? 0);
    this.#bounds = { left: least(xs), right: most(xs), bottom: least(ys), top: most(ys) };
    if (this.zoom === 1) this.showAll();
    else this.#settle();
  }

  resize(width, height) {
    this.width = width;
    this.height = height;
    this.#settle();
  }

  showAll() {
    const { left, right, bottom, top } = this.#bounds;
    this.zoom = 1;
    this.centreOn((left + right) / 2, (bottom + top) / 2);
  }

  centreOn(x, y) {
    this.#x = x;
    this.#y = y;
    this.#settle();
  }

  pan(right, down) {
    this.centreOn(this.#x - right / this.#scale, this.#y + down / this.#scale);
  }

  /** What lies under the given screen position stays there. */
  zoomBy(factor, left = this.width / 2, top = this.height / 2) {
    const [x, y] = this.toPlane(left, top);
    this.zoom = Math.min(Math.max(this.zoom * factor, LEAST_ZOOM), MOST_ZOOM);
    this.#settle();
    this.pan(left - this.left(x), top - this.top(y));
  }

  left(x) {
    return (x - this.#x) * this.#scale + this.width / 2;
  }

  top(y) {
    return (this.#y - y) * this.#scale + this.height / 2;
  }

  toPlane(left, top) {
    return [
      this.#x + (left - this.width / 2) / this.#scale,
      this.#y - (top - this.height / 2) / this.#scale,
    ];
  }

  shows(x, y) {
    const [left, top] = [this.left(x), this.top(y)];
    return left >= 0 && left <= this.width && top >= 0 && top <= this.height;
  }

  // The middle of the screen never leaves the map, so the map cannot be lost.
  #settle() {
    const { left, right, bottom, top } = this.#bounds;
    const fit = Math.min(this.width / (right - left || 1), this.height / (top - bottom || 1));
    this.#scale = 0.92 * fit * this.zoom;
    this.#x = Math.min(Math.max(this.#x, left), right);
    this.#y = Math.min(Math.max(this.#y, bottom), top);
  }
}
