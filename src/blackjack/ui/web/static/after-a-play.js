// After a play, its buttons are visibly off until it has been drawn and half a second has passed.
// So a double click plays once. A key is never held back, and its click has no `detail`.

import { pause } from "./table.js";

const OFF_MS = 500;

const latest = new WeakMap();

export async function turnOff(buttons, drawn) {
  const over = Promise.allSettled([drawn, pause(OFF_MS)]);
  for (const button of buttons) {
    latest.set(button, over);
    button.setAttribute("aria-disabled", "true");
  }
  await over;
  for (const button of buttons) if (latest.get(button) === over) button.removeAttribute("aria-disabled");
}

// A click goes by how its button looked when it was pressed.
let wasOff = false;
const isOff = (event) => Boolean(event.target.closest("[aria-disabled]"));

function ignoreIfOff(event) {
  if (event.detail && (wasOff || isOff(event))) event.stopPropagation();
  wasOff = false;
}

document.addEventListener("pointerdown", (event) => (wasOff = isOff(event)), { capture: true });
document.addEventListener("click", ignoreIfOff, { capture: true });
