//! Keeps the command reference equal to `--help`.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

const MARKER: &str =
    "<!-- The rest is `--help`. To rewrite it: UPDATE_DOCS=1 cargo test reference -->\n";

#[test]
fn the_manual_has_the_help_of_every_command() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/commands.md");
    let found = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (introduction, _) = found.split_once(MARKER).unwrap();
    let expected = format!("{introduction}{MARKER}{}", sections(&Sandbox::folder(""), &[]));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, expected).unwrap();
    }
    assert!(found == expected, "docs/commands.md is stale: UPDATE_DOCS=1 cargo test reference");
}

/// The section for `command`, and those for the commands below it.
fn sections(sandbox: &Sandbox, command: &[&str]) -> String {
    let help = sandbox.lexi([command, &["--help"]].concat()).ok().stdout;
    let help = help.replace("lexi.exe", "lexi");
    let shown = help.split("\n\n").fold((Vec::new(), false), |(mut kept, is_global), paragraph| {
        let is_global =
            paragraph.starts_with("Global options:") || is_global && paragraph.starts_with(' ');
        // The global options stand once, in the first section.
        kept.extend((command.is_empty() || !is_global).then_some(paragraph));
        (kept, is_global)
    });
    let shown = shown.0.join("\n\n");
    let lines: Vec<_> = shown.trim_end().lines().map(str::trim_end).collect();
    let title = [&["lexi"], command].concat().join(" ");
    let mut text = format!("\n## {title}\n\n```text\n{}\n```\n", lines.join("\n"));

    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    for name in listed.filter_map(|line| line.split_whitespace().next()) {
        if name != "help" {
            text += &sections(sandbox, &[command, &[name]].concat());
        }
    }
    text
}
