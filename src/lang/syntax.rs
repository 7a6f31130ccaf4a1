//! Tree-sitter parsing, for the languages that have no faster parser.

use std::cell::RefCell;

use tree_sitter::{Node, Parser, Tree};

pub(super) fn parse(text: &str, grammar: &tree_sitter::Language) -> Option<Tree> {
    thread_local! {
        // A parser keeps its buffers between files.
        static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
    }
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(grammar).ok()?;
        parser.parse(text, None)
    })
}

pub(super) fn text_of<'a>(node: Node<'_>, text: &'a str) -> &'a str {
    text.get(node.byte_range()).unwrap_or_default()
}
