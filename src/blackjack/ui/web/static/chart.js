// The chart for the rules in force, with the hand in turn marked and with what is mastered.

import { askCoach } from "./coach-requests.js";
import { drawTrouble } from "./coach-parts.js";
import { byId, element } from "./dom.js";

// "chart" marks the table's hand, and "mastery", which is for a drill, does not.
export async function openChart(ask, value = "") {
  byId("chart-title").textContent = ask === "mastery" ? "The basic chart, which the drills follow" : "The chart for these rules";
  byId("chart-now").replaceChildren("Working it out…");
  byId("chart-tables").replaceChildren();
  byId("chart-plan").replaceChildren();
  byId("chart").showModal();
  const { chart, error } = await askCoach(ask, { value });
  if (error) return byId("chart-now").replaceChildren(drawTrouble(error));
  if (chart.title) byId("chart-title").textContent = chart.title;
  byId("chart-now").replaceChildren(chart.current);
  byId("chart-plan").replaceChildren(...Object.entries(chart.plan).flatMap(drawList));
  byId("chart-mastered").textContent = `${chart.mastered}.`;
  byId("chart-tables").replaceChildren(...chart.sections.map(drawSection));
  byId("chart-legend").replaceChildren(
    ...Object.entries(chart.legend).map(([code, plays]) => element("li", "", element("b", `play-${code[0]}`, code), ` ${plays}`)),
  );
  if (chart.title) byId("chart-legend").append(element("li", "", element("b", "play-H planned"), " differs from the basic play"));
  byId("chart-tables").querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
}

function drawList([title, lines]) {
  return [element("h3", "", title), element("ul", "", ...lines.map((line) => element("li", "", line)))];
}

function drawSection({ title, against, columns, rows }) {
  const heading = (scope, ...text) => Object.assign(element("th", "", ...text), { scope });
  const head = element("tr", "", heading("col", element("span", "unseen", "Your hand")), ...columns.map((column) => heading("col", column)));
  const body = rows.map(({ label, cells }) => element("tr", "", heading("row", label), ...cells.map(drawCell)));
  return element("table", "", element("caption", "", `${title} ${against}`.trim()), element("thead", "", head), element("tbody", "", ...body));
}

function drawCell({ code, mastery, is_current: isCurrent, is_the_plans: isThePlans }) {
  const cell = element("td", `play-${code[0]} ${mastery}`, code);
  cell.classList.toggle("planned", isThePlans);
  if (mastery !== "new") cell.append(element("span", "unseen", `, ${mastery}`));
  if (isCurrent) cell.setAttribute("aria-current", "true");
  return cell;
}
