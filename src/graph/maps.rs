//! The `.ai/` relationship maps.

use crate::path::RepoPath;
use crate::project::Project;
use crate::snapshot::Entry;

/// Every map that `sync` keeps, by its path.
pub(crate) fn render_all(_project: &Project) -> miette::Result<Vec<(RepoPath, String)>> {
    Ok(Vec::new())
}

/// Whether any map could differ after a file went from `old` to `new`. `None` is no file.
pub(crate) fn may_change(_project: &Project, _old: Option<&Entry>, _new: Option<&Entry>) -> bool {
    true
}
