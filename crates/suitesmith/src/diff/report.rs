use serde::Serialize;
use suitesmith_core::Version;
use suitesmith_core::sites::Unmeasured;
use suitesmith_project::{ApiChanges, Difference, Skipped, UnreachedChange};

/// What [`diff`](super::diff) found. Paths are relative to the package.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub(super) version: Version<1>,
    /// The package's name.
    pub package: String,
    /// What it was compared with.
    pub baseline: String,
    /// One for each cause.
    pub differences: Vec<Difference>,
    /// The functions that only one version has as they are.
    pub api: ApiChanges,
    /// The functions, constants and macros whose code differs.
    pub edits: usize,
    /// Those of them that some test ran.
    pub edits_reached: usize,
    /// The changed lines that no test ran.
    pub unreached: Vec<UnreachedChange>,
    /// Whether code has changed and no test ran any of it, so that no difference means nothing.
    pub inconclusive: bool,
    /// The tests that ran on both versions.
    pub compared: u64,
    /// How long the search took.
    pub search_seconds: f64,
    /// Whether it was cut short.
    pub interrupted: bool,
    /// The file of tests, if one was written.
    pub output: Option<String>,
    /// What the manifest needs before Cargo runs that file, if anything.
    pub manifest_stanza: Option<String>,
    /// The items that no test could call.
    pub skipped: Vec<Skipped>,
    /// The differences that no written test showed.
    pub dropped: Vec<Skipped>,
    /// The code that has no probes, so that an edit of it is not counted.
    pub unmeasured: Vec<Unmeasured>,
    /// What this system lacks to confine the tests.
    pub confinement_warning: Option<String>,
}

impl Report {
    /// One sentence that says how much was tried, and no more.
    pub fn headline(&self) -> String {
        let found = match self.differences.len() {
            0 => "No difference".to_owned(),
            1 => "1 difference".to_owned(),
            count => format!("{count} differences"),
        };
        let reach = match self.edits {
            0 => "no function or constant has changed".to_owned(),
            edits => format!(
                "they ran {} of {edits} changed functions and constants",
                self.edits_reached
            ),
        };
        let cut = if self.interrupted {
            ", before the search was interrupted"
        } else {
            ""
        };
        format!(
            "{found} from {} in {} tests{cut}; {reach}",
            self.baseline, self.compared
        )
    }

    /// What was not compared: each list that is not empty, with its title.
    pub fn gaps(&self) -> Vec<(&'static str, Vec<String>)> {
        let unreached = self.unreached.iter().map(|it| {
            let lines = Vec::from_iter(it.lines.iter().map(u32::to_string));
            format!("{}:{} in {}", it.file, lines.join(","), it.function)
        });
        let texts = |items: &[Skipped]| items.iter().map(Skipped::to_string).collect();
        let mut gaps = vec![
            ("Changed and not reached", unreached.collect()),
            ("Changed in signature", self.api.changed.clone()),
            ("Removed", self.api.removed.clone()),
            ("Added", self.api.added.clone()),
            ("Not called", texts(&self.skipped)),
            ("Dropped", texts(&self.dropped)),
        ];
        gaps.retain(|(_, items)| !items.is_empty());
        gaps
    }
}
