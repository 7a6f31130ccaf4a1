//! Uses without an import: Vue's global components, Nuxt's auto-imports and Angular's selectors.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::module::{DEFAULT, is_script, pascal_case};
use super::names::own_name;
use super::selectors::Selector;
use super::survey::{Source, Survey};
use crate::graph::resolve::nuxt_component_name;
use crate::lang::web::AngularRole;

const AUTO_IMPORTED_FOLDERS: [&str; 3] = ["composables", "utils", "stores"];

/// Sources by their package and a name.
type ByName = FxHashMap<(Option<usize>, String), Vec<usize>>;

/// Everything that a template or script can name without importing it.
pub(super) struct Ambient<'a> {
    survey: &'a Survey,
    /// By the tag that an app or Nuxt registers.
    registered: ByName,
    /// Vue components by their own name, as `unplugin-vue-components` finds them.
    by_own_name: ByName,
    auto_imports: ByName,
    /// By [`Selector::key`].
    selectors: FxHashMap<&'a str, Vec<(Selector<'a>, usize)>>,
    pipes: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Ambient<'a> {
    pub fn new(survey: &'a Survey) -> Self {
        let mut ambient = Self {
            survey,
            registered: ByName::default(),
            by_own_name: ByName::default(),
            auto_imports: ByName::default(),
            selectors: FxHashMap::default(),
            pipes: FxHashMap::default(),
        };
        for (at, source) in survey.sources.iter().enumerate() {
            ambient.add_vue(at, source);
            ambient.add_angular(at, source);
        }
        ambient
    }

    fn add_vue(&mut self, at: usize, source: &Source) {
        let Some(package) = self.survey.package_of(source) else { return };
        let add = |table: &mut ByName, name: String, at: usize| {
            table.entry((source.package, name)).or_default().push(at);
        };
        for (tag, taken) in &source.module.registered {
            for origin in self.survey.origins(source, taken) {
                add(&mut self.registered, tag.clone(), origin);
            }
        }
        let inner = format!("/{}", package.inner(&source.path));
        let below_components = inner.split_once("/components/").map(|(_, below)| below);
        if let Some(below) = below_components.filter(|_| package.is_nuxt() && source.is_component())
        {
            add(&mut self.registered, nuxt_component_name(below), at);
        }
        if source.language == "vue" && (below_components.is_some() || !package.is_nuxt()) {
            add(&mut self.by_own_name, pascal_case(own_name(&source.path)), at);
        }
        let is_offered = inner.split('/').any(|folder| AUTO_IMPORTED_FOLDERS.contains(&folder));
        if package.auto_imports() && is_offered && is_script(source.language) {
            for name in source.module.exports.keys() {
                let name =
                    if name == DEFAULT { camel_case(own_name(&source.path)) } else { name.clone() };
                add(&mut self.auto_imports, name, at);
            }
        }
    }

    fn add_angular(&mut self, at: usize, source: &'a Source) {
        for angular in &source.module.angular {
            match (angular.role, angular.selector.as_deref()) {
                (_, None) => {}
                (AngularRole::Pipe, Some(name)) => self.pipes.entry(name).or_default().push(at),
                (_, Some(list)) => {
                    for selector in Selector::parse_list(list) {
                        self.selectors.entry(selector.key()).or_default().push((selector, at));
                    }
                }
            }
        }
    }

    /// The sources that `source` uses without importing them. Some it may import as well.
    pub fn used_by(&self, source: &Source) -> BTreeSet<usize> {
        let mut used = BTreeSet::new();
        for tag in &source.module.unbound_tags {
            used.extend(
                self.tag(source, tag)
                    .or_else(|| self.tag(source, tag.strip_prefix("Lazy")?))
                    .into_iter()
                    .flatten(),
            );
        }
        for name in &source.module.free_names {
            let offered =
                self.auto_imports.get(&(source.package, name.clone())).into_iter().flatten();
            used.extend(offered.filter(|&&at| self.is_in_reach(source, &self.survey.sources[at])));
        }
        if !source.module.angular.is_empty() {
            let linked = source.targets.iter().flatten().map(|&at| &self.survey.sources[at]);
            for template in linked.filter(|it| it.language == "html").chain([source]) {
                self.add_matches(source, template, &mut used);
            }
        }
        used
    }

    fn tag(&self, source: &Source, tag: &str) -> Option<&Vec<usize>> {
        let key = (source.package, tag.to_owned());
        let by_own_name = || self.by_own_name.get(&key).filter(|found| found.len() == 1);
        self.registered.get(&key).or_else(by_own_name)
    }

    /// Nuxt keeps the utilities of its server apart from those of its app.
    fn is_in_reach(&self, user: &Source, offered: &Source) -> bool {
        let is_below = |source: &Source, folder: &str| {
            let package = self.survey.package_of(source);
            package.is_some_and(|package| package.inner(&source.path).starts_with(folder))
        };
        is_below(offered, "shared/") || is_below(user, "server/") == is_below(offered, "server/")
    }

    fn add_matches(&self, user: &Source, template: &Source, used: &mut BTreeSet<usize>) {
        for element in &template.module.elements {
            for key in element.attributes.iter().chain([&element.tag]) {
                let candidates = self.selectors.get(key.as_str()).into_iter().flatten();
                let matching = candidates.filter(|(selector, _)| selector.matches(element));
                used.extend(self.nearest(user, matching.map(|&(_, at)| at).collect()));
            }
        }
        for found in template.module.pipes.iter().filter_map(|pipe| self.pipes.get(pipe.as_str())) {
            used.extend(self.nearest(user, found.clone()));
        }
    }

    /// Of several that answer to one selector: those imported, else those closest in the tree.
    fn nearest(&self, user: &Source, mut candidates: Vec<usize>) -> Vec<usize> {
        if candidates.len() > 1 {
            let imported = self.survey.imported_by(user);
            let closeness = |at: &usize| {
                let theirs = self.survey.sources[*at].path.components();
                let shared = user.path.components().zip(theirs).take_while(|(a, b)| a == b);
                if imported.contains(at) { usize::MAX } else { shared.count() }
            };
            let best = candidates.iter().map(closeness).max();
            candidates.retain(|at| Some(closeness(at)) == best);
        }
        candidates
    }
}

/// `useCart` for `use-cart`.
fn camel_case(name: &str) -> String {
    match name.split_once(['-', '_']) {
        Some((first, rest)) => format!("{first}{}", pascal_case(rest)),
        None => name.to_owned(),
    }
}
