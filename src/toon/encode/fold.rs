//! Key folding: a chain of one-key objects as one dotted key.

use std::collections::HashSet;

use super::quote::is_identifier;
use crate::toon::EncodeOptions;
use crate::toon::tree::{Entry, Node, Tree};

/// Folds the fields of one object.
pub(super) struct Folding<'t> {
    tree: &'t Tree<'t>,
    max_keys: usize,
    /// The object's own dotted keys, which a folded key must not repeat.
    taken: HashSet<&'t str>,
}

/// A field whose value is a chain of one-key objects.
pub(super) struct Chain<'t> {
    pub folded_key: String,
    /// The rest of the chain, which is written one key a level.
    pub nested_keys: Vec<&'t str>,
    pub value: Node,
}

impl<'t> Folding<'t> {
    /// `None` if `options` ask for no folding.
    pub fn among(tree: &'t Tree, fields: &[Entry], options: &EncodeOptions) -> Option<Self> {
        (options.fold_keys && options.flatten_depth >= 2).then(|| {
            let keys = fields.iter().map(|field| tree.text(field.key));
            let taken = keys.filter(|key| key.contains('.')).collect();
            Self { tree, max_keys: options.flatten_depth, taken }
        })
    }

    pub fn chain(&self, field: &Entry) -> Option<Chain<'t>> {
        self.tree.fields(field.value).filter(|inner| inner.len() == 1)?;
        let (mut keys, mut value) = (vec![self.tree.text(field.key)], field.value);
        while let Some([only]) = self.tree.fields(value) {
            keys.push(self.tree.text(only.key));
            value = only.value;
        }
        let (folded, rest) = keys.split_at(keys.len().min(self.max_keys));
        if !folded.iter().all(|key| is_identifier(key)) {
            return None;
        }
        let (folded_key, rest) = match folded.join(".") {
            path if self.taken.contains(path.as_str()) => (keys[0].to_owned(), &keys[1..]),
            path => (path, rest),
        };
        Some(Chain { folded_key, nested_keys: rest.to_vec(), value })
    }
}
