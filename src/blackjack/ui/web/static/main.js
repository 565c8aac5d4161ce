// Turns clicks and keys into requests, one at a time, and shows what comes back.

import { connect } from "./backend.js";
import { announce, buttons, byId, drawFelt, drawMenu, drawResults } from "./draw.js";

const KEY_NAMES = { "+": "PLUS", "=": "PLUS" };
const SLOW_MS = 600;
const TABLE_CLOSED = "This is a new table: yours was idle too long, or the server restarted.";

let backend;
let page;
let isBusy = false;
let isCutOff = false;

function setBusy(value) {
  isBusy = value;
  // Unlike `disabled`, this keeps the keyboard's focus where it is.
  for (const control of [...buttons, byId("game")]) control.ariaDisabled = value ? "true" : null;
}

function showTrouble(text, canRetry = false) {
  byId("trouble").hidden = !text;
  byId("trouble-text").textContent = text.charAt(0).toUpperCase() + text.slice(1);
  byId("retry").textContent = canRetry ? "Try again" : "Dismiss";
  isCutOff = canRetry;
}

function showProgress(text, share) {
  byId("message").textContent = text;
  byId("progress").hidden = false;
  if (share === undefined) byId("progress").removeAttribute("value");
  else byId("progress").value = share;
}

// A backend answers with a page, or with { error } for a refusal. It throws when it is out of reach.
async function exchange(request) {
  if (isBusy) return;
  setBusy(true);
  const slow = page && setTimeout(showProgress, SLOW_MS, request?.command === "hint" ? "Working it out…" : "Waiting…");
  try {
    backend ??= await connect(showProgress);
    let answer = await backend(request);
    const refusal = answer.error;
    if (refusal && request) answer = await backend();
    if (answer.error) throw new Error(answer.error);
    clearTimeout(slow);
    if (page && answer.visit !== page.visit) showTrouble(TABLE_CLOSED);
    else showTrouble(refusal ? `${refusal}.` : (answer.notice ?? ""));
    await show(answer, request?.command);
  } catch (error) {
    clearTimeout(slow);
    byId("progress").hidden = true;
    byId("message").textContent = page?.screen.message ?? "The table could not start.";
    byId("game").value = page?.game;
    showTrouble(error.message, true);
  }
  setBusy(false);
}

async function show(answer, command) {
  page = answer;
  byId("progress").hidden = true;
  drawMenu(page);
  await drawFelt(page);
  drawResults(page);
  announce(page, command);
}

for (const button of buttons) {
  button.addEventListener("click", (event) => {
    const isSecondClick = event.detail > 1 && !button.matches(".round");
    if (!isSecondClick) exchange({ move: page.move, command: button.dataset.command });
  });
}

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || byId("rules").open) return;
  const key = KEY_NAMES[event.key] ?? event.key.toUpperCase();
  const button = buttons.find((each) => each.getAttribute("aria-keyshortcuts").toUpperCase() === key);
  if (button && page) {
    event.preventDefault(); // Or a focused menu would take the letter as a choice of game.
    button.click();
  }
});

byId("game").addEventListener("change", ({ target }) => {
  if (isBusy) target.value = page.game;
  else exchange({ move: page.move, game: target.value });
});
byId("show-rules").addEventListener("click", () => byId("rules").showModal());
byId("retry").addEventListener("click", async () => {
  if (isCutOff) await exchange();
  else showTrouble("");
  if (byId("trouble").hidden) buttons.find((button) => !button.disabled)?.focus();
});

byId("needs").remove();
exchange();
