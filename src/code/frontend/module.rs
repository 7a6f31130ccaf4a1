//! The part of a file's outline that says what it is to a front end.
//!
//! Two versions of a file with equal modules give the same maps, which lets most commits skip them.

use std::collections::{BTreeMap, BTreeSet};

use crate::code::frameworks::{App, Unbound};
use crate::code::symbols::{self, Origin};
use crate::lang::web::{Angular, AngularRole, Handler, Query, Web};
use crate::lang::{Binding, Import, ImportKind, Outline};

/// The position of an import, and a name that it takes.
type Taken = (usize, String);

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Module {
    /// Without lines. Names are those used as values, with a namespace's members in its place.
    pub imports: Vec<Import>,
    /// The names of the values that it exports.
    pub(super) exports: BTreeSet<String>,
    /// Those of them that it only passes on.
    passed_on: BTreeMap<String, Taken>,
    /// The name of its default export, where that is declared in it and has one.
    default_name: Option<String>,
    /// Whether it holds markup, or a component by another sign.
    pub(super) renders: bool,
    /// Whether it loads a component on demand, by `lazy` or the like.
    pub(super) is_lazy: bool,
    pub(super) has_context: bool,
    pub(super) has_store: bool,
    pub(super) unbound: Unbound,
    /// The components that it registers for all templates, by tag.
    pub(super) registered: BTreeMap<String, Taken>,
    pub(super) angular: Vec<Angular>,
    pub queries: BTreeSet<Query>,
    pub handlers: BTreeSet<Handler>,
    pub(super) route_id: Option<String>,
    pub env: BTreeSet<String>,
    pub classes: BTreeSet<String>,
    pub tokens: BTreeSet<String>,
}

impl Module {
    pub fn new(outline: &Outline, app: Option<&App>) -> Self {
        let nothing = Web::default();
        let web = outline.web.as_deref().unwrap_or(&nothing);
        let imported = |name: &str| {
            let imports = outline.imports.iter().enumerate().rev();
            imports.filter(|(_, it)| it.kind == ImportKind::Module).find_map(|(at, import)| {
                Some((at, import.values().find(|it| it.bound_name() == name)?.name.clone()))
            })
        };
        let is_declarable = |angular: &&Angular| {
            angular.role == AngularRole::Component || angular.selector.is_some()
        };
        let angular = web.components.iter().flat_map(|it| &it.angular).filter(is_declarable);
        let registered = web.registered.iter();
        let mut module = Self {
            imports: outline.imports.iter().map(|it| as_used(it, &web.members)).collect(),
            renders: web.has_markup || !web.components.is_empty(),
            is_lazy: imported("lazy").or_else(|| imported("defineAsyncComponent")).is_some(),
            has_context: !web.contexts.is_empty(),
            has_store: !web.stores.is_empty(),
            unbound: app.map(|app| Unbound::of(outline, app)).unwrap_or_default(),
            registered: registered
                .filter_map(|it| Some((it.tag.clone(), imported(&it.binding)?)))
                .collect(),
            angular: angular.cloned().collect(),
            queries: set(&web.queries),
            handlers: set(&web.handlers),
            route_id: web.route_id.clone(),
            env: set(&web.env),
            classes: set(&web.classes),
            tokens: set(&web.tokens),
            ..Self::default()
        };
        for (name, export) in symbols::exports(outline).into_iter().filter(|it| !it.1.is_type) {
            match export.origin {
                Origin::Own(own) if name == Binding::DEFAULT => {
                    module.default_name = Some(own.into())
                }
                Origin::Own(_) => {}
                Origin::Imported(import, position) => {
                    let taken = outline.imports[import].names[position].name.clone();
                    module.passed_on.insert(name.to_owned(), (import, taken));
                }
            }
            module.exports.insert(name.to_owned());
        }
        module
    }

    /// What it exports and declares itself, with a default export under its declared name.
    pub fn own_names(&self) -> impl Iterator<Item = &str> {
        let own = self.exports.iter().filter(|name| !self.passed_on.contains_key(*name));
        own.map(|name| {
            self.default_name.as_ref().filter(|_| name == Binding::DEFAULT).unwrap_or(name).as_str()
        })
    }
}

fn as_used(import: &Import, members: &[String]) -> Import {
    let named = |name: &str| Binding { name: name.to_owned(), ..Binding::default() };
    let mut names = Vec::with_capacity(import.names.len());
    for binding in import.values() {
        let before = names.len();
        if binding.name == Binding::WHOLE && import.kind != ImportKind::Reexport {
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
    Import { names, is_type_only, ..Import::new(import.kind, &import.specifier, 0) }
}

fn set<T: Clone + Ord>(items: &[T]) -> BTreeSet<T> {
    items.iter().cloned().collect()
}
