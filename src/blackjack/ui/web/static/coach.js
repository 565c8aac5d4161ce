// The coach at the table: the strip under the table, and the dialog with its settings and scores.

import { offerBets } from "./any-bet.js";
import { openChart } from "./chart.js";
import { askCoach, changeSettings, notePage, onCoachAnswer, resetProgress, settings } from "./coach-requests.js";
import { drawRemark, drawTrouble, fill, listenToCountForm, shortcut } from "./coach-parts.js";
import { restFocus } from "./controls.js";
import { offerPlansBankroll } from "./dialogs.js";
import { byId, element, withCode } from "./dom.js";
import { read, write } from "./coach-storage.js";
import { showNotice } from "./notice.js";
import { openPractice } from "./practice.js";
import { landed } from "./table.js";

const MOST_PLAN_BYTES = 200_000;

const controls = [...document.querySelectorAll("[data-setting]")];

// By the dialog that is open.
const KEYS = {
  "": { C: openCoach, V: () => openChart("chart"), K: () => byId("table-answer").focus(), F: () => byId("fresh-shoe").hidden || byId("fresh-shoe").click() },
  coach: { P: goToPractice, V: () => openChart("chart") },
};

let shown; // The table's last page.
let askTable;
let plan = {}; // What the coach last said of it.
let lastError; // If the coach's last answer was one.
let latest; // What the coach last said of the table,
let counted = {}; // and what it said of the cards that have landed.

// Called as soon as a page arrives, so that the verdict does not wait for the cards to land.
export function tellCoach(page) {
  const isNews = page.move !== shown?.move || lastError;
  shown = page;
  notePage(page);
  for (const opener of document.querySelectorAll(".opens-coach")) opener.hidden = !page.has_coach;
  byId("fresh-shoe").disabled = page.screen.in_round;
  drawSettings();
  if (isCoached() && isNews) askCoach("look");
}

export function isCoached() {
  const { coaching, count_mode: countMode } = settings();
  return shown.has_coach && (coaching || countMode !== "off");
}

export async function withCoachsHint(page) {
  const { hint, error } = page.error ? page : await askCoach("hint");
  if (error) return { error };
  return { ...page, screen: { ...page.screen, hint, announcement: [hint.text, ...hint.values.flat()].join(" ") } };
}

export function listenToCoach(ask) {
  askTable = ask;
  byId("table-answer").addEventListener("keydown", (event) => event.key === "Escape" && restFocus());
  onCoachAnswer(drawAnswer);
  for (const control of controls) control.addEventListener("change", () => takeSetting(control));
  for (const opener of document.querySelectorAll(".opens-coach")) opener.addEventListener("click", openCoach);
  for (const opener of document.querySelectorAll(".opens-chart")) opener.addEventListener("click", () => openChart("chart"));
  byId("open-practice").addEventListener("click", goToPractice);
  byId("plan-file").addEventListener("change", takePlan);
  byId("drop-plan").addEventListener("click", () => {
    write("plan", null);
    changeSettings({ unit: "" });
    byId("plan-file").focus();
    lookAgain();
  });
  byId("reset").addEventListener("click", () => byId("forget").showModal());
  byId("confirm-forget").addEventListener("click", () => resetProgress().then(() => askCoach("habits")));
  listenToCountForm(byId("table-count"), tellCount);

  document.addEventListener("keydown", (event) => {
    const open = [...document.querySelectorAll("dialog[open]")].map((dialog) => dialog.id).join();
    const act = shown?.has_coach && KEYS[open]?.[shortcut(event)];
    if (act) {
      event.preventDefault();
      act();
    }
  });
}

// Another tab may have answered the question, or dealt.
async function tellCount(value) {
  const { error } = await askCoach("tell", { value });
  if (!error?.includes("has not asked")) return;
  await askCoach("look");
  showNotice("Your count was not marked, since that question was no longer open.");
}

function goToPractice() {
  byId("coach").close();
  openPractice(shown);
}

function openCoach() {
  // A dialog gives the focus back to what had it. With nothing there, the next key would be lost.
  if (document.activeElement === document.body) restFocus();
  drawSettings();
  byId("coach").showModal();
  askCoach("habits");
}

function takeSetting(control) {
  if (!control.reportValidity()) return;
  changeSettings({ [control.dataset.setting]: control.type === "checkbox" ? control.checked : control.value });
  drawSettings();
  lookAgain();
}

// A hint that is on the table was given under the old settings.
function lookAgain() {
  if (shown.screen.hint) askTable({});
  return askCoach("look");
}

// A file is kept only if it is a plan for this game.
async function takePlan({ target }) {
  const [file] = target.files;
  if (!file) return;
  const text = file.size <= MOST_PLAN_BYTES && (await file.text());
  target.value = "";
  const tried = text === false ? { error: "it is over the limit of 200 kB" } : await askCoach("look", { plan: text, unit: null });
  if (tried.plan?.is_in_use) {
    write("plan", text);
    changeSettings({ coaching: true, unit: "" });
  }
  await lookAgain();
  const fault = tried.error ?? tried.plan.fault;
  if (fault) byId("plan-note").replaceChildren(file.name, ...withCode(` was not loaded: ${fault.replace(/[.?]$/, "")}. ${plan.note ?? ""}`.trimEnd()));
}

function drawSettings() {
  const chosen = settings();
  for (const control of controls) {
    const value = chosen[control.dataset.setting];
    if (control.type === "checkbox") control.checked = value;
    else if (control !== document.activeElement) control.value = value;
  }
  for (const menu of document.querySelectorAll("[data-setting$=count]")) {
    menu.disabled = Boolean(plan.is_in_use);
    if (plan.is_in_use) menu.value = plan.count ?? "own";
  }
  const isFollowed = Boolean(plan.is_in_use && chosen.coaching);
  byId("fresh-shoe").hidden = !(isFollowed && plan.leaves);
  offerBets(isFollowed ? plan.bets : []);
  offerPlansBankroll(plan.is_in_use && shown.takes_chips && shown.screen.has_betting && plan);
  byId("strip").hidden = !isCoached();
}

function drawAnswer({ error, notice, table, habits, edge, tags, drill_tags: drillTags, plan: aboutPlan }) {
  const isPractising = byId("practice").open;
  const trouble = error || notice;
  if (!isPractising) showNotice(notice);
  fill(byId("coach-trouble"), trouble ? [drawTrouble(trouble)] : []);
  const isFirstClosing = error?.startsWith("your table has closed") && error !== lastError;
  lastError = error;
  if (error) {
    if (isFirstClosing) askTable({});
    if (!isPractising) fill(byId("remarks"), [drawTrouble(error)]);
    byId("strip-edge").textContent = "";
    return;
  }
  drawAsCardsLand(table);
  if (habits) drawHabits(habits);
  for (const line of document.querySelectorAll(".edge")) line.textContent = edge;
  byId("tags").textContent = tags;
  byId("drill-tags").textContent = drillTags;
  plan = aboutPlan;
  drawSettings();
  byId("plan-note").replaceChildren(...withCode(plan.note));
  document.querySelector("[data-setting=unit]").placeholder = plan.unit ?? "";
  byId("plan-options").hidden = read("plan") === null;
  const scores = [...(table.accuracy ? [["Plays at the table", table.accuracy]] : []), ...table.ledger, ...table.skills];
  byId("scores").replaceChildren(...scores.flatMap(([name, figure]) => [element("dt", "", name), element("dd", "", figure)]));
  byId("no-scores").hidden = scores.length > 0;
}

function drawHabits(habits) {
  byId("habits").replaceChildren(...habits.map(([text, ...rest]) => element("li", "", element("b", "", text), ` ${rest.join(" ")}`)));
  byId("habits").parentElement.hidden = !habits.length;
}

// The verdict comes at once. The count would give the dealer's cards away.
async function drawAsCardsLand(table) {
  latest = table;
  drawStrip({ ...table, count: table.count && counted.count, question: table.question && counted.question });
  await landed();
  if (latest === table) drawStrip((counted = table));
}

// Every mistake stays until the next deal, but there is room for the reason of only the last.
function drawStrip({ remarks, accuracy, edge, count, question }) {
  const explained = remarks.findLast((remark) => !remark.is_right) ?? remarks.at(-1);
  const brief = remarks.map((remark) => (remark === explained ? remark : { ...remark, why: "" }));
  fill(byId("remarks"), brief.map(drawRemark));
  byId("remarks").scrollTop = byId("remarks").children[remarks.indexOf(explained)]?.offsetTop ?? 0;
  byId("strip-edge").textContent = remarks.length || question ? "" : edge;
  const mistakes = remarks.filter((remark) => !remark.is_right).length; // Some may be scrolled out of sight.
  byId("standing").textContent = [mistakes > 1 && `${mistakes} mistakes this round`, accuracy, count].filter(Boolean).join(" · ");
  const form = byId("table-count");
  if (!question && form.contains(document.activeElement)) restFocus();
  if (!question) form.reset();
  else if (form.hidden) byId("remarks").append(element("span", "unseen", `${question} Press K to answer.`));
  form.querySelector("label").textContent = question;
  form.hidden = !question;
}
