//! The main job: tune profiles for a setting, choose the best world that they give, and tell it.

use std::ops::ControlFlow;

use super::choice::{self, ChosenWorld, best_world};
use super::progress::{Progress, Reporter, Stage};
use super::{EDITS_FILE, GenerateOptions, Making, Run, TellingFile, read_edits};
use crate::chronicle::Chronicle;
use crate::error::{Fault, Result};
use crate::input::Project;
use crate::output::File;
use crate::setting::{Setting, casting};
use crate::story::{AuthoredCharacter, Edits};
use crate::theme::Theme;
use crate::tuning::{self, Tuned, Tuning, Worlds};
use crate::world::{Profile, Simulator};

/// Makes the cast that `setting` asks for. The same seed gives the same run, on any platform and number of threads.
pub fn generate(setting: &Setting, seed: u64) -> Result<Run> {
    Generator::new(setting, seed, GenerateOptions::default())?.run(|_| ControlFlow::Continue(()))
}

/// [`generate`] with options, progress and cancelling.
///
/// ```
/// use std::ops::ControlFlow;
/// use bygones::{ErrorKind, GenerateOptions, Generator, Setting};
///
/// let generator = Generator::new(&Setting::built_in("revenge")?, 1, GenerateOptions::default())?;
/// let result = generator.run(|progress| if progress.done < 5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) });
/// assert_eq!(result.unwrap_err().kind(), ErrorKind::Interrupted);
/// # Ok::<(), bygones::Error>(())
/// ```
pub struct Generator {
    setting: Setting,
    seed: u64,
    theme: Theme,
    options: GenerateOptions,
    /// `None` if the profiles are given.
    tuning: Option<Tuning>,
    earlier: Option<EarlierRun>,
}

/// What a folder held before a new run replaced it.
struct EarlierRun {
    folder: Project,
    edits: Edits,
    telling_file: Option<TellingFile>,
}

impl Generator {
    /// Checks everything that could stop the run, and simulates nothing.
    pub fn new(setting: &Setting, seed: u64, mut options: GenerateOptions) -> Result<Self> {
        setting.world.check_recordable()?;
        options.telling.check()?;
        options.from.iter().try_for_each(|given| given.for_rules(&setting.world).map(drop))?;
        let theme = Theme::for_setting(setting, options.telling.theme.take())?;
        let search = tuning::Options { search: options.search, profiles: options.profiles, budget: options.budget };
        let tuning = options.from.is_none().then(|| Tuning::new(setting, &search, seed)).transpose()?;
        Ok(Self { setting: setting.clone(), seed, theme, options, tuning, earlier: None })
    }

    /// Makes the run to replace whatever is in `folder`: it takes over the edits and formats there and, if the history
    /// turns out the same, the locked sentences and rewordings.
    pub fn replacing(mut self, folder: &Project) -> Result<Self> {
        let (edits, telling_file) = (read_edits(folder)?, TellingFile::earlier(folder)?);
        self.earlier = Some(EarlierRun { folder: folder.clone(), edits, telling_file });
        Ok(self)
    }

    /// Does the work. `on_progress` is called after each world, by one thread at a time. Once it breaks, this soon fails
    /// with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    pub fn run(self, on_progress: impl FnMut(Progress) -> ControlFlow<()> + Send) -> Result<Run> {
        let Self { setting, seed, theme, options, tuning, earlier } = self;
        let reporter = Reporter::new(Box::new(on_progress));
        let count_world = || reporter.update(|progress| progress.done += 1);
        let worlds = Worlds::new(&setting, &reporter.stop).counted_by(&count_world);

        let tune = |mut tuning: Tuning| {
            reporter.begin(Stage::Tuning, tuning.planned_worlds())?;
            tuning.run(&worlds, |tuning| {
                reporter.update(|progress| progress.best_score = tuning.leading_score());
                Ok(())
            })
        };
        let tuned = tuning.map(tune).transpose()?;
        let found = tuned.iter().flat_map(|tuned| std::iter::once(&tuned.profiles).chain(&tuned.runners_up));
        let given = options.from.as_ref().map(|given| given.for_rules(&setting.world)).transpose()?;
        let candidates: Vec<Vec<Profile>> = given.map(<[_]>::to_vec).into_iter().chain(found.cloned()).collect();
        reporter.begin(Stage::ChoosingWorld, choice::MOST)?;
        let chosen = best_world(&worlds, &candidates, seed)?;
        reporter.begin(Stage::Telling, 0)?;
        let chronicle = Simulator::record(&setting.world, chosen.profiles, chosen.seed)?;

        let mut telling_file = TellingFile::new(&chronicle, seed, setting.cast.size);
        let steps = tuned.iter().flat_map(|tuned| &tuned.history);
        telling_file.progress = steps.map(|step| (step.simulations, step.best, step.mean)).collect();
        let mut warnings = setting.warnings().to_vec();
        let uncast = cast_own_characters(&setting, &chronicle, &mut telling_file, &mut warnings)?;
        let mut run = Run::untold(Some(setting.clone()), chronicle, telling_file, theme, Edits::default());
        run.search_files = search_files(tuned.as_ref(), &chosen, &setting)?;
        (run.making, run.warnings) = (Some(Making { tuned, worlds_tried: chosen.tried, uncast }), warnings);
        earlier.into_iter().for_each(|earlier| run.take_over(earlier));
        run.tell(options.telling).map(|()| run)
    }
}

impl Run {
    fn take_over(&mut self, EarlierRun { folder, edits, telling_file }: EarlierRun) {
        let displaced =
            telling_file.and_then(|earlier| self.telling_file.succeed(earlier, &folder, &self.chronicle, &edits));
        if let Some(TellingFile { seed, history, .. }) = &displaced {
            if edits.history.is_none() && !edits.is_empty() {
                let fix = format!("add \"history\": \"{history}\" to tie them to the earlier one");
                self.warnings.push(Fault::new(format!(
                    "{EDITS_FILE} names no history, so it was applied to other people; {fix}"
                )));
            }
            let fix = "Generate that one here again, and its locks and rewordings come back";
            self.warnings.push(Fault::new(format!(
                "this is another history than the one that you worked on, whose seed was {seed}. {fix}"
            )));
        }
        (self.edits, self.unsaved.folder, self.unsaved.displaced) = (edits, folder.on_disk(""), displaced);
    }
}

/// Gives each of the writer's characters a life in `telling_file`. Returns why any has none.
fn cast_own_characters(
    setting: &Setting,
    chronicle: &Chronicle,
    telling_file: &mut TellingFile,
    warnings: &mut Vec<Fault>,
) -> Result<Vec<String>> {
    let names: Vec<_> = setting.characters.iter().map(|listed| listed.name.as_str()).collect();
    let mut uncast = Vec::new();
    for (listed, life) in setting.characters.iter().zip(casting(setting, chronicle)?) {
        match life {
            Ok(who) => {
                let (name, short, family) = (listed.name.clone(), listed.short.clone(), listed.family.clone());
                let mut own = AuthoredCharacter { who, name, pronouns: listed.pronouns.clone(), short, family };
                warnings.extend(own.settle_name(&names).map(Fault::new));
                telling_file.own.push(own);
            }
            Err(reason) => uncast.push(format!("{} was not cast: {reason}", listed.name)),
        }
    }
    Ok(uncast)
}

fn search_files(tuned: Option<&Tuned>, chosen: &ChosenWorld<'_>, setting: &Setting) -> Result<Vec<File>> {
    match tuned {
        Some(tuned) if tuned.profiles == chosen.profiles => tuned.files(&setting.world),
        // A runner-up made the world, and the winner's score is not its own.
        Some(tuned) => {
            Tuned { profiles: chosen.profiles.to_vec(), unseen: None, ..tuned.clone() }.files(&setting.world)
        }
        None => Ok(vec![tuning::profiles_file(chosen.profiles, &setting.world)]),
    }
}
