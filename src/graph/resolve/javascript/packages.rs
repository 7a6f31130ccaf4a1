//! The packages that the repository holds, and their entry points as sources rather than builds.

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use super::tree::Paths;
use super::{Resolution, Search};
use crate::graph::resolve::files::{Files, distance, joined, upwards};
use crate::path::RepoPath;

const DEPENDENCY_FIELDS: [&str; 4] =
    ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

/// What a bundler adds to a source's stem.
const BUILT_ENDINGS: &[&str] = &[
    ".js",
    ".mjs",
    ".cjs",
    ".jsx",
    ".ts",
    ".mts",
    ".cts",
    ".d",
    ".min",
    ".esm",
    ".es",
    ".umd",
    ".esm-bundler",
    ".modern",
    ".module",
];

pub(super) struct Packages {
    /// By folder.
    all: BTreeMap<String, Package>,
    /// The folders of the packages that have each name.
    by_name: FxHashMap<String, Vec<String>>,
}

struct Package {
    path: RepoPath,
    text: String,
    manifest: Value,
    /// The folder of the workspace that lists it.
    workspace: Option<String>,
}

/// The folders that a workspace lists, relative to it.
struct Members {
    included: GlobSet,
    excluded: GlobSet,
}

impl Packages {
    pub fn new(files: &Files<'_>, paths: &Paths) -> Self {
        let mut all = BTreeMap::new();
        let mut patterns = FxHashMap::<_, Vec<String>>::default();
        for path in paths.iter() {
            let listed = match path.name() {
                "package.json" => {
                    let Some(package) = Package::read(files, path) else { continue };
                    let field = &package.manifest["workspaces"];
                    let listed = Vec::deserialize(field.get("packages").unwrap_or(field)).ok();
                    all.insert(path.directory().to_owned(), package);
                    listed
                }
                "pnpm-workspace.yaml" | "lerna.json" => listed_packages(files, path),
                _ => None,
            };
            if let Some(listed) = listed {
                patterns.entry(path.directory()).or_default().extend(listed);
            }
        }
        let workspaces: FxHashMap<_, _> =
            patterns.into_iter().map(|(folder, listed)| (folder, Members::new(&listed))).collect();
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (folder, package) in &mut all {
            let lists_it = |root: &&str| {
                let inside = folder[root.len()..].trim_start_matches('/');
                workspaces.get(root).is_some_and(|members| members.has(inside))
            };
            package.workspace = upwards(folder).find(lists_it).map(str::to_owned);
            if let Some(name) = package.manifest["name"].as_str() {
                by_name.entry(name.to_owned()).or_default().push(folder.clone());
            }
        }
        Self { all, by_name }
    }

    pub fn manifests(&self) -> impl Iterator<Item = (&RepoPath, &str)> {
        self.all.values().map(|package| (&package.path, package.text.as_str()))
    }

    /// The name and folder of each member of a workspace.
    pub fn linked(&self) -> impl Iterator<Item = (&str, &str)> {
        let members = self.all.iter().filter(|(_, package)| package.workspace.is_some());
        members
            .filter_map(|(folder, package)| Some((package.manifest["name"].as_str()?, &**folder)))
    }

    pub fn folder_of<'p>(&self, file: &'p RepoPath) -> Option<&'p str> {
        upwards(file.directory()).find(|folder| self.all.contains_key(*folder))
    }

    pub fn is_declared(&self, from: &RepoPath, name: &str) -> bool {
        self.declaration(from, name).is_some()
    }

    /// `None` unless `name` means a package of the repository to the importing file.
    pub fn local(&self, search: Search<'_>, name: &str, subpath: &str) -> Option<Resolution> {
        let folder = self.find(search.from, name)?;
        let Some(package) = self.all.get(&folder) else {
            return search.file(&folder, subpath).map(|file| Some(file).into());
        };
        let mut found = package.exported(search, subpath);
        if found.is_empty() {
            let conventional = match subpath {
                "" => {
                    vec!["src/index".into(), "index".into(), "src/main".into(), "lib/index".into()]
                }
                _ => vec![subpath.to_owned(), format!("src/{subpath}")],
            };
            let by_convention = conventional.iter().find_map(|path| search.file(&folder, path));
            found.extend(by_convention.or_else(|| package.source_of(search, subpath)));
        }
        Some(if found.is_empty() { Resolution::Unresolved } else { Resolution::Files(found) })
    }

    /// A `#name` from the `imports` of the nearest manifest.
    pub fn private_import(&self, search: Search<'_>, specifier: &str) -> Resolution {
        let package = self.folder_of(search.from).and_then(|folder| self.all.get(folder));
        let Some(package) = package else { return Resolution::Unresolved };
        let targets = targets(&package.manifest["imports"], specifier);
        let found = package.sources(search, &targets);
        match targets.iter().find(|target| !target.path.starts_with(['.', '#'])) {
            _ if !found.is_empty() => Resolution::Files(found),
            Some(other_package) => search.package(&other_package.path),
            None => Resolution::Unresolved,
        }
    }

    /// Whether the nearest manifest exports or runs the file that `search` is from.
    pub fn is_entry_point(&self, search: Search<'_>) -> bool {
        let Some(folder) = self.folder_of(search.from) else { return false };
        let (package, own) = (&self.all[folder], search.from.relative_to(folder).unwrap_or(""));
        let mut targets = Vec::new();
        for field in ["exports", "source", "module", "main", "browser", "bin", "types"] {
            collect_targets(&package.manifest[field], false, &mut targets);
        }
        // A pattern's star may stand for any end of the path.
        let stem = own.rsplit_once('.').map_or(own, |(stem, _)| stem);
        let tails = std::iter::successors(Some(stem), |tail| Some(tail.split_once('/')?.1));
        let paths = targets.iter().flat_map(|target| {
            let stars = tails.clone().take(if target.path.contains('*') { usize::MAX } else { 1 });
            stars.map(|star| target.path.replace('*', star))
        });
        let source =
            |path: String| search.file(folder, &path).or_else(|| package.source_of(search, &path));
        let mut scripts = package.manifest["scripts"].as_object().into_iter().flatten();
        matches!(stem, "index" | "src/index")
            || scripts.any(|(_, script)| script.as_str().is_some_and(|script| script.contains(own)))
            || paths.filter_map(source).any(|source| source == *search.from)
    }

    /// A fixture called `react` must not capture imports, so a name alone is not enough.
    fn find(&self, from: &RepoPath, name: &str) -> Option<String> {
        let (declarer, version) = self.declaration(from, name).unwrap_or_default();
        let named = |name: &str| self.by_name.get(name).into_iter().flatten();
        let nearest = |folder: &&String| distance(from, folder);
        match version.split_once(':') {
            Some(("file" | "link" | "portal" | "workspace", path)) if path.starts_with('.') => {
                joined(declarer, path)
            }
            Some(("file" | "link" | "portal", path)) => joined(declarer, path),
            Some(("workspace", range)) => {
                let renamed = range.rsplit_once('@').map(|(real, _)| real);
                let is_unlisted = |folder: &String| self.all[folder].workspace.is_none();
                let folders = named(renamed.unwrap_or(name));
                folders.min_by_key(|folder| (is_unlisted(folder), nearest(folder))).cloned()
            }
            Some(("npm", _)) => None,
            _ => {
                let is_visible = |folder: &&String| match &self.all[*folder].workspace {
                    Some(workspace) => from.is_within(workspace),
                    None => from.is_within(folder) && version.is_empty(),
                };
                named(name).filter(is_visible).min_by_key(nearest).cloned()
            }
        }
    }

    /// The folder of the nearest manifest that lists `name`, and the version that it asks for.
    fn declaration<'p>(&'p self, from: &'p RepoPath, name: &str) -> Option<(&'p str, &'p str)> {
        upwards(from.directory()).find_map(|folder| {
            let manifest = &self.all.get(folder)?.manifest;
            Some((
                folder,
                DEPENDENCY_FIELDS.iter().find_map(|field| manifest[field][name].as_str())?,
            ))
        })
    }
}

/// A path that a manifest gives for an entry point.
struct Target {
    path: String,
    is_types: bool,
}

impl Package {
    fn read(files: &Files<'_>, path: &RepoPath) -> Option<Self> {
        let text = files.text(path)?;
        let manifest = serde_json::from_str(&text).ok().filter(Value::is_object)?;
        Some(Self { path: path.clone(), text, manifest, workspace: None })
    }

    fn exported(&self, search: Search<'_>, subpath: &str) -> Vec<RepoPath> {
        let exports = &self.manifest["exports"];
        let has_subpaths =
            exports.as_object().is_some_and(|map| map.keys().any(|k| k.starts_with('.')));
        let mut found = Vec::new();
        if !subpath.is_empty() {
            found = targets(exports, &format!("./{subpath}"));
        } else if has_subpaths {
            found = targets(exports, ".");
        } else {
            collect_targets(exports, false, &mut found);
        }
        if subpath.is_empty() && found.is_empty() {
            let style = ["sass", "style"].into_iter().filter(|_| search.is_url);
            for field in style.chain(["source", "module", "main", "types", "typings"]) {
                collect_targets(&self.manifest[field], field.starts_with("typ"), &mut found);
            }
        }
        self.sources(search, &found)
    }

    /// The source of the first target that runs, and for TypeScript that of the first with types.
    fn sources(&self, search: Search<'_>, targets: &[Target]) -> Vec<RepoPath> {
        let first = |is_types: bool| {
            let mut targets = targets.iter().filter(|target| target.is_types == is_types);
            targets.find_map(|target| {
                let committed = search.file(self.path.directory(), &target.path);
                committed.or_else(|| self.source_of(search, &target.path))
            })
        };
        let code = first(false);
        let types = (code.is_none() || search.is_typescript()).then(|| first(true)).flatten();
        let types = types.filter(|types| Some(types) != code.as_ref());
        code.into_iter().chain(types).collect()
    }

    /// `src/a/b.ts` for `dist/esm/a/b.js`: builds add folders in front and endings behind.
    fn source_of(&self, search: Search<'_>, built: &str) -> Option<RepoPath> {
        let mut stem = built.trim_start_matches("./");
        while let Some(shorter) = BUILT_ENDINGS.iter().find_map(|ending| stem.strip_suffix(ending))
        {
            stem = shorter;
        }
        let tails = stem.match_indices('/').map(|(at, _)| &stem[at + 1..]);
        let is_format = |folder: &str| {
            let mut words = folder.split(['-', '.']);
            let word = words.next().unwrap_or(folder).trim_end_matches(char::is_numeric);
            FORMAT_FOLDERS.contains(&word)
        };
        // `dist/button/index.js` is not the package's own index.
        let in_format_folder =
            stem.rsplit('/').nth(1).is_none_or(is_format) || stem.matches('/').count() == 1;
        let mut tails =
            std::iter::once(stem).chain(tails).filter(|t| *t != "index" || in_format_folder);
        tails.find_map(|tail| {
            let roots = ["src", "source", "lib", "src/lib", ""].into_iter();
            roots
                .filter_map(|root| joined(root, tail))
                .find_map(|p| search.file(self.path.directory(), &p))
        })
    }
}

/// The folders in which builds keep each module format.
const FORMAT_FOLDERS: &[&str] =
    &["cjs", "commonjs", "dev", "es", "esm", "lib", "mjs", "prod", "src", "types", "umd"];

impl Members {
    fn new(patterns: &[String]) -> Self {
        let set = |is_excluded: bool| {
            let mut set = GlobSetBuilder::new();
            for pattern in patterns.iter().filter(|p| p.starts_with('!') == is_excluded) {
                let pattern = pattern.trim_start_matches('!').trim_start_matches("./");
                let pattern = pattern.trim_end_matches('/');
                if let Ok(glob) = GlobBuilder::new(pattern).literal_separator(true).build() {
                    set.add(glob);
                }
            }
            set.build().unwrap_or_default()
        };
        Self { included: set(false), excluded: set(true) }
    }

    fn has(&self, folder: &str) -> bool {
        !folder.is_empty() && self.included.is_match(folder) && !self.excluded.is_match(folder)
    }
}

/// The `packages` of pnpm's or Lerna's config; JSON is YAML too.
fn listed_packages(files: &Files<'_>, path: &RepoPath) -> Option<Vec<String>> {
    #[derive(Deserialize)]
    struct Listing {
        packages: Vec<String>,
    }
    serde_yaml::from_str::<Listing>(&files.text(path)?).ok().map(|listing| listing.packages)
}

/// What an `exports` or `imports` map gives for `key`, under any condition, in its own order.
fn targets(map: &Value, key: &str) -> Vec<Target> {
    let mut found = Vec::new();
    if let Some(exact) = map.get(key) {
        collect_targets(exact, false, &mut found);
        return found;
    }
    let patterns = map.as_object().into_iter().flatten().filter_map(|(pattern, value)| {
        let (prefix, suffix) = pattern.split_once('*')?;
        let star = key.strip_prefix(prefix)?.strip_suffix(suffix)?;
        Some(((prefix.len(), suffix.len()), star, value))
    });
    if let Some((_, star, value)) = patterns.max_by_key(|(length, ..)| *length) {
        collect_targets(value, false, &mut found);
        found.iter_mut().for_each(|target| target.path = target.path.replace('*', star));
    }
    found
}

fn collect_targets(value: &Value, is_types: bool, found: &mut Vec<Target>) {
    match value {
        Value::String(path) => found.push(Target { path: path.clone(), is_types }),
        Value::Array(fallbacks) => {
            fallbacks.iter().for_each(|f| collect_targets(f, is_types, found))
        }
        Value::Object(conditions) => {
            // Those for one runtime, such as `deno` or `react-server`, come after the usual ones.
            let is_usual = |name: &str| {
                matches!(
                    name,
                    "import" | "default" | "require" | "module" | "types" | "development"
                ) || name.contains("source")
            };
            for wanted in [true, false] {
                for (name, value) in conditions.iter().filter(|(name, _)| is_usual(name) == wanted)
                {
                    collect_targets(value, is_types || name.starts_with("types"), found);
                }
            }
        }
        _ => {}
    }
}

/// `@scope/name` and `sub/path`, if `specifier` starts with a name that npm allows.
pub(super) fn split(specifier: &str) -> Option<(&str, &str)> {
    let scope =
        if specifier.starts_with('@') { specifier.find('/').filter(|at| *at > 1)? + 1 } else { 0 };
    let end = specifier[scope..].find('/').map_or(specifier.len(), |at| scope + at);
    let (name, subpath) = specifier.split_at(end);
    let is_allowed = name[scope..].starts_with(|c: char| c.is_ascii_alphanumeric() || scope > 0)
        && !name.contains([' ', '{', '$', '%', '<']);
    is_allowed.then_some((name, subpath.trim_start_matches('/')))
}

/// `react` of `react@18`.
pub(super) fn unversioned(name: &str) -> String {
    name.rsplit_once('@')
        .map(|(name, _)| name)
        .filter(|name| !name.is_empty())
        .unwrap_or(name)
        .into()
}
