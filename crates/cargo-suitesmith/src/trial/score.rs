//! `cargo suitesmith score`

use suitesmith::project::Package;
use suitesmith::score::{Comparison, Extent, Options, Scorer, Settings, TestSet};
use suitesmith::settings;
use suitesmith::trial::Filter;

use super::flags::{MutantFlags, TestFlags};
use super::progress::Meter;
use super::{Reports, name_excluded, score_text, write};
use crate::Status;
use crate::package::PackageArguments;
use crate::shell::Shell;

/// How the names of the targets that `generate` writes begin.
const GENERATED: &str = "suitesmith";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    package: PackageArguments,
}

#[derive(clap::Args)]
struct Flags {
    /// Compare with this integration test target, such as the generated `suitesmith`
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
    /// Measure coverage alone, with no mutants
    #[arg(long)]
    coverage_only: bool,
    #[command(flatten)]
    mutants: MutantFlags,
    #[command(flatten)]
    tests: TestFlags,
}

pub fn run(arguments: &Arguments, shell: &Shell) -> anyhow::Result<Status> {
    let common = arguments.flags.mutants.common()?;
    let job = |package: &Package| run_on(package, arguments, &common, shell);
    arguments.package.each(shell, job)
}

fn run_on(
    package: &Package,
    arguments: &Arguments,
    common: &Filter,
    shell: &Shell,
) -> anyhow::Result<Status> {
    let (flags, settings) = (
        &arguments.flags,
        settings::read::<Settings>(package, "score")?,
    );
    let mut options = Options::default();
    options.filter = flags.mutants.over(settings.mutants, common)?;
    options.tests = flags.tests.over(settings.tests)?;
    if flags.coverage_only || settings.coverage_only {
        options.extent = Extent::Coverage;
    }
    let against = flags.against.clone().or(settings.against);
    let suite = match (options.tests.targets.as_deref(), &against) {
        (Some([only]), _) => TestSet::Target(only.clone()),
        (_, Some(against)) => TestSet::Without(against.clone()),
        _ => TestSet::All,
    };
    if let Some(targets) = &mut options.tests.targets {
        targets.extend(against.clone());
    }

    let meter = Meter::new(shell, package);
    let mut scorer = Scorer::with_progress(package, options, &meter)?;
    // First, so that a misspelt name is found before any long run.
    let against = against
        .map(|name| scorer.score(&TestSet::Target(name)))
        .transpose()?;
    let score = scorer.score(&suite)?;
    drop(scorer);
    drop(meter);

    let mut status = name_excluded(shell, &score.excluded);
    let unmeasured = crate::unmeasured::text(&score.unmeasured);
    let lcov = score.lcov().to_owned();
    let (json, html) = if let Some(against) = against {
        status = status.max(name_excluded(shell, &against.excluded));
        let is_generated = [&score, &against].map(|it| it.suite.starts_with(GENERATED));
        let comparison = match is_generated {
            [true, false] => Comparison::new(against, score)?.swapped(),
            _ => Comparison::new(score, against)?,
        };
        shell.result(&comparison, || {
            score_text::comparison(&comparison) + &unmeasured
        })?;
        (serde_json::to_string(&comparison)?, comparison.html())
    } else {
        shell.result(&score, || score_text::score(&score) + &unmeasured)?;
        (serde_json::to_string(&score)?, score.html())
    };
    let files = [
        ("score.json", &*json),
        ("score.html", &html),
        ("score.lcov", &lcov),
    ];
    write(shell, &arguments.reports.folder(package, shell), &files)?;
    Ok(status)
}
