//! JavaScript, TypeScript, components, style sheets and HTML.
//!
//! oxc_resolver reads tsconfigs and probes for files. What it would learn from `node_modules` or a
//! build comes from `aliases`, `frameworks` and `exports` here.

mod aliases;
mod exports;
mod frameworks;
mod glob;
#[cfg(test)]
mod tests;
mod tree;

use std::cell::OnceCell;
use std::sync::Arc;

use oxc_resolver::{ResolveError, ResolveOptions, ResolverGeneric, TsConfig, TsconfigDiscovery};

use self::aliases::Aliases;
use self::frameworks::Frameworks;
use self::tree::{Paths, Tree};
use super::Resolution;
use crate::code::files::{Files, joined, upwards};
use crate::code::packages::{Packages, npm};
use crate::lang::{Import, ImportKind};
use crate::path::RepoPath;

const EXTENSIONS: &[&str] = &[
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".d.ts",
    ".mjs",
    ".mts",
    ".cjs",
    ".cts",
    ".vue",
    ".svelte",
    ".json",
    ".web.tsx",
    ".web.ts",
    ".web.js",
    ".native.tsx",
    ".native.ts",
    ".native.js",
    ".ios.tsx",
    ".ios.ts",
    ".ios.js",
];

/// What TypeScript tries for each extension that it emits.
const SOURCES: &[(&str, &[&str])] = &[
    (".js", &[".ts", ".tsx", ".js", ".jsx", ".d.ts"]),
    (".jsx", &[".tsx", ".ts", ".jsx", ".d.ts"]),
    (".mjs", &[".mts", ".mjs", ".d.mts"]),
    (".cjs", &[".cts", ".cjs", ".d.cts"]),
];

const STYLE_EXTENSIONS: &[&str] = &["scss", "sass", "less", "css", "pcss", "styl"];

pub(super) struct Modules {
    oxc: ResolverGeneric<Tree>,
    aliases: Aliases,
    frameworks: Frameworks,
}

/// The tsconfigs that apply to one file, found for the first of its imports that needs them.
pub(super) type Tsconfigs = OnceCell<Vec<Arc<TsConfig>>>;

/// The look-ups for one import.
#[derive(Clone, Copy)]
struct Search<'a> {
    modules: &'a Modules,
    files: &'a Files<'a>,
    npm: npm::Reader<'a>,
    from: &'a RepoPath,
    tsconfigs: &'a Tsconfigs,
    /// In a style sheet or a page, a bare name is relative first.
    is_url: bool,
}

impl Modules {
    pub fn new(packages: &Packages<'_>) -> Self {
        let (files, npm) = (&packages.files, packages.npm());
        let paths = Paths::new(files);
        let owned = |words: &[&str]| words.iter().map(ToString::to_string).collect::<Vec<_>>();
        let (aliases, frameworks) = (Aliases::new(&paths, npm), Frameworks::new(&paths));
        let options = ResolveOptions {
            tsconfig: Some(TsconfigDiscovery::Auto),
            extensions: owned(EXTENSIONS),
            extension_alias: SOURCES
                .iter()
                .map(|(to, from)| (to.to_string(), owned(from)))
                .collect(),
            main_fields: owned(&["source", "module", "main", "types"]),
            builtin_modules: true,
            node_path: false,
            ..ResolveOptions::default()
        };
        let oxc = ResolverGeneric::new_with_file_system(Tree::new(files, paths, npm), options);
        Self { oxc, aliases, frameworks }
    }

    pub fn resolve(
        &self,
        packages: &Packages<'_>,
        from: &RepoPath,
        tsconfigs: &Tsconfigs,
        import: &Import,
    ) -> Resolution {
        let is_url = import.kind == ImportKind::File || is_style(from);
        let search = Search { is_url, ..self.search(packages, from, tsconfigs) };
        if import.kind == ImportKind::Glob {
            return glob::resolve(search, import);
        }
        let mut resolution = search.specifier(without_loaders(&import.specifier), import);
        if let Resolution::Files(found) = &mut resolution
            && let [script] = found.as_slice()
            && search.is_typescript()
        {
            found.extend(declarations_of(search.files, script));
        }
        resolution
    }

    pub fn is_entry_point(&self, packages: &Packages<'_>, path: &RepoPath) -> bool {
        exports::is_entry_point(self.search(packages, path, &Tsconfigs::new()))
    }

    fn search<'a>(
        &'a self,
        packages: &'a Packages<'a>,
        from: &'a RepoPath,
        tsconfigs: &'a Tsconfigs,
    ) -> Search<'a> {
        Search {
            modules: self,
            files: &packages.files,
            npm: packages.npm(),
            from,
            tsconfigs,
            is_url: false,
        }
    }
}

impl<'a> Search<'a> {
    fn specifier(self, specifier: &str, import: &Import) -> Resolution {
        if specifier.starts_with("//") {
            return Resolution::Builtin;
        }
        if is_relative(specifier) {
            return match self.relative(specifier) {
                None if frameworks::is_generated(specifier) => Resolution::Builtin,
                found => found.into(),
            };
        }
        let beside = || self.is_url.then(|| self.file(self.from.directory(), specifier))?;
        let aliased = || self.mapped(specifier).iter().find_map(|path| self.file("", path));
        if let Some(file) = beside().filter(|_| !specifier.starts_with('/')).or_else(aliased) {
            return Some(file).into();
        }
        if let Some(provided) = self.modules.frameworks.provided(self, specifier, import) {
            return provided;
        }
        match self.modules.aliases.renamed(self, specifier) {
            Some(other) => self.package(&other),
            None => self.package(specifier),
        }
    }

    fn relative(self, specifier: &str) -> Option<RepoPath> {
        self.file(self.from.directory(), specifier).or_else(|| {
            // Slower, since it finds the tsconfig, but that may have `rootDirs`.
            let found =
                self.modules.oxc.resolve_file(tree::absolute(self.from.as_str()), specifier);
            self.files.at("", &tree::relative(found.ok()?.path())?)
        })
    }

    /// The repository paths that configs and conventions give for `specifier`, best first.
    fn mapped(self, specifier: &str) -> Vec<String> {
        let mut paths = Vec::new();
        for tsconfig in self.tsconfigs() {
            let mapped = tsconfig.resolve_path_alias_or_base_url(specifier);
            paths.extend(mapped.iter().filter_map(|path| tree::relative(path)));
        }
        paths.extend(self.modules.aliases.mapped(self, specifier));
        paths.extend(self.modules.frameworks.mapped(self.from, specifier));
        if specifier.starts_with('/') {
            // From a web root, which is somewhere between the file and its package.
            let package = self.package_folder();
            let folders = upwards(self.from.directory()).take_while(|f| f.len() >= package.len());
            let served = ["", "public", "static"].map(|folder| format!("{folder}{specifier}"));
            paths.extend(folders.flat_map(|f| served.iter().filter_map(|path| joined(f, path))));
        }
        paths
    }

    /// A style sheet or script that no `include` lists goes by the TypeScript beside it too.
    fn tsconfigs(self) -> &'a [Arc<TsConfig>] {
        self.tsconfigs.get_or_init(|| {
            let own = tree::absolute(self.from.as_str());
            let beside = (!self.is_typescript()).then(|| own.with_extension("ts"));
            let paths = std::iter::once(own).chain(beside);
            paths.filter_map(|path| self.modules.oxc.find_tsconfig(path).ok()?).collect()
        })
    }

    fn package(self, specifier: &str) -> Resolution {
        if let Some((scheme, rest)) = specifier.split_once(':') {
            return match (scheme, npm::split(rest.trim_start_matches('/'))) {
                ("npm" | "jsr", Some((name, _))) => Resolution::Package(exports::unversioned(name)),
                _ => Resolution::Builtin,
            };
        }
        if specifier.starts_with('#') {
            return exports::private_import(self, specifier);
        }
        // Webpack's style loaders mark a package with a tilde.
        let bare = specifier.strip_prefix('~').filter(|_| self.is_url).unwrap_or(specifier);
        let Some((name, subpath)) = npm::split(bare) else { return Resolution::Unresolved };
        if let Some(found) = exports::local(self, name, subpath) {
            return found;
        }
        if self.declaration(name).is_some() {
            return Resolution::Package(name.to_owned());
        }
        let as_module = self.modules.oxc.resolve(tree::absolute(""), bare);
        let is_page = self.from.extension().is_some_and(|extension| extension.starts_with("htm"));
        let is_missing_file = self.is_url && (is_page || subpath.is_empty() && name.contains('.'));
        match as_module {
            Err(ResolveError::Builtin { .. }) if !self.is_url => Resolution::Builtin,
            _ if is_missing_file || self.is_alias(bare) => Resolution::Unresolved,
            _ => Resolution::Package(name.to_owned()),
        }
    }

    /// Whether a config claims `specifier`, so that it is a broken import and not a package.
    fn is_alias(self, specifier: &str) -> bool {
        let claims = |key: &String| match key.split_once('*') {
            Some((prefix, _)) => !prefix.is_empty() && specifier.starts_with(prefix),
            None => key == specifier,
        };
        let mut tsconfigs = self.tsconfigs().iter();
        tsconfigs.any(|t| t.compiler_options.paths.as_ref().is_some_and(|p| p.keys().any(claims)))
    }

    /// The file that `relative` means in `folder`, with an extension or an index if need be.
    fn file(self, folder: &str, relative: &str) -> Option<RepoPath> {
        let path = joined(folder, relative)?;
        let is_folder = matches!(relative.rsplit('/').next(), Some("" | "." | ".."));
        let may_be_emitted = SOURCES.iter().any(|(emitted, _)| path.ends_with(emitted));
        let exact = self.files.target(&path).filter(|_| !(may_be_emitted && self.is_typescript()));
        let exact = exact.map(|entry| entry.path.clone());
        let style = || self.is_url.then(|| self.style_sheet(&path))?;
        // Most imports only leave out an extension, which is found far sooner without oxc.
        let with_extension = || {
            let is_plain = !(is_folder || may_be_emitted || is_style(self.from));
            let mut paths = EXTENSIONS.iter().take_while(|_| is_plain);
            let found =
                paths.find_map(|extension| self.files.regular(&[&path, *extension].concat()));
            found.filter(|file| !npm::is_installed(file)).cloned()
        };
        exact.or_else(style).or_else(with_extension).or_else(|| {
            let (folder, name) = match path.rsplit_once('/') {
                _ if is_folder || path.is_empty() => (path.as_str(), ""),
                split => split.unwrap_or(("", &path)),
            };
            let found =
                self.modules.oxc.resolve(tree::absolute(folder), &format!("./{name}")).ok()?;
            let file = self.files.at("", &tree::relative(found.path())?)?;
            (!is_style(self.from) || is_style(&file)).then_some(file)
        })
    }

    /// Sass and Less leave out the extension, the `_` of a partial, and `index`.
    fn style_sheet(self, path: &str) -> Option<RepoPath> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let stems = [
            name.to_owned(),
            format!("_{name}"),
            format!("{name}/_index"),
            format!("{name}/index"),
        ];
        let own = self.from.extension().filter(|_| is_style(self.from));
        let extensions = own.into_iter().chain(STYLE_EXTENSIONS.iter().copied());
        let mut names =
            extensions.flat_map(|e| stems.iter().map(move |stem| format!("{stem}.{e}")));
        self.files.at(folder, &stems[1]).or_else(|| names.find_map(|n| self.files.at(folder, &n)))
    }

    /// The folder of the nearest manifest, or else the root.
    fn package_folder(self) -> &'a str {
        self.npm.around(self.from).next().map_or("", |package| package.folder.as_str())
    }

    /// The folder of the nearest manifest that lists `name`, and the version that it asks for.
    fn declaration(self, name: &str) -> Option<(&'a str, &'a str)> {
        let mut packages = self.npm.around(self.from);
        packages.find_map(|package| Some((package.folder.as_str(), package.version_of(name)?)))
    }

    fn is_typescript(self) -> bool {
        matches!(self.from.extension(), Some("ts" | "tsx" | "mts" | "cts"))
    }
}

pub(super) fn is_configuration(path: &RepoPath) -> bool {
    path.name() == npm::MANIFEST
        || npm::is_workspace_config(path)
        || tree::may_be_tsconfig(path)
        || aliases::is_config(path)
}

/// `./a.svg` of `raw-loader!./a.svg?inline`.
fn without_loaders(specifier: &str) -> &str {
    let is_loaded = specifier.starts_with('!') || specifier.contains("-loader");
    let request = specifier.rsplit('!').next().filter(|_| is_loaded).unwrap_or(specifier);
    request.split('?').next().unwrap_or(request)
}

/// TypeScript reads a script's declarations in its place, so an import depends on both.
fn declarations_of(files: &Files<'_>, script: &RepoPath) -> Option<RepoPath> {
    let extension = match script.extension()? {
        "js" | "jsx" => "ts",
        "mjs" => "mts",
        "cjs" => "cts",
        _ => return None,
    };
    files.at(script.directory(), &format!("{}.d.{extension}", script.stem()))
}

fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

fn is_style(path: &RepoPath) -> bool {
    path.extension().is_some_and(|extension| STYLE_EXTENSIONS.contains(&extension))
}
