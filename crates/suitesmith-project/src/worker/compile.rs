//! Compiles the worker, without whatever the compiler refuses.

use std::collections::{BTreeMap, BTreeSet};

use suitesmith_core::api::{Form, TypeId};
use suitesmith_runtime::record::Layout;

use super::source;
use super::values::Part;
use crate::cargo::{Builder, Compiled, Guest, GuestKind, Launch, Swap, expansions, rendered};
use crate::error::Error;
use crate::files::write_atomically;
use crate::memo::Memo;
use crate::model::{Callee, Model, Role, Shape};

const WHAT: &str = "the worker";
const FILE: &str = "suitesmith_worker.rs";

/// On success `model` holds just what the worker can do. `complete` adds to it at first, and
/// whenever it has lost a call.
pub(crate) fn compile(
    model: &mut Model,
    layout: Layout,
    head: &str,
    builder: &Builder,
    swap: &Swap,
    memo: &Memo,
    complete: &mut dyn FnMut(&mut Model) -> Result<(), Error>,
) -> Result<Launch, Error> {
    let mut refused = BTreeSet::new();
    let mut has_lost_calls = true;
    loop {
        if has_lost_calls {
            complete(model)?;
        }
        let lines = source::write(model, layout, head, &refused);
        let source: String = lines.iter().flat_map(|(_, text)| [text, "\n"]).collect();
        let compiled = attempt(&source, builder, swap, memo)?;
        if let Some(launch) = compiled.launch {
            return Ok(launch);
        }
        let errors = compiled.diagnostics;
        let mut blamed: BTreeMap<Part, &str> = BTreeMap::new();
        for error in &errors {
            // An error in generic code points at its instantiation from a note.
            let notes = error.children.iter().flat_map(|note| &note.spans);
            let spans = error
                .spans
                .iter()
                .filter(|span| span.is_primary)
                .chain(notes)
                .flat_map(expansions);
            let ours = spans.filter(|span| span.file_name.ends_with(FILE));
            let line = ours
                .filter_map(|span| lines.get(span.line_start - 1)?.0)
                .next();
            blamed.extend(line.map(|line| (line, error.message.as_str())));
        }
        if blamed.keys().all(|line| refused.contains(line)) {
            return Err(Error::Compile {
                what: WHAT,
                output: rendered(&errors),
            });
        }
        tracing::info!(?blamed, "dropping what does not compile from the worker");
        let calls = |model: &Model| {
            model
                .operations
                .iter()
                .filter(|it| it.call.role != Role::Law)
                .count()
        };
        let before = calls(model);
        retreat(model, &blamed);
        has_lost_calls = calls(model) < before;
        refused.extend(
            blamed
                .into_keys()
                .filter(|line| !matches!(line, Part::Operation(_) | Part::Variant(..))),
        );
    }
}

fn attempt(source: &str, builder: &Builder, swap: &Swap, memo: &Memo) -> Result<Compiled, Error> {
    let key = [source, &swap.digest()];
    if let Some(compiled) = memo.get(&key) {
        return Ok(compiled);
    }
    let root = memo.folder(&key).join(FILE);
    write_atomically(&root, source)?;
    let guest = Guest {
        what: WHAT,
        root: &root,
        kind: GuestKind::Program,
        overlay: None,
    };
    let mut compiled = builder.guest(guest, Some(swap))?;
    // The worker gets no other variable, and these may hold secrets.
    if let Some(launch) = &mut compiled.launch {
        launch.variables = launch.library_path().collect();
    }
    memo.put(&key, &compiled)?;
    Ok(compiled)
}

fn retreat(model: &mut Model, blamed: &BTreeMap<Part, &str>) {
    let is_lost = |ty: TypeId| blamed.contains_key(&Part::Type(ty));
    for (id, ty) in (0..).zip(&mut model.types) {
        ty.storable &= !is_lost(id);
        ty.core.literal &= !blamed.contains_key(&Part::Literal(id));
        if is_lost(id) || ty.core.form.parts().into_iter().any(is_lost) {
            ty.shape = Shape::Opaque;
            ty.core.form = Form::Opaque;
            ty.core.literal = false;
        }
    }
    model.remove(|id, operation| {
        let types = operation
            .core
            .parameters
            .iter()
            .map(|it| it.ty)
            .chain(operation.core.result);
        let mut lines = types.map(Part::Type).chain([Part::Operation(id)]);
        lines
            .find_map(|line| blamed.get(&line))
            .map(|message| format!("our call does not compile: {message}"))
    });
    for part in blamed.keys().rev() {
        if let Part::Variant(ty, position) = *part {
            remove_variant(model, ty, position);
        }
    }
}

/// rustdoc shows a variant that is there only under `cfg(doc)`.
fn remove_variant(model: &mut Model, id: TypeId, position: u32) {
    let ty = &mut model.types[id as usize];
    if let (Shape::Variants(all), Form::Variants(forms)) = (&mut ty.shape, &mut ty.core.form) {
        all.remove(position as usize);
        forms.remove(position as usize);
    }
    let takes_it = |it: &Callee| it.core.parameters.first().is_some_and(|it| it.ty == id);
    model
        .remove(|_, it| (takes_it(it) && it.call.role == Role::Unwrap(position)).then(String::new));
    for operation in model.operations.iter_mut().filter(|it| takes_it(it)) {
        if let Role::Unwrap(later) = &mut operation.call.role {
            *later -= u32::from(*later > position);
        }
    }
}
