//! Cuts a long history down to what lies near its stories, so that its bible opens quickly.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cast::{Cast, Character, Group, Thread};
use crate::quest::Quest;

/// A cast with no more lives and events than this in all is shown whole.
const MOST_WHOLE: usize = 12_000;
/// How many of the timeline's events are kept, counting back from today.
const LATEST: usize = 1000;
/// How far up and down from a featured character their family tree goes.
const GENERATIONS: usize = 3;

/// The featured, their families, the threads that they are in, the latest of the timeline, and everything that those and
/// the `quests` cite. `None` if that would not leave out at least half.
pub(super) fn abridged(cast: &Cast, quests: &[Quest]) -> Option<Cast> {
    let size = cast.characters.len() + cast.evidence.len();
    if size <= MOST_WHOLE {
        return None;
    }
    let featured: FxHashSet<&str> = cast.featured.iter().map(String::as_str).collect();
    let concerns_them = |events: &[usize]| {
        let mut people = events.iter().filter_map(|id| cast.evidence.get(id)).flat_map(|event| &event.characters);
        people.any(|who| featured.contains(who.as_str()))
    };
    let threads: Vec<_> = cast.threads.iter().filter(|thread| concerns_them(&thread.events)).collect();
    let timeline = latest(&cast.timeline);
    let is_current = |group: &&Group| {
        group.members.iter().any(|member| member.until.is_none() || featured.contains(member.character.as_str()))
    };
    let groups: Vec<_> = cast.groups.iter().filter(is_current).collect();

    let mut cited: BTreeSet<_> = cast.characters.iter().flat_map(cited_by).collect();
    cited.extend(threads.iter().flat_map(|thread| events_of(thread)));
    cited.extend(quests.iter().flat_map(|quest| &quest.events).chain(timeline));
    cited.extend(groups.iter().flat_map(|group| latest(&group.events)));
    let mut evidence = BTreeMap::new();
    while let Some((id, event)) = cited.pop_last().and_then(|id| cast.evidence.get_key_value(&id)) {
        cited.extend(&event.causes);
        evidence.insert(*id, event);
    }

    let mut people = families(cast, &featured);
    let members = groups.iter().flat_map(|group| &group.members).filter(|member| member.until.is_none());
    let named = (evidence.values().flat_map(|event| &event.characters))
        .chain(quests.iter().flat_map(|quest| quest.involves.iter().chain([&quest.giver])))
        .chain(cast.characters.iter().flat_map(named_by))
        .chain(members.map(|member| &member.character));
    people.extend(named.map(String::as_str));
    if 2 * (people.len() + evidence.len()) > size {
        return None;
    }

    let characters: Vec<_> = cast.characters.iter().filter(|who| people.contains(who.id.as_str())).cloned().collect();
    let houses: FxHashSet<_> = characters.iter().filter_map(|who| who.house.clone()).collect();
    let shorten = |group: &&Group| Group {
        members: group.members.iter().filter(|member| people.contains(member.character.as_str())).cloned().collect(),
        events: latest(&group.events).to_vec(),
        ..(*group).clone()
    };
    Some(Cast {
        version: cast.version,
        title: cast.title.clone(),
        today: cast.today.clone(),
        characters,
        featured: cast.featured.clone(),
        // The page has no use for these two.
        places: Vec::new(),
        items: Vec::new(),
        houses: cast.houses.iter().filter(|house| houses.contains(&house.id)).cloned().collect(),
        groups: groups.iter().map(shorten).collect(),
        threads: threads.into_iter().cloned().collect(),
        timeline: timeline.to_vec(),
        evidence: evidence.into_iter().map(|(id, event)| (id, event.clone())).collect(),
    })
}

fn latest(events: &[usize]) -> &[usize] {
    &events[events.len().saturating_sub(LATEST)..]
}

fn events_of(thread: &Thread) -> impl Iterator<Item = usize> {
    let turns = thread.conflict.iter().flat_map(|conflict| [conflict.first_blow, conflict.last_blow]);
    thread.events.iter().copied().chain(turns)
}

fn cited_by(who: &Character) -> impl Iterator<Item = usize> {
    let told = who.sentences().flat_map(|sentence| &sentence.events);
    let ties = who.relationships.iter().flat_map(|tie| &tie.events);
    told.chain(ties).chain(&who.record).copied().chain(who.secrets.iter().map(|secret| secret.event))
}

fn named_by(who: &Character) -> impl Iterator<Item = &String> {
    let told = who.sentences().flat_map(|sentence| &sentence.mentions);
    let knowers = who.secrets.iter().flat_map(|secret| &secret.known_by);
    told.chain(who.relationships.iter().map(|tie| &tie.with)).chain(knowers)
}

/// The `featured` with their forebears and descendants, and the children and spouses of all those.
fn families<'a>(cast: &'a Cast, featured: &FxHashSet<&'a str>) -> FxHashSet<&'a str> {
    let (mut parents, mut children, mut spouses) = <(Kin<'a>, Kin<'a>, Kin<'a>)>::default();
    for who in &cast.characters {
        parents.insert(&who.id, who.parents.iter().map(String::as_str).collect());
        spouses.insert(&who.id, who.spouses.iter().map(String::as_str).collect());
        who.parents.iter().for_each(|parent| children.entry(parent).or_default().push(&who.id));
    }
    let widen = |people: FxHashSet<&'a str>, kin: &Kin<'a>| {
        people.iter().filter_map(|who| kin.get(who)).flatten().chain(&people).copied().collect::<FxHashSet<_>>()
    };
    let line = |kin| (0..GENERATIONS).fold(featured.clone(), |people, _| widen(people, kin));
    let lines = line(&parents).into_iter().chain(line(&children)).collect();
    widen(widen(lines, &children), &spouses)
}

/// One kind of relative, by character.
type Kin<'a> = FxHashMap<&'a str, Vec<&'a str>>;
