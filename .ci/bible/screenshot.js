// Retakes the README's picture: node .ci/bible/screenshot.js RUN

import { launchBrowser, openRun } from "./run.js";

const { url, featured } = openRun(process.argv[2]);
const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
await page.goto(`${url}#/person/${featured[0].id}`);
await page.locator(".note-number").first().click();
await page.screenshot({ path: "docs/images/bible.png" });
await browser.close();
