//! From evidence to the numbers that a model reads. Stored models know them by name, so a name
//! keeps its meaning.

use std::collections::BTreeMap;

use super::evidence::Evidence;
use super::program::Kind;
use super::trials::Trial;
use crate::core::sites::FunctionId;
use crate::rank::ndarray::Array2;
use crate::rank::{Error, Table};

/// The kinds of evidence, each of which can be put in words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Group {
    Spectrum,
    Control,
    Repair,
    Impact,
    Panic,
    Time,
    Name,
    Shape,
}

/// A statement among the other suspects.
pub(super) struct Among<'a> {
    own: &'a Evidence,
    /// How many have a better Ochiai score.
    ahead: usize,
    /// The best scores of its own, of its function, and of all.
    bests: [Bests; 3],
}

#[derive(Clone, Copy, Default)]
struct Bests {
    ochiai: f64,
    repair: f64,
    metallaxis: f64,
}

const OWN: usize = 0;
const FUNCTION: usize = 1;
const ALL: usize = 2;

type Feature = (&'static str, Group, fn(&Among) -> f64);

pub(super) const FEATURES: &[Feature] = &[
    ("ochiai", Group::Spectrum, |it| it.own.ochiai),
    ("ochiai_of_best", Group::Spectrum, |it| {
        share(it.own.ochiai, it.bests[ALL].ochiai)
    }),
    ("ochiai_ahead", Group::Spectrum, |it| it.ahead as f64),
    ("ochiai_of_function", Group::Spectrum, |it| {
        share(it.bests[FUNCTION].ochiai, it.bests[ALL].ochiai)
    }),
    ("failing_share", Group::Spectrum, |it| {
        ratio(it.own.counts.ef, it.own.counts.nf)
    }),
    ("passing_share", Group::Spectrum, |it| {
        ratio(it.own.counts.ep, it.own.counts.np)
    }),
    ("passing", Group::Spectrum, |it| it.own.counts.ep as f64),
    ("above_guard", Group::Control, |it| {
        share(it.own.ochiai - it.own.guard, it.bests[ALL].ochiai)
    }),
    ("guarded", Group::Control, |it| {
        share(it.own.guarded, it.bests[ALL].ochiai)
    }),
    ("outcome", Group::Control, |it| {
        share(it.own.outcome, it.bests[ALL].ochiai)
    }),
    ("nearness", Group::Control, |it| it.own.nearness),
    ("fixed", Group::Repair, |it| best(it.own, |it| it.fixed)),
    ("repair", Group::Repair, |it| it.bests[OWN].repair),
    ("repair_of_best", Group::Repair, |it| {
        share(it.bests[OWN].repair, it.bests[ALL].repair)
    }),
    ("repair_of_function", Group::Repair, |it| {
        it.bests[FUNCTION].repair
    }),
    ("metallaxis", Group::Impact, |it| it.bests[OWN].metallaxis),
    ("metallaxis_of_best", Group::Impact, |it| {
        share(it.bests[OWN].metallaxis, it.bests[ALL].metallaxis)
    }),
    ("metallaxis_of_function", Group::Impact, |it| {
        share(it.bests[FUNCTION].metallaxis, it.bests[ALL].metallaxis)
    }),
    ("panics", Group::Panic, |it| it.own.panics.into()),
    ("near_panic", Group::Panic, |it| it.own.is_near_panic.into()),
    ("statements_since", Group::Time, |it| {
        it.own.age.map_or(1e9, |it| it.statements as f64)
    }),
    ("calls_since", Group::Time, |it| {
        it.own.age.map_or(1e9, |it| it.calls as f64)
    }),
    ("called_by_test", Group::Name, |it| it.own.is_called.into()),
    ("named_like_test", Group::Name, |it| it.own.likeness),
    ("depth", Group::Shape, |it| it.own.depth.into()),
    ("is_branch", Group::Shape, |it| {
        matches!(it.own.kind, Kind::Branch | Kind::Loop).into()
    }),
    ("is_store", Group::Shape, |it| {
        matches!(it.own.kind, Kind::Binding | Kind::Assignment).into()
    }),
    ("is_effect", Group::Shape, |it| {
        (it.own.kind == Kind::Effect).into()
    }),
];

/// A row for each suspect.
pub(super) fn table(suspects: &[Evidence]) -> Result<Table, Error> {
    let (mut all, mut functions) = (Bests::default(), BTreeMap::<FunctionId, Bests>::new());
    for suspect in suspects {
        all.raise(Bests::of(suspect));
        functions
            .entry(suspect.function)
            .or_default()
            .raise(Bests::of(suspect));
    }
    let mut scores = Vec::from_iter(suspects.iter().map(|it| it.ochiai));
    scores.sort_by(|a, b| b.total_cmp(a));
    let rows = Vec::from_iter(suspects.iter().map(|own| Among {
        own,
        ahead: scores.partition_point(|it| *it > own.ochiai),
        bests: [Bests::of(own), functions[&own.function], all],
    }));
    let value = |(row, column): (usize, usize)| FEATURES[column].2(&rows[row]) as f32;
    Table::new(
        names(),
        Array2::from_shape_fn((rows.len(), FEATURES.len()), value),
    )
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    FEATURES.iter().map(|(name, ..)| *name)
}

impl Bests {
    fn of(suspect: &Evidence) -> Self {
        let failing = suspect.counts.ef + suspect.counts.nf;
        Self {
            ochiai: suspect.ochiai,
            repair: best(suspect, Trial::repair),
            metallaxis: best(suspect, |it| it.metallaxis(failing)),
        }
    }

    fn raise(&mut self, other: Self) {
        self.ochiai = self.ochiai.max(other.ochiai);
        self.repair = self.repair.max(other.repair);
        self.metallaxis = self.metallaxis.max(other.metallaxis);
    }
}

fn best(suspect: &Evidence, score: impl Fn(Trial) -> f64) -> f64 {
    suspect
        .trials
        .iter()
        .map(|(_, it)| score(*it))
        .fold(0.0, f64::max)
}

fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

fn ratio(some: usize, others: usize) -> f64 {
    share(some as f64, (some + others) as f64)
}
