// Counting practice: cards at a chosen pace and then the running count, or from a tray the true count or a plan's bet.

import { turnOff } from "./after-a-play.js";
import { drawCard } from "./cards.js";
import { askCoach, settings } from "./coach-requests.js";
import { drawRemark, isClosed, listenToCountForm } from "./coach-parts.js";
import { byId, element } from "./dom.js";
import { pause } from "./table.js";

const MOST_DECKS_MARKED = 12;

const form = byId("drill-count");

let kind;
let run = 0; // Whatever belongs to an earlier run stops when it sees this change.
let open; // The number of the question that awaits an answer.

export function listenToCountDrills() {
  byId("count-start").addEventListener("click", deal);
  listenToCountForm(form, giveAnswer);
  for (const menu of byId("count-drill").querySelectorAll("select")) {
    menu.addEventListener("change", () => startCountDrill(kind, { takesFocus: false }));
  }
}

export function startCountDrill(chosen, { takesFocus = true } = {}) {
  stopCountDrill();
  kind = chosen;
  for (const part of document.querySelectorAll(".for-running")) part.hidden = kind !== "running";
  byId("count-start").textContent = kind === "running" ? "Deal the cards" : "Next tray";
  byId("count-task").textContent = kind === "running" ? "Keep the running count as the cards go by." : "";
  byId("count-remark").replaceChildren();
  if (kind !== "running") deal({ takesFocus });
  else askCoach("look");
}

export function stopCountDrill() {
  run++;
  open = undefined;
  form.hidden = true;
  byId("count-start").hidden = false;
  byId("count-stage").replaceChildren();
}

async function deal({ takesFocus = true }) {
  stopCountDrill();
  const thisRun = run;
  byId("count-remark").replaceChildren();
  const { drill } = await askCoach(kind);
  if (!drill || thisRun !== run) return;
  byId("count-task").textContent = drill.task;
  if (takesFocus) byId("count-stage").focus({ preventScroll: true });
  byId("count-start").hidden = true;
  if (drill.cards) await flash(drill.cards, thisRun);
  else byId("count-stage").replaceChildren(drawTray(drill));
  if (thisRun !== run) return;
  open = drill.number;
  byId("count-question").textContent = drill.question;
  form.reset();
  form.hidden = false;
  // A phone's keyboard would cover the tray.
  if (takesFocus && matchMedia("(hover: hover)").matches) form.elements.count.focus();
}

// Each card lies a little to the other side of the last, so that two alike are seen as two.
async function flash(cards, thisRun) {
  for (const [index, card] of cards.entries()) {
    byId("count-stage").replaceChildren(element("div", index % 2 ? "right-of-last" : "left-of-last", drawCard(card)));
    await pause(Number(settings().pace) * 1000);
    if (thisRun !== run) return;
  }
  byId("count-stage").replaceChildren();
}

function drawTray({ decks, discarded }) {
  const pile = element("div", "pile");
  pile.style.height = `${(100 * discarded) / decks}%`;
  if (decks > MOST_DECKS_MARKED) return element("p", "", `Decks in the discard tray: ${discarded}`);
  const marks = Array.from({ length: decks }, (_, index) => element("span", "", `${decks - index}`));
  const tray = element("div", "tray", pile, element("div", "scale", ...marks));
  tray.setAttribute("role", "img");
  tray.setAttribute("aria-label", `The discard tray holds ${discarded} of the ${decks} decks`);
  return tray;
}

async function giveAnswer(value) {
  if (open === undefined) return;
  const [number, thisRun] = [open, run];
  open = undefined;
  const { remark, error } = await askCoach("answer", { value, number });
  if (thisRun !== run) return;
  if (isClosed(error)) return stopCountDrill();
  if (error) {
    open = number;
    return;
  }
  byId("count-remark").replaceChildren(drawRemark(remark));
  byId("count-start").hidden = false;
  byId("count-start").focus();
  turnOff([byId("count-start")]);
  form.hidden = true;
}
