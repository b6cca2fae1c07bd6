// The title page and the cast, to search and filter.

import { fill, html, joined } from "./dom.js";
import { address, capitalised, counted, folded, keptFilters, menu, opening, paged, searchBox, searchTerms, secretMark, section, spaced, tallied } from "./parts.js";
import { fullName, nameLink, standing } from "./words.js";
/** @import { Book } from "./book.js" */

const lastCastFilter = { query: "", house: "", group: "", archetype: "", life: "", order: "" };
keptFilters.push(lastCastFilter);
/** @type {WeakMap<Character, string>} */
const searchable = new WeakMap();
const alphabet = new Intl.Collator("en");

/** @param {Book} book @returns {View} */
export function castView(book) {
  // Each visit has its own, since Back brings an earlier one's page again.
  const castFilter = { ...lastCastFilter };
  const results = html("div", "");
  const tally = html("p", { class: "tally", role: "status" });
  const others = book.cast.characters.filter((character) => !character.featured);
  const update = () => {
    Object.assign(lastCastFilter, castFilter);
    const terms = searchTerms(castFilter.query);
    const [lives, rest] = [book.featured, others].map((people) => chosen(book, people, terms, castFilter));
    if (!castFilter.order) rest.sort((one, other) => alphabet.compare(one.name, other.name));
    tally.textContent = lives.length + rest.length
      ? `${counted(lives.length, "story", "stories")} and ${counted(rest.length, "other life", "other lives")}`
      : "No one matches. Try fewer words, or clear a filter.";
    fill(results,
      paged(html("ol", "entries"), lives, 60, (character) => castEntry(book, character, terms)),
      section("Others who lived", paged(html("ul", "index"), rest, 120, indexEntry)));
  };
  /** @param {string} label @param {string} key @param {string} usual @param {[string, string][]} options */
  const filter = (label, key, usual, options) => menu(label, [["", usual], ...options], castFilter, key, update);
  const filters = html("div", { class: "filters", role: "search" },
    searchBox("A name, a trade, a deed…", castFilter, update),
    filter("House", "house", "Any", [...book.houses].sort(([, one], [, other]) => alphabet.compare(one, other))),
    filter("Group", "group", "Any", [...book.groups.values()].filter((group) => !group.members[0].until).map((group) => [group.id, capitalised(group.name)])),
    filter("Archetype", "archetype", "Any", tallied(book.cast.characters.flatMap((character) => character.archetypes))),
    filter("Today", "life", "Living or dead", [["living", "Living"], ["dead", "Dead"]]),
    filter("Order", "order", "Best story first", [["name", "By name"], ["age", "Eldest first"]]));
  update();
  return { title: "Cast", content: [titlePage(book), filters, tally, results] };
}

/** @param {Book} book */
export function titlePage(book) {
  const { characters, title, today } = book.cast;
  const { lives, living } = book.data.abridged ?? { lives: characters.length, living: characters.filter((character) => character.alive).length };
  const figures = [counted(lives, "life", "lives"), `${living.toLocaleString("en")} living`, capitalised(today.text)];
  return html("div", "title-page", opening("The story bible of", title, book.data.about), html("p", "aside", joined(figures, " · ")), book.editor?.town());
}

/** @param {Book} book @param {Character[]} people @param {string[]} terms @param {typeof lastCastFilter} filter */
function chosen(book, people, terms, { house, group, archetype, life, order }) {
  const found = people.filter((character) =>
    (!house || character.house === house) &&
    (!group || character.standings?.some((held) => held.group === group)) &&
    (!archetype || character.archetypes.includes(archetype)) &&
    (!life || character.alive === (life === "living")) &&
    terms.every((term) => searchText(book, character).includes(term)));
  if (order === "name") return found.sort((one, other) => alphabet.compare(one.name, other.name));
  if (order === "age") return found.sort((one, other) => one.born - other.born);
  if (!terms.length) return found;
  const named = new Set(found.filter((character) => holdsAll(character.name, terms)));
  return [...named, ...found.filter((character) => !named.has(character))];
}

/** @param {string} text @param {string[]} terms */
function holdsAll(text, terms) {
  const plain = folded(text);
  return terms.every((term) => plain.includes(term));
}

/** @param {Character} character */
function passages(character) {
  const { summary, backstory = [], public_backstory: believed = [], look, manner, want, fear, voice = [], relationships = [] } = character;
  const reasons = relationships.map((tie) => tie.reason);
  return [summary, ...backstory, ...believed, look, manner, want, fear, ...voice, ...reasons].flatMap((words) => words?.text ?? []);
}

/** @param {Book} book @param {Character} character */
function searchText(book, character) {
  let text = searchable.get(character);
  if (text === undefined) {
    const { name, epithet, trade, archetypes, standings = [] } = character;
    const titles = standings.flatMap((held) => [held.title, book.groups.get(held.group ?? "")?.name]);
    text = folded([name, epithet?.text, trade, book.house(character), ...titles, ...archetypes, ...passages(character)].join("\n"));
    searchable.set(character, text);
  }
  return text;
}

/** @param {Book} book @param {Character} character @param {string[]} terms */
function castEntry(book, character, terms) {
  const summary = character.summary?.text ?? "";
  const unexplained = terms.filter((term) => !holdsAll(`${character.name} ${summary}`, [term]));
  const excerpt = unexplained.length > 0 && passages(character).find((text) => holdsAll(text, unexplained.slice(0, 1)));
  return html("li", "",
    html("h2", "", html("a", { href: address("person", character.id) }, fullName(character))),
    html("p", "aside", joined([standing(character), book.archetypesOf(character).slice(0, 3).map(spaced).join(", ")], " · ")),
    html("p", "", highlighted(summary, terms), secretMark(character.summary?.secret)),
    excerpt && html("p", "excerpt", highlighted(excerpt, terms)));
}

/** @param {string} text @param {string[]} terms */
function highlighted(text, terms) {
  if (!terms.length) return text;
  return text.split(/(\s+)/).map((word) => (terms.some((term) => folded(word).includes(term)) ? html("mark", "", word) : word));
}

/** @param {Character} character */
function indexEntry(character) {
  return html("li", "", nameLink(character), " ", html("span", "aside", `${character.alive ? "" : "†"}${character.age}`));
}
