//! Writing maps without losing a file of the user's.

use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_128;

use crate::cli::Ui;
use crate::disk::{self, DiskError};
use crate::graph::maps;
use crate::path::RepoPath;
use crate::project::Project;
use crate::sync::{Keeper, State};
use crate::workspace::Workspace;

pub const DIAGRAM_FILE: &str = "component-usage.mmd";

/// A file to write: `path` below `base`.
pub struct Output {
    pub base: PathBuf,
    pub path: RepoPath,
    /// How the user knows it.
    pub shown: String,
    pub text: String,
}

/// Keeps a copy of any content that is neither in git nor known to be lexi's, as `sync` does.
pub fn write_in_place(
    outputs: &[Output],
    workspace: &Workspace,
    project: &Project,
    ui: &Ui,
) -> miette::Result<()> {
    let _lock = workspace.lock()?;
    let state = State::load(workspace);
    let keeper = Keeper::new(workspace, &project.snapshot, state.as_ref());
    // The state knows only what `sync` wrote, so the cache remembers what this command did.
    let written = workspace.store(&project.snapshot);
    for output in outputs {
        let is_known =
            output.existing().is_some_and(|bytes| written.get(xxh3_128(&bytes)).is_some());
        if !is_known && let Some(kept) = keeper.keep(&output.path, Some(&output.text))? {
            ui.alert(kept);
        }
        output.write()?;
        written.put(xxh3_128(output.text.as_bytes()), b"map");
    }
    Ok(())
}

/// Writes all of `outputs`, or none if one would replace something other than a map.
pub fn write_elsewhere(outputs: &[Output]) -> miette::Result<()> {
    outputs.iter().try_for_each(Output::check_replaceable)?;
    Ok(outputs.iter().try_for_each(Output::write)?)
}

impl Output {
    fn existing(&self) -> Option<Vec<u8>> {
        let file = self.path.under(&self.base);
        file.symlink_metadata().ok().filter(|found| found.is_file())?;
        std::fs::read(file).ok()
    }

    /// `index.json` in particular may be a file of the user's.
    fn check_replaceable(&self) -> miette::Result<()> {
        let is_ours = |bytes: Vec<u8>| {
            let text = String::from_utf8_lossy(&bytes);
            match self.path.name() {
                DIAGRAM_FILE => text.starts_with("flowchart LR"),
                name => maps::is_well_formed(name, &text),
            }
        };
        let is_absent = self.path.under(&self.base).symlink_metadata().is_err();
        miette::ensure!(
            is_absent || self.existing().is_some_and(is_ours),
            help = "move or delete it, or choose another folder with `--out`",
            "{} is not a map that lexi wrote, so nothing was written",
            self.shown
        );
        Ok(())
    }

    fn write(&self) -> Result<(), DiskError> {
        if self.existing().is_some_and(|bytes| bytes == self.text.as_bytes()) {
            return Ok(());
        }
        std::fs::create_dir_all(&self.base).map_err(DiskError::on("create", &self.base))?;
        disk::write(&self.base, &self.path, self.text.as_bytes())
    }
}
