//! Whether a run is good enough to pass CI.

use std::str::FromStr;

use serde::Deserialize;

use super::{Report, Status};

/// The least mutation score that passes. It is read from `80%`, `80` or `0.8`.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct MinScore(f64);

/// A text that is no [`MinScore`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is no score: expected one such as 80% or 0.8")]
pub struct NotAScore(String);

impl MinScore {
    /// From 0 to 1.
    pub fn share(self) -> f64 {
        self.0
    }
}

impl FromStr for MinScore {
    type Err = NotAScore;

    fn from_str(text: &str) -> Result<Self, NotAScore> {
        let percentage = text.trim().strip_suffix('%');
        match percentage.unwrap_or(text).trim().parse() {
            Ok(share @ 0.0..=1.0) if percentage.is_none() => Ok(Self(share)),
            Ok(percentage @ 0.0..=100.0) => Ok(Self(percentage / 100.0)),
            _ => Err(NotAScore(text.to_owned())),
        }
    }
}

impl TryFrom<serde_json::Value> for MinScore {
    type Error = NotAScore;

    fn try_from(value: serde_json::Value) -> Result<Self, NotAScore> {
        value.as_str().unwrap_or(&value.to_string()).parse()
    }
}

/// What a report must show. By default, at least one mutant and none missed.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Gate {
    /// The least score, if that is not 100%.
    pub min_score: Option<MinScore>,
    /// Whether to pass although no mutant was scored.
    pub allow_empty: bool,
    /// Whether a diff chose the mutants. If it chose none, that passes unless there is a `min_score`.
    pub has_diff: bool,
}

/// What a [`Gate`] says of a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Judgement {
    /// The score is high enough.
    Passed,
    /// It is too low.
    TooLow,
    /// No mutant was scored. That fails, unless another package of the same run has a score.
    Empty,
    /// No mutant was scored, and that is accepted.
    Excused,
}

impl Gate {
    /// Judges the report on one package. Accepted survivors count nowhere.
    pub fn judge(&self, report: &Report) -> Judgement {
        // Most changes to docs and tests touch no mutant.
        let is_idle_diff = self.has_diff && report.mutants.is_empty() && self.min_score.is_none();
        let counted = report.mutants.iter().filter(|it| !it.is_accepted);
        match Status::score(counted.map(|it| it.status)).fraction() {
            None if report.mutants.iter().any(|it| it.is_accepted) => Judgement::Passed,
            None if self.allow_empty || is_idle_diff => Judgement::Excused,
            None => Judgement::Empty,
            // Dividing a percentage by 100 may round it upwards.
            Some(score) if score + 1e-12 >= self.min_score.map_or(1.0, MinScore::share) => {
                Judgement::Passed
            }
            Some(_) => Judgement::TooLow,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_a_share_or_a_percentage() {
        for (text, share) in [
            ("0.8", 0.8),
            ("80", 0.8),
            ("80 %", 0.8),
            ("1", 1.0),
            ("1%", 0.01),
        ] {
            assert_eq!(text.parse(), Ok(MinScore(share)));
        }
        for text in ["-1", "101", "nan", "0,8", ""] {
            assert!(text.parse::<MinScore>().is_err(), "{text}");
        }
    }
}
