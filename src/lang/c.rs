//! C and C++.

use super::{Detail, Outline};

pub(super) fn outline(_text: &str, _detail: Detail) -> Outline {
    Outline::default()
}

pub(super) fn outline_cpp(_text: &str, _detail: Detail) -> Outline {
    Outline::default()
}

pub(super) fn outline_header(_text: &str, _detail: Detail) -> Outline {
    Outline::default()
}
