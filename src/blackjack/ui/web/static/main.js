// Puts the page together. Each part draws from the same plain data, and asks for what it wants done.

import { drawAnyBet, listenToAnyBet } from "./any-bet.js";
import { isCoached, listenToCoach, tellCoach, withCoachsHint } from "./coach.js";
import { drawControls, listenToControls, showBusy } from "./controls.js";
import { drawDialogs, listenToDialogs } from "./dialogs.js";
import { byId } from "./dom.js";
import { drawCards, drawResults, hurry, pause } from "./table.js";
import { drawHistory } from "./history.js";
import { drawMenu, listenToMenu } from "./menu.js";
import { listenToNotice } from "./notice.js";
import { listenToPractice } from "./practice.js";
import { openLine } from "./requests.js";
import { drawSideBets, listenToSideBets } from "./side-bets.js";

const LAST_LOOK_MS = 1500;

// These are drawn once the cards have landed, since they would give the result away.
const AFTER_THE_CARDS = [drawResults, drawControls, drawAnyBet, drawSideBets, drawDialogs, drawHistory];

async function show(page) {
  if (page.last_page) {
    await show(page.last_page);
    await pause(LAST_LOOK_MS);
  }
  drawMenu(page);
  tellCoach(page);
  await drawCards(page);
  for (const draw of AFTER_THE_CARDS) draw(page);
}

const ask = openLine({ show, showBusy, hurry, isCoached, withCoachsHint });
const LISTENERS = [listenToControls, listenToAnyBet, listenToSideBets, listenToMenu, listenToDialogs, listenToNotice, listenToCoach, listenToPractice];

if (!("lacksStyle" in document.documentElement.dataset)) {
  for (const listen of LISTENERS) listen(ask);
  byId("needs").remove();
  ask({});
}
