// Paints every paper as a dot, straight into pixels: tens of thousands of canvas arcs are too slow.

const PHASES = 3; // a dot is placed to a third of a pixel, or slow movement would shimmer

export function dotRadius(count, view) {
  const spacing = Math.sqrt((view.width * view.height) / Math.max(count, 1));
  return Math.min(Math.max(0.17 * spacing * view.zoom ** 0.6, 0.7), 5);
}

export class Dots {
  #context;
  #image;
  #colours = new Map();

  constructor(canvas) {
    this.#context = canvas.getContext("2d", { alpha: false });
  }

  /** Each layer has the `indices` of its points and an `opacity`, and maybe one `colour`. */
  paint(points, view, density, background, layers) {
    const [width, height] = [Math.round(view.width * density), Math.round(view.height * density)];
    if (this.#image?.width !== width || this.#image.height !== height) {
      Object.assign(this.#context.canvas, { width, height });
      this.#image = new ImageData(width, height);
    }
    const pixels = new Uint32Array(this.#image.data.buffer).fill(this.#packed(background));
    const radius = dotRadius(points.x.length, view) * density;
    const reach = Math.ceil(radius) + 1;
    const colours = points.topics.map((topic) => this.#packed(topic.colour));
    for (const layer of layers) {
      const stamps = stampsOf(radius, reach, width, layer.opacity);
      const plain = this.#packed(layer.colour ?? "#888888");
      for (const index of layer.indices) {
        const left = view.left(points.x[index]) * density;
        const top = view.top(points.y[index]) * density;
        if (left < reach || top < reach || left >= width - reach || top >= height - reach) continue;
        const stamp = stamps[(((top % 1) * PHASES) | 0) * PHASES + (((left % 1) * PHASES) | 0)];
        const colour = layer.colour ? plain : (colours[points.topicPlace[index]] ?? plain);
        press(pixels, (top | 0) * width + (left | 0), stamp, colour);
      }
    }
    this.#context.putImageData(this.#image, 0, 0);
  }

  /** Any CSS colour, as the four bytes of a pixel. */
  #packed(colour) {
    if (!this.#colours.has(colour)) {
      const probe = new OffscreenCanvas(1, 1).getContext("2d");
      probe.fillStyle = colour;
      probe.fillRect(0, 0, 1, 1);
      this.#colours.set(colour, new Int32Array(probe.getImageData(0, 0, 1, 1).data.buffer)[0]);
    }
    return this.#colours.get(colour);
  }
}

/** For each phase, a disc as pairs of a pixel's offset and its opacity out of 256. */
function stampsOf(radius, reach, width, opacity) {
  return Array.from({ length: PHASES * PHASES }, (_, phase) => {
    const across = ((phase % PHASES) + 0.5) / PHASES - 0.5;
    const down = (Math.floor(phase / PHASES) + 0.5) / PHASES - 0.5;
    const pairs = [];
    for (let row = -reach; row <= reach; row++) {
      for (let column = -reach; column <= reach; column++) {
        const cover = Math.min(radius + 0.5 - Math.hypot(column - across, row - down), 1);
        if (cover > 0.05) pairs.push(row * width + column, cover * opacity * 256);
      }
    }
    return Int32Array.from(pairs);
  });
}

// Red and blue are blended in one multiplication, and green in another.
function press(pixels, middle, stamp, colour) {
  const redBlue = colour & 0xff00ff;
  const green = colour & 0xff00;
  for (let at = 0; at < stamp.length; at += 2) {
    const place = middle + stamp[at];
    const share = stamp[at + 1];
    const under = pixels[place];
    const outer = Math.imul(redBlue, share) + Math.imul(under & 0xff00ff, 256 - share);
    const inner = green * share + (under & 0xff00) * (256 - share);
    pixels[place] = 0xff000000 | ((outer >>> 8) & 0xff00ff) | ((inner >>> 8) & 0xff00);
  }
}
