//! SARIF 2.1.0, which editors and code scanning show beside the source.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

/// What a path cannot hold as it is in a URI.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// A log of one run. Code scanning replaces an earlier run of the same `category`.
pub(crate) fn log(category: &str, rules: Vec<Value>, results: Vec<Value>) -> Value {
    json!({
        "version": "2.1.0",
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "runs": [{
            "tool": { "driver": {
                "name": "Suitesmith",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules,
            }},
            "automationDetails": { "id": format!("suitesmith/{category}/") },
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

pub(crate) fn rule(id: &str, description: &str, help: &str) -> Value {
    json!({
        "id": id,
        "shortDescription": { "text": description },
        "fullDescription": { "text": format!("{description}.") },
        "help": { "text": help },
    })
}

/// A file of the package at `root`, by its [`path`].
pub(crate) fn artifact(root: Option<&Path>, file: &str) -> Value {
    json!({ "uri": uri(&path(root, file)) })
}

/// Code scanning would read brackets in a message as a link.
pub(crate) fn plain(text: &str) -> String {
    text.replace('[', "\\[").replace(']', "\\]")
}

pub(crate) fn uri(path: &str) -> String {
    utf8_percent_encode(path, RESERVED).to_string()
}

/// Where a file of the package at `root` is, from the top of its Git repository if it has one, as
/// GitHub expects.
pub(crate) fn path(root: Option<&Path>, file: &str) -> String {
    let in_repository = |root: &Path| {
        let real = root.join(file).canonicalize().ok()?;
        let root = root.canonicalize().ok()?;
        let top = root.ancestors().find(|it| it.join(".git").exists())?;
        Some(real.strip_prefix(top).ok()?.to_str()?.to_owned())
    };
    root.and_then(in_repository)
        .unwrap_or_else(|| file.to_owned())
}
