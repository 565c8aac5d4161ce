// The buttons and their keys. Each button keeps its own place.

import { turnOff } from "./after-a-play.js";
import { chipClass } from "./cards.js";
import { isEnabled, isOffered } from "./commands.js";
import { byId } from "./dom.js";
import { showHint } from "./table.js";

const KEY_NAMES = { "+": "PLUS", "=": "PLUS" };
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export const buttons = [...document.querySelectorAll("[data-command]")];
const plays = [...document.querySelectorAll(".main button, #insurance button, .more :not([data-command=hint], .opens-coach), #fresh-shoe")];

let reasons = new Map();

export function drawControls({ screen, is_unsaved: isUnsaved }) {
  const [seat] = screen.seats;
  labelTheChips(screen);
  reasons = new Map(Object.entries(screen.why_not));
  for (const button of buttons) {
    const { command } = button.dataset;
    button.hidden = !isOffered(screen, command);
    button.classList.toggle("advised", screen.hint?.best === command);
    button.classList.toggle("off", !isEnabled(screen, command));
    button.title = reasons.get(command) ?? "";
    if (button.matches(".chip")) button.setAttribute("aria-pressed", command === `bet ${seat.bet}`);
  }
  const isAsking = isEnabled(screen, "decline");
  if (!isAsking && byId("insurance").contains(document.activeElement)) restFocus();
  byId("insurance").hidden = !isAsking;
  drawAmount(byId("account"), seat.account);
  drawAmount(byId("bet"), String(seat.bet));
  byId("tally").textContent = `Wins ${seat.wins}   Losses ${seat.losses}   Ties ${seat.ties}`;
  byId("limits").textContent = `Bets ${screen.limits}`;
  byId("limits").hidden = !screen.limits;
  byId("unsaved").hidden = !isUnsaved;
  // Leaving the page would lose the game. An engine with no report has no such link.
  Object.assign(byId("about") ?? {}, isUnsaved ? { target: "_blank", hash: "beside" } : { target: "", hash: "" });
  byId("money").hidden = !screen.has_betting;
  byId("controls").hidden = false;
}

// The figure keeps its width, so a long one gets smaller type, and a very long one is rounded.
function drawAmount(place, amount) {
  const isTooLong = amount.length > Number(place.dataset.digits);
  place.textContent = isTooLong ? SHORT.format(parseFloat(amount)) : amount;
  place.title = isTooLong ? amount : "";
  place.style.setProperty("--digits", place.textContent.length);
}

// The table's limits decide which chips there are. A button that is left over has no command.
function labelTheChips({ chip_values: chips, top_up: topUp }) {
  document.querySelectorAll(".rack .chip").forEach((button, index) => {
    const amount = chips[index];
    button.dataset.command = amount ? `bet ${amount}` : "";
    button.textContent = amount ? SHORT.format(amount) : "";
    button.className = `chip ${chipClass(amount)}`;
    button.setAttribute("aria-label", `Bet ${amount}`);
  });
  const adds = document.querySelector('[data-command="chips"]');
  adds.textContent = `Add ${SHORT.format(topUp)}`;
  adds.setAttribute("aria-label", `Add ${topUp} chips`);
}

// While the table is busy every button takes its key, since its turn may be about to come.
export function showBusy(isBusy) {
  byId("controls").setAttribute("aria-busy", isBusy);
  for (const button of buttons) {
    const isOff = button.matches(".off");
    if (isOff && !isBusy && button === document.activeElement) restFocus();
    button.disabled = isOff && !isBusy;
  }
}

// Just before the buttons, and not on one: a second press of Enter must not stake a new round.
export function restFocus() {
  byId("controls").focus({ preventScroll: true });
}

export function listenToControls(ask) {
  function press(button, command = button.dataset.command) {
    const isPlay = plays.includes(button) && !button.disabled;
    const drawn = ask({ command });
    if (isPlay) turnOff(plays, drawn);
  }

  for (const button of buttons) button.addEventListener("click", () => press(button));
  byId("fresh-shoe").addEventListener("click", () => press(byId("fresh-shoe"), "shoe"));

  // A dialog that closes leaves a play under the pointer.
  document.addEventListener("click", (event) => event.detail && event.target.closest("[method=dialog] button") && turnOff(plays));

  // A grey button gets no click, and a finger cannot hover for its title.
  document.addEventListener("pointerdown", (event) => explain(event.target.closest("button:disabled")));

  document.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
    if (event.repeat || !isForTheTable(event)) return;
    const key = KEY_NAMES[event.key] ?? event.key?.toUpperCase();
    const button = buttons.find((each) => each.getAttribute("aria-keyshortcuts")?.toUpperCase() === key);
    if (button) {
      event.preventDefault();
      explain(button.disabled && button);
      press(button);
    }
  });
}

// A key is not the table's if it belongs to the browser, a field or a dialog.
export function isForTheTable(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  return !event.target.closest("select, input") && !document.querySelector("dialog[open]");
}

function explain(button) {
  const reason = button && reasons.get(button.dataset.command);
  if (!reason) return;
  showHint(reason);
  byId("announcer").textContent = reason;
}
