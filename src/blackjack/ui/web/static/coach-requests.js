// Requests to the coach, one at a time. Each takes the progress and the coach's memory along, and brings them back.

import { sendToCoach } from "./backend.js";
import { isSaved, keepForNow, read, setAside, write } from "./coach-storage.js";

const MOST_CHARACTERS = 1_000_000;
const SETTINGS_VERSION = 1;
const DEFAULTS = { coaching: false, count: "hi-lo", drill_count: "hi-lo", count_mode: "off", unit: "", cards: "20", pace: "1" };

const listeners = [];
let line = Promise.resolve();
let page;
let hasWarned = false;
let mayOverwrite = true; // Not while damaged progress lacks a safe copy.

// A stored setting that its control cannot show is forgotten.
export function settings() {
  let stored;
  try {
    stored = JSON.parse(read("settings"));
  } catch {
    return DEFAULTS;
  }
  const isUsable = ([name, value]) => {
    if (typeof value !== typeof DEFAULTS[name]) return false;
    const { options } = document.querySelector(`[data-setting="${name}"]`);
    return !options || [...options].some((option) => option.value === value && !option.disabled);
  };
  const usable = Object.fromEntries(Object.entries(stored ?? {}).filter(isUsable));
  return { ...DEFAULTS, drill_count: usable.count ?? DEFAULTS.count, ...usable };
}

export function changeSettings(changes) {
  write("settings", JSON.stringify({ version: SETTINGS_VERSION, ...settings(), ...changes }));
}

// listen(answer) hears every answer. Its `notice` is news for the visitor.
export function onCoachAnswer(listen) {
  listeners.push(listen);
}

// The promise is of the answer, which is { error } for a refusal or a lost connection.
export function askCoach(ask, details = {}) {
  const [chosen, { move }] = [settings(), page];
  return inTurn(async () => {
    const answer = await exchange({ ask, move, ...details }, chosen).catch((error) => ({ error: error.message }));
    for (const listen of listeners) listen(answer);
    return answer;
  });
}

export function notePage(shown) {
  page = shown;
}

export function resetProgress() {
  inTurn(() => {
    write("progress", null);
    mayOverwrite = true;
  });
  return askCoach("look");
}

function inTurn(job) {
  line = line.then(job, job);
  return line;
}

async function exchange(request, { pace, unit, cards, ...chosen }) {
  const [progress, memory] = [read("progress"), read("memory")];
  const answer = await sendToCoach({
    ...chosen,
    unit: Number.isSafeInteger(Number(unit)) && unit ? Number(unit) : null,
    cards: Number(cards),
    progress: progress?.slice(0, MOST_CHARACTERS + 1) ?? null,
    memory,
    plan: read("plan"),
    ...request,
  });
  if (answer.set_aside) mayOverwrite = setAside(progress);
  if (answer.progress) (mayOverwrite ? write : keepForNow)("progress", answer.progress);
  // The two must stay in step, though another tab has written since. A game that only this tab has is not for the others.
  if (answer.progress || (answer.memory && read("memory") === memory)) (page.is_unsaved ? keepForNow : write)("memory", answer.memory);
  return { ...answer, notice: `${answer.set_aside ?? ""} ${warning()}`.trim() };
}

function warning() {
  const isNews = !isSaved("progress") && !hasWarned;
  hasWarned = !isSaved("progress");
  return isNews ? "This browser's storage is full or not allowed, so your progress lasts only until you leave." : "";
}
