//! Kotlin.

use super::{Detail, Outline};

pub(super) fn outline(_text: &str, _detail: Detail) -> Outline {
    Outline::default()
}
