//! What has happened since a run was generated, as Markdown: once for the game master, and once for the players.

use super::pages::escape;
use crate::cast::{Cast, News};
use crate::english::capitalised;
use crate::output::File;

pub(crate) const FILES: [&str; 2] = ["news.md", "news-for-players.md"];

pub(crate) fn files(cast: &Cast, news: &[News]) -> [File; 2] {
    [(FILES[0], true), (FILES[1], false)].map(|(name, with_secrets)| {
        let items: Vec<_> =
            news.iter().map(|item| &item.evidence).filter(|item| with_secrets || !item.secret).collect();
        let mut text =
            format!("# News from {}\n\nAs things stand: {}.\n", escape(&cast.title), escape(&cast.today.text));
        for day in items.chunk_by(|first, second| first.date == second.date) {
            text += &format!("\n## {}\n\n", escape(&capitalised(&day[0].date.text)));
            for item in day {
                text += &format!("- {}{}\n", if item.secret { "**Secret:** " } else { "" }, escape(&item.wording.text));
            }
        }
        File::new(name, text)
    })
}
