//! The two case studies of FAexGA: searches for inputs on which a faulty program answers wrongly.
//!
//! Run it with `cargo run --release -p suitesmith-search --example faexga [RUNS]`. The paper
//! has 20 runs, which is the default.

mod boolean;
mod credit;

use std::hash::Hash;

use suitesmith_core::{BitStrings, Genes, stream};
use suitesmith_search::algorithms::*;
use suitesmith_search::black_box::{BlackBox, Report, disagreement};
use suitesmith_search::{Algorithm, Error, Selection};

use boolean::Expression;
use credit::Fault;

const GENERATIONS: u64 = 200;
const POPULATION: usize = 100;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let runs = std::env::args().nth(1).map_or(Ok(20), |it| it.parse())?;
    println!("Boolean expressions of 100 inputs, with one operator flipped\n");
    table(runs, &BitStrings::new(100), |run| {
        let rng = &mut stream(run, 1);
        let right = Expression::random(0..100, rng);
        let wrong = right.with_one_flip(rng);
        disagreement(move |x: &Vec<bool>| right.holds(x), move |x| wrong.holds(x))
    })?;

    println!("\nCredit approval, with one of five faults\n");
    table(runs, &credit::applicants()?, |run| {
        let fault = Fault::ALL[run as usize % Fault::ALL.len()];
        disagreement(
            |x: &Vec<_>| credit::limit(x, None),
            move |x| credit::limit(x, Some(fault)),
        )
    })?;
    Ok(())
}

/// Runs every algorithm on the same faults with the same seeds.
fn table<V, F>(runs: u64, inputs: &V, fault: impl Fn(u64) -> F) -> Result<(), Error>
where
    V: Genes<Genome: Eq + Hash, Gene: PartialEq>,
    F: Fn(&V::Genome) -> bool,
{
    let simple = GaSettings::default()
        .population(POPULATION)
        .crossover(0.9)
        .selection(Selection::Roulette);
    // At this bound a generation has about as many births as one of the simple GA.
    let ageing = LifetimeSettings::default()
        .population(POPULATION)
        .max_population(6 * POPULATION);
    let fuzzy = |ages| FaexGa::new(ageing).ages(ages);
    let algorithms: [(_, &mut dyn Algorithm<V>); _] = [
        (
            "Random search",
            &mut RandomSearch::default().batch(POPULATION),
        ),
        ("Simple GA", &mut StandardGa::new(simple)),
        ("GAVaPS", &mut Gavaps::new(ageing).crossover(0.9)),
        ("Age GA", &mut AgeGa::new(ageing)),
        ("FAexGA #1", &mut fuzzy(FuzzyAges::First)),
        ("FAexGA #2", &mut fuzzy(FuzzyAges::Second)),
        ("FAexGA #3", &mut fuzzy(FuzzyAges::Third)),
    ];
    println!(
        "| Algorithm | Solved % | Solutions % | Unuse % | Failing inputs | Genotypic | Phenotypic | Evaluations |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (name, algorithm) in algorithms {
        let trial = |run| {
            BlackBox::new(GENERATIONS)
                .seed(run)
                .run(algorithm, inputs, fault(run))
        };
        let report = Report::new(&(0..runs).map(trial).collect::<Result<Vec<_>, _>>()?);
        let percent = |share: Option<f64>| share.map(|share| 100.0 * share);
        let cells = [
            (percent(Some(report.solved as f64 / runs as f64)), 0),
            (percent(report.solutions), 1),
            (percent(report.unuse), 1),
            (report.distinct_failures, 0),
            (report.genotypic_diversity, 2),
            (report.phenotypic_diversity, 2),
            (report.evaluations, 0),
        ];
        let cells =
            cells.map(|(value, places)| value.map_or("–".into(), |it| format!("{it:.places$}")));
        println!("| {name} | {} |", cells.join(" | "));
    }
    Ok(())
}
