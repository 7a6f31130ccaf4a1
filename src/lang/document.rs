//! Documents, manifests and data.

use super::{Detail, Outline};

pub(super) fn other(_text: &str, _detail: Detail) -> Outline {
    Outline::default()
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Document {}

pub(super) fn origin(_text: &str, _language: Option<&super::Language>) -> super::Origin {
    super::Origin::Written
}
