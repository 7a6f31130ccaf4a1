//! Java and Kotlin, by the packages that files declare: Kotlin ties no name to a file or folder.

use rustc_hash::FxHashMap;

use super::Resolution;
use super::files::{Files, nearest};
use crate::lang::Import;
use crate::path::RepoPath;

const PLATFORM: &[&str] = &["java", "javax", "jdk", "sun", "kotlin", "android"];

pub(super) struct Packages {
    /// By package.
    members: FxHashMap<String, Vec<RepoPath>>,
    /// By the full name of a top-level declaration; source sets may each have their own.
    declarations: FxHashMap<String, Vec<RepoPath>>,
}

impl Packages {
    pub fn new(files: &Files<'_>) -> Self {
        let mut packages =
            Self { members: FxHashMap::default(), declarations: FxHashMap::default() };
        // The Java files of one folder share a package, so one of them is read for all.
        let mut java_packages = FxHashMap::default();
        for path in files.below("") {
            match path.extension() {
                Some("java") if !path.stem().ends_with("-info") => {
                    let package = java_packages.entry(path.directory()).or_insert(None);
                    *package = package.take().or_else(|| files.outline(path)?.namespace);
                    if let Some(package) = package {
                        packages.add(path, package, [path.stem()]);
                    }
                }
                Some("kt") => {
                    let Some(outline) = files.outline(path) else { continue };
                    let Some(package) = &outline.namespace else { continue };
                    let top = outline.entities.iter().filter(|entity| entity.parent.is_none());
                    // Java knows a file's functions as members of `NameKt`.
                    let facade = format!("{}Kt", path.stem());
                    // `@file:JvmName` mostly drops that ending.
                    let names = top.map(|entity| entity.name.as_str());
                    packages.add(path, package, names.chain([facade.as_str(), path.stem()]));
                }
                _ => {}
            }
        }
        packages
    }

    pub fn resolve(&self, from: &RepoPath, import: &Import) -> Resolution {
        let name = import.specifier.as_str();
        let is_wildcard = import.names.iter().any(|n| n.name == "*");
        if let Some(members) = self.members.get(name).filter(|_| is_wildcard) {
            return Resolution::Files(members.clone());
        }
        // A nested class or a static member is in the file of the class around it.
        let mut prefixes = std::iter::successors(Some(name), |name| Some(name.rsplit_once('.')?.0));
        if let Some(declaring) = prefixes.find_map(|name| self.declarations.get(name)) {
            return nearest(from, declaring.iter()).into();
        }
        // The last name is what is imported, which in Kotlin may be a lower-case function.
        let package = name.rsplit_once('.').filter(|_| !is_wildcard).map_or(name, |(left, _)| left);
        let parts: Vec<_> =
            package.split('.').take_while(|part| !part.starts_with(char::is_uppercase)).collect();
        match parts.first() {
            // A class of this file, or of the package without a name.
            None => Resolution::Files(Vec::new()),
            Some(_) if self.members.contains_key(&parts.join(".")) => Resolution::Unresolved,
            Some(first) if PLATFORM.contains(first) => Resolution::Builtin,
            Some(_) => Resolution::Package(parts[..parts.len().min(3)].join(".")),
        }
    }

    fn add<'n>(
        &mut self,
        path: &RepoPath,
        package: &str,
        names: impl IntoIterator<Item = &'n str>,
    ) {
        self.members.entry(package.to_owned()).or_default().push(path.clone());
        for name in names {
            self.declarations.entry(format!("{package}.{name}")).or_default().push(path.clone());
        }
    }
}
