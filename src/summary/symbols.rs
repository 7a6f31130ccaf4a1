//! A file's declarations, most important first.
//!
//! Importance comes from names, visibility and members. Length would say more, but it changes with
//! every edit of a body.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::words::{is_same_name, letters};
use crate::lang::{Entity, EntityKind, Outline};
use crate::path::RepoPath;

/// Stems that stand for their folder.
pub(super) const ENTRY_STEMS: &[&str] = &["__init__", "index", "mod", "lib", "main"];

/// Members that every class has.
#[rustfmt::skip]
const ROUTINE_MEMBERS: &[&str] = &[
    "constructor", "initialize", "init", "new", "fmt", "drop", "clone", "default", "toString", "hashCode",
    "equals", "String", "setUp", "tearDown", "Meta",
];

/// A top-level declaration, or a type from elsewhere that the file adds methods to.
pub(super) struct Symbol<'a> {
    pub name: &'a str,
    /// `None` for a type from elsewhere.
    pub entity: Option<&'a Entity>,
    members: Vec<&'a Entity>,
    kinship: Kinship,
}

/// How closely a name is tied to its file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kinship {
    None,
    /// One name holds the other.
    Related,
    DefaultExport,
    Namesake,
}

pub(super) fn ranked<'a>(path: &RepoPath, outline: &'a Outline) -> Vec<Symbol<'a>> {
    let mut symbols = gather(outline);
    let topic: String = letters(topic(path)).collect();
    let default = outline.exports.iter().find(|export| export.bound_name() == "default");
    for symbol in &mut symbols {
        let singular = topic.strip_suffix('s').unwrap_or(&topic);
        symbol.kinship = if is_same_name(symbol.name, &topic) || is_same_name(symbol.name, singular)
        {
            Kinship::Namesake
        } else if default.is_some_and(|export| export.name == symbol.name) {
            Kinship::DefaultExport
        } else if singular.len() > 2 && letters(symbol.name).collect::<String>().contains(singular)
        {
            Kinship::Related
        } else {
            Kinship::None
        };
    }
    symbols.sort_by_cached_key(|symbol| Reverse((symbol.is_public(), symbol.weight())));
    symbols
}

/// The declaration that the file exists for, which is then the first of `ranked`.
pub(super) fn main<'s, 'a>(ranked: &'s [Symbol<'a>]) -> Option<&'s Symbol<'a>> {
    let (first, others) = ranked.split_first()?;
    let is_rival = |other: &Symbol<'_>| other.is_public() == first.is_public() && !other.is_minor();
    let is_alone = !others.iter().any(is_rival) && (others.is_empty() || !first.is_minor());
    (first.kinship >= Kinship::DefaultExport || is_alone).then_some(first)
}

/// What the file is named after: its stem, or its folder if it is an entry module.
pub(super) fn topic(path: &RepoPath) -> &str {
    let stem = path.stem().trim_end_matches(".d");
    if ENTRY_STEMS.contains(&stem) {
        path.directory().rsplit('/').next().unwrap_or(stem)
    } else {
        stem
    }
}

impl<'a> Symbol<'a> {
    pub fn is_public(&self) -> bool {
        self.entity.is_none_or(|entity| entity.is_public || self.kinship == Kinship::Namesake)
    }

    pub fn doc(&self) -> Option<&'a str> {
        self.entity?.doc.as_deref()
    }

    /// Its own public members, before accessors and what it implements for others.
    pub fn member_names(&self) -> Vec<&'a str> {
        let is_routine = |name: &str| {
            name.starts_with("__")
                || name.starts_with('~')
                || name == self.name
                || ROUTINE_MEMBERS.contains(&name)
        };
        let mut members: Vec<_> =
            self.members.iter().filter(|member| !is_routine(&member.name)).collect();
        if members.iter().any(|member| member.is_public) {
            members.retain(|member| member.is_public);
        }
        members.sort_by_key(|member| {
            let is_accessor = ["get", "set", "is"].iter().any(|verb| {
                member
                    .name
                    .strip_prefix(verb)
                    .is_some_and(|rest| rest.starts_with(char::is_uppercase))
            });
            (
                member.kind != EntityKind::Method,
                !member.bases.is_empty(),
                is_accessor,
                member.doc.is_none(),
            )
        });
        members.iter().map(|member| member.name.as_str()).collect()
    }

    /// A constant, an alias or an error, which is rarely what a file is for.
    fn is_minor(&self) -> bool {
        self.kind_weight() < 4
    }

    fn kind_weight(&self) -> u32 {
        let is_error = ["Error", "Exception", "Warning"].iter().any(|end| self.name.ends_with(end));
        match self.entity.map(|entity| entity.kind) {
            Some(EntityKind::Constant) => 0,
            Some(EntityKind::Type | EntityKind::Interface) if self.members.is_empty() => 2,
            _ if is_error => 3,
            Some(EntityKind::Component) => 8,
            Some(
                EntityKind::Class | EntityKind::Struct | EntityKind::Trait | EntityKind::Interface,
            ) => 5,
            _ => 4,
        }
    }

    fn weight(&self) -> u32 {
        let kinship = match self.kinship {
            Kinship::None => 0,
            Kinship::Related => 1,
            Kinship::DefaultExport => 20,
            Kinship::Namesake => 30,
        };
        // In steps, so that one more method seldom changes the order.
        let size = (self.members.len() + 1).ilog2();
        kinship + self.kind_weight() + size + u32::from(self.doc().is_some())
    }
}

fn gather(outline: &Outline) -> Vec<Symbol<'_>> {
    let entities = &outline.entities;
    let mut holds_types = vec![false; entities.len()];
    for entity in
        entities.iter().filter(|e| !matches!(e.kind, EntityKind::Method | EntityKind::Constant))
    {
        if let Some(holds) = entity.parent.and_then(|parent| holds_types.get_mut(parent as usize)) {
            *holds = true;
        }
    }
    let has_methods = |at: usize| {
        let inside =
            entities[at + 1..].iter().take_while(|entity| entity.start <= entities[at].end);
        inside
            .filter(|e| e.parent == Some(at as u32))
            .any(|entity| entity.kind == EntityKind::Method)
    };
    // A module is a mere namespace, unless it has methods of its own as in Ruby.
    let is_ruby = outline.language.as_deref() == Some("ruby");
    let mut is_namespace = vec![false; entities.len()];
    let mut symbols: Vec<Symbol<'_>> = Vec::new();
    let mut by_name: FxHashMap<&str, usize> = FxHashMap::default();
    let mut members = Vec::new();
    for (at, entity) in entities.iter().enumerate().filter(|(_, entity)| !entity.is_test) {
        let parent = entity.parent.map(|parent| parent as usize).filter(|parent| *parent < at);
        let is_in_module = parent.is_none_or(|parent| is_namespace[parent]);
        if entity.kind == EntityKind::Module && is_in_module {
            is_namespace[at] = true;
            if !is_ruby || holds_types[at] && !has_methods(at) {
                continue;
            }
        }
        if entity.kind == EntityKind::Method || !is_in_module {
            members.push((entity, is_in_module));
        } else if !entity.name.is_empty() {
            by_name.entry(&entity.name).or_insert_with(|| {
                symbols.push(Symbol::new(&entity.name, Some(entity)));
                symbols.len() - 1
            });
        }
    }
    for (member, is_detached) in members {
        let owner =
            member.scope.trim_end_matches([':', '.']).rsplit([':', '.']).next().unwrap_or_default();
        if is_detached && !owner.is_empty() && !by_name.contains_key(owner) {
            by_name.insert(owner, symbols.len());
            symbols.push(Symbol::new(owner, None));
        }
        if let Some(&at) = by_name.get(owner) {
            symbols[at].members.push(member);
        }
    }
    // A trait implemented for a foreign type is a detail, beside what the file declares.
    if symbols.iter().any(|symbol| symbol.entity.is_some()) {
        symbols.retain(|symbol| {
            symbol.entity.is_some()
                || symbol.members.iter().any(|m| m.bases.is_empty() && m.is_public)
        });
    }
    symbols
}

impl<'a> Symbol<'a> {
    fn new(name: &'a str, entity: Option<&'a Entity>) -> Self {
        Self { name, entity, members: Vec::new(), kinship: Kinship::None }
    }
}
