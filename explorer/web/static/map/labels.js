// Writes as many names as fit, the largest topics first. Finer names appear on zoom.

const ZOOM_PER_LEVEL = 1.9;
const LINE_HEIGHT = 1.2;
const MARGIN = 5;
const MOST_COVERED = 0.11; // of the map: on a phone, all the names would hide it
const SHIFTS = [0, -1, 1, -2, 2, -3, 3]; // in lines: where to try a name whose place is taken

/** Returns the boxes written. Where they can, they keep clear of the boxes `taken`. */
export function writeLabels(context, labels, view, theme, taken, isFaint) {
  const written = [];
  const side = Math.min(view.width, view.height);
  let room = MOST_COVERED * Math.min((side * view.zoom) ** 2, view.width * view.height);
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.lineJoin = "round";
  context.lineWidth = 4;
  context.strokeStyle = theme.background;
  for (const label of labels) {
    if (label.level && view.zoom < ZOOM_PER_LEVEL ** label.level) break;
    if (!view.shows(label.x, label.y)) continue;
    const size = label.level ? 11.5 : Math.min(9.5 + (side * view.zoom) / 260, 15);
    context.font = `${label.level ? 450 : 600} ${size}px ${theme.font}`;
    const free = placesFor(context, label, view, size).filter(isClearOf(written));
    const box = free.find(isClearOf(taken)) ?? free[0];
    if (!box || box.width * box.height > room) continue;
    room -= box.width * box.height;
    written.push(box);
    context.fillStyle = label.level || isFaint(label) ? theme.quietInk : theme.ink;
    box.lines.forEach((line, number) => {
      const top = box.top + (number + 0.5) * size * LINE_HEIGHT;
      context.globalAlpha = 0.8;
      context.strokeText(line, box.left + box.width / 2, top);
      context.globalAlpha = 1;
      context.fillText(line, box.left + box.width / 2, top);
    });
  }
  return written;
}

export function inOrderOfWeight(labels) {
  return labels.toSorted((a, b) => a.level - b.level || b.size - a.size);
}

export function overlap(a, b, margin = MARGIN) {
  return (
    a.left < b.left + b.width + margin &&
    b.left < a.left + a.width + margin &&
    a.top < b.top + b.height + margin &&
    b.top < a.top + a.height + margin
  );
}

function isClearOf(boxes) {
  return (place) => !boxes.some((box) => overlap(place, box));
}

// A name is a list of phrases. From afar, or in a crowd, the first must do.
function placesFor(context, label, view, size) {
  const phrases = label.text.split(", ");
  const hasRoom = !label.level && view.zoom * Math.min(view.width, view.height) > 1100;
  const wordings = hasRoom ? [phrases.slice(0, 2), phrases.slice(0, 1)] : [phrases.slice(0, 1)];
  return wordings.flatMap((lines) => {
    const width = Math.max(...lines.map((line) => context.measureText(line).width));
    const height = lines.length * size * LINE_HEIGHT;
    const left = Math.max(Math.min(view.left(label.x) - width / 2, view.width - width - 4), 4);
    const top = view.top(label.y) - height / 2;
    return SHIFTS.map((down) => ({ label, lines, left, top: top + down * size, width, height }));
  });
}
