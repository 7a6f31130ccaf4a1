//! From what a source imports to the sources that declare it.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::source::{Source, position};
use crate::code::FileId;
use crate::code::symbols::{Module, Name, Symbols, Target};
use crate::lang::{Binding, ImportKind};

pub(super) struct Origins<'a> {
    pub sources: &'a [Source<'a>],
    pub symbols: &'a Symbols<'a>,
}

/// The files that one source uses.
#[derive(Default)]
struct Found {
    files: BTreeSet<FileId>,
    /// The modules that it uses whole. Barrels may export each other.
    whole: FxHashSet<FileId>,
}

impl<'a> Origins<'a> {
    /// The sources that declare what `source` imports as values, sorted.
    pub fn of_imports(&self, source: &'a Source<'a>) -> Vec<usize> {
        let mut found = Found::default();
        for (import, targets) in source.imports().filter(|(import, _)| !import.is_type_only) {
            for target in targets {
                let take = |name: &str, found: &mut Found| self.take(target, name, found);
                match import.kind {
                    // Passing a name on is no use of it, unless a file takes it as its own default.
                    ImportKind::Reexport => {
                        let names = import.names.iter();
                        let as_default = names.filter(|it| it.bound_name() == Binding::DEFAULT);
                        as_default.for_each(|binding| take(&binding.name, &mut found));
                    }
                    ImportKind::Glob => take(Binding::WHOLE, &mut found),
                    ImportKind::Dynamic if import.names.is_empty() => {
                        let has_default = self
                            .source(*target)
                            .is_some_and(|source| source.module.exports.contains(Binding::DEFAULT));
                        take(
                            if has_default { Binding::DEFAULT } else { Binding::WHOLE },
                            &mut found,
                        );
                    }
                    _ if import.names.is_empty() => drop(found.files.insert(*target)),
                    _ => import.names.iter().for_each(|binding| take(&binding.name, &mut found)),
                }
            }
        }
        self.positions(found.files.iter())
    }

    /// The components that `source` registers for every template, by tag.
    pub fn of_registered(&self, source: &'a Source<'a>) -> Vec<(String, usize)> {
        let mut registered = Vec::new();
        for (tag, (import, name)) in &source.module.registered {
            let mut found = Found::default();
            source.targets[*import].iter().for_each(|target| self.take(target, name, &mut found));
            let components = self.positions(found.files.iter());
            registered.extend(components.into_iter().map(|at| (tag.clone(), at)));
        }
        registered
    }

    /// Where those of `files` that are sources stand among them.
    pub fn positions<'f>(&self, files: impl Iterator<Item = &'f FileId>) -> Vec<usize> {
        files.filter_map(|&file| position(self.sources, file)).collect()
    }

    fn take(&self, module: &'a FileId, name: &str, found: &mut Found) {
        match name {
            Binding::WHOLE => self.whole(module, found),
            name => self.export(module, Name::of(name), found),
        }
    }

    fn export(&self, module: &'a FileId, name: Name, found: &mut Found) {
        let mut lookup = self.symbols.lookup().of_values();
        match lookup.export(Module::Files(std::slice::from_ref(module)), name) {
            Some(Target::Module(module)) => self.whole_module(module, found),
            target => found.files.extend(target.and_then(|it| Some(lookup.outermost(it)?.0))),
        }
    }

    fn whole_module(&self, module: Module<'a>, found: &mut Found) {
        if let Module::Files(files) = module {
            files.iter().for_each(|file| self.whole(file, found));
        }
    }

    fn whole(&self, file: &'a FileId, found: &mut Found) {
        let Some(source) = self.source(*file).filter(|_| found.whole.insert(*file)) else { return };
        found.files.insert(*file);
        if source.language.is_script() && !source.is_component() {
            source.table.exported_names().for_each(|name| self.export(file, name, found));
            source.table.reexported().for_each(|module| self.whole_module(module, found));
        }
    }

    fn source(&self, file: FileId) -> Option<&'a Source<'a>> {
        position(self.sources, file).map(|at| &self.sources[at])
    }
}
