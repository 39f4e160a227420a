use std::time::Duration;

/// How long a search goes on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// By the clock.
    Time(Duration),
    /// So many runs of a test. For deterministic code the seed then decides the whole result.
    Evaluations(u64),
}

impl Default for Effort {
    fn default() -> Self {
        Self::Time(Duration::from_secs(60))
    }
}
