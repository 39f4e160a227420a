//! The measures of a black-box run, on cases worked out on paper.

use suitesmith_core::BitStrings;
use suitesmith_search::black_box::{BlackBox, Report, disagreement};
use suitesmith_search::{Algorithm, AlgorithmKind, Halt, Individual, Recipe, Search};

/// Plays given populations, one to a generation.
struct Script(
    &'static [&'static [&'static str]],
    usize,
    Vec<Individual<Vec<bool>>>,
);

impl Algorithm<BitStrings> for Script {
    fn start(&mut self, search: &mut Search<'_, BitStrings>) -> Result<(), Halt> {
        self.step(search)
    }

    fn step(&mut self, search: &mut Search<'_, BitStrings>) -> Result<(), Halt> {
        let bits = |text: &&str| text.chars().map(|bit| bit == '1').collect();
        self.2 = search.evaluate(self.0[self.1].iter().map(bits).collect())?;
        self.1 += 1;
        Ok(())
    }

    fn population(&self) -> &[Individual<Vec<bool>>] {
        &self.2
    }
}

#[test]
fn a_report_has_the_measures_worked_out_on_paper() {
    let run = |script| {
        let fails = disagreement(|x: &Vec<bool>| x[0] && x[1], |_| false);
        let mut script = Script(script, 0, Vec::new());
        BlackBox::new(4)
            .run(&mut script, &BitStrings::new(4), fails)
            .unwrap()
    };
    let solved = run(&[
        &["0000"],
        &["1111"],
        &["1111"],
        &["1100"],
        &["1100", "1101", "0100", "0011"],
    ]);
    assert_eq!((solved.solved_in, solved.failing.len()), (Some(1), 3));
    let census = solved.last.unwrap();
    assert_eq!(census.solutions, 0.5);
    // Distances of 0, 1, 1 and 4 from the best, and merits of 1, 1, ½ and ½.
    assert_eq!(census.genotypic_diversity, 1.5 / 4.0);
    assert_eq!(census.phenotypic_diversity, 1.0 / 0.75);

    let unsolved = run(&[&["0000"], &["0000"], &["0000"], &["0000"], &["0000"]]);
    let report = Report::new(&[solved, unsolved]);
    assert_eq!((report.runs, report.solved), (2, 1));
    assert_eq!((report.unuse, report.solutions), (Some(0.75), Some(0.5)));
    assert_eq!(
        (report.distinct_failures, report.evaluations),
        (Some(1.5), Some(6.5))
    );
}

#[test]
fn a_panic_is_an_answer() {
    let fails = disagreement(|x: &i32| 6 / x, |x| 6_i32.checked_div(*x).unwrap_or(0));
    assert!(fails(&0) && !fails(&2));
}

#[test]
fn a_ga_from_a_recipe_has_a_population_to_count() {
    let mut algorithm = Recipe::new(AlgorithmKind::StandardGa).build();
    let trial = BlackBox::new(3).run(&mut algorithm, &BitStrings::new(8), |x| x[0]);
    let population = algorithm.population();
    let failing = population.iter().filter(|it| it.genome()[0]).count();
    assert!(0 < failing && failing < population.len());
    let solutions = trial.unwrap().last.unwrap().solutions;
    assert!((solutions - failing as f64 / population.len() as f64).abs() < 1e-12);
}
