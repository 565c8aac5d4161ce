// Keeps the game in local storage, which other tabs share, and which may be full or forbidden.

import { Trouble } from "./notice.js";
import { pause } from "./table.js";

const KEY = `blackjack:${new URL(".", location).pathname}`;
const NEWS_MS = 3000; // Ample time for one tab's write to reach the others.

export function keeper(game) {
  let known; // What this tab last read or wrote. Undefined until it first looks.
  let damaged = null; // What did not open whole, until a copy of it is safe.
  let hasWarned = false;

  // Takes up what is stored, and says whether that is news to this tab.
  function resume() {
    const stored = read();
    if (stored === known) return false;
    if (stored && known !== undefined && game.is_from_another_export(stored)) {
      throw new Trouble("This site has been updated, and is open in another tab. Reload to go on.", "reload");
    }
    known = stored;
    if (stored) damaged = game.load(stored) ? stored : null;
    return Boolean(stored);
  }

  function keep() {
    try {
      if (damaged) setAside(damaged);
      damaged = null;
      const saved = game.save();
      if (saved !== known) localStorage.setItem(KEY, saved);
      [known, hasWarned] = [saved, false];
      return { isKept: true, warning: "" };
    } catch (error) {
      const warning = hasWarned ? "" : warningFor(error);
      hasWarned = true;
      return { isKept: false, warning };
    }
  }

  function warningFor(error) {
    const cause = error.name === "QuotaExceededError" ? "This browser's storage is full" : "This browser does not allow storage";
    const after = known ? "goes back to the last move that was saved" : "starts a new game";
    return `${cause}, so your moves are not being saved. A reload ${after}.`;
  }

  return { resume, keep };
}

// One tab's write reaches another a moment later, so both could play the same move. Only one gets
// its lock, and keeps that until the others know. Browsers have locks only on https and localhost.
export function claimMove(number) {
  if (!navigator.locks) return undefined;
  const before = read();
  return new Promise((claimed) => {
    const hold = async (lock) => {
      if (!lock) {
        for (let waited = 0; read() === before && waited < NEWS_MS / 3; waited += 20) await pause(20);
        return claimed({ isTaken: true, release() {} });
      }
      return new Promise((letGo) => {
        // With no move made, the next request has the same number, and must find the lock free.
        const release = async (isMade) => {
          setTimeout(letGo, isMade ? NEWS_MS : 0);
          if (!isMade) await freed;
        };
        claimed({ isTaken: false, release });
      });
    };
    const freed = navigator.locks.request(`${KEY}:${number}`, { ifAvailable: true }, hold).catch(() => claimed(undefined));
  });
}

// For a user's own engine, which cannot be saved: whoever reloads is told why the game is new.
export function forgetter() {
  let isAfterReload = performance.getEntriesByType("navigation")[0]?.type !== "navigate";

  function keep() {
    const warning = isAfterReload ? "This is a new game: it lasts only while its page is open." : "";
    isAfterReload = false;
    return { isKept: false, warning };
  }

  return { resume: () => false, keep };
}

function read() {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

function setAside(text) {
  let key = `${KEY}:unreadable`;
  for (let copy = 2; ![null, text].includes(localStorage.getItem(key)); copy++) key = `${KEY}:unreadable-${copy}`;
  localStorage.setItem(key, text);
}
