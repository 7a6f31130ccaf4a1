//! Whether one file's change can show in a map, so that most commits need not build any.
//!
//! Every answer may assume that no other file has changed in a way that counts: that file's own
//! answer would bring the maps up to date.

use super::module::{Module, language_of, web_language};
use super::packages::{MANIFEST, Packages};
use crate::config::{CONFIG_FILE, IGNORE_FILE, Scope, Treatment};
use crate::graph::resolve::{Resolution, Resolver, is_configuration};
use crate::path::RepoPath;
use crate::project::Project;
use crate::snapshot::{Entry, ReadError};

/// Whether any map could differ after a file went from `old` to `new`. `None` is no file.
pub(crate) fn may_change(project: &Project, old: Option<&Entry>, new: Option<&Entry>) -> bool {
    let Some(path) = old.or(new).map(|entry| &entry.path) else { return false };
    if path.as_str() == CONFIG_FILE || path.name() == IGNORE_FILE {
        return true;
    }
    if project.config.graph.formats.is_empty() || Scope::is_output(path) {
        return false;
    }
    let decide = || {
        let counts = match (old.filter(|it| it.is_file()), new.filter(|it| it.is_file())) {
            // It may have been the last front-end package.
            _ if path.name() == MANIFEST => return Ok(true),
            _ if is_configuration(path) => true,
            (Some(old), Some(new)) => has_other_module(project, old, new)?,
            _ => may_be_found(project, path),
        };
        let framework = project.config.graph.framework;
        Ok::<_, ReadError>(counts && Packages::load(project, framework)?.has_front_end())
    };
    decide().unwrap_or(true)
}

/// Whether the mere presence of a file matters: as a source, or by standing in the way of one.
fn may_be_found(project: &Project, path: &RepoPath) -> bool {
    if web_language(path).is_some() || matches!(path.extension(), None | Some("json" | "styl")) {
        return true;
    }
    // `./logo.svg` means `logo.svg.ts` or `logo.svg/index.ts` only where there is no `logo.svg`.
    let is_alike = |name: &str| name.starts_with(path.name());
    let paths = project.snapshot.entries().iter().map(|entry| &entry.path);
    let mut alike = paths.filter(|other| other.as_str().contains(path.name()));
    alike.any(|other| other.components().any(is_alike) && web_language(other).is_some())
}

fn has_other_module(project: &Project, old: &Entry, new: &Entry) -> Result<bool, ReadError> {
    let path = &new.path;
    if web_language(path).is_none() || project.scope.treat(path) != Treatment::Listed {
        return Ok(false);
    }
    let packages = Packages::around(project, path)?;
    let package = packages.of(path);
    let Some(language) = language_of(path, package) else { return Ok(false) };
    let module = |entry| {
        let facts = project.facts(entry)?;
        Ok(facts.outline().map(|it| Module::new(it, package)).unwrap_or_default())
    };
    let (mut old, new) = (module(old)?, module(new)?);

    // What is taken from a third party shows nowhere, and a body often changes it: `React.useId()`.
    let resolver = Resolver::new(project);
    for (old, new) in old.imports.iter_mut().zip(&new.imports) {
        if old != new
            && (old.kind, &old.specifier) == (new.kind, &new.specifier)
            && !new.specifier.starts_with(['.', '#'])
            && matches!(
                resolver.resolve(path, language, new),
                Resolution::Package(_) | Resolution::Builtin
            )
        {
            old.clone_from(new);
        }
    }
    Ok(old != new)
}
