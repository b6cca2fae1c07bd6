// Family trees: nested lists, which the styles draw as a chart of descent.

import { grouped } from "./book.js";
import { classes, html, joined } from "./dom.js";
import { address, counted, list, opening, section } from "./parts.js";
import { nameLink } from "./words.js";
/** @import { Book } from "./book.js" */

const GENERATIONS = 4;
const MOST_IN_A_TREE = 120;
const MOST_LINES = 36;

/** All who descend from someone. @param {Book} book @param {string} [id] @returns {View | undefined} */
export function lineView(book, id) {
  const root = id === undefined ? chiefLines(book)[0]?.founder : book.characters.get(id);
  return root && treeView(book, `The line of ${root.name}`, [root]);
}

/** Someone's forebears, brothers, sisters and descendants. @param {Book} book @param {string} [id] @returns {View | undefined} */
export function familyView(book, id = "") {
  const focus = book.characters.get(id);
  return focus && treeView(book, `The family of ${focus.name}`, ancestry(book, focus));
}

/** @param {Book} book @param {string} title @param {Character[]} line from the focus up to the root */
function treeView(book, title, line) {
  const root = line[line.length - 1];
  const shelf = chiefLines(book).map(({ founder, stories }) =>
    html("a", { href: address("line", founder.id), "aria-current": founder === root && "true" },
      founder.name, " ", html("span", "aside", counted(stories, "story", "stories"))));
  return { title, content: [
    opening("Families", title),
    html("p", "aside legend", html("span", "key-featured", "Has a story"), html("span", "", "† dead"), html("span", "", "= married")),
    html("div", "tree", html("ul", "", new Tree(book, line).branch(root, 1))),
    section("The chief lines", list("index lines", shelf)),
  ] };
}

/** `character`, then their forebears as far up as a tree shows, keeping to their house. @param {Book} book @param {Character} character */
function ancestry(book, character) {
  const line = [character];
  const most = book.children.has(character.id) ? GENERATIONS - 1 : GENERATIONS;
  while (line.length < most) {
    const child = line[line.length - 1];
    const parents = book.people(child.parents);
    const parent = parents.find((one) => one.house === child.house) ?? parents[0];
    if (!parent) break;
    line.push(parent);
  }
  return line;
}

/** The forebears under whom most of the featured cast stand. @param {Book} book */
function chiefLines(book) {
  const kindred = book.featured.filter((character) => book.hasKin(character));
  const some = kindred.length ? kindred : book.cast.characters.filter((character) => book.hasKin(character));
  const byFounder = grouped(some, (character) => ancestry(book, character).slice(-1).map((founder) => founder.id));
  return book.people([...byFounder.keys()])
    .map((founder) => ({ founder, stories: byFounder.get(founder.id)?.filter((character) => character.featured).length ?? 0 }))
    .sort((one, other) => other.stories - one.stories)
    .slice(0, MOST_LINES);
}

class Tree {
  /** @param {Book} book @param {Character[]} line from the focus up to the root */
  constructor(book, line) {
    this.book = book;
    this.focus = line.length > 1 ? line[0] : undefined;
    /** Those whose children are drawn: the focus's forebears, and as many descendants as fit. */
    this.unfolded = new Set(line);
    let room = MOST_IN_A_TREE;
    let generation = line.slice(0, 1);
    for (let depth = line.length; depth < GENERATIONS; depth++) {
      generation = generation.flatMap((parent) => {
        const children = book.childrenOf(parent);
        if (children.length > room && !this.unfolded.has(parent)) return [];
        room -= children.length;
        this.unfolded.add(parent);
        return children;
      });
    }
    /** Cousins marry, and their children are drawn only once. @type {Set<Character>} */
    this.drawn = new Set();
  }

  /** @param {Character} character @param {number} depth @returns {HTMLElement} */
  branch(character, depth) {
    const { book } = this;
    this.drawn.add(character);
    const all = book.childrenOf(character);
    const unfolded = depth < GENERATIONS && this.unfolded.has(character);
    const byPartner = grouped(unfolded ? all : [], (child) => [child.parents?.find((id) => id !== character.id) ?? ""]);
    const unions = [...new Set([...(character.spouses ?? []), ...byPartner.keys()])].map((id) => {
      const partner = book.characters.get(id);
      const children = byPartner.get(id) ?? [];
      const fresh = children.filter((child) => !this.drawn.has(child)).sort((one, other) => one.born - other.born);
      for (const child of fresh) this.drawn.add(child);
      const sign = character.spouses?.includes(id) ? "=" : "with";
      return html("div", classes("union", { fruitful: fresh.length }),
        html("div", "partner", partner && this.card(partner, sign, true),
          fresh.length < children.length && html("span", "aside", "children shown elsewhere")),
        fresh.length > 0 && html("ul", "", fresh.map((child) => this.branch(child, depth + 1))));
    });
    return html("li", "",
      this.card(character, "", depth === 1),
      unions,
      !unfolded && all.length > 0 &&
        html("a", { class: "onward aside", href: address("line", character.id) }, `${counted(all.length, "child", "children")} →`));
  }

  /** @param {Character} character @param {string} sign @param {boolean} fromElsewhere their parents are not in this tree */
  card(character, sign, fromElsewhere) {
    const { featured, alive, dates, name } = character;
    const parent = fromElsewhere && ancestry(this.book, character)[1];
    const upward = parent && html("a", { class: "upward", href: address("line", parent.id), "aria-label": `The parents of ${name}` }, "parents");
    return html("div", classes("card", { featured, dead: !alive, focus: character === this.focus }),
      html("span", "who", sign && html("span", "sign", `${sign} `), nameLink(character), !alive && "\u00a0†"),
      html("span", "aside", joined([dates, upward], " · ")));
  }
}
