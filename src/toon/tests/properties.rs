//! What holds for arbitrary values and texts.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use super::{reading, shown, writing};
use crate::testing::seeded;
use crate::toon::{Delimiter, Duplicates, Spec, Tree, decode, decode_as, encode, encode_portable};

/// Pieces that mean something to a decoder, and some that only look as if they did.
const PIECES: &[&str] = &[
    "a", "b", "_", ".", "0", "1", "e", "+", "-", "- ", "#", ":", ": ", ",", "|", "\t", " ", "\n",
    "\n  ", "\r", "\"", "\\", "[", "]", "[]", "[1]", "{", "}", "{a,b}", "true", "null", "é", "🚀",
    "\0", "\u{1F}", "\u{A0}", "\u{FEFF}",
];

fn text(pieces: usize) -> impl Strategy<Value = String> + Clone {
    vec(select(PIECES), 0..=pieces).prop_map(|pieces| pieces.concat())
}

fn key() -> BoxedStrategy<String> {
    prop_oneof![3 => select(&["a", "b", "c", "d"][..]).prop_map(String::from), 1 => text(3)].boxed()
}

fn primitive() -> BoxedStrategy<Value> {
    prop_oneof![
        1 => any::<Option<bool>>().prop_map(Value::from),
        1 => any::<i64>().prop_map(Value::from),
        1 => any::<u64>().prop_map(Value::from),
        1 => any::<f64>().prop_map(Value::from),
        1 => (-999..999, -9..24).prop_map(|(n, power)| (f64::from(n) * 10f64.powi(power)).into()),
        5 => text(3).prop_map(Value::from),
    ]
    .boxed()
}

fn object(values: BoxedStrategy<Value>) -> BoxedStrategy<Value> {
    vec((key(), values), 0..4).prop_map(Value::from_iter).boxed()
}

/// Objects with the same keys, which chance alone would seldom give.
fn rows(cells: BoxedStrategy<Value>) -> BoxedStrategy<Vec<Value>> {
    let row = |keys: &[String], cells| Value::from_iter(keys.iter().cloned().zip::<Vec<_>>(cells));
    (vec(key(), 1..4), vec(vec(cells, 3), 1..4))
        .prop_map(move |(keys, rows)| rows.into_iter().map(|cells| row(&keys, cells)).collect())
        .boxed()
}

fn value() -> BoxedStrategy<Value> {
    let group = (primitive(), primitive()).prop_map(|(x, y)| serde_json::json!({"x": x, "y": y}));
    let table = prop_oneof![3 => rows(primitive()), 1 => rows(group.boxed())];
    let keyed = (vec(key(), 3), table.clone())
        .prop_map(|(keys, rows)| Value::from_iter(keys.into_iter().zip(rows)));
    let leaf = prop_oneof![4 => primitive(), 2 => table.prop_map(Value::Array), 1 => keyed];
    let branch = |inner: BoxedStrategy<Value>| {
        prop_oneof![vec(inner.clone(), 0..4).prop_map(Value::Array), object(inner)]
    };
    leaf.prop_recursive(4, 24, 3, branch).boxed()
}

fn delimiter() -> impl Strategy<Value = Delimiter> {
    select(&[Delimiter::Comma, Delimiter::Tab, Delimiter::Pipe][..])
}

/// Equality as JSON has it, where `1.0` is `1`.
fn is_same(original: &Value, decoded: &Value) -> bool {
    match (original, decoded) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => original == decoded,
    }
}

/// `value` with every number a float. toon-format rounds `9007199254740993.0`, and we don't.
fn rounded(value: Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.into_iter().map(rounded).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, it)| (key, rounded(it))).collect(),
        other => other,
    }
}

fn any_part(value: &Value, matches: &impl Fn(&Value) -> bool) -> bool {
    matches(value)
        || value.as_array().into_iter().flatten().any(|item| any_part(item, matches))
        || value.as_object().into_iter().flatten().any(|(_, field)| any_part(field, matches))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn values_round_trip(value in value(), delimiter in delimiter(), indent in 1..5usize) {
        for &spec in Spec::ALL {
            let options = writing(spec).delimiter(delimiter).indent(indent);
            let text = encode(&value, &options).unwrap();
            for strict in [true, false] {
                let reading = reading(spec).indent(indent).strict(strict);
                let decoded = decode(&text, &reading).unwrap();
                prop_assert!(is_same(&value, &decoded), "{spec}: {text}");
                prop_assert_eq!(&decode_as::<Value>(&text, &reading).unwrap(), &decoded);
                // The same text again shows that the keys kept their order.
                prop_assert_eq!(&encode(&decoded, &options).unwrap(), &text);
            }
        }
    }

    #[test]
    fn expansion_undoes_folding(value in value(), depth in 0..5usize) {
        let has_dotted_key = |part: &Value| {
            part.as_object().is_some_and(|object| object.keys().any(|key| key.contains('.')))
        };
        if any_part(&value, &has_dotted_key) {
            return Ok(());
        }
        for spec in [Spec::V2_0, Spec::V3_3] {
            let text = encode(&value, &writing(spec).fold_keys(true).flatten_depth(depth)).unwrap();
            let decoded = decode(&text, &reading(spec).expand_paths(true)).unwrap();
            prop_assert!(is_same(&value, &decoded), "{spec}: {text}");
        }
    }

    #[test]
    fn portable_text_reads_alike_under_every_version(
        value in object(prop_oneof![
            primitive(),
            object(primitive()),
            vec(primitive(), 0..3).prop_map(Value::Array),
            rows(primitive()).prop_map(Value::Array),
        ].boxed()),
        delimiter in delimiter(),
    ) {
        let text = encode_portable(&value, delimiter);
        for &spec in Spec::ALL {
            prop_assert!(is_same(&value, &decode(&text, &reading(spec)).unwrap()), "{spec}: {text}");
        }
    }

    #[test]
    fn json_reads_as_serde_json_reads_it(value in value()) {
        let read = shown(Tree::from_json(&format!("{value:#}"), Duplicates::Refuse));
        prop_assert!(is_same(&value, &serde_json::from_str(&read).unwrap()), "{read}");
    }

    #[test]
    fn toon_format_writes_and_reads_the_same(value in value(), delimiter in delimiter()) {
        let theirs = toon_format::EncodeOptions::new().with_delimiter(match delimiter {
            Delimiter::Comma => toon_format::Delimiter::Comma,
            Delimiter::Tab => toon_format::Delimiter::Tab,
            Delimiter::Pipe => toon_format::Delimiter::Pipe,
        });
        let theirs = toon_format::encode(&value, &theirs).unwrap();
        let ours = encode(&value, &writing(Spec::V4_4).delimiter(delimiter)).unwrap();
        // Outside this range toon-format spells floats otherwise: with no exponent, which is
        // optional, with more than the fewest digits, or with a tie rounded up instead of to even.
        let is_extreme = |part: &Value| {
            let float = part.as_f64().filter(|&float| part.is_f64() && float != 0.0);
            float.is_some_and(|float| !(1e-6..1e12).contains(&float.abs()))
        };
        if !any_part(&value, &is_extreme) {
            prop_assert_eq!(&ours, &theirs);
        }
        prop_assert!(is_same(&value, &toon_format::decode_default(&ours).unwrap()), "{ours}");
        prop_assert!(is_same(&value, &decode(&theirs, &reading(Spec::V4_4)).unwrap()), "{theirs}");
    }

    #[test]
    fn toon_format_judges_damaged_text_the_same(
        value in value(),
        damage in text(2),
        place: prop::sample::Index,
        strict: bool,
    ) {
        let mut text = encode(&value, &writing(Spec::V4_4)).unwrap();
        text.insert_str(text.floor_char_boundary(place.index(text.len() + 1)), &damage);
        let theirs = toon_format::DecodeOptions::new().with_strict(strict);
        let theirs = toon_format::decode::<Value>(&text, &theirs);
        match (decode(&text, &reading(Spec::V4_4).strict(strict)), theirs) {
            (Ok(ours), Ok(theirs)) => prop_assert_eq!(rounded(ours), rounded(theirs)),
            (Err(_), Err(_)) => {}
            verdicts => prop_assert!(false, "{text:?}: {verdicts:?}"),
        }
    }
}
