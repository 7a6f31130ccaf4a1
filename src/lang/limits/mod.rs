//! The size and depth beyond which text is not given to a parser.
//!
//! oxc and ruff build trees that are parsed, walked and dropped by recursion, and a stack overflow
//! can't be caught, so their input is measured first. Tree-sitter is bounded in [`super::syntax`],
//! and lexi's own parsers bound themselves.

mod depth;
#[cfg(test)]
mod tests;

use self::depth::Syntax;
use super::{Flaw, Language};

/// A tree takes many times the memory of its text.
const MAX_OUTLINED_BYTES: usize = 4 << 20;

pub(super) fn exceeded(text: &str, language: &Language) -> Option<Flaw> {
    match language.name {
        // Their parser builds no tree, and generated headers are large.
        "c" | "c-header" | "cpp" => None,
        _ if text.len() > MAX_OUTLINED_BYTES => Some(Flaw::TooLarge),
        "python" => too_deep(text, Syntax::Python),
        "typescript" => too_deep(text, Syntax::TypeScript),
        "javascript" | "tsx" => script_exceeded(text),
        _ => None,
    }
}

/// For a script or an expression that is part of a component or a page.
pub(super) fn script_exceeded(script: &str) -> Option<Flaw> {
    too_deep(script, Syntax::Jsx)
}

fn too_deep(text: &str, syntax: Syntax) -> Option<Flaw> {
    // Only a parser can tell every regular expression from a division, and JSX text from code.
    // The second reading catches what the first mistook for a string or a comment.
    (depth::exceeds(text, syntax) || depth::exceeds(text, Syntax::Bare)).then_some(Flaw::TooDeep)
}
