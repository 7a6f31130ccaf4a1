//! What one file declares, imports and calls, kept small: a pack holds this for every file at once.
//!
//! Names that are only ever compared are kept as hashes.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::LineRange;
use super::tally::Tally;
use super::view::Body;
use crate::graph::resolve::{Resolution, Resolver};
use crate::lang::{
    Binding, Call, Entity, EntityKind, Import, ImportKind, Language, Lines, Outline,
};
use crate::path::RepoPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Name(u64);

pub(super) struct Symbols {
    pub rules: Rules,
    pub entities: Vec<Symbol>,
    pub imports: Vec<Link>,
    /// The local name of whatever is exported under another, by that other.
    pub aliases: Vec<(Name, Name)>,
    /// Sorted, and so by part.
    pub calls: Vec<Site>,
}

/// How a language finds a name that a file neither declares nor imports.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// Languages of one family can call each other.
    pub family: &'static str,
    pub reach: Reach,
    /// Whether a method calls its siblings with no `this`.
    pub has_implicit_receiver: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    File,
    Directory,
    Project,
}

pub(super) struct Symbol {
    pub name: Name,
    /// The type or module that qualifies the name.
    pub owner: Option<Name>,
    pub parent: Option<u32>,
    pub kind: EntityKind,
    pub bases: Box<[Reference]>,
    /// `None` where the pack shows none of its lines.
    pub row: Option<Row>,
}

/// An entity as the index lists it.
pub(super) struct Row {
    /// Its position among its file's rows.
    pub number: u32,
    pub part: u32,
    pub kind: Box<str>,
    pub name: Box<str>,
    pub is_public: bool,
    pub lines: LineRange,
    pub tokens: usize,
}

/// An import, with the files that it names.
pub(super) struct Link {
    pub part: u32,
    pub specifier: Box<str>,
    pub files: Box<[RepoPath]>,
    pub names: Box<[Imported]>,
}

pub(super) struct Imported {
    /// `None` for a glob, which binds every name.
    pub bound: Option<Name>,
    /// In Rust, the path that reaches it without any `use`.
    pub path: Option<Name>,
    /// `None` for the whole module.
    pub taken: Option<Name>,
    /// What the deep index calls it where it leads to no entity.
    pub label: Option<Box<str>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Site {
    pub part: u32,
    pub caller: Option<u32>,
    pub callee: Reference,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reference {
    pub receiver: Receiver,
    pub name: Name,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Receiver {
    None,
    Own,
    Super,
    /// A type or module.
    Named(Name),
    /// A member of one, as in `models.Model`.
    Member(Name, Name),
    /// A value whose type is not known.
    Value,
}

/// The text that an outline is of, and how it was packed.
pub(super) struct Source<'a> {
    pub path: Option<&'a RepoPath>,
    pub lines: &'a Lines<'a>,
    pub tally: &'a Tally<'a>,
    pub body: &'a Body<'a>,
    /// The line of the file at which each part starts.
    pub first_lines: Vec<u32>,
}

/// Methods of the standard libraries' own types, which say nothing about a value's class.
const COMMON_METHODS: &str = "\
    add append apply as_mut as_ref as_str bind borrow call catch clear clone close cmp concat \
    contains copy count decode delete deref drain drop encode entries eq equals exists expect \
    extend filter find first flush fmt forEach format get get_mut has includes index insert into \
    into_inner into_iter is_empty items iter join keys last len length lock map match max min \
    name next open parse poll pop push put read readline remove replace reverse search seek send \
    set setdefault size slice sort split start strip take test then toString to_string trim \
    unwrap update values write";

impl Name {
    pub fn of(text: &str) -> Self {
        Self(xxh3_64(text.as_bytes()))
    }

    fn of_path(module: &str, name: &str) -> Self {
        Self::of(&[module, "::", name].concat())
    }

    pub fn common_methods() -> FxHashSet<Self> {
        COMMON_METHODS.split_whitespace().map(Self::of).collect()
    }
}

impl Symbols {
    /// `kinds` replaces the words for the entities' kinds, unless it is empty.
    pub fn new(
        outline: &Outline,
        kinds: Vec<String>,
        source: &Source<'_>,
        resolver: &Resolver<'_>,
    ) -> Self {
        let language = outline.language.as_deref().unwrap_or_default();
        let link = |import| Link::new(import, language, source, resolver);
        let imports: Vec<_> = outline.imports.iter().map(link).collect();
        let imported = imports.iter().flat_map(|link| &link.names);
        let declared = outline.entities.iter().filter(|entity| is_container(entity.kind));
        let known = imported.flat_map(|name| [name.bound, name.path]).flatten();
        let known = known.chain(declared.map(|entity| Name::of(&entity.name))).collect();

        let site = |Call { name, receiver, line }: &Call| {
            let callee = Reference::new(receiver.as_deref(), name, &known);
            let caller = enclosing(&outline.entities, *line).next().map(|at| at as u32);
            let caller = caller.filter(|_| callee.receiver != Receiver::Value);
            Site { part: source.part_of(*line), caller, callee }
        };
        let shown = outline.calls.iter().filter(|call| source.body.covers(call.line, call.line));
        let mut calls: Vec<_> = shown.map(site).collect();
        calls.sort_unstable();
        calls.dedup();
        calls.shrink_to_fit();

        let alias =
            |export: &Binding| Some((Name::of(export.alias.as_ref()?), Name::of(&export.name)));
        Self {
            rules: Rules::of(language),
            entities: symbols(outline, kinds, source, &known),
            imports,
            aliases: outline.exports.iter().filter_map(alias).collect(),
            calls,
        }
    }

    pub fn listed(&self) -> impl Iterator<Item = &Row> {
        self.entities.iter().filter_map(|symbol| symbol.row.as_ref())
    }
}

impl Rules {
    fn of(language: &str) -> Self {
        let tag = Language::named(language).map_or("", |language| language.tag);
        let (family, reach, has_implicit_receiver) = match tag {
            "jss" | "tss" | "vue" | "svelte" | "astro" => ("jss", Reach::File, false),
            "go" => (tag, Reach::Directory, false),
            "java" | "kotlin" => ("java", Reach::Directory, true),
            "c" | "cpp" => ("c", Reach::Project, true),
            "csharp" | "ruby" | "swift" => (tag, Reach::Project, true),
            "php" => (tag, Reach::Project, false),
            _ => (tag, Reach::File, false),
        };
        Self { family, reach, has_implicit_receiver }
    }
}

impl Link {
    fn new(import: &Import, language: &str, source: &Source<'_>, resolver: &Resolver<'_>) -> Self {
        let files = match source.path.map(|path| resolver.resolve(path, language, import)) {
            Some(Resolution::Files(files)) => files.into(),
            _ => Box::default(),
        };
        let specifier = import.specifier.as_str();
        let whole = |name: Option<&str>| Imported {
            bound: name.map(Name::of),
            path: None,
            taken: None,
            label: None,
        };
        let named = |binding: &Binding| match (binding.name.as_str(), import.kind) {
            ("*", _) => whole(binding.alias.as_deref()),
            (name, ImportKind::File) => whole(Some(name)),
            (name, _) => Imported {
                bound: Some(Name::of(binding.bound_name())),
                path: (language == "rust").then(|| Name::of_path(specifier, name)),
                taken: Some(Name::of(name)),
                label: Some(if name == "default" { binding.bound_name() } else { name }.into()),
            },
        };
        let names = match (import.names.as_slice(), import.kind) {
            ([], ImportKind::File) => [whole(None)].into(),
            ([], ImportKind::Submodule) => [whole(Some(specifier))].into(),
            ([], ImportKind::Module) if language == "go" => {
                [whole(specifier.rsplit('/').next())].into()
            }
            (names, _) => names.iter().map(named).collect(),
        };
        Self { part: source.part_of(import.line), specifier: specifier.into(), files, names }
    }
}

impl Reference {
    /// `known` holds the names of the file's imports, types and modules.
    fn new(receiver: Option<&str>, name: &str, known: &FxHashSet<Name>) -> Self {
        let find = |text| Some(Name::of(text)).filter(|name| known.contains(name));
        let by_path = receiver.map(|module| Name::of_path(module, name));
        if let Some(path) = by_path.filter(|path| known.contains(path)) {
            return Self { receiver: Receiver::None, name: path };
        }
        let receiver = match receiver {
            None => Receiver::None,
            Some("self" | "Self" | "this" | "$this" | "cls" | "static") => Receiver::Own,
            Some("super" | "parent" | "base") => Receiver::Super,
            Some(text) => match (find(text), split_last(text)) {
                (Some(whole), _) => Receiver::Named(whole),
                (None, (Some(head), last)) => find(head)
                    .map_or(Receiver::Value, |head| Receiver::Member(head, Name::of(last))),
                (None, _) if text.starts_with(char::is_uppercase) => {
                    Receiver::Named(Name::of(text))
                }
                (None, _) => Receiver::Value,
            },
        };
        Self { receiver, name: Name::of(name) }
    }
}

impl Source<'_> {
    fn part_of(&self, line: u32) -> u32 {
        self.first_lines.partition_point(|&first| first <= line).saturating_sub(1) as u32
    }

    fn tokens(&self, LineRange { first, last }: LineRange) -> usize {
        let end_of = |line| self.lines.slice(1, line).len();
        let end = end_of(last);
        self.tally.count(end_of(first.saturating_sub(1)).min(end)..end)
    }
}

/// Whether an entity of this kind has members that are reached through its name.
pub(super) fn is_container(kind: EntityKind) -> bool {
    !matches!(
        kind,
        EntityKind::Function | EntityKind::Method | EntityKind::Macro | EntityKind::Constant
    )
}

/// The positions of the entities that hold `line`, innermost first.
pub(super) fn enclosing(entities: &[Entity], line: u32) -> impl Iterator<Item = usize> {
    let latest = entities.partition_point(|entity| entity.start <= line).checked_sub(1);
    let parent = |&at: &usize| entities[at].parent.map(|up| up as usize).filter(|&up| up < at);
    std::iter::successors(latest, parent).filter(move |&at| entities[at].end >= line)
}

fn symbols(
    outline: &Outline,
    kinds: Vec<String>,
    source: &Source<'_>,
    known: &FxHashSet<Name>,
) -> Vec<Symbol> {
    let (mut kinds, mut numbers) = (kinds.into_iter(), 0..);
    let path = source.path.cloned().unwrap_or_default();
    // Entities that share one long line would otherwise each count it again.
    let mut counted = None;
    let symbol = |entity: &Entity| {
        let kind = kinds.next().unwrap_or_else(|| entity.kind.to_string()).into();
        let lines = LineRange { first: entity.start, last: entity.end };
        let row = source.body.covers(lines.first, lines.last).then(|| {
            counted.take_if(|(previous, _)| *previous != lines);
            Row {
                number: numbers.next().unwrap_or_default(),
                part: source.part_of(entity.start),
                kind,
                name: outline.qualified_name(entity, &path).into(),
                is_public: entity.is_public,
                lines,
                tokens: counted.get_or_insert_with(|| (lines, source.tokens(lines))).1,
            }
        });
        let base = |base: &String| {
            let (module, name) = split_last(base.split(['<', '[', '(']).next().unwrap_or_default());
            Reference::new(module, name, known)
        };
        let owner = split_last(entity.scope.trim_end_matches([':', '.'])).1;
        Symbol {
            name: Name::of(&entity.name),
            owner: (!owner.is_empty()).then(|| Name::of(owner)),
            parent: entity.parent,
            kind: entity.kind,
            bases: entity.bases.iter().map(base).collect(),
            row,
        }
    };
    outline.entities.iter().map(symbol).collect()
}

/// `a.b` and `c` of `a.b.c`, or of `a::b::c`.
fn split_last(path: &str) -> (Option<&str>, &str) {
    let split = path.rsplit_once(['.', ':']);
    split.map_or((None, path), |(head, last)| (Some(head.trim_end_matches(':')), last))
}
