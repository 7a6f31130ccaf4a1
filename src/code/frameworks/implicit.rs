//! What frameworks need to find the uses that no import shows.

use std::collections::BTreeSet;

use super::{App, FRAMEWORKS, nuxt};
use crate::code::roles::module_name;
use crate::lang::web::{Angular, AngularRole, Element};
use crate::lang::{Language, Outline};
use crate::path::RepoPath;
use crate::text::pascal_case;

/// What a file names without importing it, as far as its app's frameworks could supply that.
#[derive(Debug, Default, PartialEq)]
pub(in crate::code) struct Unbound {
    /// The tags of a template that no import explains, in Pascal case.
    pub tags: BTreeSet<String>,
    /// The functions and values that nothing declares or imports.
    pub names: BTreeSet<String>,
    pub elements: BTreeSet<Element>,
    pub pipes: BTreeSet<String>,
}

/// A file of a front end, with its imports followed. Other files are known by their positions.
pub(in crate::code) struct Supplied<'a> {
    pub path: &'a RepoPath,
    pub language: Language,
    pub app: Option<&'a App>,
    pub is_component: bool,
    pub unbound: &'a Unbound,
    pub exports: &'a BTreeSet<String>,
    pub angular: &'a [Angular],
    /// The files that its imports name.
    pub linked: &'a [usize],
    /// The files that declare what it imports.
    pub imported: &'a [usize],
    /// The components that it registers for every template, by tag.
    pub registered: &'a [(String, usize)],
}

impl Unbound {
    pub fn of(outline: &Outline, app: &App) -> Self {
        let mut unbound = Self::default();
        FRAMEWORKS
            .iter()
            .for_each(|framework| framework.collect_unbound(app, outline, &mut unbound));
        unbound
    }
}

/// The tags, in Pascal case, by which a template may use the class or component called `name`.
pub(in crate::code) fn tags(
    app: Option<&App>,
    path: &RepoPath,
    outline: &Outline,
    name: &str,
) -> Vec<String> {
    let components = outline.web.iter().flat_map(|web| &web.components);
    let own = components.filter(|it| it.name.as_deref() == Some(name)).flat_map(|it| &it.angular);
    let selectors = own.filter(|it| it.role != AngularRole::Pipe).flat_map(|it| &it.selector);
    let elements =
        selectors.flat_map(|it| it.split(',')).filter(|it| !it.contains(['[', '.', ':']));
    let mut tags: Vec<_> = elements.map(|it| pascal_case(it.trim())).collect();
    if outline.language == Some(Language::Vue) {
        match path.as_str().split_once("components/").filter(|_| app.is_some_and(nuxt::is_used_by))
        {
            Some((_, below)) => {
                let tag = nuxt::component_name(below);
                tags.extend([format!("Lazy{tag}"), tag]);
            }
            None => tags.push(pascal_case(module_name(path))),
        }
    }
    tags.retain(|tag| tag.contains(char::is_uppercase));
    tags
}
