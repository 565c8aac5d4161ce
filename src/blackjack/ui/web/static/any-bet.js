// A dialog for a bet that is on no chip: type it, or pick one of a plan's.

import { BET_IN_A_ROUND } from "./commands.js";
import { isForTheTable, restFocus } from "./controls.js";
import { byId, element } from "./dom.js";
import { showNotice } from "./notice.js";

const dialog = byId("any-bet");
const opener = byId("open-any-bet");
const input = byId("bet-amount");

let ask;
let shown;

export function drawAnyBet({ screen }) {
  shown = screen;
  opener.disabled = screen.in_round;
}

export function offerBets(amounts) {
  const row = byId("plans-bets");
  if (row.textContent !== amounts.join("")) row.replaceChildren(...amounts.map(drawBet));
  row.parentElement.hidden = !amounts.length;
}

function drawBet(amount) {
  const button = Object.assign(element("button", "", String(amount)), { type: "button" });
  button.addEventListener("click", () => place(amount));
  return button;
}

export function listenToAnyBet(asker) {
  ask = asker;
  opener.addEventListener("click", open);
  dialog.addEventListener("close", restFocus);
  byId("bet-form").addEventListener("submit", (event) => {
    event.preventDefault();
    input.value = input.value.trim();
    if (input.reportValidity()) place(input.value);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key?.toUpperCase() !== opener.getAttribute("aria-keyshortcuts") || !isForTheTable(event)) return;
    event.preventDefault();
    if (shown?.has_betting) open();
  });
}

function open() {
  // A play that is still under way may end the round.
  if (shown.in_round && !byId("controls").matches("[aria-busy=true]")) return showNotice(BET_IN_A_ROUND);
  input.value = shown.seats[0].bet;
  showWith(shown.limits && `Bets are ${shown.limits}.`);
}

// It closes at once, so that the keys typed next are the table's.
function place(amount) {
  dialog.close();
  restFocus();
  ask({ command: `bet ${amount}` }, { onRefusal: showWith });
}

function showWith(note) {
  byId("bet-note").textContent = note;
  dialog.showModal();
  input.select();
}
