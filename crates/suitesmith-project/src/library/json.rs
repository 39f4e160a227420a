//! Forgiving access to rustdoc's JSON, whose format changes with most Rust releases.

use serde_json::Value as Json;

pub fn id(json: &Json) -> String {
    json.to_string()
}

pub fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

pub fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

/// The tag and content of an enum.
pub fn tagged(json: &Json) -> (&str, &Json) {
    match json.as_object().and_then(|object| object.iter().next()) {
        Some((tag, content)) => (tag, content),
        None => (text(json), &Json::Null),
    }
}

/// An item's kind and details.
pub fn inner(item: &Json) -> (&str, &Json) {
    tagged(&item["inner"])
}

pub fn has_attribute(item: &Json, name: &str) -> bool {
    items(&item["attrs"])
        .iter()
        .any(|attribute| tagged(attribute).0 == name)
}

/// The file and first line of an item, as rustc names them.
pub fn location(item: &Json) -> Option<(String, u32)> {
    let line = item["span"]["begin"][0].as_u64()?.try_into().ok()?;
    Some((text(&item["span"]["filename"]).to_owned(), line))
}
