// Side bets: a dialog to place them and read their paytables, and how they stand in a round.

import { isForTheTable, restFocus } from "./controls.js";
import { byId, element } from "./dom.js";

const dialog = byId("side-bets");
const opener = byId("open-side-bets");

let ask;
let shown;
let drawnFor;
let waiting = 0;

export function drawSideBets(page) {
  const { side_bets: bets } = page.screen.seats[0];
  const placed = bets.filter(({ bet }) => bet).map(({ name, bet }) => `${bet} on ${name}`);
  byId("side-bets-row").hidden = !bets.length;
  document.body.classList.toggle("with-side-bets", bets.length > 0);
  opener.textContent = placed.length ? `Side bets: ${placed.join(", ")}` : "Side bets";
  // Once the round is over, the message tells of them.
  const inPlay = page.screen.in_round ? bets.filter(({ staked }) => staked) : [];
  byId("on-the-side").replaceChildren(...inPlay.map(drawInPlay));
  byId("on-the-side").hidden = !inPlay.length;
  shown = page;
  if (!dialog.open || drawnFor !== stateOf(page)) drawDialog();
}

export function listenToSideBets(asker) {
  ask = asker;
  dialog.addEventListener("close", () => {
    restFocus();
    drawDialog();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key?.toUpperCase() !== opener.getAttribute("aria-keyshortcuts") || opener.closest("[hidden]")) return;
    if (!isForTheTable(event)) return;
    event.preventDefault();
    opener.click();
  });
}

// While this stays the same, an open dialog is left alone, since the player may be typing in it.
function stateOf({ game, screen }) {
  return `${screen.in_round} ${game}`;
}

function drawInPlay({ name, staked, result, line }) {
  return element("span", line ? "paid" : "", result ? `${name} ${result}` : `${staked} on ${name}`);
}

function drawDialog() {
  const { screen } = shown;
  drawnFor = stateOf(shown);
  byId("offered").replaceChildren(...screen.seats[0].side_bets.map((bet, index) => drawOffer(bet, index, screen.in_round)));
  byId("side-bets-note").textContent = note();
}

function note(refusal) {
  const { in_round: isLocked, side_bet_limits: limits } = shown.screen;
  const usual = isLocked ? "You can change them once this round is over." : "Each is placed at every deal, until you set it to 0.";
  return `${limits ? `Side bets are ${limits}.` : "This table has no limit."} ${refusal || usual}`;
}

function drawOffer({ name, on, pays, bet, line: paid }, index, isLocked) {
  const input = Object.assign(element("input"), { id: `side-bet-${index}`, inputMode: "numeric", autocomplete: "off", value: bet, readOnly: isLocked });
  const step = (sign, label, by) => {
    const button = Object.assign(element("button", "", sign), { type: "button", disabled: isLocked });
    button.setAttribute("aria-label", `${label} on ${name}`);
    button.addEventListener("click", () => place(index, (input.value = Math.max(0, (Number(input.value) || 0) + by))));
    return button;
  };
  input.autofocus = index === 0;
  input.addEventListener("focus", () => input.select());
  input.addEventListener("change", () => place(index, input.value.trim() || 0));
  input.addEventListener("keydown", (event) => event.key === "Enter" && finish(event, index, input));
  const label = Object.assign(element("label", "", name), { htmlFor: input.id });
  const rows = pays.map(([line, odds]) =>
    element("tr", line === paid ? "paid" : "", Object.assign(element("th", "", line), { scope: "row" }), element("td", "", odds)),
  );
  const table = element("table", "", element("caption", "", `It is ${on}. Only the best line pays.`), element("tbody", "", ...rows));
  return element("section", "", element("div", "amount", label, step("−", "One less", -1), input, step("+", "One more", 1)), table);
}

async function finish(event, index, input) {
  event.preventDefault();
  if (await place(index, input.value.trim() || 0)) dialog.close();
}

// Gives whether the table took it. A notice would lie behind the dialog, so it is repeated there.
async function place(index, amount) {
  waiting += 1;
  await ask({ command: `side ${shown.screen.seats[0].side_bets[index].name} ${amount}` });
  waiting -= 1;
  const { side_bets: bets } = shown.screen.seats[0];
  const isTaken = /^\d+$/.test(amount) && bets[index]?.bet === Number(amount);
  if (waiting || !bets[index]) return isTaken;
  byId(`side-bet-${index}`).value = bets[index].bet;
  byId("side-bets-note").textContent = note(!isTaken && byId("trouble-text").textContent);
  return isTaken;
}
