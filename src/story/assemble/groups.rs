//! The cast's groups, and where each character stands in them.

use super::phrase;
use crate::cast::{Group, Member, Standing};
use crate::chronicle::{Action, CharacterId, EventId, GroupId};
use crate::story::history::Tenure;
use crate::story::wording::render::{Renderer, View};
use crate::story::wording::value::Value;

/// The lightest event on a group's page, and the most that it has.
const PAGE_WEIGHT: f64 = 4.0;
const MOST_EVENTS: usize = 60;

impl Renderer<'_> {
    /// The theme's word for someone in what `start` began.
    fn title(&self, start: EventId) -> String {
        let composed = phrase(self.history, "title", Value::Event(start), 0);
        let word = || self.history.standing_name(start).replace('-', " ");
        composed.map_or_else(word, |composed| self.fragment(View::Plain, &composed).wording.text)
    }

    /// The states that `who` is in, and their rank or membership in each of their groups.
    pub(super) fn standings(&self, who: CharacterId) -> Vec<Standing> {
        let history = self.history;
        let held = || history[who].tenures.iter().filter(|tenure| tenure.end.is_none()).map(|tenure| tenure.start);
        let is_outranked = |start: EventId| {
            history[start].group.is_some()
                && held().any(|later| later > start && history[later].group == history[start].group)
        };
        let standing = |start| Standing {
            kind: history.standing_name(start).to_owned(),
            title: self.title(start),
            group: history[start].group.map(|group| history.chronicle.labels.group(group)),
            secret: history.is_secret(start),
        };
        held().filter(|&start| !is_outranked(start)).map(standing).collect()
    }

    pub(super) fn groups(&self) -> Vec<Group> {
        let (history, labels) = (self.history, &self.history.chronicle.labels);
        let unfilled = |(index, name): (usize, &String)| Group {
            id: labels.group(GroupId::new(index)),
            name: name.clone(),
            ..Group::default()
        };
        let mut groups: Vec<_> = self.names.groups.iter().enumerate().map(unfilled).collect();
        let mut members = vec![Vec::new(); groups.len()];
        for (index, event) in history.chronicle.events.iter().enumerate() {
            let (id, Some(group)) = (EventId::new(index), event.group) else { continue };
            let page = &mut groups[group.index()];
            page.events.extend((history.weight(id) >= PAGE_WEIGHT).then_some(index));
            let Some(who) = event.subject.filter(|_| event.action == Action::JOIN) else { continue };
            history.standing_name(id).clone_into(&mut page.kind);
            members[group.index()].extend(
                history[who].tenures.iter().find(|tenure| tenure.start == id).map(|tenure| self.member(who, tenure)),
            );
        }
        for (group, mut members) in groups.iter_mut().zip(members) {
            members.sort_by_key(|(level, member)| (member.until.is_some(), std::cmp::Reverse(*level)));
            group.members = members.into_iter().map(|(_, member)| member).collect();
            group.events.sort_by(|&first, &second| {
                history
                    .weight(EventId::new(second))
                    .total_cmp(&history.weight(EventId::new(first)))
                    .then(second.cmp(&first))
            });
            group.events.truncate(MOST_EVENTS);
            group.events.sort_unstable();
        }
        groups.retain(|group| !group.members.is_empty());
        let kinds: Vec<_> = groups
            .iter()
            .map(|group| (group.id.clone(), group.kind.clone(), group.members[0].until.is_none()))
            .collect();
        for group in &mut groups {
            let Some(kind) = history.theme.file.groups.get(&group.kind) else { continue };
            let rivals = kinds
                .iter()
                .filter(|(id, other, is_active)| *is_active && *id != group.id && kind.rivals.contains(other));
            let rivals = rivals.filter(|_| group.members[0].until.is_none());
            (group.rivals, group.about) = (rivals.map(|(id, ..)| id.clone()).collect(), kind.about.clone());
        }
        groups
    }

    /// A member, with the place among the ranks of their title.
    fn member(&self, who: CharacterId, membership: &Tenure) -> (Option<usize>, Member) {
        let (history, start) = (self.history, membership.start);
        let is_within = |tenure: &&Tenure| {
            history[tenure.start].group == history[start].group && membership.end.is_none_or(|end| tenure.start < end)
        };
        let ranks = history.theme.file.groups.get(history.standing_name(start)).map(|kind| &kind.ranks);
        let level = |start| ranks.and_then(|ranks| ranks.iter().position(|rank| rank == history.standing_name(start)));
        let until = membership.end.or(history[who].death);
        let held =
            history[who].tenures.iter().filter(is_within).map(|tenure| tenure.start).filter(|&held| held >= start);
        let latest = held.max_by_key(|&held| until.and(level(held))).unwrap_or(start);
        let member = Member {
            character: history.chronicle.labels.character(who),
            title: self.title(latest),
            since: self.date(history[start].day),
            until: until.map(|end| self.date(history[end].day)),
            secret: history.is_secret(start),
        };
        (level(latest), member)
    }
}
