//! What one file declares, imports and exports, kept small because every file's is held at once.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Name;
use super::declared::Declaration;
use super::exports::{Export, Origin, exports};
use super::imported::{Imported, Module, Taken, package_in};
use super::uses::Uses;
use crate::code::imports::Resolution;
use crate::code::packages::units::Unit;
use crate::code::{Code, FileId, Files};
use crate::lang::{
    Binding, Entity, EntityKind, Family, ImportKind, Language, Nested, Outline, Reach, class_name,
    enclosing,
};
use crate::path::RepoPath;

/// How many entities of one name are tried for a line, so that a file full of them costs no more.
const MAX_NESTED_NAMESAKES: usize = 16;

pub(crate) struct Table {
    pub path: RepoPath,
    pub(super) language: Option<Language>,
    pub family: Option<Family>,
    /// What it shares with the files whose declarations it sees without an import.
    pub(super) package: Option<Name>,
    /// The project, target or module that it is compiled in.
    pub(super) unit: Option<Arc<Unit>>,
    /// The first line of each C# namespace, with its name and then the names of those around it.
    pub(super) namespaces: Box<[(u32, Box<[Name]>)]>,
    /// The Ruby class or module that an autoloader expects in a file of this name.
    pub(super) autoloaded: Option<Name>,
    /// The outline's entities in their order, then its variables, and then the component that the
    /// file itself is.
    pub(super) declarations: Box<[Declaration]>,
    /// The positions of the declarations, sorted by name.
    by_name: Box<[u32]>,
    /// The outline's imports in their order.
    pub(super) imports: Box<[Imported]>,
    /// Each name that an import binds, with the positions of the import and the name. Sorted.
    bound: Box<[(Name, u32, u32)]>,
    /// The positions of the imports that bind every name of their module.
    pub(super) globs: Box<[u32]>,
    /// Sorted, and empty outside the web's languages.
    exports: Box<[(Name, Export<Name>)]>,
    /// The names in Python's `__all__`.
    offered: FxHashSet<Name>,
    /// Only a Rust file has them.
    pub(super) uses: Option<Box<Uses>>,
    /// For each name that its `export *` statements pass on, the positions of those that may.
    pub(super) providers: OnceLock<FxHashMap<Name, Vec<u32>>>,
    /// In C, itself and all the files that it includes, directly or not. Sorted.
    pub(super) included: OnceLock<Box<[FileId]>>,
}

impl Table {
    /// The table of the file at `path`, with its imports resolved.
    pub fn read(code: &Code<'_>, path: &RepoPath, outline: &Outline) -> Self {
        let mut table = Self::new(code.files(), path, outline, &code.resolve(path, outline));
        table.unit = table.family.and_then(|it| code.packages.units(it)?.of(path)).cloned();
        match table.family {
            Some(Family::Rust) => table.uses = Some(Uses::read(code, path, outline).into()),
            Some(Family::Swift) => {
                table.package = table.unit.as_ref().map(|unit| Name::of_path(&unit.name));
            }
            _ => {}
        }
        table
    }

    /// There is one of `resolutions` for each of the outline's imports.
    pub fn new(
        files: &Files<'_>,
        path: &RepoPath,
        outline: &Outline,
        resolutions: &[Resolution],
    ) -> Self {
        let family = outline.language.and_then(Language::family);
        let imports = outline.imports.iter().zip(resolutions);
        let imports: Box<[_]> =
            imports.map(|(it, to)| Imported::new(files, family, it, to)).collect();
        let (mut bound, mut globs) = (Vec::new(), Vec::new());
        for (at, import) in (0..).zip(&imports) {
            // What a script passes on is not in its own scope.
            let binds = match (family, import.kind) {
                (Some(Family::Web), ImportKind::Reexport) | (_, ImportKind::Named) => false,
                // An import in a function binds a variable of that function.
                (Some(Family::Python), ImportKind::Dynamic) => false,
                _ => true,
            };
            for (position, taken) in (0..).zip(&import.names) {
                let own = taken.bound.filter(|_| !outline.imports[at as usize].is_in_code);
                let names = [own, taken.path].into_iter().flatten().filter(|_| binds);
                bound.extend(names.map(|name| (name, at, position)));
            }
            globs.extend(import.names.iter().any(|taken| taken.bound.is_none()).then_some(at));
        }
        bound.sort_unstable();

        let entities = (0..).zip(&outline.entities);
        let entities = entities.map(|(at, entity)| Declaration {
            path: full_name(outline, entity),
            ..Declaration::new(at, entity)
        });
        let variables = outline.variables.iter().map(|name| Declaration::variable(name));
        let component = outline
            .file_component(path)
            .map(|it| Declaration { kind: it.kind, ..Declaration::variable(&it.name) });
        let declarations: Box<[_]> = entities.chain(variables).chain(component).collect();
        let mut by_name: Box<[_]> = (0..declarations.len() as u32).collect();
        by_name.sort_by_key(|&at| declarations[at as usize].name);
        Self {
            path: path.clone(),
            language: outline.language,
            family,
            package: family.and_then(|family| package_of(family, path, outline)),
            unit: None,
            namespaces: outline
                .namespaces
                .iter()
                .map(|(line, name)| (*line, with_outer(name)))
                .collect(),
            autoloaded: (family == Some(Family::Ruby))
                .then(|| Name::of(&class_name(path.stem(), false))),
            declarations,
            by_name,
            imports,
            bound: bound.into(),
            globs: globs.into(),
            exports: if family == Some(Family::Web) { hashed_exports(outline) } else { [].into() },
            offered: outline
                .exports
                .iter()
                .filter(|_| family == Some(Family::Python))
                .map(|it| Name::of(&it.name))
                .collect(),
            uses: None,
            providers: OnceLock::new(),
            included: OnceLock::new(),
        }
    }

    /// Takes the default export to be the file's own, even where it wraps an imported one, as
    /// `export default connect(Inner)` does in a component.
    pub fn with_own_default(mut self) -> Self {
        let default = Name::of(Binding::DEFAULT);
        for (_, export) in self.exports.iter_mut().filter(|(name, _)| *name == default) {
            export.origin = Origin::Own(default);
        }
        self
    }

    /// What the import at this position names.
    pub fn module(&self, import: usize) -> Module<'_> {
        self.imports.get(import).map_or(Module::Files(&[]), Imported::module)
    }

    /// The modules that it passes on whole, as by `export *`.
    pub fn reexported(&self) -> impl Iterator<Item = Module<'_>> {
        let globs = self.globs.iter().map(|&at| &self.imports[at as usize]);
        let values = globs.filter(|it| it.names.iter().all(|taken| !taken.is_type_only));
        values.filter(|it| it.kind == ImportKind::Reexport).map(Imported::module)
    }

    /// Whether it has no `__all__`, or lists `name` there.
    pub(super) fn may_offer(&self, name: Name) -> bool {
        self.offered.is_empty() || self.offered.contains(&name)
    }

    pub(super) fn imports_package(&self, package: Name) -> bool {
        self.imports.iter().any(|it| it.package.is_some_and(|(_, name)| name == package))
    }

    pub(super) fn shares_unit_with(&self, other: &Self) -> bool {
        self.unit.as_ref().zip(other.unit.as_ref()).is_some_and(|(ours, theirs)| ours.is(theirs))
    }

    /// The C# namespaces around a line, from the innermost to the one with no name.
    pub(super) fn namespaces_at(&self, line: u32) -> Vec<Name> {
        let earlier =
            &self.namespaces[..self.namespaces.partition_point(|(start, _)| *start <= line)];
        let named = earlier.last().into_iter().flat_map(|(_, names)| names).copied();
        named.chain([Name::of_path("")]).collect()
    }

    pub fn exported_names(&self) -> impl Iterator<Item = Name> {
        self.exports.iter().map(|(name, _)| *name)
    }

    /// Whether a script exports its top-level `name`, or is no module and so shares all its names.
    pub(super) fn could_share(&self, name: Name) -> bool {
        let is_it =
            |(_, it): &(_, Export<Name>)| matches!(it.origin, Origin::Own(own) if own == name);
        self.exports.is_empty() && self.bound.is_empty() || self.exports.iter().any(is_it)
    }

    pub(super) fn export(&self, name: Name) -> Option<Export<Name>> {
        let found = self.exports.binary_search_by_key(&name, |(name, _)| *name).ok()?;
        Some(self.exports[found].1)
    }

    /// The positions of the declarations called `name`.
    pub(super) fn declared(&self, name: Name) -> impl Iterator<Item = u32> {
        self.positions_of(name).iter().copied()
    }

    /// The entities called `name` that contain `line`, innermost first.
    pub(super) fn declared_around(
        &self,
        name: Name,
        line: u32,
    ) -> impl Iterator<Item = u32> + use<> {
        let (all, lines) =
            (self.positions_of(name), |at: &u32| self.declarations[*at as usize].lines());
        let earlier = &all[..all.partition_point(|at| *lines(at).start() <= line)];
        let nearest = earlier.iter().rev().take(MAX_NESTED_NAMESAKES).copied();
        let mut around: Vec<_> = nearest.filter(|at| lines(at).contains(&line)).collect();
        around.sort_unstable_by_key(|at| (Reverse(*lines(at).start()), *at));
        around.into_iter()
    }

    /// The positions of the entities that contain `line`, innermost first.
    pub(super) fn enclosing(&self, line: u32) -> impl Iterator<Item = u32> {
        enclosing(&self.declarations, line).map(|position| position as u32)
    }

    pub(super) fn type_around(&self, line: u32) -> Option<u32> {
        self.enclosing(line).find(|&at| self.declarations[at as usize].kind.has_members())
    }

    /// Whether an import that leads nowhere known may bind any name.
    pub(super) fn has_unseen_globs(&self) -> bool {
        self.globs.iter().any(|&at| self.imports[at as usize].is_unresolved)
    }

    /// Whether it binds every name of a module that is not known to be the project's.
    pub(super) fn has_foreign_globs(&self) -> bool {
        self.has_unseen_globs() || self.globs.iter().any(|&at| self.imports[at as usize].is_outside)
    }

    fn positions_of(&self, name: Name) -> &[u32] {
        let name_at = |at: &u32| self.declarations[*at as usize].name;
        let rest = &self.by_name[self.by_name.partition_point(|at| name_at(at) < name)..];
        // Most names that are asked for are not there, and each probe may miss the cache.
        match rest.first().is_some_and(|at| name_at(at) == name) {
            true => &rest[..rest.partition_point(|at| name_at(at) == name)],
            false => &[],
        }
    }

    /// The imports that bind `name`, each with what it takes.
    pub(super) fn binding(&self, name: Name) -> impl Iterator<Item = (&Imported, Taken)> {
        let rest = &self.bound[self.bound.partition_point(|(bound, ..)| *bound < name)..];
        rest.iter().take_while(move |(bound, ..)| *bound == name).map(|&(_, at, position)| {
            let import = &self.imports[at as usize];
            (import, import.names[position as usize])
        })
    }

    /// Whether a bare name reaches the declaration from anywhere in the file.
    pub(super) fn is_top_level(&self, position: u32) -> bool {
        let declaration = &self.declarations[position as usize];
        let has_namespaces = self.reach() != Reach::File;
        declaration.kind != EntityKind::Method
            && (declaration.kind != EntityKind::Component || declaration.lines.is_some())
            && match declaration.parent.map(|parent| &self.declarations[parent as usize]) {
                Some(parent) => has_namespaces && parent.kind == EntityKind::Module,
                // What a Swift extension declares belongs to the type that it extends.
                None => {
                    has_namespaces && self.family != Some(Family::Swift)
                        || declaration.owner.is_none()
                }
            }
    }

    /// Whether it is a method that is declared apart from its type, in another file.
    pub(super) fn is_detached(&self, position: u32) -> bool {
        let Declaration { kind, parent, owner, .. } = self.declarations[position as usize];
        kind == EntityKind::Method
            && parent.is_none()
            && owner.is_some_and(|owner| self.declared(owner).next().is_none())
    }

    pub(super) fn reach(&self) -> Reach {
        self.family.map_or(Reach::File, Family::reach)
    }
}

/// The name of a namespace, and then that of each around it.
fn with_outer(namespace: &str) -> Box<[Name]> {
    crate::text::dotted_prefixes(namespace).map(Name::of_path).collect()
}

fn full_name(outline: &Outline, entity: &Entity) -> Option<Name> {
    let namespace = match outline.language?.family()? {
        Family::Php => outline.namespace.as_deref().unwrap_or_default(),
        Family::C | Family::Ruby => "",
        _ => return None,
    };
    Some(Name::of_path(&format!("{namespace:.512}::{}{}", entity.scope, entity.name)))
}

fn hashed_exports(outline: &Outline) -> Box<[(Name, Export<Name>)]> {
    let hashed = exports(outline).into_iter().map(|(name, Export { origin, is_type })| {
        let origin = match origin {
            Origin::Own(local) => Origin::Own(Name::of(local)),
            Origin::Imported(import, position) => Origin::Imported(import, position),
        };
        (Name::of(name), Export { origin, is_type })
    });
    let mut hashed: Box<[_]> = hashed.collect();
    hashed.sort_unstable_by_key(|(name, _)| *name);
    hashed
}

/// A Go package is one folder, but a namespace spans folders, as those of source and its tests.
fn package_of(family: Family, path: &RepoPath, outline: &Outline) -> Option<Name> {
    let is_by_folder = family == Family::Go
        || !matches!(family, Family::CSharp | Family::Jvm) && outline.namespace.is_none();
    let folder = if is_by_folder { path.directory() } else { "" };
    let name = outline.namespace.as_deref().unwrap_or_default();
    matches!(family.reach(), Reach::Package | Reach::PackageThenProject)
        .then(|| package_in(folder, name))
}
