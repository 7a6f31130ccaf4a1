//! Keeps secrets out of everything that lexi writes, prints or sends.
//!
//! [`mask`] is the guard. It runs on a whole text before anything is cut from it, so that no excerpt
//! can hold half a secret: where a file is outlined, packed or quoted, and once more on all that
//! goes to the terminal or to an MCP client. A file that [`credential_file`] recognises is not shown
//! at all, since its passwords may look like any other word.
//!
//! Only what is almost surely a secret counts, because a masked file cannot be unpacked. A name such
//! as `password` proves nothing. A finding never holds the secret itself.

mod files;
mod formats;
mod heuristics;
mod markers;
mod shapes;
#[cfg(test)]
mod tests;
mod urls;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use crate::path::RepoPath;

pub(crate) use self::files::may_hold_credentials;
pub(crate) use self::heuristics::is_random;

/// Stands in for a secret. It is a plain name, so code and data parse as they did with the secret.
pub(crate) const MASK: &str = "MASKED_SECRET";

/// Comments that declare a line harmless: ours, gitleaks' and detect-secrets'.
const WAIVERS: [&str; 3] = ["lexi:allow-secret", "gitleaks:allow", "pragma: allowlist secret"];

/// Displays as `a GitHub token on line 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Finding {
    pub line: u32,
    /// With its article, as in "a private key".
    pub kind: &'static str,
}

struct Secret {
    finding: Finding,
    /// The bytes to hide, in order. No piece holds a line break, a quote or a backslash.
    pieces: Vec<Range<usize>>,
}

/// `text` with [`MASK`] in place of each secret. Every line keeps its number, JSON stays valid, and
/// a text with no secret is borrowed.
pub(crate) fn mask(text: &str) -> Cow<'_, str> {
    mask_and_list(text).0
}

/// Like [`mask`], but also returns what was masked.
pub(crate) fn mask_and_list(text: &str) -> (Cow<'_, str>, Vec<Finding>) {
    let secrets = find(text);
    let mut findings: Vec<_> = secrets.iter().map(|secret| secret.finding).collect();
    findings.dedup();
    (replace(text, pieces(secrets), |_| MASK.into()), findings)
}

/// Like [`mask`], but every byte keeps its offset, for an error that points into `text`.
pub(crate) fn mask_keeping_offsets(text: &str) -> String {
    replace(text, pieces(find(text)), |bytes| "*".repeat(bytes).into()).into_owned()
}

/// Like [`mask`], but hides every password and credential-named parameter in a URL, however
/// harmless it looks. This is for the URLs that maps record, where the value tells nothing.
pub(crate) fn mask_requests(text: &str) -> String {
    let text = mask(text);
    replace(&text, urls::credentials(&text), |_| MASK.into()).into_owned()
}

/// The secrets in `text`, in order.
pub(crate) fn scan_text(text: &str) -> Vec<Finding> {
    mask_and_list(text).1
}

/// The first credential in a file that exists to hold them, or `None` for an ordinary file.
pub(crate) fn credential_file(path: &RepoPath, text: &str) -> Option<Finding> {
    let setting = files::first_credential(path, text);
    setting.map(|(index, kind)| Finding { line: index as u32 + 1, kind }).or_else(|| {
        let findings = files::may_be_key_file(path, text).then(|| scan_text(text))?;
        findings.into_iter().find(|finding| finding.kind == formats::PRIVATE_KEY)
    })
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on line {}", self.kind, self.line)
    }
}

/// One pass finds the markers, and only the bytes around those are read again.
fn find(text: &str) -> Vec<Secret> {
    let mut secrets = Vec::new();
    // The line of the latest secret is remembered, as a bundle may have thousands on one line.
    let (mut line, mut line_end, mut is_waived) = (0, 0, false);
    let mut covered = 0;
    for (marker, format) in markers::find(text) {
        if marker.start < covered {
            continue;
        }
        let pieces = format.shape.secret_at(text, marker.clone());
        let Some(last) = pieces.last() else { continue };
        covered = last.end;
        if marker.start >= line_end {
            let start = text[..marker.start].rfind('\n').map_or(0, |at| at + 1);
            line += 1 + text[line_end..start].matches('\n').count() as u32;
            line_end = text[start..].find('\n').map_or(text.len(), |at| start + at + 1);
            is_waived = WAIVERS.iter().any(|waiver| text[start..line_end].contains(waiver));
        }
        if !is_waived {
            secrets.push(Secret { finding: Finding { line, kind: format.kind }, pieces });
        }
    }
    secrets
}

fn pieces(secrets: Vec<Secret>) -> Vec<Range<usize>> {
    secrets.into_iter().flat_map(|secret| secret.pieces).collect()
}

/// Replaces each of `pieces`, which are sorted and do not overlap, with what `filler` returns for
/// its length.
fn replace(
    text: &str,
    pieces: Vec<Range<usize>>,
    filler: impl Fn(usize) -> Cow<'static, str>,
) -> Cow<'_, str> {
    if pieces.is_empty() {
        return text.into();
    }
    let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
    for piece in pieces {
        masked.extend([&text[copied..piece.start], &filler(piece.len())]);
        copied = piece.end;
    }
    (masked + &text[copied..]).into()
}
