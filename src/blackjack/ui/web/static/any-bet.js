// A dialog for a bet that is on no chip: type it, or pick one of a plan's.

import { isForTheTable, restFocus } from "./controls.js";
import { byId, element } from "./dom.js";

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
  const buttons = amounts.map((amount) => Object.assign(element("button", "", String(amount)), { type: "button" }));
  for (const button of buttons) button.addEventListener("click", () => place(button.textContent));
  if (byId("plans-bets").textContent !== amounts.join("")) byId("plans-bets").replaceChildren(...buttons);
  byId("plans-bets").parentElement.hidden = !amounts.length;
}

export function listenToAnyBet(asker) {
  ask = asker;
  opener.addEventListener("click", open);
  dialog.addEventListener("close", restFocus);
  byId("bet-form").addEventListener("submit", (event) => {
    event.preventDefault();
    place(input.value.trim());
  });
  document.addEventListener("keydown", (event) => {
    if (event.key?.toUpperCase() !== opener.getAttribute("aria-keyshortcuts") || !isForTheTable(event)) return;
    event.preventDefault();
    if (shown?.has_betting) open();
  });
}

function open() {
  if (byId("table").matches(".dealing") || !shown.in_round) {
    input.value = shown.seats[0].bet;
    byId("bet-note").textContent = shown.limits && `Bets are ${shown.limits}.`;
    dialog.showModal();
    input.select();
  }
}

// A notice would lie behind the dialog, so it is repeated there. Keys typed meanwhile are the table's.
async function place(amount) {
  dialog.close();
  await ask({ command: `bet ${amount}` });
  if (String(shown.seats[0].bet) === amount.replace(/^0+/, "") || shown.in_round) return;
  dialog.showModal();
  input.select();
  byId("bet-note").textContent = byId("trouble").hidden ? `You cannot bet ${amount} now.` : byId("trouble-text").textContent;
}
