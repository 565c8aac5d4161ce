// What opens over the table. A button with data-opens="ID" opens the dialog of that id.

import { buttons } from "./controls.js";
import { byId, element } from "./dom.js";
import { showNotice } from "./notice.js";

const openers = [...document.querySelectorAll("[data-opens]")];

let game;
let plan;

export function drawDialogs(page) {
  game = page.game;
  const { title } = page.games.find(({ name }) => name === game);
  drawRules(title, page);
  byId("restart-text").textContent = page.is_on_offer
    ? `This starts “${title}” again from the beginning. What you have in it now is lost.`
    : `“${title}” is no longer offered here. This closes it for good, and takes you to today's game.`;
  for (const opener of openers) opener.disabled = false;
}

export function listenToDialogs(ask) {
  for (const opener of openers) {
    opener.addEventListener("click", () => {
      const dialog = byId(opener.dataset.opens);
      dialog.showModal();
      for (const part of dialog.querySelectorAll(".scrolls")) part.scrollTop = 0;
    });
  }
  byId("confirm-restart").addEventListener("click", () => {
    const isForPlan = plan && byId("for-plan").checked;
    byId("coach").close();
    ask({ restart: game, ...(isForPlan && { chips: plan.bankroll }) });
    if (isForPlan) ask({ command: `bet ${plan.first_bet}` }, { onRefusal: showNotice });
  });
}

// False withdraws the offer.
export function offerPlansBankroll(aboutPlan) {
  plan = aboutPlan;
  for (const offer of document.querySelectorAll(".bankroll")) {
    offer.closest("label, button").hidden = !plan;
    offer.textContent = plan ? `${plan.bankroll.toLocaleString("en")} chips, betting ${plan.first_bet}` : "";
  }
}

function drawRules(title, { explanation, screen, has_coach: hasCoach }) {
  byId("rules-title").textContent = `Rules: ${title}`;
  byId("explanation").replaceChildren(...explanation.map((sentence) => element("li", "", sentence)));
  const keyed = screen.offered.flatMap((command) => buttons.filter((button) => button.dataset.command === command));
  if (screen.has_betting) keyed.push(byId("open-any-bet"));
  if (screen.seats[0].side_bets.length) keyed.push(byId("open-side-bets"));
  if (hasCoach) keyed.push(document.querySelector(".opens-coach"), document.querySelector(".opens-chart"));
  byId("keys").replaceChildren(
    ...keyed.map((button) => {
      const key = button.getAttribute("aria-keyshortcuts").replace("Plus", "+");
      return element("li", "", element("kbd", "", key), ` ${button.getAttribute("aria-label") ?? button.textContent}`);
    }),
  );
}
