// The past in order: feuds and heirlooms as threads, and the settlement's timeline.

import { grouped } from "./book.js";
import { lineChart } from "./chart.js";
import { classes, html, svg } from "./dom.js";
import { address, capitalised, opening, paged, particulars, secretMark, section } from "./parts.js";
import { annals, isGrave, linked, nameLinks } from "./words.js";
/** @import { Book } from "./book.js" */

const POPULATION_SAMPLES = 300;

/** @param {Book} book @returns {View} */
export function threadsView(book) {
  const kinds = [...grouped(book.cast.threads, (thread) => [thread.kind])];
  const scale = () => html("p", "aside scale", html("span", "", "The beginning"), html("span", "", capitalised(book.cast.today.text)));
  return { title: "Threads", content: [
    opening("Threads", capitalised(new Intl.ListFormat("en-GB").format(kinds.map(([kind]) => `${kind}s`))), knotsExplained(book)),
    kinds.map(([kind, threads]) => section(`${capitalised(kind)}s`, [scale(), paged(html("ul", "lanes"), threads, 60, (thread) =>
      html("li", "", html("a", { href: address("thread", thread.id) },
        html("span", "", capitalised(thread.title), " ", html("span", "aside", lifespan(book, thread))),
        lane(book, thread))))])),
  ] };
}

/** @param {Book} book */
function knotsExplained(book) {
  return `Each knot is an event. Red ones are killings${book.data.redacted ? "" : ", and hollow ones are secret"}.`;
}

/** A feud is dated from its first blow. @param {Book} book @param {Thread} thread */
function lifespan(book, { conflict, events }) {
  const dates = book.events(conflict ? [conflict.first_blow, conflict.peace ?? conflict.last_blow] : events).map((event) => event.date.text);
  const span = capitalised([...new Set([dates[0], dates.at(-1)])].join(" to "));
  return conflict ? `${span} · ${conflict.peace === undefined ? "unsettled" : "at peace"}` : span;
}

/** Who began it, why, and how it stands. @param {Book} book @param {Thread} thread @param {Conflict} conflict */
function account(book, thread, conflict) {
  const [blow, last] = book.events([conflict.first_blow, conflict.peace ?? conflict.last_blow]);
  const causes = book.events(conflict.causes);
  const living = book.fighters(thread).filter((who) => who.alive);
  /** @param {Evidence} event */
  const told = (event) => html("p", "", html("i", "", `${capitalised(event.date.text)}. `), linked(book, event), secretMark(event.secret));
  return html("div", "account", particulars([
    ["Who began it", told(blow)],
    ["Why", causes.length ? causes.map(told) : "Nobody can say."],
    ["How it stands", [
      html("p", "", conflict.peace === undefined ? "No peace has been made since the last blow." : "There has been no blow since this peace."),
      told(last),
      html("p", "", living.length ? ["Of those who were in it, these are still alive: ", nameLinks(living), "."] : "Nobody who was in it is still alive."),
    ]],
  ]));
}

/** @param {Book} book @param {Thread} thread */
function lane(book, thread) {
  const events = book.events(thread.events);
  const at = (/** @type {Evidence} */ event) => `${(100 * Math.max(0, event.date.day)) / Math.max(1, book.cast.today.day)}%`;
  const knots = [...events.filter((event) => !isGrave(event)), ...events.filter(isGrave)];
  return svg("svg", { class: "lane", "aria-hidden": "true" },
    svg("line", { class: "grid", x1: 0, x2: "100%", y1: "50%", y2: "50%" }),
    events.length > 0 && svg("line", { class: "cord", x1: at(events[0]), x2: at(events[events.length - 1]), y1: "50%", y2: "50%" }),
    knots.map((event) =>
      svg("circle", { class: classes("knot", { grave: isGrave(event), hidden: event.secret }), cx: at(event), cy: "50%", r: isGrave(event) ? 5.5 : 3.5 },
        svg("title", "", `${capitalised(event.date.text)}. ${event.text}`))));
}

/** @param {Book} book @param {string} [id] @returns {View | undefined} */
export function threadView(book, id) {
  const thread = book.cast.threads.find((one) => one.id === id);
  return thread && { title: capitalised(thread.title), content: threadLeaf(book, thread) };
}

/** @param {Book} book @param {Thread} thread */
export function threadLeaf(book, thread) {
  const events = book.events(thread.events);
  const people = book.people([...new Set(events.flatMap((event) => event.characters))]);
  const byHouse = grouped(people, (person) => [(thread.conflict && book.house(person)) || "People"]);
  return html("article", "leaf",
    opening(thread.kind, capitalised(thread.title), lifespan(book, thread)),
    html("div", "text",
      thread.conflict && account(book, thread, thread.conflict),
      lane(book, thread), html("p", "aside hint", knotsExplained(book)), annals(book, events)),
    html("aside", { class: "margin", "aria-label": "Who was in it" },
      particulars([...byHouse].map(([house, members]) => [house, nameLinks(members)]))));
}

/** @param {Book} book @returns {View} */
export function timelineView(book) {
  const { title, today, timeline } = book.cast;
  const population = [{ className: "best", points: populationOf(book.cast), filled: true }];
  return { title: "Timeline", content: html("div", "column",
    opening("Timeline", `The annals of ${title}`),
    !book.data.abridged && html("figure", "",
      html("figcaption", "kicker", "How many were living"),
      lineChart("The population through the history", population, [[0, "The beginning"], [today.day, capitalised(today.text)]], 170)),
    annals(book, book.events(timeline))) };
}

/** @param {Cast} cast */
function populationOf({ characters, today }) {
  const samples = Math.max(1, Math.min(POPULATION_SAMPLES, today.day));
  const sampleOf = (/** @type {number} */ day) => Math.min(samples, Math.max(0, Math.ceil((day * samples) / Math.max(1, today.day))));
  const changes = new Int32Array(samples + 1);
  for (const { born, died } of characters) {
    changes[sampleOf(born)]++;
    if (died !== undefined) changes[sampleOf(died)]--;
  }
  let living = 0;
  return Array.from(changes, (change, sample) => ({ x: (sample * today.day) / samples, y: (living += change) }));
}
