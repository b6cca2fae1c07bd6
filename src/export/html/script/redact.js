// Takes the secrets out of the data. Views are given the result, so none of them can show what it lacks.

/** @param {Data} data @returns {Data} */
export function redact(data) {
  const { cast } = data;
  /** @param {number[]} events */
  const known = (events) => events.filter((id) => cast.evidence[id] && !cast.evidence[id].secret);
  const open = new Set(data.quests.filter((quest) => !quest.secret).map((quest) => quest.id));
  const characters = cast.characters.map((character) => redactCharacter(character, known));
  const archetypes = new Set(characters.flatMap((character) => character.archetypes));
  /** @param {Thread} thread @returns {Conflict | undefined} */
  const knownConflict = ({ conflict }) => {
    if (!conflict || known([conflict.first_blow, conflict.last_blow]).length < 2) return undefined;
    const isKnown = (/** @type {string[]} */ [id, name]) => characters.some((who) => who.id === id && who.archetypes.includes(name));
    return { ...conflict, causes: known(conflict.causes), starters: Object.fromEntries(Object.entries(conflict.starters).filter(isKnown)) };
  };
  const events = Object.entries(cast.evidence).filter(([, event]) => !event.secret);
  const groups = (cast.groups ?? []).map((group) => ({ ...group, members: group.members.filter((member) => !member.secret) }))
    .filter((group) => group.members.length);
  return {
    redacted: true,
    abridged: data.abridged,
    cast: {
      title: cast.title,
      today: cast.today,
      characters,
      // Secrets help to decide who comes first.
      featured: characters.filter((character) => character.featured).map((character) => character.id),
      houses: cast.houses,
      groups: groups.map((group) => ({ ...group, events: known(group.events), rivals: group.rivals.filter((id) => groups.some((other) => other.id === id)) })),
      threads: cast.threads.map((thread) => ({ ...thread, events: known(thread.events), conflict: knownConflict(thread) }))
        .filter((thread) => thread.events.length && !thread.secret),
      timeline: known(cast.timeline),
      evidence: Object.fromEntries(events.map(([id, event]) => [id, { ...event, authored: false, causes: known(event.causes ?? []) }])),
    },
    quests: data.quests.filter((quest) => open.has(quest.id)).map((quest) => ({
      ...quest,
      events: known(quest.events),
      prerequisites: quest.prerequisites.filter((id) => open.has(id)),
      exclusions: quest.exclusions.filter((id) => open.has(id)),
    })),
    archetypes: Object.fromEntries(Object.entries(data.archetypes).filter(([name]) => archetypes.has(name))),
    // What the writer asked for would tell a player what to look for.
    setting: "", about: "", seed: null, goals: [], progress: [],
  };
}

/** @param {Character} character @param {(events: number[]) => number[]} known @returns {Character} */
function redactCharacter(character, known) {
  /** @param {Sentence | undefined} sentence @returns {Sentence | undefined} */
  const told = (sentence) => {
    if (!sentence || sentence.secret) return undefined;
    const { text, links } = sentence.public ?? sentence;
    return { text, links, events: known(sentence.events) };
  };
  /** @param {Sentence[]} sentences */
  const allTold = (sentences) => sentences.flatMap((sentence) => told(sentence) ?? []);
  const backstory = paragraphsOf(character.public_backstory ?? character.backstory ?? []).flatMap((paragraph) => {
    const [first, ...rest] = allTold(paragraph);
    // A model's rewrite cannot be taken apart, so it stays only if its whole paragraph does.
    const whole = paragraph.every((sentence) => !sentence.secret && !sentence.public);
    return first ? [{ ...first, paragraph: true, polished: whole ? paragraph[0].polished : undefined }, ...rest] : [];
  });
  // Fields are named one by one, so that a new one stays out until someone has thought about it.
  const { id, name, pronouns, born, died, age, dates, alive, featured, house, trade, parents, spouses, speech } = character;
  /** @param {string} archetype */
  const isKnown = (archetype) => !character.secret_archetypes?.includes(archetype);
  return {
    id, name, pronouns, born, died, age, dates, alive, featured, house, trade, parents, spouses, speech, backstory,
    archetypes: character.archetypes.filter(isKnown),
    part_of: character.part_of?.filter(isKnown),
    standings: character.standings?.filter((held) => !held.secret),
    epithet: told(character.epithet),
    summary: told(character.summary) ?? told(character.public_summary),
    look: told(character.look),
    manner: told(character.manner),
    want: told(character.want) ?? told(character.public_want),
    fear: told(character.fear) ?? told(character.public_fear),
    rumours: allTold(character.rumours ?? []),
    record: known(character.record ?? []),
    voice: allTold(character.voice ?? []),
    relationships: character.relationships?.filter((tie) => !tie.secret).map((tie) => ({ ...tie, events: known(tie.events) })),
  };
}

/** @param {Sentence[]} sentences */
export function paragraphsOf(sentences) {
  /** @type {Sentence[][]} */
  const paragraphs = [];
  for (const sentence of sentences) {
    if (sentence.paragraph || !paragraphs.length) paragraphs.push([]);
    paragraphs[paragraphs.length - 1].push(sentence);
  }
  return paragraphs;
}
