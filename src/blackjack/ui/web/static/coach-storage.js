// What the coach keeps in this browser: progress, its memory of the table, a plan and the settings. The games are kept apart.

const PREFIX = `blackjack-coach:${new URL(".", location).pathname}`;

// Stands in for whatever storage has refused, until the page is closed.
const unsaved = new Map();

export function read(name) {
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    return localStorage.getItem(`${PREFIX}:${name}`);
  } catch {
    return null;
  }
}

// Null removes it.
export function write(name, text) {
  try {
    if (text === null) localStorage.removeItem(`${PREFIX}:${name}`);
    else localStorage.setItem(`${PREFIX}:${name}`, text);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, text);
  }
}

export function isSaved(name) {
  return !unsaved.has(name);
}

// Says whether the copy is safe.
export function setAside(text) {
  let name = "unreadable";
  for (let copy = 2; ![null, text].includes(read(name)); copy++) name = `unreadable-${copy}`;
  write(name, text);
  return isSaved(name);
}

export function keepForNow(name, text) {
  unsaved.set(name, text);
}
