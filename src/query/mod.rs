//! Short answers to a question about a project: the files, an overview, or the code itself.
//!
//! Nothing here is committed, so unlike an index an answer may depend on history.

mod find;
mod history;
mod index;
mod passages;
mod rank;
mod task;
mod terms;

pub(crate) use self::history::{Commit, History};
pub(crate) use self::task::Task;
use crate::facts::Facts;
use crate::project::{Progress, Project};
use crate::snapshot::Entry;
use crate::summary;

/// All that an answer is drawn from.
pub(crate) struct Search<'a> {
    pub project: &'a Project,
    pub history: History,
    pub progress: &'a dyn Progress,
}

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub(crate) enum Error {
    #[error("there is no word to search for")]
    #[diagnostic(help(
        "give a task or a name, such as \"retry failed uploads\" or `parse_header`"
    ))]
    EmptyTask,
}

impl<'a> Search<'a> {
    fn rank(&self, task: &Task, limit: usize) -> rank::Ranking<'a> {
        rank::rank(self.project, &self.history, task, limit, self.progress)
    }
}

/// A file's description, as its index has it.
pub(crate) fn description(project: &Project, entry: &Entry, facts: &Facts) -> String {
    let derived = || summary::describe_file(&entry.path, facts);
    written_description(project, entry).map_or_else(derived, str::to_owned)
}

fn written_description<'a>(_project: &'a Project, _entry: &Entry) -> Option<&'a str> {
    None
}

/// BM25's inverse document frequency, for something that `count` of `total` texts have.
fn rarity(count: usize, total: usize) -> f32 {
    ((total.saturating_sub(count) as f32 + 0.5) / (count as f32 + 0.5)).ln_1p()
}
