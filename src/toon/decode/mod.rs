//! TOON text to a tree.
//!
//! The scanner gives each line its depth, and the parser recurses by depth alone: it never guesses
//! the structure from what a line looks like without its indentation.

mod expand;
mod header;
mod parser;
mod scanner;
mod token;

use super::error::{Error, Problem};
use super::tree::Tree;
use super::{DecodeOptions, Spec};

impl<'a> Tree<'a> {
    pub(crate) fn from_toon(source: &'a str, options: &DecodeOptions) -> Result<Self, Error> {
        let tree = parser::parse(source, options, options.rules()?).map_err(|error| {
            let spec = likely_spec(source, options, &error);
            error.suggesting(spec)
        })?;
        if options.expand_paths { expand::expand_paths(&tree, options) } else { Ok(tree) }
    }
}

/// The newest other version under which `source` is strictly valid.
fn likely_spec(source: &str, options: &DecodeOptions, error: &Error) -> Option<Spec> {
    // 2.0 overlooks a repeated key, but that does not make the text 2.0.
    if matches!(error.problem(), Problem::RepeatedKey(_)) {
        return None;
    }
    let strict = options.clone().strict(true);
    let mut others = Spec::ALL.iter().rev().copied().filter(|&spec| spec != options.spec);
    others.find(|spec| parser::parse(source, &strict, spec.rules()).is_ok())
}
