//! Rust modules and crates. A path resolves to the file of the last module that it passes.
//!
//! File names tell most of the module tree. A file's own `mod` items are read only where they
//! don't: for `#[path]`, and to choose between two possible parents.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use toml::{Table, Value};

use super::Resolution;
use super::files::{Files, joined, upwards};
use crate::lang::{Import, ImportKind};
use crate::path::RepoPath;

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

pub(super) struct Crates {
    /// By the manifest's folder.
    packages: FxHashMap<String, Package>,
    /// The crate roots that a manifest names by `path`.
    named_roots: Vec<RepoPath>,
    declarations: Mutex<FxHashMap<RepoPath, Arc<[Import]>>>,
}

struct Package {
    library: Option<RepoPath>,
    /// By the name that code uses, the package's own included.
    dependencies: FxHashMap<String, Dependency>,
}

enum Dependency {
    /// The folder of a package in the repository.
    Local(String),
    Registry(String),
}

impl Crates {
    pub fn new(files: &Files<'_>) -> Self {
        let parsed = |path: &RepoPath| files.text(path)?.parse::<Table>().ok();
        let manifests: Vec<_> = files
            .below("")
            .filter(|path| path.name() == "Cargo.toml")
            .filter_map(|path| Some((path.directory(), parsed(path)?)))
            .collect();
        let by_folder: FxHashMap<_, _> = manifests.iter().map(|(at, table)| (*at, table)).collect();
        let (mut packages, mut named_roots) = (FxHashMap::default(), Vec::new());
        for (folder, manifest) in manifests.iter().filter(|(_, m)| m.contains_key("package")) {
            let workspace = upwards(folder).find_map(|above| {
                by_folder.get(above).filter(|m| m.contains_key("workspace")).map(|m| (above, *m))
            });
            let workspace = workspace.unwrap_or((folder, manifest));
            let package = Package::new(files, folder, manifest, workspace);
            let lists =
                ["bin", "test", "bench", "example"].map(|key| manifest.get(key)?.as_array());
            let paths =
                lists.into_iter().flatten().flatten().filter_map(|t| t.get("path")?.as_str());
            named_roots.extend(paths.filter_map(|path| files.at(folder, path)));
            named_roots.extend(package.library.clone());
            packages.insert((*folder).to_owned(), package);
        }
        Self { packages, named_roots, declarations: Mutex::default() }
    }

    pub fn resolve(&self, files: &Files<'_>, from: &RepoPath, import: &Import) -> Resolution {
        match import.kind {
            ImportKind::File => return self.by_path(files, from, import).into(),
            ImportKind::Submodule => {
                return self.by_name(files, from, &import.specifier.replace("::", "/")).into();
            }
            _ => {}
        }
        let mut path = import.specifier.split("::");
        let first = path.next().unwrap_or_default();
        let start = match first {
            "crate" => self.root_of(files, from),
            "self" => Some(from.clone()),
            "super" => self.parent(files, from),
            _ => match self.first_name(files, from, first) {
                Resolution::Files(mut found) => found.pop(),
                outside => return outside,
            },
        };
        // A helper that several test crates share has no one root.
        let Some(mut module) = start else { return Resolution::Files(Vec::new()) };
        let mut inline = String::new();
        for name in path {
            let next = match name {
                "super" => self.parent(files, &module),
                _ => self.child(files, &module, &[&inline, name].concat()),
            };
            match next {
                Some(next) => (module, inline) = (next, String::new()),
                None => inline.extend([name, "/"]),
            }
        }
        let named = import.names.iter().map(|binding| {
            let child = self.child(files, &module, &[inline.as_str(), &binding.name].concat());
            child.unwrap_or_else(|| module.clone())
        });
        Resolution::Files(named.collect())
    }

    /// A module of this file, a crate, or something else that is in scope.
    fn first_name(&self, files: &Files<'_>, from: &RepoPath, name: &str) -> Resolution {
        if matches!(name, "std" | "core" | "alloc" | "proc_macro") {
            return Resolution::Builtin;
        }
        let package = upwards(from.directory()).find_map(|folder| self.packages.get(folder));
        let dependency = package.and_then(|package| package.dependencies.get(name));
        // `tests/io.rs` lies where `tests/fs.rs` would keep a module `io`, so a file is not enough.
        let child = self.child(files, from, name).filter(|_| self.declares(files, from, name));
        match (child, dependency) {
            (Some(child), _) => Some(child).into(),
            (_, Some(Dependency::Registry(name))) => Resolution::Package(name.clone()),
            (_, Some(Dependency::Local(folder))) => {
                self.packages.get(folder).and_then(|package| package.library.clone()).into()
            }
            _ if package.is_none() && name.starts_with(char::is_lowercase) => {
                Resolution::Package(name.to_owned())
            }
            // The 2015 edition starts paths at the root; later, a glob may have brought the name.
            _ => {
                let root =
                    self.root_of(files, from).filter(|root| self.declares(files, root, name));
                Resolution::Files(Vec::from_iter(root.and_then(|r| self.child(files, &r, name))))
            }
        }
    }

    /// The file of the module `name` in `file`; a `/` in the name passes an inline module.
    fn child(&self, files: &Files<'_>, file: &RepoPath, name: &str) -> Option<RepoPath> {
        if !name.starts_with(|c: char| c.is_lowercase() || c == '_') {
            return None;
        }
        self.by_name(files, file, name).or_else(|| {
            let declarations = self.declarations(files, file);
            let mut moved = declarations.iter().filter(|import| import.kind == ImportKind::File);
            self.by_path(files, file, moved.find(|import| declared_name(import) == name)?)
        })
    }

    fn by_name(&self, files: &Files<'_>, file: &RepoPath, name: &str) -> Option<RepoPath> {
        let within = |folder: &str| {
            let flat = files.at(folder, &format!("{name}.rs"));
            flat.or_else(|| files.at(folder, &format!("{name}/mod.rs")))
        };
        within(self.folder_of(file)).or_else(|| {
            // A file that `#[path]` loaded has its modules beside it.
            within(file.directory()).filter(|_| self.declares(files, file, name))
        })
    }

    /// `#[path]` or `include!`. Inline modules around a `#[path]` count as folders.
    fn by_path(&self, files: &Files<'_>, file: &RepoPath, import: &Import) -> Option<RepoPath> {
        match declared_name(import).rsplit_once('/').filter(|_| !import.names.is_empty()) {
            Some((inline, _)) => {
                files.at(&joined(self.folder_of(file), inline)?, &import.specifier)
            }
            None => files.at(file.directory(), &import.specifier),
        }
    }

    fn parent(&self, files: &Files<'_>, file: &RepoPath) -> Option<RepoPath> {
        if self.is_root(file) {
            return None;
        }
        let module = file.as_str().strip_suffix("/mod.rs").or(file.as_str().strip_suffix(".rs"))?;
        let (folder, name) = module.rsplit_once('/').unwrap_or(("", module));
        let usual = ["mod.rs", "lib.rs", "main.rs"].map(|owner| files.at(folder, owner));
        let named = self.named_roots.iter().filter(|root| root.directory() == folder).cloned();
        let beside = files.at("", &format!("{folder}.rs"));
        let mut seen = FxHashSet::default();
        let mut owners: Vec<_> = beside.into_iter().chain(usual.into_iter().flatten()).collect();
        owners.extend(named);
        owners.retain(|owner| owner != file && seen.insert(owner.clone()));
        let declaring = owners.iter().find(|o| owners.len() == 1 || self.declares(files, o, name));
        declaring.or(owners.first()).cloned()
    }

    fn root_of(&self, files: &Files<'_>, file: &RepoPath) -> Option<RepoPath> {
        let lineage = std::iter::successors(Some(file.clone()), |file| self.parent(files, file));
        // Each step but a few climbs a folder, so this bound only ends a loop of odd names.
        let top = lineage.take(2 * file.components().count() + 2).last()?;
        if self.is_root(&top) {
            return Some(top);
        }
        // Inline modules or `#[path]` broke the chain.
        let mut folders = upwards(top.directory());
        folders
            .find_map(|folder| files.at(folder, "lib.rs").or_else(|| files.at(folder, "main.rs")))
    }

    pub fn is_root(&self, file: &RepoPath) -> bool {
        let is_in = |folder: &str| {
            let package = file.directory().strip_suffix(folder);
            package.is_some_and(|package| self.packages.contains_key(package.trim_end_matches('/')))
        };
        match file.name() {
            "lib.rs" | "main.rs" => true,
            "mod.rs" => false,
            "build.rs" if is_in("") => true,
            _ => {
                ["tests", "benches", "examples", "src/bin"].into_iter().any(is_in)
                    || self.named_roots.contains(file)
            }
        }
    }

    /// Where the modules of `file` are.
    fn folder_of<'f>(&self, file: &'f RepoPath) -> &'f str {
        if file.name() == "mod.rs" || self.is_root(file) {
            file.directory()
        } else {
            file.as_str().strip_suffix(".rs").unwrap_or(file.as_str())
        }
    }

    fn declares(&self, files: &Files<'_>, file: &RepoPath, name: &str) -> bool {
        self.declarations(files, file).iter().any(|import| declared_name(import) == name)
    }

    /// The `mod name;` items of `file`.
    fn declarations(&self, files: &Files<'_>, file: &RepoPath) -> Arc<[Import]> {
        let known = || self.declarations.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(declarations) = known().get(file) {
            return Arc::clone(declarations);
        }
        let imports = files.outline(file).into_iter().flat_map(|outline| outline.imports);
        let modules = imports.filter(|import| match import.kind {
            ImportKind::File => !import.names.is_empty(),
            kind => kind == ImportKind::Submodule,
        });
        let declarations: Arc<[_]> = modules.collect();
        known().insert(file.clone(), Arc::clone(&declarations));
        declarations
    }
}

impl Package {
    fn new(files: &Files<'_>, folder: &str, manifest: &Table, workspace: (&str, &Table)) -> Self {
        let setting = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let library = files.at(folder, setting("lib", "path").unwrap_or("src/lib.rs"));
        let platforms = manifest.get("target").and_then(Value::as_table).into_iter().flatten();
        let owners = platforms.filter_map(|(_, table)| table.as_table()).chain([manifest]);
        let tables =
            owners.flat_map(|owner| DEPENDENCY_TABLES.map(|key| owner.get(key)?.as_table()));
        let mut dependencies = FxHashMap::default();
        for (name, source) in tables.flatten().flatten() {
            let dependency = Dependency::new(name, (folder, source), workspace);
            dependencies.insert(name.replace('-', "_"), dependency);
        }
        let own_name = setting("lib", "name").or(setting("package", "name"));
        if let Some(name) = own_name.filter(|_| library.is_some()) {
            dependencies.insert(name.replace('-', "_"), Dependency::Local(folder.to_owned()));
        }
        Self { library, dependencies }
    }
}

impl Dependency {
    fn new(name: &str, own: (&str, &Value), (root, workspace): (&str, &Table)) -> Self {
        let inherited = || workspace.get("workspace")?.get("dependencies")?.get(name);
        let inherited = own.1.get("workspace").and_then(|_| inherited());
        let (folder, source) = inherited.map_or(own, |source| (root, source));
        let package = source.get("package").and_then(Value::as_str).unwrap_or(name);
        let path = |folder, source: &Value| joined(folder, source.get("path")?.as_str()?);
        let patched = || path(root, workspace.get("patch")?.get("crates-io")?.get(package)?);
        path(folder, source)
            .or_else(patched)
            .map_or_else(|| Self::Registry(package.into()), Self::Local)
    }
}

/// The module that a `mod` item declares, with `/` after each inline module around it.
fn declared_name(import: &Import) -> String {
    import.names.first().map_or(&import.specifier, |binding| &binding.name).replace("::", "/")
}
