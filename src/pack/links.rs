//! Follows imported and called names to entities, across the files of a pack.
//!
//! There is no type inference. A name is followed through scopes, imports, re-exports and base
//! classes, and wherever that leaves two candidates it leads nowhere.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::index::Id;
use super::prepare::Record;
use super::symbols::{
    Imported, Link, Name, Reach, Receiver, Reference, Site, Symbol, Symbols, is_container,
};
use crate::lang::EntityKind;
use crate::path::RepoPath;

/// How many scopes one name may pass through. It bounds cycles of re-exports and of bases.
const MAX_STEPS: usize = 128;

pub(super) struct Links<'a> {
    records: &'a [Record],
    ids: &'a [Id],
    files: FxHashMap<&'a str, usize>,
    /// The position in the index of each record's first entity.
    first_positions: Vec<usize>,
    /// Every entity, sorted by name and then by file.
    places: Vec<Place>,
    by_name: FxHashMap<Name, Range<usize>>,
    common_methods: FxHashSet<Name>,
}

/// The lists of one block in the deep index.
#[derive(Serialize)]
pub(super) struct Dependencies<'a> {
    imports: Vec<Import<'a>>,
    modules: Vec<String>,
    calls: Vec<usize>,
    entities: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
enum Import<'a> {
    Position(usize),
    Name(&'a str),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    file: usize,
    entity: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target<'a> {
    Entity(Place),
    Module(&'a [RepoPath]),
}

/// The search for one name.
struct Search<'l, 'a> {
    links: &'l Links<'a>,
    visited: Vec<(usize, Name)>,
    steps: usize,
}

impl<'a> Links<'a> {
    pub fn new(records: &'a [Record], ids: &'a [Id]) -> Self {
        let (mut files, mut named) = (FxHashMap::default(), Vec::new());
        let (mut first_positions, mut position) = (Vec::new(), 0);
        for (file, Record { path, symbols, .. }) in records.iter().enumerate() {
            files.extend(path.as_ref().map(|path| (path.as_str(), file)));
            first_positions.push(position);
            position += symbols.listed().count();
            let entities = symbols.entities.iter().enumerate();
            named.extend(entities.map(|(entity, symbol)| (symbol.name, Place { file, entity })));
        }
        named.sort_unstable();
        let mut by_name = FxHashMap::<_, Range<usize>>::default();
        for (at, (name, _)) in named.iter().enumerate() {
            by_name.entry(*name).or_insert(at..at).end += 1;
        }
        let places = named.into_iter().map(|(_, place)| place).collect();
        let common_methods = Name::common_methods();
        Self { records, ids, files, first_positions, places, by_name, common_methods }
    }

    pub fn dependencies(&self, file: usize, part: u32) -> Dependencies<'a> {
        let symbols = self.symbols(file);
        let links = || symbols.imports.iter().filter(move |link| link.part == part);
        let import = |link: &'a Link, imported: &'a Imported| {
            let position =
                self.search().imported(link, imported).and_then(|found| self.position(found));
            position.map(Import::Position).or(imported.label.as_deref().map(Import::Name))
        };
        let imports =
            links().flat_map(|link| link.names.iter().filter_map(move |name| import(link, name)));
        let sites = &symbols.calls[symbols.calls.partition_point(|site| site.part < part)..];
        let sites = sites.iter().take_while(|site| site.part == part);
        let mut calls: Vec<_> =
            sites.filter_map(|site| self.position(self.search().call(file, site)?)).collect();
        calls.sort_unstable();
        calls.dedup();
        let rows = symbols.listed().filter(|row| row.part == part);
        Dependencies {
            imports: distinct(imports),
            modules: distinct(links().flat_map(|link| self.modules(link))),
            calls,
            entities: rows.map(|row| self.first_positions[file] + row.number as usize).collect(),
        }
    }

    fn modules(&self, link: &Link) -> Vec<String> {
        let with_id = |file: usize| match self.ids[file] {
            Id::FileId(id) => Some(format!("{}:{id}", link.specifier)),
            Id::PostId(_) => None,
        };
        let modules: Vec<_> = self.packed(&link.files).filter_map(with_id).collect();
        if modules.is_empty() { vec![link.specifier.to_string()] } else { modules }
    }

    fn search(&self) -> Search<'_, 'a> {
        Search { links: self, visited: Vec::new(), steps: 0 }
    }

    fn position(&self, target: Target<'_>) -> Option<usize> {
        let Target::Entity(place) = target else { return None };
        Some(self.first_positions[place.file] + self.symbol(place).row.as_ref()?.number as usize)
    }

    fn symbols(&self, file: usize) -> &'a Symbols {
        &self.records[file].symbols
    }

    fn symbol(&self, place: Place) -> &'a Symbol {
        &self.symbols(place.file).entities[place.entity]
    }

    fn parent(&self, place: Place) -> Option<Place> {
        let entity = self.symbol(place).parent? as usize;
        (entity < place.entity).then_some(Place { entity, ..place })
    }

    fn packed(&self, paths: &[RepoPath]) -> impl Iterator<Item = usize> {
        paths.iter().filter_map(|path| self.files.get(path.as_str()).copied())
    }

    fn named(&self, name: Name) -> &[Place] {
        self.by_name.get(&name).map_or(&[], |range| &self.places[range.clone()])
    }

    fn named_in(&self, file: usize, name: Name) -> impl Iterator<Item = Place> {
        let places = self.named(name);
        let from_file = &places[places.partition_point(|place| place.file < file)..];
        from_file.iter().copied().take_while(move |place| place.file == file)
    }

    /// The entities of this name that code in the language of `file` could call.
    fn named_in_family(&self, file: usize, name: Name) -> impl Iterator<Item = Place> {
        let family = move |file| self.symbols(file).rules.family;
        self.named(name).iter().copied().filter(move |place| family(place.file) == family(file))
    }

    /// Whether the bare name reaches it from anywhere in its file.
    fn is_top_level(&self, place: Place) -> bool {
        let symbol = self.symbol(place);
        let has_namespaces = self.symbols(place.file).rules.reach != Reach::File;
        symbol.kind != EntityKind::Method
            && match self.parent(place) {
                Some(parent) => has_namespaces && self.symbol(parent).kind == EntityKind::Module,
                None => has_namespaces || symbol.owner.is_none(),
            }
    }

    /// Where the items of Rust's `mod name;` are.
    fn files_of_module(&self, module: Place) -> Option<&'a [RepoPath]> {
        let Symbol { name, kind: EntityKind::Module, .. } = self.symbol(module) else {
            return None;
        };
        let binds_it = |link: &&Link| link.names.iter().any(|it| it.bound == Some(*name));
        self.symbols(module.file).imports.iter().find(binds_it).map(|link| &*link.files)
    }

    fn are_neighbours(&self, a: usize, b: usize) -> bool {
        let directory = |file: usize| self.records[file].path.as_ref().map(RepoPath::directory);
        directory(a) == directory(b)
    }
}

impl<'a> Search<'_, 'a> {
    fn call(&mut self, file: usize, site: &Site) -> Option<Target<'a>> {
        let caller = site.caller.map(|entity| Place { file, entity: entity as usize });
        self.reference(file, caller, site.callee)
    }

    fn reference(
        &mut self,
        file: usize,
        from: Option<Place>,
        reference: Reference,
    ) -> Option<Target<'a>> {
        let Reference { receiver, name } = reference;
        match receiver {
            Receiver::None => {
                let has_implicit_receiver = self.links.symbols(file).rules.has_implicit_receiver;
                let sibling =
                    from.filter(|_| has_implicit_receiver).and_then(|from| self.own(from, name));
                sibling.or_else(|| self.visible(file, from, name))
            }
            Receiver::Named(head) => {
                let head = self.visible(file, from, head)?;
                self.member(head, name)
            }
            Receiver::Member(head, middle) => {
                let head = self.visible(file, from, head)?;
                let middle = self.member(head, middle)?;
                self.member(middle, name)
            }
            _ if self.links.named(name).is_empty() => None,
            Receiver::Own => self.own(from?, name),
            Receiver::Super => {
                let class = self.class_around(from?)?;
                self.inherited(class, name)
            }
            Receiver::Value => self.only_method(file, name),
        }
    }

    /// What a bare name means at a place in `file`.
    fn visible(&mut self, file: usize, from: Option<Place>, name: Name) -> Option<Target<'a>> {
        let links = self.links;
        for scope in std::iter::successors(from, |&place| links.parent(place)) {
            let is_local = |place: &Place| {
                links.parent(*place) == Some(scope)
                    && links.symbol(*place).kind != EntityKind::Method
            };
            let mut found = links.named_in(file, name).filter(is_local).peekable();
            if found.peek().is_some() {
                return only(found).map(Target::Entity);
            }
        }
        self.in_file(file, name).unwrap_or_else(|| self.ambient(file, name))
    }

    /// `Some(None)` where the file binds the name, but to nothing that can be told.
    fn in_file(&mut self, file: usize, name: Name) -> Option<Option<Target<'a>>> {
        if self.visited.contains(&(file, name)) || !self.step() {
            return None;
        }
        self.visited.push((file, name));
        let found = self.bound_in(file, name);
        self.visited.pop();
        found
    }

    fn bound_in(&mut self, file: usize, name: Name) -> Option<Option<Target<'a>>> {
        let (links, symbols) = (self.links, self.links.symbols(file));
        let mut declared =
            links.named_in(file, name).filter(|&at| links.is_top_level(at)).peekable();
        if declared.peek().is_some() {
            return Some(only(declared).map(Target::Entity));
        }
        let imports = || {
            symbols.imports.iter().flat_map(|link| link.names.iter().map(move |name| (link, name)))
        };
        let is_it = |(_, imported): &(_, &Imported)| {
            imported.bound == Some(name) || imported.path == Some(name)
        };
        let mut bindings = imports().filter(is_it).peekable();
        if bindings.peek().is_some() {
            return Some(only(
                bindings.filter_map(|(link, imported)| self.imported(link, imported)),
            ));
        }
        if let Some((_, local)) = symbols.aliases.iter().find(|(exported, _)| *exported == name) {
            return self.in_file(file, *local);
        }
        let globs = imports().filter(|(_, imported)| imported.bound.is_none());
        only(globs.filter_map(|(link, _)| self.member(Target::Module(&link.files), name))).map(Some)
    }

    fn imported(&mut self, link: &'a Link, imported: &Imported) -> Option<Target<'a>> {
        let whole = Target::Module(&link.files);
        let Some(taken) = imported.taken else { return Some(whole) };
        if let Some(found) = self.member(whole, taken) {
            return Some(found);
        }
        if taken == Name::of("default") {
            return self.component(&link.files).or(Some(whole));
        }
        let module = link.files.chunks(1).find(|path| module_name(&path[0]) == taken);
        module.map(Target::Module).or_else(|| {
            // A Rust path may end in a module that is written inline in its file.
            let inline = self.member(whole, Name::of(link.specifier.rsplit_once("::")?.1))?;
            self.member(inline, taken)
        })
    }

    /// A single-file component is its file's default export without saying so.
    fn component(&self, files: &[RepoPath]) -> Option<Target<'a>> {
        let file = only(self.links.packed(files))?;
        let entities = self.links.symbols(file).entities.iter().enumerate();
        let components = entities.filter(|(_, symbol)| symbol.kind == EntityKind::Component);
        only(components.map(|(entity, _)| Target::Entity(Place { file, entity })))
    }

    /// A name that needs no import, in a language that has such names.
    fn ambient(&self, file: usize, name: Name) -> Option<Target<'a>> {
        let (links, reach) = (self.links, self.links.symbols(file).rules.reach);
        if reach == Reach::File {
            return None;
        }
        let is_reached =
            |place: &Place| reach == Reach::Project || links.are_neighbours(file, place.file);
        let candidates = links.named_in_family(file, name).filter(is_reached);
        only(candidates.filter(|&place| links.is_top_level(place))).map(Target::Entity)
    }

    fn member(&mut self, of: Target<'a>, name: Name) -> Option<Target<'a>> {
        let links = self.links;
        let container = match of {
            Target::Module(files) => {
                return only(links.packed(files).filter_map(|file| self.in_file(file, name)?));
            }
            Target::Entity(place) => {
                Some(place).filter(|&place| is_container(links.symbol(place).kind))?
            }
        };
        // Outside its type, a member is known by that type's name.
        let owner = Some(links.symbol(container).name);
        let is_member = |place: &Place| match links.parent(*place) {
            Some(parent) if links.symbol(parent).kind != EntityKind::Module => parent == container,
            _ => links.symbol(*place).owner == owner,
        };
        let mut beside = links.named_in(container.file, name).filter(is_member).peekable();
        if beside.peek().is_some() {
            return only(beside).map(Target::Entity);
        }
        if let Some(files) = links.files_of_module(container) {
            return self.member(Target::Module(files), name);
        }
        self.inherited(container, name).or_else(|| {
            let mut elsewhere = links.named_in_family(container.file, name).filter(is_member);
            let (first, second) = (elsewhere.next()?, elsewhere.next());
            let extends_it = second.is_none()
                && self.visible(first.file, None, owner?) == Some(Target::Entity(container));
            extends_it.then_some(Target::Entity(first))
        })
    }

    /// The first base that has the member decides, as it does in Python.
    fn inherited(&mut self, class: Place, name: Name) -> Option<Target<'a>> {
        self.links.symbol(class).bases.iter().find_map(|&base| {
            let base = self
                .step()
                .then(|| self.reference(class.file, self.links.parent(class), base))??;
            self.member(base, name)
        })
    }

    /// A member of the type whose method holds `from`.
    fn own(&mut self, from: Place, name: Name) -> Option<Target<'a>> {
        if let Some(class) = self.class_around(from) {
            return self.member(Target::Entity(class), name);
        }
        let links = self.links;
        let owner = links.symbol(self.method_around(from)?).owner;
        let siblings =
            links.named_in(from.file, name).filter(|&at| links.symbol(at).owner == owner);
        only(siblings).map(Target::Entity)
    }

    fn method_around(&self, from: Place) -> Option<Place> {
        let mut outwards = std::iter::successors(Some(from), |&place| self.links.parent(place));
        outwards.find(|&place| self.links.symbol(place).kind == EntityKind::Method)
    }

    fn class_around(&mut self, from: Place) -> Option<Place> {
        let (links, method) = (self.links, self.method_around(from)?);
        let is_class = |place: &Place| {
            let kind = links.symbol(*place).kind;
            is_container(kind) && kind != EntityKind::Module
        };
        links.parent(method).filter(is_class).or_else(|| {
            match self.visible(from.file, links.parent(method), links.symbol(method).owner?)? {
                Target::Entity(class) => Some(class),
                Target::Module(_) => None,
            }
        })
    }

    /// The one method of this name in the pack, provided that `file` knows its type.
    fn only_method(&mut self, file: usize, name: Name) -> Option<Target<'a>> {
        let links = self.links;
        if links.common_methods.contains(&name) {
            return None;
        }
        let is_method = |place: &Place| links.symbol(*place).kind == EntityKind::Method;
        let method = only(links.named_in_family(file, name).filter(is_method))?;
        let class = self.class_around(method)?;
        let is_known = method.file == file
            || self.visible(file, None, links.symbol(class).name) == Some(Target::Entity(class));
        is_known.then_some(Target::Entity(method))
    }

    fn step(&mut self) -> bool {
        self.steps += 1;
        self.steps <= MAX_STEPS
    }
}

/// The name by which Python or Rust imports the file.
fn module_name(path: &RepoPath) -> Name {
    Name::of(match path.stem() {
        "__init__" | "mod" => path.directory().rsplit('/').next().unwrap_or_default(),
        stem => stem,
    })
}

/// The one value, however often it comes.
fn only<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|other| other == first).then_some(first)
}

fn distinct<T: Eq + std::hash::Hash>(values: impl Iterator<Item = T>) -> Vec<T> {
    values.collect::<indexmap::IndexSet<T, rustc_hash::FxBuildHasher>>().into_iter().collect()
}
