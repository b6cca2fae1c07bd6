//! Says how far a plot or a kind of quest got in a run, for a writer who cannot find it there.

use super::Run;
use crate::error::{Error, Result};
use crate::input::{find_name, unknown};
use crate::quest::hooks;
use crate::sift::{Among, Index};
use crate::story::{self, history::History};

impl Run {
    /// How many cases of `name` are left after each step, in a line for each.
    pub(crate) fn why(&self, name: &str) -> Result<Vec<String>> {
        let (history, index) =
            (History::new(&self.chronicle, &self.theme, self.cast().today.day), Index::new(&self.chronicle));
        let plots = || self.theme.plots.iter().map(|plot| &plot.name);
        if let Some(plot) = find_name(name, plots()).map(|place| &self.theme.plots[place]) {
            let eligible: Vec<_> =
                index.among(self.setting.as_ref().map_or(Among::All, |setting| setting.cast.among)).collect();
            let [matched, allowed, worded] = story::count_cases(plot, &history, &index, &eligible)?;
            let is_its = |id: &str| id.split('.').any(|part| part == plot.name);
            let told = self
                .featured()
                .filter(|who| who.backstory.iter().chain(&who.public_backstory).any(|sentence| is_its(&sentence.id)));
            return Ok(vec![
                format!("The plot {} fits {matched} times among those who may be featured", plot.name),
                format!("{allowed} of these pass its `if`"),
                format!("{worded} of these have a choice that can be said in every line"),
                format!(
                    "{} featured people are told by it; the rest lost to a plot with more weight, more words or fewer names",
                    told.count()
                ),
            ]);
        }
        let Some((kind, [matched, at_home, allowed])) = hooks::count_cases(name, &history, &index)? else {
            return Err(Error::input(unknown(
                "plot or kind of quest",
                name,
                plots().chain(self.theme.file.quests.keys()),
            )));
        };
        let dealt = self.quests().iter().filter(|quest| quest.kind == kind).count();
        Ok(vec![
            format!("The quest {kind} fits {matched} times among living adults"),
            format!("{at_home} of these have nobody away or confined whom `away` or `confined` does not list"),
            format!("{allowed} of these pass its `if`"),
            format!(
                "{dealt} were kept; in the rest a line could not be said, the giver had another quest about that deed or person, or the giver is featured and has none about their story"
            ),
        ])
    }
}
