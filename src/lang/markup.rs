//! Vue, Svelte, Astro and HTML.

use super::{Detail, Outline};

pub(super) fn outline_vue(_text: &str, _detail: Detail) -> Outline {
    Outline::default()
}

pub(super) fn outline_svelte(_text: &str, _detail: Detail) -> Outline {
    Outline::default()
}

pub(super) fn outline_astro(_text: &str, _detail: Detail) -> Outline {
    Outline::default()
}

pub(super) fn outline_html(_text: &str, _detail: Detail) -> Outline {
    Outline::default()
}
