//! The subcommands that run a package's own tests, and what they share.

pub mod flags;
pub mod locate;
pub mod mutate;
pub mod progress;
pub mod score;
mod score_text;

use std::path::{Path, PathBuf};

use suitesmith::project::{Package, write_atomically};
use suitesmith::trial::Excluded;

use crate::Status;
use crate::shell::Shell;
use crate::text::count;

#[derive(clap::Args)]
pub struct Reports {
    /// The folder for reports [default: target/suitesmith/PACKAGE/reports]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Reports {
    pub fn folder(&self, package: &Package, shell: &Shell) -> PathBuf {
        match &self.output {
            Some(folder) if shell.is_gathering() => folder.join(package.name()),
            Some(folder) => folder.clone(),
            None => package.directory().join("reports"),
        }
    }
}

pub fn write(shell: &Shell, folder: &Path, files: &[(&str, &str)]) -> anyhow::Result<()> {
    let here = std::env::current_dir().unwrap_or_default();
    for (name, text) in files {
        let path = folder.join(name);
        write_atomically(&path, text)?;
        shell.status("Wrote", path.strip_prefix(&here).unwrap_or(&path).display());
    }
    Ok(())
}

/// Names the tests that have no part in a result, and says whether any of them failed.
fn name_excluded(shell: &Shell, excluded: &[Excluded]) -> Status {
    let (failed, unrun): (Vec<_>, Vec<_>) = excluded.iter().partition(|it| it.has_failed());
    for group in unrun.chunk_by(|a, b| a.reason == b.reason) {
        let mut names = Vec::from_iter(group.iter().take(3).map(|it| it.test.to_string()));
        names.extend((group.len() > 3).then(|| count(group.len() - 3, "other")));
        let reason = group[0].explanation();
        shell.status("Left out", format_args!("{}: {reason}", names.join(", ")));
    }
    for it in &failed {
        let (test, reason) = (&it.test, it.explanation());
        let message = crate::text::indented(&it.message) + &crate::text::indented(&it.advice);
        shell.warn(format_args!(
            "{test} is left out: {reason}\n{}",
            message.trim_end()
        ));
    }
    if failed.is_empty() {
        Status::Done
    } else {
        Status::TestsFailing
    }
}
