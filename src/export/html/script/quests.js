// The quests: a list to filter, and a page for each.

import { fill, html, joined, svg } from "./dom.js";
import { address, capitalised, counted, folded, list, menu, opening, paged, particulars, searchBox, searchTerms, secretMark, section, spaced, tallied } from "./parts.js";
import { annals, nameLinks } from "./words.js";
/** @import { Book } from "./book.js" */

/** @type {Map<Regiment, string>} */
const REGIMENTS = new Map([["diurnal", "confront"], ["synthetic", "reconcile"], ["nocturnal", "accept"]]);
const questFilter = { query: "", kind: "", regiment: "" };

/** @param {Book} book @returns {View} */
export function questsView(book) {
  const { quests } = book.data;
  const results = html("div", "");
  const tally = html("p", { class: "tally", role: "status" });
  const update = () => {
    const { query, kind, regiment } = questFilter;
    const terms = searchTerms(query);
    const text = (/** @type {Quest} */ quest) => folded([quest.name, quest.objective, quest.description, book.characters.get(quest.giver)?.name].join("\n"));
    const found = quests.filter((quest) =>
      (!kind || quest.kind === kind) && (!regiment || leaning(quest.regiments) === regiment) && terms.every((term) => text(quest).includes(term)));
    tally.textContent = counted(found.length, "quest");
    fill(results, paged(html("ol", "entries"), found, 100, (quest) => html("li", "",
      html("h2", "", html("a", { href: address("quest", quest.id) }, quest.name), secretMark(quest.secret)),
      html("p", "aside", joined([nameLinks(book.people([quest.giver])), spaced(quest.kind), leaningMark(quest.regiments)], " · ")),
      html("p", "", capitalised(quest.objective)))));
  };
  const filters = html("div", { class: "filters", role: "search" },
    searchBox("A giver, a name, a task…", questFilter, update),
    menu("Kind", [["", "Any"], ...tallied(quests.map((quest) => quest.kind))], questFilter, "kind", update),
    menu("Regiment", [["", "Any"], ...tallied(quests.map((quest) => leaning(quest.regiments)))], questFilter, "regiment", update));
  update();
  return { title: "Quests", content: [opening("Quests", "Unfinished business"), filters, tally, results] };
}

/** @param {Record<Regiment, number>} weights */
function leaning(weights) {
  return [...REGIMENTS.keys()].reduce((best, next) => (weights[next] > weights[best] ? next : best));
}

/** @param {Record<Regiment, number>} weights */
function leaningMark(weights) {
  const title = [...REGIMENTS.keys()].map((name) => `${name} ${weights[name].toFixed(2)}`).join(", ");
  return html("span", { class: `leaning ${leaning(weights)}`, title }, leaning(weights));
}

/** @param {Book} book @param {string} [id] @returns {View | undefined} */
export function questView(book, id = "") {
  const quest = book.quests.get(id);
  return quest && { title: quest.name, content: questLeaf(book, quest) };
}

/** @param {Book} book @param {Quest} quest */
export function questLeaf(book, quest) {
  const giver = book.people([quest.giver]);
  /** @param {string[]} ids */
  const others = (ids) => ids.flatMap((id) => book.quests.get(id) ?? []).map((other) => html("p", "", html("a", { href: address("quest", other.id) }, other.name)));
  const weights = [...REGIMENTS].map(([name, sense]) => html("p", `weight ${name}`,
    `${capitalised(name)} `, html("span", "aside", `${sense}, ${quest.regiments[name].toFixed(2)}`),
    svg("svg", { "aria-hidden": "true" }, svg("rect", { width: `${100 * quest.regiments[name]}%`, height: "100%" }))));
  return html("article", "leaf",
    opening([spaced(quest.kind) || "Quest", secretMark(quest.secret)], quest.name, capitalised(quest.objective)),
    html("div", "text",
      quest.description && html("blockquote", "speech",
        quest.description.split(/\n+/).map((paragraph) => html("p", "", paragraph)),
        giver.length > 0 && html("footer", "", "— ", nameLinks(giver))),
      section("First", list("plain", quest.first_tasks.map(capitalised))),
      section("Choices", list("plain", quest.choices.map((choice) => [
        html("p", "", capitalised(choice.text), " ", html("span", "aside", leaningMark(choice.regiments))),
        html("p", "excerpt", choice.outcome),
      ]))),
      section("What lies behind it", annals(book, book.events([...quest.events].sort((one, other) => one - other))))),
    html("aside", { class: "margin", "aria-label": "Particulars" }, particulars([
      ["Giver", nameLinks(giver)],
      ["Involves", nameLinks(book.people(quest.involves.filter((id) => id !== quest.giver)))],
      ["Reward", capitalised(quest.rewards.join(", "))],
      ["Only after", others(quest.prerequisites)],
      ["Rules out", others(quest.exclusions)],
      ["Regiments", weights],
      ["Id", html("code", "", quest.id)],
    ])));
}
