//! Training a model on mutants that stand for faults.

use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use serde::Serialize;

use super::evidence::{Evidence, Seeded, column_of, gather};
use super::features;
use super::program::Program;
use crate::core::sites::{MutantId, Operator};
use crate::core::{Rng, stream};
use crate::faults::Ranking;
use crate::locate::LEARNED_CHANNELS;
use crate::project::Package;
use crate::rank::ndarray::Array2;
use crate::rank::{self, Dataset, LambdaMart, Model, Ranker, Scorer, Table};
use crate::trial::{Baseline, Error, Filter, Progress, Stage, Tests, advance};

/// The most tests that are run again with a fault. The others that it may change are left out.
const TESTS: usize = 100;
/// People read no further.
const TOP: usize = 5;

/// The operators that have a mutant to undo each of their own.
const SWAPS: &[Operator] = &[
    Operator::ConditionalsBoundary,
    Operator::Increments,
    Operator::Math,
    Operator::NegateConditionals,
    Operator::Relational,
    Operator::Arithmetic,
    Operator::Logical,
    Operator::Bitwise,
    Operator::Shifts,
];

/// How to choose the faults of one package.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Sampling {
    /// The most faults. Each is in another statement.
    pub faults: usize,
    /// The seed of every random choice.
    pub seed: u64,
    /// The tests that show them.
    pub tests: Tests,
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            faults: 60,
            seed: 0,
            tests: Tests::default(),
        }
    }
}

/// Faults whose place is known, each with the features of its suspects.
#[derive(Debug, Clone, Default)]
pub struct Examples(Vec<Example>);

#[derive(Debug, Clone)]
struct Example {
    package: String,
    /// Its place and its operator, and whether a mutant undoes it.
    name: String,
    table: Table,
    /// The row of the faulty statement.
    faulty: usize,
    ochiai_rank: usize,
}

/// How a model does on a package that it was not trained on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HeldOut {
    /// The package's name.
    pub package: String,
    /// How many faults it gave.
    pub faults: usize,
    /// How many of them Ochiai has among the first five.
    pub ochiai: usize,
    /// The same for the model.
    pub learned: usize,
}

impl Examples {
    /// Switches on one mutant of the package after another, and adds those that make a test fail.
    /// Gives how many it added.
    pub fn add(
        &mut self,
        package: &Package,
        sampling: &Sampling,
        progress: &dyn Progress,
    ) -> Result<usize, Error> {
        let filter = Filter::default().operators(Operator::KNOWN);
        let harness = sampling.tests.build(package, Some(&filter), progress)?;
        let tests = Vec::from_iter(0..harness.tests().len());
        let baseline = Baseline::measure(
            &harness,
            &tests,
            LEARNED_CHANNELS,
            sampling.tests.timeout,
            progress,
        )?;
        let (program, mut rng) = (Program::new(&harness)?, stream(sampling.seed, 0));

        let before = self.0.len();
        let faults = candidates(&program, &baseline, &mut rng);
        progress.begin(Stage::Sampling, faults.len().min(sampling.faults));
        for fault in faults {
            if self.0.len() - before == sampling.faults {
                break;
            }
            if let Some(example) = Example::new(&program, &baseline, fault, &mut rng)? {
                self.0.push(example);
                advance(progress)?;
            }
        }
        Ok(self.0.len() - before)
    }

    /// A list for each fault, in which the faulty statement has the label 1.
    pub fn dataset(&self) -> Result<Dataset, rank::Error> {
        dataset(&Vec::from_iter(&self.0))
    }

    /// The same as CSV, which `rank train` and `rank eval` read.
    pub fn csv(&self) -> String {
        let mut text = format!(
            "list,label,{}\n",
            Vec::from_iter(features::names()).join(",")
        );
        for example in &self.0 {
            let list = format!("{} {}", example.package, example.name).replace('"', "\"\"");
            for (row, values) in example.table.values().rows().into_iter().enumerate() {
                let values = Vec::from_iter(values.iter().map(f32::to_string)).join(",");
                text += &format!("\"{list}\",{},{values}\n", u8::from(row == example.faulty));
            }
        }
        text
    }

    /// Trains a LambdaMART on all of them.
    pub fn train(&self, seed: u64) -> Result<Model, rank::Error> {
        fit(&self.dataset()?, seed)
    }

    /// Measures each package with a model of all the others. That needs two.
    pub fn held_out(&self, seed: u64) -> Result<Vec<HeldOut>, rank::Error> {
        let packages = BTreeSet::from_iter(self.0.iter().map(|it| &it.package));
        let measure = |&package: &&String| {
            let (own, others): (Vec<_>, Vec<_>) =
                self.0.iter().partition(|it| it.package == *package);
            let model = fit(&dataset(&others)?, seed)?;
            let mut learned = 0;
            for example in &own {
                learned +=
                    usize::from(rank_of(example.faulty, model.predict(&example.table)?) <= TOP);
            }
            Ok(HeldOut {
                package: package.clone(),
                faults: own.len(),
                ochiai: own.iter().filter(|it| it.ochiai_rank <= TOP).count(),
                learned,
            })
        };
        packages
            .iter()
            .filter(|_| packages.len() > 1)
            .map(measure)
            .collect()
    }
}

/// Small trees with large leaves, since a model must hold for faults unlike those that it has seen.
fn fit(data: &Dataset, seed: u64) -> Result<Model, rank::Error> {
    let min_leaf = (data.table().rows() / 20).clamp(1, 40);
    LambdaMart::default()
        .trees(120)
        .leaves(8)
        .rate(0.08)
        .min_leaf(min_leaf)
        .seed(seed)
        .fit(data, None)
}

fn dataset(examples: &[&Example]) -> Result<Dataset, rank::Error> {
    let rows = examples
        .iter()
        .enumerate()
        .flat_map(|(list, it)| (0..it.table.rows()).map(move |row| (list, row)));
    let rows = Vec::from_iter(rows);
    let value =
        |(at, column): (usize, usize)| examples[rows[at].0].table.values()[[rows[at].1, column]];
    let values = Array2::from_shape_fn((rows.len(), features::names().count()), value);
    let labels = rows
        .iter()
        .map(|&(list, row)| f64::from(examples[list].faulty == row));
    Dataset::new(
        Table::new(features::names(), values)?,
        labels.collect(),
        rows.iter().map(|it| it.0),
    )
}

fn rank_of(row: usize, scores: impl IntoIterator<Item = f64>) -> usize {
    Ranking::new(scores)
        .find(row)
        .map_or(usize::MAX, |it| it.rank)
}

/// One mutant of each statement that has any, so that a model does not learn to blame long ones.
fn candidates(program: &Program, baseline: &Baseline, rng: &mut Rng) -> Vec<MutantId> {
    let mut by_statement = BTreeMap::<_, Vec<_>>::new();
    for (id, mutant) in (0..).zip(&program.harness.table().mutants) {
        let infects = baseline.infected(id).any(|it| baseline.is_sound(it));
        // Nobody writes a whole body wrong in that way.
        if mutant.viable && infects && mutant.operator != Operator::DefaultReturns {
            by_statement.entry(mutant.site).or_default().push(id);
        }
    }
    let mut faults = Vec::from_iter(
        by_statement
            .values()
            .filter_map(|it| it.choose(rng).copied()),
    );
    faults.shuffle(rng);
    faults
}

impl Example {
    fn new(
        program: &Program,
        sound: &Baseline,
        fault: MutantId,
        rng: &mut Rng,
    ) -> Result<Option<Self>, Error> {
        let mutant = &program.harness.table().mutants[fault as usize];
        let seeded = Seeded {
            mutant: fault,
            is_reversible: rng.random_bool(0.5) && SWAPS.contains(&mutant.operator),
        };
        let mut infected = Vec::from_iter(sound.infected(fault).filter(|&it| sound.is_sound(it)));
        infected.sort_unstable();
        infected.shuffle(rng);
        let untried = infected.split_off(infected.len().min(TESTS));
        let faulty = sound.with_fault(fault, &infected, LEARNED_CHANNELS)?;

        let failing = infected.iter().copied().filter(|&it| !faulty.is_sound(it));
        // Most real faults are shown by one test, which was written for the purpose.
        let most = if rng.random_bool(0.6) { 1 } else { usize::MAX };
        let failing = Vec::from_iter(
            failing
                .filter(|&it| !faulty.tests[it].run.is_endless())
                .take(most),
        );
        let counts = |test: &usize| {
            failing.contains(test) || faulty.is_sound(*test) && !untried.contains(test)
        };
        let rows = Vec::from_iter((0..faulty.tests.len()).filter(counts));
        let suspects = gather(program, &faulty, &rows, Some(seeded), &())?;
        let is_faulty = |it: &Evidence| Some(it.column) == column_of(program, fault);
        let Some(row) = suspects.iter().position(is_faulty) else {
            return Ok(None);
        };
        let (file, start) = (
            &program.harness.table().files[mutant.span.file as usize],
            mutant.span.start,
        );
        let reversible = if seeded.is_reversible {
            " reversible"
        } else {
            ""
        };
        Ok(Some(Self {
            package: program.harness.package().name().to_owned(),
            name: format!(
                "{file}:{}:{} {}{reversible}",
                start.line, start.column, mutant.operator
            ),
            table: features::table(&suspects)?,
            faulty: row,
            ochiai_rank: rank_of(row, suspects.iter().map(|it| it.ochiai)),
        }))
    }
}
