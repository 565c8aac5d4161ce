// Sends requests to the backend one at a time, in the order in which they were asked for.

import { connect } from "./backend.js";
import { BET_IN_A_ROUND, isAboutTheBet, isEnabled } from "./commands.js";
import { hideProgress, showProgress } from "./table.js";
import { clearNotice, sentence, showNotice } from "./notice.js";

const SLOW_MS = 600;
const MOST_WAITING = 50;

// Returns ask(request), whose promise is kept when nothing more is waiting.
// A request is { command }, { game }, { restart }, or {} for the page as it is.
// With { onRefusal }, the table itself judges a request between rounds, and that function hears why it was refused.
export function openLine({ show, showBusy, hurry, isCoached, withCoachsHint }) {
  const waiting = []; // The first is being carried out.
  let working;
  let backend;
  let page;

  function ask(wanted, options = {}) {
    const request = { ...wanted, ...options };
    const isRepeatedDeal = request.command === "deal" && waiting.at(-1)?.command === "deal";
    const isWanted = waiting.length ? !isRepeatedDeal && waiting.length < MOST_WAITING : isTaken(request);
    if (!isWanted) return working;
    if (waiting.push(request) > 1) hurry();
    else working = work();
    return working;
  }

  async function work() {
    clearNotice();
    showBusy(true);
    for (; waiting.length; waiting.shift()) {
      if (isTaken(waiting[0])) await carryOut(waiting[0]);
    }
    showBusy(false);
  }

  function makesSense({ command, onRefusal }) {
    if (onRefusal) return !page.screen.in_round && !page.screen.fault;
    return !command || Boolean(page && isEnabled(page.screen, command));
  }

  // A play that is not open has a grey button. A bet would seem to have been placed.
  function isTaken(request) {
    if (makesSense(request)) return true;
    if (page?.screen.in_round && page.screen.has_betting && isAboutTheBet(request.command)) showNotice(BET_IN_A_ROUND);
    return false;
  }

  // What was asked for in advance was meant for a table that turned out otherwise.
  function forgetTheRest() {
    waiting.length = 1;
  }

  async function carryOut({ onRefusal, ...request }) {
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
      const coached = request.command && isCoached() ? { coached: true } : undefined;
      const isMove = Object.keys(request).length > 0;
      const isForTheCoach = coached && request.command === "hint";
      const first = await (isForTheCoach ? backend().then(withCoachsHint) : backend(isMove ? { move: page.move, ...request, ...coached } : undefined));
      const answer = first.error && isMove ? await backend() : first;
      if (answer.error) throw new Error(answer.error);
      return { answer, refusal: first.error };
    } finally {
      clearTimeout(slow);
    }
  }

  return ask;
}
