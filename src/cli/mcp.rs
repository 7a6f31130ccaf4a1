//! `lexi mcp`.

use std::io::IsTerminal;

use super::{Outcome, Ui};

/// Serve find, pack, map, indexes, outlines, source, deps, refs, routes and diff over MCP on stdio
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, ui: &Ui) -> miette::Result<Outcome> {
    let root = super::repo(ui)?.root().to_owned();
    if std::io::stdin().is_terminal() {
        ui.hint("this command is for an MCP client to start; it now waits for one on stdin");
    }
    crate::mcp::serve(root)?;
    Ok(Outcome::Done)
}
