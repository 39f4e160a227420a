//! Dynamic seeding: values that are seen at run time become inputs.

use std::sync::Arc;

use suitesmith_core::sequence::{Seeds, Statement, Test, Value};

use crate::model::Unwrappers;
use crate::run::{Run, Step};
use crate::subject::Subject;

/// How many ways to make each type are taken as they come. After that they are sampled.
const FIRST_RECIPES: u32 = 16;
const MAX_RECIPE: usize = 10;
const MAX_OUTPUT: usize = 120;

pub(super) struct DynamicSeeding<'a> {
    subject: &'a Subject,
    recipes: Vec<u32>,
    unwrappers: Unwrappers,
    /// For each site, the outcomes seen, as bits.
    outcomes: Vec<u8>,
    count: usize,
}

impl<'a> DynamicSeeding<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        Self {
            subject,
            recipes: vec![0; subject.model.types.len()],
            unwrappers: subject.model.unwrappers(),
            outcomes: vec![0; subject.table().sites.len()],
            count: 0,
        }
    }

    /// Passes on operands, outputs and ways to make objects.
    pub fn learn(&mut self, test: &Test, run: &Run, seeds: &mut Seeds) {
        self.count += 1;
        let mut is_new = false;
        for hit in &run.trace.hits {
            let taken = u8::from(hit.distances[0] == 0.0) | u8::from(hit.distances[1] == 0.0) << 1;
            let seen = &mut self.outcomes[hit.site as usize];
            is_new |= taken & !*seen != 0;
            *seen |= taken;
        }
        let operands = &run.trace.operands;
        let sample = if is_new || operands.is_empty() {
            &operands[..]
        } else {
            &operands[self.count % operands.len()..][..1]
        };
        sample.iter().for_each(|pair| seeds.saw_operands(pair));

        let api = &self.subject.api;
        for ((variable, statement), step) in test.numbered().zip(&run.steps) {
            let (
                Some(operation),
                Step::Done {
                    class,
                    value,
                    heavy: false,
                    ..
                },
            ) = (statement.operation(), step)
            else {
                continue;
            };
            if let Some(text) = text_in(value)
                && (1..=MAX_OUTPUT).contains(&text.len())
                && !self.subject.call(operation).stem.starts_with("debug")
            {
                seeds.saw_output(text);
            }
            let Some(result) = statement.result(api) else {
                continue;
            };
            let unwrapper = self.unwrappers.get(&(result, u32::from(*class))).copied();
            let ty = unwrapper
                .and_then(|id| api.operations()[id as usize].result)
                .unwrap_or(result);
            let is_wanted = is_new
                || self.count.is_multiple_of(61)
                || self.recipes[ty as usize] < FIRST_RECIPES;
            if is_wanted && self.subject.model.is_object(ty) {
                self.recipes[ty as usize] = self.recipes[ty as usize].saturating_add(1);
                let mut recipe = test.slice(variable);
                let last = recipe.statements.len() as u8 - 1;
                recipe
                    .statements
                    .extend(unwrapper.map(|id| Statement::apply(id, [last])));
                if recipe.statements.len() <= MAX_RECIPE {
                    seeds.saw_object(ty, &recipe);
                }
            }
        }
    }
}

/// A result that is text, or the first text that it wraps, as in `Ok(text)`.
fn text_in(value: &Value) -> Option<&Arc<str>> {
    match value {
        Value::Text(text) => Some(text),
        _ => value.parts().iter().find_map(text_in),
    }
}
