//! Asks for drafts until one passes, a bounded number of times, and counts how they fared.

use std::sync::atomic::{AtomicBool, Ordering};

use super::cache::TextCache;
use super::filter::{Draft, Rejection};
use crate::error::{Error, ErrorKind, Result};
use crate::random;

/// What became of the drafts so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    /// Texts that an earlier run had finished.
    pub reused: usize,
    pub passed: usize,
    pub invented: usize,
    pub left_out: usize,
    /// Empty or cut off.
    pub unfinished: usize,
}

/// The retry loop for drafts, with its cache and its counts.
pub(crate) struct Tries {
    /// The most drafts to ask for, for one text.
    pub limit: u32,
    pub seed: u64,
    pub kept: Option<TextCache>,
    pub interrupted: &'static AtomicBool,
    pub tally: Tally,
}

impl Tries {
    /// The first draft that `accept` lets through, or else why the last one failed.
    /// Seeds and the cache key come from `request`, so a text never depends on its quest's place in a list.
    pub(super) fn first_accepted(
        &mut self,
        request: &str,
        mut draft: impl FnMut(u64) -> Result<Draft>,
        accept: impl Fn(&str) -> Draft,
    ) -> Result<Draft> {
        let key = random::derive(0, request, 0);
        if let Some(text) = self.kept.iter().flat_map(|kept| kept.texts(key)).find_map(|text| accept(text).ok()) {
            self.tally.reused += 1;
            return Ok(Ok(text));
        }
        let mut rejection = Rejection::Empty;
        for attempt in 0..self.limit {
            stop_if(self.interrupted)?;
            let written = draft(draft_seed(self.seed, request, attempt))?;
            let written = written.and_then(|text| {
                if text.contains(char::is_alphanumeric) {
                    accept(&text).map(|accepted| (text, accepted))
                } else {
                    Err(Rejection::Empty)
                }
            });
            rejection = match written {
                Ok((text, accepted)) => {
                    self.tally.passed += 1;
                    self.kept.as_mut().map_or(Ok(()), |kept| kept.add(key, self.seed, text))?;
                    return Ok(Ok(accepted));
                }
                Err(Rejection::PromptTooLong) => return Ok(Err(Rejection::PromptTooLong)),
                Err(rejection) => rejection,
            };
            match rejection {
                Rejection::Invented(_) => self.tally.invented += 1,
                Rejection::LeftOut(_) => self.tally.left_out += 1,
                _ => self.tally.unfinished += 1,
            }
        }
        Ok(Err(rejection))
    }
}

pub(super) fn draft_seed(seed: u64, request: &str, attempt: u32) -> u64 {
    random::derive(seed, request, attempt.into())
}

pub(super) fn stop_if(interrupted: &AtomicBool) -> Result<()> {
    if interrupted.load(Ordering::Relaxed) {
        return Err(Error::new(
            ErrorKind::Interrupted,
            "Stopped. What is finished is kept: run the same command to go on.",
        ));
    }
    Ok(())
}
