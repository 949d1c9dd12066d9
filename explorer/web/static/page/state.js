// The page's state, which lives in the address so that Back and bookmarks work.
// It follows the "#", where a pasted abstract meets no server's limit.

const TEXTS = ["q", "region", "paper", "view", "n"];
const STEERING = ["like", "unlike"];
const listeners = [];

export function current() {
  const given = new URLSearchParams(location.hash.slice(1));
  return {
    ...Object.fromEntries(TEXTS.map((name) => [name, given.get(name) ?? ""])),
    where: given.getAll("where"),
    steps: [...given].filter(([name]) => STEERING.includes(name)), // [kind, id], oldest first
  };
}

export function addressOf(changes) {
  const state = { ...current(), ...changes };
  const pairs = [
    ...TEXTS.map((name) => [name, state[name]]),
    ...state.where.map((condition) => ["where", condition]),
    ...state.steps,
  ];
  return `#${new URLSearchParams(pairs.filter(([, value]) => value))}`;
}

/** A run of changes of one `kind`, such as typing, makes a single step of the history. */
export function go(changes, kind = null) {
  const address = addressOf(changes);
  if (address === (location.hash || "#")) return;
  if (kind && history.state === kind) history.replaceState(kind, "", address);
  else history.pushState(kind, "", address);
  notify();
}

export function endRun() {
  history.replaceState(null, "");
}

export function onChange(listener) {
  listeners.push(listener);
}

export function notify() {
  const state = current();
  for (const listener of listeners) listener(state);
}

addEventListener("popstate", notify);
