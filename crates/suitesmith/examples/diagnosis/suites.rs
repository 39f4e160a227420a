//! Making and scoring each arm's suite.

use std::fs;
use std::path::Path;

use suitesmith::core::sites::Operator;
use suitesmith::fitness::diagnosis::Guide;
use suitesmith::generate::{Effort, Generator, Settings, generate};
use suitesmith::project::{Package, Scope, Source, Subject, write_atomically};
use suitesmith::score::{Extent, Options, Scorer, TestSet};
use suitesmith::search::Cancellation;
use suitesmith::trial::Filter;

use crate::Result;

/// The name of a [`Guide`] is an arm too. A blind arm's search sees only the classic operators.
pub const ARMS: &[&str] = &[
    "authors",
    "coverage",
    "diagnosis",
    "padded",
    "blind-coverage",
    "blind-diagnosis",
    "augmented",
];
/// Not a time, so that arms with the same seed make the same search.
const EVALUATIONS: u64 = 60_000;
/// Of a larger package, every so many mutants are scored.
const MAX_MUTANTS: usize = 200;

pub fn measure(package: &Package, arms: &[&str], output: &Path) -> Result {
    let subject = Subject::build(package, &Scope::default())?;
    let mut options = Options::default();
    let step = subject.table().mutants.len().div_ceil(MAX_MUTANTS).max(1);
    options.filter = Filter::default().shard(format!("0/{step}").parse()?);
    for &arm in arms {
        let score = output.join(arm).with_extension("json");
        if score.exists() {
            continue;
        }
        let mut options = options.clone();
        if arm == "augmented" {
            options.extent = Extent::Mutation;
        }
        let suite = match arm {
            "authors" => TestSet::All,
            _ => TestSet::Source(text(&subject, arm, output)?),
        };
        let found = Scorer::new(package, options)?.score(&suite)?;
        eprintln!("{} {arm}: {:.3?}", package.name(), found.sbfl_score);
        write_atomically(&score, serde_json::to_vec(&found)?)?;
    }
    Ok(())
}

fn text(subject: &Subject, arm: &str, output: &Path) -> Result<String> {
    let path = output.join(arm).with_extension("rs");
    if path.exists() {
        return Ok(fs::read_to_string(path)?);
    }
    let blind = |guide| {
        let mut scope = Scope::default();
        scope.operators = Operator::CLASSIC.to_vec();
        search(&Subject::build(subject.package(), &scope)?, guide, 1)
    };
    let text = match arm {
        "coverage" => search(subject, None, 1)?.text,
        "diagnosis" => search(subject, Some(Guide::default()), 1)?.text,
        "blind-coverage" => blind(None)?.text,
        "blind-diagnosis" => blind(Some(Guide::default()))?.text,
        "padded" => padded(subject, output)?,
        "augmented" => augmented(subject.package(), &path)?,
        guide => search(subject, Some(guide.parse()?), 1)?.text,
    };
    write_atomically(&path, &text)?;
    Ok(text)
}

fn search(subject: &Subject, guide: Option<Guide>, seed: u64) -> Result<Source> {
    let generator = Generator::new(subject)
        .effort(Effort::Evaluations(EVALUATIONS))
        .seed(seed);
    let mut generated = guide
        .into_iter()
        .fold(generator, Generator::diagnosis)
        .run()?;
    generated.suite.verify()?;
    Ok(generated.suite.source())
}

/// The coverage suite, with tests from those of other seeds until it is as large as the diagnosis suite.
fn padded(subject: &Subject, output: &Path) -> Result<String> {
    let count = |text: &str| text.matches("#[test]").count() - text.matches("#[ignore").count();
    let mut all = text(subject, "coverage", output)?;
    let mut missing = count(&text(subject, "diagnosis", output)?).saturating_sub(count(&all));
    for seed in 2.. {
        if missing == 0 {
            break;
        }
        let more = search(subject, None, seed)?.text;
        let (there, wanted) = (count(&more), missing.min(count(&more)));
        let mut seen = 0;
        let is_kept = |item: &&str| {
            let is_test = item.contains("#[test]");
            seen += count(item);
            // Evenly spread, as tests are in the order of the source.
            !is_test || count(item) == 1 && seen * wanted / there > (seen - 1) * wanted / there
        };
        let items = Vec::from_iter(more.split("\n\n").filter(is_kept));
        all += &format!(
            "mod seed_{seed} {{\n{}\nuse ::std;\n}}\n",
            items.join("\n\n")
        );
        missing -= wanted;
    }
    Ok(all)
}

/// What `--augment` adds. Its report, which has the coverage of both suites together, goes beside it.
fn augmented(package: &Package, path: &Path) -> Result<String> {
    let mut settings = Settings::default();
    settings.augment = true;
    settings.seed = 1;
    settings.evaluations = Some(EVALUATIONS);
    settings.output = Some(path.to_owned());
    let report = generate(package, &settings, &Cancellation::new(), drop)?;
    write_atomically(
        &path.with_file_name("together.json"),
        serde_json::to_vec(&report)?,
    )?;
    Ok(fs::read_to_string(path)?)
}
