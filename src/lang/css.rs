//! Style sheets.

use super::{Detail, Outline};

pub(super) fn outline(_text: &str, _detail: Detail) -> Outline {
    Outline::default()
}

pub(super) fn outline_scss(_text: &str, _detail: Detail) -> Outline {
    Outline::default()
}
