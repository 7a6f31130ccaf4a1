//! From an import to the files that it names.

use crate::lang::Import;
use crate::path::RepoPath;
use crate::project::Project;

/// Shared between threads; it reads manifests and configs once, when first needed.
pub(crate) struct Resolver<'a> {
    project: &'a Project,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Resolution {
    /// Several for a glob, a Go package or `from . import a, b`.
    Files(Vec<RepoPath>),
    /// A third-party package, by the name that its manifest would list.
    Package(String),
    /// Part of the language or its runtime.
    Builtin,
    Unresolved,
}

impl<'a> Resolver<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// What `import` names, in the file `from` whose outline is of `language`.
    pub fn resolve(&self, _from: &RepoPath, _language: &str, _import: &Import) -> Resolution {
        Resolution::Unresolved
    }
}

/// Whether the content of the file at `path` steers resolution, as a manifest's or tsconfig's does.
pub(crate) fn is_configuration(_path: &RepoPath) -> bool {
    true
}
