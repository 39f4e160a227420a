//! How documentation says that a law is not meant to hold.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::Call;

pub struct Disclaimer(LazyLock<Option<Regex>>);

/// An impl does not keep the laws of its trait.
pub static DEPARTURE: Disclaimer = Disclaimer(LazyLock::new(|| {
    words("violat|inconsisten|not consistent|deviat|non-?transitive|not transitive|not agree")
}));

/// A function keeps only part of a value.
pub static LOSS: Disclaimer = Disclaimer(LazyLock::new(|| {
    let plain =
        r"lossy|loss of|\blos(e|es|t)\b|truncat|\bround(s|ed|ing)\b|approximat|discard|normali[sz]";
    words(&format!(
        r"{plain}|(not|n't)( \w+){{0,3}} (round.?trip|preserv|revers|invert)"
    ))
}));

/// A length counts something else than the items, for some values or for all.
pub static OTHER_COUNT: Disclaimer = Disclaimer(LazyLock::new(|| {
    words("other (types|kinds|variants)|not the same|unlike|differ|estimat|approximat|upper bound")
}));

fn words(pattern: &str) -> Option<Regex> {
    Regex::new(&format!("(?i){pattern}")).ok()
}

impl Disclaimer {
    /// Whether it stands in the prose about any of these functions, or about their impls.
    pub fn is_on(&self, calls: &[&Call]) -> bool {
        let docs = calls.iter().flat_map(|it| &it.docs);
        let mut prose = docs.flat_map(|it| it.split("```").step_by(2));
        prose.any(|text| self.0.iter().any(|it| it.is_match(text)))
    }
}
