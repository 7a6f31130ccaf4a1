//! The official TOON fixtures, each under its own version.
//!
//! They are not part of this repository. `LEXI_TOON_SPEC` names a folder in which `2.0/fixtures`,
//! `3.3/fixtures` and `4.4/fixtures` are the `tests/fixtures` of github.com/toon-format/spec at
//! those versions. Then run `cargo test --test toon_conformance -- --ignored`.

use std::path::PathBuf;
use std::{env, fs};

use lexi::toon::{self, DecodeOptions, EncodeOptions, Spec};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Fixtures {
    tests: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    name: String,
    input: Value,
    #[serde(default)]
    expected: Value,
    #[serde(default)]
    should_error: bool,
    #[serde(default)]
    options: Options,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Options {
    #[serde(alias = "indentSize")]
    indent: Option<usize>,
    delimiter: Option<String>,
    strict: Option<bool>,
    key_folding: Option<String>,
    flatten_depth: Option<usize>,
    expand_paths: Option<String>,
}

type Conversion = fn(&Case, Spec) -> Result<Value, toon::Error>;

fn encode(Case { input, options, .. }: &Case, spec: Spec) -> Result<Value, toon::Error> {
    let options = EncodeOptions::default()
        .spec(spec)
        .indent(options.indent.unwrap_or(2))
        .delimiter(options.delimiter.as_deref().unwrap_or(",").parse().unwrap())
        .fold_keys(options.key_folding.as_deref() == Some("safe"))
        .flatten_depth(options.flatten_depth.unwrap_or(usize::MAX));
    toon::encode(input, &options).map(Value::String)
}

fn decode(Case { input, options, .. }: &Case, spec: Spec) -> Result<Value, toon::Error> {
    let options = DecodeOptions::default()
        .spec(spec)
        .indent(options.indent.unwrap_or(2))
        .strict(options.strict.unwrap_or(true))
        .expand_paths(options.expand_paths.as_deref() == Some("safe"));
    toon::decode(input.as_str().unwrap(), &options)
}

#[track_caller]
fn assert_conforms(spec: Spec, expected_cases: usize) {
    let root = PathBuf::from(env::var_os("LEXI_TOON_SPEC").expect("LEXI_TOON_SPEC is set"));
    let (mut cases, mut failures) = (0, Vec::new());
    for (folder, convert) in [("encode", encode as Conversion), ("decode", decode)] {
        for file in fs::read_dir(root.join(format!("{spec}/fixtures/{folder}"))).unwrap() {
            let fixtures: Fixtures =
                serde_json::from_slice(&fs::read(file.unwrap().path()).unwrap()).unwrap();
            for case in fixtures.tests {
                cases += 1;
                // As text, so that the order of keys counts.
                let found = convert(&case, spec).map(|value| value.to_string());
                let expected = (!case.should_error).then(|| case.expected.to_string());
                if found.as_ref().ok() != expected.as_ref() {
                    let Case { name, input, .. } = case;
                    failures.push(format!("{name}: {input} gave {found:?}, not {expected:?}"));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert_eq!(cases, expected_cases);
}

#[test]
#[ignore = "needs the fixtures in LEXI_TOON_SPEC"]
fn version_2_0() {
    assert_conforms(Spec::V2_0, 342);
}

#[test]
#[ignore = "needs the fixtures in LEXI_TOON_SPEC"]
fn version_3_3() {
    assert_conforms(Spec::V3_3, 400);
}

#[test]
#[ignore = "needs the fixtures in LEXI_TOON_SPEC"]
fn version_4_4() {
    assert_conforms(Spec::V4_4, 564);
}
