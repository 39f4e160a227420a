//! Flags that are also keys of `[package.metadata.suitesmith.JOB]`. A flag replaces its key.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Context;
use suitesmith::trial::{Changes, Filter, MutantSettings, Shard, TestSettings, Tests};

#[derive(clap::Args)]
#[command(next_help_heading = "Tests")]
pub struct TestFlags {
    /// Run only this integration test target; may be repeated
    #[arg(long, value_name = "NAME")]
    test: Vec<String>,
    /// How long one test may take with no mutant [default: 60s]
    #[arg(long, value_name = "TIME")]
    timeout: Option<String>,
    /// Run mutants in the package's own folder, and not in a copy of the workspace
    #[arg(long)]
    in_place: bool,
    /// Let mutants write outside the workspace, their TMPDIR and the build folder
    #[arg(long)]
    unconfined: bool,
    /// Leave out the tests whose name holds this text; may be repeated
    #[arg(long, value_name = "TEXT")]
    skip_test: Vec<String>,
}

impl TestFlags {
    pub fn over(&self, mut settings: TestSettings) -> anyhow::Result<Tests> {
        replace(&mut settings.test, &self.test);
        replace(&mut settings.skip_test, &self.skip_test);
        settings.timeout = self.timeout.clone().or(settings.timeout);
        settings.in_place |= self.in_place;
        settings.unconfined |= self.unconfined;
        Ok(settings.tests()?)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Mutants")]
pub struct MutantFlags {
    /// The operators, by name or as `classic` [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    operators: Vec<String>,
    /// Mutate only files that match; may be repeated
    #[arg(short, long, value_name = "GLOB")]
    file: Vec<String>,
    /// Mutate no file that matches; may be repeated
    #[arg(short, long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Mutate only functions whose name matches; may be repeated
    #[arg(long, value_name = "REGEX")]
    only: Vec<String>,
    /// Mutate no function whose name matches; may be repeated
    #[arg(long, value_name = "REGEX")]
    skip: Vec<String>,
    /// Mutate only what this unified diff changes; `-` is standard input
    #[arg(long, value_name = "FILE")]
    in_diff: Option<PathBuf>,
    /// Try every Nth mutant from the Kth on, counting from 0
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
}

impl MutantFlags {
    pub fn has_diff(&self) -> bool {
        self.in_diff.is_some()
    }

    /// The part of the filter that is the same for every package.
    pub fn common(&self) -> anyhow::Result<Filter> {
        let mut filter = Filter::default();
        if let Some(path) = &self.in_diff {
            let context = || format!("cannot read {}", path.display());
            let changes = Changes::parse(&read_text(path).with_context(context)?);
            filter = filter.changes(changes.with_context(context)?);
        }
        Ok(self.shard.into_iter().fold(filter, Filter::shard))
    }

    pub fn over(&self, mut settings: MutantSettings, common: &Filter) -> anyhow::Result<Filter> {
        replace(&mut settings.operators, &self.operators);
        replace(&mut settings.file, &self.file);
        replace(&mut settings.exclude, &self.exclude);
        replace(&mut settings.only, &self.only);
        replace(&mut settings.skip, &self.skip);
        Ok(settings.narrow(common.clone())?)
    }
}

fn read_text(path: &Path) -> io::Result<String> {
    let bytes = match path.to_str() {
        Some("-") => io::stdin().lock().bytes().collect(),
        _ => std::fs::read(path),
    };
    Ok(encoding_rs::UTF_8.decode(&bytes?).0.into_owned())
}

fn replace(setting: &mut Vec<String>, flag: &[String]) {
    if !flag.is_empty() {
        *setting = flag.to_vec();
    }
}
