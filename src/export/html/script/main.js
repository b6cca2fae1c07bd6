// Draws the view that the address names, inside the running head and foot.

import { Book } from "./book.js";
import { castView } from "./cast.js";
import { fill, html, joined, narrowScreen } from "./dom.js";
import { familyView, lineView } from "./family.js";
import { groupView, groupsView } from "./groups.js";
import { threadView, threadsView, timelineView } from "./history.js";
import { makingView } from "./making.js";
import { mapView } from "./map.js";
import { address, opening } from "./parts.js";
import { personView } from "./person.js";
import { questView, questsView } from "./quests.js";
import { redact } from "./redact.js";
import { saveCopy, wholeView } from "./whole.js";

/** @typedef {(book: Book, id?: string) => View | undefined} Draw */

/** A tab is shown only if the book has something under it. @type {{ label: string, views: Record<string, Draw>, has: (book: Book) => unknown }[]} */
const TABS = [
  { label: "Cast", views: { cast: castView, person: personView, whole: wholeView }, has: () => true },
  { label: "Families", views: { line: lineView, family: familyView }, has: (book) => book.children.size },
  { label: "Groups", views: { groups: groupsView, group: groupView }, has: (book) => book.groups.size },
  { label: "Map", views: { map: mapView }, has: (book) => book.regarders.size },
  { label: "Threads", views: { threads: threadsView, thread: threadView }, has: (book) => book.cast.threads.length },
  { label: "Timeline", views: { timeline: timelineView }, has: (book) => book.cast.timeline.length },
  { label: "Quests", views: { quests: questsView, quest: questView }, has: (book) => book.quests.size },
  { label: "Goals", views: { goals: makingView }, has: ({ data }) => data.goals.length + data.progress.length },
];
const HIDING_KEY = "bygones-hide-secrets";

const writersBook = new Book(JSON.parse(document.getElementById("data")?.textContent ?? ""));
/** @type {Book | undefined} */
let redactedBook;
const playersBook = () => (redactedBook ??= new Book(redact(writersBook.data)));

const tabs = html("nav", { "aria-label": "Contents" });
const page = html("main", "");
const secretsSwitch = html("input", { type: "checkbox", role: "switch", checked: !wasHiding(), change: () => {
  rememberHiding(!secretsSwitch.checked);
  render();
} });

/** The choice outlasts a reload, which might otherwise spoil a secret at the table. */
function wasHiding() {
  try {
    return localStorage.getItem(HIDING_KEY) === "true";
  } catch {
    return false;
  }
}

/** @param {boolean} hiding */
function rememberHiding(hiding) {
  try {
    localStorage.setItem(HIDING_KEY, String(hiding));
  } catch {
    // Some browsers give a file no storage. The switch works without it.
  }
}

/** @returns {(string | undefined)[]} the view's name, and the id of what it shows */
function route() {
  try {
    return location.hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return ["unreadable"];
  }
}

function render() {
  const book = secretsSwitch.checked || writersBook.data.redacted ? writersBook : playersBook();
  const [given, id] = route();
  const name = given || "cast";
  const shown = TABS.filter((tab) => tab.has(book));
  const current = shown.find((tab) => Object.hasOwn(tab.views, name));
  const view = current?.views[name](book, id) ?? {
    title: "No such page",
    content: opening("", "No such page", html("a", { href: address("cast") }, "Return to the cast")),
  };
  fill(tabs, shown.map((tab) => html("a", { href: address(Object.keys(tab.views)[0]), "aria-current": tab === current && "page" }, tab.label)));
  fill(page, view.content);
  document.title = `${view.title} · ${book.cast.title}`;
}

function turnPage() {
  render();
  page.querySelector("h1")?.focus({ preventScroll: true });
  scrollTo(0, history.state?.scroll ?? 0);
  if (!history.state) page.querySelector(".card.focus")?.scrollIntoView({ block: "nearest" });
}

/** @param {KeyboardEvent} event */
function searchOnSlash(event) {
  const typing = event.target instanceof HTMLInputElement && event.target.type === "search";
  if (event.key !== "/" || typing || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!page.querySelector("[type=search]")) {
    history.pushState(null, "", address("cast"));
    turnPage();
  }
  const box = page.querySelector("[type=search]");
  if (box instanceof HTMLInputElement) box.select();
}

const forWriter = !writersBook.data.redacted;
fill(document.getElementById("book") ?? document.body,
  html("button", { class: "skip", click: () => page.querySelector("h1")?.focus() }, "Skip to the page"),
  html("header", "running-head",
    html("a", { class: "book-title", href: address("cast") }, writersBook.cast.title),
    tabs,
    forWriter && html("label", "switch", "Secrets", secretsSwitch)),
  page,
  html("footer", "running-foot aside", joined([
    html("a", { href: address("whole") }, "The whole book, for printing"),
    forWriter && html("button", { class: "quiet", click: () => saveCopy(playersBook().data) }, "Save a copy without the secrets"),
    "Made with bygones",
  ], " · ")));
render();
addEventListener("hashchange", turnPage);
addEventListener("keydown", searchOnSlash);
narrowScreen.addEventListener("change", () => page.querySelector(".map, .chart") && render());
// Going back returns to the place on the page from which a link was followed.
addEventListener("click", (event) => {
  if (event.target instanceof Element && event.target.closest("a")) history.replaceState({ scroll: scrollY }, "");
});
