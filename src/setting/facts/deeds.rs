//! Makes scenes of the writer's deeds and feelings, each with what must lead up to it.

use super::{Compiler, OLDEST, WrittenDeed, implied_kin, tidied};
use crate::chronicle::{Action, Detail, PlaceId};
use crate::english;
use crate::input::{find_name, same_name, unknown};
use crate::script::{Deed, Scene, Staging, actions_to_choose, details_to_choose, motives_to_choose};
use crate::setting::character::Tie;
use crate::world::society::PLACES;

const LONGEST_AGO: u32 = 200;

impl Compiler<'_> {
    /// Adds `scene` to the fact in hand, after any lead-up that it lacks, and returns its id. Someone is made up for
    /// each empty role.
    pub(super) fn add_scene(&mut self, mut scene: Scene) -> usize {
        let staging = Staging::of(scene.deed.action, scene.deed.detail, self.book).unwrap_or_default();
        for role in 0..staging.people {
            scene.deed.people[role] = scene.deed.people[role].or_else(|| Some(self.add_lesser_part()));
        }
        let is_kin_of = |[who, other]: [Option<usize>; 2]| {
            let mut ties =
                who.and_then(|who| self.characters.get(who)).into_iter().flat_map(|character| &character.relations);
            ties.any(|&(tie, to)| Some(to) == other && matches!(tie, Tie::Kin(kin) if !kin.is_by_marriage_alone()))
        };
        let [who, other, _] = scene.deed.people;
        scene.is_between_kin =
            scene.deed.action == Action::FEEL && (is_kin_of([who, other]) || is_kin_of([other, who]));
        self.add_what_is_held_first(&mut scene);
        if scene.deed.about.is_none() && (scene.deed.cause.is_none() || staging.is_about_a_secret) {
            self.add_lead_up(&mut scene, &staging);
        }
        self.push(scene)
    }

    /// A step that the writer has given already is used again, and so is a secret of theirs.
    fn add_lead_up(&mut self, scene: &mut Scene, staging: &Staging) {
        let (mut people, mut cause, mut about) = (scene.deed.people, None, None);
        // Someone who leaves for no stated reason has had a better offer.
        if (scene.deed.action, scene.deed.detail) == (Action::EXILE, None) && self.world.emits(Action::INVITE) {
            scene.deed.detail = Some(Detail::FORTUNE);
            cause =
                Some(self.push(Scene {
                    after: scene.after.take(),
                    ..Scene::of(Deed::new(Action::INVITE, people[0], None))
                }));
        }
        for &(subject, action, object) in staging.lead_up {
            let is_the_secret = staging.is_about_a_secret && about.is_none();
            let [doer, other] = [subject, object].map(|who| people.get(who as usize).copied().flatten());
            let is_it = |known: &&mut Scene| {
                let Deed { people, secret, .. } = known.deed;
                // A killing is as good a reason for a vow or a blood-price as a wound.
                let is_alike =
                    known.deed.action == action || (known.deed.action, action) == (Action::KILL, Action::WOUND);
                let is_same =
                    is_alike && (people[1], known.deed.about, known.deed.item) == (other, about, scene.deed.item);
                doer.is_some() && people[0] == doer && if is_the_secret { secret == Some(true) } else { is_same }
            };
            let known = self.finished_scenes().find(is_it).map(|known| known.id);
            let known = known.or_else(|| self.hide_a_wrong_of(doer.filter(|_| is_the_secret)?, scene));
            cause = known.or_else(|| {
                let [subject, object] = [subject, object].map(|who| {
                    let role = people.get_mut(who as usize)?;
                    Some(*role.get_or_insert_with(|| self.add_lesser_part()))
                });
                let item = scene.deed.item.filter(|_| action == Action::STEAL);
                let secret = (is_the_secret || action == Action::STEAL).then_some(is_the_secret);
                let step = Scene {
                    after: scene.after.take(),
                    ..Scene::of(Deed { item, secret, cause, about, ..Deed::new(action, subject, object) })
                };
                Some(if action == Action::EXILE { self.add_scene(step) } else { self.push(step) })
            });
            about = about.or(cause.filter(|_| is_the_secret));
        }
        (scene.deed.cause, scene.deed.about) = (cause.or(scene.deed.cause), about);
    }

    /// Makes a secret of a wrong that `doer` may have done before `later`, if the writer left that open.
    fn hide_a_wrong_of(&mut self, doer: usize, later: &Scene) -> Option<usize> {
        let book = self.book;
        let scene = self.finished_scenes().find(|Scene { deed, age, ago, .. }| {
            let is_too_late = ago.zip(later.ago).is_some_and(|(first, second)| first <= second)
                || later.deed.people[0] == Some(doer)
                    && age.zip(later.age).is_some_and(|(first, second)| first >= second);
            let may_be_secret =
                Staging::of(deed.action, deed.detail, book).is_some_and(|staging| staging.may_be_secret);
            (deed.people[0], deed.secret) == (Some(doer), None) && deed.is_a_harm(book) && may_be_secret && !is_too_late
        })?;
        scene.deed.secret = Some(true);
        Some(scene.id)
    }

    pub(super) fn push(&mut self, scene: Scene) -> usize {
        let id = self.finished + self.scenes.len();
        self.scenes.push(Scene { id, ..scene });
        id
    }

    pub(super) fn add_written_deed(&mut self, who: usize, written: &WrittenDeed, field: &str) {
        let before = self.faults.found.len();
        let Some(scene) = self.read_deed(who, written, field).filter(|_| self.faults.found.len() == before) else {
            return;
        };
        let id = self.add_scene(scene);
        let deed = self.scenes[self.scenes.len() - 1].deed;
        let when = [written.age.map(|age| format!(" at {age}")), written.ago.map(|ago| format!(" {ago} years ago"))];
        let words = self.in_words(&deed) + &when.into_iter().flatten().collect::<String>();
        self.finish_deed(&deed, field, words);
        self.authored.sentences.extend(written.told.as_deref().and_then(tidied).map(|text| (id, text)));
        for (index, name) in written.known_by.iter().enumerate() {
            let field = format!("{field}.known_by[{index}]");
            if let Some(knower) = self.find(name, &field).filter(|&knower| knower != who) {
                let sight = Deed { about: Some(id), ..Deed::new(Action::WITNESS, Some(knower), None) };
                self.push(Scene::of(sight));
                self.finish_scenes(&field, format!("{} knows of it", self.name(knower)));
            }
        }
    }

    /// Ends the fact in hand, whose last scene is `deed`.
    fn finish_deed(&mut self, deed: &Deed<usize, usize>, field: &str, words: String) {
        self.finish_scenes(field, words);
        if let (Some(kin), [Some(who), Some(other), _]) = (implied_kin(deed.action), deed.people) {
            self.add_kinship(who, kin, other, field);
        }
    }

    fn in_words(&self, deed: &Deed<usize, usize>) -> String {
        let vocabulary = &self.book.vocabulary;
        let [who, other, _] = deed.people.map(|who| who.map(|who| self.name(who)));
        let detail = deed.detail.map(|detail| vocabulary.detail_name(detail));
        [who, Some(vocabulary.action_name(deed.action)), detail, other]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The listed character of that name.
    fn find(&mut self, name: &str, field: &str) -> Option<usize> {
        let names = || self.characters.iter().map(|character| &character.name);
        let found = find_name(name, names());
        if found.is_none() {
            self.faults.add(field, unknown("character", name, names()));
        }
        found
    }

    fn staging(&mut self, action: Action, detail: Option<Detail>, field: &str) -> Option<Staging> {
        let (staging, name) = (Staging::of(action, detail, self.book), self.book.vocabulary.action_name(action));
        match &staging {
            None if !self.world.emits(action) => self.faults.add(field, super::never_happens("this", name, self.world)),
            None => self.faults.add(field, format!("`{name}` only ever follows from other events, so it cannot be staged; state what leads to it, or put it in `notes`")),
            Some(staging) if staging.people == 0 => self.faults.add(field, format!("`{name}` happens to the whole town; list it under `events`")),
            Some(_) => return staging,
        }
        None
    }

    fn read_deed(&mut self, who: usize, written: &WrittenDeed, field: &str) -> Option<Scene> {
        let (vocabulary, at) = (&self.book.vocabulary, |key: &str| format!("{field}.{key}"));
        let Some(action) = vocabulary.find_action(&written.action) else {
            self.faults.add(&at("action"), unknown("action", &written.action, actions_to_choose(self.book, 1)));
            return None;
        };
        let detail = self.read_detail(action, written.detail.as_deref(), field)?;
        let (staging, name) = (self.staging(action, detail, &at("action"))?, vocabulary.action_name(action));
        let mut deed = Deed { detail, ..Deed::new(action, Some(who), None) };
        for (role, key, other) in [(1, "to", &written.to), (2, "with", &written.with)] {
            let Some(other) = other.as_ref().and_then(|other| self.find(other, &at(key))) else { continue };
            if role >= staging.people {
                self.faults.add(&at(key), format!("`{name}` has nobody in this place; remove it"));
            } else if deed.people.contains(&Some(other)) {
                self.faults.add(&at(key), format!("{} is in this deed already; name another", self.name(other)));
            }
            deed.people[role] = Some(other);
        }
        deed.secret = written.secret.or(written.known_by.first().map(|_| true));
        if deed.secret == Some(true) && !staging.may_be_secret {
            self.faults.add(
                &at(if written.secret.is_some() { "secret" } else { "known_by" }),
                format!("`{name}` cannot be kept secret; remove this"),
            );
        } else if deed.secret == Some(false) && !written.known_by.is_empty() {
            self.faults.add(&at("known_by"), "everyone knows of a deed that is not `secret`; remove one of the two");
        }
        if let Some(word) = &written.motive {
            deed.motive = self.one_of("motive", word, &motives_to_choose(self.book), &at("motive"));
        }
        deed.place = written.place.as_ref().and_then(|place| self.add_place(place, &at("place")));
        deed.item = self.item_of(&deed, written.item.as_deref(), field);
        self.faults.require_range(&at("age"), written.age.unwrap_or(0), 0, OLDEST);
        self.faults.require_range(&at("ago"), written.ago.unwrap_or(0), 0, LONGEST_AGO);
        let [age, ago] = [written.age, written.ago].map(|years| years.map(|years| years as i32));
        Some(Scene { age, ago, lasts: action == Action::FEEL, ..Scene::of(deed) })
    }

    /// The outer `None` is for a fault.
    fn read_detail(&mut self, action: Action, word: Option<&str>, field: &str) -> Option<Option<Detail>> {
        let (name, book) = (self.book.vocabulary.action_name(action), self.book);
        let details = details_to_choose(action, book);
        let fault = match word {
            Some(word) if !details.is_empty() => {
                return self.one_of("detail", word, &details, &format!("{field}.detail")).map(Some);
            }
            Some(_) => (
                format!("{field}.detail"),
                format!("`{name}` has no detail to choose; remove this, or say more in `notes`"),
            ),
            None if action == Action::FEEL || action.is_of_a_standing() => {
                (field.to_owned(), format!("`{name}` needs a `detail` that says what; add one"))
            }
            None => return Some(None),
        };
        self.faults.add(&fault.0, fault.1);
        None
    }

    fn one_of(&mut self, what: &str, word: &str, details: &[Detail], field: &str) -> Option<Detail> {
        self.book.vocabulary.choose_detail(what, word, details).map_err(|fault| self.faults.add(field, fault)).ok()
    }

    fn add_place(&mut self, text: &str, field: &str) -> Option<PlaceId> {
        let place = english::with_preposition(&tidied(text)?);
        let places = &mut self.authored.places;
        let known = places
            .iter()
            .position(|known| same_name(english::without_preposition(known), english::without_preposition(&place)));
        if known.is_none() && places.len() == PLACES {
            self.faults.add(field, format!("more than the limit of {PLACES} places; use one twice"));
        }
        places.extend(known.is_none().then_some(place));
        Some(PlaceId::new(known.unwrap_or(places.len() - 1)))
    }

    /// A deed or a feeling among `relations`, unless the writer has given it already.
    pub(super) fn add_relation(&mut self, who: usize, tie: Tie, other: usize, field: &str) {
        let mut deed = match tie {
            Tie::Did(action) => Deed::new(action, Some(who), Some(other)),
            Tie::Feels(feeling) => Deed { detail: Some(feeling), ..Deed::new(Action::FEEL, Some(who), Some(other)) },
            Tie::Friend => Deed::new(Action::BEFRIEND, Some(who), Some(other)),
            Tie::Owes => Deed::new(Action::LEND, Some(other), Some(who)),
            Tie::Kin(_) => return,
        };
        let (book, pair) = (self.book, [deed.people[0], deed.people[1]]);
        let is_mutual = book.vocabulary.mutual.contains(&deed.action);
        let is_same = |scene: &&mut Scene| {
            let [subject, object, _] = scene.deed.people;
            scene.deed.action == deed.action
                && deed.detail.is_none_or(|detail| scene.deed.detail == Some(detail))
                && ([subject, object] == pair || is_mutual && [object, subject] == pair)
        };
        if let Some(scene) = self.finished_scenes().find(is_same) {
            return scene.lasts |= tie.lasts();
        }
        let Some(staging) = self.staging(deed.action, deed.detail, field) else { return };
        if staging.people < 2 {
            return self.faults.add(
                field,
                format!("`{}` is not done to anyone; list it under `deeds`", book.vocabulary.action_name(deed.action)),
            );
        }
        if let Tie::Feels(feeling) = tie {
            // A feeling follows from what the one has openly done to the other, if the writer has said.
            let (doer, sufferer) = if feeling == Detail::GUILT { (who, other) } else { (other, who) };
            let is_warm = matches!(feeling, Detail::LOVE | Detail::TRUST | Detail::GRATITUDE | Detail::PITY);
            let is_its_reason = |scene: &&mut Scene| {
                let Deed { people, secret, action, .. } = scene.deed;
                people[..2] == [Some(doer), Some(sufferer)]
                    && secret != Some(true)
                    && action != Action::FEEL
                    && scene.deed.victim(book) != Some(who)
                    && scene.deed.is_a_harm(book) != is_warm
            };
            deed.cause = self.finished_scenes().filter(is_its_reason).last().map(|scene| scene.id);
        }
        deed.item = self.item_of(&deed, None, field);
        self.add_scene(Scene { lasts: tie.lasts(), ..Scene::of(deed) });
        self.finish_deed(&deed, field, self.in_words(&deed));
    }
}
