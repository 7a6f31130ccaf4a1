//! The files that a command's path arguments name, and standard input.

use std::io::{self, Read};
use std::path::PathBuf;

use miette::miette;

use crate::config::Treatment;
use crate::disk::{self, DiskError};
use crate::project::Project;
use crate::snapshot::{Entry, EntryKind};
use crate::workspace::Workspace;

/// What messages call it in place of a path.
pub const STANDARD_INPUT: &str = "standard input";

#[derive(Default)]
pub struct Files<'a> {
    /// Sorted by path, each once.
    pub entries: Vec<&'a Entry>,
    /// Files that are ignored or elsewhere, with their content.
    pub loose: Vec<(PathBuf, Vec<u8>)>,
}

/// A file always counts. A folder stands for the files in it that are treated as it is, so a
/// collapsed or excluded tree is left out unless it is named.
pub fn files<'a>(
    workspace: &Workspace,
    project: &'a Project,
    paths: &[PathBuf],
) -> miette::Result<Files<'a>> {
    let mut files = Files::default();
    for argument in paths {
        let located = workspace.locate(argument);
        if let Ok(path) = &located {
            if let Some(entry) = project.snapshot.get(path.as_str()) {
                files.entries.push(entry);
                continue;
            }
            let below = project.snapshot.below(path.as_str());
            if !below.is_empty() || path.is_root() {
                let named = project.scope.treat_directory(path);
                let is_wanted = |treatment| treatment == named || treatment == Treatment::Listed;
                let treated =
                    project.scope.treat_all(below).filter(|(_, treatment)| is_wanted(*treatment));
                files.entries.extend(treated.map(|(entry, _)| entry));
                continue;
            }
        }
        if argument.is_dir() {
            let path = located?;
            return Err(miette!(
                help = "name its files one by one",
                "{path} holds no file that git would track"
            ));
        }
        let bytes =
            disk::read(argument, EntryKind::File).map_err(DiskError::on("read", argument))?;
        files.loose.push((argument.clone(), bytes));
    }
    files.entries.sort_by_key(|entry| &entry.path);
    files.entries.dedup();
    Ok(files)
}

pub fn read_standard_input() -> Result<Vec<u8>, DiskError> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(DiskError::on("read", STANDARD_INPUT.as_ref()))?;
    Ok(bytes)
}
