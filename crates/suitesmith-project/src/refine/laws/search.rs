//! Searches for values that break each law.
//!
//! The values of the tests so far are the start. A law keeps the arguments that take it to new
//! code or to a new distance, and varies them.

use std::collections::{BTreeMap, HashSet};

use rand::RngExt;
use rand::seq::IndexedRandom;
use suitesmith_core::Rng;
use suitesmith_core::api::{OperationId, TypeId};
use suitesmith_core::sequence::{Statement, Test, Variable};
use suitesmith_runtime::record::Channels;

use super::history::{self, Historian, History};
use super::tallies::Tallies;
use crate::error::Error;
use crate::execution::Workers;
use crate::model::{Symptom, Unwrappers};
use crate::oracle::{self, Outcome};
use crate::refine::observed::ObservedTest;
use crate::run::{Job, Run, Step};
use crate::subject::Subject;

const BATCH: usize = 256;
/// A law rests once so many tests in a row have shown nothing new.
const PATIENCE: u32 = 30_000;
const VALUES_PER_TYPE: usize = 400;
const ARGUMENTS_PER_LAW: usize = 64;

pub(in crate::refine) struct LawSearch<'a> {
    historian: Historian<'a>,
    targets: Vec<Target>,
    /// For each type, and for whether they are forged, the values that are known.
    values: BTreeMap<(TypeId, bool), Vec<History>>,
    turn: usize,
    pub tallies: Tallies,
}

/// One law, and how far the search has come with it.
struct Target {
    operation: OperationId,
    inputs: Vec<TypeId>,
    /// The arguments that have shown something new, the forged ones apart.
    arguments: [Vec<Vec<History>>; 2],
    seen: HashSet<(bool, Feature)>,
    idle: u32,
    /// Values that have broken another law, and so are tried next.
    suspects: Vec<History>,
}

#[derive(PartialEq, Eq, Hash)]
enum Feature {
    /// A site, the outcomes taken there, and about how often it ran.
    Hit(u32, [bool; 2], u32),
    /// Whether the premise is met, and about how great the distance is.
    Distance(bool, i32),
    Breach(Symptom),
}

impl<'a> LawSearch<'a> {
    pub fn new(workers: &Workers<'a>, observed_tests: &[ObservedTest], rng: &mut Rng) -> Self {
        let subject = workers.subject;
        let target = |operation: OperationId| Target {
            operation,
            inputs: subject.api.operations()[operation as usize]
                .parameters
                .iter()
                .map(|it| it.ty)
                .collect(),
            arguments: Default::default(),
            seen: HashSet::new(),
            idle: 0,
            suspects: Vec::new(),
        };
        let mut search = Self {
            historian: Historian::new(subject, workers.sequences()),
            targets: subject.contracts().map(|(id, _)| target(id)).collect(),
            values: BTreeMap::new(),
            turn: 0,
            tallies: Tallies::default(),
        };
        let inputs = search.targets.iter().flat_map(|it| &it.inputs);
        let wanted: HashSet<TypeId> = inputs.map(|it| subject.model.behind(*it)).collect();
        let unwrappers = subject.model.unwrappers();
        for ObservedTest { test, run, .. } in observed_tests {
            for (variable, _) in test.numbered() {
                let (test, variable) = unwrapped(test, run, variable, subject, &unwrappers);
                if search
                    .historian
                    .type_of(&test, variable)
                    .is_some_and(|it| wanted.contains(&it))
                {
                    for history in search.historian.stages(&test, variable) {
                        search.add_value(history, rng);
                    }
                }
            }
        }
        search
    }

    /// How many laws have not come to rest.
    pub fn open(&self) -> usize {
        self.targets.len()
    }

    /// Runs a batch of tests, for each law in turn.
    pub fn round(&mut self, workers: &mut Workers<'_>, rng: &mut Rng) -> Result<(), Error> {
        let subject = self.historian.subject;
        let mut batch: Vec<(usize, Vec<History>, Test)> = Vec::new();
        for _ in 0..BATCH.max(self.targets.len()) {
            self.turn = (self.turn + 1) % self.targets.len();
            self.targets[self.turn].idle += 1;
            let suspect = self.targets[self.turn].suspects.pop();
            let target = &self.targets[self.turn];
            if let Some(arguments) = suspect
                .map(|it| vec![it])
                .or_else(|| self.arguments(target, rng))
            {
                let test = history::joined(&arguments, target.operation);
                batch.extend(
                    test.plan(&subject.api)
                        .is_ok()
                        .then_some((self.turn, arguments, test)),
                );
            }
        }
        let jobs = Vec::from_iter(batch.iter().map(|(.., test)| Job::new(test)));
        let runs = workers.try_out(&jobs, Channels::NONE)?;
        for ((position, arguments, test), run) in batch.into_iter().zip(runs) {
            self.learn(position, arguments, &test, &run, rng);
        }
        self.targets.retain(|it| it.idle < PATIENCE);
        Ok(())
    }

    fn arguments(&self, target: &Target, rng: &mut Rng) -> Option<Vec<History>> {
        let known = target.arguments[usize::from(rng.random_ratio(1, 6))].choose(rng);
        let mut arguments = match known.filter(|_| rng.random()) {
            Some(known) => known.clone(),
            None => target
                .inputs
                .iter()
                .map(|ty| self.value(*ty, rng))
                .collect::<Option<_>>()?,
        };
        let position = rng.random_range(0..arguments.len());
        for _ in 0..rng.random_range(0..3) {
            arguments[position] = self.historian.varied(&arguments[position], rng);
        }
        // The others of its type become copies or near misses of it, or of each other.
        let mut original = position;
        for other in (0..arguments.len()).filter(|it| *it != position) {
            if target.inputs[other] == target.inputs[position] && rng.random_bool(0.7) {
                arguments[other] = match rng.random_ratio(1, 8) {
                    true => arguments[original].clone(),
                    false => self.historian.varied(&arguments[original], rng),
                };
                original = other;
            }
        }
        Some(arguments)
    }

    fn value(&self, ty: TypeId, rng: &mut Rng) -> Option<History> {
        let key = (
            self.historian.subject.model.behind(ty),
            rng.random_ratio(1, 8),
        );
        let known = self.values.get(&key).and_then(|it| it.choose(rng));
        known
            .filter(|_| rng.random_bool(0.85))
            .cloned()
            .or_else(|| self.historian.random(ty, rng))
    }

    fn learn(
        &mut self,
        position: usize,
        arguments: Vec<History>,
        test: &Test,
        run: &Run,
        rng: &mut Rng,
    ) {
        let subject = self.historian.subject;
        let Some(outcome) = Outcome::of(subject, test, run) else {
            return;
        };
        let (target, is_forged) = (
            &mut self.targets[position],
            oracle::is_forged(subject, test),
        );
        self.tallies
            .count(subject, target.operation, &outcome, is_forged);
        let before = target.seen.len();
        target
            .seen
            .extend(features(&outcome, run).map(|it| (is_forged, it)));
        if target.seen.len() > before && !run.is_heavy() {
            target.idle = 0;
            keep(
                &mut target.arguments[usize::from(is_forged)],
                arguments.clone(),
                ARGUMENTS_PER_LAW,
                rng,
            );
            if matches!(outcome, Outcome::Broken(_)) {
                self.add_suspects(position, &arguments);
            }
            arguments.into_iter().for_each(|it| self.add_value(it, rng));
        }
    }

    /// Hands the arguments of one law to each that takes a single value of their type.
    fn add_suspects(&mut self, position: usize, arguments: &[History]) {
        for (ty, history) in self.targets[position]
            .inputs
            .clone()
            .into_iter()
            .zip(arguments)
        {
            let others = self
                .targets
                .iter_mut()
                .enumerate()
                .filter(|(n, it)| *n != position && it.inputs == [ty]);
            others.for_each(|(_, it)| it.suspects.push(history.clone()));
        }
    }

    fn add_value(&mut self, history: History, rng: &mut Rng) {
        if let Some(ty) = self.historian.type_of(&history.test, history.value) {
            let key = (ty, oracle::is_forged(self.historian.subject, &history.test));
            keep(
                self.values.entry(key).or_default(),
                history,
                VALUES_PER_TYPE,
                rng,
            );
        }
    }
}

/// The test and the variable, or one that goes on to take the value out of an `Option` or a `Result`.
/// A test that parses a plain value asserts on the whole result, and never does that.
fn unwrapped(
    test: &Test,
    run: &Run,
    variable: Variable,
    subject: &Subject,
    unwrappers: &Unwrappers,
) -> (Test, Variable) {
    let position = usize::from(variable);
    let unwrap = match (
        test.statements[position].result(&subject.api),
        run.steps.get(position),
    ) {
        (Some(ty), Some(Step::Done { class, .. })) if subject.model.ty(ty).ty.is_fallible() => {
            unwrappers.get(&(ty, u32::from(*class)))
        }
        _ => None,
    };
    unwrap.map_or((test.clone(), variable), |it| {
        let statements = [
            &test.statements[..=position],
            &[Statement::apply(*it, [variable])],
        ]
        .concat();
        (statements.into(), variable + 1)
    })
}

fn features(outcome: &Outcome, run: &Run) -> impl Iterator<Item = Feature> {
    let about = |distance: f64| (2.0 * distance.log2()) as i32;
    let own = match outcome {
        Outcome::Vacuous(distance) => Feature::Distance(false, about(*distance)),
        Outcome::Kept(distance) => Feature::Distance(true, about(*distance)),
        Outcome::Broken(breach) => Feature::Breach(breach.symptom),
    };
    let hits = run.trace.hits.iter();
    let hits = hits.map(|it| {
        Feature::Hit(
            it.site,
            it.distances.map(|it| it == 0.0),
            it.count.clamp(1, 32).ilog2(),
        )
    });
    hits.chain([own])
}

/// Adds an item, in place of a random one once the pool is full.
fn keep<T: PartialEq>(pool: &mut Vec<T>, item: T, capacity: usize, rng: &mut Rng) {
    if pool.contains(&item) {
        return;
    }
    match pool.len() < capacity {
        true => pool.push(item),
        false => pool[rng.random_range(0..capacity)] = item,
    }
}
