// Cards and chips, drawn on a 100 by 140 grid.

import { element } from "./dom.js";

const STEP_MS = 220;

const SUITS = {
  spades: "M0-10C3-5 9-2 9 3C9 7.5 3 8 1 4.5C1 7 2 9 4 10H-4C-2 9-1 7-1 4.5C-3 8-9 7.5-9 3C-9-2-3-5 0-10Z",
  hearts: "M0 10C-3 5-9.5 1-9.5-4.2C-9.5-10-2-11 0-5C2-11 9.5-10 9.5-4.2C9.5 1 3 5 0 10Z",
  diamonds: "M0-10.5Q3.5-4.5 8 0Q3.5 4.5 0 10.5Q-3.5 4.5-8 0Q-3.5-4.5 0-10.5Z",
  clubs: "M-2.3-1.7A4.5 4.5 0 1 1 2.3-1.7A4.5 4.5 0 1 1 1 4Q1 8.5 4 10H-4Q-1 8.5-1 4A4.5 4.5 0 1 1-2.3-1.7Z",
};

// The heights of the pips in each side column, and in the middle one.
const PIPS = {
  2: [[], [34, 106]],
  3: [[], [34, 70, 106]],
  4: [[34, 106], []],
  5: [[34, 106], [70]],
  6: [[34, 70, 106], []],
  7: [[34, 70, 106], [52]],
  8: [[34, 70, 106], [52, 88]],
  9: [[31, 57, 83, 109], [70]],
  10: [[31, 57, 83, 109], [44, 96]],
};

const CROWNS = {
  K: "M35 54 33 37 42 45 50 32 58 45 67 37 65 54Z",
  Q: "M36 54 33 42Q39 49 42 39Q46 46 50 35Q54 46 58 39Q61 49 67 42L64 54Z",
  J: "M35 54Q35 41 50 41L67 33Q66 40 60 44Q65 48 65 54Z",
};

const CHIPS = [500, 100, 25, 5, 1];
const MOST_CHIPS_DRAWN = 4;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function face({ rank, suit }) {
  const pip = (x, y, size, upright = y <= 70) =>
    shape("path", { d: SUITS[suit], transform: `translate(${x} ${y}) scale(${upright ? size : -size})` });
  const corner = (angle) =>
    shape(
      "g",
      { transform: `rotate(${angle} 50 70)` },
      shape("text", { class: "rank", x: 14, y: 24, "font-size": 22, ...(rank === "10" && { textLength: 22, lengthAdjust: "spacingAndGlyphs" }) }, rank),
      pip(14, 37, 0.75),
    );

  let middle = [pip(50, 70, 2.5)];
  if (rank in CROWNS) {
    middle = [
      shape("rect", { class: "frame", x: 27, y: 24, width: 46, height: 92, rx: 4 }),
      shape("path", { class: "crown", d: CROWNS[rank] }),
      shape("text", { x: 50, y: 84, "font-size": 30 }, rank),
      pip(50, 102, 0.9, true),
    ];
  } else if (rank in PIPS) {
    const [sides, centre] = PIPS[rank];
    middle = [...sides.flatMap((y) => [pip(35, y, 0.9), pip(65, y, 0.9)]), ...centre.map((y) => pip(50, y, 0.9))];
  }
  return shape("svg", { class: `face ${suit}`, viewBox: "0 0 100 140", "aria-hidden": true }, corner(0), corner(180), ...middle);
}

export function drawCard(card) {
  const drawn = element("div", "card");
  drawn.setAttribute("role", "img");
  drawn.setAttribute("aria-label", card.name);
  if (card.rank) drawn.append(face(card));
  if (!card.rank || card.turned_at !== null) drawn.append(element("div", "back"));
  for (const event of ["dealt", "turned"]) {
    if (card[`${event}_at`] !== null) {
      drawn.classList.add(event);
      drawn.style.setProperty(`--${event}-after`, `${card[`${event}_at`] * STEP_MS}ms`);
    }
  }
  return drawn;
}

export function drawStake(amount) {
  const chips = [];
  let left = parseInt(amount, 10);
  for (const worth of CHIPS) {
    for (; left >= worth && chips.length < MOST_CHIPS_DRAWN; left -= worth) {
      chips.push(element("i", `chip chip-${worth}`));
    }
  }
  return element("span", "stake", element("span", "unseen", "stake "), ...chips, `${amount}`);
}

// The house's bet is a plaque, so that nobody takes it for their own chips.
export function drawFreeStake(amount) {
  return element("span", "free", `${amount} free`);
}

export function chipClass(amount) {
  return `chip-${[500, 100, 50, 25, 10, 5].find((worth) => worth <= amount) ?? 1}`;
}
