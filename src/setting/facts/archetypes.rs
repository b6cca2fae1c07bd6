//! Stages the archetype of a character who has other facts, where its events can be staged. Where they cannot, the search
//! looks for a world in which it comes about.

use std::collections::BTreeMap;

use super::{Compiler, implied_kin};
use crate::chronicle::Action;
use crate::script::{Deed, Fact, Kin, Scene, Script, Staging};
use crate::sift::{Archetype, Line, Outline};

/// The part in each role of an outline, and the scene that each named event is.
#[derive(Default)]
struct Bindings {
    people: BTreeMap<String, usize>,
    events: BTreeMap<String, usize>,
}

impl Compiler<'_> {
    /// The script with the facts that make `who` that archetype, if any can be added.
    pub(super) fn add_archetype(&mut self, who: usize, archetype: &Archetype) -> Option<Script> {
        for outline in archetype.outlines() {
            if outline.sequences.iter().flatten().all(|line| self.is_among_the_deeds(who, line)) {
                return None;
            }
            let (parts, facts, stated) = (self.parts.len(), self.facts.len(), self.authored.stated.len());
            let is_staged = self.add_outline(who, &outline).is_some() && self.impossible_action().is_none();
            let scenes = std::mem::take(&mut self.scenes);
            let count = scenes.len();
            self.facts.push(Fact::Scenes(scenes));
            if let Some(script) =
                is_staged.then(|| Script::if_possible(&self.parts, &self.facts, self.theatre)).flatten()
            {
                self.finished += count;
                return Some(script);
            }
            self.parts.truncate(parts);
            self.facts.truncate(facts);
            self.authored.stated.truncate(stated);
        }
        self.parts[who].may_leave = archetype.actions().contains(&"exile");
        self.parts[who].may_leave.then(|| Script::if_possible(&self.parts, &self.facts, self.theatre)).flatten()
    }

    /// Whether the writer has given `who` a deed of the kind that `line` asks for, so that another would be too many.
    fn is_among_the_deeds(&mut self, who: usize, line: &Line) -> bool {
        let (book, role) = (self.book, line.people.iter().position(|role| role.as_deref().is_some_and(is_self)));
        let is_of_its_kind = |action| line.actions.iter().any(|name| book.vocabulary.find_action(name) == Some(action));
        self.finished_scenes().any(|scene| {
            is_of_its_kind(scene.deed.action) && role.is_none_or(|role| scene.deed.people[role] == Some(who))
        })
    }

    fn add_outline(&mut self, who: usize, outline: &Outline) -> Option<()> {
        let mut bindings = Bindings::default();
        bindings.people.insert("self".to_owned(), who);
        for sequence in &outline.sequences {
            let mut after = None;
            for (index, line) in sequence.iter().enumerate() {
                // An event that is named only as a bond is between the people of the event that it causes.
                let follower = sequence[index + 1..]
                    .iter()
                    .find(|later| later.events[1].is_some() && later.events[1] == line.events[0]);
                let people =
                    follower.filter(|_| line.people.iter().all(Option::is_none)).unwrap_or(line).people.clone();
                after = Some(self.add_line(line, &people, after, &mut bindings)?);
            }
            bindings.people.retain(|role, _| !outline.distinct.contains(role));
        }
        for (roles, relation) in &outline.kin {
            let [first, second] = roles.each_ref().map(|role| self.part_in(role, &mut bindings));
            self.facts.push(Fact::Kin(first, Kin::of(Some(*relation)), second));
        }
        Some(())
    }

    fn part_in(&mut self, role: &str, bindings: &mut Bindings) -> usize {
        *bindings.people.entry(role.to_lowercase()).or_insert_with(|| self.add_lesser_part())
    }

    fn add_line(
        &mut self,
        line: &Line,
        people: &[Option<String>; 3],
        after: Option<usize>,
        bindings: &mut Bindings,
    ) -> Option<usize> {
        let (book, named) = (self.book, people.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
        let detail = line.details.first().map_or(Some(None), |name| book.vocabulary.find_detail(name).map(Some))?;
        let fits = |&action: &Action| {
            let needs_an_item = matches!(action, Action::OWN | Action::MAKE | Action::GIVE | Action::RECOVER);
            let is_whole =
                !needs_an_item && implied_kin(action).is_none() && (detail.is_some() || !action.is_of_a_standing());
            let has_room = |staging: Staging| staging.people >= named || action == Action::RECONCILE;
            is_whole && self.world.emits(action) && Staging::of(action, detail, book).is_some_and(has_room)
        };
        let action = line.actions.iter().filter_map(|name| book.vocabulary.find_action(name)).find(fits)?;
        let [cause, about] =
            [1, 3].map(|field| line.events[field].as_ref().and_then(|name| bindings.events.get(name).copied()));
        // What others answer must be known, and what they learn or tell of must not be.
        let secret = line.secret.or(Some(false).filter(|_| line.events[0].is_some()));
        if let Some(told) = about.and_then(|about| self.scenes.iter_mut().find(|scene| scene.id == about)) {
            told.deed.secret = Some(true);
        }
        let people = people.each_ref().map(|role| role.as_ref().map(|role| self.part_in(role, bindings)));
        let id = self.add_scene(Scene {
            after,
            ..Scene::of(Deed { people, detail, secret, cause, about, ..Deed::new(action, None, None) })
        });
        self.authored.stated.push(id);
        bindings.events.extend(line.events[0].clone().map(|name| (name, id)));
        Some(id)
    }
}

fn is_self(role: &str) -> bool {
    role.eq_ignore_ascii_case("self")
}
