//! `cargo suitesmith rank faults`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde_json::json;
use suitesmith::locate::{Examples, HeldOut, Sampling};
use suitesmith::project::{Package, PackageSelection, write_atomically};
use suitesmith::trial::TestSettings;

use crate::shell::Shell;
use crate::text::{count, heading, table};
use crate::trial::flags::TestFlags;
use crate::trial::progress::Meter;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folders of packages or workspaces
    #[arg(value_name = "FOLDER", default_value = ".")]
    folders: Vec<PathBuf>,
    /// Where to save the model
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Also save the rows that it learns from, as CSV
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    /// The most faults from one package [default: 60]
    #[arg(long, value_name = "N")]
    faults: Option<NonZeroUsize>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many things to do at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    tests: TestFlags,
}

pub fn run(arguments: &Arguments, shell: &Shell) -> anyhow::Result<()> {
    let mut sampling = Sampling::default();
    sampling.faults = arguments.faults.map_or(sampling.faults, NonZeroUsize::get);
    sampling.seed = arguments.seed;
    sampling.tests = arguments.tests.over(TestSettings::default())?;
    let mut packages = Vec::new();
    for folder in &arguments.folders {
        let mut selection = PackageSelection::at(folder);
        selection.jobs = arguments.jobs.map(NonZeroUsize::get);
        packages.extend(Package::chosen(&selection)?);
    }

    let (mut examples, mut faults) = (Examples::default(), 0);
    for package in &packages {
        let name = package.name();
        match examples.add(package, &sampling, &Meter::new(shell, package)) {
            Ok(0) => shell.warn(format_args!(
                "`{name}` is left out: no mutant of it makes a test fail"
            )),
            Ok(added) => faults += added,
            // One package must not cost the work on all the others.
            Err(error) if packages.len() > 1 && !shell.cancellation().is_cancelled() => {
                shell.warn(format_args!(
                    "`{name}` is left out: {:#}",
                    anyhow::Error::from(error)
                ));
            }
            Err(error) => return Err(error.into()),
        }
    }
    ensure!(faults > 0, "there is no fault to learn from");
    if let Some(path) = &arguments.rows {
        write_atomically(path, examples.csv())?;
    }
    let model = examples
        .train(arguments.seed)
        .context("the faults are too few to learn from")?;
    model.save(&arguments.output)?;
    shell.status(
        "Saved",
        format_args!(
            "{}, from {}",
            arguments.output.display(),
            count(faults, "fault")
        ),
    );

    let held_out = examples.held_out(arguments.seed).unwrap_or_else(|error| {
        shell.warn(format_args!("the model is not measured: {error}"));
        Vec::new()
    });
    shell.result(
        &json!({ "version": 1, "faults": faults, "held_out": held_out }),
        || describe(&held_out),
    )
}

fn describe(held_out: &[HeldOut]) -> String {
    if held_out.is_empty() {
        return "To measure a model on faults that it has not seen, give several packages.\n"
            .to_owned();
    }
    let numbers = |it: &HeldOut| [it.faults, it.ochiai, it.learned];
    let total = [0, 1, 2].map(|column| held_out.iter().map(|it| numbers(it)[column]).sum());
    let rows = held_out
        .iter()
        .map(|it| (it.package.as_str(), numbers(it)))
        .chain([("all", total)]);
    let row = |(name, numbers): (&str, [usize; 3])| {
        [name.to_owned()]
            .into_iter()
            .chain(numbers.map(|it| it.to_string()))
            .collect()
    };
    heading("Faults among the first five, each package by a model of the others")
        + &table(
            &["package", "faults", "ochiai", "learned"],
            "<>>>",
            rows.map(row),
        )
}
