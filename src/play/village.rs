//! What a player may know of a run: its quests, and the public side of its people.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::campaign::Campaign;
use crate::cast::{Cast, Character, Sentence};
use crate::director::{Pool, Quest};
use crate::english::{article, capitalised, sentence};
use crate::error::{Error, Faults, Result};
use crate::input::{Document, Project, Source, same_name, version};
use crate::quest::outline::{Outline, QuestFile};

pub(crate) struct Village {
    pub title: String,
    /// How many live there now, and how many ever did.
    pub census: Option<(usize, usize)>,
    pub pool: Pool,
    /// The run's folder, or the pool's file.
    pub path: PathBuf,
    outlines: BTreeMap<String, Outline>,
    people: BTreeMap<String, Person>,
}

/// Secrets are left out as this is made, so that no scene can tell one.
#[derive(Clone, Default)]
pub(crate) struct Person {
    pub name: String,
    /// What they are, such as "a miller".
    pub role: Option<String>,
    pub summary: Option<String>,
    /// In paragraphs.
    pub past: Vec<String>,
    pub voice: Vec<String>,
}

/// A quest and all that is told of it.
pub(crate) struct Errand {
    pub quest: Quest,
    pub outline: Outline,
    pub giver: Person,
    /// The ids of the quests that it is a sequel to.
    pub follows: Vec<String>,
}

impl Village {
    pub fn open(project: &Project, path: &Path) -> Result<Self> {
        let quests = project.file_or_inside(path, "quests.json");
        if !project.has_file(&quests) {
            let fix = format!("make a run with `bygones generate village --out {}`", path.display());
            let fix =
                if project.has_folder(path) { "name a folder that `bygones generate village` wrote" } else { &fix };
            return Err(Error::in_file(quests.display(), format!("not found; {fix}")));
        }
        let mut document = project.document(&quests)?;
        if document.value.as_array().is_some_and(Vec::is_empty) {
            let fix = "play one from `bygones generate village`";
            return Err(Error::in_file(quests.display(), format!("nobody in this run has a quest to give; {fix}")));
        }
        let pool = Pool::read(&document)?;
        drop_givers(&mut document.value);
        let ids = pool.quests().iter().map(|quest| quest.id.clone());
        let outlines = ids.zip(QuestFile::read(&document)?.outlines).collect();
        let cast = Some(quests.with_file_name("cast.json")).filter(|cast| project.has_file(cast));
        let Some(cast) = cast.map(|path| read_cast(&project.source(path)?)).transpose()? else {
            return Ok(Self {
                title: title_of(path),
                census: None,
                pool,
                path: path.into(),
                outlines,
                people: BTreeMap::new(),
            });
        };
        let living = cast.characters.iter().filter(|character| character.alive).count();
        let people = cast.characters.iter().map(|character| (character.id.clone(), Person::from(character))).collect();
        Ok(Self {
            title: cast.title,
            census: Some((living, cast.characters.len())),
            pool,
            path: path.into(),
            outlines,
            people,
        })
    }

    /// The quest with this id, as `campaign` has it today.
    pub fn errand(&self, id: &str, campaign: &Campaign) -> Option<Errand> {
        let (quest, told) = (campaign.director().pool().quest(id)?.clone(), campaign.told_quest(id));
        let (outline, follows) = match told {
            Some(told) => {
                let extra = [("secret".to_owned(), told.secret.into())].into_iter().collect();
                (Outline { extra, ..told.outline.clone() }, Vec::from_iter(told.basis.after.clone()))
            }
            None => (self.outlines.get(&quest.id)?.clone(), quest.prerequisites.clone()),
        };
        let mut giver = quest.giver.as_ref().and_then(|id| self.people.get(id)).cloned().unwrap_or_else(|| {
            let name = outline.quest_giver.given_name().or(quest.giver.as_deref()).unwrap_or("A stranger");
            Person { name: name.to_owned(), ..Person::default() }
        });
        giver.role = giver.role.or_else(|| outline.quest_giver.given_description().map(str::to_owned));
        Some(Errand { quest, outline, giver, follows })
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

fn read_cast(source: &Source) -> Result<Cast> {
    let damaged = |cause| Error::in_file(&source.name, format!("{cause}; write it again with `bygones tell`"));
    version::read_stored(source, &[])?.map_err(damaged)
}

/// `lantern-ford.json` is Lantern Ford.
fn title_of(path: &Path) -> String {
    let stem = path.file_stem().map_or("the village".into(), |stem| stem.to_string_lossy());
    stem.split(['-', '_', ' ']).map(capitalised).collect::<Vec<_>>().join(" ")
}

fn public(sentence: &Sentence) -> Option<String> {
    sentence.for_players().map(|wording| wording.text.clone())
}

impl From<&Character> for Person {
    fn from(character: &Character) -> Self {
        Self {
            name: character.name.clone(),
            role: character.trade.as_deref().map(|trade| format!("{} {trade}", article(trade))),
            summary: character.summary.iter().chain(&character.public_summary).find_map(public),
            past: character.public_paragraphs(|wording| wording.text.clone()),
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

impl Errand {
    pub fn title(&self) -> String {
        let name = self.outline.name.trim();
        capitalised(if name.is_empty() { &self.outline.objective } else { name })
    }

    /// The title and the wish that a player sees before going to the giver.
    pub fn teaser(&self) -> (String, String) {
        if self.is_secret() {
            ("A word in private".to_owned(), "Will not say what it is where others can hear.".to_owned())
        } else {
            (self.title(), sentence(&self.outline.objective))
        }
    }

    /// The giver tells it in confidence, so only a player who goes to them may learn what it is.
    pub fn is_secret(&self) -> bool {
        let is_set = |value: &Value| {
            Document::read_part::<Option<bool>>(value, &mut Faults::default()).flatten().unwrap_or(false)
        };
        self.outline.extra.iter().any(|(key, value)| same_name(key, "secret") && is_set(value))
    }
}
