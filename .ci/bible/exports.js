// Plays the ink, renders the DOT and the Markdown of the run that RUN names, and compares what comes out with cast.json.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { Compiler, CompilerOptions } from "inkjs/full";
import MarkdownIt from "markdown-it";
import { openRun, textsOf } from "./run.js";

const { folder, read, cast, quests, featured } = openRun(process.env.RUN ?? "");
const squeezed = (/** @type {string} */ text) => text.replace(/\s+/g, " ").trim();

function compileInk() {
  /** @type {string[]} */
  const complaints = [];
  const options = new CompilerOptions(null, [], false, (message) => complaints.push(message));
  try {
    return new Compiler(read("cast.ink"), options).Compile();
  } finally {
    assert.deepEqual(complaints, []);
  }
}

/** @param {ReturnType<typeof compileInk>} story @param {string} text @returns {string} what is played up to the next choice */
function choose(story, text) {
  const choice = story.currentChoices.findIndex((offered) => offered.text === squeezed(text));
  assert.ok(choice >= 0, `${text} is not among ${story.currentChoices.map((offered) => offered.text)}`);
  story.ChooseChoiceIndex(choice);
  return squeezed(story.ContinueMaximally());
}

test("ink plays each life as written, with the secrets and without", () => {
  const story = compileInk();
  for (const secrets of [true, false]) {
    for (const { id, name, backstory = [], public_backstory: believed, voice = [] } of featured) {
      story.ResetState();
      story.variablesState["show_secrets"] = secrets;
      story.ContinueMaximally();
      const given = quests.filter((quest) => quest.giver === id);
      // With no quest to choose, the menu comes round again.
      const expected = [...textsOf([...((!secrets && believed) || backstory), ...voice], secrets), given.length ? "" : cast.title];
      assert.equal(choose(story, name), squeezed(expected.join(" ")));
      if (!given.length) continue;
      const open = given.filter((quest) => (secrets || !quest.secret) && !quest.prerequisites?.length);
      assert.deepEqual(story.currentChoices.map((choice) => choice.text), [...open.map((quest) => squeezed(quest.name)), "Not now"]);
    }
  }
});

test("ink plays each quest and its outcome as written", { skip: !quests.length }, () => {
  const story = compileInk();
  for (const quest of quests) {
    story.ResetState();
    story.ChoosePathString(`quest_${quest.id.replace(/[^a-z\d]/gi, "_")}`);
    assert.equal(squeezed(story.ContinueMaximally()), squeezed(quest.description));
    assert.deepEqual(story.currentChoices.map((choice) => choice.text), quest.choices.map((choice) => squeezed(choice.text)));
  }
  const quest = quests.find((one) => !one.prerequisites?.length && featured.some(({ id }) => id === one.giver));
  assert.ok(quest);
  story.ResetState();
  story.ContinueMaximally();
  choose(story, featured.find(({ id }) => id === quest.giver)?.name ?? "");
  choose(story, quest.name);
  assert.equal(choose(story, quest.choices[0].text), squeezed(`${quest.choices[0].outcome} ${cast.title}`));
});

test("Graphviz draws each name as written", () => {
  const kindred = cast.characters.filter((character) => character.parents?.length);
  for (const [file, people] of Object.entries({ "relationships.dot": featured, "families.dot": kindred })) {
    // Only the small graph is laid out in full.
    const options = people.length > 400 ? ["-Kosage"] : [];
    const drawing = execFileSync("dot", [...options, "-Tsvg", join(folder, file)], { encoding: "utf8", maxBuffer: 1 << 28 });
    const labels = new Set([...drawing.matchAll(/<text[^>]*>([^<]*)</g)].map(([, text]) => decoded(text)));
    for (const { name } of people) assert.ok(labels.has(name), `${file} lacks ${name}`);
  }
});

/** @param {string} markup */
function decoded(markup) {
  return new MarkdownIt().utils.unescapeAll(markup.replaceAll("\\", "\\\\"));
}

/** What a reader sees of some Markdown, with raw HTML allowed as in Obsidian. @param {string} source */
function shown(source) {
  return decoded(new MarkdownIt({ html: true }).render(source).replace(/<[^>]*>/g, ""));
}

test("Markdown shows each name and sentence as written", () => {
  const text = shown(read("backstories.md"));
  for (const { name, backstory } of featured) {
    for (const words of [name, ...textsOf(backstory)]) assert.ok(text.includes(words), words);
  }
});

test("every link in the vault leads to a note, and each story reads as written", () => {
  const files = readdirSync(join(folder, "vault"), { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".md"));
  const names = new Set(files.map((file) => basename(file, ".md")));
  assert.equal(names.size, files.length);
  const notes = files.map((file) => read(join("vault", file)));
  const wikilink = /(?<!\\)\[\[([^\]|]+)(?:\|([^\]]+))?\]\]/g;
  const targets = notes.flatMap((note) => [
    ...[...note.matchAll(wikilink)].map(([, name]) => name),
    ...[...note.matchAll(/(?<!\\)\]\(([^)]+)\.md\)/g)].map(([, name]) => decodeURIComponent(name)),
  ]);
  assert.ok(targets.length > featured.length);
  assert.deepEqual(targets.filter((name) => !names.has(name)), []);
  for (const { id, backstory } of featured) {
    const note = notes.find((one) => one.includes(`\nid: "${id}"\n`)) ?? "";
    const text = shown(note.replace(wikilink, (_, name, label) => label ?? name));
    for (const words of textsOf(backstory)) assert.ok(text.includes(words), words);
  }
});
