//! `bygones schema`: JSON Schemas, for completion in editors.

use clap::ValueEnum;
use schemars::{Schema, SchemaGenerator, schema_for};
use serde_json::{Map, Value, json};

use super::Terminal;
use crate::error::Result;
use crate::output::FORMAT_VERSION;
use crate::{chronicle, director, experiment, quest, setting, sift, story, tuning};

/// Print the JSON Schema of a kind of file, which gives completion and checks in your editor
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bygones schema setting > setting.schema.json\n\n\
    Then begin a setting with: { \"$schema\": \"./setting.schema.json\",")]
pub(super) struct Args {
    /// The kind of file [default: all of them, in one object]
    #[arg(ignore_case = true)]
    kind: Option<Kind>,
}

/// A kind of JSON file.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Kind {
    Setting,
    Archetype,
    Theme,
    Edits,
    Profiles,
    Plan,
    Vocabulary,
    Pool,
    Quests,
    Cast,
    Save,
}

impl Kind {
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub fn schema(self) -> Value {
        let mut schema = match self {
            Self::Setting => schema_for!(setting::SettingFile),
            Self::Archetype => schema_for!(sift::Written),
            Self::Theme => theme_schema(),
            Self::Edits => schema_for!(story::Edits),
            Self::Profiles => tuning::profiles_schema(),
            Self::Plan => schema_for!(experiment::PlanFile),
            Self::Vocabulary => schema_for!(chronicle::log::VocabularyFile),
            Self::Pool => schema_for!(director::PoolFile),
            Self::Quests => schema_for!(Vec<quest::outline::Outline>),
            Self::Cast => schema_for!(story::cast::Cast),
            Self::Save => schema_for!(director::Save),
        }
        .to_value();
        // The reader takes these two from every file before its own fields.
        if let Some(fields) = schema.get_mut("properties").and_then(Value::as_object_mut) {
            fields.entry("$schema").or_insert(json!({ "type": "string" }));
            fields.entry("version").or_insert(json!({ "type": "integer", "minimum": 1, "maximum": FORMAT_VERSION }));
        }
        schema
    }
}

/// A theme holds its kinds of quest unread, so their schema comes from the module that reads them.
fn theme_schema() -> Schema {
    let mut generator = SchemaGenerator::default();
    let kind = generator.subschema_for::<Option<quest::hooks::WrittenKind>>();
    let mut schema = generator.into_root_schema_for::<story::theme::ThemeFile>();
    if let Some(quests) = schema.pointer_mut("/properties/quests") {
        quests["additionalProperties"] = kind.to_value();
    }
    schema
}

pub(super) fn run(args: Args, terminal: &Terminal) -> Result<()> {
    let all = || Kind::value_variants().iter().map(|kind| (kind.name(), kind.schema())).collect::<Map<_, _>>().into();
    terminal.print_json(&args.kind.map_or_else(all, Kind::schema))
}
