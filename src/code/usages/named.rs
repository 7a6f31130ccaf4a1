//! The declarations that a person means by a name or a path.

use miette::miette;
use rayon::prelude::*;

use super::words::{files_with, telling_word};
use crate::code::symbols::{Place, QualifiedName};
use crate::code::{Code, FileId};
use crate::lang::{Binding, Entity, EntityKind, Outline};
use crate::text::printable;

const MAX_SUGGESTIONS: usize = 3;

/// An entity, with where it is.
#[derive(Clone, Debug)]
pub(crate) struct Symbol {
    pub place: Place,
    /// As an outline gives it.
    pub name: String,
    pub entity: Entity,
}

impl Symbol {
    /// Every entity that `files` define.
    pub fn all_in(code: &Code<'_>, files: &[FileId]) -> Vec<Self> {
        Self::matching(code, files, |_, _, _| true)
    }

    /// The entities of `files` that are called `name`. It is an error if there is none.
    pub fn named(code: &Code<'_>, files: &[FileId], name: &str) -> miette::Result<Vec<Self>> {
        let wanted = QualifiedName::parse(name);
        let candidates =
            files_with(code, files, &[telling_word(wanted.name().unwrap_or_default())]);
        let is_called = |file, outline: &Outline, entity: &Entity| {
            let path = code.files().path(file);
            let is_default =
                |it: &Binding| it.name == entity.name && it.bound_name() == Binding::DEFAULT;
            wanted.names(path, outline, entity)
                || entity.kind == EntityKind::Component
                    && path.stem() == name
                    && outline.exports.iter().any(is_default)
        };
        let mut found = Self::matching(code, &candidates, is_called);
        // A single-file component has the name of its file, which its text need not spell.
        let is_file = |file: &&FileId| Some(code.files().path(**file).stem()) == wanted.name();
        let unsearched = files.iter().filter(is_file).filter(|it| !candidates.contains(it));
        found.extend(Self::matching(code, &Vec::from_iter(unsearched.copied()), is_called));
        // A constructor has the name of its class in some languages, and the class is what is meant.
        let classes: Vec<_> = found.iter().map(|it| it.place).collect();
        found.retain(|Self { place, entity, .. }| {
            let parent = entity.parent.map(|position| Place { position, ..*place });
            entity.kind != EntityKind::Method || parent.is_none_or(|it| !classes.contains(&it))
        });
        if found.is_empty() {
            Err(unknown(code, files, name, !candidates.is_empty()))
        } else {
            Ok(found)
        }
    }

    /// The entity at `place`, unless that is a variable.
    pub fn at(code: &Code<'_>, outline: &Outline, place: Place) -> Option<Self> {
        let (path, position) = (code.files().path(place.file), place.position as usize);
        let is_last = position == outline.entities.len() + outline.variables.len();
        let component = || outline.file_component(path).filter(|_| is_last);
        let entity = outline.entities.get(position).cloned().or_else(component)?;
        let name = outline.qualified_name(&entity, path);
        Some(Self { place, name, entity })
    }

    fn matching(
        code: &Code<'_>,
        files: &[FileId],
        is_wanted: impl Fn(FileId, &Outline, &Entity) -> bool + Sync,
    ) -> Vec<Self> {
        let of_file = |&file: &FileId| {
            let outline = code.files().outline(code.files().path(file)).unwrap_or_default();
            let component = outline.file_component(code.files().path(file));
            let last = (outline.entities.len() + outline.variables.len()) as u32;
            let wanted = (0..)
                .zip(&outline.entities)
                .chain(component.iter().map(|it| (last, it)))
                .filter(|(_, entity)| entity.is_definition() && is_wanted(file, &outline, entity));
            let places = wanted.map(|(position, _)| Place { file, position });
            places.filter_map(|place| Self::at(code, &outline, place)).collect::<Vec<_>>()
        };
        files.par_iter().flat_map_iter(of_file).collect()
    }
}

/// `is_spelled` tells whether any of the files has the word at all.
fn unknown(code: &Code<'_>, files: &[FileId], name: &str, is_spelled: bool) -> miette::Report {
    let wanted = QualifiedName::parse(name).name().unwrap_or_default().to_lowercase();
    let typos = |entity: &Entity| strsim::osa_distance(&entity.name.to_lowercase(), &wanted);
    let most = wanted.len().div_ceil(4);
    let is_close = |_, _: &Outline, entity: &Entity| {
        entity.name.len().abs_diff(wanted.len()) <= most && typos(entity) <= most
    };
    let mut close = Symbol::matching(code, files, is_close);
    close.sort_by_cached_key(|it| {
        (typos(&it.entity), strsim::levenshtein(&it.name, name), it.name.clone())
    });
    close.dedup_by(|later, kept| later.name == kept.name);
    let names = close.iter().take(MAX_SUGGESTIONS).map(|it| format!("`{}`", printable(&it.name)));
    let help = match Vec::from_iter(names).join(" or ") {
        names if names.is_empty() => "`lexi outline` lists what a file declares, and `lexi find` \
            searches by topic; fields, local variables and a library's names have no entity"
            .to_owned(),
        names if is_spelled => {
            format!("did you mean {names}? A field has no entity, but `lexi find` shows its lines")
        }
        names => format!("did you mean {names}?"),
    };
    match files {
        &[file] => {
            miette!(help = help, "{} declares no `{}`", code.files().path(file), printable(name))
        }
        _ => miette!(help = help, "no function, type or constant is called `{}`", printable(name)),
    }
}
