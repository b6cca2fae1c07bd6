//! `bygones quest perplexity`.

use std::path::PathBuf;

use super::flags::StyleArgs;
use crate::cli::Terminal;
use crate::error::Result;

/// Measure how well a GPT-2 predicts each description from its outline (needs the `lm` feature)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bygones quest perplexity quests.json --model distilbert/distilgpt2")]
pub(super) struct Args {
    /// A file of quests, a run folder, or a .txt file of records as `quest format` prints them
    file: PathBuf,
    /// A GPT-2's folder or Hugging Face name
    #[arg(long, value_name = "NAME")]
    model: String,
    #[command(flatten)]
    style: StyleArgs,
}

#[cfg(not(feature = "lm"))]
pub(super) fn run(_: Args, _: &Terminal) -> Result<()> {
    Err(super::built_without_lm())
}

#[cfg(feature = "lm")]
pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    use crate::error::Error;
    use crate::quest::text::lm::{Model, read_records};
    use crate::store;

    let (mut records, outlines) = if args.file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt")) {
        (read_records(&store::current_folder().source(&args.file)?)?, Vec::new())
    } else {
        (Vec::new(), super::described_quests(&args.file)?.outlines)
    };
    if records.is_empty() && outlines.is_empty() {
        return Err(Error::in_file(args.file.display(), "holds no records"));
    }
    let model = Model::open(&args.model, &|note| terminal.note(note))?;
    let style = args.style.or(model.style()?);
    records.extend(outlines.iter().map(|outline| style.record(outline)));
    let progress = terminal.progress("Measuring", records.len() as u64);
    let mut quests = Vec::new();
    for (record, number) in records.iter().zip(1..) {
        let tokens = model.tokens(record, false)?;
        if tokens.was_cut {
            progress.suspend(|| {
                terminal.warn(format!("quest {number} is longer than the model's context, so only its end was read"))
            });
        }
        quests.push(model.perplexity(&tokens)?);
        progress.inc(1);
    }
    progress.finish_and_clear();
    let mean = quests.iter().sum::<f64>() / quests.len() as f64;
    terminal.result(&serde_json::json!({ "mean": mean, "quests": quests }), || {
        format!("Mean conditional perplexity of {} descriptions: {mean:.3}", quests.len())
    })
}
