// The filters as the server takes them. What only the map knows is sent as the ids of its papers.

import { counted } from "../dom.js";
import { pointsInside } from "../map/regions.js";
import { known } from "./library.js";

const TOPIC = /^topic=(\d+)$/;

export function regionText(corners) {
  return corners
    .flat()
    .map((value) => Number(value.toPrecision(5)))
    .join("_");
}

export function cornersOf(text) {
  const values = text.split("_").map(Number);
  return values.flatMap((x, place) => (place % 2 ? [] : [[x, values[place + 1]]]));
}

/** What the scope depends on, for telling whether to ask again. */
export function scopeKey({ where, region }) {
  const needsMap = region || unsavedTopics(where).length > 0;
  return [where, region, needsMap && [known.mapVersion, known.mapStatus.problem], known.edition];
}

export async function scopeOf({ where, region }) {
  const { map, mapStatus, overview } = known;
  const topics = unsavedTopics(where);
  if (!region && !topics.length) return { where };
  if (!map && mapStatus.problem) throw new Error("A region needs the map. Clear it to go on.");
  if (!map) return new Promise(() => {}); // the map's arrival changes the key
  const inside = region ? pointsInside(map, cornersOf(region)) : [...map.ids.keys()];
  const ids = inside
    .filter((index) => !topics.length || topics.includes(`topic=${map.topic[index]}`))
    .map((index) => map.ids[index]);
  if (ids.length > overview.limits.region) {
    const [size, most] = [ids.length, overview.limits.region].map((n) => counted(n, "paper"));
    throw new Error(`This part of the map has ${size}. Select a region of at most ${most}.`);
  }
  return { where: where.filter((condition) => !topics.includes(condition)), region: ids };
}

// A read-only library cannot keep the map's topics, so it cannot filter by them.
function unsavedTopics(where) {
  return known.map?.areTopicsSaved === false ? where.filter((text) => TOPIC.test(text)) : [];
}
