//! Reads users' files as people save them, and says where and how to mend what is wrong.
//! Knows nothing of the domain.

mod document;
mod lenient;
mod library;
mod source;
mod spelling;
pub(crate) mod table;
#[cfg(test)]
mod tests;

pub(crate) use document::Document;
pub(crate) use lenient::parse_number;
pub(crate) use library::Shelf;
pub(crate) use source::Source;
pub(crate) use spelling::{find_name, same_name, suggest, unknown};
