//! The describer that asks an OpenAI-compatible server, which can reword backstories too.

mod client;

use super::describer::{Brief, Describer};
use super::filter::{self, Draft, Rejection};
use super::tries::Tries;
use super::{Format, Style};
use crate::error::Result;
use client::Client;
pub(crate) use client::Connection;

const DESCRIBE: &str = "You write dialogue for a role-playing game. Given the outline of a quest, write what the \
    quest-giver says to the player: plain prose in the first person, at most 150 words, calling the player \"you\". \
    Keep to the outline's facts, and add no names or numbers of your own. Reply with the speech alone.";

const POLISH: &str = "You edit character backstories. Reword the passage so that it reads well, at about the same \
    length and in the same person and tense. Keep every fact, name, number and family tie, and add none. Reply with \
    the passage alone.";

pub(crate) struct Server {
    client: Client,
    style: Style,
}

impl Server {
    /// The format that chat models read most easily.
    pub const DEFAULT_STYLE: Style = Style { format: Format::Simple, placeholders: false };

    /// Checks the address and key. Nothing is sent yet.
    pub fn new(connection: Connection, style: Style) -> Result<Self> {
        Ok(Self { client: Client::new(connection)?, style })
    }

    pub fn name(&self) -> &str {
        &self.client.name
    }

    /// Whether the key would cross a network unencrypted.
    pub fn exposes_key(&self) -> bool {
        self.client.exposes_key()
    }

    /// `text` reworded, with every one of `names` that it held and no new names or figures.
    pub fn polish(&mut self, text: &str, names: &[&str], tries: &mut Tries) -> Result<Draft> {
        let names: Vec<&str> = names.iter().copied().filter(|name| filter::has_word(text, name)).collect();
        let message = format!("{}Passage:\n{text}", must_mention(&names));
        let accept = |draft: &str| {
            filter::invents_nothing(draft, text)?;
            match names.iter().find(|name| !filter::has_word(draft, name)) {
                Some(name) => Err(Rejection::LeftOut((*name).to_owned())),
                None => Ok(draft.to_owned()),
            }
        };
        let request = self.client.request(POLISH, &message);
        tries.first_accepted(&request, |seed| self.client.chat(POLISH, &message, seed), accept)
    }

    fn message(&self, brief: &Brief) -> String {
        let hidden = self.style.placeholders;
        let slots = brief.table.slots().iter();
        let names: Vec<&str> = slots.map(|slot| if hidden { &slot.token } else { &slot.text }.as_str()).collect();
        let own_text = brief.own_text.map(|text| if hidden { brief.table.hide(text) } else { text.to_owned() });
        let own_text = own_text.map(|text| format!("A first draft of the speech:\n{text}\n\n")).unwrap_or_default();
        let prompt = self.style.record(brief.outline).prompt;
        let opening = self.style.format.brackets().0;
        let outline = prompt.strip_suffix(opening).unwrap_or(&prompt).trim_end();
        format!("{outline}\n\n{own_text}{}Now speak as the quest-giver, to the player.", must_mention(&names))
    }
}

fn must_mention(names: &[&str]) -> String {
    if names.is_empty() {
        String::new()
    } else {
        format!("Use each of these exactly as written: {}.\n\n", names.join("; "))
    }
}

impl Describer for Server {
    fn model(&self) -> Option<&str> {
        Some(self.name())
    }

    fn request(&self, brief: &Brief) -> String {
        self.client.request(DESCRIBE, &self.message(brief))
    }

    fn draft(&mut self, brief: &Brief, seed: u64) -> Result<Draft> {
        let message = self.message(brief);
        let draft = self.client.chat(DESCRIBE, &message, seed)?;
        let source = brief.table.restore(&message);
        Ok(draft.and_then(|text| filter::invents_nothing(&brief.table.restore(&text), &source).map(|()| text)))
    }
}

/// Has a server reword passages.
pub(crate) struct Polisher {
    pub server: Server,
    pub tries: Tries,
}

impl Polisher {
    /// `text` reworded with all of its `names` still in it, or `None` if every try was rejected.
    pub fn polish(&mut self, text: &str, names: &[&str]) -> Result<Option<String>> {
        Ok(self.server.polish(text, names, &mut self.tries)?.ok())
    }

    /// The model's name, with which reworded text is labelled.
    pub fn model(&self) -> &str {
        self.server.name()
    }
}
