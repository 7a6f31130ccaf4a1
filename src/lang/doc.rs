//! Comments and declarations, cut down to what an outline keeps.

const MAX_SIGNATURE_BYTES: usize = 240;

/// The first paragraph of a comment or docstring that says something, on one line.
///
/// `raw` may still have its comment markers. Licence text, pragmas and commented-out code give `None`.
pub(crate) fn lead(raw: &str) -> Option<String> {
    let lines = raw.lines().map(|line| line.trim().trim_matches(['/', '*', '#', '!']).trim());
    let words: Vec<_> = lines.skip_while(|l| l.is_empty()).take_while(|l| !l.is_empty()).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

/// The [`lead`] of the comments that open `text`, in any common comment syntax.
pub(crate) fn leading_comment(text: &str) -> Option<String> {
    text.starts_with(['/', '#']).then(|| lead(text))?
}

/// A declaration's text on one bounded line.
pub(crate) fn signature(declaration: &str) -> String {
    let mut line = String::new();
    for word in declaration.split_whitespace() {
        if !line.is_empty() && !line.ends_with(['(', '[']) && !word.starts_with([')', ']']) {
            line.push(' ');
        } else if line.ends_with(',') {
            line.pop();
        }
        line.push_str(word);
        if line.len() > MAX_SIGNATURE_BYTES {
            line.truncate(line.floor_char_boundary(MAX_SIGNATURE_BYTES));
            line.push('…');
            break;
        }
    }
    line
}
