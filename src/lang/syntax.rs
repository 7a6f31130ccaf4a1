//! Tree-sitter parsing, for the languages that have no faster parser.
//!
//! Some text makes tree-sitter take quadratic time. Its work is counted and not timed, so that
//! every machine gives up on the same files.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// The lexer receives its text in chunks, so that counting them reveals a lexer that keeps scanning
/// ahead.
const CHUNK_BYTES: usize = 256;
/// Low enough for a recursive walk on a stack of [`super::STACK_BYTES`].
const MAX_TREE_DEPTH: usize = 20_000;

/// The tree of `text`, unless it is too deep or takes far more work than real code of its size.
pub(super) fn parse(text: &str, grammar: &tree_sitter::Language) -> Option<Tree> {
    thread_local! {
        // A parser keeps its buffers between files.
        static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
    }
    // Tree-sitter reports progress once in 100 steps, and real code takes about a step a byte.
    let mut reports_left = (500 + text.len() / 16).min(100_000);
    let chunks_left = Cell::<usize>::new(4_000 + 32 * (text.len() / CHUNK_BYTES));
    let mut read = |offset: usize, _| -> &[u8] {
        let rest = text.as_bytes().get(offset..).unwrap_or_default();
        match chunks_left.replace(chunks_left.get().saturating_sub(1)) {
            0 => &[],
            // A scanner may be looking for the end of a line, and overlook the end of the text.
            1 => b"\n",
            _ => &rest[..rest.len().min(CHUNK_BYTES)],
        }
    };
    let mut progress = |_: &ParseState| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        // This also drops what is left of a parse that was given up.
        parser.set_language(grammar).ok()?;
        let options = ParseOptions::new().progress_callback(&mut progress);
        parser.parse_with_options(&mut read, None, Some(options))
    })?;
    (chunks_left.get() > 0 && !is_too_deep(&tree)).then_some(tree)
}

pub(super) fn text_of<'a>(node: Node<'_>, text: &'a str) -> &'a str {
    text.get(node.byte_range()).unwrap_or_default()
}

/// Whether the tree is deeper than the limit. Only nodes with enough descendants to reach it are
/// entered, and there are few of those.
fn is_too_deep(tree: &Tree) -> bool {
    let mut cursor = tree.walk();
    let mut depth = 0;
    while depth < MAX_TREE_DEPTH {
        if depth + cursor.node().descendant_count() > MAX_TREE_DEPTH && cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return false;
            }
            depth -= 1;
        }
    }
    true
}
