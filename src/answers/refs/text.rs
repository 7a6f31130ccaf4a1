//! The answer of `lexi refs`, as text for a person or an agent.

use std::fmt::{Display, Formatter, Result};

use super::report::{Reference, RefsReport, SymbolReport, Used};
use crate::lang::references::UseKind;
use crate::text::{counted, printable};

/// How many of the files that lexi can't read uses in are named.
const MAX_UNREAD: usize = 3;

/// More references in tests than this are given by their lines' numbers alone, so that they don't
/// bury the others.
const MAX_QUOTED_IN_TESTS: usize = 6;

impl Display for RefsReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        // Among many symbols, those with nothing to list take one line each, at the end.
        let (used, unused): (Vec<_>, Vec<_>) =
            self.symbols.iter().partition(|it| !it.references.is_empty());
        for (position, symbol) in used.iter().enumerate() {
            write!(f, "{}", if position == 0 { "" } else { "\n" })?;
            write_symbol(f, symbol, self.is_from)?;
        }
        if !used.is_empty() && !unused.is_empty() {
            writeln!(f)?;
        }
        unused.iter().try_for_each(|symbol| write_symbol(f, symbol, self.is_from))?;
        if !self.is_from && unused.iter().any(|symbol| symbol.depth == 0) {
            writeln!(
                f,
                "lexi can't see uses by reflection, by a name in a string, or from outside the repository."
            )?;
        }
        Ok(())
    }
}

fn write_symbol(f: &mut Formatter<'_>, symbol: &SymbolReport, is_from: bool) -> Result {
    let SymbolReport { path, name, kind, start, end, depth, references, unread } = symbol;
    write!(f, "{kind} {} at {path}:{start}-{end}", printable(name))?;
    if *depth > 0 {
        write!(f, ", {} away", counted(*depth, "step"))?;
    }
    match (references.len(), references.iter().filter(|it| !it.certain).count()) {
        (0, _) if !unread.is_empty() => write!(f, ": no reference found in code that lexi reads")?,
        (0, _) => write!(f, ": no reference found")?,
        (all, 0) => write!(f, ": {}", counted(all, "reference"))?,
        (all, uncertain) => write!(f, ": {}, {uncertain} uncertain", counted(all, "reference"))?,
    }
    let in_tests = references.iter().filter(|it| it.test).count();
    let is_untested = in_tests == 0 && !references.is_empty() && !is_from && *depth == 0;
    writeln!(f, "{}", if is_untested { ", none found in tests" } else { "" })?;
    let abridges_tests = (MAX_QUOTED_IN_TESTS + 1..references.len()).contains(&in_tests);
    for group in references.chunk_by(|a, b| (a.certain, a.test) == (b.certain, b.test)) {
        let is_test = group[0].test && !is_from;
        match (group[0].certain, is_test) {
            (true, false) => {}
            (true, true) => writeln!(f, "In tests:")?,
            (false, false) => writeln!(f, "Uncertain, as only the name fits:")?,
            (false, true) => writeln!(f, "Uncertain, in tests:")?,
        }
        for file in group.chunk_by(|a, b| a.path == b.path) {
            if is_test && abridges_tests {
                let lines = Vec::from_iter(file.iter().map(|it| it.line.to_string()));
                writeln!(f, "  {}: {}", file[0].path, lines.join(", "))?;
            } else {
                write_file(f, file)?;
            }
        }
    }
    if !unread.is_empty() {
        let named: Vec<_> = unread.iter().take(MAX_UNREAD).map(ToString::to_string).collect();
        let rest = unread.len() - named.len();
        let rest = if rest == 0 { String::new() } else { format!(" and {rest} more") };
        writeln!(
            f,
            "The name also occurs where lexi can't tell what it means: {}{rest}",
            named.join(", ")
        )?;
    }
    Ok(())
}

/// Writes the `references` of one file. An import is quoted only if it is all that the file has.
fn write_file(f: &mut Formatter<'_>, references: &[Reference]) -> Result {
    writeln!(f, "  {}", references[0].path)?;
    let has_uses = references.iter().any(|it| it.kind != UseKind::Import);
    for Reference { line, kind, within, text, to, .. } in references {
        write!(f, "    {line} {kind}")?;
        match (to, within) {
            (Some(Used { path, name, start }), _) => {
                write!(f, " {} at {path}:{start}", printable(name))?
            }
            (None, Some(within)) => write!(f, " in {}", printable(within))?,
            (None, None) => {}
        }
        if *kind != UseKind::Import || !has_uses {
            write!(f, " | {}", printable(text))?;
        }
        writeln!(f)?;
    }
    Ok(())
}
