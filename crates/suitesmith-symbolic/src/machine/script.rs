//! A test whose literals are variables.

use std::collections::BTreeMap;

use suitesmith_core::sequence::Value as Plain;
use suitesmith_core::sites::{FunctionId, Span};

use super::forks::{Fork, Record};
use super::inputs::Inputs;
use super::value::{Place, Value};
use super::{Exit, Flow, Machine};
use crate::ir::{Program, Type};
use crate::term::{Term, Terms};
use crate::{End, Error, Limits, Path};

/// One statement. It names earlier ones by position.
#[derive(Debug, Clone)]
pub(crate) enum Action {
    /// Any value of a type, starting with this one if it fits.
    Input(Type, Plain),
    /// A function, its arguments, and those of them that it may change.
    Call(FunctionId, Vec<usize>, Vec<usize>),
    /// Takes the field out of this variant.
    Unwrap(usize, u32),
    Borrow(usize),
    /// Gives something unknown, and may change these.
    Unknown(Vec<usize>),
}

impl Action {
    /// One call of a function, on inputs that start as `arguments` as far as those go.
    pub fn call(
        program: &Program,
        id: FunctionId,
        arguments: &[Plain],
    ) -> Result<Vec<Self>, Error> {
        let function = program.function(id).ok_or(Error::UnknownFunction(id))?;
        let mut actions = Vec::new();
        for (position, (_, ty)) in function.parameters.iter().enumerate() {
            let ty = match function.ty(*ty) {
                ty if !ty.is_plain() => return Err(Error::OpaqueParameter(position)),
                Type::Reference(referent) => referent,
                ty => ty,
            };
            let start = arguments.get(position).cloned().unwrap_or(Plain::Opaque);
            actions.push(Self::Input(ty.clone(), start));
        }
        actions.push(Self::Call(id, (0..actions.len()).collect(), Vec::new()));
        Ok(actions)
    }
}

#[derive(Debug)]
pub(crate) struct Script<'p> {
    program: &'p Program,
    limits: Limits,
    actions: Vec<Action>,
    /// A slot for each action, then what the inputs refer to.
    memory: Vec<Value<'p>>,
    /// How many terms the inputs are made of.
    terms: u32,
    /// What holds for all inputs.
    pub assumptions: Vec<Term>,
}

impl<'p> Script<'p> {
    pub fn new(
        program: &'p Program,
        actions: Vec<Action>,
        limits: Limits,
        terms: &mut Terms,
    ) -> Self {
        let memory = vec![Value::OPAQUE; actions.len()];
        let mut inputs = Inputs {
            terms,
            memory,
            assumptions: Vec::new(),
        };
        for (slot, action) in actions.iter().enumerate() {
            if let Action::Input(ty, start) = action {
                inputs.memory[slot] = inputs.any(ty, Some(start), limits.length);
            }
        }
        let Inputs {
            terms,
            memory,
            assumptions,
        } = inputs;
        Self {
            program,
            limits,
            actions,
            memory,
            terms: terms.count() as u32,
            assumptions,
        }
    }

    /// Runs it on the inputs that `terms` holds.
    pub fn run(&self, terms: &mut Terms) -> (Path, Vec<Fork>) {
        terms.refresh((0..self.terms).map(Term));
        let mut machine = Machine {
            program: self.program,
            limits: self.limits,
            terms,
            memory: self.memory.clone(),
            constants: BTreeMap::new(),
            record: Record::default(),
            at: Span::default(),
            steps: 0,
            depth: 0,
        };
        let input = |(slot, action): (usize, &Action)| match action {
            Action::Input(ty, _) => Some(machine.plain(&Place::new(slot), ty)),
            _ => None,
        };
        let inputs = self.actions.iter().enumerate().filter_map(input).collect();
        let end = match machine.perform(&self.actions) {
            Ok(result) => End::Returned(result),
            Err(Exit::End(end)) => *end,
            Err(_) => End::Bounded(machine.at),
        };
        let Record {
            forks,
            outcomes,
            vectors,
            ..
        } = machine.record;
        (
            Path {
                inputs,
                end,
                outcomes,
                vectors,
            },
            forks,
        )
    }
}

impl<'p> Machine<'p, '_> {
    /// Gives the result of the last call. One that leaves the subset is the path's end, but later
    /// calls are still followed as far as they do not depend on it.
    fn perform(&mut self, actions: &[Action]) -> Flow<'p, Plain> {
        let mut result = Ok(Plain::Opaque);
        for (slot, action) in actions.iter().enumerate() {
            match action {
                Action::Input(..) => {}
                Action::Call(id, arguments, changed) => {
                    let function = self.program.function(*id).ok_or_else(|| self.mistyped())?;
                    self.at = function.body.span;
                    let types = function.parameters.iter().map(|(_, ty)| function.ty(*ty));
                    let arguments = arguments
                        .iter()
                        .zip(types)
                        .map(|(slot, ty)| self.pass(*slot, ty));
                    let arguments = arguments.collect::<Flow<'p, _>>()?;
                    match self.call(*id, arguments) {
                        Err(Exit::End(end)) if matches!(*end, End::Unsupported(_)) => {
                            self.forget(changed)?;
                            result = result.and(Err(Exit::End(end)));
                        }
                        value => {
                            self.memory[slot] = value?;
                            result = result.map(|_| {
                                self.plain(&Place::new(slot), function.ty(function.body.ty))
                            });
                        }
                    }
                }
                Action::Unwrap(from, variant) => {
                    self.memory[slot] = match self.load(&Place::new(*from))? {
                        Value::Inert(_) => Value::OPAQUE,
                        value => self.unwrap(&value, *variant)?,
                    };
                }
                Action::Borrow(from) => {
                    self.memory[slot] = Value::Reference(self.peel(&Place::new(*from))?)
                }
                Action::Unknown(changed) => self.forget(changed)?,
            }
        }
        result
    }

    fn forget(&mut self, slots: &[usize]) -> Flow<'p, ()> {
        for slot in slots {
            *self.get_mut(&self.peel(&Place::new(*slot))?)? = Value::OPAQUE;
        }
        Ok(())
    }

    /// Borrows a variable if the parameter has more references than it.
    fn pass(&mut self, slot: usize, mut ty: &Type) -> Flow<'p> {
        let mut place = Place::new(slot);
        while let Type::Reference(referent) = ty {
            match self.get(&place)? {
                Value::Reference(inner) => {
                    place = inner.clone();
                    ty = referent;
                }
                _ => return Ok(Value::Reference(Place::new(slot))),
            }
        }
        self.load(&Place::new(slot))
    }
}
