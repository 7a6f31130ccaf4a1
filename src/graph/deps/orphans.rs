//! The files that nothing uses and that nothing is known to start.

use std::cell::LazyCell;

use super::{FileId, ImportGraph};
use crate::graph::resolve::Resolver;
use crate::lang::Language;
use crate::path::RepoPath;
use crate::snapshot::EntryKind;
use crate::summary::{self, Role};

/// Elsewhere a file is used without an import: by its package, the linker or an autoloader.
const ALWAYS_IMPORTED: &[&str] = &[
    "astro",
    "c-header",
    "css",
    "javascript",
    "python",
    "rust",
    "scss",
    "svelte",
    "tsx",
    "typescript",
    "vue",
];

/// Stems that tools and frameworks look for.
const FOUND_BY_NAME: &[&str] = &[
    "__init__",
    "__main__",
    "admin",
    "app",
    "apps",
    "asgi",
    "conf",
    "hooks.client",
    "hooks.server",
    "instrumentation",
    "main",
    "manage",
    "middleware",
    "noxfile",
    "service-worker",
    "settings",
    "setup",
    "urls",
    "wsgi",
];

/// Folders whose files are found by being there, or are run by hand.
const FOUND_BY_PLACE: &[&str] = &[
    "benches",
    "bin",
    "examples",
    "locale",
    "management",
    "migrations",
    "public",
    "scripts",
    "static",
    "templatetags",
];

impl ImportGraph<'_> {
    pub(super) fn orphans(&self, among: impl Iterator<Item = FileId>) -> Vec<FileId> {
        let resolver = Resolver::new(self.project);
        let is_unused = |&file: &FileId| self.node(file).is_some() && self.users(file).is_empty();
        let unused = among.filter(is_unused).filter(|&file| self.needs_a_user(file, &resolver));
        let mut orphans: Vec<_> = unused.collect();
        for config in self.project.listed().filter(|entry| may_name_files(&entry.path)) {
            let text = LazyCell::new(|| self.project.snapshot.text(config).ok().flatten());
            let is_named = |name: String| text.as_ref().is_some_and(|text| text.contains(&name));
            orphans.retain(|&file| !name_in(&config.path, self.path(file)).is_some_and(is_named));
        }
        orphans
    }

    fn needs_a_user(&self, file: FileId, resolver: &Resolver<'_>) -> bool {
        let entry = self.entry(file);
        let Ok(facts) = self.project.facts(entry) else { return false };
        let is_script = || {
            let Ok(Some(text)) = self.project.snapshot.text(entry) else { return true };
            text.starts_with("#!") && !text.starts_with("#![") || text.contains("\nif __name__ ==")
        };
        Language::of_path(&entry.path).is_some_and(|it| ALWAYS_IMPORTED.contains(&it.name))
            && entry.kind != EntryKind::Executable
            && summary::role(&entry.path, &facts) == Role::Source
            && !is_found_by_convention(&entry.path)
            && self.routes.of(&entry.path).is_none()
            && !resolver.is_entry_point(&entry.path)
            && !is_script()
    }
}

/// Configs load files by name, as a test runner's does its set-up file.
fn may_name_files(path: &RepoPath) -> bool {
    matches!(path.extension(), None | Some("cfg" | "ini" | "json" | "sh" | "toml" | "yaml" | "yml"))
        || path.stem().contains("config")
        || is_python_settings(path)
}

fn is_python_settings(path: &RepoPath) -> bool {
    path.extension() == Some("py") && (path.as_str().contains("settings") || path.stem() == "urls")
}

/// How `config` would spell `file`, if it could name it at all.
fn name_in(config: &RepoPath, file: &RepoPath) -> Option<String> {
    if is_python_settings(config) || config.name() == "pyproject.toml" {
        let package = file.directory().rsplit('/').next()?;
        return (file.extension() == Some("py")).then(|| format!("{package}.{}", file.stem()));
    }
    file.relative_to(config.directory()).map(str::to_owned)
}

fn is_found_by_convention(path: &RepoPath) -> bool {
    FOUND_BY_NAME.contains(&path.stem())
        || [".d", ".stories", ".story", ".bench"].iter().any(|end| path.stem().ends_with(end))
        || path.extension() == Some("pyi")
        || path.components().any(|name| FOUND_BY_PLACE.contains(&name) || name.starts_with('.'))
}
