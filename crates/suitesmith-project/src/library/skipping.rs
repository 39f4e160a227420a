//! The types that tell serde to skip a field. rustdoc does not show the attributes of a private one.

use std::sync::LazyLock;

use regex::Regex;

/// The start of a type, with its name, or else such an attribute.
static MARK: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let ty = r"(?m)^[^/\n]*\b(?:struct|enum) +(\w+)";
    let skip = r"serde\((?:[^)]*,)?\s*skip(?:_serializing|_deserializing)?\s*[,)]";
    Regex::new(&format!("{ty}|{skip}")).ok()
});

pub fn skipping_types(source: &str) -> Vec<String> {
    let (mut names, mut current) = (Vec::new(), None);
    for mark in MARK.iter().flat_map(|it| it.captures_iter(source)) {
        match mark.get(1) {
            Some(name) => current = Some(name.as_str().to_owned()),
            None => names.extend(current.take()),
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_field_that_is_always_skipped_counts() {
        let source = r#"
            struct A { #[serde(default, skip)] a: u8 }
            pub struct B { #[serde(skip_serializing_if = "f")] b: u8 }
            pub struct C {
                /// The struct D is not this one.
                #[cfg_attr(feature = "serde", serde(skip_deserializing))] c: u8,
            }"#;
        assert_eq!(skipping_types(source), ["A", "C"]);
    }
}
