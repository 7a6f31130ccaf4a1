//! The declarations of one family of languages by name, for uses that need no import.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Name, Place, Table};
use crate::code::FileId;
use crate::lang::{Family, ImportKind};

#[derive(Default)]
pub(super) struct Index {
    /// Sorted by name, and then by package.
    places: Vec<(Option<Name>, Place)>,
    by_name: FxHashMap<Name, Range<usize>>,
    /// The types that have a base of each name.
    by_base: FxHashMap<Name, Vec<Place>>,
    /// Each list is sorted.
    by_full_name: FxHashMap<Name, Vec<Place>>,
    packages: FxHashMap<Name, Vec<FileId>>,
    /// The files that pass imports on, as C#'s `global using` does.
    pub global_importers: Vec<FileId>,
}

impl Index {
    pub fn new<'a>(tables: impl Iterator<Item = (FileId, &'a Table)>) -> Self {
        let (mut index, mut named) = (Self::default(), Vec::new());
        for (file, table) in tables {
            if table.imports.iter().any(|it| it.kind == ImportKind::Reexport) {
                index.global_importers.push(file);
            }
            if let Some(package) = table.package {
                index.packages.entry(package).or_default().push(file);
            }
            for (position, declaration) in (0..).zip(&table.declarations) {
                for base in declaration.bases.iter().filter(|_| declaration.kind.is_type()) {
                    index.by_base.entry(*base).or_default().push(Place { file, position });
                }
                // C has millions of macros, and never asks for one by its full name.
                if let Some(path) = declaration.path.filter(|_| table.family != Some(Family::C)) {
                    index.by_full_name.entry(path).or_default().push(Place { file, position });
                }
            }
            named.extend((0..).zip(&table.declarations).map(|(position, declaration)| {
                (declaration.name, table.package, Place { file, position })
            }));
        }
        named.sort_unstable();
        for (at, (name, ..)) in named.iter().enumerate() {
            index.by_name.entry(*name).or_insert(at..at).end += 1;
        }
        index.places = named.into_iter().map(|(_, package, place)| (package, place)).collect();
        index
    }

    pub fn named(&self, name: Name) -> impl Iterator<Item = Place> + Clone {
        self.with_packages(name).iter().map(|(_, place)| *place)
    }

    pub fn named_in(&self, package: Name, name: Name) -> impl Iterator<Item = Place> + Clone {
        let all = self.with_packages(name);
        let rest = &all[all.partition_point(|(other, _)| *other < Some(package))..];
        rest.iter().take_while(move |(other, _)| *other == Some(package)).map(|(_, place)| *place)
    }

    pub fn with_base(&self, name: Name) -> &[Place] {
        self.by_base.get(&name).map_or(&[], Vec::as_slice)
    }

    pub fn with_full_name(&self, path: Name) -> &[Place] {
        self.by_full_name.get(&path).map_or(&[], Vec::as_slice)
    }

    pub fn files_of(&self, package: Name) -> &[FileId] {
        self.packages.get(&package).map_or(&[], Vec::as_slice)
    }

    fn with_packages(&self, name: Name) -> &[(Option<Name>, Place)] {
        self.by_name.get(&name).map_or(&[], |range| &self.places[range.clone()])
    }
}
