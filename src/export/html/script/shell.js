// Draws the view that the address names, inside the running head and foot.

import { Book } from "./book.js";
import { castView } from "./cast.js";
import { fill, html, joined, narrowScreen } from "./dom.js";
import { familyView, lineView } from "./family.js";
import { groupView, groupsView } from "./groups.js";
import { threadView, threadsView, timelineView } from "./history.js";
import { makingView } from "./making.js";
import { mapView } from "./map.js";
import { address, clearFilters, opening } from "./parts.js";
import { personView } from "./person.js";
import { questView, questsView } from "./quests.js";
import { redact } from "./redact.js";
import { abridgedNotice } from "./rest.js";
import { Visits } from "./visits.js";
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

export class Shell {
  /** @type {Book | undefined} */
  #writersBook;
  /** @type {Book | undefined} */
  #playersBook;
  #page = html("main", "");
  #visits = new Visits(this.#page, () => this.#draw());
  #title = html("a", { class: "book-title", href: address("cast") });
  #tabs = html("nav", { "aria-label": "Contents" });
  #switch = html("input", { type: "checkbox", role: "switch", checked: !wasHiding(), change: () => {
    rememberHiding(!this.#switch.checked);
    this.#secretsChanged();
  } });
  #head = html("header", "running-head", this.#title, this.#tabs);
  #foot = html("footer", "running-foot aside");
  #ownView;

  /**
   * @param {Book | undefined} book
   * @param {{ bar: Content, view: (name: string) => View | undefined }} [studio] what stands above the book, and any page in its place
   */
  constructor(book, studio) {
    const isForWriter = !book?.data.redacted;
    this.#writersBook = book;
    this.#ownView = studio?.view;
    if (isForWriter) this.#head.append(html("label", "switch", "Secrets", this.#switch));
    fill(this.#foot, joined([
      html("a", { href: address("whole") }, "The whole book, for printing"),
      book && isForWriter && !studio && html("button", { class: "quiet", click: () => saveCopy(redact((this.#writersBook ?? book).data)) }, "Save a copy without the secrets"),
      "Made with bygones",
    ], " · "));
    const skip = html("button", { class: "skip", click: () => this.#page.querySelector("h1")?.focus() }, "Skip to the page");
    const notice = book && abridgedNotice(book.data, (whole) => this.show(whole));
    fill(document.getElementById("book") ?? document.body, skip, studio?.bar, this.#head, notice, this.#page, this.#foot);
    this.#visits.begin();
    addEventListener("keydown", (event) => this.#searchOnSlash(event));
    narrowScreen.addEventListener("change", () => this.#page.querySelector(".map, .chart") && this.#visits.redraw());
    // Another tab may be facing the players. Not every browser tells the tabs of a file about each other at once.
    for (const name of ["storage", "focus", "visibilitychange"]) addEventListener(name, () => this.#followOtherTabs());
  }

  /** Shows the same page of another book, at the same place. @param {Book | undefined} book */
  show(book) {
    [this.#writersBook, this.#playersBook] = [book, undefined];
    this.#visits.redraw();
  }

  #followOtherTabs() {
    const isHiding = wasHiding();
    if (isHiding === undefined || isHiding !== this.#switch.checked) return;
    this.#switch.checked = !isHiding;
    this.#secretsChanged();
  }

  #secretsChanged() {
    // What the writer searched for may be a secret itself.
    clearFilters();
    this.#visits.redraw();
  }

  #book() {
    const book = this.#writersBook;
    return !book || this.#switch.checked || book.data.redacted ? book : (this.#playersBook ??= new Book(redact(book.data)));
  }

  /** Draws the head and foot for the address, and gives a way to draw its page. @returns {() => View} */
  #draw() {
    const [book, [given, id]] = [this.#book(), route()];
    const name = given || "cast";
    const shown = TABS.filter((tab) => book && tab.has(book));
    const current = shown.find((tab) => Object.hasOwn(tab.views, name));
    this.#head.hidden = this.#foot.hidden = !current && Boolean(this.#ownView);
    fill(this.#title, book?.cast.title);
    fill(this.#tabs, shown.map((tab) => html("a", { href: address(Object.keys(tab.views)[0]), "aria-current": tab === current && "page" }, tab.label)));
    return () => {
      const view = (book && current ? current.views[name](book, id) : this.#ownView?.(name)) ?? {
        title: "No such page",
        content: opening("", "No such page", html("a", { href: address("cast") }, "Return to the cast")),
      };
      return { ...view, title: `${view.title} · ${book?.cast.title ?? "bygones"}` };
    };
  }

  /** @param {KeyboardEvent} event */
  #searchOnSlash(event) {
    if (event.key !== "/" || isTyping(event) || event.ctrlKey || event.metaKey || !this.#writersBook) return;
    event.preventDefault();
    if (!this.#page.querySelector("[type=search]")) {
      history.pushState(null, "", address("cast"));
      this.#visits.turn();
    }
    const box = this.#page.querySelector("[type=search]");
    if (box instanceof HTMLInputElement) box.select();
  }
}

/** @param {Event} event */
export function isTyping({ target }) {
  return target instanceof Element && target.matches("textarea, input:not([type=checkbox], [type=file])");
}

/** The choice outlasts a reload, which might otherwise spoil a secret at the table. */
function wasHiding() {
  try {
    return localStorage.getItem(HIDING_KEY) === "true";
  } catch {
    return undefined;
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
export function route() {
  try {
    return location.hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return ["unreadable"];
  }
}
