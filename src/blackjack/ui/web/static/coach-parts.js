// What the coach's views have in common.

import { element, withCode } from "./dom.js";
import { sentence } from "./notice.js";

export function drawRemark({ is_right: isRight, text, why }) {
  const mark = element("span", "mark", isRight ? "✓" : "✗");
  mark.setAttribute("role", "img");
  mark.setAttribute("aria-label", isRight ? "Right:" : "Mistake:");
  return element("p", `remark ${isRight ? "right" : "wrong"}`, mark, " ", element("b", "", text), " ", element("span", "why", why));
}

export function drawTrouble(text) {
  return element("p", "remark trouble", ...withCode(sentence(text)));
}

// A server that has been restarted knows nothing of the question on the screen.
export function isClosed(error) {
  return /question is closed|table has closed/.test(error);
}

// A live region is read out whenever it is filled, so it is left alone unless it has changed.
export function fill(region, parts) {
  if (region.textContent !== parts.map((part) => part.textContent).join("")) region.replaceChildren(...parts);
}

// A phone's number pad may have no minus sign, so the count can be stepped too.
export function listenToCountForm(form, give) {
  const input = form.querySelector("input");
  for (const stepper of form.querySelectorAll("[data-step]")) {
    stepper.addEventListener("click", () => (input.value = Number(input.value) + Number(stepper.dataset.step)));
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    give(input.value);
  });
}

// The key of a press that is meant as a shortcut, in upper case.
export function shortcut(event) {
  const isTyping = event.target.closest("select, input:not([type=checkbox])");
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || isTyping) return undefined;
  return event.key?.toUpperCase();
}
