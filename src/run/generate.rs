//! The main job: tune profiles for a setting, choose the best world that they give, and tell it.

use std::ops::ControlFlow;

use super::progress::{Progress, Reporter, Stage};
use super::{
    EDITS_FILE, GenerateOptions, Making, Run, StoredWorld, TellingFile, WORLD_FILE, choice, memory_warning, read_edits,
    telling,
};
use crate::error::{Fault, Result};
use crate::input::{Project, Source, sealed};
use crate::output::File;
use crate::setting::Setting;
use crate::story::Edits;
use crate::theme::Theme;
use crate::tuning::{self, Finder, Found, Tuned, Work, Worlds, remedy};
use crate::world::{Genome, Simulator};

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
    finder: Finder,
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
        let given = options.from.as_ref().map(|given| given.for_rules(&setting.world)).transpose()?;
        let theme = Theme::for_setting(setting, options.telling.theme.take())?;
        let search = tuning::Options { search: options.search, profiles: options.profiles, budget: options.budget };
        let finder = Finder::new(setting, search, given, seed)?;
        Ok(Self { setting: setting.clone(), seed, theme, options, finder, earlier: None })
    }

    /// What is worth knowing before the work: the setting's warnings, and whether the run will need much memory.
    pub fn warnings(&self) -> Vec<Fault> {
        let memory = memory_warning(&self.setting, self.options.telling.cast.unwrap_or(self.setting.cast.size));
        self.setting.warnings().iter().cloned().chain(memory).collect()
    }

    /// Makes the run to replace whatever is in `folder`: it takes over the edits and formats there and, if the history
    /// turns out the same, the locked sentences and rewordings.
    pub fn replacing(mut self, folder: &Project) -> Result<Self> {
        let (edits, telling_file) = (read_edits(folder)?, TellingFile::earlier(folder)?);
        self.earlier = Some(EarlierRun { folder: folder.clone(), edits, telling_file });
        Ok(self)
    }

    /// Does the work. `on_progress` is called after each world and each step of telling, by one thread at a time.
    /// Once it breaks, this soon fails with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    pub fn run(self, on_progress: impl FnMut(Progress) -> ControlFlow<()> + Send) -> Result<Run> {
        self.run_keeping(on_progress, &mut None)
    }

    /// The same. Once the search is over, its profiles are put in `searched`, to be saved if the rest should fail.
    pub(crate) fn run_keeping(
        self,
        on_progress: impl FnMut(Progress) -> ControlFlow<()> + Send,
        searched: &mut Option<File>,
    ) -> Result<Run> {
        let Self { setting, seed, theme, options, finder, earlier } = self;
        let reporter = Reporter::new(Box::new(on_progress));
        let count_world = || reporter.update(|progress| progress.done += 1);
        let worlds = Worlds::new(&setting, &reporter.stop).counted_by(&count_world);

        let budget = finder.budget;
        let found = finder.run(&worlds, &|work| match work {
            Work::Tuning(worlds) => reporter.begin(Stage::Tuning, worlds),
            Work::Searching(worlds) => reporter.begin(Stage::ChoosingWorld, worlds),
            Work::Led(best_score) => reporter.check(|progress| progress.best_score = best_score),
        })?;
        *searched = found.tuned.as_ref().map(|_| tuning::profiles_file(&found.route.genome, &setting.world));
        let seek_remedy = || {
            reporter.begin(Stage::SeekingAdvice, remedy::REMEDY_WORLDS)?;
            remedy::seek(&worlds, &found, seed)
        };
        let remedy = remedy::is_worth_seeking(&found, budget).then(seek_remedy).transpose()?;
        let mut warnings = [setting.warnings(), &worlds.warnings()].concat();
        // Simulators are as large as their worlds, and telling needs the room.
        drop(worlds);
        let after_step = || reporter.check(|progress| progress.done += 1);
        reporter.begin(Stage::Telling, 1 + telling::STEPS)?;
        let (route, mut simulator) = (choice::best_told(&found, &setting, &theme)?, Simulator::new(&setting.world));
        let chronicle = simulator.record(&setting.world, route)?;
        after_step()?;

        let mut telling_file = TellingFile::new(&chronicle, seed, setting.cast.size);
        let steps = found.tuned.iter().flat_map(|tuned| &tuned.history);
        telling_file.progress = steps.map(|step| (step.simulations, step.best, step.mean)).collect();
        telling_file.remedy = remedy.unwrap_or_default();
        let uncast = telling_file.cast_own(&setting, &chronicle, simulator.staged(), &mut warnings)?;
        let world = sealed::seal(&StoredWorld::new(&simulator, &chronicle, &setting.world));
        drop(simulator);
        let mut run = Run::untold(Some(setting.clone()), chronicle, telling_file, theme, Edits::default());
        run.world_file = Some(Source::new(WORLD_FILE, world));
        run.search_files = search_files(found.tuned.as_ref(), &route.genome, &setting)?;
        let Found { tuned, worlds_tried, .. } = found;
        (run.making, run.warnings) = (Some(Making { tuned, worlds_tried, uncast }), warnings);
        earlier.into_iter().for_each(|earlier| run.take_over(earlier));
        run.tell_in_steps(options.telling, &after_step).map(|()| run)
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

fn search_files(tuned: Option<&Tuned>, genome: &Genome, setting: &Setting) -> Result<Vec<File>> {
    match tuned {
        Some(tuned) if tuned.genome == *genome => tuned.files(&setting.world),
        // A runner-up made the world, and the winner's score is not its own.
        Some(tuned) => Tuned { genome: genome.clone(), unseen: None, ..tuned.clone() }.files(&setting.world),
        None => Ok(vec![tuning::profiles_file(genome, &setting.world)]),
    }
}
