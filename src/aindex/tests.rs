//! Rendering, parsing and merging, text in and text out.

use std::convert::identity;

use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::ParseErrorKind::{BadDirectoryRow, BadFileRow, ConflictMarker, MissingTitle};
use super::{DirEntry, FileEntry, Index, merge};
use crate::testing::seeded;

const BASIC: &str = "\
# app/

The application. It starts here.

## Files

| File | Tokens | Description |
|------|--------|-------------|
| `cli.py` | 150 | Defines `main`. |
| `logo.png` | 0 | Binary file (png). |

## Subdirectories

| Directory | Description |
|-----------|-------------|
| `config/` | Settings. |
";

const EMPTY: &str = "# app/\n\nNothing.\n\n## Files\n\n(none)\n\n## Subdirectories\n\n(none)\n";

fn index(summary: &str, files: &[(&str, usize, &str)], subdirectories: &[(&str, &str)]) -> Index {
    let file = |&(name, tokens, text): &(&str, usize, &str)| FileEntry {
        name: name.into(),
        tokens,
        description: text.into(),
    };
    let directory =
        |&(name, text): &(&str, &str)| DirEntry { name: name.into(), description: text.into() };
    Index {
        directory_name: "app/".into(),
        summary: summary.into(),
        files: files.iter().map(file).collect(),
        subdirectories: subdirectories.iter().map(directory).collect(),
    }
}

fn basic() -> Index {
    let files = [("cli.py", 150, "Defines `main`."), ("logo.png", 0, "Binary file (png).")];
    index("The application. It starts here.", &files, &[("config/", "Settings.")])
}

fn files(files: &[(&str, usize, &str)]) -> Index {
    index("", files, &[])
}

/// The row that a file gets, once it is known to read back.
#[track_caller]
fn row(name: &str, description: &str) -> String {
    let index = files(&[(name, 1, description)]);
    let text = index.render();
    assert_eq!(Index::parse(&text), Ok(index));
    text.lines().nth(8).unwrap().to_owned()
}

#[test]
fn renders_files_and_subdirectories() {
    assert_eq!(basic().render(), BASIC);
}

#[test]
fn renders_none_for_no_files() {
    let text = Index { files: Vec::new(), ..basic() }.render();
    assert!(text.contains("\n## Files\n\n(none)\n\n## Subdirectories\n\n| Directory |"), "{text}");
}

#[test]
fn renders_none_for_no_subdirectories() {
    let text = Index { subdirectories: Vec::new(), ..basic() }.render();
    assert!(text.ends_with("(png). |\n\n## Subdirectories\n\n(none)\n"), "{text}");
}

#[test]
fn renders_an_empty_directory() {
    assert_eq!(index("Nothing.", &[], &[]).render(), EMPTY);
}

#[test]
fn rows_are_sorted_without_case_then_by_bytes() {
    let rows = ["Z", "b", "É", "a", "è", "B", "_x"].map(|name| (name, 0, ""));
    let sorted = Index::parse(&index("", &rows, &[("Z/", ""), ("a/", "")]).render()).unwrap();
    let names: Vec<_> = sorted.files.iter().map(|file| &file.name).collect();
    assert_eq!(names, ["_x", "a", "B", "b", "Z", "è", "É"]);
    assert_eq!(sorted.subdirectories[0].name, "a/");
}

#[test]
fn directory_names_get_a_trailing_slash() {
    let mut index = basic();
    index.directory_name = "app".into();
    index.subdirectories[0].name = "config".into();
    assert_eq!(index.render(), BASIC);
}

#[test]
fn text_ends_with_one_newline() {
    for text in [basic().render(), Index::default().render()] {
        assert_eq!(&text[text.trim_end().len()..], "\n");
    }
}

#[test]
fn ordinary_descriptions_are_not_escaped() {
    let descriptions = [
        "Defines `Session` and `merge_setting`.",
        "Wraps `Vec<T>`, `__init__` and ``a`b``.",
        "my_var & co, R&D, snake_case_name and _private",
        "Matches *.rs when a < b, b > c or a * b is ~5 [sic].",
        r"C:\Users, ticket #1, https://example.com/a_b?c=1&d=2 and `x`",
    ];
    for description in descriptions {
        assert_eq!(row("a", description), format!("| `a` | 1 | {description} |"));
    }
}

#[test]
fn markup_is_escaped() {
    assert_eq!(row("a|b", "`a|b` or a|b"), r"| `a\|b` | 1 | `a\|b` or a\|b |");
    assert_eq!(row("`a", "a ` b"), r"| `` `a `` | 1 | a \` b |");
    assert_eq!(row("a\n", " a\r\nb"), "| a&#10; | 1 | &#32;a&#13;&#10;b |");
    assert_eq!(row("a", "<b> &lt; [a](b) *c*"), r"| `a` | 1 | \<b> \&lt; \[a](b) \*c\* |");
    assert_eq!(row(r"a\|", "www.a.b/<i>"), r"| a\\\| | 1 | www\.a.b/\<i> |");
    assert_eq!(row("a", "http://a.b/\nc"), r"| `a` | 1 | http\://a.b/&#10;c |");
    assert_eq!(row("", ""), "|  | 1 |  |");
}

#[test]
fn a_summary_cannot_pass_for_anything_else() {
    for summary in ["## Files", "| `a` | 1 | b |", "<<<<<<< HEAD", "=======", "- a", "---", "```"] {
        let index = index(summary, &[], &[]);
        assert!(index.render().starts_with("# app/\n\n\\"), "{summary}");
        assert_eq!(Index::parse(&index.render()), Ok(index));
    }
}

#[test]
fn parses_files_and_subdirectories() {
    assert_eq!(Index::parse(BASIC), Ok(basic()));
}

#[test]
fn parses_empty_sections() {
    for text in [EMPTY, "# app/\nNothing."] {
        assert_eq!(Index::parse(text), Ok(index("Nothing.", &[], &[])));
    }
}

#[test]
fn parses_what_editors_and_formatters_make_of_it() {
    let reformatted = "
#  app
The application.
  It starts here.
## files
| File       | Tokens | Description        |
| :--------- | -----: | ------------------ |
|`cli.py`|150|Defines `main`.|

  logo.png   |      0 | Binary file (png).
A note.
## Notes
| a | b |
## Subdirectories
| `config` | Settings. |";
    let windows = format!("\u{FEFF}{}", BASIC.replace('\n', "\r\n"));
    for text in [reformatted, &windows, &BASIC.replace('\n', "\r"), &BASIC.replace('\n', " \t\n")] {
        assert_eq!(Index::parse(text), Ok(basic()), "{text:?}");
    }
}

#[test]
fn an_unescaped_pipe_stays_in_its_description() {
    let index = Index::parse(&BASIC.replace("`main`", "a | b")).unwrap();
    assert_eq!(index.files[0].description, "Defines a | b.");
}

#[test]
fn malformed_text_is_an_error_with_its_line() {
    let cases = [
        (String::new(), 1, MissingTitle),
        ("\nnot an index\n# app/".into(), 2, MissingTitle),
        ("## Files".into(), 1, MissingTitle),
        (BASIC.replace("150", "many"), 9, BadFileRow),
        (BASIC.replace("150", &"9".repeat(30)), 9, BadFileRow),
        (BASIC.replace(" 0 |", ""), 10, BadFileRow),
        (BASIC.replace(" Settings. |", ""), 16, BadDirectoryRow),
        (BASIC.replace("| `logo", "<<<<<<< HEAD\n| `logo"), 10, ConflictMarker),
        (format!("<<<<<<< ours\n{BASIC}"), 1, ConflictMarker),
    ];
    for (text, line, kind) in cases {
        let error = Index::parse(&text).unwrap_err();
        assert_eq!((error.line, error.kind), (line, kind), "{text}");
    }
}

#[test]
fn files_are_found_by_name() {
    let index = Index::parse(BASIC).unwrap();
    let by_name = index.files_by_name();
    assert_eq!(by_name.keys().copied().collect::<Vec<_>>(), ["cli.py", "logo.png"]);
    assert_eq!(by_name["cli.py"].tokens, 150);
    assert_eq!(index.file("logo.png"), Some(by_name["logo.png"]));
    assert_eq!(index.file("config/"), None);
}

#[test]
fn long_unclosed_markup_does_not_stall() {
    let fences: String = (1..700).map(|length| "`".repeat(length) + "a").collect();
    for unit in [&fences, "&#1", "<", r"\``a", "_a ", "://"] {
        let text = unit.repeat(200_000 / unit.len() + 1);
        assert!(row(&text, &text).len() > 2 * text.len());
        assert_eq!(Index::parse(&format!("# a\nRaw {text}")).unwrap().directory_name, "a/");
    }
}

#[test]
fn merge_takes_each_side_s_changes() {
    let base = index("Old.", &[("a", 1, "A"), ("b", 2, "B")], &[("d/", "D")]);
    let ours = index("Old.", &[("a", 5, "A"), ("b", 2, "B"), ("C", 3, "")], &[("d/", "D2")]);
    let theirs = index("New.", &[("a", 1, "A2"), ("b", 9, "B")], &[("d/", "D"), ("e/", "E")]);
    let rows = [("a", 5, "A2"), ("b", 9, "B"), ("C", 3, "")];
    let expected = index("New.", &rows, &[("d/", "D2"), ("e/", "E")]);
    assert_eq!(merge(&base, &ours, &theirs, identity), expected);
    assert_eq!(merge(&base, &theirs, &ours, identity), expected);
}

#[test]
fn merge_adds_up_changes_to_a_count() {
    let merged = |counts: [usize; 3]| {
        let [base, ours, theirs] = counts.map(|tokens| files(&[("a", tokens, "")]));
        merge(&base, &ours, &theirs, |tokens| tokens / 10 * 10).files[0].tokens
    };
    assert_eq!(merged([95, 120, 110]), 130);
    assert_eq!(merged([100, 123, 123]), 123);
    assert_eq!(merged([100, 100, 123]), 123);
    assert_eq!(merged([100, 10, 20]), 0);
}

#[test]
fn merge_prefers_a_deletion_then_our_text() {
    let base = files(&[("a", 1, "A"), ("b", 2, "B")]);
    let ours = files(&[("a", 1, "ours"), ("b", 3, "edited"), ("c", 4, "ours")]);
    let theirs = files(&[("a", 1, "theirs"), ("c", 5, "theirs")]);
    assert_eq!(
        merge(&base, &ours, &theirs, identity),
        files(&[("a", 1, "ours"), ("c", 4, "ours")])
    );
}

#[test]
fn merge_carries_an_edit_across_a_rename() {
    let [base, renamed, edited] =
        [("a", 1, "A"), ("b", 1, "A"), ("a", 7, "A2")].map(|row| files(&[row]));
    assert_eq!(merge(&base, &renamed, &edited, identity), files(&[("b", 7, "A2")]));
    assert_eq!(merge(&base, &edited, &renamed, identity), files(&[("b", 7, "A2")]));
}

/// The text of each heading, paragraph and cell, as a Markdown renderer shows it.
fn displayed(markdown: &str) -> Vec<String> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_FOOTNOTES;
    let mut blocks = Vec::new();
    for event in Parser::new_ext(markdown, options) {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::Paragraph | Tag::TableCell) => {
                blocks.push(String::new())
            }
            Event::Text(text) | Event::Code(text) => blocks.last_mut().unwrap().push_str(&text),
            Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow) | Event::End(_) => {}
            other => panic!("{other:?} in {markdown:?}"),
        }
    }
    blocks
}

/// Mostly the characters that Markdown and the parser act on.
fn awkward_text() -> impl Strategy<Value = String> {
    let fragment = prop_oneof![
        6 => r"[`|\\ *_~a]",
        2 => r"[!-/:-@\[\]1é\n\r\t\u{A0}\u{2028}\u{FEFF}]",
        2 => r"<b>|<!--|-->|&amp;|&#10;|\[a\]\(b\)|\[a\]: b|1\. |## Files|={7}|\(none\)|http://|www\.",
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(fragment, 0..10).prop_map(|fragments| fragments.concat())
}

/// An index with its rows in the order that they are written in.
pub(crate) fn awkward_index() -> impl Strategy<Value = Index> {
    let file = (awkward_text(), any::<usize>(), awkward_text())
        .prop_map(|(name, tokens, description)| FileEntry { name, tokens, description });
    let directory = (awkward_text(), awkward_text())
        .prop_map(|(name, description)| DirEntry { name: name + "/", description });
    let rows = (prop::collection::vec(file, 0..4), prop::collection::vec(directory, 0..3));
    (awkward_text(), awkward_text(), rows).prop_map(
        |(name, summary, (mut files, mut subdirectories))| {
            files.sort_by_key(FileEntry::sort_key);
            subdirectories.sort_by_key(DirEntry::sort_key);
            Index { directory_name: name + "/", summary, files, subdirectories }
        },
    )
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_displays_as_itself(name in awkward_text(), text in awkward_text()) {
        // Markdown has no way to show NUL.
        let [name, text] = [name, text].map(|text| text.replace('\0', ""));
        prop_assume!(!text.is_empty());
        let index = Index { directory_name: format!("{name}/"), ..index(&text, &[(&name, 1, &text)], &[]) };
        let blocks = displayed(&index.render());
        prop_assert_eq!(blocks.len(), 11);
        prop_assert_eq!([&blocks[0], &blocks[6]], [&index.directory_name, &name]);
        // A code span displays without its backticks and padding.
        let ignored: &[char] = if text.contains('`') { &['`', ' '] } else { &[] };
        for shown in [&blocks[1], &blocks[8]] {
            prop_assert_eq!(shown.replace(ignored, ""), text.replace(ignored, ""));
        }
    }

    #[test]
    fn whatever_parses_is_stable(at in 0..BASIC.len(), damage in awkward_text()) {
        if let Ok(parsed) = Index::parse(&[&BASIC[..at], &damage, &BASIC[at..]].concat()) {
            let text = parsed.render();
            prop_assert_eq!(Index::parse(&text).map(|again| again.render()), Ok(text));
        }
    }
}
