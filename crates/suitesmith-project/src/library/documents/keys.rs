//! Documents for code that looks keys up in a tree of values, as in `body["id"].as_str()`.

use std::sync::LazyLock;

use rand::RngExt;
use rand::seq::IndexedRandom;
use regex::Regex;
use serde_json::{Map, Value as Json, json};
use suitesmith_core::{Rng, stream};

const DOCUMENTS: usize = 32;
const MAX_KEYS: usize = 12;
/// Texts that such code often goes on to parse.
const TEXTS: &[&str] = &[
    "a",
    "1",
    "67e55044-10b1-426f-9247-bb680e5fe0c8",
    "2024-02-29T12:00:00Z",
];

/// A key, and what follows it up to the next string or the end of the statement.
static LOOKUP: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?:[\w\])]\[|\.get(?:_mut)?\((?:&[\w:]+\()?)"([\w.-]+)"([^";\[]{0,60})"#).ok()
});
/// A string that something is compared with.
static CASE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#""([^"\\\n]{1,40})"\)?\s*(?:=>|\|)|== "([^"\\\n]{1,40})""#).ok());

/// Objects with the keys that one file of source looks up.
pub fn by_keys(source: &str) -> Vec<Json> {
    let mut keys: Vec<(&str, &str)> = Vec::new();
    for lookup in LOOKUP.iter().flat_map(|it| it.captures_iter(source)) {
        let (_, [key, rest]) = lookup.extract();
        if keys.len() < MAX_KEYS && keys.iter().all(|it| it.0 != key) {
            keys.push((key, rest.split("as_").nth(1).unwrap_or_default()));
        }
    }
    let Some(&(first, _)) = keys.first() else {
        return Vec::new();
    };
    let cases = CASE.iter().flat_map(|it| it.captures_iter(source));
    let cases = Vec::from_iter(cases.filter_map(|it| Some(it.get(1).or(it.get(2))?.as_str())));
    let (texts, mut rng) = ([&cases, TEXTS].concat(), stream(0, 0));
    let mut documents = Vec::from_iter((0..DOCUMENTS).map(|_| object(&keys, &texts, 2, &mut rng)));
    // The first key often says what kind of document it is.
    for (case, text) in cases
        .iter()
        .take(MAX_KEYS)
        .flat_map(|case| TEXTS.iter().map(move |it| (case, it)))
    {
        let mut document = object(&keys, &[text], 0, &mut rng);
        document[first] = json!(case);
        documents.push(document);
    }
    documents
}

fn object(keys: &[(&str, &str)], texts: &[&str], depth: u32, rng: &mut Rng) -> Json {
    let mut entries = Map::new();
    for (key, kind) in keys {
        if depth > 0 && rng.random_ratio(1, 4) {
            continue;
        }
        let is = |starts: &[&str]| starts.iter().any(|it| kind.starts_with(it));
        let text = json!(texts.choose(rng));
        let value = match () {
            () if is(&["i64", "u64", "int", "f64", "float"]) => json!(1),
            () if is(&["bool"]) => json!(true),
            () if is(&["array", "vec", "seq"]) => json!([text]),
            () if is(&["str"]) => text,
            // Anything else may be a table, with keys of its own or the same again.
            () if depth > 0 && keys.len() < 6 && rng.random_ratio(1, 3) => {
                json!({ "a": object(keys, texts, depth - 1, rng) })
            }
            () => [json!({ "a": text }), json!({}), text]
                .choose(rng)
                .cloned()
                .unwrap_or_default(),
        };
        entries.insert((*key).to_owned(), value);
    }
    entries.into()
}
