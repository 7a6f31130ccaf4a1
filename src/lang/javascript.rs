//! JavaScript and TypeScript.

use super::{Detail, Outline};

pub(super) fn outline(_text: &str, _detail: Detail) -> Outline {
    Outline::default()
}

pub(super) fn outline_typescript(_text: &str, _detail: Detail) -> Outline {
    Outline::default()
}

pub(super) fn outline_tsx(_text: &str, _detail: Detail) -> Outline {
    Outline::default()
}
