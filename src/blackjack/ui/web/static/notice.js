// The bar above the table: one piece of news, and one button for what can be done about it.

import { byId, withCode } from "./dom.js";

// `remedy` is "reload", or a request.
export class Trouble extends Error {
  constructor(message, remedy) {
    super(message);
    this.remedy = remedy;
  }
}

let remedy;

export function showNotice(text, itsRemedy) {
  if (!text) return;
  remedy = itsRemedy;
  byId("trouble-text").replaceChildren(...withCode(sentence(text)));
  byId("retry").textContent = label();
  byId("trouble").classList.toggle("grave", Boolean(remedy));
  byId("trouble").hidden = false;
}

export function sentence(text = "") {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/(^|[.?])$/.test(text) ? "" : ".");
}

export function clearNotice() {
  if (byId("trouble").contains(document.activeElement)) byId("controls").focus({ preventScroll: true });
  byId("trouble").hidden = true;
}

export function listenToNotice(ask) {
  byId("retry").addEventListener("click", () => {
    if (remedy === "reload") location.reload();
    else if (remedy) ask(remedy);
    else clearNotice();
  });
}

function label() {
  if (!remedy) return "Dismiss";
  if (remedy === "reload") return "Reload";
  return remedy.restart ? "Start afresh" : "Try again";
}
