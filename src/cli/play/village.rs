//! What a player may know of a run: its quests, and the public side of its people.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::director::{Pool, Quest};
use crate::error::{Error, Faults, Result};
use crate::input::{Document, same_name};
use crate::output::FORMAT_VERSION;
use crate::quest::outline::{Outline, QuestFile};
use crate::story::cast::{Cast, Character, Sentence};
use crate::words::{article, capitalised};

pub(super) struct Village {
    pub title: String,
    /// How many live there now, and how many ever did.
    pub census: Option<(usize, usize)>,
    pub pool: Pool,
    outlines: BTreeMap<String, Outline>,
    people: BTreeMap<String, Person>,
}

/// Secrets are left out as this is made, so that no scene can tell one.
#[derive(Clone, Default)]
pub(super) struct Person {
    pub name: String,
    /// What they are, such as "a miller".
    pub role: Option<String>,
    pub summary: Option<String>,
    /// In paragraphs.
    pub past: Vec<String>,
    pub voice: Vec<String>,
}

/// A quest and all that is told of it.
pub(super) struct Errand<'a> {
    pub quest: &'a Quest,
    pub outline: &'a Outline,
    pub giver: Person,
}

impl Village {
    pub fn open(path: &Path) -> Result<Self> {
        let quests = if path.is_dir() { path.join("quests.json") } else { path.to_owned() };
        if !quests.exists() {
            let fix = format!("make a run with `bygones generate village --out {}`", path.display());
            let fix = if path.is_dir() { "name a folder that `bygones generate village` wrote" } else { &fix };
            return Err(Error::input(format!("{}: not found; {fix}", quests.display())));
        }
        let mut document = Document::open(&quests)?;
        if document.value.as_array().is_some_and(Vec::is_empty) {
            let fix = "play one from `bygones generate village`";
            return Err(Error::input(format!("{}: nobody in this run has a quest to give; {fix}", quests.display())));
        }
        let pool = Pool::read(&document)?;
        drop_givers(&mut document.value);
        let ids = pool.quests().iter().map(|quest| quest.id.clone());
        let outlines = ids.zip(QuestFile::read(&document)?.outlines).collect();
        let cast = Some(quests.with_file_name("cast.json")).filter(|cast| cast.exists());
        let Some(cast) = cast.map(|path| open_cast(&path)).transpose()? else {
            return Ok(Self { title: title_of(path), census: None, pool, outlines, people: BTreeMap::new() });
        };
        let living = cast.characters.iter().filter(|character| character.alive).count();
        let people = cast.characters.iter().map(|character| (character.id.clone(), Person::from(character))).collect();
        Ok(Self { title: cast.title, census: Some((living, cast.characters.len())), pool, outlines, people })
    }

    pub fn errand(&self, id: &str) -> Option<Errand<'_>> {
        let quest = self.pool.quest(id)?;
        let outline = self.outlines.get(&quest.id)?;
        let mut giver = quest.giver.as_ref().and_then(|id| self.people.get(id)).cloned().unwrap_or_else(|| {
            let name = outline.quest_giver.given_name().or(quest.giver.as_deref()).unwrap_or("A stranger");
            Person { name: name.to_owned(), ..Person::default() }
        });
        giver.role = giver.role.or_else(|| outline.quest_giver.given_description().map(str::to_owned));
        Some(Errand { quest, outline, giver })
    }
}

/// Removes each quest's `giver`, which the pool has read, and which an outline would take for a slip.
fn drop_givers(value: &mut Value) {
    match value {
        Value::Array(quests) => quests.iter_mut().for_each(drop_givers),
        Value::Object(fields) => {
            fields.retain(|key, _| !same_name(key, "giver"));
            fields.values_mut().for_each(drop_givers);
        }
        _ => {}
    }
}

fn open_cast(path: &Path) -> Result<Cast> {
    let mut document = Document::open(path)?;
    if let Some(fields) = document.value.as_object_mut() {
        fields.insert("version".to_owned(), FORMAT_VERSION.into());
    }
    // `Document::read` is for what people write, and takes no numbers for keys, as `evidence` has.
    let fix = "write it again with `bygones tell`";
    serde_json::from_value(document.value).map_err(|cause| Error::input(format!("{}: {cause}; {fix}", path.display())))
}

/// `lantern-ford.json` is Lantern Ford.
fn title_of(path: &Path) -> String {
    let stem = path.file_stem().map_or("the village".into(), |stem| stem.to_string_lossy());
    stem.split(['-', '_', ' ']).map(capitalised).collect::<Vec<_>>().join(" ")
}

fn public(sentence: &Sentence) -> Option<String> {
    (!sentence.secret).then(|| sentence.public.as_ref().unwrap_or(&sentence.wording).text.clone())
}

impl From<&Character> for Person {
    fn from(character: &Character) -> Self {
        let paragraphs = character.public_story().chunk_by(|_, next| !next.paragraph);
        let past = paragraphs.map(|sentences| sentences.iter().filter_map(public).collect::<Vec<_>>().join(" "));
        Self {
            name: character.name.clone(),
            role: character.trade.as_deref().map(|trade| format!("{} {trade}", article(trade))),
            summary: character.summary.iter().chain(&character.public_summary).find_map(public),
            past: past.filter(|paragraph| !paragraph.is_empty()).collect(),
            voice: character.voice.iter().filter_map(public).collect(),
        }
    }
}

impl Person {
    /// "Maud Harrow, a miller".
    pub fn introduction(&self) -> String {
        self.role.as_ref().map_or_else(|| self.name.clone(), |role| format!("{}, {role}", self.name))
    }
}

impl Errand<'_> {
    pub fn title(&self) -> String {
        let name = self.outline.name.trim();
        capitalised(if name.is_empty() { &self.outline.objective } else { name })
    }

    /// The giver tells it in confidence, so only a player who goes to them may learn what it is.
    pub fn is_secret(&self) -> bool {
        let is_set = |value: &Value| {
            Document::read_part::<Option<bool>>(value, &mut Faults::default()).flatten().unwrap_or(false)
        };
        self.outline.extra.iter().any(|(key, value)| same_name(key, "secret") && is_set(value))
    }
}
