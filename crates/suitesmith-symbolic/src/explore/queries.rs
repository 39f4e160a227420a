//! From the forks of a path to an input that turns off at one of them.

use std::collections::HashMap;

use crate::Error;
use crate::machine::Fork;
use crate::solver::{Answer, Solver};
use crate::term::{Node, Term, Terms, mask, signed};

/// How many plainer values are tried for each variable of a solution.
const CANDIDATES: usize = 48;
/// How many terms may be evaluated in trying them.
const EFFORT: usize = 1 << 20;

/// Asks the solver as little as it can.
#[derive(Debug, Default)]
pub struct Queries {
    answers: HashMap<Vec<Term>, Answer>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Turn {
    /// The inputs of the terms now take it.
    Taken,
    Infeasible,
    /// The solver ran out of time, and can be given more.
    Undecided,
    /// It ran out of time, and there is no more.
    Abandoned,
}

impl Queries {
    /// Changes the inputs, which follow `forks`, so that they go the other way at the last.
    pub fn turn(
        &mut self,
        solver: &mut Solver,
        terms: &mut Terms,
        assumptions: &[Term],
        forks: &[Fork],
    ) -> Result<Turn, Error> {
        let Some((last, before)) = forks.split_last() else {
            return Ok(Turn::Infeasible);
        };
        let others = before
            .iter()
            .map(|fork| fork.constraint)
            .chain(assumptions.iter().copied());
        let wanted = terms.not(last.constraint);
        let constraints = related(terms, wanted, others.collect());
        let cone = terms.cone(&constraints);
        let index = |term: &Term| match terms.node(*term) {
            Node::Variable(index) => Some((*term, index)),
            _ => None,
        };
        let (variables, indices): (Vec<_>, Vec<_>) = cone.iter().filter_map(index).unzip();

        let limit = match self.answers.get(&constraints) {
            None => Some(solver.first_limit()),
            Some(Answer::Unknown(had)) => solver.next_limit(*had),
            Some(_) => None,
        };
        if let Some(limit) = limit {
            let answer = solver.solve(terms, &constraints, &variables, limit)?;
            self.answers.insert(constraints.clone(), answer);
        }
        let values = match &self.answers[&constraints] {
            Answer::Sat(values) => values,
            Answer::Unsat => return Ok(Turn::Infeasible),
            Answer::Unknown(had) if solver.next_limit(*had).is_some() => {
                return Ok(Turn::Undecided);
            }
            Answer::Unknown(_) => return Ok(Turn::Abandoned),
        };
        let old = terms.inputs.clone();
        for (index, value) in indices.iter().zip(values) {
            terms.inputs[*index] = *value;
        }
        let tries = CANDIDATES.min(EFFORT / (cone.len() * variables.len()).max(1));
        for (variable, index) in variables.into_iter().zip(indices) {
            let solved = terms.inputs[index];
            let candidates = plain_values(terms, &cone, old[index], terms.bits(variable));
            let mut holds = |value: &u128| {
                terms.inputs[index] = *value;
                terms.refresh(cone.iter().copied());
                constraints
                    .iter()
                    .all(|constraint| terms.value(*constraint) == 1)
            };
            terms.inputs[index] = candidates
                .into_iter()
                .take(tries)
                .find(&mut holds)
                .unwrap_or(solved);
        }
        Ok(Turn::Taken)
    }
}

/// `wanted`, and those of `others` that are linked to it by variables. The rest hold as they are.
fn related(terms: &Terms, wanted: Term, mut others: Vec<Term>) -> Vec<Term> {
    let (mut related, mut variables) = (vec![wanted], terms.variables(wanted));
    loop {
        let linked: Vec<_> = others
            .extract_if(.., |it| terms.variables(*it) & variables != 0)
            .collect();
        if linked.is_empty() {
            related.sort_unstable();
            return related;
        }
        variables = linked
            .iter()
            .fold(variables, |all, it| all | terms.variables(*it));
        related.extend(linked);
    }
}

/// The old value, then the query's constants and their neighbours, smallest first. A solver's own
/// choice is often huge, which reads badly in a test and makes loops long.
fn plain_values(terms: &Terms, cone: &[Term], old: u128, bits: u32) -> Vec<u128> {
    let constants = cone.iter().filter_map(|term| terms.fixed(*term)).chain([0]);
    let neighbours = constants.flat_map(|it| [it, it.wrapping_add(1), it.wrapping_sub(1)]);
    let mut values: Vec<_> = neighbours.map(|it| it & mask(bits)).collect();
    values.sort_unstable_by_key(|&it| (signed(it, bits).unsigned_abs(), it));
    values.dedup();
    values.insert(0, old);
    values
}
