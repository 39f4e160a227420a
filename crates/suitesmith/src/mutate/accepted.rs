//! The survivors that a team has decided to live with.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Mutant, Report};
use crate::core::Version;
use crate::project::write_atomically;
use crate::trial::{Error, read_text};

const HEAD: &str = "# Mutants that `cargo suitesmith mutate` accepts as missed. Each entry stands for one.\nversion = 1\n";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[allow(dead_code, reason = "reading it refuses any other version")]
    version: Version<1>,
    #[serde(default)]
    survivor: Vec<Entry>,
}

/// A mutant, by what stays the same when lines move.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    package: String,
    file: String,
    function: String,
    /// The line on which it starts.
    code: String,
    change: String,
    /// For the user to fill in.
    #[serde(default)]
    reason: String,
}

impl Entry {
    fn new(report: &Report, mutant: &Mutant) -> Self {
        let source = report.source(mutant);
        let line = source
            .text
            .lines()
            .nth(mutant.span.start.line.saturating_sub(1) as usize);
        Self {
            package: report.package.clone(),
            file: source.path.clone(),
            function: mutant.function.clone(),
            code: line
                .unwrap_or_default()
                .trim_start_matches('\u{feff}')
                .trim()
                .to_owned(),
            change: report.edit(mutant).to_string(),
            reason: String::new(),
        }
    }

    fn key(&self) -> [String; 5] {
        let file = self.file.replace('\\', "/");
        [
            &self.package,
            &file,
            &self.function,
            &self.code,
            &self.change,
        ]
        .map(|it| it.split_whitespace().collect())
    }
}

/// A list of accepted survivors, in a file that is meant to be committed.
#[derive(Debug, Clone)]
pub struct Accepted {
    path: PathBuf,
    text: String,
    entries: Vec<Entry>,
}

impl Accepted {
    /// The file's usual name, in the workspace's folder.
    pub const FILE_NAME: &str = "accepted-mutants.toml";

    /// A file that is not there yet, or is blank, is an empty list.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let text = read_text(path)?
            .filter(|it| !it.trim().is_empty())
            .unwrap_or_else(|| HEAD.to_owned());
        let document: Document = toml::from_str(&text).map_err(|error| Error::file(path, error))?;
        Ok(Self {
            path: path.to_owned(),
            text,
            entries: document.survivor,
        })
    }

    /// Marks the missed mutants that it lists. Gives the entries that are of no more use, as their
    /// mutant is caught or their line has gone.
    pub fn mark(&self, report: &mut Report) -> Vec<String> {
        let own = self
            .entries
            .iter()
            .filter(|it| it.package == report.package);
        let mut left = Vec::from_iter(own.map(|it| (it.key(), it)));
        let keys = Vec::from_iter(
            report
                .mutants
                .iter()
                .map(|it| (!left.is_empty()).then(|| Entry::new(report, it).key())),
        );
        for (mutant, key) in report.mutants.iter_mut().zip(&keys) {
            let listed = left
                .iter()
                .position(|it| Some(&it.0) == key.as_ref() && mutant.status.is_missed());
            mutant.is_accepted = listed.map(|it| left.remove(it)).is_some();
        }
        let is_stale = |(key, entry): &&([String; 5], &Entry)| {
            let mut twins = report
                .mutants
                .iter()
                .zip(&keys)
                .filter(|(_, own)| own.as_ref() == Some(key));
            let source = report.sources.iter().find(|it| it.path == entry.file);
            let squeezed = source.map(|it| String::from_iter(it.text.split_whitespace()));
            // In a shard, the entry may be that of a twin in another.
            report.shard.is_none() && twins.any(|(it, _)| it.status.is_caught())
                || squeezed.is_some_and(|it| !it.contains(&key[3]))
        };
        let describe =
            |(_, it): &(_, &Entry)| format!("{}: {} in {}", it.file, it.change, it.function);
        left.iter().filter(is_stale).map(describe).collect()
    }

    /// Adds the missed mutants that it lacks to the end of the file, and gives how many. All that
    /// the file holds stays.
    pub fn add(&mut self, report: &mut Report) -> Result<usize, Error> {
        self.mark(report);
        let new = Vec::from_iter(
            report
                .missed()
                .filter(|it| !it.is_accepted)
                .map(|it| Entry::new(report, it)),
        );
        let line_end = if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        for entry in &new {
            let keys = toml::to_string(entry).map_err(|error| Error::file(&self.path, error))?;
            self.text += &format!("\n[[survivor]]\n{keys}").replace('\n', line_end);
        }
        if !new.is_empty() {
            // An array that is written inline cannot be added to.
            toml::from_str::<Document>(&self.text)
                .map_err(|error| Error::file(&self.path, error))?;
            write_atomically(&self.path, &self.text)?;
        }
        let count = new.len();
        self.entries.extend(new);
        self.mark(report);
        Ok(count)
    }
}
