// The papers picked for export. The browser keeps them, for each library apart.

import { button, byId } from "../dom.js";
import { known } from "./library.js";
import { notify } from "./state.js";

function storageKey() {
  return `picked:${known.overview?.library}`;
}

export function picks() {
  return JSON.parse(localStorage.getItem(storageKey())) ?? [];
}

export function setPicks(ids) {
  localStorage.setItem(storageKey(), JSON.stringify([...new Set(ids)]));
  notify();
}

export function pickButton(id) {
  const toggle = () =>
    setPicks(picks().includes(id) ? picks().filter((other) => other !== id) : [...picks(), id]);
  const node = button("", toggle, { "data-key": "x", "data-pick": id });
  showPick(node, picks());
  return node;
}

export function showPicks() {
  const ids = picks();
  byId("picked-count").textContent = ids.length || "";
  for (const node of document.querySelectorAll("[data-pick]")) showPick(node, ids);
}

function showPick(node, ids) {
  const isPicked = ids.includes(node.dataset.pick);
  node.ariaPressed = String(isPicked);
  node.textContent = isPicked ? "Picked" : "Pick";
}

addEventListener("storage", notify); // another tab
