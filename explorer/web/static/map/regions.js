// A region of the map is a polygon: a list of [x, y] corners.

const MOST_CORNERS = 24; // its corners go into the page's address

export function pointsInside(points, corners) {
  return [...points.x.keys()].filter((index) => {
    const [x, y] = [points.x[index], points.y[index]];
    let [isInside, before] = [false, corners.at(-1)];
    for (const corner of corners) {
      const share = (y - corner[1]) / (before[1] - corner[1]);
      const crosses = corner[1] > y !== before[1] > y;
      if (crosses && x < corner[0] + share * (before[0] - corner[0])) isInside = !isInside;
      before = corner;
    }
    return isInside;
  });
}

/** Drops the corners that change the shape least, one by one. */
export function simplified(corners) {
  const kept = [...corners];
  while (kept.length > MOST_CORNERS) {
    const areas = kept.map(([x, y], place) => {
      const [a, b] = [kept.at(place - 1), kept[(place + 1) % kept.length]];
      return Math.abs((a[0] - x) * (b[1] - y) - (b[0] - x) * (a[1] - y));
    });
    kept.splice(areas.indexOf(Math.min(...areas)), 1);
  }
  return kept;
}
