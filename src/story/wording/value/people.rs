//! Evaluates the template steps that apply to a character, such as `spouse` in `{foe.spouse}`.

use super::{Grounds, MOST_CITED, Scope, Thread, Value, flag, number, person};
use crate::chronicle::{CharacterId, Detail, EventId};
use crate::story::wording::piece::Form;

impl<'a> Scope<'a> {
    pub(super) fn of_person(
        &self,
        who: CharacterId,
        step: &str,
        argument: &str,
        thread: &Thread,
        grounds: &mut Grounds,
    ) -> Option<Value<'a>> {
        let history = self.history;
        let life = &history[who];
        let form = |form| Some(Value::Person(who, form));
        let mut note = |events: &mut dyn Iterator<Item = EventId>, value: Option<Value<'a>>| {
            grounds.events.extend(events);
            let state = match value {
                Some(Value::Number(count, _)) => count.to_string(),
                other => other.is_some().to_string(),
            };
            grounds.facts.push(format!("{}.{step}{argument}={state}", history.chronicle.labels.character(who)));
            value
        };
        let is_meant = |&id: &EventId| {
            let (subject, object, who) = (history[id].subject, history[id].object, Some(who));
            let (from, to) = ((subject, object) == (who, self.own), (subject, object) == (self.own, who));
            let in_part = match step {
                "first-got:" | "last-got:" | "count-got:" => object == who,
                "from:" | "count-from:" => from,
                "to:" | "count-to:" => to,
                "with:" => from || to,
                _ => subject == who,
            };
            in_part && history.is_a(id, argument)
        };
        let deeds = || life.events.iter().copied().filter(is_meant);
        let (parents, marriages) = (history.families.parents(who), history.families.marriages(who));
        let parent = |sex| parents.iter().copied().find(|&parent| history[parent].sex == Some(sex)).map(person);
        let marriage = marriages.last().filter(|&&(spouse, _)| history.is_alive(spouse));
        match step {
            "name" => form(Form::Named),
            "whose" => form(Form::Whose),
            "full" => form(Form::Full),
            "given" => form(Form::Given),
            "they" => form(Form::They),
            "them" => form(Form::Them),
            "their" => form(Form::Their),
            "theirs" => form(Form::Theirs),
            "themself" => form(Form::Themself),
            "alive" => note(&mut life.death.into_iter().filter(|_| Some(who) == self.own), flag(history.is_alive(who))),
            "age" => note(&mut life.entry.into_iter(), life.entry.map(|_| number(history.age(who)))),
            "house" => life.house.map(Value::House),
            "birth" => life.entry.map(Value::Event),
            "death" => life.death.map(Value::Event),
            "mother" => note(&mut life.descent.into_iter(), parent(Detail::FEMALE)),
            "father" => note(&mut life.descent.into_iter(), parent(Detail::MALE)),
            "spouse" => {
                note(&mut marriage.iter().map(|marriage| marriage.1), marriage.map(|marriage| person(marriage.0)))
            }
            "wedding" => marriages.last().map(|&(_, wedding)| Value::Event(wedding)),
            "marriages" => note(&mut marriages.iter().map(|marriage| marriage.1), Some(number(marriages.len() as i64))),
            "children" | "living-children" => {
                let children = history
                    .families
                    .children(who)
                    .iter()
                    .filter(|&&child| step == "children" || history.is_alive(child));
                note(
                    &mut children.clone().filter_map(|&child| history[child].descent).take(MOST_CITED),
                    Some(number(children.count() as i64)),
                )
            }
            "first:" | "first-got:" => deeds().next().map(Value::Event),
            "last:" | "last-got:" | "from:" | "to:" | "with:" => deeds().next_back().map(Value::Event),
            "in:" => history
                .tenures_in(who, argument)
                .find(|tenure| tenure.end.is_none())
                .map(|tenure| Value::Event(tenure.start)),
            "was:" => history.tenures_in(who, argument).next().map(|tenure| Value::Event(tenure.start)),
            "rank" => history.rank(who).map(Value::Event),
            "here" => note(&mut std::iter::empty(), flag(history.is_here(who))),
            "temper" => life.temper.map(|temper| Value::Word(history.chronicle.vocabulary.detail_name(temper))),
            "voice" => history.voice(who).map(Value::Word),
            "knows:" => flag(history.knows(who, self.event_in(argument)?)),
            "kin-of:" => history.kinship(self.person_in(argument)?, who, None).map(|(kind, _)| Value::Word(kind)),
            "relation" => history.kinship(self.own?, who, None).map(|(kind, _)| Value::Relation(who, kind)),
            "count:" | "count-got:" | "count-from:" | "count-to:" => {
                note(&mut deeds().take(MOST_CITED), Some(number(deeds().count() as i64)))
            }
            "player" => flag(history.is_player(who)),
            "met" => flag(thread.met.contains(&who)),
            "kin" => history.kinship(self.own?, who, None).map(|(kind, _)| Value::Word(kind)),
            _ => None,
        }
    }
}
