//! Chooses, among worlds that meet the goals, the one whose cast has the best stories.

use crate::error::Result;
use crate::parallel;
use crate::setting::Setting;
use crate::sift::Index;
use crate::story::{self, history::History};
use crate::theme::Theme;
use crate::tuning::Found;
use crate::world::{Route, Simulator};

/// `theme` is the run's, which saves loading the judge if they are the same.
pub(super) fn best_told<'a>(found: &'a Found, setting: &Setting, theme: &Theme) -> Result<&'a Route> {
    if found.rivals.is_empty() {
        return Ok(&found.route);
    }
    let judge = Theme::judge_for(setting, theme)?;
    let routes: Vec<_> = [&found.route].into_iter().chain(&found.rivals).collect();
    let promise = |route: &&Route| {
        let chronicle = Simulator::new(&setting.world).record(&setting.world, route)?;
        let (history, index) = (History::new(&chronicle, &judge, setting.world.days() as i32), Index::new(&chronicle));
        story::promise(&history, &index, &Vec::from_iter(index.among(setting.cast.among)), setting.cast.size)
    };
    let promises = parallel::map(&routes, promise).into_iter().collect::<Result<Vec<_>>>()?;
    let best = routes.into_iter().zip(promises).rev().max_by(|first, second| first.1.total_cmp(&second.1));
    Ok(best.map_or(&found.route, |(route, _)| route))
}
