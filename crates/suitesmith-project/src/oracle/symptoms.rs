//! Breaches that the values themselves explain.

use crate::case::NamedValue;
use crate::library::Library;
use crate::model::{Call, Law, Symptom};

/// Numbers that are this close differ only by rounding, even in an `f32`.
const TOLERANCE: f64 = 1e-4;
/// A text or another type often keeps less of a number: two places, or one byte.
const COARSE_TOLERANCE: f64 = 1e-2;
/// A float with more digits is the result of arithmetic that has rounded already.
const EXACT_DIGITS: usize = 6;
/// JSON has one `null` for these and for `None`.
const NULLS: [&str; 3] = ["Some(None)", "Some(Null)", "Some(())"];

/// The symptom that the worker `told`, unless the values show a better one.
pub(super) fn refined(
    told: Symptom,
    call: &Call,
    values: &[NamedValue],
    library: &Library,
) -> Symptom {
    let law = call.contract.as_ref().map(|it| it.law);
    if !matches!(law, Some(Law::Operator | Law::RoundTrip | Law::Serde)) {
        return told;
    }
    let texts = || values.iter().map(|it| &*it.value);
    let names = || {
        texts().flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '"'))
    };
    let is_serde = law == Some(Law::Serde);
    let is_coarse = law == Some(Law::RoundTrip);
    let skips = || {
        names()
            .chain([&*call.owner])
            .any(|it| library.skipping.contains(it))
    };
    match sides(values) {
        _ if names().any(|it| matches!(it, "inf" | "NaN")) => Symptom::Unwritable,
        _ if is_serde && texts().any(|text| NULLS.iter().any(|it| text.contains(it))) => {
            Symptom::Unwritable
        }
        _ if is_serde && told != Symptom::Refused && skips() => Symptom::Skipped,
        Some((left, right)) if differ_by_rounding(left, right, is_coarse) => Symptom::Rounded,
        Some((_, right)) if is_coarse && told != Symptom::Refused && has_inexact_float(right) => {
            Symptom::Rounded
        }
        Some((left, right))
            if call.stem.ends_with("_to_string") && differ_by_tidying(left, right) =>
        {
            Symptom::Normalised
        }
        _ => told,
    }
}

/// Why a breach with this symptom is unlikely to be a bug.
pub(crate) fn excuse(symptom: Symptom) -> Option<&'static str> {
    Some(match symptom {
        Symptom::Differs | Symptom::Misspelt | Symptom::Refused | Symptom::Lost => return None,
        Symptom::Corrupt => "the value's `len()` does not count its items",
        Symptom::Normalised => "a parser may tidy case and spaces",
        Symptom::Narrowed => "the other type has less room",
        Symptom::Rounded => "floating-point numbers round",
        Symptom::Unwritable => "few formats can hold such a value",
        Symptom::Skipped => "serde is told to skip a field",
    })
}

/// The name of the field in which the `Debug` texts of two values first differ.
pub(super) fn changed_field(values: &[NamedValue]) -> Option<String> {
    let (left, right) = sides(values)?;
    let mut pairs = left.char_indices().zip(right.chars());
    let ((at, _), _) = pairs.find(|((_, a), b)| a != b)?;
    let (head, _) = left[..at].rsplit_once(": ")?;
    let name = head.rsplit(' ').next()?;
    let is_name = name.starts_with(char::is_lowercase)
        && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    let is_quoted = head
        .replace("\\\\", "")
        .replace("\\\"", "")
        .matches('"')
        .count()
        % 2
        == 1;
    (is_name && !is_quoted).then(|| name.to_owned())
}

fn sides(values: &[NamedValue]) -> Option<(&str, &str)> {
    let side = |name: &str| {
        values
            .iter()
            .find(|it| it.name == name)
            .map(|it| &*it.value)
    };
    side("left").zip(side("right"))
}

fn differ_by_tidying(left: &str, right: &str) -> bool {
    let tidied = |text: &str| text.to_lowercase().replace(' ', "");
    left != right && tidied(left) == tidied(right)
}

fn words(text: &str) -> Vec<&str> {
    text.split(|it: char| !it.is_alphanumeric() && !".-\"".contains(it))
        .collect()
}

fn float(word: &str) -> Option<f64> {
    word.parse().ok().filter(|_| word.contains(['.', 'e']))
}

fn has_inexact_float(text: &str) -> bool {
    let digits = |word: &str| {
        word.trim_matches(['0', '.', '-'])
            .matches(char::is_numeric)
            .count()
    };
    words(text)
        .into_iter()
        .any(|it| float(it).is_some() && digits(it) > EXACT_DIGITS)
}

fn differ_by_rounding(left: &str, right: &str, is_coarse: bool) -> bool {
    let [left, right] = [left, right].map(words);
    let (tolerance, least) = if is_coarse {
        (COARSE_TOLERANCE, 1.0)
    } else {
        (TOLERANCE, TOLERANCE)
    };
    let is_close = |(a, b): (&&str, &&str)| match (float(a), float(b)) {
        (Some(a), Some(b)) => (a - b).abs() <= tolerance * a.abs().max(b.abs()).max(least),
        _ => a == b,
    };
    left != right && left.len() == right.len() && left.iter().zip(&right).all(is_close)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_floats_round() {
        assert!(differ_by_rounding(
            "P { x: 0.30000000000000004 }",
            "P { x: 0.3 }",
            false
        ));
        assert!(!differ_by_rounding(
            "P { x: 0.054 }",
            "P { x: 0.055 }",
            false
        ));
        assert!(differ_by_rounding("P { x: 0.054 }", "P { x: 0.055 }", true));
        assert!(!differ_by_rounding("P { x: 0.5 }", "P { x: -0.5 }", true));
        assert!(!differ_by_rounding("Size(1000001)", "Size(1000000)", true));
        assert!(!differ_by_rounding(r#"V("1.0")"#, r#"V("1.00")"#, true));
    }
}
