// The whole book at once: on one page for the printer, or as a file for players.

import { titlePage } from "./cast.js";
import { html } from "./dom.js";
import { groupLeaf } from "./groups.js";
import { threadLeaf, timelineView } from "./history.js";
import { mapView } from "./map.js";
import { paged } from "./parts.js";
import { lifeOf } from "./person.js";
import { questLeaf } from "./quests.js";
/** @import { Book } from "./book.js" */

/** @param {Book} book @returns {View} */
export function wholeView(book) {
  /** @template Item @param {Item[]} items @param {(book: Book, item: Item) => HTMLElement} draw */
  const leaves = (items, draw) => paged(html("div", ""), items, 200, (item) => draw(book, item));
  return { title: "The whole book", content: html("div", "whole",
    titlePage(book),
    html("button", { class: "more", click: () => print() }, "Print, or save as PDF"),
    html("div", "chapter", leaves(book.featured, lifeOf)),
    [mapView(book), book.cast.timeline.length > 0 && timelineView(book)].map((view) => view && html("div", "chapter", view.content)),
    html("div", "chapter short", leaves([...book.groups.values()], groupLeaf), leaves(book.cast.threads, threadLeaf), leaves(book.data.quests, questLeaf))) };
}

/** Saves this page with `data` in place of its own, since the switch alone leaves the secrets in the file. @param {Data} data */
export function saveCopy(data) {
  const copy = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
  copy.querySelector("#book")?.replaceChildren();
  copy.querySelector("title")?.replaceChildren(data.cast.title);
  copy.querySelector("#data")?.replaceChildren(JSON.stringify(data).replaceAll("<", "\\u003c"));
  const href = URL.createObjectURL(new Blob(["<!doctype html>\n", copy.outerHTML], { type: "text/html" }));
  html("a", { href, download: "players.html" }).click();
}
