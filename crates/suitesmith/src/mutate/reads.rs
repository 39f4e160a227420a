//! The files that tests have opened. Tests run side by side, so each file counts for all of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::project::harness::{Harness, content_of};

/// The digest of each, by its path from the workspace.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Reads(BTreeMap<String, String>);

impl Reads {
    /// Whether each is as it was, and tests have opened no other. The `state` itself does not count.
    pub fn hold_for(&self, harness: &Harness, state: &Path) -> bool {
        let workspace = workspace(harness);
        let is_same =
            |(name, digest): (&String, &String)| content_of(&workspace.join(name)) == *digest;
        self.0.iter().all(is_same)
            && opened(harness, state).all(|(name, _)| self.0.contains_key(&name))
    }

    /// Adds those that are new.
    pub fn extend_by(&mut self, harness: &Harness, state: &Path) {
        for (name, path) in opened(harness, state) {
            self.0.entry(name).or_insert_with(|| content_of(&path));
        }
    }
}

fn workspace(harness: &Harness) -> PathBuf {
    real(harness.package().workspace_root())
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn opened(harness: &Harness, state: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let (workspace, state) = (workspace(harness), real(state));
    let paths = harness
        .opened()
        .into_iter()
        .filter(move |it| real(it) != state);
    paths.map(move |path| {
        (
            path.strip_prefix(&workspace)
                .unwrap_or(&path)
                .display()
                .to_string(),
            path,
        )
    })
}
