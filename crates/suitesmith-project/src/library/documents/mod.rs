//! Documents that a crate is likely to accept, as seeds for its parsers.

mod keys;
mod types;

use serde_json::Value as Json;

pub use keys::by_keys;
pub use types::by_types;

/// An object as TOML, which has no null.
pub fn as_toml(document: &Json) -> Option<String> {
    Some(pairs(document)?.join("\n"))
}

fn pairs(object: &Json) -> Option<Vec<String>> {
    let entries = object.as_object()?.iter().filter(|(_, it)| !it.is_null());
    let key = |name: &str| match name
        .chars()
        .all(|it| it.is_ascii_alphanumeric() || "_-".contains(it))
    {
        true => name.to_owned(),
        false => Json::from(name).to_string(),
    };
    Some(
        entries
            .map(|(name, it)| format!("{} = {}", key(name), value(it)))
            .collect(),
    )
}

fn value(json: &Json) -> String {
    match (json, pairs(json)) {
        (_, Some(pairs)) => format!("{{ {} }}", pairs.join(", ")),
        (Json::Array(items), _) => {
            format!("[{}]", Vec::from_iter(items.iter().map(value)).join(", "))
        }
        _ => json.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn toml_has_inline_tables_and_no_null() {
        let document = json!({"a b": [1, {"c": "d"}], "e": null, "f": true});
        assert_eq!(
            as_toml(&document).unwrap(),
            "\"a b\" = [1, { c = \"d\" }]\nf = true"
        );
    }

    #[test]
    fn keys_that_the_source_looks_up_get_values_of_their_kind() {
        let source =
            r#"match v["kind"].as_str() { Some("ping") => v.get("n").and_then(Value::as_u64) }"#;
        assert!(by_keys(source).contains(&json!({"kind": "ping", "n": 1})));
    }
}
