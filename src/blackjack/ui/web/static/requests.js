// Sends requests to the backend one at a time, in the order in which they were asked for.

import { connect } from "./backend.js";
import { isEnabled } from "./commands.js";
import { hideProgress, showProgress } from "./table.js";
import { clearNotice, sentence, showNotice } from "./notice.js";

const SLOW_MS = 600;
const MOST_WAITING = 50;

// Returns ask(request), whose promise is kept when nothing more is waiting.
// A request is { command }, { game }, { restart }, or {} for the page as it is.
// With { isAgain }, a hit is made only on the hand that the last one was for.
// With { onRefusal }, the table itself judges a request between rounds, and that function hears why it was refused.
export function openLine({ show, showBusy, hurry }) {
  const waiting = []; // The first is being carried out.
  let working;
  let backend;
  let page;
  let handOfLastHit;

  function ask(wanted, options = {}) {
    const request = { ...wanted, ...options };
    const isRepeatedDeal = request.command === "deal" && waiting.at(-1)?.command === "deal";
    const isWanted = waiting.length ? !isRepeatedDeal && waiting.length < MOST_WAITING : makesSense(request);
    if (!isWanted) return working;
    if (waiting.push(request) > 1) hurry();
    else working = work();
    return working;
  }

  async function work() {
    clearNotice();
    showBusy(true);
    for (; waiting.length; waiting.shift()) {
      if (makesSense(waiting[0])) await carryOut(waiting[0]);
    }
    showBusy(false);
  }

  function makesSense({ command, isAgain, onRefusal }) {
    if (onRefusal) return !page.screen.in_round && !page.screen.fault;
    if (command === "hit" && isAgain && handInTurn() !== handOfLastHit) return false;
    return !command || Boolean(page && isEnabled(page.screen, command));
  }

  function handInTurn() {
    return page?.screen.seats[0].hands.findIndex((hand) => hand.in_turn);
  }

  // What was asked for in advance was meant for a table that turned out otherwise.
  function forgetTheRest() {
    waiting.length = 1;
  }

  async function carryOut({ isAgain, onRefusal, ...request }) {
    handOfLastHit = request.command === "hit" ? handInTurn() : undefined;
    try {
      const { answer, refusal } = await exchange(request);
      const isNewTable = page && answer.visit !== page.visit;
      if (refusal || isNewTable || answer.last_page) forgetTheRest();
      page = answer;
      const isHeard = refusal && onRefusal && makesSense({ onRefusal });
      if (page.screen.fault) showNotice((request.restart && refusal) || page.screen.fault, { restart: page.game });
      else if (isNewTable) showNotice(page.notice || "The table that this tab showed has closed. This is your table now.");
      else showNotice(`${isHeard ? "" : sentence(refusal)} ${page.notice}`.trim());
      if (isHeard) onRefusal(sentence(refusal));
      const shown = show(page);
      if (waiting.length > 1) hurry();
      await shown;
      if (page.last_page) forgetTheRest();
    } catch (error) {
      forgetTheRest();
      hideProgress(page?.screen.message ?? "The table could not start.");
      showNotice(error.message, error.remedy ?? {});
    }
  }

  // A backend answers with a page, or with { error } for a refusal. It throws when it is out of reach.
  async function exchange(request) {
    const slow = page && setTimeout(showProgress, SLOW_MS, request.command === "hint" ? "Working it out…" : "Waiting…");
    try {
      backend ??= await connect(showProgress);
      const isMove = Object.keys(request).length > 0;
      const first = await backend(isMove ? { move: page.move, ...request } : undefined);
      const answer = first.error && isMove ? await backend() : first;
      if (answer.error) throw new Error(answer.error);
      return { answer, refusal: first.error };
    } finally {
      clearTimeout(slow);
    }
  }

  return ask;
}
