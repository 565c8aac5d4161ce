// A double click is one click, on any button. This hears each click before the button does.

const DOUBLE_CLICK_MS = 250;
const MAY_REPEAT = "#money button, [data-step], .amount button";

let last = {};

document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    if (button && isSlip(event, button)) {
      event.preventDefault();
      event.stopPropagation();
    }
    last = { button, at: event.timeStamp };
  },
  { capture: true },
);

// By the browser's own count, which follows the system's setting. A key press has none.
export function isSecondClick(event) {
  return event.detail > 1;
}

// A second click on another button means that the first one put it under the pointer.
function isSlip(event, button) {
  if (!isSecondClick(event)) return false;
  if (button.matches(MAY_REPEAT) && last.button?.matches(MAY_REPEAT)) return false;
  const isHitAgain = button === last.button && button.dataset.command === "hit";
  return !isHitAgain || event.timeStamp - last.at < DOUBLE_CLICK_MS;
}
