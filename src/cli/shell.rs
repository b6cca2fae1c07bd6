//! Commands for the user to paste into a shell.

use std::path::Path;

/// `bygones` with these arguments.
pub(super) fn command_line(arguments: impl IntoIterator<Item = String>) -> String {
    arguments.into_iter().fold("bygones".to_owned(), |line, word| format!("{line} {}", quoted(&word)))
}

/// `path` as an argument that cannot be taken for a flag.
pub(super) fn path_argument(path: &Path) -> String {
    let path = path.to_string_lossy();
    if path.starts_with('-') { format!("./{path}") } else { path.into_owned() }
}

pub(super) fn quoted_path(path: &Path) -> String {
    quoted(&path_argument(path))
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
