//! Tests the guards of a template, and keeps what they found.

use super::Composer;
use crate::story::wording::value::{Grounds, Scope, Value};
use crate::theme::template::{Path, Test};

impl Composer<'_> {
    /// Tests a guard. The events on its path are not cited, so testing a secret does not make the sentence secret.
    pub(super) fn passes(&mut self, path: &Path, test: &Test, scope: Scope<'_>) -> bool {
        let mut seen = Grounds::default();
        let value = scope.follow(path, &self.thread, &mut seen);
        if scope.history.theme.has_plots() {
            self.note_check(path, value, scope);
        } else {
            self.draft.grounds.facts.append(&mut seen.facts);
        }
        // A guard that ends in `effect:` is the exception: the sentence relies on that effect, so cites it.
        if let Some(Value::Event(effect)) =
            value.filter(|_| path.steps.last().is_some_and(|(step, _)| step == "effect:"))
        {
            self.draft.grounds.events.push(effect);
        }
        match (test, value) {
            (_, None) => false,
            (Test::Exists, Some(_)) => true,
            (Test::Less(bound), Some(Value::Number(count, _))) => count < *bound,
            (Test::More(bound), Some(Value::Number(count, _))) => count > *bound,
            (Test::Equals(options), Some(value)) => options.iter().any(|(word, other)| match value {
                Value::Word(symbol) if symbol == word => true,
                Value::Number(count, _) if word.parse() == Ok(count) => true,
                _ => other.as_ref().and_then(|other| scope.follow(other, &self.thread, &mut seen)) == Some(value),
            }),
            _ => false,
        }
    }

    /// Records a guard's result as a fact. If it checked someone's death or whereabouts, they become `accounted` for.
    fn note_check(&mut self, path: &Path, value: Option<Value<'_>>, scope: Scope<'_>) {
        if !path.is_of_history() {
            return;
        }
        self.draft.grounds.facts.extend(scope.fact(path, value));
        if let Some(Value::Event(found)) = value {
            self.draft.checked.push(found);
            let confined = scope.history[found].subject.filter(|&who| scope.history.confinement(who) == Some(found));
            self.thread.accounted.extend(confined);
        }
        if let Some(fate) = path.steps.iter().position(|(step, _)| matches!(step.as_str(), "alive" | "here" | "death"))
        {
            let whose = Path { role: path.role.clone(), steps: path.steps[..fate].to_vec() };
            if let Some(Value::Person(who, _)) = scope.follow(&whose, &self.thread, &mut Grounds::default())
                && (path.steps[fate].0 == "here" || !scope.history.is_alive(who))
                && scope.history.confinement(who).is_none()
            {
                self.thread.accounted.push(who);
            }
        }
    }
}
