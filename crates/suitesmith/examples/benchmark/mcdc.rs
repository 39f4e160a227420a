//! Does `symbolic-mcdc` find every feasible pair? The answer comes from running the compiled code
//! on all inputs, or where integers are wide, on one from each side of every constant.

use std::collections::BTreeSet;
use std::time::Duration;

use suitesmith::core::Executor;
use suitesmith::core::api::{Api, Form, OperationId, TypeId};
use suitesmith::core::sequence::{Statement, Test, Value};
use suitesmith::core::sites::SiteKind;
use suitesmith::core::trace::Ending;
use suitesmith::fitness::Tally;
use suitesmith::generate::{Effort, Generator, Method};
use suitesmith::project::{Channels, Package, Scope, Subject, Workers};
use suitesmith::solve::Symbolic;
use suitesmith::symbolic::{Aim, Solver};

use crate::Result;
use crate::reactive::System;

const MAX_INPUTS: usize = 1 << 17;

pub fn run(package: &Package, systems: &[System]) -> Result {
    let mut scope = Scope::default();
    scope.operators.clear();
    let subject = Subject::build(package, &scope)?;
    let (table, effort) = (subject.table(), Effort::Time(Duration::from_secs(600)));
    let symbolic = Symbolic::new(&subject, Solver::z3()?)?;
    let generator = Generator::new(&subject)
        .effort(effort)
        .hunting(0.0)
        .criteria(&Method::SymbolicMcDc.criteria(&[]));
    let generated = generator
        .algorithm(symbolic.algorithm(Aim::McDc, effort))
        .run()?;
    let (tests, time, report) = (
        generated.suite.cases().count(),
        generated.search_time,
        symbolic.report(),
    );
    println!(
        "symbolic-mcdc: {tests} tests, {} queries, {} undecided, {time:.1?}",
        report.queries, report.undecided
    );

    let mut workers = Workers::new(&subject, Channels::DISTANCES | Channels::VECTORS, false);
    let (mut written, mut listed) = (Tally::new(table), Tally::new(table));
    let cases = Vec::from_iter(generated.suite.cases().map(|(test, _)| test));
    workers
        .execute(&cases)?
        .iter()
        .for_each(|trace| written.add(trace));
    let (mut functions, mut inputs) = (BTreeSet::new(), 0);
    for id in 0..subject.api().operations().len() as OperationId {
        let Some(function) = subject.function(id) else {
            continue;
        };
        let name = &table.functions[function as usize].name;
        let system = systems
            .iter()
            .find(|it| *name == format!("{}::step", it.name));
        let Some(tests) = all_calls(subject.api(), id, system) else {
            continue;
        };
        for batch in tests.chunks(4096) {
            let traces = workers.execute(&Vec::from_iter(batch))?;
            traces
                .iter()
                .filter(|it| it.ending != Ending::Failed)
                .for_each(|trace| listed.add(trace));
        }
        functions.insert(function);
        inputs += tests.len();
    }

    let conditions = (0..)
        .zip(&table.sites)
        .filter(|(_, site)| site.kind == SiteKind::Condition);
    let (checked, others): (Vec<_>, Vec<_>) =
        conditions.partition(|(_, it)| functions.contains(&it.function));
    let (infeasible, unpaired) = (
        BTreeSet::from_iter(listed.unpaired()),
        BTreeSet::from_iter(written.unpaired()),
    );
    let feasible = checked
        .iter()
        .filter(|(id, _)| !infeasible.contains(id))
        .count();
    let found = checked
        .iter()
        .filter(|(id, _)| !unpaired.contains(id))
        .count();
    println!(
        "{} functions enumerated, on {inputs} inputs",
        functions.len()
    );
    println!(
        "{} conditions there, {feasible} with a feasible pair, {found} paired",
        checked.len()
    );
    let found = others
        .iter()
        .filter(|(id, _)| !unpaired.contains(id))
        .count();
    println!("{} conditions elsewhere, {found} paired", others.len());
    let wrong = checked
        .iter()
        .filter(|(id, _)| infeasible.contains(id) != unpaired.contains(id));
    match Vec::from_iter(
        wrong.map(|(_, site)| (&table.files[site.span.file as usize], site.span.start)),
    ) {
        wrong if wrong.is_empty() => Ok(()),
        wrong => Err(format!("the solver and the enumeration differ at {wrong:?}").into()),
    }
}

fn all_calls(api: &Api, id: OperationId, system: Option<&System>) -> Option<Vec<Test>> {
    let parameters = api.operations()[id as usize].parameters.iter();
    let types: Vec<_> = parameters
        .map(|it| {
            api.types()[it.ty as usize]
                .referent
                .map_or(it.ty, |to| to.ty)
        })
        .collect();
    let call = |arguments: Vec<Value>| {
        let literals = types
            .iter()
            .zip(arguments)
            .map(|(ty, value)| Statement::Primitive(*ty, value));
        Vec::from_iter(literals.chain([Statement::apply(id, 0..types.len() as u8)])).into()
    };
    Some(
        combinations(api, &types, system)?
            .into_iter()
            .map(call)
            .collect(),
    )
}

fn combinations(api: &Api, types: &[TypeId], system: Option<&System>) -> Option<Vec<Vec<Value>>> {
    types.iter().try_fold(vec![Vec::new()], |rows, ty| {
        let values = values(api, *ty, system).filter(|it| it.len() * rows.len() <= MAX_INPUTS)?;
        let longer = |row: &Vec<Value>| {
            Vec::from_iter(
                values
                    .iter()
                    .map(|it| [row.as_slice(), std::slice::from_ref(it)].concat()),
            )
        };
        Some(rows.iter().flat_map(longer).collect())
    })
}

fn values(api: &Api, ty: TypeId, system: Option<&System>) -> Option<Vec<Value>> {
    Some(match (&api.types()[ty as usize].form, system) {
        (Form::Bool, _) => vec![Value::Bool(false), Value::Bool(true)],
        (&Form::Integer { min, max }, Some(system)) if max - min > 255 => {
            let near = system
                .constants
                .iter()
                .flat_map(|it| it - 1..=it + 1)
                .chain([min, max]);
            BTreeSet::from_iter(near)
                .range(min..=max)
                .copied()
                .map(Value::Integer)
                .collect()
        }
        (&Form::Integer { min, max }, _) if max - min < MAX_INPUTS as i128 => {
            (min..=max).map(Value::Integer).collect()
        }
        (Form::Variants(variants), _) => {
            let mut all = Vec::new();
            for (position, fields) in (0..).zip(variants) {
                all.extend(
                    combinations(api, fields, system)?
                        .into_iter()
                        .map(|it| Value::Variant(position, it.into())),
                );
            }
            all
        }
        _ => return None,
    })
}
