//! Finding a column by a name that may have been retyped.

use std::collections::HashMap;

/// The positions of some names.
#[derive(Default)]
pub(crate) struct Names<'a> {
    exact: HashMap<&'a str, Vec<usize>>,
    loose: HashMap<String, Vec<usize>>,
}

impl<'a> Names<'a> {
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let mut known = Self::default();
        for (position, name) in names.enumerate() {
            known.exact.entry(name).or_default().push(position);
            known.loose.entry(key(name)).or_default().push(position);
        }
        known
    }

    /// Those that are exactly `name`, or else those that have its [`key`].
    pub fn matching(&self, name: &str) -> &[usize] {
        let found = self.exact.get(name).or_else(|| self.loose.get(&key(name)));
        found.map_or(&[], Vec::as_slice)
    }
}

/// A name without the differences that retyping a header brings. `f1_1` is still not `f11`.
pub(crate) fn key(name: &str) -> String {
    let is_digit = |it: char| it.is_ascii_digit();
    let mut key = String::new();
    for word in name.split(|it: char| it.is_whitespace() || matches!(it, '_' | '-')) {
        if key.ends_with(is_digit) && word.starts_with(is_digit) {
            key.push('_');
        }
        key += &word.to_lowercase();
    }
    key
}
