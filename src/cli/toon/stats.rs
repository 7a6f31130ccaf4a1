//! What `--stats` reports.

use miette::IntoDiagnostic;
use rayon::prelude::*;
use serde::Serialize;

use crate::cli::ui::grouped;
use crate::tokens::Encoding;
use crate::toon::Tree;

/// The same data's tokens in each notation.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    encoding: Encoding,
    toon: usize,
    indented_json: usize,
    compact_json: usize,
}

impl Stats {
    pub fn of(tree: &Tree, toon: &str) -> miette::Result<Self> {
        let indented = serde_json::to_string_pretty(&tree.as_json()).into_diagnostic()?;
        let compact = serde_json::to_string(&tree.as_json()).into_diagnostic()?;
        let encoding = Encoding::default();
        let counts: Vec<_> =
            [toon, &indented, &compact].par_iter().map(|text| encoding.count(text)).collect();
        Ok(Self { encoding, toon: counts[0], indented_json: counts[1], compact_json: counts[2] })
    }

    pub fn table(&self) -> String {
        let width = grouped(self.toon.max(self.indented_json)).to_string().len();
        let row =
            |name: &str, tokens| format!("{name:<13}  {:>width$}", grouped(tokens).to_string());
        let compared = |name, tokens: usize| {
            let percent = 100.0 * self.toon.abs_diff(tokens) as f64 / tokens as f64;
            let direction = if self.toon <= tokens { "fewer" } else { "more" };
            format!("{}  TOON takes {percent:.1}% {direction}", row(name, tokens))
        };
        format!(
            "{}  {} tokens\n{}\n{}",
            row("TOON", self.toon),
            self.encoding.name(),
            compared("indented JSON", self.indented_json),
            compared("compact JSON", self.compact_json),
        )
    }
}
