// Drives the abridged bible of a long history, in the run that RUN names.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, openRun } from "./run.js";

const { folder, cast, featured, url } = openRun(process.env.RUN ?? "");
const browser = await launchBrowser();
const page = await browser.newPage();
/** @type {string[]} */
const complaints = [];
page.on("pageerror", (error) => complaints.push(error.message));
after(() => browser.close());

/** @param {string} route */
async function visit(route) {
  await page.goto(`${url}#/${route}`);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  return page.locator("h1").first().innerText();
}

test("every link from a story's pages leads somewhere", async () => {
  const links = new Set();
  for (const route of ["threads", "timeline", "quests", "map", "line", `family/${featured[0].id}`, `person/${featured[0].id}`]) {
    await visit(route);
    const own = await page.locator("main a[href^='#/']").evaluateAll((all) => all.map((link) => link.getAttribute("href")?.slice(2)));
    own.slice(0, 25).forEach((link) => links.add(link));
  }
  assert.ok(links.size > 50);
  for (const link of links) assert.notEqual(await visit(link), "No such page", link);
  assert.deepEqual(complaints, []);
});

test("the rest comes from cast.json, and from no other file", async () => {
  const founder = cast.characters[0];
  assert.equal(await visit(`person/${founder.id}`), "No such page");
  await page.locator(".abridged input").setInputFiles(join(folder, "quests.json"));
  await page.getByText("quests.json is not this book's cast").waitFor();
  await page.locator(".abridged input").setInputFiles(join(folder, "cast.json"));
  await page.getByRole("heading", { name: founder.name, level: 1 }).waitFor();
  assert.equal(await page.locator(".abridged").count(), 0);
  assert.deepEqual(complaints, []);
});
