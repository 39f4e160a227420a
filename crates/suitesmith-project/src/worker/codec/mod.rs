//! Our end of the wire format. A worker that a mutant has corrupted may send anything.

use std::sync::Arc;

use suitesmith_core::Constant;
use suitesmith_core::api::Api;
use suitesmith_core::sequence::{Access, Statement, Value};
use suitesmith_core::trace::Hit;
use suitesmith_runtime::record::{self, Layout, Operand, Sink};
use suitesmith_runtime::wire::{Look, MOVED, Put, Reader, step, tag};

use crate::run::{End, Job, Run, Step};

/// Deeper than a worker shows anything of interest.
const MAX_DEPTH: u32 = 1024;

/// Appends the job to `out`, or gives `None` if its test breaks the API's rules.
pub(super) fn encode(api: &Api, job: &Job<'_>, out: &mut Vec<u8>) -> Option<()> {
    let plan = job.test.plan(api).ok()?;
    let (used, mut literal) = (job.test.used(), Vec::new());
    out.push(job.look as u8);
    out.number(job.fuel);
    out.number(job.mutant.map_or(0, |mutant| u64::from(mutant) + 1));
    out.number(job.size);
    for ((variable, statement), step) in job.test.numbered().zip(&plan) {
        match statement {
            Statement::Primitive(ty, value) => {
                out.number(u64::from(*ty) * 2);
                literal.clear();
                put_value(value, &mut literal);
                out.bytes(&literal);
            }
            Statement::Apply(operation, arguments) => {
                out.number(u64::from(*operation) * 2 + 1);
                out.push(used.contains(variable).into());
                out.number(step.drops.iter().count() as u64);
                out.extend(step.drops.iter());
                out.number(arguments.len() as u64);
                let marked = |(variable, access): (&u8, &Access)| {
                    variable | if *access == Access::Move { MOVED } else { 0 }
                };
                out.extend(arguments.iter().zip(step.accesses()).map(marked));
            }
        }
    }
    Some(())
}

fn put_value(value: &Value, out: &mut Vec<u8>) {
    match value {
        Value::Bool(truth) => out.extend([tag::BOOL, u8::from(*truth)]),
        Value::Integer(integer) => {
            out.push(tag::INTEGER);
            out.integer(*integer);
        }
        Value::Float(bits) => {
            out.push(tag::FLOAT);
            out.number(*bits);
        }
        Value::Char(character) => {
            out.push(tag::CHAR);
            out.number((*character).into());
        }
        Value::Text(text) => {
            out.push(tag::TEXT);
            out.bytes(text.as_bytes());
        }
        Value::Sequence(items) => {
            out.push(tag::SEQUENCE);
            out.number(items.len() as u64);
        }
        Value::Variant(position, fields) => {
            out.push(tag::VARIANT);
            out.number((*position).into());
            out.number(fields.len() as u64);
        }
        _ => out.push(tag::OPAQUE),
    }
    value.parts().iter().for_each(|part| put_value(part, out));
}

fn value(reader: &mut Reader<'_>, depth: u32) -> Option<Value> {
    let parts = |reader: &mut Reader<'_>| -> Option<Arc<[Value]>> {
        (0..reader.number()?)
            .map(|_| value(reader, depth.checked_sub(1)?))
            .collect()
    };
    Some(match reader.byte()? {
        tag::OPAQUE => Value::Opaque,
        tag::BOOL => Value::Bool(reader.byte()? != 0),
        tag::INTEGER => Value::Integer(reader.integer()?),
        tag::FLOAT => Value::Float(reader.number()?),
        tag::CHAR => Value::Char(char::from_u32(reader.number()? as u32)?),
        tag::TEXT => Value::Text(reader.text()?.into()),
        tag::SEQUENCE => Value::Sequence(parts(reader)?),
        tag::VARIANT => Value::Variant(reader.number()? as u32, parts(reader)?),
        _ => return None,
    })
}

pub(super) fn decode(job: &Job<'_>, layout: Layout, reader: &mut Reader<'_>) -> Option<Run> {
    let statements = &job.test.statements;
    let mut run = Run {
        steps: Vec::with_capacity(statements.len()),
        ..Run::default()
    };
    let site = |reader: &mut Reader<'_>| {
        Some(
            reader
                .number()?
                .checked_sub(1)
                .filter(|site| *site < layout.sites.into())
                .map(|site| site as u32),
        )
    };
    run.end = loop {
        while statements
            .get(run.steps.len())
            .is_some_and(|it| it.operation().is_none())
        {
            run.steps.push(Step::Literal);
        }
        let step = match reader.byte()? {
            step::SKIPPED => Step::Skipped,
            step::DONE => {
                let flags = reader.byte()?;
                Step::Done {
                    heavy: flags & step::HEAVY != 0,
                    wrote: flags & step::WROTE != 0,
                    entry: site(reader)?,
                    class: reader.byte()?,
                    value: match job.look {
                        Look::Classes => Value::Opaque,
                        _ => value(reader, MAX_DEPTH)?,
                    },
                }
            }
            step::COMPLETED if run.steps.len() == statements.len() => break End::Completed,
            step::OUT_OF_FUEL => break End::OutOfFuel,
            step::OUT_OF_MEMORY => break End::OutOfMemory,
            step::WROTE_OUTSIDE => break End::WroteOutside,
            step::READ_OUTSIDE => break End::ReadOutside,
            step::PANICKED => {
                let (entry, message) = (site(reader)?, reader.text()?.to_owned());
                let count = reader.number()?;
                let places =
                    (0..count).map(|_| Some((reader.text()?.to_owned(), reader.number()? as u32)));
                break End::Panicked {
                    entry,
                    message,
                    places: places.collect::<Option<_>>()?,
                };
            }
            _ => return None,
        };
        statements.get(run.steps.len())?;
        run.steps.push(step);
    };
    run.at = run.steps.len();
    read_record(reader.bytes()?, layout, &mut run)?;
    Some(run)
}

pub(super) fn read_record(bytes: &[u8], layout: Layout, run: &mut Run) -> Option<()> {
    run.trace.hits.reserve(bytes.len() / 16);
    record::read(bytes, &mut Collector { run, layout }).ok()
}

struct Collector<'a> {
    run: &'a mut Run,
    layout: Layout,
}

impl Sink for Collector<'_> {
    fn hit(
        &mut self,
        record::Hit {
            site,
            count,
            distances,
            direct,
            ..
        }: record::Hit,
    ) {
        if site < self.layout.sites {
            self.run.trace.hits.push(Hit {
                site,
                count,
                distances,
                direct,
            });
        }
    }

    fn operands(&mut self, left: Operand<'_>, right: Operand<'_>) {
        self.run
            .trace
            .operands
            .push((constant(left), constant(right)));
    }

    fn infection(&mut self, mutant: u32, distance: f64) {
        if mutant < self.layout.mutants {
            self.run.trace.infections.push((mutant, distance));
        }
    }

    fn vector(&mut self, site: u32, values: u64) {
        if site < self.layout.sites {
            self.run.trace.vectors.push((site, values));
        }
    }

    fn path(&mut self, site: u32, id: u64) {
        if site < self.layout.sites {
            self.run.trace.paths.push((site, id));
        }
    }

    fn cost(&mut self, work: record::Cost) {
        let cost = &mut self.run.trace.cost;
        cost.iterations = work.iterations;
        cost.calls = work.calls;
        cost.statements = work.statements;
        cost.allocations = work.allocations;
    }

    fn end(&mut self, end: record::End) {
        self.run.last_site = end.last_site.filter(|site| *site < self.layout.sites);
        self.run.fuel = end.fuel_used;
    }
}

fn constant(operand: Operand<'_>) -> Constant {
    match operand {
        Operand::Integer(integer) => Constant::Integer(integer),
        Operand::Float(float) => Constant::Float(float),
        Operand::Char(character) => Constant::Char(character),
        Operand::Text(text) => Constant::Text(text.into()),
        Operand::Bytes(bytes) => Constant::Bytes(bytes.into()),
    }
}

#[cfg(test)]
mod fuzz;
