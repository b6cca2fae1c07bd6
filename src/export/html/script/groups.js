// Gangs, guilds and other groups: who is in them, at what rank, and what they have done.

import { grouped } from "./book.js";
import { html, joined } from "./dom.js";
import { address, capitalised, counted, list, opening, particulars, secretMark, section, spaced } from "./parts.js";
import { annals, nameLink } from "./words.js";
/** @import { Book } from "./book.js" */

/** @param {Book} book @returns {View} */
export function groupsView(book) {
  const kinds = [...grouped([...book.groups.values()], (group) => [group.kind])];
  return { title: "Groups", content: html("div", "column",
    opening("Groups", `Who belongs to what in ${book.cast.title}`),
    kinds.map(([kind, groups]) => section(capitalised(spaced(kind)), [
      groups[0].about && html("p", "aside", groups[0].about),
      list("plain", [...groups].reverse().map((group) => [html("p", "", groupLink(group), secretMark(isSecretGroup(group))), html("p", "aside", muster(book, group))])),
    ]))) };
}

/** @param {Group} group */
export function groupLink(group) {
  return html("a", { href: address("group", group.id) }, capitalised(group.name));
}

/** @param {Group} group */
function isSecretGroup(group) {
  return group.members.every((member) => member.secret);
}

/** How many it has today, and who heads it. @param {Book} book @param {Group} group */
function muster(book, group) {
  const today = group.members.filter((member) => !member.until);
  if (!today.length) return `Dispersed. It had ${counted(group.members.length, "member")}.`;
  const isAlone = today.length > 1 && today[0].title !== today[1].title;
  const [head] = isAlone ? book.people([today[0].character]) : [];
  return joined([counted(today.length, "member"), head && [capitalised(today[0].title), ": ", nameLink(head)]], " · ");
}

/** @param {Book} book @param {string} [id] @returns {View | undefined} */
export function groupView(book, id = "") {
  const group = book.groups.get(id);
  return group && { title: capitalised(group.name), content: groupLeaf(book, group) };
}

/** @param {Book} book @param {Group} group */
export function groupLeaf(book, group) {
  const ranks = [...grouped(group.members.filter((member) => !member.until), (member) => [member.title])];
  /** @param {Member} member */
  const entry = (member) => book.people([member.character]).map((who) => [
    html("p", "", nameLink(who), " ", html("span", "aside", `joined in ${member.since.text}`), secretMark(member.secret)),
    who.summary && html("p", "aside", who.summary.text, secretMark(who.summary.secret)),
  ]);
  /** @param {Member} member */
  const former = (member) => book.people([member.character]).map((who) => html("p", { title: `${member.since.text} to ${member.until?.text}` },
    nameLink(who), !who.alive && "\u00a0†", " ", html("span", "aside", member.title), secretMark(member.secret)));
  return html("article", "leaf",
    opening(spaced(group.kind), capitalised(group.name), group.about),
    html("div", "text",
      ranks.map(([title, members]) => section(capitalised(title), list("plain", members.map(entry)))),
      section("In the record", annals(book, book.events(group.events)))),
    html("aside", { class: "margin", "aria-label": "Particulars" }, particulars([
      ["At odds with", group.rivals.flatMap((id) => book.groups.get(id) ?? []).map((rival) => html("p", "", groupLink(rival)))],
      ["Former members", group.members.filter((member) => member.until).map(former)],
    ])));
}
