//! `lexi map`.

use super::{Outcome, Ui};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _ui: &Ui) -> miette::Result<Outcome> {
    miette::bail!("this command is not built yet")
}
