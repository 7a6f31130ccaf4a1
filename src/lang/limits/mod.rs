//! The size and depth beyond which text is not given to a parser.
//!
//! oxc and ruff build trees that are parsed, walked and dropped by recursion, and a stack overflow
//! can't be caught, so their input is measured first. Tree-sitter is bounded in [`super::syntax`],
//! and lexi's own parsers bound themselves.

mod depth;
#[cfg(test)]
mod tests;
mod words;

use self::depth::Syntax;
use super::{Flaw, Language};

/// A tree takes many times the memory of its text.
const MAX_OUTLINED_BYTES: usize = 4 << 20;

pub(super) fn exceeded(text: &str, language: &Language) -> Option<Flaw> {
    match language.name {
        // Their parser builds no tree, and generated headers are large.
        "c" | "c-header" | "cpp" => None,
        // Documents and data are only scanned, in linear time.
        _ if language.tag == "document" => None,
        _ if text.len() > MAX_OUTLINED_BYTES => Some(Flaw::TooLarge),
        "typescript" => too_deep(text, Syntax::TypeScript),
        "javascript" | "tsx" => script_exceeded(text),
        "html" => scripts(text).find_map(script_exceeded),
        "vue" | "svelte" | "astro" => {
            let front_matter =
                text.trim_start().strip_prefix("---").and_then(|rest| rest.split("\n---").next());
            let mut scripts = scripts(text).chain(front_matter);
            // The expressions in a template are too scattered for more than a bare reading.
            scripts.find_map(script_exceeded).or_else(|| too_deep(text, Syntax::Bare))
        }
        _ => None,
    }
}

fn scripts(markup: &str) -> impl Iterator<Item = &str> {
    let elements = markup.split("</script").filter_map(|before| before.split_once("<script"));
    elements.filter_map(|(_, element)| Some(element.split_once('>')?.1))
}

/// For a script or an expression that is part of a component or a page.
pub(super) fn script_exceeded(script: &str) -> Option<Flaw> {
    too_deep(script, Syntax::Jsx)
}

/// Python's outline asks for itself, because it seldom parses the whole text.
pub(super) fn python_exceeded(text: &str) -> Option<Flaw> {
    too_deep(text, Syntax::Python)
}

fn too_deep(text: &str, syntax: Syntax) -> Option<Flaw> {
    // Only a parser can tell every regular expression from a division, and JSX text from code.
    // The second reading catches what the first mistook for a string or a comment.
    (depth::exceeds(text, syntax) || depth::exceeds(text, Syntax::Bare)).then_some(Flaw::TooDeep)
}
