//! The TOON codec beside toon-format: `cargo bench --bench toon [-- MEGABYTES]`.
//!
//! Both convert between text and `serde_json::Value`. The two take turns, and the best of several
//! rounds counts. Ours then runs on ten times the data, where a linear codec takes ten times as long.

use std::hint::black_box;
use std::time::Instant;

use lexi::toon::{self, DecodeOptions, EncodeOptions};
use serde_json::{Value, json};

/// The allocator of the `lexi` program, for both sides.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: usize = 3;

/// Makes the record with a given number.
type Shape = fn(usize) -> Value;

fn tabular(n: usize) -> Value {
    json!({
        "id": n,
        "name": format!("Customer {}", n * 7919 % 100_000),
        "email": format!("user{n}@example.com"),
        "balance": (n * 31 % 100_000) as f64 / 100.0 + 0.125,
        "active": n.is_multiple_of(3),
        "note": if n.is_multiple_of(5) { "late, twice" } else { "pays on time" },
    })
}

fn nested(n: usize) -> Value {
    json!({
        "service": {
            "name": format!("service-{n}"),
            "limits": {"cpu": n % 16, "memory": {"soft": n * 64, "hard": n * 128}},
            "network": {"ports": [80, 443, 8000 + n % 1000], "tls": {"enabled": true}},
        },
        "owner": {"team": {"name": format!("team {}", n % 40), "pager": null}},
    })
}

fn mixed(n: usize) -> Value {
    match n % 4 {
        0 => json!({"order": n, "lines": [tabular(n), tabular(n + 1), tabular(n + 2)]}),
        1 => nested(n),
        2 => json!([[n, n + 1], ["a", "b: c"], [], {"quote": "She said \"no\".\nThen she left."}]),
        _ => json!(format!("A remark about entry {n}, with café and 世界 in it")),
    }
}

fn encode(value: &Value) -> String {
    toon::encode(value, &EncodeOptions::default()).unwrap()
}

fn decode(text: &str) -> Value {
    toon::decode(text, &DecodeOptions::default()).unwrap()
}

fn records(shape: Shape, count: usize) -> Value {
    json!({"records": Value::from_iter((0..count).map(shape))})
}

/// This thread's CPU time where Linux tells it, so that other work on the machine counts less.
fn cpu_seconds() -> Option<f64> {
    // The kernel brings the figure up to date when the thread yields.
    std::thread::yield_now();
    let statistics = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(statistics.split(' ').next()?.parse::<f64>().ok()? / 1e9).filter(|&seconds| seconds > 0.0)
}

/// How long `work` takes, not counting the freeing of its result.
fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let (cpu_before, started) = (cpu_seconds(), Instant::now());
    let _result = black_box(work());
    let elapsed = started.elapsed().as_secs_f64();
    cpu_seconds().zip(cpu_before).map_or(elapsed, |(after, before)| after - before)
}

fn best<const N: usize>(round: impl Fn() -> [f64; N]) -> [f64; N] {
    (0..ROUNDS).map(|_| round()).fold([f64::INFINITY; N], |best, times| {
        std::array::from_fn(|index| best[index].min(times[index]))
    })
}

fn compare(name: &str, shape: Shape, megabytes: f64) {
    let count = (megabytes * 1e9 / encode(&records(shape, 1000)).len() as f64) as usize;
    let value = records(shape, count);
    let text = encode(&value);
    assert!(text == toon_format::encode_default(&value).unwrap(), "the encoders disagree");
    assert!(decode(&text) == value, "the round trip changed the data");
    let [encoding, peer_encoding, decoding, peer_decoding] = best(|| {
        [
            seconds(|| encode(&value)),
            seconds(|| toon_format::encode_default(&value).unwrap()),
            seconds(|| decode(&text)),
            seconds(|| toon_format::decode_default::<Value>(&text).unwrap()),
        ]
    });
    let size = text.len() as f64 / 1e6;
    drop((value, text));

    let value = records(shape, count * 10);
    let [large_encoding] = best(|| [seconds(|| encode(&value))]);
    let text = encode(&value);
    drop(value);
    let [large_decoding] = best(|| [seconds(|| decode(&text))]);
    let growth = text.len() as f64 / 1e6 / size;
    for (direction, ours, peer, large) in [
        ("encode", encoding, peer_encoding, large_encoding),
        ("decode", decoding, peer_decoding, large_decoding),
    ] {
        println!(
            "| {name}, {size:.1} MB | {direction} | {:.0} ms | {:.0} ms | {:.1}× | {:.1}× for {growth:.1}× |",
            ours * 1e3,
            peer * 1e3,
            peer / ours,
            large / ours,
        );
    }
}

fn main() {
    // `cargo test --all-targets` runs this too, unoptimised and without `--bench`.
    let default = if std::env::args().any(|argument| argument == "--bench") { 10.0 } else { 0.01 };
    let megabytes = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(default);
    println!("Times are {} time.\n", if cpu_seconds().is_some() { "CPU" } else { "wall-clock" });
    println!("| Data | Direction | lexi | toon-format | Speed-up | Time for more data |");
    println!("|---|---|---|---|---|---|");
    for (name, shape) in [("tabular", tabular as Shape), ("nested", nested), ("mixed", mixed)] {
        compare(name, shape, megabytes);
    }
}
