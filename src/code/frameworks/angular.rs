//! Angular: templates use components, directives and pipes by their selectors.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{App, Conventions, Supplied, Unbound};
use crate::code::files::shared_folders;
use crate::config::Framework;
use crate::lang::web::{AngularRole, Element};
use crate::lang::{Language, Outline};

pub(super) struct Angular;

/// The files that declare something that a template can use.
#[derive(Default)]
struct Declarables<'a> {
    /// By [`Selector::key`].
    selectors: FxHashMap<&'a str, Vec<(Selector<'a>, usize)>>,
    pipes: FxHashMap<&'a str, Vec<usize>>,
}

impl Conventions for Angular {
    fn detection(&self) -> Option<(Framework, &'static [&'static str])> {
        Some((Framework::Angular, &["@angular/core"]))
    }

    fn collect_unbound(&self, app: &App, outline: &Outline, unbound: &mut Unbound) {
        if let Some(web) = outline.web.as_ref().filter(|_| self.supplies_to(app)) {
            unbound.elements.extend(web.elements.iter().cloned());
            unbound.pipes.extend(web.pipes.iter().cloned());
        }
    }

    /// Angular may sit beside a framework of higher precedence.
    fn supplies_to(&self, app: &App) -> bool {
        app.framework == Some(Framework::Angular) || app.declares("@angular/core")
    }

    fn implicit_uses(&self, files: &[Supplied<'_>]) -> Vec<(usize, usize)> {
        let (declarables, mut uses) = (Declarables::new(files), Vec::new());
        for (user, file) in files.iter().enumerate().filter(|(_, file)| !file.angular.is_empty()) {
            let linked = file.linked.iter().map(|&at| &files[at]);
            let templates = linked.filter(|it| it.language == Language::Html).chain([file]);
            let matches = templates.flat_map(|template| declarables.matching(template.unbound));
            let used: BTreeSet<_> = matches.flat_map(|found| nearest(files, file, found)).collect();
            uses.extend(used.into_iter().map(|used| (user, used)));
        }
        uses
    }
}

impl<'a> Declarables<'a> {
    fn new(files: &[Supplied<'a>]) -> Self {
        let mut declarables = Self::default();
        for (at, file) in files.iter().enumerate() {
            for angular in file.angular {
                match (angular.role, angular.selector.as_deref()) {
                    (_, None) => {}
                    (AngularRole::Pipe, Some(name)) => {
                        declarables.pipes.entry(name).or_default().push(at);
                    }
                    (_, Some(list)) => Selector::parse_list(list).for_each(|selector| {
                        let same_key = declarables.selectors.entry(selector.key()).or_default();
                        same_key.push((selector, at));
                    }),
                }
            }
        }
        declarables
    }

    /// For each tag, attribute and pipe of a template, the files that answer to it.
    fn matching(&self, template: &Unbound) -> Vec<Vec<usize>> {
        let mut matches = Vec::new();
        for element in &template.elements {
            for key in element.attributes.iter().chain([&element.tag]) {
                let candidates = self.selectors.get(key.as_str()).into_iter().flatten();
                let matching = candidates.filter(|(selector, _)| selector.matches(element));
                matches.push(matching.map(|&(_, at)| at).collect());
            }
        }
        matches.extend(template.pipes.iter().filter_map(|it| self.pipes.get(it.as_str()).cloned()));
        matches
    }
}

/// Of several that answer to one selector: those imported, else those closest in the tree.
fn nearest(files: &[Supplied<'_>], user: &Supplied<'_>, mut candidates: Vec<usize>) -> Vec<usize> {
    let closeness = |at: &usize| match user.imported.binary_search(at).is_ok() {
        true => usize::MAX,
        false => shared_folders(user.path, files[*at].path.as_str()),
    };
    let best = candidates.iter().map(closeness).max();
    candidates.retain(|at| Some(closeness(at)) == best);
    candidates
}

/// One alternative, such as `button[appTip]:not([disabled])`.
struct Selector<'a> {
    /// Empty for any.
    tag: &'a str,
    attributes: Vec<&'a str>,
    excluded: Vec<Selector<'a>>,
}

impl<'a> Selector<'a> {
    fn parse_list(list: &'a str) -> impl Iterator<Item = Self> {
        list.split(',').filter_map(|text| {
            let mut parts = text.trim().split(":not(");
            let mut selector = Self::parse(parts.next()?)?;
            for (negated, after) in parts.filter_map(|part| part.split_once(')')) {
                // Without the attribute's value, its absence can't be told.
                selector.excluded.extend(Self::parse(negated).filter(|_| !negated.contains('=')));
                selector.attributes.extend(attributes(after));
            }
            Some(selector)
        })
    }

    /// `None` for a selector that needs a class: templates are not read for classes.
    fn parse(text: &'a str) -> Option<Self> {
        let tag = text.split('[').next()?.trim();
        let selector = Self { tag, attributes: attributes(text).collect(), excluded: Vec::new() };
        (!tag.contains('.') && !selector.key().is_empty()).then_some(selector)
    }

    /// An attribute or a tag that every matching element has.
    fn key(&self) -> &'a str {
        self.attributes.first().unwrap_or(&self.tag)
    }

    fn matches(&self, element: &Element) -> bool {
        (self.tag.is_empty() || self.tag == element.tag)
            && self.attributes.iter().all(|name| element.attributes.iter().any(|it| it == name))
            && !self.excluded.iter().any(|excluded| excluded.matches(element))
    }
}

fn attributes(text: &str) -> impl Iterator<Item = &str> {
    text.split('[').skip(1).filter_map(|rest| rest.split([']', '=']).next()).map(str::trim)
}
