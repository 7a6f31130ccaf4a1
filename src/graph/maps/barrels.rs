//! From an imported name, through any barrels, to the file that defines it.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::module::{DEFAULT, Export, Taken, WHOLE, is_script};
use super::survey::{Source, Survey};
use crate::lang::{Import, ImportKind};

/// The state of one search.
struct Trace<'a> {
    sources: &'a [Source],
    /// Barrels may export each other.
    visited: FxHashSet<(usize, &'a str)>,
    found: BTreeSet<usize>,
}

impl Survey {
    /// The sources that define what `source` imports as values.
    pub fn imported_by(&self, source: &Source) -> BTreeSet<usize> {
        let mut trace = Trace::new(self);
        for (import, targets) in source.imports().filter(|(import, _)| !import.is_type_only) {
            for &target in targets {
                trace.import(import, target);
            }
        }
        trace.found
    }

    /// The sources that define what `source` has `taken`.
    pub fn origins(&self, source: &Source, taken: &Taken) -> BTreeSet<usize> {
        let mut trace = Trace::new(self);
        trace.taken(source, taken);
        trace.found
    }
}

impl<'a> Trace<'a> {
    fn new(survey: &'a Survey) -> Self {
        Self { sources: &survey.sources, visited: FxHashSet::default(), found: BTreeSet::new() }
    }

    fn import(&mut self, import: &'a Import, target: usize) {
        match import.kind {
            // Passing a name on is no use of it, unless a file takes it for its own default.
            ImportKind::Reexport => {
                for binding in import.names.iter().filter(|it| it.bound_name() == DEFAULT) {
                    self.name(target, &binding.name);
                }
            }
            ImportKind::Glob => self.whole(target),
            ImportKind::Dynamic if import.names.is_empty() => {
                let has_default = self.sources[target].module.exports.contains_key(DEFAULT);
                self.name(target, if has_default { DEFAULT } else { WHOLE });
            }
            _ if import.names.is_empty() => drop(self.found.insert(target)),
            _ => import.names.iter().for_each(|binding| self.name(target, &binding.name)),
        }
    }

    fn name(&mut self, at: usize, name: &'a str) {
        if name == WHOLE {
            return self.whole(at);
        }
        if !self.visited.insert((at, name)) {
            return;
        }
        let source = &self.sources[at];
        match source.module.exports.get(name) {
            // `export default connect(Inner)` still makes a component of its own file.
            Some(Export::PassedOn(_)) if name == DEFAULT && source.is_component() => {
                self.found.insert(at);
            }
            Some(Export::PassedOn(taken)) => self.taken(source, taken),
            Some(Export::Own) => drop(self.found.insert(at)),
            // Style sheets, single-file components and CommonJS have a default without saying so.
            None if name == DEFAULT => drop(self.found.insert(at)),
            None if matches!(source.language, "css" | "scss") => drop(self.found.insert(at)),
            None => starred(source).for_each(|target| self.name(target, name)),
        }
    }

    fn taken(&mut self, source: &Source, taken: &'a Taken) {
        for &target in &source.targets[taken.import] {
            self.name(target, &taken.name);
        }
    }

    fn whole(&mut self, at: usize) {
        if !self.visited.insert((at, WHOLE)) {
            return;
        }
        self.found.insert(at);
        let source = &self.sources[at];
        if source.is_component() || !is_script(source.language) {
            return;
        }
        source.module.exports.keys().for_each(|name| self.name(at, name));
        starred(source).for_each(|target| self.whole(target));
    }
}

/// The sources of its `export * from`.
fn starred(source: &Source) -> impl Iterator<Item = usize> {
    let is_starred = |import: &Import| {
        import.kind == ImportKind::Reexport
            && import.names.iter().any(|it| it.bound_name() == WHOLE)
    };
    source.imports().filter(move |(import, _)| is_starred(import)).flat_map(|(_, to)| to).copied()
}
