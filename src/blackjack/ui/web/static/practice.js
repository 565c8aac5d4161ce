// The Practice view: drills of the chart, and the choice between those and the counting drills.

import { turnOff } from "./after-a-play.js";
import { drawCard } from "./cards.js";
import { openChart } from "./chart.js";
import { askCoach, onCoachAnswer } from "./coach-requests.js";
import { drawRemark, drawTrouble, isClosed, shortcut } from "./coach-parts.js";
import { listenToCountDrills, startCountDrill, stopCountDrill } from "./count-drills.js";
import { byId } from "./dom.js";
import { pause } from "./table.js";

const REOPENING_MS = 1000; // The table opens anew by itself.

const topics = [...document.querySelectorAll("[data-topic]")];
const plays = [...document.querySelectorAll("[data-play]")];

let topic = "all";
let open; // The number of the hand that awaits an answer.

export function openPractice({ game, games }) {
  byId("practice-title").textContent = `Practice: ${games.find(({ name }) => name === game).title}`;
  byId("practice").showModal();
  if (!topics.some((button) => button.dataset.topic === topic && !button.hidden)) topic = "all";
  topics.find((button) => button.dataset.topic === topic).focus();
  choose(topic);
}

export function listenToPractice() {
  for (const button of topics) button.addEventListener("click", () => choose(button.dataset.topic));
  for (const button of plays) button.addEventListener("click", () => play(button));
  byId("open-mastery").addEventListener("click", () => openChart("mastery", topic));
  byId("practice").addEventListener("close", stopCountDrill);
  byId("practice").addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
    const key = shortcut(event);
    const button = [...plays, byId("open-mastery")].find((each) => each.getAttribute("aria-keyshortcuts") === key);
    if (button && !byId("hand-drill").hidden) {
      event.preventDefault();
      button.click();
    }
  });
  onCoachAnswer(({ error, notice, plan }) => {
    showTrouble(error || notice);
    if (!plan) return;
    document.querySelector("[data-topic=indexes]").hidden = !plan.has_indexes;
    document.querySelector("[data-topic=bets]").hidden = !plan.is_in_use;
  });
  listenToCountDrills();
}

function showTrouble(text) {
  byId("practice-trouble").replaceChildren(...(text ? [drawTrouble(text)] : []));
}

async function choose(chosen) {
  [topic, open] = [chosen, undefined];
  const isCounting = ["running", "true", "bets"].includes(topic);
  for (const button of topics) button.setAttribute("aria-pressed", button.dataset.topic === topic);
  byId("hand-drill").hidden = isCounting;
  byId("count-drill").hidden = !isCounting;
  stopCountDrill();
  if (isCounting) return startCountDrill(topic);
  byId("drill-question").textContent = "Working it out…";
  turnOff(plays); // They may have come under the pointer.
  let answer = await askCoach("drill", { value: topic });
  if (isClosed(answer.error)) answer = await pause(REOPENING_MS).then(() => askCoach("drill", { value: chosen }));
  drawHand(answer, chosen);
}

// A second press, made before the next hand is down, answers nothing.
async function play(button) {
  if (open === undefined) return;
  const [number, asked] = [open, topic];
  open = undefined;
  const marked = askCoach("play", { value: button.dataset.play, number });
  turnOff(plays, marked);
  const answer = await marked;
  if (isClosed(answer.error)) return choose(topic).then(() => showTrouble("Your answer was not marked, since that hand was no longer open."));
  if (answer.error) open ??= number;
  drawHand(answer, asked);
}

function drawHand({ drill }, itsTopic) {
  if (!drill || itsTopic !== topic) return;
  open = drill.number;
  byId("drill-dealer").replaceChildren(...drill.dealer.map(drawCard));
  byId("drill-hand").replaceChildren(...drill.hand.map(drawCard));
  byId("drill-question").textContent = drill.question;
  byId("drill-remark").replaceChildren(...(drill.remark ? [drawRemark(drill.remark)] : []));
  byId("drill-score").textContent = [drill.score, drill.mastered].filter(Boolean).join(" · ");
  for (const button of plays) {
    const isLegal = drill.legal.includes(button.dataset.play);
    if (!isLegal && button === document.activeElement) byId("drill-plays").focus();
    button.hidden = !drill.offered.includes(button.dataset.play);
    button.disabled = !isLegal;
  }
}
