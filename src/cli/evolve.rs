//! `bygones evolve`.

use super::Terminal;
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args, _: &Terminal) -> Result<()> {
    Err(Error::failed("this command is not built yet"))
}
