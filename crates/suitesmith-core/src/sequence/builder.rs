use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::literals::Literals;
use super::ownership::Ownership;
use super::{Access, Arguments, Statement, Test, Variable, Variables};
use crate::Rng;
use crate::api::{Api, OperationId, TypeId};

const REUSE_OBJECT: f64 = 0.9;
const REUSE_PRIMITIVE: f64 = 0.25;
const CONSTRUCTION_DEPTH: u32 = 3;

/// Where the variables of an old test have gone in a new one.
pub(super) struct Renaming([Option<Variable>; Test::CAPACITY]);

impl Default for Renaming {
    fn default() -> Self {
        Self([None; Test::CAPACITY])
    }
}

impl Renaming {
    pub fn get(&self, old: Variable) -> Option<Variable> {
        *self.0.get(usize::from(old))?
    }

    pub fn set(&mut self, old: Variable, new: Option<Variable>) {
        self.0[usize::from(old)] = new;
    }
}

/// Grows a test at its end, one allowed statement at a time.
///
/// Every operator rebuilds its test through this, so none can give an invalid one.
pub(super) struct Builder<'a> {
    literals: Literals<'a>,
    ownership: Ownership<'a>,
    statements: Vec<Statement>,
    limit: usize,
    pub rng: &'a mut Rng,
}

impl<'a> Builder<'a> {
    pub fn new(literals: Literals<'a>, limit: usize, rng: &'a mut Rng) -> Self {
        let ownership = Ownership::new(&literals.catalogue.api, limit);
        Self {
            literals,
            ownership,
            statements: Vec::with_capacity(16),
            limit,
            rng,
        }
    }

    pub fn finish(self) -> Test {
        let test = Test::from(self.statements);
        let used = test.used();
        let idle = |(variable, statement): (Variable, &Statement)| {
            statement.operation().is_none() && !used.contains(variable)
        };
        if test.numbered().any(idle) {
            test.without(Variables::default())
        } else {
            test
        }
    }

    /// Appends a statement of an old test. An argument that is gone is replaced by another
    /// variable or, if `repair` is set, by a new one; else the statement is left out.
    pub fn copy(&mut self, old: &Statement, renaming: &Renaming, repair: bool) -> Option<Variable> {
        let Statement::Apply(operation, arguments) = old else {
            return self.push(old.clone());
        };
        let depth = repair.then_some(CONSTRUCTION_DEPTH);
        self.call(
            *operation,
            |position| renaming.get(*arguments.get(position)?),
            depth,
        )
    }

    /// Appends a whole test, and gives its last variable.
    pub fn append(&mut self, test: &Test) -> Option<Variable> {
        let mut renaming = Renaming::default();
        let mut last = None;
        for (variable, statement) in test.numbered() {
            // A repair could append this very test again.
            last = self.copy(statement, &renaming, false);
            renaming.set(variable, last);
        }
        last
    }

    /// Appends a call, to something under test or on an object that the test already has.
    pub fn insert_call(&mut self) -> Option<Variable> {
        let catalogue = self.literals.catalogue;
        let statements = &self.statements;
        let objects = self.ownership.alive().filter(|(variable, ty)| {
            let made = statements[usize::from(*variable)].operation().is_some();
            (made && !catalogue.has_literals(*ty)) || catalogue.has_hidden_values(*ty)
        });
        let object = objects.choose(self.rng);
        if self.rng.random_bool(0.7)
            && let Some((object, ty)) = object
            && let Some(&(operation, at)) = catalogue.consumers(ty).choose(self.rng)
        {
            let given = |position: usize| (position == at).then_some(object);
            return self.call(operation, given, Some(CONSTRUCTION_DEPTH));
        }
        let operation = *catalogue.targets.choose(self.rng)?;
        self.call(operation, |_| None, Some(CONSTRUCTION_DEPTH))
    }

    /// Appends a call like `old`: with one argument changed, or to another operation that gives
    /// the same type or takes the same receiver.
    pub fn change_call(&mut self, old: &Statement, renaming: &Renaming) -> Option<Variable> {
        let (catalogue, arguments) = (self.literals.catalogue, old.arguments());
        let mut operation = old.operation()?;
        let mut changed = None;
        let receiver = self
            .api()
            .operation(operation)
            .parameters
            .first()
            .map(|first| first.ty);
        match (
            self.rng.random_range(0..3),
            old.result(self.api()),
            receiver,
        ) {
            (0, Some(ty), _) | (_, Some(ty), None) => {
                operation = catalogue
                    .producers(ty, CONSTRUCTION_DEPTH)
                    .choose(self.rng)?
                    .0;
            }
            (1, _, Some(ty)) => operation = catalogue.consumers(ty).choose(self.rng)?.0,
            _ => changed = (0..arguments.len()).choose(self.rng),
        }
        let given = |position: usize| {
            renaming
                .get(*arguments.get(position)?)
                .filter(|_| changed != Some(position))
        };
        self.call(operation, given, Some(CONSTRUCTION_DEPTH))
    }

    /// Ends an empty test with a statement that gives an argument of type `want`.
    pub fn argument(mut self, want: TypeId) -> Option<Test> {
        self.supply(want, &[], CONSTRUCTION_DEPTH)?;
        Some(self.statements.into())
    }

    fn api(&self) -> &'a Api {
        &self.literals.catalogue.api
    }

    fn push(&mut self, statement: Statement) -> Option<Variable> {
        if self.statements.len() >= self.limit {
            return None;
        }
        self.ownership.push(&statement)?;
        self.statements.push(statement);
        Some(self.statements.len() as Variable - 1)
    }

    /// Without a `depth`, makes no new variables.
    fn call(
        &mut self,
        operation: OperationId,
        given: impl Fn(usize) -> Option<Variable>,
        depth: Option<u32>,
    ) -> Option<Variable> {
        if self.literals.seeds.is_shunned(operation) {
            return None;
        }
        let mut arguments = Arguments::default();
        for (position, parameter) in self
            .api()
            .operation(operation)
            .parameters
            .iter()
            .enumerate()
        {
            let want = parameter.ty;
            let usable = given(position).filter(|it| self.ownership.access(*it, want).is_some());
            let argument = match (usable, depth) {
                (Some(variable), _) => variable,
                (None, Some(depth)) => self.supply(want, &arguments, depth)?,
                (None, None) => self.existing(want, &arguments)?,
            };
            arguments.push(argument);
        }
        self.push(Statement::Apply(operation, arguments))
    }

    fn existing(&mut self, want: TypeId, taken: &[Variable]) -> Option<Variable> {
        let api = self.api();
        let fitting = self.ownership.alive().filter(|(variable, have)| {
            Access::between(api, *have, want).is_some() && !taken.contains(variable)
        });
        fitting.choose(self.rng).map(|(variable, _)| variable)
    }

    /// Finds or makes an argument for a parameter of type `want`.
    fn supply(&mut self, want: TypeId, taken: &[Variable], depth: u32) -> Option<Variable> {
        let Literals { catalogue, seeds } = self.literals;
        let referent = self.api().ty(want).referent.map(|referent| referent.ty);
        let literal = [Some(want), referent]
            .into_iter()
            .flatten()
            .find(|ty| catalogue.has_literals(*ty));
        let plain = literal.is_some_and(|ty| !catalogue.has_hidden_values(ty));
        if self
            .rng
            .random_bool(if plain { REUSE_PRIMITIVE } else { REUSE_OBJECT })
            && let Some(variable) = self.existing(want, taken)
        {
            return Some(variable);
        }
        let producers = catalogue.producers(want, depth);
        if let Some(ty) = literal
            && (depth == 0
                || producers.is_empty()
                || self.rng.random_bool(if plain { 0.95 } else { 0.4 }))
        {
            let value = self.literals.draw(ty, self.rng);
            return self.push(Statement::Primitive(ty, value));
        }
        // Most random inputs to a parser fail, so a recipe that has worked is worth much.
        if self.rng.random_bool(0.6)
            && let Some(recipe) = seeds.object(referent.unwrap_or(want), self.rng)
        {
            return self.append(recipe);
        }
        // The better of two draws, as short recipes make readable tests.
        let [first, second] = [producers.choose(self.rng)?, producers.choose(self.rng)?];
        let (operation, needed) = if second.1 < first.1 { *second } else { *first };
        self.call(operation, |_| None, Some(depth.max(needed) - 1))
    }
}
