//! `lexi map`.

use super::arguments::text_or_standard_input;
use super::{Outcome, Ui};
use crate::answers::map::DEFAULT_BUDGET;
use crate::repo::MapOptions;

/// Show an overview within a token budget: commands, entry points, parts and central files
#[derive(clap::Args)]
pub struct Args {
    /// The most tokens that the overview may have
    #[arg(long, value_name = "TOKENS", default_value_t = DEFAULT_BUDGET)]
    budget: usize,

    /// Show the files that TASK concerns, not the most central ones; - reads TASK from stdin
    #[arg(long = "for", value_name = "TASK", allow_hyphen_values = true)]
    task: Option<String>,

    /// Report as JSON; the budget is for the text that it stands for
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, ui: &Ui) -> miette::Result<Outcome> {
    let task = args.task.map(|task| text_or_standard_input(task, ui)).transpose()?;
    let options = MapOptions { budget: args.budget, task: task.as_deref() };
    let map = super::repo(ui)?.map(&options)?;
    if args.json {
        ui.json(&map)?;
    } else {
        ui.write(map.text)?;
    }
    Ok(Outcome::Done)
}
