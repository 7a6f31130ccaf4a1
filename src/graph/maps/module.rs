//! The part of a file's outline that maps read.
//!
//! Maps are built from this and never from the outline itself, so two versions of a file with equal
//! modules give the same maps.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::packages::Package;
use crate::lang::web::{Angular, AngularRole, Element, Handler, Query, Web};
use crate::lang::{Binding, EntityKind, Import, ImportKind, Language, Outline};
use crate::path::RepoPath;

pub(super) const DEFAULT: &str = "default";
pub(super) const WHOLE: &str = "*";

const TEST_FOLDERS: [&str; 5] = ["__tests__", "__mocks__", "__stories__", ".storybook", "cypress"];

/// Deeper in a package, a folder of such a name may be a route.
const TOP_TEST_FOLDERS: [&str; 4] = ["test", "tests", "testing", "e2e"];

/// Scripts in these folders of a package are served or shipped as they are, and no part of its app.
const SERVED_FOLDERS: [&str; 3] = ["public/", "static/", "dist/"];

const TEST_ENDINGS: [&str; 7] = ["test", "spec", "stories", "story", "cy", "e2e", "d"];

#[derive(Debug, Default, PartialEq)]
pub(super) struct Module {
    /// Without lines. Names are those used as values, a namespace's members in its place.
    pub imports: Vec<Import>,
    /// Values only.
    pub exports: BTreeMap<String, Export>,
    /// Whether it holds markup, or a component by another sign.
    pub renders: bool,
    /// The name of its default export, where that is declared in it and has one.
    pub default_name: Option<String>,
    /// Whether it loads a component on demand, by `lazy` or the like.
    pub is_lazy: bool,
    pub has_context: bool,
    pub has_store: bool,
    /// The tags of a Vue template that no import explains, in Pascal case.
    pub unbound_tags: BTreeSet<String>,
    /// Empty unless the package imports automatically.
    pub free_names: BTreeSet<String>,
    /// The components that it registers for all templates, by tag in Pascal case.
    pub registered: BTreeMap<String, Taken>,
    pub angular: Vec<Angular>,
    pub elements: BTreeSet<Element>,
    pub pipes: BTreeSet<String>,
    pub queries: BTreeSet<Query>,
    pub handlers: BTreeSet<Handler>,
    pub env: BTreeSet<String>,
    pub classes: BTreeSet<String>,
    pub tokens: BTreeSet<String>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Export {
    Own,
    PassedOn(Taken),
}

/// A name of the module that an import names.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Taken {
    /// A position in [`Module::imports`].
    pub import: usize,
    pub name: String,
}

/// The language of a file that maps read. They leave out tests, stories and type declarations.
pub(super) fn language_of(path: &RepoPath, package: Option<&Package>) -> Option<&'static str> {
    let language = web_language(path)?;
    let inner = package.map_or(path.as_str(), |package| package.inner(path));
    let top = inner.strip_prefix("src/").unwrap_or(inner).split_once('/').map(|(top, _)| top);
    let is_test = top.is_some_and(|top| TOP_TEST_FOLDERS.contains(&top))
        || inner.split('/').any(|folder| TEST_FOLDERS.contains(&folder))
        || path.stem().rsplit_once('.').is_some_and(|(_, ending)| TEST_ENDINGS.contains(&ending));
    let is_served = is_script(language) && SERVED_FOLDERS.iter().any(|it| inner.starts_with(it));
    (!is_test && !is_served).then_some(language)
}

pub(super) fn web_language(path: &RepoPath) -> Option<&'static str> {
    let name = Language::of_path(path)?.name;
    (is_script(name) || matches!(name, "vue" | "svelte" | "astro" | "css" | "scss" | "html"))
        .then_some(name)
}

pub(super) fn is_script(language: &str) -> bool {
    matches!(language, "javascript" | "typescript" | "tsx")
}

impl Module {
    pub fn new(outline: &Outline, package: Option<&Package>) -> Self {
        let nothing = Web::default();
        let web = outline.web.as_deref().unwrap_or(&nothing);
        let bound = bound_names(&outline.imports);
        let default = outline.exports.iter().find(|export| export.bound_name() == DEFAULT);
        let is_declarable = |angular: &&Angular| {
            angular.role == AngularRole::Component || angular.selector.is_some()
        };
        let mut module = Self {
            imports: outline.imports.iter().map(|it| as_used(it, &web.members)).collect(),
            renders: web.has_markup || !web.components.is_empty(),
            exports: exports(outline, &bound),
            default_name: default.map(|export| export.name.clone()),
            is_lazy: bound.contains_key("lazy") || bound.contains_key("defineAsyncComponent"),
            has_context: !web.contexts.is_empty(),
            has_store: !web.stores.is_empty(),
            angular: (web.components.iter().flat_map(|it| &it.angular))
                .filter(is_declarable)
                .cloned()
                .collect(),
            queries: set(&web.queries),
            handlers: set(&web.handlers),
            env: set(&web.env),
            classes: set(&web.classes),
            tokens: set(&web.tokens),
            ..Self::default()
        };
        if let Some(package) = package {
            module.add_implicit(outline, web, &bound, package);
        }
        module
    }

    /// What it exports and declares itself, with a default export under its declared name.
    pub fn own_names(&self) -> impl Iterator<Item = &str> {
        let own = self.exports.iter().filter(|(_, export)| **export == Export::Own);
        own.map(|(name, _)| {
            self.default_name.as_ref().filter(|_| name == DEFAULT).unwrap_or(name).as_str()
        })
    }

    /// Adds what may name another file without an import, as far as the package allows that.
    fn add_implicit(&mut self, outline: &Outline, web: &Web, bound: &Bound, package: &Package) {
        let imported_from = |module: &'static str| {
            let imports = outline.imports.iter().filter(move |it| it.specifier == module);
            imports.flat_map(|import| &import.names).map(|binding| binding.name.clone())
        };
        if outline.language.as_deref() == Some("vue") {
            let top_level = outline.entities.iter().filter(|it| it.parent.is_none());
            let declared: FxHashSet<_> = top_level.map(|entity| &entity.name).collect();
            let is_bound =
                |tag: &String| declared.contains(tag) || bound.contains_key(tag.as_str());
            let tags = web.tags.iter().filter(|tag| !is_bound(tag)).map(|tag| pascal_case(tag));
            self.unbound_tags = tags.filter(|tag| !is_bound(tag)).collect();
        }
        self.unbound_tags.extend(imported_from("#components"));
        if package.auto_imports() {
            self.free_names =
                web.free_names.iter().cloned().chain(imported_from("#imports")).collect();
        }
        let registered = web.registered.iter();
        self.registered = registered
            .filter_map(|it| Some((pascal_case(&it.tag), bound.get(it.binding.as_str())?.clone())))
            .collect();
        if package.has_angular() {
            (self.elements, self.pipes) = (set(&web.elements), set(&web.pipes));
        }
    }
}

/// What each imported name stands for.
type Bound<'a> = FxHashMap<&'a str, Taken>;

fn bound_names(imports: &[Import]) -> Bound<'_> {
    let binding = imports.iter().enumerate().filter(|(_, it)| it.kind == ImportKind::Module);
    let each = binding.flat_map(|(import, it)| {
        values(it).map(move |name| (name.bound_name(), Taken { import, name: name.name.clone() }))
    });
    each.collect()
}

fn values(import: &Import) -> impl Iterator<Item = &Binding> {
    import.names.iter().filter(|name| !import.is_type_only && !name.is_type_only)
}

fn as_used(import: &Import, members: &[String]) -> Import {
    let named = |name: &str| Binding { name: name.to_owned(), ..Binding::default() };
    let mut names = Vec::new();
    for binding in values(import) {
        let before = names.len();
        if binding.name == WHOLE && import.kind != ImportKind::Reexport {
            let own = members.iter().filter_map(|member| member.split_once('.'));
            let own = own.filter(|(namespace, _)| *namespace == binding.bound_name());
            names.extend(own.map(|(_, member)| named(member)));
            names[before..].sort_by(|a, b| a.name.cmp(&b.name));
        }
        if names.len() == before {
            names.push(binding.clone());
        }
    }
    let is_type_only = import.is_type_only || (names.is_empty() && !import.names.is_empty());
    Import { kind: import.kind, specifier: import.specifier.clone(), names, is_type_only, line: 0 }
}

fn exports(outline: &Outline, bound: &Bound) -> BTreeMap<String, Export> {
    // Whether each top-level name is a value, and whether its declaration exports it.
    let listed: FxHashSet<_> = outline.exports.iter().map(|export| &export.name).collect();
    let mut declared = BTreeMap::<&str, (bool, bool)>::new();
    for entity in outline.entities.iter().filter(|it| it.parent.is_none() && it.scope.is_empty()) {
        let (is_value, is_public) = declared.entry(&entity.name).or_default();
        *is_value |= !matches!(entity.kind, EntityKind::Interface | EntityKind::Type);
        let says_so = entity.signature.starts_with("export ")
            && !entity.signature.starts_with("export default");
        *is_public |= entity.is_public && (says_so || !listed.contains(&entity.name));
    }
    let public = declared.iter().filter(|(_, flags)| **flags == (true, true));
    let mut exports: BTreeMap<_, _> =
        public.map(|(&name, _)| (name.to_owned(), Export::Own)).collect();
    for export in outline.exports.iter().filter(|export| !export.is_type_only) {
        let value = match (bound.get(export.name.as_str()), declared.get(export.name.as_str())) {
            (_, Some((false, _))) => continue,
            (Some(taken), None) => Export::PassedOn(taken.clone()),
            _ => Export::Own,
        };
        exports.insert(export.bound_name().to_owned(), value);
    }
    for (import, it) in outline.imports.iter().enumerate() {
        let passed_on =
            values(it).filter(|name| it.kind == ImportKind::Reexport && name.bound_name() != WHOLE);
        for binding in passed_on {
            let taken = Taken { import, name: binding.name.clone() };
            exports.insert(binding.bound_name().to_owned(), Export::PassedOn(taken));
        }
    }
    exports
}

fn set<T: Clone + Ord>(items: &[T]) -> BTreeSet<T> {
    items.iter().cloned().collect()
}

/// `MyButton` for `my-button`.
pub(super) fn pascal_case(name: &str) -> String {
    let mut result = String::with_capacity(name.len());
    for mut word in name.split(['-', '_']).map(str::chars) {
        result.extend(word.next().into_iter().flat_map(char::to_uppercase).chain(word));
    }
    result
}
