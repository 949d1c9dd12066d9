// Draws the page from its state, whenever that or the library changes.

import { byId } from "../dom.js";
import { colourCards } from "./cards.js";
import { showDraft } from "./draft.js";
import { showFilters } from "./filters.js";
import { listenForKeys } from "./keys.js";
import { refresh } from "./library.js";
import { showMap } from "./map-pane.js";
import { showPaper } from "./paper.js";
import { showPicked } from "./picked.js";
import { showPicks } from "./picks.js";
import { showResults } from "./results.js";
import { showQuery } from "./search-box.js";
import { go, notify, onChange } from "./state.js";
import { showWelcome } from "./welcome.js";

const VIEWS = { results: showResults, paper: showPaper, picked: showPicked, draft: showDraft };
const TABS = ["results", "map", "draft", "picked"]; // the map is a tab only on a narrow screen
let lastPaper = "";

onChange((state) => {
  const tab = TABS.includes(state.view) ? state.view : "results";
  const view = state.paper ? "paper" : tab === "map" ? "results" : tab;
  document.body.dataset.tab = state.paper ? "paper" : tab;
  for (const name of TABS) byId(`to-${name}`).ariaCurrent = name === tab ? "page" : null;
  for (const name of Object.keys(VIEWS)) byId(name).inert = name !== view;
  showQuery(state);
  showFilters(state);
  showWelcome();
  showPicks();
  colourCards();
  showMap(state, view);
  VIEWS[view](state);
  if (lastPaper && !state.paper && document.activeElement !== byId("query")) {
    byId(view)
      .querySelector(`[data-id="${CSS.escape(lastPaper)}"] h3 a`)
      ?.focus();
  }
  lastPaper = state.paper;
});

for (const name of TABS) {
  const view = name === "results" ? "" : name;
  byId(`to-${name}`).addEventListener("click", () => go({ view, paper: "" }));
}
addEventListener("focus", refresh); // the user may be back from a terminal
listenForKeys();
notify();
refresh();
