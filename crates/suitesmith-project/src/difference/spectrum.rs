//! Which edits the tests have run, and how often the versions then differed.

use std::collections::BTreeSet;

use super::pair::Trial;
use super::report::UnreachedChange;
use super::versions::{Side, Versions};
use crate::run::End;

const NEAR: f64 = 0.7;

pub(super) struct Spectrum {
    /// The tests that ran on both versions.
    pub tests: u64,
    /// For each edit, the tests that entered its function, and those of them that differed.
    edits: Vec<(u64, u64)>,
    /// The edits of which a test has run a changed line.
    reached: BTreeSet<usize>,
    /// For each site of the new version, whether a test has run it.
    is_reached: Vec<bool>,
}

impl Spectrum {
    pub fn new(versions: &Versions<'_>) -> Self {
        Self {
            tests: 0,
            edits: vec![(0, 0); versions.edits.len()],
            reached: BTreeSet::new(),
            is_reached: vec![false; versions.subjects[1].table().sites.len()],
        }
    }

    pub fn count(&mut self, trial: &Trial, entered: &BTreeSet<usize>, reached: &BTreeSet<usize>) {
        if trial.runs.iter().any(|it| it.end == End::NotRun) {
            return;
        }
        self.tests += 1;
        self.reached.extend(reached);
        for &edit in entered {
            self.edits[edit].0 += 1;
            self.edits[edit].1 += u64::from(!trial.contrasts.is_empty());
        }
        for hit in &trial.runs[1].trace.hits {
            self.is_reached[hit.site as usize] = true;
        }
    }

    pub fn reached(&self) -> usize {
        self.reached.len()
    }

    /// Whether a good share of the tests that run the edit differ.
    pub fn is_suspect(&self, edit: usize) -> bool {
        self.share(edit) > 0.05
    }

    /// The edit after which the versions differ most often. Of those that come near it, the one
    /// that explains most is taken, so that a changed helper is not blamed on each of its callers.
    pub fn likeliest(&self, edits: impl Iterator<Item = usize>) -> Option<usize> {
        let mut edits = Vec::from_iter(edits);
        let most = edits.iter().map(|it| self.share(*it)).reduce(f64::max)?;
        edits.retain(|it| self.share(*it) >= NEAR * most);
        edits.into_iter().max_by_key(|it| self.edits[*it].1)
    }

    fn share(&self, edit: usize) -> f64 {
        let (tests, differing) = self.edits[edit];
        differing as f64 / (tests + 1) as f64
    }

    /// The changed lines of the new version that no test has run, but for those of calls that only it has.
    pub fn unreached(&self, versions: &Versions<'_>) -> Vec<UnreachedChange> {
        let subject = versions.subjects[1];
        let added = BTreeSet::from_iter(
            versions
                .unshared(Side::New)
                .filter_map(|it| subject.function(it)),
        );
        let changes = versions.edits.iter().filter_map(|edit| {
            let missed = edit.sites[1].iter().filter(|it| {
                !self.is_reached[**it as usize]
                    && (edit.is_change || !added.contains(&subject.function_at(**it)))
            });
            let spans = missed.map(|it| subject.table().sites[*it as usize].span);
            let (own, elsewhere): (Vec<_>, Vec<_>) =
                spans.partition(|it| subject.table().files[it.file as usize] == edit.file);
            // A constant runs in other files too.
            let lines = BTreeSet::from_iter(
                own.iter()
                    .map(|it| it.start.line)
                    .chain(elsewhere.first().map(|_| edit.line)),
            );
            (!lines.is_empty()).then(|| UnreachedChange {
                function: edit.name.clone(),
                file: edit.file.clone(),
                lines: lines.into_iter().collect(),
            })
        });
        changes.collect()
    }
}
