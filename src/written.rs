//! `.lexi/descriptions.yaml`: descriptions that a person or a model wrote.

use crate::snapshot::Snapshot;

pub(crate) const DESCRIPTIONS_FILE: &str = ".lexi/descriptions.yaml";

#[derive(Default)]
pub(crate) struct Descriptions {}

impl Descriptions {
    pub fn load(_snapshot: &Snapshot) -> miette::Result<Self> {
        Ok(Self::default())
    }
}
