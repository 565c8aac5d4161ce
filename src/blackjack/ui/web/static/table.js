// The cards and the message. What is legal, the totals and the results all arrive in the page's data.

import { drawCard, drawFreeStake, drawStake } from "./cards.js";
import { byId, element, withCode } from "./dom.js";

// Puts the cards down, and waits for them to land.
export async function drawCards({ screen }) {
  const [seat] = screen.seats;
  const hands = seat.hands.length ? seat.hands : [{ cards: [], stake: seat.bet }];
  const insurance = screen.in_round && seat.insurance; // Afterwards the message tells of it.
  const drawn = hands.map((hand, index) => drawHand(handName(index, hands), hand, screen.has_betting, index === 0 && insurance));
  byId("dealer").replaceChildren(drawHand("Dealer", screen.dealer));
  byId("hands").replaceChildren(...drawn);
  if (screen.shoe.just_shuffled) drawShoe({ ...screen.shoe, left: screen.shoe.size, text: "Shuffling…" });
  byId("table").classList.toggle("split", hands.length > 1);
  byId("table").classList.toggle("crowded", hands.length > 2);
  byId("hint").hidden = byId("progress").hidden = true;
  byId("table").classList.add("dealing");
  await landed();
}

export function landed() {
  return Promise.allSettled(moving().map((move) => move.finished));
}

export function drawResults({ screen }) {
  byId("table").classList.remove("dealing");
  byId("message").textContent = screen.fault ? "The game has stopped." : screen.message;
  byId("message").classList.toggle("long", screen.message.split("\n").length > 2);
  byId("message").parentElement.scrollTop = 0;
  byId("announcer").textContent = screen.fault ? "" : screen.announcement;
  drawShoe(screen.shoe);
  if (screen.hint) {
    const values = screen.hint.values.flatMap(([name, value]) => [" ", element("b", "", `${name} ${value}`)]);
    showHint(...withCode(screen.hint.text), ...values);
  }
}

export function showHint(...parts) {
  byId("hint").replaceChildren(...parts);
  byId("hint").hidden = false;
  byId("hint").scrollIntoView({ block: "nearest" });
}

// The player is ahead of the dealer: the cards land at once.
export function hurry() {
  for (const move of moving()) move.finish();
}

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function showProgress(text, share) {
  byId("message").textContent = text;
  byId("progress").hidden = false;
  if (share === undefined) byId("progress").removeAttribute("value");
  else byId("progress").value = share;
}

export function hideProgress(text) {
  byId("message").textContent = text;
  byId("progress").hidden = true;
}

function handName(index, hands) {
  return hands.length > 1 ? `Hand ${index + 1}` : "You";
}

function drawShoe({ left, size, text, is_shuffled: isShuffled }) {
  byId("shoe-text").textContent = text;
  byId("shoe").style.setProperty("--left", left / size);
  byId("shoe").classList.toggle("shuffled", isShuffled);
  byId("shoe").hidden = false;
}

function moving() {
  return byId("table").getAnimations({ subtree: true });
}

function drawHand(name, hand, showsStake = false, insurance = "") {
  const cards = hand.cards.length ? hand.cards.map(drawCard) : [element("div", "place")];
  const [, number] = name.split("Hand ");
  const title = number ? [element("span", "unseen", "Hand "), element("span", "number", number)] : [name];
  const label = element("div", "label", element("span", "name", ...title));
  if (hand.total) label.append(element("span", "total", hand.total));
  if (showsStake && Number(hand.stake)) label.append(drawStake(hand.stake));
  if (hand.free_stake) label.append(drawFreeStake(hand.free_stake));
  if (insurance && hand.cards.length) label.append(element("span", "insured", `insured ${insurance}`));
  if (hand.outcome) label.append(element("span", `outcome ${hand.outcome}`, hand.outcome));
  const fan = element("div", "cards", ...cards.map((card) => element("div", "slot", card)));
  const drawn = element("div", "hand", fan, label);
  if (hand.in_turn) drawn.setAttribute("aria-current", "true");
  return drawn;
}
