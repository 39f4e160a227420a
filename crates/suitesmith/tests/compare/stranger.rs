//! The parts of the mixing example, with all of ours.

use std::fmt::Debug;

use suitesmith::compare::{Arm, Experiment};
use suitesmith::core::api::{Api, Form, Kind, Operation, Type};
use suitesmith::core::laws::Laws;
use suitesmith::core::sequence::{Sequences, Test};
use suitesmith::core::vector::{Domain, Scalar, Vectors};
use suitesmith::core::{
    BitStrings, Construction, Evaluation, Genes, Inputs, Numeric, Suite, Suites, Variation,
};
use suitesmith::fitness::Coverage;
use suitesmith::search::algorithms::*;
use suitesmith::search::{Algorithm, AlgorithmKind, Budget, Distances, Recipe, Runner};

use crate::algorithm::Annealing;
use crate::criterion::Shown;
use crate::executor::Calculator;
use crate::genome::{Key, Keystrokes, MOST_KEYS};

fn calculator() -> Coverage<Calculator> {
    Coverage::new(Calculator, vec![Box::new(Shown)])
}

#[test]
fn the_strangers_parts_keep_the_laws() {
    let laws = Laws::new(&Keystrokes, |keys| (1..=MOST_KEYS).contains(&keys.len()));
    laws.variation().unwrap();
    laws.goals(&mut calculator()).unwrap();
}

#[test]
fn the_strangers_algorithm_is_compared_with_ours() {
    let report = Experiment::new(Budget::evaluations(2000))
        .runs(6)
        .arm(Arm::new("random", RandomSearch::default))
        .arm(Arm::new("annealing", Annealing::default))
        .arm(Arm::new("dynamosa", DynaMosa::default))
        .goals("calculator", Keystrokes, calculator)
        .run()
        .unwrap();
    for guided in &report.overall.algorithms[1..] {
        let contrast = guided.measures["coverage"].against_first.unwrap();
        assert!(contrast.a12 > 0.75 && contrast.p_holm < 0.05, "{guided:?}");
    }
}

/// A variation, a number that every genome has, and a check that a genome is valid.
struct Space<V: Variation> {
    variation: V,
    measure: fn(&V::Genome) -> usize,
    is_valid: fn(&V, &V::Genome) -> bool,
}

impl<V: Variation<Genome: Debug>> Space<V> {
    /// Goal n asks for a measure of n modulo 3, and goal 3 for the impossible.
    fn search(&self, algorithm: &mut dyn Algorithm<V>) {
        let class = |genome: &V::Genome| ((self.measure)(genome) % 3) as u32;
        let mut goals = Distances::new(4, |genome: &V::Genome| {
            assert!((self.is_valid)(&self.variation, genome), "{genome:?}");
            Evaluation::from_distances((0..4).map(|n| (n, class(genome).abs_diff(n).into())))
        });
        let mut runner = Runner::new(Budget::evaluations(1000));
        let outcome = runner.run(algorithm, &self.variation, &mut goals).unwrap();
        let found = Vec::from_iter(outcome.archive.iter().map(|(_, genome)| class(genome)));
        assert_eq!((found, outcome.evaluations), (vec![0, 1, 2], 1000));
    }

    /// The algorithms that ask for nothing but variation.
    fn varied(&self) -> &Self {
        self.search(&mut Annealing::default());
        self.search(&mut WholeSuite::new(Annealing::default()));
        self.search(&mut RandomSearch::default());
        self.search(&mut StandardGa::default());
        self.search(&mut MonotonicGa::default());
        self.search(&mut SteadyStateGa::default());
        self.search(&mut BreederGa::default());
        self.search(&mut CellularGa::default());
        self.search(&mut Gavaps::default());
        self.search(&mut AgeGa::default());
        self.search(&mut FaexGa::default());
        self.search(&mut Mosa::default());
        self.search(&mut DynaMosa::default());
        self.search(&mut ADynaMosa::default());
        self.search(&mut Mio::default());
        self.search(&mut WholeSuite::new(Msga::default()));
        self
    }

    /// Those that need numbers, actions or inputs, and the GAs over suites.
    fn catalogued(&self) -> &Self
    where
        V: Numeric + Construction + Inputs,
    {
        for &kind in AlgorithmKind::ALL {
            self.search(&mut Recipe::new(kind).build());
        }
        self.search(&mut Avm::default());
        self.search(&mut Memetic::new(Annealing::default()));
        self
    }

    fn positional(&self)
    where
        V: Genes,
    {
        self.search(&mut Msga::default());
    }
}

fn ones(bits: &[bool]) -> usize {
    bits.iter().filter(|bit| **bit).count()
}

#[test]
fn every_algorithm_runs_on_bit_strings_and_suites_of_them() {
    let bits = Space {
        variation: BitStrings::new(12),
        measure: |bits| ones(bits),
        is_valid: |_, bits| bits.len() == 12,
    };
    bits.varied().catalogued().positional();
    let suites = Space {
        variation: Suites::new(bits.variation),
        measure: |suite: &Suite<Vec<bool>>| suite.tests.iter().map(|it| ones(it)).sum(),
        is_valid: |_, suite| suite.tests.iter().all(|bits| bits.len() == 12),
    };
    suites.varied().catalogued().positional();
}

#[test]
fn every_algorithm_runs_on_vectors() {
    let (integer, real) = (
        Domain::Integer { min: 0, max: 99 },
        Domain::Real {
            min: -1.0,
            max: 1.0,
        },
    );
    let vectors = Space {
        variation: Vectors::new([integer, real, Domain::Nominal(3)]).unwrap(),
        measure: |vector: &Vec<Scalar>| vector[0].index(),
        is_valid: |vectors, vector| vectors.contains(vector),
    };
    vectors.varied().catalogued().positional();
}

#[test]
fn every_compatible_algorithm_runs_on_call_sequences() {
    let types = vec![
        Type::new("u8", Form::Integer { min: 0, max: 255 }),
        Type::new("String", Form::Text),
        Type::new("Bag", Form::Opaque),
        Type::reference("&mut Bag", 2, true),
    ];
    let operations = vec![
        Operation::new("new", Kind::Constructor, [1], Some(2)),
        Operation::new("push", Kind::Call, [3, 0], None),
        Operation::new("consume", Kind::Call, [2], Some(0)),
    ];
    let tests = Space {
        variation: Sequences::new(Api::new(types, operations).unwrap()),
        measure: |test: &Test| test.statements.len(),
        is_valid: |sequences, test| test.plan(sequences.api()).is_ok(),
    };
    tests.varied().catalogued();
}

#[test]
fn every_compatible_algorithm_runs_on_the_strangers_genome() {
    let keystrokes = Space {
        variation: Keystrokes,
        measure: Vec::<Key>::len,
        is_valid: |_, keys| (1..=MOST_KEYS).contains(&keys.len()),
    };
    keystrokes.varied();
}
