//! A journal for Foundry VTT: one entry, with a page for each featured character and each quest.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::book::{Lookup, rewards};
use super::prose::{Reader, one_line};
use crate::cast::{Character, Sentence, Wording};
use crate::english::capitalised;
use crate::quest::Quest;
use crate::{output, random};

/// Foundry's levels of ownership: as the journal's, and the game master's alone.
const INHERITED: i32 = -1;
const NOBODY: i32 = 0;

pub(super) fn write(lookup: &Lookup, file: &mut dyn Write) -> io::Result<()> {
    let journal = Journal { lookup, id: document_id(&format!("{} {:?}", lookup.book.setting, lookup.book.seed)) };
    let mut pages = vec![journal.page("cast", "The cast", 1, journal.contents(), INHERITED)];
    pages.extend(lookup.featured().map(|who| journal.page(&who.id, &who.name, 2, journal.life(who), INHERITED)));
    if !lookup.quests.is_empty() {
        let links = lookup.quests.iter().map(|quest| link(&quest.id, &quest.outline.name));
        pages.push(journal.page("quests", "Quests", 1, list("", links), NOBODY));
    }
    pages.extend(
        lookup.quests.iter().map(|one| journal.page(&one.id, &one.outline.name, 2, journal.quest(one), NOBODY)),
    );
    (1_u64..).zip(&mut pages).for_each(|(place, page)| page["sort"] = json!(place * 1000));
    let (id, title) = (&journal.id, &lookup.cast.title);
    // `_key` is for packing it into a compendium. An import passes over it.
    output::write_json(file, &json!({ "_id": id, "_key": format!("!journal!{id}"), "name": title, "pages": pages }))
}

struct Journal<'a> {
    lookup: &'a Lookup<'a>,
    id: String,
}

impl Journal<'_> {
    fn page(&self, of: &str, name: &str, level: u8, content: String, ownership: i32) -> Value {
        let id = document_id(of);
        json!({
            "_id": id,
            "_key": format!("!journal.pages!{}.{id}", self.id),
            "name": name,
            "type": "text",
            "title": { "show": true, "level": level },
            "text": { "format": 1, "content": content },
            "ownership": { "default": ownership },
        })
    }

    fn contents(&self) -> String {
        let entry = |who: &Character| format!("{}. {}", link(&who.id, &who.name), escape(Reader::Player.summary(who)));
        paragraph(&escape(self.lookup.book.about)) + &list("", self.lookup.featured().map(entry))
    }

    /// What the town knows of someone, and then in a secret block what only the game master does.
    fn life(&self, who: &Character) -> String {
        let particulars = [Reader::Player.text(who.epithet.as_ref()), who.trade.as_deref().unwrap_or(""), &who.dates];
        let particulars = Vec::from_iter(particulars.into_iter().filter(|part| !part.is_empty())).join(" · ");
        let [full, public] = [Reader::Writer, Reader::Player].map(|reader| self.facets(who, reader));
        let mut hidden: String = full.into_iter().filter(|facet| !public.contains(facet)).collect();
        let rumour = |(said, is_true)| format!("“{}” ({is_true})", self.wording(said));
        hidden += &list("Rumours", who.rumours.iter().map(|one| (&one.sentence.wording, one.is_true)).map(rumour));
        hidden += &list("Quests", self.lookup.quests_given_by(who).map(|quest| link(&quest.id, &quest.outline.name)));
        hidden += &labelled("Notes", &escape(who.notes.as_deref().unwrap_or_default()));
        if !hidden.is_empty() {
            hidden = format!(r#"<section class="secret" id="secret-{}">{hidden}</section>"#, document_id(&who.id));
        }
        format!("<p><em>{}</em></p>{}{hidden}", escape(&capitalised(&particulars)), public.concat())
    }

    fn facets(&self, who: &Character, reader: Reader) -> [String; 7] {
        let line = |line: &Option<Sentence>| escape(reader.text(line.as_ref()));
        let says = who.voice.iter().filter_map(|said| Some(format!("“{}”", self.wording(reader.reads(said)?))));
        let ties = who.relationships.iter().filter(|tie| !tie.secret || reader == Reader::Writer);
        let ties =
            ties.map(|tie| format!("{}, {}. {}", self.person(&tie.with), escape(&tie.kind), self.wording(&tie.reason)));
        [
            reader.backstory(who, |words| self.wording(words)).iter().map(|text| paragraph(text)).collect(),
            labelled("Look", &line(&who.look)),
            labelled("Manner", &line(&who.manner)),
            labelled("Wants", &escape(reader.want(who))),
            labelled("Fears", &escape(reader.fear(who))),
            list("Says", says),
            list("Relationships", ties),
        ]
    }

    fn quest(&self, quest: &Quest) -> String {
        let others = |ids: &[String]| {
            let links = ids.iter().filter_map(|id| Some(link(id, &self.lookup.quest(id)?.outline.name)));
            links.collect::<Vec<_>>().join(", ")
        };
        let speech: String = quest.outline.description.lines().map(|line| paragraph(&escape(line))).collect();
        let endings =
            quest.choices.iter().map(|way| format!("<strong>{}</strong> {}", escape(&way.text), escape(&way.outcome)));
        [
            labelled("Giver", &self.person(&quest.giver)),
            format!("<blockquote>{speech}</blockquote>"),
            labelled("Objective", &escape(&capitalised(&quest.outline.objective))),
            labelled("First", &escape(&quest.outline.first_tasks.join("; "))),
            labelled("Reward", &escape(&rewards(quest).join(", "))),
            labelled("After", &others(&quest.prerequisites)),
            labelled("Rules out", &others(&quest.exclusions)),
            list("Endings", endings),
        ]
        .concat()
    }

    fn person(&self, id: &str) -> String {
        self.mention(self.lookup.name(id), Some(id))
    }

    fn wording(&self, wording: &Wording) -> String {
        wording.spans().into_iter().map(|(words, id)| self.mention(&words, id)).collect()
    }

    /// Only the featured have a page to link to.
    fn mention(&self, words: &str, id: Option<&str>) -> String {
        let featured = id.filter(|id| self.lookup.character(id).is_some_and(|who| who.featured));
        featured.map_or_else(|| escape(words), |id| link(id, words))
    }
}

/// Sixteen letters and digits, which are the same at each export.
fn document_id(of: &str) -> String {
    format!("{:016x}", random::derive(0, of, 0))
}

/// A link to another page of the same journal, unless `text` has what Foundry cannot hold in one.
fn link(id: &str, text: &str) -> String {
    if text.contains(['{', '}', '[', '@']) {
        escape(text)
    } else {
        format!("@UUID[.{}]{{{}}}", document_id(id), escape(text))
    }
}

fn paragraph(html: &str) -> String {
    if html.trim().is_empty() { String::new() } else { format!("<p>{html}</p>") }
}

fn labelled(label: &str, html: &str) -> String {
    if html.is_empty() { String::new() } else { format!("<p><strong>{label}:</strong> {html}</p>") }
}

fn list(heading: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("<li>{item}</li>")).collect();
    let heading = if heading.is_empty() { String::new() } else { format!("<p><strong>{heading}</strong></p>") };
    if items.is_empty() { items } else { format!("{heading}<ul>{items}</ul>") }
}

/// Foundry finds links (`@Actor[…]`) and dice rolls (`[[…]]`) in the decoded text, so an element must break those up.
fn escape(text: &str) -> String {
    one_line(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('[', "<wbr>[")
}
