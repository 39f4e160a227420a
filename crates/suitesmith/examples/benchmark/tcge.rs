//! The experiment of Guo, Xu and Chen: can a ranker learn how generators are labelled?

use suitesmith::generate::Effort;
use suitesmith::project::{Package, write_atomically};
use suitesmith::rank::generators::{self, Standing};
use suitesmith::rank::tcge::Rule;
use suitesmith::rank::{
    Dataset, Error, Fold, Kind, Metric, Ranker, Scorer, Settings, Table, Trial, cross_validate,
    k_fold,
};
use suitesmith::stats::five_numbers;

use crate::Result;

const FOLDS: usize = 10;
const EVALUATIONS: u64 = 2000;
const METRICS: [Metric; 3] = [Metric::NDCG, Metric::TcgeMap, Metric::TcgeMrr];

/// Learns nothing: the score is the sum of the features, times this. With 0 all rows tie, and the
/// metrics give the mean over every order.
#[derive(Clone, Copy)]
struct Baseline(f64);

impl Ranker for Baseline {
    type Model = Self;

    fn fit(&self, _: &Dataset, _: Option<&Dataset>) -> std::result::Result<Self, Error> {
        Ok(*self)
    }
}

impl Scorer for Baseline {
    fn predict(&self, table: &Table) -> std::result::Result<Vec<f64>, Error> {
        Ok(table
            .values()
            .rows()
            .into_iter()
            .map(|row| f64::from(row.sum()) * self.0)
            .collect())
    }
}

pub fn run(package: &Package, seed: u64) -> Result {
    let mut settings = generators::Settings::default();
    settings.effort = Effort::Evaluations(EVALUATIONS);
    settings.seed = seed;
    let measured = generators::measure(package, &settings, &())?;
    let ranking = measured.rank(&Rule::default(), None)?;
    write_atomically(&package.root().join("generators.csv"), ranking.csv())?;
    println!("{} functions\n", ranking.functions.len());
    header(&Standing::COLUMNS);
    ranking
        .standings
        .iter()
        .for_each(|it| println!("| {} |", it.cells().join(" | ")));

    let default = measured.dataset(&Rule::default())?;
    let simple = measured.dataset(&Rule::new([["decision"], ["time"]]))?;
    let datasets = [
        (
            "the default rule, with coverage scaled in each list",
            scaled(&default)?,
        ),
        ("the default rule", default),
        ("decision coverage, then time", simple),
    ];
    for (name, data) in datasets {
        let nine = k_fold(&data, FOLDS, seed)?;
        let three: Vec<_> = (0..FOLDS).map(|first| three_from(&nine, first)).collect();
        let row =
            |name: &str, trial: &dyn Fn(&[Fold]) -> std::result::Result<Trial, Error>| -> Result {
                println!(
                    "| {name} | {} | {} |",
                    figures(&trial(&nine)?)?,
                    figures(&trial(&three)?)?
                );
                Ok(())
            };
        println!("\nLabelled by {name}, and trained on nine folds, then on three\n");
        header(&["", "NDCG", "MAP", "MRR", "NDCG", "MAP", "MRR"]);
        for &kind in Kind::ALL {
            row(kind.name(), &|folds| {
                cross_validate(&ranker(kind, seed), &data, folds, &METRICS)
            })?;
        }
        for (name, weight) in [("feature mean", 1.0), ("random order", 0.0)] {
            row(name, &|folds| {
                cross_validate(&Baseline(weight), &data, folds, &METRICS)
            })?;
        }
    }
    Ok(())
}

/// The same labels, with the six coverages moved and stretched alike in each list, so that their
/// mean is at most 1 and small leads show as they do in time and test count.
fn scaled(data: &Dataset) -> Result<Dataset> {
    const COVERAGES: usize = 6;
    let mut values = data.table().values().to_owned();
    let mut lists = vec![0; values.nrows()];
    for (number, rows) in data.lists().iter().enumerate() {
        for column in 0..COVERAGES {
            let least = rows
                .iter()
                .map(|row| values[[*row, column]])
                .fold(1.0, f32::min);
            rows.iter().for_each(|row| values[[*row, column]] -= least);
        }
        let mean = |row: &usize| values.row(*row).iter().take(COVERAGES).sum::<f32>() / 6.0;
        let greatest = rows.iter().map(mean).fold(f32::EPSILON, f32::max);
        for &row in rows {
            (0..COVERAGES).for_each(|column| values[[row, column]] /= greatest);
            lists[row] = number;
        }
    }
    let table = Table::new(data.table().names(), values)?;
    Ok(Dataset::new(table, data.labels().to_vec(), lists)?)
}

/// The paper's settings for trees. Its rate for ListNet is for plain descent, and ours is Adam.
fn ranker(kind: Kind, seed: u64) -> Settings {
    let mut settings = Settings::new(kind);
    settings.seed = seed;
    (
        settings.rounds,
        settings.leaves,
        settings.rate,
        settings.min_leaf,
    ) = match kind {
        Kind::LambdaMart => (Some(25), Some(512), Some(0.7), Some(1)),
        Kind::RfLambdaMart => (Some(25), Some(16), Some(0.5), Some(1)),
        _ => Default::default(),
    };
    settings
}

/// Trains on three parts in a row, and tests on the other seven.
fn three_from(folds: &[Fold], first: usize) -> Fold {
    let parts = |steps: std::ops::Range<usize>| {
        steps
            .flat_map(|step| folds[(first + step) % FOLDS].test.clone())
            .collect()
    };
    Fold {
        train: parts(0..3),
        test: parts(3..FOLDS),
    }
}

/// Over the folds, the mean NDCG and the median MAP and MRR, as the paper gives them.
fn figures(trial: &Trial) -> Result<String> {
    let median = |metric: usize| five_numbers(&trial.folds[metric]).map(|it| it.median);
    Ok(format!(
        "{:.3} | {:.3} | {:.3}",
        trial.means[0],
        median(1)?,
        median(2)?
    ))
}

fn header(columns: &[&str]) {
    println!(
        "| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}
