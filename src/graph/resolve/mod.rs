//! From an import to the files that it names: one file a language.
//!
//! Only the snapshot is consulted, so the answer is the same with nothing installed or built.

mod files;
mod go;
mod include;
mod javascript;
mod jvm;
mod php;
mod python;
mod rust;
mod script;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use self::files::Files;
pub(crate) use self::javascript::nuxt_component_name;
use crate::lang::{Import, Language};
use crate::path::RepoPath;
use crate::project::Project;

/// No real specifier is longer, and some look-ups take time quadratic in its length.
const MAX_SPECIFIER_BYTES: usize = 1024;

/// Shared between threads; it reads manifests and configs once, when first needed.
///
/// No initialiser may use rayon: a thread that stole work there could wait on its own lock.
pub(crate) struct Resolver<'a> {
    files: Files<'a>,
    go: OnceLock<go::Modules>,
    javascript: OnceLock<javascript::Modules>,
    jvm: OnceLock<jvm::Packages>,
    php: OnceLock<php::Autoload>,
    python: OnceLock<python::Projects>,
    rust: OnceLock<rust::Crates>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Resolution {
    /// Several for a glob, a Go package, `from . import a, b` or a script with its `.d.ts`, the
    /// main one first. None where the import names only its own file, or a glob matches nothing.
    Files(Vec<RepoPath>),
    /// A third-party package, by the name that its manifest would list.
    Package(String),
    /// Part of the language or its runtime.
    Builtin,
    Unresolved,
}

impl<'a> Resolver<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            files: Files::new(project),
            go: OnceLock::new(),
            javascript: OnceLock::new(),
            jvm: OnceLock::new(),
            php: OnceLock::new(),
            python: OnceLock::new(),
            rust: OnceLock::new(),
        }
    }

    /// What `import` names, in the file `from` whose outline is of `language`.
    pub fn resolve(&self, from: &RepoPath, language: &str, import: &Import) -> Resolution {
        let files = &self.files;
        let mut resolution = match language {
            _ if import.specifier.starts_with("data:") => Resolution::Builtin,
            _ if import.specifier.len() > MAX_SPECIFIER_BYTES => Resolution::Unresolved,
            "c" | "c-header" | "cpp" => include::resolve(files, from, import),
            "go" => self.go.get_or_init(|| go::Modules::new(files)).resolve(files, from, import),
            "java" | "kotlin" => {
                self.jvm.get_or_init(|| jvm::Packages::new(files)).resolve(from, import)
            }
            "php" => {
                self.php.get_or_init(|| php::Autoload::new(files)).resolve(files, from, import)
            }
            "python" => {
                let projects = self.python.get_or_init(|| python::Projects::new(files));
                projects.resolve(files, from, import)
            }
            "ruby" => script::resolve_ruby(files, from, import),
            "rust" => {
                self.rust.get_or_init(|| rust::Crates::new(files)).resolve(files, from, import)
            }
            "shell" => script::sourced(files, from, &import.specifier).into(),
            _ if is_web(language) => {
                let modules = self.javascript.get_or_init(|| javascript::Modules::new(files));
                modules.resolve(files, from, import)
            }
            _ => Resolution::Unresolved,
        };
        if let Resolution::Files(paths) = &mut resolution {
            let mut seen = rustc_hash::FxHashSet::default();
            let is_alone = paths.len() == 1;
            paths.retain(|path| path != from && (is_alone || seen.insert(path.clone())));
        }
        resolution
    }

    /// Whether a manifest, or Cargo's layout, has something outside the code start at `path`.
    pub fn is_entry_point(&self, path: &RepoPath) -> bool {
        let files = &self.files;
        match Language::of_path(path).map(|language| language.name) {
            Some("rust") => self.rust.get_or_init(|| rust::Crates::new(files)).is_root(path),
            Some(language) if is_web(language) => {
                let modules = self.javascript.get_or_init(|| javascript::Modules::new(files));
                modules.is_entry_point(files, path)
            }
            _ => false,
        }
    }
}

impl From<Option<RepoPath>> for Resolution {
    fn from(file: Option<RepoPath>) -> Self {
        file.map_or(Self::Unresolved, |file| Self::Files(vec![file]))
    }
}

/// Whether `language` has imports that name files. C# and Swift import namespaces and modules.
pub(crate) fn resolves(language: &str) -> bool {
    is_web(language)
        || matches!(language, "c" | "c-header" | "cpp" | "go" | "java" | "kotlin" | "php")
        || matches!(language, "python" | "ruby" | "rust" | "shell")
}

/// Whether the content of the file at `path` steers resolution, as a manifest's or tsconfig's does.
///
/// These files, the list of paths and [`declares_modules`] are all that does.
pub(crate) fn is_configuration(path: &RepoPath) -> bool {
    matches!(path.name(), "Cargo.toml" | "go.mod" | "composer.json" | "composer.lock")
        || javascript::is_configuration(path)
}

/// Whether the file's content steers the resolution of imports in other such files.
pub(crate) fn declares_modules(path: &RepoPath) -> bool {
    matches!(path.extension(), Some("rs" | "java" | "kt" | "kts" | "php"))
}

fn is_web(language: &str) -> bool {
    matches!(
        language,
        "javascript" | "typescript" | "tsx" | "vue" | "svelte" | "astro" | "css" | "scss" | "html"
    )
}
