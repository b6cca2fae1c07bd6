// How the book was made: the goals asked against those got, and the search's progress.

import { lineChart, ticksTo } from "./chart.js";
import { html, joined } from "./dom.js";
import { capitalised, counted, opening, section, spaced } from "./parts.js";
/** @import { Book } from "./book.js" */

/** @param {Book} book @returns {View} */
export function makingView(book) {
  const { goals, progress, setting, seed } = book.data;
  const met = goals.filter((goal) => goal.met).length;
  const source = [setting && ["Setting ", html("code", "", setting)], seed && ["seed ", html("code", "", seed)]];
  return { title: "Goals", content: html("div", "column",
    opening(joined(source, " · "), "Asked and got", goals.length > 0 && `${met} of ${counted(goals.length, "goal")} met.`),
    goals.length > 0 && html("table", "goals",
      html("thead", "", html("tr", "", ["Archetype", "Asked", "Got", "Met"].map((heading) => html("th", { scope: "col" }, heading)))),
      html("tbody", "", goals.map((goal) => goalRow(book, goal)))),
    section("The search", progress.length > 0 && progressChart(progress))) };
}

/** @param {Book} book @param {Goal} goal */
function goalRow(book, goal) {
  return html("tr", goal.met ? "met" : "missed",
    html("th", { scope: "row" }, capitalised(spaced(goal.archetype)),
      html("span", "gloss", book.meaning(goal.archetype)), goal.advice && html("span", "gloss advice", goal.advice)),
    html("td", "", goal.asked), html("td", "", goal.got), html("td", "verdict", goal.met ? "Yes" : "No"));
}

/** @param {Progress[]} progress */
function progressChart(progress) {
  const last = progress[progress.length - 1];
  const series = /** @type {const} */ (["mean", "best"]).map((className) =>
    ({ className, points: progress.map((step) => ({ x: step.worlds, y: step[className] })) }));
  const account = `After ${counted(last.worlds, "simulated world")}, the best profiles had an estimated fitness of ${last.best.toFixed(2)}, and the population a mean of ${last.mean.toFixed(2)}.`;
  return html("figure", "",
    html("p", "legend aside", html("span", "key-best", "Best so far"), html("span", "key-mean", "Population")),
    lineChart(account, series, ticksTo(last.worlds).map((worlds) => [worlds, worlds.toLocaleString("en")]), 260),
    html("figcaption", "aside", account));
}
