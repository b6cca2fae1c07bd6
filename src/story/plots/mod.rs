//! Tells each life by one plot, choosing plots and drafts for the whole cast together.
//!
//! Everyone is first told from the public history, so that no hidden fact can change a public word. Only then are
//! stories that rest on a secret told, from the true history, for those to whom they matter more.

mod case;
mod draft;
mod page;
mod precedent;
mod promise;
mod score;
mod together;
mod writer;

use std::collections::{BTreeMap, BTreeSet};

use crate::chronicle::{CharacterId, EventId};
use crate::error::Result;
use crate::random;
use crate::sift::Index;
use crate::story::portrait::Portrait;
use crate::story::wording::compose::{Composer, Usage};
use crate::story::wording::render::Renderer;
use crate::story::{AuthoredThings, Earlier, GoalMatches};
use case::Case;
use draft::{Draft, Recipe};
pub(crate) use precedent::ToldPlot;
pub(crate) use promise::promise;
pub(super) use writer::ground;

/// How many of a life's best plots are drafted, how many drafts each gets, and how many more the winner gets.
const DRAFTS: (usize, u64, u64) = (4, 2, 5);
const HURRIED_DRAFTS: (usize, u64, u64) = (1, 1, 0);
/// Score bonuses: for a plot that shows a goal being met, and for each of its sentences that the writer has edited.
const ASKED_FOR: f64 = 7.0;
/// The bonus for a plot that tells one of the writer's facts, for each unit of that event's weight.
const AUTHORED: f64 = 1.5;
const LEAST_AUTHORED_WEIGHT: f64 = 5.0;
/// The penalty for one that would stage a deed that the writer has put in their own words.
const WORDED: f64 = 100.0;
const PINNED: f64 = 1e6;
/// A secret story becomes the main one unless the public story outscores it by this much.
const SECRET_APPEAL: f64 = 1.0;

/// One version of the history, public or true, with all that is needed to tell it.
pub(crate) struct Account<'a> {
    pub renderer: Renderer<'a>,
    pub index: &'a Index<'a>,
    /// The matches of each goal in this version of the history.
    pub asked: &'a [GoalMatches],
    pub authored: &'a AuthoredThings,
}

impl Account<'_> {
    /// The goals that a story of these events would show `who` to meet.
    fn goals_met(&self, who: CharacterId, events: &[EventId]) -> impl Iterator<Item = usize> {
        self.asked.iter().enumerate().filter_map(move |(index, goal)| {
            let tells = |defining: &[EventId]| {
                let told = defining.iter().filter(|id| events.contains(id)).count();
                told > 0 && told >= defining.len().min(2).max(defining.len().min(events.len()).div_ceil(2))
            };
            goal.matches_of(who).any(|found| tells(&found.events)).then_some(index)
        })
    }
}

/// How many cases of `plot` there are among `people`, how many pass its `if`, and how many of those can be worded.
#[cfg(feature = "cli")]
pub(crate) fn count_cases(
    plot: &crate::theme::Plot,
    history: &crate::story::history::History<'_>,
    index: &Index<'_>,
    people: &[CharacterId],
) -> Result<[usize; 3]> {
    let matches = case::matches(plot, index, people)?;
    let cases = matches.iter().filter_map(|found| Some((found.who?, Case::new(plot, found.who?, found, history)?)));
    let unused = Usage::default();
    let is_worded = |(who, case): (CharacterId, Case<'_>)| {
        let composer = Composer::new(&unused, random::stream(0, "wording", 0));
        writer::compose(history, &case, &Recipe::new(who, None, case.is_secret, 1, 0), composer).is_some()
    };
    let worded: Vec<_> = cases.map(is_worded).collect();
    Ok([matches.len(), worded.len(), worded.iter().filter(|&&is_worded| is_worded).count()])
}

/// What a story is about, for a quest to take up.
#[derive(Clone)]
pub(crate) struct Matter {
    pub who: CharacterId,
    pub events: Vec<EventId>,
    pub people: Vec<CharacterId>,
    pub is_secret: bool,
}

/// The result of telling one character by plots.
#[derive(Clone)]
pub(crate) struct Life {
    pub portrait: Portrait,
    /// The score of its best story.
    pub merit: f64,
    /// What its public story is about, and then any secret one.
    pub matters: Vec<Matter>,
}

/// All that the stories told so far mean to those still to be told.
#[derive(Clone)]
pub(crate) struct Precedence {
    usage: [Usage; 2],
    /// In the public account, and then in any true one.
    served: Vec<Vec<BTreeSet<CharacterId>>>,
}

/// The plots that fit each life in one account.
struct Candidates<'a> {
    account: &'a Account<'a>,
    /// Whether `account` is the true history rather than the public one.
    is_true: bool,
    cases: BTreeMap<CharacterId, Vec<Case<'a>>>,
    /// For each goal, the characters whose chosen story shows them meeting it.
    served: Vec<BTreeSet<CharacterId>>,
}

/// The best draft of a life.
struct Story<'a> {
    case: &'a Case<'a>,
    recipe: Recipe<'a>,
    draft: Draft,
    score: f64,
}

/// Chooses and words a plot for each character, steering away from what earlier stories used.
pub(crate) struct Planner<'a> {
    public: Candidates<'a>,
    /// `None` if the history has no secrets.
    truth: Option<Candidates<'a>>,
    /// The word limit of a story.
    words: usize,
    /// The plots and wording used so far: by the public stories, and by all stories.
    pub public_usage: Usage,
    pub usage: Usage,
    /// How the cast was told on an earlier day, if it was.
    earlier: Option<&'a Earlier>,
}

impl<'a> Planner<'a> {
    pub fn new(
        public: &'a Account<'a>,
        truth: Option<&'a Account<'a>>,
        words: usize,
        earlier: Option<&'a Earlier>,
    ) -> Self {
        let candidates = |account: &'a Account<'a>, is_true| Candidates {
            account,
            is_true,
            cases: BTreeMap::new(),
            served: vec![BTreeSet::new(); account.asked.len()],
        };
        let (public, truth) = (candidates(public, false), truth.map(|truth| candidates(truth, true)));
        let [public_usage, usage] = earlier.map(|earlier| earlier.usage.clone()).unwrap_or_default();
        Self { public, truth, words, public_usage, usage, earlier }
    }

    pub fn precedence(&self) -> Precedence {
        let served = [&self.public].into_iter().chain(&self.truth).map(|candidates| candidates.served.clone());
        Precedence { usage: [self.public_usage.clone(), self.usage.clone()], served: served.collect() }
    }

    /// Goes on from where another planner of the same accounts had got to.
    pub fn resume(&mut self, Precedence { usage, served }: Precedence) {
        [self.public_usage, self.usage] = usage;
        [&mut self.public].into_iter().chain(&mut self.truth).zip(served).for_each(|(own, served)| own.served = served);
    }

    fn earlier(&self, who: CharacterId) -> Option<&'a Portrait> {
        self.earlier?.portraits.get(&who)
    }

    /// The stories of `who` to tell again if they hold, the secret one first. The writer's `pinned` lines come before them.
    fn precedents(&self, who: CharacterId, pinned: &[&str]) -> impl Iterator<Item = &'a ToldPlot> + use<'a> {
        self.earlier(who)
            .filter(|_| pinned.is_empty())
            .into_iter()
            .flat_map(|earlier| earlier.making.plots.iter().rev())
    }

    /// Finds the plots that fit these lives. It must come before they are told.
    pub fn consider(&mut self, people: &[CharacterId]) -> Result<()> {
        let was_told =
            |who, plot: &str, events: &[EventId]| self.precedents(who, &[]).any(|told| told.has_case(plot, events));
        let public = case::find(self.public.account, people, &was_told)?;
        let is_wanted = |who, plot: &str, events: &[EventId]| {
            was_told(who, plot, events)
                || public[&who].iter().any(|case| case.events == events && case.plot.name == plot)
        };
        let secret = self.truth.as_ref().map(|truth| case::find(truth.account, people, &is_wanted)).transpose()?;
        self.truth.iter_mut().zip(secret).for_each(|(truth, cases)| truth.cases.extend(cases));
        self.public.cases.extend(public);
        Ok(())
    }

    /// Each goal's matches, narrowed to the characters whose stories show the match, if there are enough of those.
    pub fn asked_and_told(&self) -> Vec<GoalMatches> {
        let Candidates { account, served, .. } = self.truth.as_ref().unwrap_or(&self.public);
        let narrowed = account.asked.iter().zip(served).map(|(goal, served)| {
            let is_told = |who: CharacterId| served.len() < goal.needed || served.contains(&who);
            GoalMatches::new(
                goal.matches.iter().filter(|found| found.who.is_some_and(is_told)).cloned().collect(),
                goal.needed,
            )
        });
        narrowed.collect()
    }

    /// Tells one life without affecting later ones. Prefers the plot that has the `pinned` sentence ids.
    pub fn tell_apart(&self, who: CharacterId, seed: u64, pinned: &[&str]) -> Life {
        let (mut life, is_true, _) = self.tell_in_public(who, seed, pinned);
        self.add_secrets(who, &mut life, is_true, seed, pinned);
        life
    }

    /// Tells `who` from the public history. Also returns whether the story holds in the true one, and the wording used.
    fn tell_in_public(&self, who: CharacterId, seed: u64, pinned: &[&str]) -> (Life, bool, Usage) {
        let (candidates, usage) = (&self.public, &self.public_usage);
        let again = self.precedents(who, pinned).find_map(|told| candidates.tell_again(who, told, usage));
        let Some(story) = again.or_else(|| candidates.best_story(who, &|_| true, self.words, usage, seed, pinned))
        else {
            return (Life { portrait: Portrait::default(), merit: 0.0, matters: Vec::new() }, false, Usage::default());
        };
        let is_true = self.truth.as_ref().is_none_or(|truth| truth.bears_out(who, &story));
        let (matter, merit) = (story.matter(who, false), story.score);
        let rumours = self.earlier(who).map_or(&[][..], |earlier| &earlier.rumours);
        let (portrait, used) = page::surround(candidates.account.renderer.history, story, rumours, usage);
        (Life { portrait, merit, matters: vec![matter] }, is_true, used)
    }

    fn add_secrets(&self, who: CharacterId, life: &mut Life, is_true: bool, seed: u64, pinned: &[&str]) -> Usage {
        let Some(truth) = &self.truth else { return Usage::default() };
        let history = truth.account.renderer.history;
        let may_tell = |case: &Case<'_>| !is_true || case.is_secret;
        let is_pinned = |story: &Story<'_>| story.score > PINNED / 2.0;
        let again = self.precedents(who, pinned).find_map(|told| truth.tell_again(who, told, &self.usage));
        // A story that still holds is not given up for a secret one.
        let is_settled = is_true && self.precedents(who, pinned).next().is_some();
        let anew = || (!is_settled).then(|| truth.best_story(who, &may_tell, self.words, &self.usage, seed, pinned))?;
        let story = again.filter(|story| may_tell(story.case)).or_else(anew);
        let mut used = Usage::default();
        if let Some(story) =
            story.filter(|story| !is_true || is_pinned(story) || story.score + SECRET_APPEAL > life.merit)
        {
            life.merit = story.score;
            life.matters.push(story.matter(who, true));
            let secret;
            (secret, used) = page::surround(history, story, &[], &self.usage);
            life.portrait.lay_over(secret);
        }
        let earlier = self.earlier(who).map_or(&[][..], |earlier| &earlier.making.secret_rumour);
        used.absorb(&page::add_secret_rumour(&mut life.portrait, history, who, (seed, earlier), &self.usage));
        used
    }
}

impl Candidates<'_> {
    /// Records the goals that a chosen story shows its owner meeting.
    fn serve(&mut self, matter: &Matter) {
        for goal in self.account.goals_met(matter.who, &matter.events) {
            self.served[goal].insert(matter.who);
        }
    }

    /// A case's score before it is drafted. Drafting can only lower it.
    fn promise(&self, who: CharacterId, case: &Case<'_>, usage: &Usage, pinned: &[&str]) -> f64 {
        let is_wanted = |goal: usize| {
            self.served[goal].len() < self.account.asked[goal].needed.max(1) || self.served[goal].contains(&who)
        };
        let mut worth = score::of_case(self.account.renderer.history, case, usage);
        if self.account.goals_met(who, &case.events).any(is_wanted) {
            worth += ASKED_FOR;
        }
        let history = self.account.renderer.history;
        let authored = || case.events.iter().copied().filter(|&id| self.account.authored.concerns(who, id, history));
        worth += match authored().any(|id| self.account.authored.sentence(id).is_some()) {
            true => -WORDED,
            false => AUTHORED * authored().map(|id| history.weight(id).max(LEAST_AUTHORED_WEIGHT)).fold(0.0, f64::max),
        };
        if !pinned.is_empty() {
            let id = case.id(history, who, self.is_true);
            worth += PINNED
                * pinned.iter().filter(|pin| pin.rsplit_once('.').is_some_and(|(of, _)| of == id)).count() as f64;
        }
        worth
    }

    fn best_story(
        &self,
        who: CharacterId,
        may_tell: &dyn Fn(&Case<'_>) -> bool,
        words: usize,
        usage: &Usage,
        seed: u64,
        pinned: &[&str],
    ) -> Option<Story<'_>> {
        let (renderer, cases) = (&self.account.renderer, &self.cases[&who]);
        let mut ranked: Vec<_> = cases
            .iter()
            .filter(|case| may_tell(case))
            .map(|case| (self.promise(who, case, usage, pinned), case))
            .collect();
        ranked.sort_by(|first, second| second.0.total_cmp(&first.0));
        let attempt = |(promise, case): (f64, _), number: u64| {
            let seed = random::derive(random::derive(seed, "plot", who.index() as u64), "draft", number);
            let recipe = Recipe::new(who, case::sequel(case, cases), self.is_true, seed, words);
            let (recipe, draft, sentences) = draft::within(renderer, case, recipe, words, usage)?;
            // Words over the limit are penalised, so that another plot that can be told more briefly may win.
            let excess = draft::count_words(&sentences).saturating_sub(words) as f64;
            let score = promise - excess + score::of_draft(renderer, case, &recipe, &draft, &sentences, usage);
            Some((promise, Story { case, recipe, draft, score }))
        };
        let better = |first: &(f64, Story<'_>), second: &(f64, Story<'_>)| first.1.score.total_cmp(&second.1.score);
        let mut best: Option<(f64, Story<'_>)> = None;
        let (plots_drafted, drafts_a_plot, further_drafts) = if usage.is_hurried { HURRIED_DRAFTS } else { DRAFTS };
        let mut drafted: Vec<&str> = Vec::new();
        for (promise, case) in ranked {
            let is_hopeless = best.as_ref().is_some_and(|(_, best)| best.score > promise);
            if is_hopeless
                || drafted.len() >= plots_drafted && best.as_ref().is_some_and(|(_, best)| best.score > promise - 3.0)
            {
                break;
            }
            if drafted.iter().filter(|name| **name == case.plot.name).count() < 2
                && let Some(story) =
                    (0..drafts_a_plot).filter_map(|number| attempt((promise, case), number)).max_by(better)
            {
                drafted.push(&case.plot.name);
                best = best.into_iter().chain([story]).max_by(better);
            }
        }
        let chosen = best.as_ref().map(|(promise, story)| (*promise, story.case))?;
        let further = (drafts_a_plot..drafts_a_plot + further_drafts).filter_map(|number| attempt(chosen, number));
        best.into_iter().chain(further).max_by(better).map(|(_, story)| story)
    }

    /// Whether a public story can be composed the same way from this history. A secret may make part of it false.
    fn bears_out(&self, who: CharacterId, story: &Story<'_>) -> bool {
        let own = |public: &Case<'_>| self.cases[&who].iter().find(|case| case.is_same(public));
        let recipe = Recipe { sequel: story.recipe.sequel.and_then(own), ..story.recipe };
        let (history, composer) = (self.account.renderer.history, Composer::repeating(&story.draft.usage));
        let again = own(story.case).and_then(|case| writer::compose(history, case, &recipe, composer));
        again.is_some_and(|again| again.sentences.len() >= story.draft.sentences.len())
    }
}

impl Story<'_> {
    fn matter(&self, who: CharacterId, is_secret: bool) -> Matter {
        Matter { who, events: self.case.events.clone(), people: self.case.people.clone(), is_secret }
    }
}
