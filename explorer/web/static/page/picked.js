// The picked papers, and their export.

import { button, byId, counted, element, fill } from "../dom.js";
import { cardList, cardOf } from "./cards.js";
import { known } from "./library.js";
import { light } from "./map-pane.js";
import { empty, notes, Panel, problem } from "./panel.js";
import { picks, setPicks } from "./picks.js";
import { ask, post } from "./server.js";
import { steeringButtons } from "./steering.js";

const FORMATS = [
  ["BibTeX", "bibtex", "papers.bib"],
  ["RIS", "ris", "papers.ris"],
  ["CSV", "csv", "papers.csv"],
];
const panel = new Panel(byId("picked"));
const trouble = element("div");
let cleared = [];

export function showPicked() {
  const all = picks();
  const ids = all.slice(0, known.overview?.limits.papers);
  const load = (signal) => ask("picked", { ids }, signal);
  panel.show([all, known.edition], load, ({ cards }) => draw(cards, ids.length, all.length));
}

function draw(cards, asked, picked) {
  const ids = cards.map(({ id }) => id);
  const told = [
    asked < picked && `Only the first ${counted(asked, "paper")} can be exported at once.`,
    ids.length < asked &&
      `Left out: ${counted(asked - ids.length, "paper")} no longer in the library.`,
  ].filter(Boolean);
  light("picked", ids);
  if (!ids.length) {
    const advice = "Choose Pick on any paper. Then export them here, as BibTeX, RIS or CSV.";
    const restore = () => setPicks(cleared);
    const undo = cleared.length > 0 && button("Undo clearing", restore, { class: "link" });
    return fill(byId("picked"), notes(told), empty("No papers picked", advice, undo));
  }
  const downloads = FORMATS.map(([label, ...how]) =>
    button(`Export ${label}`, () => download(ids, ...how), { class: "primary" }),
  );
  fill(
    byId("picked"),
    element("h2", {}, `${counted(ids.length, "paper")} picked`),
    element("p", { class: "exports" }, downloads),
    fill(trouble),
    notes(told),
    element("p", { class: "summary" }, "In the order picked", button("Clear", clear)),
    cardList(cards, (card) => cardOf(card, null, steeringButtons(card))),
  );
}

function clear() {
  cleared = picks();
  setPicks([]);
}

async function download(ids, format, name) {
  try {
    const href = URL.createObjectURL(await (await post("export", { ids, format })).blob());
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    fill(trouble);
  } catch (error) {
    fill(
      trouble,
      problem(error.message, () => download(ids, format, name)),
    );
  }
}
