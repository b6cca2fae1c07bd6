// The bible of a long history holds only part of it. The rest is read from the run's cast.json, if the reader asks.

import { Book } from "./book.js";
import { fill, html } from "./dom.js";

/** @param {Data} data @param {(whole: Book) => void} show */
export function abridgedNotice(data, show) {
  const { abridged, cast } = data;
  if (!abridged) return undefined;
  const status = html("span", { role: "status" });
  const chooser = html("input", { type: "file", accept: ".json", hidden: true, change: async () => {
    const file = chooser.files?.[0];
    if (!file) return;
    fill(status, "Reading…");
    const whole = await castIn(file);
    chooser.value = "";
    if (whole?.title !== cast.title || whole.today?.day !== cast.today.day || whole.characters?.length !== abridged.lives) {
      fill(status, `${file.name} is not this book's cast. Choose the cast.json that is beside this page.`);
      return;
    }
    notice.remove();
    show(new Book({ ...data, cast: whole, abridged: undefined }));
  } });
  const [held, lives] = [cast.characters.length, abridged.lives].map((count) => count.toLocaleString("en"));
  const notice = html("p", "abridged aside",
    `This page holds the ${held} lives of ${lives} that are nearest to its stories, and their events. `,
    !data.redacted && [html("button", { class: "quiet", click: () => chooser.click() }, "Open cast.json for the rest"), chooser, " ", status]);
  return notice;
}

/** @param {File} file @returns {Promise<Cast | undefined>} */
async function castIn(file) {
  try {
    return JSON.parse(await file.text());
  } catch {
    return undefined;
  }
}
