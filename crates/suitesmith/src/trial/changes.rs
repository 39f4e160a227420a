//! The lines that a unified diff changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use diffy::Line;
use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

use crate::project::harness::SourceFile;

/// What a diff says of the files as they are now.
#[derive(Debug, Clone, Default)]
pub struct Changes(Vec<ChangedFile>);

#[derive(Debug, Clone)]
struct ChangedFile {
    path: String,
    /// Lines that were added, and those on each side of a removal that nothing replaces.
    touched: BTreeSet<u32>,
    /// The number and text of each line that the diff shows.
    shown: Vec<(u32, String)>,
}

/// A diff that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DiffError {
    /// It is not a unified diff.
    #[error("not a unified diff, such as `git diff --no-color` prints: {0}")]
    Malformed(String),
    /// It was made from another version of a file.
    #[error("the diff does not match {file}:{line}; it must end at the sources as they are now")]
    Stale {
        /// The file.
        file: String,
        /// The first line that differs.
        line: u32,
    },
}

impl Changes {
    /// Reads the output of `git diff` or `diff -u`. An empty text changes nothing.
    pub fn parse(diff: &str) -> Result<Self, DiffError> {
        let diff = diff.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        if diff.trim().is_empty() {
            return Ok(Self::default());
        }
        let format = match diff.lines().any(|line| line.starts_with("diff --git ")) {
            true => ParseOptions::gitdiff(),
            false => ParseOptions::unidiff(),
        };
        let mut files = Vec::new();
        for file in PatchSet::parse(diff.as_str(), format) {
            let file = file.map_err(|error| DiffError::Malformed(error.to_string()))?;
            let path = match file.operation() {
                FileOperation::Delete(_) => continue,
                FileOperation::Create(path)
                | FileOperation::Modify { modified: path, .. }
                | FileOperation::Rename { to: path, .. }
                | FileOperation::Copy { to: path, .. } => path,
            };
            let hunks = file.patch().as_text().map(|patch| patch.hunks());
            files.push(ChangedFile::new(path, hunks.unwrap_or_default()));
        }
        Ok(Self(files))
    }

    /// The changed lines of each of the `sources` of the package at `root`.
    pub(super) fn lines(
        &self,
        root: &Path,
        sources: &[SourceFile],
    ) -> Result<Vec<BTreeSet<u32>>, DiffError> {
        let real = |source: &SourceFile| root.join(&source.path).canonicalize().ok();
        let paths: Vec<_> = sources.iter().map(real).collect();
        let mut lines = vec![BTreeSet::new(); sources.len()];
        for file in &self.0 {
            let path = file.resolve(root);
            if let Some(index) = paths.iter().position(|it| it.is_some() && *it == path) {
                file.check(&sources[index])?;
                lines[index].extend(&file.touched);
            }
        }
        Ok(lines)
    }
}

impl ChangedFile {
    fn new(path: &str, hunks: &[diffy::Hunk<str>]) -> Self {
        let (mut touched, mut shown) = (BTreeSet::new(), Vec::new());
        for hunk in hunks {
            // A range of no lines is numbered by the line before it.
            let range = hunk.new_range();
            let mut number = (range.start() as u32).saturating_add(range.is_empty().into());
            for (index, line) in hunk.lines().iter().enumerate() {
                match (line, hunk.lines().get(index + 1)) {
                    (Line::Delete(_), Some(Line::Context(_)) | None) => {
                        touched.extend([number.saturating_sub(1), number]);
                    }
                    (Line::Delete(_), _) => {}
                    (Line::Context(text) | Line::Insert(text), _) => {
                        touched.extend(matches!(line, Line::Insert(_)).then_some(number));
                        shown.push((number, plain(text).to_owned()));
                        number = number.saturating_add(1);
                    }
                }
            }
        }
        Self {
            path: path.trim_end().to_owned(),
            touched,
            shown,
        }
    }

    /// Git's paths start at the top of the repository, and others' at the package or above it.
    /// Most have a prefix such as `b/`.
    fn resolve(&self, root: &Path) -> Option<PathBuf> {
        let repository = root.ancestors().find(|it| it.join(".git").exists());
        let bare = self.path.split_once('/').map(|(_, rest)| rest);
        let mut bases = repository.into_iter().chain(root.ancestors());
        bases.find_map(|base| {
            let mut paths = [self.path.as_str()].into_iter().chain(bare);
            paths.find_map(|path| base.join(path).canonicalize().ok())
        })
    }

    fn check(&self, source: &SourceFile) -> Result<(), DiffError> {
        let lines: Vec<_> = source.text.lines().map(plain).collect();
        let differs = |(number, text): &&(u32, String)| {
            lines.get((*number as usize).wrapping_sub(1)) != Some(&text.as_str())
        };
        match self.shown.iter().find(differs) {
            Some(&(line, _)) => Err(DiffError::Stale {
                file: source.path.clone(),
                line,
            }),
            None => Ok(()),
        }
    }
}

fn plain(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}
