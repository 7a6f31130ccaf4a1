//! `lexi toon`: JSON, JSON Lines and YAML to TOON, and TOON to JSON.

use std::borrow::Cow;
use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use miette::{IntoDiagnostic, NamedSource, SourceSpan, bail, miette};
use rayon::prelude::*;
use serde::Serialize;

use super::ui::grouped;
use super::{Outcome, Ui};
use crate::disk::{self, DiskError};
use crate::text;
use crate::tokens::Encoding;
use crate::toon::{self, DecodeOptions, Delimiter, Duplicates, EncodeOptions, Spec, Tree};

/// An error quotes its surroundings only if no line there is longer than this many bytes.
const MAX_QUOTED_LINE: usize = 300;

/// Convert to and from TOON
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    direction: Direction,
}

#[derive(clap::Subcommand)]
enum Direction {
    /// Convert JSON, JSON Lines or YAML to TOON
    Encode(EncodeArgs),
    /// Validate TOON and convert it to JSON
    Decode(DecodeArgs),
}

#[derive(clap::Args)]
struct CommonArgs {
    /// The file to read [default: standard input]
    file: Option<PathBuf>,

    /// Write to FILE instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The version of TOON: 2.0, 3.3 or 4.4
    #[arg(long, value_name = "VERSION", default_value_t)]
    spec: Spec,

    /// Spaces for each level of the TOON
    #[arg(long, value_name = "N", default_value_t = 2)]
    indent: usize,
}

#[derive(clap::Args)]
struct EncodeArgs {
    #[command(flatten)]
    common: CommonArgs,

    /// The input's format [default: by its extension, or else JSON or JSON Lines]
    #[arg(long, value_name = "FORMAT")]
    from: Option<Format>,

    /// What separates cells: comma, tab or pipe
    #[arg(long, value_name = "D", default_value = "comma")]
    delimiter: Delimiter,

    /// Write a chain of one-key objects as a.b.c (2.0 and 3.3)
    #[arg(long, value_name = "MODE", default_value = "off")]
    key_folding: Paths,

    /// Fold at most N keys into one
    #[arg(long, value_name = "N", requires = "key_folding")]
    flatten_depth: Option<usize>,

    /// Keep the last value of a repeated key instead of refusing it
    #[arg(long)]
    no_strict: bool,

    /// Compare the token count with indented and compact JSON
    #[arg(long)]
    stats: bool,

    /// Print that comparison as JSON; the TOON then goes only to --output
    #[arg(long, requires = "stats")]
    json: bool,
}

#[derive(clap::Args)]
struct DecodeArgs {
    #[command(flatten)]
    common: CommonArgs,

    /// Accept wrong counts, repeated keys, uneven indentation and blank lines in arrays
    #[arg(long)]
    no_strict: bool,

    /// Read an unquoted key a.b.c as nested objects (2.0 and 3.3)
    #[arg(long, value_name = "MODE", default_value = "off")]
    expand_paths: Paths,

    /// Write the JSON on one line
    #[arg(long)]
    compact: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Json,
    #[value(alias = "ndjson")]
    Jsonl,
    #[value(alias = "yml")]
    Yaml,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Paths {
    Off,
    Safe,
}

/// The same data's tokens in each notation.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Stats {
    encoding: Encoding,
    toon: usize,
    indented_json: usize,
    compact_json: usize,
}

struct Input {
    name: String,
    bytes: Vec<u8>,
}

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("{message}")]
struct Invalid {
    message: String,
    #[source_code]
    file: Option<NamedSource<String>>,
    #[label("here")]
    place: Option<SourceSpan>,
    #[help]
    help: Option<String>,
}

pub fn run(args: Args, ui: &Ui) -> miette::Result<Outcome> {
    match args.direction {
        Direction::Encode(args) => encode(&args, ui)?,
        Direction::Decode(args) => decode(&args, ui)?,
    }
    Ok(Outcome::Done)
}

fn encode(args: &EncodeArgs, ui: &Ui) -> miette::Result<()> {
    let CommonArgs { file, output, spec, indent } = &args.common;
    let options = EncodeOptions::default()
        .spec(*spec)
        .indent(*indent)
        .delimiter(args.delimiter)
        .fold_keys(args.key_folding == Paths::Safe)
        .flatten_depth(args.flatten_depth.unwrap_or(usize::MAX));
    let input = Input::read(file.as_deref(), ui)?;
    let text = input.text()?;
    let format = args.from.or_else(|| Format::implied_by(file.as_deref()?));
    let tree = read_data(&text, format, args.no_strict)
        .map_err(|error| input.invalid(&text, &error, way_to_encode(&text, format, &error)))?;
    let toon = tree.to_toon(&options).map_err(|error| input.invalid(&text, &error, None))?;
    let stats = args.stats.then(|| Stats::of(&tree, &toon)).transpose()?;
    match destination(output.as_deref()) {
        Some(file) => write(file, &toon)?,
        None if args.json || toon.is_empty() => {}
        None => ui.write(toon + "\n")?,
    }
    match stats {
        Some(stats) if args.json => ui.json(&stats)?,
        Some(stats) => ui.note(stats.table()),
        None => {}
    }
    Ok(())
}

fn decode(args: &DecodeArgs, ui: &Ui) -> miette::Result<()> {
    let CommonArgs { file, output, spec, indent } = &args.common;
    let options = DecodeOptions::default()
        .spec(*spec)
        .indent(*indent)
        .strict(!args.no_strict)
        .expand_paths(args.expand_paths == Paths::Safe);
    let input = Input::read(file.as_deref(), ui)?;
    let text = input.text()?;
    if let Some(mistake) = likely_mistake(&text) {
        ui.warn(format_args!("{} {mistake}", input.name));
    }
    let tree = Tree::from_toon(&text, &options)
        .map_err(|error| input.invalid(&text, &error, way_to_decode(&text, &options).as_deref()))?;
    let json = if args.compact {
        serde_json::to_string(&tree.as_json())
    } else {
        serde_json::to_string_pretty(&tree.as_json())
    };
    let json = json.into_diagnostic()? + "\n";
    match destination(output.as_deref()) {
        Some(file) => write(file, &json),
        None => ui.write(json),
    }
}

fn read_data(text: &str, format: Option<Format>, keep_last: bool) -> Result<Tree<'_>, toon::Error> {
    let duplicates = if keep_last { Duplicates::KeepLast } else { Duplicates::Refuse };
    match format {
        Some(Format::Json) => Tree::from_json(text, duplicates),
        Some(Format::Jsonl) => Tree::from_json_lines(text, duplicates),
        Some(Format::Yaml) => Tree::from_yaml(text, duplicates),
        // YAML is never guessed: nearly any text is YAML, broken JSON included.
        None => Tree::from_json(text, duplicates).or_else(|error| {
            let first_line = text.trim_start().lines().next().unwrap_or_default();
            match Tree::from_json(first_line, Duplicates::KeepLast) {
                Ok(_) => Tree::from_json_lines(text, duplicates),
                Err(_) => Err(error),
            }
        }),
    }
}

fn way_to_encode(text: &str, format: Option<Format>, error: &toon::Error) -> Option<&'static str> {
    let from_error = error.location().map_or("", |at| &text[at.offset..]);
    if read_data(text, format, true).is_ok() {
        Some("`--no-strict` keeps the last value of a repeated key")
    } else if from_error.starts_with("//") || from_error.starts_with("/*") {
        Some("JSON has no comments; remove them first")
    } else if text.trim().is_empty() {
        Some("the input is empty")
    } else {
        let may_be_yaml = format.is_none() && !text.trim_start().starts_with(['{', '[']);
        may_be_yaml.then_some("the input was read as JSON; for YAML, pass `--from yaml`")
    }
}

/// What is odd about `text`, which may well be valid TOON but not mean what its author meant.
fn likely_mistake(text: &str) -> Option<&'static str> {
    if text.is_empty() {
        Some("is empty, which in TOON is an empty object")
    } else if !text.contains('\n') && text.trim_end().contains('\r') {
        Some("has CR line ends, which TOON reads as data; save it with LF or CRLF")
    } else {
        let may_be_json = text.starts_with(['{', '[']) && text.contains(':');
        (may_be_json && read_data(text, None, true).is_ok())
            .then_some("is JSON; `lexi toon encode` converts that")
    }
}

/// Names a flag with which `text` does decode.
fn way_to_decode(text: &str, options: &DecodeOptions) -> Option<String> {
    let decodes = |options: DecodeOptions| Tree::from_toon(text, &options).is_ok();
    let indentation = |line: &str| line.bytes().take_while(|&byte| byte == b' ').count();
    let indent = text.lines().map(indentation).find(|&spaces| spaces > 0);
    match indent.filter(|&indent| decodes(options.clone().strict(true).indent(indent))) {
        Some(indent) => Some(format!("it is valid with `--indent {indent}`")),
        None => decodes(options.clone().strict(false))
            .then(|| "correct the text, or pass `--no-strict` to take it as it is".to_owned()),
    }
}

/// The file to write, or `None` for standard output.
fn destination(output: Option<&Path>) -> Option<&Path> {
    // Opened anew, `/dev/stdout` would empty a file that the shell is appending to.
    output.filter(|&output| output != "-" && output != "/dev/stdout")
}

fn write(file: &Path, text: &str) -> miette::Result<()> {
    // A device, a pipe or a symlink is written through, where a rename would replace it.
    if fs::symlink_metadata(file).is_ok_and(|found| !found.is_file()) {
        fs::write(file, text).map_err(DiskError::on("write", file))?;
    } else {
        disk::write_file(file, text.as_bytes())?;
    }
    Ok(())
}

impl Format {
    /// `.json` implies nothing, as it often holds JSON Lines.
    fn implied_by(file: &Path) -> Option<Self> {
        let format = Self::from_str(file.extension()?.to_str()?, true).ok();
        format.filter(|format| !matches!(format, Self::Json))
    }
}

impl Input {
    fn read(file: Option<&Path>, ui: &Ui) -> miette::Result<Self> {
        if let Some(file) = file.filter(|&file| file != "-") {
            let bytes = fs::read(file).map_err(DiskError::on("read", file))?;
            return Ok(Self { name: text::printable(&file.to_string_lossy()).into(), bytes });
        }
        if io::stdin().is_terminal() {
            ui.hint("reading standard input; end it with Ctrl-D, or name a file");
        }
        let (name, mut bytes) = ("standard input", Vec::new());
        io::stdin().read_to_end(&mut bytes).map_err(DiskError::on("read", name.as_ref()))?;
        Ok(Self { name: name.to_owned(), bytes })
    }

    fn text(&self) -> miette::Result<Cow<'_, str>> {
        let Self { name, bytes } = self;
        let help = "save it as UTF-8";
        // These formats are Unicode by definition, and a guess at another encoding could change data.
        let is_utf16 = matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
        if !is_utf16 && let Err(error) = str::from_utf8(bytes) {
            let line = memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count() + 1;
            bail!(help = help, "{name}, line {line}: expected UTF-8 text");
        }
        text::decode(bytes).ok_or_else(|| miette!(help = help, "{name} holds binary data"))
    }

    /// `error`, which is about `text` or the options. A likely version outranks other `help`.
    fn invalid(&self, text: &str, error: &toon::Error, help: Option<&str>) -> Invalid {
        let help = match error.likely_spec() {
            Some(spec) => Some(format!("it is valid under TOON {spec}: pass `--spec {spec}`")),
            None => help.map(str::to_owned),
        };
        let problem = text::printable(&error.message().to_string()).into_owned();
        let Some(toon::Location { offset, line, column }) = error.location() else {
            return Invalid { message: problem, file: None, place: None, help };
        };
        let is_quotable = |line: &str| {
            line.len() <= MAX_QUOTED_LINE
                && !line.contains(|it: char| it.is_control() && it != '\t')
        };
        let is_quoted = text.split('\n').skip(line.saturating_sub(2)).take(3).all(is_quotable);
        let length =
            text[offset..].chars().next().filter(|&it| it != '\n').map_or(0, char::len_utf8);
        Invalid {
            message: format!("{}, line {line}, column {column}: {problem}", self.name),
            file: is_quoted.then(|| NamedSource::new(&self.name, text.to_owned())),
            place: is_quoted.then(|| (offset, length).into()),
            help,
        }
    }
}

impl Stats {
    fn of(tree: &Tree, toon: &str) -> miette::Result<Self> {
        let indented = serde_json::to_string_pretty(&tree.as_json()).into_diagnostic()?;
        let compact = serde_json::to_string(&tree.as_json()).into_diagnostic()?;
        let encoding = Encoding::default();
        let counts: Vec<_> =
            [toon, &indented, &compact].par_iter().map(|text| encoding.count(text)).collect();
        Ok(Self { encoding, toon: counts[0], indented_json: counts[1], compact_json: counts[2] })
    }

    fn table(&self) -> String {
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
