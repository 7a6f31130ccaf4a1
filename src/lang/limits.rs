//! The size and depth beyond which text is not given to a parser.

use super::{Flaw, Language};

const MAX_OUTLINED_BYTES: usize = 4 << 20;

pub(super) fn exceeded(text: &str, _language: &Language) -> Option<Flaw> {
    (text.len() > MAX_OUTLINED_BYTES).then_some(Flaw::TooLarge)
}
