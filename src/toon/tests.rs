//! The codec as a whole: examples and errors, then properties of arbitrary values.

mod properties;

use std::collections::BTreeMap;

use serde_json::json;

use super::*;

fn reading(spec: Spec) -> DecodeOptions {
    DecodeOptions::default().spec(spec)
}

fn writing(spec: Spec) -> EncodeOptions {
    EncodeOptions::default().spec(spec)
}

/// Compact JSON, or the error.
fn shown(tree: Result<Tree, Error>) -> String {
    tree.map_or_else(|error| error.to_string(), |it| serde_json::to_string(&it.as_json()).unwrap())
}

fn decoded(text: &str, options: &DecodeOptions) -> String {
    shown(Tree::from_toon(text, options))
}

fn encoded(json: &str, options: &EncodeOptions) -> String {
    Tree::from_json(json, Duplicates::Refuse).unwrap().to_toon(options).unwrap()
}

#[test]
fn objects_nested_in_list_items_survive() {
    let data = json!([
        {"id": 1, "meta": {"created": "2025"}},
        {"id": 2, "meta": {"created": "2024"}},
    ]);
    let list = "[2]:\n  - id: 1\n    meta:\n      created: \"2025\"\n  \
        - id: 2\n    meta:\n      created: \"2024\"";
    let table = "[2]{id,meta{created}}:\n  1,\"2025\"\n  2,\"2024\"";
    for (spec, text) in [(Spec::V2_0, list), (Spec::V3_3, list), (Spec::V4_4, table)] {
        assert_eq!(encode(&data, &writing(spec)).unwrap(), text);
        assert_eq!(decode(text, &reading(spec)).unwrap(), data);
        assert_eq!(decode(list, &reading(spec)).unwrap(), data);
    }
}

#[test]
fn versions_read_the_same_text_differently() {
    let all: Vec<_> = Spec::ALL.iter().map(|&it| decoded("#a: 1\nb: []", &reading(it))).collect();
    assert_eq!(all, [r##"{"#a":1,"b":"[]"}"##, r##"{"#a":1,"b":[]}"##, r#"{"b":[]}"#]);
}

#[test]
fn a_second_table_ends_the_rows_that_stand_level_with_it() {
    let text = "[1]:\n  - a[1]{x,y}:\n    1,2\n    b[1]{x,y}:\n      3,4";
    let json = r#"[{"a":[{"x":1,"y":2}],"b":[{"x":3,"y":4}]}]"#;
    assert_eq!(decoded(text, &reading(Spec::V2_0)), json);
    assert_eq!(encoded(json, &writing(Spec::V2_0)), text);
}

#[test]
fn errors_give_the_place_and_what_was_expected() {
    for (text, error) in [
        ("t[3]{a}:\n  1\n  2", "line 1, column 3: 3 rows declared, 2 found"),
        ("t[1]{a}:\n  é,2", "line 2, column 5: 1 cell declared, 2 found"),
        ("\u{FEFF}t[1]: a,b", "line 1, column 3: 1 value declared, 2 found"),
        ("t[999999999]:", "line 1, column 3: 999999999 items declared, 0 found"),
        ("a: 1\r\nb\r\n", "line 2, column 1: expected `key: value`, found no colon outside quotes"),
        ("a: 1\na: 2", "line 2, column 1: the key \"a\" is repeated"),
        ("a: 1\n  b: 2", "line 2, column 3: expected 0 spaces of indentation, found 2"),
        ("a:\n\tb: 2", "line 2, column 1: expected spaces as indentation, found a tab"),
        ("a: \"b", "line 1, column 4: expected a closing quote for this string"),
        ("a: \"\\u12é\"", "line 1, column 5: expected four hexadecimal digits after `\\u`"),
        (
            "[2]:\n  - a\n\n  - b",
            "line 3, column 1: expected no blank line inside a list or a table",
        ),
    ] {
        assert_eq!(decoded(text, &DecodeOptions::default()), error);
    }
}

#[test]
fn errors_name_the_version_that_the_text_fits() {
    let likely = |text, spec| decode(text, &reading(spec)).unwrap_err().likely_spec();
    assert_eq!(likely("[1]:\n  - t[1]{a}:\n    1", Spec::V4_4), Some(Spec::V2_0));
    assert_eq!(likely("# note\na: 1", Spec::V3_3), Some(Spec::V4_4));
    assert_eq!(likely("t[1]{a{b}}:\n  1", Spec::V2_0), Some(Spec::V4_4));
    assert_eq!(likely("t[2]: 1", Spec::V4_4), None);
}

#[test]
fn options_are_checked() {
    let error = encode(&1, &writing(Spec::V4_4).fold_keys(true)).unwrap_err();
    assert_eq!(error.to_string(), "TOON 4.4 has no key folding (valid under TOON 3.3)");
    let error = decoded("a: 1", &DecodeOptions::default().indent(0));
    assert_eq!(error, "expected an indent of 1 to 16 spaces, found 0");
}

#[test]
fn non_strict_mode_drops_no_cell() {
    let loose = reading(Spec::V3_3).strict(false);
    assert_eq!(decoded("[1]{a,b}:\n  1", &loose), r#"[{"a":1}]"#);
    assert_eq!(decoded("[1]{a}:\n  1,2", &loose), "line 2, column 5: 1 cell declared, 2 found");
}

#[test]
fn nesting_is_limited_in_every_form() {
    let objects = |depth: usize| (0..depth - 1).map(|level| "  ".repeat(level) + "a:\n").collect();
    let groups =
        |depth: usize| format!("[1]{}{}:\n  1", "{a".repeat(depth - 1), "}".repeat(depth - 1));
    let path = |depth| vec!["a"; depth].join(".") + ": 1";
    let forms = [
        (objects as fn(usize) -> String, reading(Spec::V4_4)),
        (groups, reading(Spec::V4_4)),
        (path, reading(Spec::V3_3).expand_paths(true)),
    ];
    for (form, options) in forms {
        let deepest = decode(&form(MAX_DEPTH), &options).unwrap();
        assert!(encode(&deepest, &EncodeOptions::default()).is_ok());
        assert!(encode(&[deepest], &EncodeOptions::default()).is_err());
        for depth in [MAX_DEPTH + 1, 3000] {
            assert!(decoded(&form(depth), &options).ends_with("nest more than 256 deep"));
        }
    }
    let json = "[".repeat(100_000) + &"]".repeat(100_000);
    assert!(shown(Tree::from_json(&json, Duplicates::Refuse)).ends_with("more than 256 deep"));
}

#[test]
fn integers_keep_every_digit() {
    for digits in [20, 39, 40, 400] {
        let integer = format!("-{}", "9".repeat(digits));
        assert_eq!(encoded(&integer, &EncodeOptions::default()), integer);
        assert_eq!(decoded(&integer, &DecodeOptions::default()), integer);
        assert_eq!(decode(&integer, &DecodeOptions::default()).unwrap(), json!(integer));
        assert_eq!(
            decode_as::<Value>(&integer, &DecodeOptions::default()).unwrap(),
            json!(integer)
        );
        let raw = serde_json::value::RawValue::from_string(integer.clone()).unwrap();
        assert_eq!(encode(&raw, &EncodeOptions::default()).unwrap(), integer);
    }
    let yaml = format!("[1.5, {0}, +{0}]", "9".repeat(50));
    let expected = format!("[1.5,{0},{0}]", "9".repeat(50));
    assert_eq!(shown(Tree::from_yaml(&yaml, Duplicates::Refuse)), expected);
}

#[test]
fn numbers_are_canonical() {
    let json = "[-0.0, 1.50, 1e6, 1e-6, -1.5e-7, 1e21, 9007199254740993.0, 9.007199254740993e15]";
    let text = "[8]: 0,1.5,1000000,0.000001,-1.5e-7,1e+21,9007199254740993,9007199254740993";
    assert_eq!(encoded(json, &writing(Spec::V4_4)), text);
    let text = "[2]: -0.00000015,1000000000000000000000";
    assert_eq!(encoded("[-1.5e-7, 1e21]", &writing(Spec::V2_0)), text);
    assert_eq!(encode(&(0.1f32, f64::NAN), &writing(Spec::V4_4)).unwrap(), "[2]: 0.1,null");
}

#[test]
fn folding_stops_at_the_depth_and_at_a_collision() {
    let options = writing(Spec::V3_3).fold_keys(true);
    let json = r#"{"x": {"a": {"b": 1}, "a.b": 2, "c": {"d": {"e": 3}}}}"#;
    assert_eq!(encoded(json, &options), "x:\n  a:\n    b: 1\n  a.b: 2\n  c.d.e: 3");
    let json = r#"{"a": {"b": {"c": {"d": 1}}}}"#;
    assert_eq!(encoded(json, &options.flatten_depth(2)), "a.b:\n  c:\n    d: 1");
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Point,
    Circle(f32),
    Line(i8, i8),
    Box { wide: bool },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Drawing<'a> {
    title: &'a str,
    id: u128,
    offset: i128,
    author: Option<char>,
    layers: BTreeMap<u8, Vec<Shape>>,
}

#[test]
fn serde_types_round_trip() {
    let shapes =
        vec![Shape::Point, Shape::Circle(2.0), Shape::Line(-1, 1), Shape::Box { wide: true }];
    let layers = BTreeMap::from([(7, shapes)]);
    let drawing = Drawing { title: "a: b", id: u128::MAX, offset: i128::MIN, author: None, layers };
    let text = encode(&drawing, &EncodeOptions::default()).unwrap();
    insta::assert_snapshot!(text, @r#"
    title: "a: b"
    id: 340282366920938463463374607431768211455
    offset: -170141183460469231731687303715884105728
    author: null
    layers:
      "7"[4]:
        - Point
        - Circle: 2
        - Line[2]: -1,1
        - Box:
            wide: true
    "#);
    assert_eq!(decode_as::<Drawing>(&text, &DecodeOptions::default()).unwrap(), drawing);
}

#[test]
fn a_wrong_type_is_reported_at_its_cell() {
    let rows =
        decode_as::<Vec<BTreeMap<&str, u8>>>("[1]{a,b}:\n  1,300", &DecodeOptions::default());
    let error = "line 2, column 5: invalid value: integer `300`, expected u8";
    assert_eq!(rows.unwrap_err().to_string(), error);
}

#[test]
fn json_errors_have_their_place() {
    let json = |text| shown(Tree::from_json(text, Duplicates::Refuse));
    assert_eq!(json("{\n \"é\": x}"), "line 2, column 7: expected value");
    assert_eq!(json(r#"{"a": 1, "\u0061": 2}"#), "line 1, column 10: the key \"a\" is repeated");
    assert_eq!(json(r#"["\ud800"]"#), "line 1, column 2: expected surrogates in pairs");
    let lines = Tree::from_json_lines("{}\n\n{,}\n", Duplicates::Refuse);
    assert_eq!(shown(lines), "line 3, column 2: key must be a string");
}

#[test]
fn yaml_resolves_merges_tags_and_documents() {
    let yaml = |text| shown(Tree::from_yaml(text, Duplicates::Refuse));
    let merged = r#"{"a":{"x":1,"y":2},"b":{"y":3,"x":1}}"#;
    assert_eq!(yaml("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}"), merged);
    assert_eq!(yaml("200: !Ref x\n---\n[~, .inf]"), r#"[{"200":{"!Ref":"x"}},[null,null]]"#);
    assert_eq!(
        yaml("a: é\nb: c: d"),
        "line 2, column 5: mapping values are not allowed in this context"
    );
}
