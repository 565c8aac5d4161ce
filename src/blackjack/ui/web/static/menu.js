// The menu of games, and the name of the one on the table.

import { restFocus } from "./controls.js";
import { byId } from "./dom.js";

const menu = byId("game");

let shown;
let isChoosing = false;
let isByPointer = false;

export function drawMenu({ game, games, heading }) {
  document.title = document.querySelector("h1").textContent = heading;
  const listed = [...menu.options].map((option) => ({ name: option.value, title: option.textContent }));
  if (JSON.stringify(listed) !== JSON.stringify(games)) {
    menu.replaceChildren(...games.map(({ name, title }) => new Option(title, name)));
  }
  shown = game;
  // Typing a name passes through other games, and setting the value would interrupt it.
  if (!isChoosing) menu.value = game;
  menu.disabled = games.length < 2;
}

export function listenToMenu(ask) {
  menu.addEventListener("pointerdown", () => (isByPointer = true));
  menu.addEventListener("keydown", () => (isByPointer = false));
  menu.addEventListener("change", async () => {
    // The menu keeps the letters while it has the focus, and someone who clicked wants them to play.
    if (isByPointer) restFocus();
    isChoosing = true;
    await ask({ game: menu.value });
    isChoosing = false;
    if (menu.value !== shown) menu.value = shown;
  });
}
