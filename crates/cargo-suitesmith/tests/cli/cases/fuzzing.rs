//! The fuzzer, its corpus and sample files.

use serde_json::{Value, json};

use super::Case;
use super::suites::Generated;

/// No search finds the text with this hash, which is `KEY`.
const LOCK: &str = "pub fn open(key: &str) -> bool {
        let hash = key.bytes().fold(7_u64, |hash, it| hash.wrapping_mul(1_000_003) ^ u64::from(it));
        if hash.rotate_left(17) == HASH {
            return true;
        }
        false
    }
    pub fn twice(number: u8) -> u16 { u16::from(number) * 2 }";
const KEY: &str = "correct horse";

fn lock() -> Case {
    let hash = KEY.bytes().fold(7_u64, |hash, it| {
        hash.wrapping_mul(1_000_003) ^ u64::from(it)
    });
    Case::library(&LOCK.replace("HASH", &hash.rotate_left(17).to_string()))
}

fn generate(case: &Case, flags: &str) -> Value {
    case.run(&format!("generate --evaluations 1500 --json {flags}"))
        .json(0)
}

fn has_key(case: &Case) -> bool {
    case.read("tests/suitesmith.rs").contains(KEY)
}

#[test]
fn a_grammar_and_a_binary_format_are_covered_alike_on_any_number_of_cores() {
    let case = Generated::fixture("parser");
    let suites = [1, 3].map(|jobs| {
        let flags = format!("generate --evaluations 60000 --jobs {jobs} --json");
        assert_eq!(case.run(&flags).json(0)["unreached"], json!([]));
        case.read("tests/suitesmith.rs")
    });
    assert_eq!(suites[0], suites[1]);
}

#[test]
fn a_corpus_carries_a_sample_through_a_change_and_loses_no_line() {
    let case = lock();
    case.write("samples/deep/key", KEY);
    case.write("samples/long", &"a".repeat(4097));
    std::fs::write(case.root.join("samples/binary"), [0xff]).unwrap();
    let counts = &generate(&case, "--corpus corpus --samples samples")["corpus"];
    let samples = ["samples", "samples_too_large", "samples_unfit"].map(|it| &counts[it]);
    assert_eq!(samples, [1, 1, 1]);
    assert!(has_key(&case));

    assert_eq!(generate(&case, "")["corpus"], Value::Null);
    assert!(!has_key(&case));

    let saved = case.read("corpus/w.jsonl");
    let stale = Vec::from_iter(saved.lines().filter(|it| it.contains("twice")));
    let edited = format!("\u{feff}{saved}\n<<<<<<< ours\n").replace('\n', "\r\n");
    case.write("corpus/w.jsonl", &edited);
    case.edit("twice", "double");
    let counts = &generate(&case, "--corpus corpus")["corpus"];
    assert!(has_key(&case) && !stale.is_empty());
    assert_eq!(
        ["loaded", "stale", "damaged"].map(|it| &counts[it]),
        [saved.lines().count() - stale.len(), stale.len(), 1]
    );
    let saved = case.read("corpus/w.jsonl");
    assert!(
        stale
            .iter()
            .chain(&["<<<<<<< ours"])
            .all(|it| saved.contains(it))
    );

    case.run("generate --samples nowhere")
        .assert_refused("nowhere");
}

#[test]
fn a_corpus_of_the_first_format_opens() {
    let case = lock();
    let line = json!({"version": 1, "statements": [
        {"literal": ["&'static str", {"text": KEY}]},
        {"call": [{"item": "w::open", "code": "w::open($0)", "inputs": ["&'static str"], "output": "bool"}, [0]]},
    ]});
    case.write("corpus/w.jsonl", &line.to_string());
    generate(&case, "--corpus corpus --algorithm mio");
    assert!(has_key(&case), "{}", case.read("corpus/w.jsonl"));
}
