//! Makes scenes of what a character holds at the end: an item, and groups, ranks and states.

use super::{Character, Compiler, tidied};
use crate::chronicle::{Action, ItemId};
use crate::english;
use crate::input::{same_name, unknown};
use crate::rulebook::StandingId;
use crate::script::{Deed, Scene};

impl Compiler<'_> {
    pub(super) fn add_holdings(&mut self, who: usize, character: &Character) {
        if let Some(name) = &character.written.item {
            self.add_own_item(who, name, &format!("characters[{who}].item"));
        }
        let read = |(index, text): (usize, &String)| {
            let field = format!("characters[{who}].in[{index}]");
            self.read_standing(text, &field).map(|standing| (standing, text.clone(), field))
        };
        let mut standings: Vec<_> = character.written.standings.iter().enumerate().filter_map(read).collect();
        let kind = |id: StandingId| self.book.standings[id].group;
        // Ranks first, since their seats decide which group of its kind it is.
        standings.sort_by_key(|((id, _), ..)| self.book.standings[*id].level.is_none());
        let numbers: Vec<_> = standings.iter().map(|&((id, number), ..)| (kind(id), number)).collect();
        for ((id, number), text, field) in standings {
            let stated = number
                .or_else(|| numbers.iter().filter(|own| own.0 == self.book.standings[id].group).find_map(|own| own.1));
            let group = stated.unwrap_or_else(|| self.usual_group(who, id));
            self.add_lasting(who, id, group);
            self.finish_scenes(&field, format!("{} is in {text}", character.name));
        }
    }

    /// A standing, and which group of its kind is meant, as in `gang 2`.
    fn read_standing(&mut self, text: &str, field: &str) -> Option<(StandingId, Option<usize>)> {
        let book = self.book;
        let numbered = text
            .trim()
            .rsplit_once(' ')
            .and_then(|(name, number)| Some((book.standing(name)?, number.parse::<usize>().ok()?)));
        if let Some(id) = book.standing(text) {
            return Some((id, None));
        } else if let Some((id, number)) = numbered {
            let count = book.standings[id].group.map_or(1, |kind| book.groups[kind].count.max(1));
            self.faults.require_range(field, number, 1, count);
            return Some((id, Some(number.clamp(1, count) - 1)));
        }
        self.faults.add(
            field,
            match &book.standings[..] {
                [] => "this world has no groups, ranks or states; add a rulebook that has, under `world`".to_owned(),
                standings => unknown("group, rank or state", text, standings.iter().map(|standing| &standing.name)),
            },
        );
        None
    }

    /// The group of its kind that `who` is in already, or else the first with a seat for them.
    fn usual_group(&mut self, who: usize, id: StandingId) -> usize {
        let (book, characters) = (self.book, self.characters);
        let (standing, Some(kind)) = (&book.standings[id], book.standings[id].group.map(|kind| &book.groups[kind]))
        else {
            return 0;
        };
        let membership = Some(book.standings[kind.membership].detail);
        let scenes: Vec<_> = self.finished_scenes().map(|scene| (scene.deed, scene.lasts)).collect();
        let is_dead = |who: usize| {
            characters[who].alive == Some(false) || scenes.iter().any(|(deed, _)| deed.victim(book) == Some(who))
        };
        let holders = scenes.iter().filter(|(deed, lasts)| {
            *lasts && deed.detail == Some(standing.detail) && deed.people[0].is_some_and(|who| !is_dead(who))
        });
        let own =
            scenes.iter().find(|(deed, lasts)| *lasts && deed.people[0] == Some(who) && deed.detail == membership);
        let free =
            standing.seats.filter(|_| !is_dead(who)).map_or(0, |seats| holders.count() / seats % kind.count.max(1));
        own.map_or(free, |(deed, _)| deed.group)
    }

    /// Returns the scene in which `who` comes to the standing for good: one of their deeds, or else a new one.
    fn add_lasting(&mut self, who: usize, id: StandingId, group: usize) -> usize {
        let standing = &self.book.standings[id];
        let kind = standing.group.map(|kind| &self.book.groups[kind]);
        let after = kind.filter(|_| standing.level.is_some()).map(|kind| self.add_lasting(who, kind.membership, group));
        let action = if kind.is_some() && standing.level.is_none() { Action::JOIN } else { Action::BECOME };
        let deed = Deed { detail: Some(standing.detail), group, ..Deed::new(action, Some(who), None) };
        let is_same = |scene: &&mut Scene| {
            (scene.deed.action, scene.deed.people, scene.deed.detail) == (action, deed.people, deed.detail)
                && (!scene.lasts || scene.deed.group == group)
        };
        if let Some(scene) = self.finished_scenes().filter(is_same).last() {
            (scene.lasts, scene.deed.group) = (true, group);
            return scene.id;
        }
        self.push(Scene { after, lasts: true, ..Scene::of(deed) })
    }

    /// Puts before `scene` the one in which its item or standing is come by.
    pub(super) fn add_what_is_held_first(&mut self, scene: &mut Scene) {
        let (Deed { action, people, detail, item, .. }, book) = (scene.deed, self.book);
        let standing = detail
            .filter(|_| action.is_of_a_standing())
            .and_then(|detail| book.standing_of(detail))
            .map(|id| &book.standings[id]);
        let first = match (action, standing) {
            (Action::STEAL, _) if item.is_some() => Deed { item, ..Deed::new(Action::OWN, people[1], None) },
            (Action::GIVE | Action::RECOVER, _) => Deed { item, ..Deed::new(Action::OWN, people[0], None) },
            (Action::LEAVE, _) => Deed { detail, ..Deed::new(Action::JOIN, people[0], None) },
            (Action::CEASE, _) => Deed { detail, ..Deed::new(Action::BECOME, people[0], None) },
            (Action::BECOME, Some(standing)) if let Some(kind) = standing.group => Deed {
                detail: Some(book.standings[book.groups[kind].membership].detail),
                ..Deed::new(Action::JOIN, people[0], None)
            },
            _ => return,
        };
        let is_same = |known: &&mut Scene| {
            (known.deed.action, known.deed.people, known.deed.detail, known.deed.item)
                == (first.action, first.people, first.detail, first.item)
        };
        let known = self.finished_scenes().find(is_same).map(|known| known.id);
        scene.after = known.or_else(|| Some(self.add_scene(Scene { after: scene.after, ..Scene::of(first) })));
    }

    /// A new item for `deed`, if it needs one or the writer names one.
    pub(super) fn item_of(&mut self, deed: &Deed<usize, usize>, name: Option<&str>, field: &str) -> Option<ItemId> {
        let name = name.and_then(tidied).map(|name| english::with_article(&name));
        match deed.action {
            Action::OWN | Action::MAKE | Action::GIVE | Action::RECOVER => {}
            Action::STEAL if name.is_some() && deed.detail.is_none() => {}
            _ if name.is_some() => self.faults.add(
                &format!("{field}.item"),
                "goes only with `own`, `make`, `give`, `recover`, and a `steal` with no `detail`; remove it",
            ),
            _ => return None,
        }
        let holders: Vec<_> = deed.people.into_iter().flatten().collect();
        if let Some(name) = name.as_ref().filter(|name| self.item_called(name).is_some()) {
            self.faults.add(field, format!("{name} is in another deed or with another character already; rename one"));
        } else if let Some(&who) = holders.iter().find(|who| self.holders.iter().any(|others| others.contains(who))) {
            self.faults.add(
                field,
                format!(
                    "{} has a part in another item's story, and can have only one; put this in `notes`",
                    self.name(who)
                ),
            );
        }
        self.holders.push(holders);
        self.authored.items.push(name);
        Some(ItemId::new(self.holders.len() - 1))
    }

    fn item_called(&self, name: &str) -> Option<ItemId> {
        self.authored
            .items
            .iter()
            .position(|known| known.as_ref().is_some_and(|known| same_name(known, name)))
            .map(ItemId::new)
    }

    fn add_own_item(&mut self, who: usize, name: &str, field: &str) {
        let Some(name) = tidied(name).map(|name| english::with_article(&name)) else { return };
        let item = self.item_called(&name);
        let last = self.finished_scenes().filter(|scene| item.is_some() && scene.deed.item == item).last();
        if let Some(scene) =
            last.filter(|scene| scene.deed.people[usize::from(scene.deed.action == Action::GIVE)] == Some(who))
        {
            return scene.lasts = true;
        }
        let mut deed = Deed::new(Action::OWN, Some(who), None);
        deed.item = self.item_of(&deed, Some(&name), field);
        self.push(Scene { lasts: true, ..Scene::of(deed) });
        self.finish_scenes(field, format!("{} has {name}", self.name(who)));
    }
}
