// Draws the page from plain data. What is legal, the totals and the results all arrive in it.

import { drawCard, drawStake, element } from "./cards.js";

export const byId = (id) => document.getElementById(id);
export const buttons = [...document.querySelectorAll("[data-command]")];

// Puts the cards down, and waits for them to land.
export async function drawFelt({ screen }) {
  const [seat] = screen.seats;
  byId("dealer").replaceChildren(drawHand("Dealer", screen.dealer));
  const hands = seat.hands.length ? seat.hands : [{ cards: [], stake: seat.bet }];
  byId("hands").replaceChildren(
    ...hands.map((hand, index) =>
      drawHand(handName(index, hands), hand, screen.has_betting, index === 0 && seat.insurance),
    ),
  );
  byId("hint").hidden = true;
  byId("felt").classList.add("dealing");
  const moves = byId("felt").getAnimations({ subtree: true });
  await Promise.allSettled(moves.map((move) => move.finished));
}

// Everything that would give the result away before the cards have landed.
export function drawResults({ screen }) {
  const [seat] = screen.seats;
  byId("felt").classList.remove("dealing");
  byId("message").textContent = screen.message;
  byId("account").textContent = seat.account;
  byId("bet").textContent = seat.bet;
  byId("tally").textContent = `Wins ${seat.wins}   Losses ${seat.losses}   Ties ${seat.ties}`;
  byId("money").hidden = !screen.has_betting;
  byId("controls").hidden = false;
  if (screen.hint) {
    const values = screen.hint.values.flatMap(([name, value]) => [" ", element("b", "", `${name} ${value}`)]);
    byId("hint").replaceChildren(screen.hint.text, ...values);
    byId("hint").hidden = false;
  }
  drawButtons(screen);
}

export function drawMenu({ game, games, explanation, screen }) {
  const menu = byId("game");
  if (menu.length !== games.length) {
    menu.replaceChildren(...games.map(({ name, title }) => new Option(title, name)));
  }
  menu.value = game;
  menu.disabled = games.length < 2;
  byId("show-rules").disabled = false;
  byId("rules-title").textContent = `Rules: ${screen.rules}`;
  byId("explanation").replaceChildren(...explanation.map((sentence) => element("li", "", sentence)));
}

export function announce({ screen }, command) {
  const [seat] = screen.seats;
  const describe = (name, hand) => `${name}: ${hand.cards.map((card) => card.name).join(", ")}. Total ${hand.total}.`;
  const money = screen.has_betting ? `Account ${seat.account}. Bet ${seat.bet}.` : "";
  let words = [money];
  if (screen.hint) {
    words = [byId("hint").textContent];
  } else if (!["raise", "lower", "chips"].includes(command)) {
    const hands = seat.hands.map((hand, index) => describe(handName(index, seat.hands), hand));
    words = [...hands, hands.length ? describe("Dealer", screen.dealer) : "", screen.message, screen.in_round ? "" : money];
  }
  byId("announcer").textContent = words.join(" ").trim();
}

function handName(index, hands) {
  return hands.length > 1 ? `Hand ${index + 1}` : "You";
}

function drawHand(name, hand, showsStake = false, insurance = "") {
  const cards = hand.cards.length ? hand.cards.map(drawCard) : [element("div", "place")];
  const label = element("div", "label", element("span", name.startsWith("Hand") ? "unseen" : "", name));
  if (hand.total) label.append(element("span", "total", hand.total));
  if (showsStake) label.append(drawStake(hand.stake));
  if (insurance) label.append(element("span", "", `insured ${insurance}`));
  if (hand.outcome) label.append(element("span", `outcome ${hand.outcome}`, hand.outcome));
  const fan = element("div", "cards", ...cards.map((card) => element("div", "slot", card)));
  const drawn = element("div", "hand", fan, label);
  if (hand.in_turn) drawn.setAttribute("aria-current", "true");
  return drawn;
}

function drawButtons(screen) {
  const focused = document.activeElement;
  for (const button of buttons) {
    const { command } = button.dataset;
    button.hidden = !screen.offered.includes(command) || (command === "deal" && screen.in_round);
    button.disabled = !screen.enabled.includes(command);
    button.classList.toggle("advised", screen.hint?.best === command);
  }
  // A keyboard user would otherwise be left on a button that no longer works.
  if (buttons.includes(focused) && focused.disabled) {
    const nearby = buttons.filter((button) => button.parentNode === focused.parentNode && button.matches(".round"));
    [...nearby, ...buttons].find((button) => !button.disabled)?.focus({ preventScroll: true });
  }
}
