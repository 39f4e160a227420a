//! The lightest test for each goal, and the choice of the next to vary.

use std::collections::BTreeSet;
use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;
use suitesmith_core::Rng;
use suitesmith_core::sequence::Test;
use suitesmith_core::sites::{SiteId, SiteKind, SiteTable};
use suitesmith_core::trace::Hit;
use suitesmith_runtime::record::sieve::{self, Known};

use crate::run::Run;

/// How many goals compete to give the next parent.
const TOURNAMENT: usize = 16;
/// What any test costs, in units of weight.
const OVERHEAD: f64 = 16.0;

/// What a test may be kept for at one site.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// A statement has only the outcome 0.
    Outcome(usize),
    /// To come nearest to the outcome that no test has taken.
    Nearest,
}

impl Kind {
    const COUNT: usize = 3;

    fn index(self) -> usize {
        match self {
            Self::Outcome(outcome) => outcome,
            Self::Nearest => 2,
        }
    }
}

struct Goal {
    site: SiteId,
    kind: Kind,
    test: Arc<Test>,
    weight: u16,
    /// How many of the tests that were offered have met it.
    met: u32,
    /// How often it has given a parent.
    picks: u32,
}

impl Goal {
    /// Low for one that has had few turns, that few tests meet, and whose test is light.
    fn price(&self) -> f64 {
        let cost = f64::from(self.weight) + OVERHEAD;
        f64::from(self.picks + 1) * cost * (cost * f64::from(self.met)).sqrt()
    }
}

/// A test to vary, and the site for which it was picked.
pub(super) struct Parent {
    pub test: Arc<Test>,
    pub site: Option<SiteId>,
}

pub(super) struct Archive<'a> {
    table: &'a SiteTable,
    /// In the order in which they were first met.
    goals: Vec<Goal>,
    /// For each site, the positions of its goals.
    positions: Vec<[Option<u32>; Kind::COUNT]>,
    /// The positions of the goals that are nearest to an open outcome.
    frontier: Vec<usize>,
    known: Vec<Known>,
    /// `known` as workers get it, unless that has changed since.
    sieve: Option<Arc<[u8]>>,
    covered: usize,
}

impl<'a> Archive<'a> {
    pub fn new(table: &'a SiteTable) -> Self {
        Self {
            table,
            goals: Vec::new(),
            positions: vec![[None; Kind::COUNT]; table.sites.len()],
            frontier: Vec::new(),
            known: vec![Known::NOTHING; table.sites.len()],
            sieve: None,
            covered: 0,
        }
    }

    /// How many statements and branches are covered.
    pub fn covered(&self) -> usize {
        self.covered
    }

    /// Keeps a passing test for each goal at which it beats what is known.
    pub fn offer(&mut self, test: &Test, run: &Run) {
        let weight = sieve::weight(super::size(test), run.fuel);
        let (test, covered) = (Arc::new(test.clone()), self.covered);
        for hit in &run.trace.hits {
            self.add_hit(hit, &test, weight);
        }
        self.sieve.take_if(|_| Arc::strong_count(&test) > 1);
        if self.covered > covered {
            let known = |position: usize| self.known[self.goals[position].site as usize];
            self.frontier
                .retain(|it| known(*it).weights.contains(&Known::OPEN));
        }
    }

    fn add_hit(&mut self, hit: &Hit, test: &Arc<Test>, weight: u16) {
        let site = hit.site as usize;
        let is_condition = self.table.sites[site].kind == SiteKind::Condition;
        for outcome in 0..1 + usize::from(is_condition) {
            let (known, distance) = (self.known[site], hit.distances[outcome]);
            let is_open = known.weights[outcome] == Known::OPEN;
            if distance == 0.0 {
                self.covered += usize::from(is_open);
                let lightest = self.meet(site, Kind::Outcome(outcome), test, weight).weight;
                // To save a byte or two is not worth a record.
                self.known[site].weights[outcome] = lightest - lightest / 8;
            } else if is_open && distance as f32 <= known.distance {
                self.known[site].distance = distance as f32;
                let goal = self.meet(site, Kind::Nearest, test, weight);
                if (distance as f32) < known.distance {
                    goal.test = test.clone();
                    goal.weight = weight;
                }
            }
        }
    }

    /// Gives the goal to the test, unless it has a lighter one.
    fn meet(&mut self, site: usize, kind: Kind, test: &Arc<Test>, weight: u16) -> &mut Goal {
        let position = self.positions[site][kind.index()].get_or_insert_with(|| {
            if kind == Kind::Nearest {
                self.frontier.push(self.goals.len());
            }
            self.goals.push(Goal {
                site: site as SiteId,
                kind,
                test: test.clone(),
                weight,
                met: 0,
                picks: 0,
            });
            self.goals.len() as u32 - 1
        });
        let goal = &mut self.goals[*position as usize];
        goal.met += 1;
        if weight < goal.weight {
            goal.test = test.clone();
            goal.weight = weight;
        }
        goal
    }

    /// The test of a goal that is rare, has had few turns and is cheap to try.
    pub fn pick(&mut self, rng: &mut Rng) -> Option<Parent> {
        let count = Some(self.goals.len()).filter(|it| *it > 0)?;
        self.cheapest([(); TOURNAMENT].map(|()| rng.random_range(0..count)))
    }

    /// The same, among those that come nearest to an open outcome.
    pub fn pick_at_frontier(&mut self, rng: &mut Rng) -> Option<Parent> {
        let rivals = [(); TOURNAMENT].map(|()| self.frontier.choose(rng).copied());
        self.cheapest(rivals.into_iter().flatten())
    }

    fn cheapest(&mut self, rivals: impl IntoIterator<Item = usize>) -> Option<Parent> {
        let priced = rivals.into_iter().map(|it| (self.goals[it].price(), it));
        let (_, position) = priced.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let goal = &mut self.goals[position];
        goal.picks += 1;
        Some(Parent {
            test: goal.test.clone(),
            site: Some(goal.site),
        })
    }

    pub fn sieve(&mut self) -> Arc<[u8]> {
        let encode = || {
            let sites = Vec::from_iter(self.known.iter().map(|it| it.to_bytes()));
            sites.as_flattened().into()
        };
        self.sieve.get_or_insert_with(encode).clone()
    }

    /// Every test, once.
    pub fn all(&self) -> Vec<Test> {
        self.tests_of(|_| true)
    }

    /// The tests that are kept for a statement or a branch.
    pub fn covering(&self) -> Vec<Test> {
        self.tests_of(|kind| matches!(kind, Kind::Outcome(_)))
    }

    fn tests_of(&self, is_wanted: impl Fn(Kind) -> bool) -> Vec<Test> {
        let mut seen = BTreeSet::new();
        let goals = self.goals.iter().filter(|it| is_wanted(it.kind));
        let firsts = goals.filter(|it| seen.insert(Arc::as_ptr(&it.test)));
        firsts.map(|it| Test::clone(&it.test)).collect()
    }
}
