use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::builder::{Builder, Renaming};
use super::catalogue::Catalogue;
use super::literals::Literals;
use super::{Seeds, Statement, Test, Value, Variable};
use crate::api::{Api, OperationId, TypeId};
use crate::{Construction, Rng, Variation};

const MAX_STATEMENTS: usize = 40;

/// Makes and varies [`Test`]s over one API.
///
/// Clones share their [`Seeds`], so an executor that holds one can pass on what it learns.
#[derive(Debug, Clone)]
pub struct Sequences {
    catalogue: Arc<Catalogue>,
    seeds: Arc<RwLock<Seeds>>,
}

impl Sequences {
    /// Tests over `api`, with no seeds yet.
    pub fn new(api: Api) -> Self {
        Self {
            catalogue: Arc::new(Catalogue::new(api)),
            seeds: Arc::default(),
        }
    }

    /// The API that the tests use.
    pub fn api(&self) -> &Api {
        &self.catalogue.api
    }

    /// The operations under test for which every argument can be made.
    pub fn targets(&self) -> &[OperationId] {
        &self.catalogue.targets
    }

    /// The same with fewer operations under test. It shares its seeds with this one.
    #[must_use]
    pub fn targeting(&self, is_wanted: impl Fn(OperationId) -> bool) -> Self {
        let mut catalogue = Catalogue::clone(&self.catalogue);
        catalogue.targets.retain(|id| is_wanted(*id));
        Self {
            catalogue: Arc::new(catalogue),
            ..self.clone()
        }
    }

    /// The same with literals that nest at least this deep.
    #[doc(hidden)]
    #[must_use]
    pub fn nesting(mut self, depth: u32) -> Self {
        let catalogue = Arc::make_mut(&mut self.catalogue);
        catalogue.nesting = depth.max(catalogue.nesting);
        self
    }

    /// The same with a copy of the seeds, which learns apart from this one.
    #[doc(hidden)]
    #[must_use]
    pub fn snapshot(&self) -> Self {
        Self {
            catalogue: self.catalogue.clone(),
            seeds: Arc::new(RwLock::new(self.seeds().clone())),
        }
    }

    /// Whether a test can make an argument of this type.
    pub fn can_supply(&self, ty: TypeId) -> bool {
        (ty as usize) < self.api().types().len() && self.catalogue.can_supply(ty)
    }

    /// A random test whose last statement gives an argument of this type.
    pub fn argument(&self, ty: TypeId, rng: &mut Rng) -> Option<Test> {
        let seeds = self.seeds();
        let literals = Literals {
            catalogue: &self.catalogue,
            seeds: &seeds,
        };
        let builder = Builder::new(literals, MAX_STATEMENTS, rng);
        self.can_supply(ty).then(|| builder.argument(ty))?
    }

    /// Reads or changes the seeds.
    pub fn with_seeds<T>(&self, change: impl FnOnce(&mut Seeds) -> T) -> T {
        change(&mut self.seeds.write().unwrap_or_else(PoisonError::into_inner))
    }

    /// Adds one call or more, with what they need, at one place.
    pub fn insert(&self, test: &mut Test, rng: &mut Rng) {
        let length = test.statements.len();
        let at = if rng.random() {
            length
        } else {
            rng.random_range(0..=length)
        };
        *test = self.build(rng, |builder| {
            let mut renaming = Renaming::default();
            for position in 0..=length.min(Test::CAPACITY - 1) {
                if position == at {
                    insert_calls(builder);
                }
                if let Some(statement) = test.statements.get(position) {
                    let new = builder.copy(statement, &renaming, true);
                    renaming.set(position as Variable, new);
                }
            }
        });
    }

    /// Removes a call. Its users get another variable, or go too.
    pub fn delete(&self, test: &mut Test, rng: &mut Rng) {
        self.replace_call(test, rng, false, |_, _, _| None);
    }

    /// Alters literals, or the arguments or the operation of a call.
    pub fn change(&self, test: &mut Test, rng: &mut Rng) {
        if rng.random_bool(0.25) || !self.change_literals(test, rng) {
            self.replace_call(test, rng, true, |builder, old, renaming| {
                builder
                    .change_call(old, renaming)
                    .or_else(|| builder.copy(old, renaming, true))
            });
        }
    }

    /// Alters one literal and by chance others, or returns false if the test has none.
    pub fn change_literals(&self, test: &mut Test, rng: &mut Rng) -> bool {
        let count = test
            .statements
            .iter()
            .filter(|it| it.operation().is_none())
            .count();
        if count == 0 {
            return false;
        }
        let seeds = self.seeds();
        let literals = Literals {
            catalogue: &self.catalogue,
            seeds: &seeds,
        };
        let chosen = rng.random_range(0..count);
        let values = test
            .statements
            .iter_mut()
            .filter_map(|statement| match statement {
                Statement::Primitive(ty, value) => Some((*ty, value)),
                Statement::Apply(..) => None,
            });
        for (position, (ty, value)) in values.enumerate() {
            if position == chosen || rng.random_ratio(1, 2 * count as u32) {
                literals.vary(ty, value, rng);
            }
        }
        self.limit_sizes(test, &seeds, rng);
        true
    }

    /// A new value for the literal at `position`, within the sizes that its users can bear.
    pub(super) fn draw_literal(
        &self,
        test: &Test,
        position: usize,
        ty: TypeId,
        rng: &mut Rng,
    ) -> Value {
        let seeds = self.seeds();
        let literals = Literals {
            catalogue: &self.catalogue,
            seeds: &seeds,
        };
        let value = literals.draw(ty, rng);
        let takes_it_for_a_size = |statement: &Statement| {
            statement.arguments().contains(&(position as Variable))
                && statement.operation().is_some_and(|it| seeds.is_sized(it))
        };
        if test.statements.iter().any(takes_it_for_a_size)
            && let modest = value.modest()
            && modest.fits(self.api(), ty)
        {
            return modest;
        }
        value
    }

    fn replace_call(
        &self,
        test: &mut Test,
        rng: &mut Rng,
        repair: bool,
        replace: impl Fn(&mut Builder<'_>, &Statement, &Renaming) -> Option<Variable>,
    ) {
        let calls = test
            .numbered()
            .filter(|(_, statement)| statement.operation().is_some());
        let Some((chosen, _)) = calls.choose(rng) else {
            return;
        };
        *test = self.build(rng, |builder| {
            let mut renaming = Renaming::default();
            for (variable, statement) in test.numbered() {
                let new = match variable == chosen {
                    true => replace(builder, statement, &renaming),
                    false => builder.copy(statement, &renaming, repair),
                };
                renaming.set(variable, new);
            }
        });
    }

    /// The start of one test, then the end of another on the objects of the first.
    fn splice(&self, head: &Test, tail: &Test, share: f64, rng: &mut Rng) -> Test {
        let cut = |test: &Test| ((test.statements.len() - 1) as f64 * share) as usize + 1;
        self.build(rng, |builder| {
            let mut renaming = Renaming::default();
            for (variable, statement) in head.numbered().take(cut(head)) {
                let new = builder.copy(statement, &renaming, false);
                renaming.set(variable, new);
            }
            let mut renaming = Renaming::default();
            for (variable, statement) in tail.numbered() {
                // Literals come along from before the cut: they are what the search has tuned.
                if usize::from(variable) >= cut(tail) || statement.operation().is_none() {
                    let new = builder.copy(statement, &renaming, true);
                    renaming.set(variable, new);
                }
            }
        })
    }

    fn build(&self, rng: &mut Rng, fill: impl FnOnce(&mut Builder<'_>)) -> Test {
        let seeds = self.seeds();
        let literals = Literals {
            catalogue: &self.catalogue,
            seeds: &seeds,
        };
        let mut builder = Builder::new(literals, MAX_STATEMENTS, rng);
        fill(&mut builder);
        let mut test = builder.finish();
        self.limit_sizes(&mut test, &seeds, rng);
        test
    }

    /// Keeps large numbers from the operations that take them for sizes, nearly always: a
    /// refused allocation costs as much time as a hundred tests.
    pub(super) fn limit_sizes(&self, test: &mut Test, seeds: &Seeds, rng: &mut Rng) {
        for position in 0..test.statements.len() {
            let (earlier, rest) = test.statements.split_at_mut(position);
            if !rest[0]
                .operation()
                .is_some_and(|operation| seeds.is_sized(operation))
            {
                continue;
            }
            for argument in rest[0].arguments() {
                if let Some(Statement::Primitive(ty, value)) =
                    earlier.get_mut(usize::from(*argument))
                    && value.is_large()
                    && !rng.random_ratio(1, 256)
                    && let modest = value.modest()
                    && modest.fits(self.api(), *ty)
                {
                    *value = modest;
                }
            }
        }
    }

    fn seeds(&self) -> RwLockReadGuard<'_, Seeds> {
        self.seeds.read().unwrap_or_else(PoisonError::into_inner)
    }
}

fn insert_calls(builder: &mut Builder<'_>) {
    builder.insert_call();
    let mut chance = 0.5;
    while builder.rng.random_bool(chance) {
        builder.insert_call();
        chance *= 0.75;
    }
}

impl Variation for Sequences {
    type Genome = Test;

    fn random(&self, rng: &mut Rng) -> Test {
        let most = if rng.random_bool(0.7) { 3 } else { 12 };
        let calls = rng.random_range(1..=most);
        self.build(rng, |builder| {
            for _ in 0..calls {
                builder.insert_call();
            }
        })
    }

    fn mutate(&self, test: &mut Test, rng: &mut Rng) {
        let [delete, insert] = [0.2, 0.3].map(|chance| rng.random_bool(chance));
        if delete {
            self.delete(test, rng);
        }
        if !(delete || insert) || rng.random_ratio(1, 3) {
            self.change(test, rng);
        }
        if insert || test.statements.is_empty() {
            self.insert(test, rng);
        }
    }

    fn crossover(&self, first: &Test, second: &Test, rng: &mut Rng) -> (Test, Test) {
        // One call and its arguments have nothing to exchange.
        let calls = |test: &Test| {
            test.statements
                .iter()
                .filter_map(Statement::operation)
                .count()
        };
        if calls(first) < 2 || calls(second) < 2 {
            return (first.clone(), second.clone());
        }
        let share = rng.random();
        (
            self.splice(first, second, share, rng),
            self.splice(second, first, share, rng),
        )
    }

    fn size(&self, test: &Test) -> usize {
        test.statements.len()
    }
}

impl Construction for Sequences {
    fn start(&self) -> Test {
        Test::default()
    }

    /// Appends a call, or chooses other values for those made so far.
    fn extend(&self, prefix: &Test, rng: &mut Rng) -> Option<Test> {
        let mut test = prefix.clone();
        if rng.random() && self.change_literals(&mut test, rng) {
            return Some(test);
        }
        (prefix.statements.len() < MAX_STATEMENTS && !self.targets().is_empty()).then(|| {
            self.build(rng, |builder| {
                builder.append(prefix);
                builder.insert_call();
            })
        })
    }

    fn complete(&self, prefix: &Test, rng: &mut Rng) -> Test {
        if !prefix.statements.is_empty() && rng.random() {
            return prefix.clone();
        }
        self.build(rng, |builder| {
            builder.append(prefix);
            insert_calls(builder);
        })
    }
}
