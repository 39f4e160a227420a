//! Flags that are also keys of `[package.metadata.suitesmith.JOB]`. A flag replaces its key.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Deserialize;
use suitesmith::core::sites::Operator;
use suitesmith::trial::{Changes, Filter, Shard, Tests};

#[derive(clap::Args, Deserialize, Default)]
#[command(next_help_heading = "Tests")]
#[serde(default, rename_all = "kebab-case")]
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
    pub fn over(&self, settings: &Self) -> anyhow::Result<Tests> {
        let mut tests = Tests::default();
        tests.targets =
            Some(either(&self.test, &settings.test).to_vec()).filter(|it| !it.is_empty());
        tests.in_place = self.in_place || settings.in_place;
        tests.unconfined = self.unconfined || settings.unconfined;
        tests.skip = either(&self.skip_test, &settings.skip_test).to_vec();
        if let Some(text) = self.timeout.as_ref().or(settings.timeout.as_ref()) {
            let parsed = text.parse().map(std::time::Duration::from_secs);
            let parsed = parsed.or_else(|_| humantime::parse_duration(text)).ok();
            tests.timeout = parsed
                .filter(|timeout| !timeout.is_zero())
                .with_context(|| format!("`{text}` is no timeout: expected a time such as 30s"))?;
        }
        Ok(tests)
    }
}

#[derive(clap::Args, Deserialize, Default)]
#[command(next_help_heading = "Mutants")]
#[serde(default)]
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
    #[serde(skip)]
    in_diff: Option<PathBuf>,
    /// Try every Nth mutant from the Kth on, counting from 0
    #[arg(long, value_name = "K/N")]
    #[serde(skip)]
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

    pub fn over(&self, settings: &Self, common: &Filter) -> anyhow::Result<Filter> {
        let mut operators = Vec::new();
        for name in either(&self.operators, &settings.operators) {
            operators.extend(Operator::named(name)?);
        }
        let files = either(&self.file, &settings.file);
        let names = either(&self.only, &settings.only);
        Ok((common.clone().operators(&operators))
            .files(files, either(&self.exclude, &settings.exclude))?
            .names(names, either(&self.skip, &settings.skip))?)
    }
}

fn read_text(path: &Path) -> io::Result<String> {
    let bytes = match path.to_str() {
        Some("-") => io::stdin().lock().bytes().collect(),
        _ => std::fs::read(path),
    };
    Ok(encoding_rs::UTF_8.decode(&bytes?).0.into_owned())
}

fn either<'a>(flag: &'a [String], setting: &'a [String]) -> &'a [String] {
    if flag.is_empty() { setting } else { flag }
}
