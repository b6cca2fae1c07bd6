//! Turns the writer's characters and events into the facts of a `Script`, and names those that clash.

mod archetypes;
mod deeds;
mod holdings;
mod written;

pub(crate) use written::{WrittenDeed, WrittenEvent};

use super::Character;
use super::character::Tie;
use super::needs::never_happens;
use crate::chronicle::{Action, Relation};
use crate::english::{self, NameParts};
use crate::error::Faults;
use crate::input::{same_name, unknown};
use crate::rulebook::{ADULT_AGE, Rulebook, YEAR};
use crate::script::{Deed, Fact, Kin, Part, Scene, Script, Staging, Theatre};
use crate::world::Rules;

const OLDEST: u32 = 120;
const MOST_EVENTS: usize = 200;

/// What telling needs to know of the writer's facts.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Authored {
    pub events: Vec<WrittenEvent>,
    /// Each with its preposition. They name the first districts.
    pub places: Vec<String>,
    /// By the script's number for each. `None` leaves it to the theme.
    pub items: Vec<Option<String>>,
    /// Scenes of the whole town that have a name.
    pub landmarks: Vec<(usize, String)>,
    /// The scenes that the writer asked for, as against those that only lead up to them.
    pub stated: Vec<usize>,
    /// Scenes that the writer has put in their own words.
    pub sentences: Vec<(usize, String)>,
}

/// Where the setting gives a fact, and the fact in words.
type Source = (String, String);

struct Compiler<'a> {
    characters: &'a [Character],
    world: &'a Rules,
    book: &'a Rulebook,
    theatre: Theatre<'a>,
    faults: &'a mut Faults,
    parts: Vec<Part>,
    facts: Vec<Fact>,
    sources: Vec<Source>,
    /// Those of the fact in hand, which follow the `finished` ones of earlier facts.
    scenes: Vec<Scene>,
    finished: usize,
    /// Each item of the script, with those who hold it at some time.
    holders: Vec<Vec<usize>>,
    authored: Authored,
}

/// Gives `world` the script for these facts, and marks the characters that it stages. Facts that are sound one by one
/// but cannot all hold go to `clashes`.
pub(super) fn stage(
    characters: &mut [Character],
    events: Vec<WrittenEvent>,
    world: &mut Rules,
    [faults, clashes]: [&mut Faults; 2],
) -> Authored {
    let Rules::Society(config) = &*world else {
        let stated = characters
            .iter()
            .enumerate()
            .filter_map(|(index, one)| Some(format!("characters[{index}].{}", one.stated_field()?)));
        for field in stated.chain(events.first().map(|_| "events".to_owned())) {
            faults.add(&field, "only people can be given this; remove it, or set \"rules\": \"society\" in `world`");
        }
        return Authored { events, ..Authored::default() };
    };
    let staged = who_is_staged(characters, config.rulebook());
    characters.iter_mut().zip(staged).for_each(|(character, is_staged)| character.is_staged = is_staged);
    let (before, theatre) = (faults.found.len(), config.theatre());
    let (parts, facts, sources, scenes, finished, holders, authored) = Default::default();
    let mut compiler = Compiler {
        characters,
        world,
        book: theatre.book,
        theatre,
        faults,
        parts,
        facts,
        sources,
        scenes,
        finished,
        holders,
        authored,
    };
    compiler.add_parts();
    compiler.add_events(&events);
    compiler.add_characters();
    let is_needed = !compiler.facts.is_empty() && compiler.faults.found.len() == before;
    let script = is_needed.then(|| compiler.solve(clashes)).flatten();
    let authored = Authored { events, ..compiler.authored };
    match (script, world) {
        (Some(script), Rules::Society(config)) => config.set_script(script),
        _ => characters.iter_mut().for_each(|character| character.is_staged = false),
    }
    authored
}

/// Characters who are joined by relations are all staged, or all cast on lives that happen to fit. Casting gives richer
/// lives, so it is kept for those with no facts that it could miss but an archetype and close kin.
fn who_is_staged(characters: &[Character], book: &Rulebook) -> Vec<bool> {
    let mut circles: Vec<_> = (0..characters.len()).collect();
    for (who, other) in characters.iter().enumerate().flat_map(|(who, one)| one.others().map(move |other| (who, other)))
    {
        let (from, to) = (circles[who], circles[other]);
        circles.iter_mut().filter(|circle| **circle == from).for_each(|circle| *circle = to);
    }
    let is_staged = |circle: usize| {
        let members = || characters.iter().zip(&circles).filter(|(_, own)| **own == circle).map(|(one, _)| one);
        let mut ties =
            members().flat_map(|one| one.relations.iter().map(move |&(tie, other)| (one, tie, &characters[other])));
        let cannot_be_cast = |(one, tie, other): (&Character, Tie, &Character)| {
            matches!(tie, Tie::Kin(kin) if kin.is_by_marriage_alone()) && one.sex.is_some() && one.sex == other.sex
        };
        let cannot_be_staged =
            |(_, tie, _)| matches!(tie, Tie::Did(action) if Staging::of(action, None, book).is_none());
        let has_archetype = members().any(|one| one.archetype.is_some());
        members().any(|one| one.stated_field().is_some())
            || ties.clone().any(cannot_be_cast)
            || !ties.clone().any(cannot_be_staged)
                && ties.any(|(_, tie, _)| !has_archetype || matches!(tie, Tie::Did(_)))
    };
    circles.iter().map(|&circle| is_staged(circle)).collect()
}

impl<'a> Compiler<'a> {
    fn staged(&self) -> impl Iterator<Item = (usize, &'a Character)> + use<'a> {
        self.characters.iter().enumerate().filter(|(_, character)| character.is_staged)
    }

    fn add_parts(&mut self) {
        let names: Vec<_> = self.characters.iter().map(|character| character.name.as_str()).collect();
        let family =
            |one: &'a Character| one.family.as_deref().unwrap_or_else(|| NameParts::of(&one.name, &names).family);
        for character in self.characters {
            let name = Some(family(character)).filter(|name| !name.is_empty());
            self.parts.push(Part {
                is_staged: character.is_staged,
                is_named: character.is_staged,
                female: character.sex.map(|sex| sex == crate::chronicle::Detail::FEMALE),
                family: name.and_then(|name| self.characters.iter().position(|other| same_name(family(other), name))),
                may_leave: false,
            });
        }
    }

    /// Someone who is needed only for a fact about another.
    fn add_lesser_part(&mut self) -> usize {
        self.parts.push(Part { is_staged: true, ..Part::default() });
        self.parts.len() - 1
    }

    fn name(&self, part: usize) -> &'a str {
        self.characters.get(part).map_or("someone", |character| &character.name)
    }

    fn add_fact(&mut self, fact: Fact, field: &str, words: String) {
        self.facts.push(fact);
        self.sources.push((field.to_owned(), words));
    }

    /// Makes one fact of the scenes in hand, unless the world cannot have them.
    fn finish_scenes(&mut self, field: &str, words: String) {
        if let Some(action) = self.impossible_action() {
            let message = never_happens("this", self.book.vocabulary.action_name(action), self.world);
            self.faults.add(field, message);
        }
        let scenes = std::mem::take(&mut self.scenes);
        self.finished += scenes.len();
        self.authored.stated.extend(scenes.last().map(|scene| scene.id));
        self.add_fact(Fact::Scenes(scenes), field, words);
    }

    fn impossible_action(&self) -> Option<Action> {
        let needs = |scene: &Scene| {
            let grounds =
                Staging::of(scene.deed.action, scene.deed.detail, self.book).and_then(|staging| staging.grounds);
            let grounds = grounds.filter(|_| scene.deed.cause.is_none()).map(|grounds| grounds.action());
            [Some(scene.deed.action), grounds, (scene.deed.secret == Some(true)).then_some(Action::WITNESS)]
        };
        self.scenes.iter().flat_map(needs).flatten().find(|&action| action != Action::FEEL && !self.world.emits(action))
    }

    fn finished_scenes(&mut self) -> impl Iterator<Item = &mut Scene> {
        self.facts.iter_mut().flat_map(|fact| if let Fact::Scenes(scenes) = fact { &mut scenes[..] } else { &mut [] })
    }

    fn add_events(&mut self, events: &[WrittenEvent]) {
        if events.len() > MOST_EVENTS {
            return self.faults.add("events", format!("more than the limit of {MOST_EVENTS}; list fewer"));
        }
        let (book, vocabulary) = (self.book, &self.book.vocabulary);
        let is_of_the_town =
            |action: &Action| book.rules.iter().any(|rule| rule.action() == Some(*action) && rule.plan.is_empty());
        for (index, event) in events.iter().enumerate() {
            let field = format!("events[{index}]");
            let Some(action) = vocabulary.find_action(&event.action).filter(is_of_the_town) else {
                let names: Vec<_> =
                    vocabulary.actions().filter(is_of_the_town).map(|action| vocabulary.action_name(action)).collect();
                self.faults.add(&format!("{field}.action"), unknown("event of the whole town", &event.action, names));
                continue;
            };
            let years = (self.theatre.last_day - 1) / YEAR;
            self.faults.require_range(&format!("{field}.ago"), event.ago.unwrap_or(0), 0, years as u32);
            let ago = event.ago.map(|ago| ago.min(years as u32) as i32);
            let id = self.add_scene(Scene { ago, ..Scene::of(Deed::new(action, None, None)) });
            self.authored.landmarks.extend(event.name.as_deref().and_then(tidied).map(|name| (id, name)));
            self.finish_scenes(&field, format!("there is a {}", event.action));
        }
    }

    fn add_characters(&mut self) {
        for (who, character) in self.staged() {
            self.add_particulars(who, character);
            for (index, deed) in character.written.deeds.iter().enumerate() {
                self.add_written_deed(who, deed, &format!("characters[{who}].deeds[{index}]"));
            }
        }
        // Later facts reuse the scenes of earlier ones, so the dated come first and the feelings last.
        for are_feelings in [false, true] {
            for (who, character) in self.staged() {
                for &(tie, other) in character.relations.iter().filter(|(tie, _)| tie.lasts() == are_feelings) {
                    let field = format!("characters[{who}].relations.{}", self.name(other));
                    match tie {
                        Tie::Kin(kin) => self.add_kinship(who, kin, other, &field),
                        _ => self.add_relation(who, tie, other, &field),
                    }
                }
            }
        }
        for (who, character) in self.staged() {
            self.add_holdings(who, character);
            self.presume_alive(who, character);
        }
    }

    /// An age is an age today, unless something says that they are dead. Otherwise a mother who is younger than her child
    /// would be taken to have died long ago.
    fn presume_alive(&mut self, who: usize, character: &Character) {
        let book = self.book;
        let is_mourned = |deed: &Deed<usize, usize>| deed.action == Action::MOURN && deed.people[1] == Some(who);
        let dies = self.finished_scenes().any(|scene| scene.deed.victim(book) == Some(who) || is_mourned(&scene.deed));
        if character.written.age.is_some() && character.alive.is_none() && !dies {
            let words = format!("{} is alive, since `alive` is not false", character.name);
            self.add_fact(Fact::Alive(who, true), &format!("characters[{who}]"), words);
        }
    }

    fn add_particulars(&mut self, who: usize, character: &Character) {
        let (name, written, field) = (&character.name, &character.written, |key| format!("characters[{who}].{key}"));
        if let Some(age) = written.age {
            self.faults.require_range(&field("age"), age, 0, OLDEST);
            self.add_fact(Fact::Age(who, age.min(OLDEST) as i32), &field("age"), format!("{name} is {age}"));
        }
        if let Some(alive) = character.alive {
            let words = format!("{name} is {}", if alive { "alive" } else { "dead" });
            self.add_fact(Fact::Alive(who, alive), &field("alive"), words);
        }
        let Some(word) = &written.trade else { return };
        let trades = self.book.trades.iter().map(|&(trade, _)| self.book.vocabulary.detail_name(trade));
        match self.book.trade(word) {
            None if self.book.standing(word).is_some() => {
                self.faults.add(&field("trade"), format!("`{word}` is a group or rank; write \"in\": \"{word}\""));
            }
            None => self.faults.add(&field("trade"), unknown("trade", word, trades)),
            Some(_) if !self.world.emits(Action::TAKE_TRADE) => {
                self.faults.add(&field("trade"), never_happens("a trade", "take-trade", self.world));
            }
            Some(trade) => self.add_fact(Fact::Trade(who, trade), &field("trade"), format!("{name}'s trade is {word}")),
        }
    }

    fn add_kinship(&mut self, who: usize, kin: &'static Kin, other: usize, field: &str) {
        let word = kin.words[self.parts[who].female.map_or(2, |female| usize::from(!female))];
        let words = format!("{} is the {word} of {}", self.name(who), self.name(other));
        self.add_fact(Fact::Kin(who, kin, other), field, words);
    }

    /// The script, with as many of the characters' archetypes staged as can be.
    fn solve(&mut self, clashes: &mut Faults) -> Option<Script> {
        let mut script =
            Script::new(&self.parts, &self.facts, self.theatre).map_err(|facts| self.report(&facts, clashes)).ok()?;
        for (who, character) in self.staged() {
            if let Some(archetype) = &character.archetype {
                script = self.add_archetype(who, archetype).unwrap_or(script);
            }
        }
        Some(script)
    }

    fn report(&self, facts: &[usize], clashes: &mut Faults) {
        let mut sources = facts.iter().map(|&fact| &self.sources[fact]);
        let Some((field, words)) = sources.next() else { return };
        let others: Vec<_> = sources.map(|(field, words)| format!("\"{words}\" ({field})")).collect();
        let is_of_a_standing = |scene: &Scene| scene.deed.action.is_of_a_standing();
        let rules = match &self.facts[facts[0]] {
            Fact::Scenes(scenes) if scenes.iter().any(is_of_a_standing) => {
                "A person has one job and one rank, a rank has only so many seats, and a group has its ages".to_owned()
            }
            _ if self.book.allows(crate::rulebook::Limit::ChildDeaths) => format!(
                "Nobody under {ADULT_AGE} weds or does or suffers harm, close kin never wed, a mother is at most 50, and nobody divorces"
            ),
            _ => format!(
                "Nobody under {ADULT_AGE} weds, dies or does or suffers harm, close kin never wed, a mother is at most 50, and nobody divorces"
            ),
        };
        clashes.add(
            field,
            match &others[..] {
                [] => format!("\"{words}\" cannot hold; change it. {rules}"),
                others => {
                    format!("\"{words}\" cannot hold together with {}; change one. {rules}", english::listed(others))
                }
            },
        );
    }
}

/// The writer's text on one line, unless it is blank.
fn tidied(text: &str) -> Option<String> {
    Some(text.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

/// The kinship that the subject of `action` must have to its object.
fn implied_kin(action: Action) -> Option<&'static Kin> {
    match action {
        Action::MARRY | Action::STRAY => Some(Kin::of(Some(Relation::Spouse))),
        Action::DISOWN => Some(Kin::of(Some(Relation::Parent))),
        Action::SQUANDER => Some(Kin::of(Some(Relation::Child))),
        _ => None,
    }
}
