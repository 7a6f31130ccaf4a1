//! PHP classes, by Composer's autoload rules, and files by `require`.

use serde_json::Value;

use super::files::{Files, distance, joined, nearest};
use super::{Resolution, script};
use crate::lang::{Import, ImportKind};
use crate::path::RepoPath;

pub(super) struct Autoload {
    /// A namespace prefix, and the folder that holds what follows it.
    folders: Vec<(String, String)>,
    /// A namespace prefix, and the package that a `composer.lock` gives for it.
    packages: Vec<(String, String)>,
    /// The packages that the manifests require.
    required: Vec<String>,
}

impl Autoload {
    pub fn new(files: &Files<'_>) -> Self {
        let is_own = |path: &&RepoPath| !path.components().any(|name| name == "vendor");
        let (mut folders, mut required) = (Vec::new(), Vec::new());
        for path in files.named("composer.json").filter(is_own) {
            let Some(manifest) = files.json(path) else { continue };
            let lists = [&manifest["require"], &manifest["require-dev"]].map(Value::as_object);
            required.extend(lists.into_iter().flatten().flat_map(|list| list.keys().cloned()));
            let rules = rules(&manifest["autoload"]).chain(rules(&manifest["autoload-dev"]));
            folders.extend(rules.filter_map(|(p, to)| Some((p, joined(path.directory(), &to)?))));
        }
        let mut packages = Vec::new();
        for lock in files.named("composer.lock").filter(is_own).filter_map(|path| files.json(path))
        {
            let lists = [&lock["packages"], &lock["packages-dev"]].map(Value::as_array);
            for package in lists.into_iter().flatten().flatten() {
                let Some(name) = package["name"].as_str() else { continue };
                let prefixes = rules(&package["autoload"]).filter(|(prefix, _)| !prefix.is_empty());
                packages.extend(prefixes.map(|(prefix, _)| (prefix, name.to_owned())));
            }
        }
        Self { folders, packages, required }
    }

    pub fn resolve(&self, files: &Files<'_>, from: &RepoPath, import: &Import) -> Resolution {
        if import.kind == ImportKind::File {
            return match script::sourced(files, from, &import.specifier) {
                None if import.specifier.ends_with("vendor/autoload.php") => Resolution::Builtin,
                found => found.into(),
            };
        }
        let class = import.specifier.trim_start_matches('\\');
        let mut rules: Vec<_> = matching(&self.folders, class).collect();
        rules.sort_by_key(|(rest, folder)| (rest.len(), distance(from, folder)));
        let in_rule =
            |(rest, folder): &(&str, &str)| files.at(folder, &(rest.replace('\\', "/") + ".php"));
        if let Some(file) = rules.iter().find_map(in_rule).or_else(|| declaring(files, from, class))
        {
            return Some(file).into();
        }
        let locked = matching(&self.packages, class).min_by_key(|(rest, _)| rest.len());
        let package = locked.map(|(_, package)| package).or_else(|| self.likely_package(class));
        match (package, class.split_once('\\')) {
            (_, None) if locked.is_none() => Resolution::Builtin,
            (Some(package), _) => Resolution::Package(package.to_owned()),
            _ if rules.iter().any(|(rest, _)| rest.len() < class.len()) => Resolution::Unresolved,
            _ => Resolution::Package(class.split('\\').next().unwrap_or(class).to_owned()),
        }
    }

    /// Without a lock file: `psr/http-message` for `Psr\Http\Message\…`, `nikic/fast-route` for
    /// `FastRoute\…`.
    fn likely_package(&self, class: &str) -> Option<&str> {
        let letters = |name: &str| name.to_lowercase().replace(['/', '\\', '-', '_'], "");
        let (whole, vendor) = (letters(class), letters(class.split('\\').next()?));
        let fits = |package: &&String| {
            let Some((_, project)) = package.split_once('/') else { return false };
            whole.starts_with(&letters(package)) || letters(project) == vendor
        };
        self.required.iter().filter(fits).max_by_key(|package| package.len()).map(String::as_str)
    }
}

/// Each prefix with the folder of what follows it, which under PSR-0 spells the prefix out.
fn rules(autoload: &Value) -> impl Iterator<Item = (String, String)> {
    ["psr-4", "psr-0"].into_iter().flat_map(move |standard| {
        autoload[standard].as_object().into_iter().flatten().flat_map(move |(prefix, folders)| {
            let folders = folders.as_array().map_or(std::slice::from_ref(folders), Vec::as_slice);
            let spelled =
                if standard == "psr-0" { prefix.replace('\\', "/") } else { String::new() };
            let folders = folders.iter().filter_map(Value::as_str);
            folders.map(move |folder| (prefix.clone(), format!("{folder}/{spelled}")))
        })
    })
}

/// What follows each prefix that `class` has, with that prefix's value.
fn matching<'a>(
    prefixes: &'a [(String, String)],
    class: &'a str,
) -> impl Iterator<Item = (&'a str, &'a str)> {
    prefixes
        .iter()
        .filter_map(|(prefix, value)| Some((class.strip_prefix(prefix)?, value.as_str())))
}

/// For class maps and projects without Composer: a file of the class's name and namespace.
fn declaring(files: &Files<'_>, from: &RepoPath, class: &str) -> Option<RepoPath> {
    let (namespace, name) = class.rsplit_once('\\').unwrap_or(("", class));
    let is_in_namespace = |path: &&RepoPath| {
        files
            .outline(path)
            .is_some_and(|outline| outline.namespace.unwrap_or_default() == namespace)
    };
    nearest(from, files.named(&format!("{name}.php")).filter(is_in_namespace))
}
