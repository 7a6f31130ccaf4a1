//! One entry of a file's table of declarations.

use std::ops::RangeInclusive;

use super::qualified::split_last;
use super::{Name, QualifiedName};
use crate::lang::{Entity, EntityKind, Nested};

pub(super) struct Declaration {
    pub name: Name,
    /// The type or module that qualifies the name.
    pub owner: Option<Name>,
    /// What qualifies the owner in turn.
    pub outer: Option<Name>,
    /// Whether its signature looks like that of a C# or Kotlin extension.
    pub is_extension: bool,
    /// Its full name in PHP and Ruby, and in C++ the same without its namespaces.
    pub path: Option<Name>,
    pub parent: Option<u32>,
    pub kind: EntityKind,
    /// Its first and last line; `None` for a variable that is no entity.
    pub lines: Option<(u32, u32)>,
    /// Whether other files can use it without an import, where the language allows that at all.
    pub is_shared: bool,
    pub is_public: bool,
    /// The last name of each type that it extends or implements.
    pub bases: Box<[Name]>,
}

impl Nested for Declaration {
    /// Variables come after the entities, so they are placed beyond every line.
    fn lines(&self) -> RangeInclusive<u32> {
        self.lines.map_or(u32::MAX..=u32::MAX, |(start, end)| start..=end)
    }

    fn parent(&self) -> Option<u32> {
        self.parent
    }
}

impl Declaration {
    pub fn starts_on(&self, line: u32) -> bool {
        self.lines.is_some_and(|(start, _)| start == line)
    }

    pub fn new(at: u32, entity: &Entity) -> Self {
        // Other names that are not public, such as Kotlin's `internal` ones, reach their package.
        let mut modifiers = entity.signature.split(' ');
        let is_private = entity.kind == EntityKind::Function
            && !entity.is_public
            && modifiers.any(|word| matches!(word, "private" | "fileprivate" | "static"));
        Self {
            name: Name::of(&entity.name),
            owner: QualifiedName::owner_of(entity).map(Name::of),
            outer: entity.scope.rsplit([':', '.']).filter(|it| !it.is_empty()).nth(1).map(Name::of),
            is_extension: !entity.kind.has_members() && is_extension(entity),
            path: None,
            parent: entity.parent.filter(|&parent| parent < at),
            kind: entity.kind,
            lines: Some((entity.start, entity.end)),
            is_shared: !is_private && !matches!(entity.name.as_str(), "init" | "main"),
            is_public: entity.is_public,
            bases: entity.bases.iter().map(|base| base_name(base)).collect(),
        }
    }

    pub fn variable(name: &str) -> Self {
        let (name, kind) = (Name::of(name), EntityKind::Constant);
        Self {
            name,
            owner: None,
            outer: None,
            is_extension: false,
            path: None,
            parent: None,
            kind,
            lines: None,
            is_shared: true,
            is_public: true,
            bases: [].into(),
        }
    }
}

/// C# marks the first parameter with `this`, and Kotlin puts a type and a dot before the name.
fn is_extension(entity: &Entity) -> bool {
    let signature = entity.signature.as_str();
    let is_before_name = |(at, _): (usize, &str)| signature[at + 1..].starts_with(&entity.name);
    signature.contains("this ") || signature.match_indices('.').any(is_before_name)
}

/// The last name of a base as its declaration spells it, perhaps with type arguments.
fn base_name(base: &str) -> Name {
    Name::of(split_last(base.split(['<', '[', '(']).next().unwrap_or_default()).1)
}
