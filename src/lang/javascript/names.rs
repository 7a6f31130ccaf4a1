//! Which names a file declares and uses.
//!
//! Scopes are not told apart: a name that is declared anywhere counts as declared everywhere.

use indexmap::IndexSet;
use oxc_ast::ast::TSTypeName;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Host, Reader};
use crate::lang::ImportKind;

/// The commonest globals, which would otherwise be among the free names of nearly every file.
const GLOBALS: &str = "Array Boolean Date Error Infinity JSON Map Math NaN Number Object Promise \
    RegExp Set String Symbol URL WeakMap __dirname arguments clearInterval clearTimeout console \
    describe document expect exports fetch globalThis it module navigator parseFloat parseInt \
    process require setInterval setTimeout test undefined window";

#[derive(Default)]
pub(super) struct Names<'a> {
    declared: FxHashSet<&'a str>,
    values: IndexSet<&'a str, FxBuildHasher>,
    types: FxHashSet<&'a str>,
    namespaces: FxHashSet<&'a str>,
}

impl<'a> Names<'a> {
    pub fn note_declared(&mut self, name: &'a str) {
        self.declared.insert(name);
    }

    pub fn note_value(&mut self, name: &'a str) {
        self.values.insert(name);
    }

    pub fn note_type(&mut self, name: &TSTypeName<'a>) {
        self.types.extend(name.get_identifier_reference().map(|first| first.name.as_str()));
    }

    pub fn note_namespace(&mut self, name: &'a str) {
        self.namespaces.insert(name);
    }
}

impl Reader<'_> {
    /// Notes a name that a template uses.
    pub fn note_use(&mut self, name: &str) {
        self.names.note_value(self.arena.alloc_str(name));
    }

    pub(super) fn note_member(&mut self, object: &str, name: &str) {
        if self.names.namespaces.contains(object) {
            self.web.members.push(format!("{object}.{name}"));
        }
    }

    pub(super) fn finish_names(&mut self) {
        let Names { declared, values, types, .. } = &self.names;
        let free = values.iter().filter(|name| {
            !declared.contains(*name) && !GLOBALS.split(' ').any(|global| global == **name)
        });
        self.web.free_names = free.map(|&name| name.to_owned()).collect();

        // TypeScript erases an import that only types mention. A template may use any import.
        if self.host != Host::Script {
            return;
        }
        let imports = self.outline.imports.iter_mut();
        for import in imports.filter(|import| import.kind == ImportKind::Module) {
            for binding in &mut import.names {
                let name = binding.bound_name();
                binding.is_type_only |= types.contains(name) && !values.contains(name);
            }
        }
    }
}
