//! Finding the patch behind each compile error.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use suitesmith_core::sites::{FunctionId, MutantId};

use crate::patch::{Bytes, Patch, Plan, Risk};
use crate::render::Rendered;

/// A function that is blamed in more rounds than this loses a whole class of patches each round.
const FUNCTION_PATIENCE: u32 = 5;
/// The same for a file, counting all rounds.
const FILE_PATIENCE: u32 = 10;
/// The round in which everything goes.
const LAST_ROUND: u32 = 16;

/// Errors about moves and borrows, whose cause is the earlier use and not the primary span.
const BORROW_ERRORS: &[&str] = &["E0382", "E0499", "E0502", "E0503", "E0505", "E0506"];
/// A variable that may be uninitialised, because a switch hides that some code always runs.
const UNINITIALISED: &str = "E0381";

/// An error from rustc.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CompileError {
    /// Such as `E0502`.
    pub code: Option<String>,
    /// Where it points. The places that expanded a macro are further spans that are not primary.
    pub spans: Vec<ErrorSpan>,
}

/// A place that an error points to.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ErrorSpan {
    /// An index into the program's files.
    pub file: usize,
    /// Offsets into that file's rendered text.
    pub bytes: Range<usize>,
    /// Whether rustc marks it as primary.
    pub primary: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Blame {
    Mutant(MutantId),
    Patch(usize),
    Function(FunctionId),
    File(usize),
    Everything,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Retreat {
    rounds: u32,
    strikes: BTreeMap<FunctionId, u32>,
    /// The mutants whose own code rustc has refused.
    pub refused: BTreeSet<MutantId>,
}

impl Retreat {
    pub(crate) fn round(
        &mut self,
        plan: &mut Plan,
        rendered: &[Rendered],
        errors: &[CompileError],
    ) -> bool {
        if !plan.patches.iter().any(|patch| plan.is_live(patch)) {
            return false;
        }
        self.rounds += 1;
        if self.rounds >= LAST_ROUND {
            plan.patches
                .iter_mut()
                .for_each(|patch| patch.forms.clear());
            return true;
        }

        let inquiry = Inquiry::new(plan, rendered);
        let mut blamed: BTreeSet<_> = errors.iter().map(|error| inquiry.blame(error)).collect();
        // An error with no plain cause is often the echo of one that has.
        let is_exact = |blame: &Blame| matches!(blame, Blame::Mutant(_) | Blame::Patch(_));
        let functions: BTreeSet<_> = blamed
            .iter()
            .filter_map(|blame| function_of(plan, *blame))
            .collect();
        if blamed.iter().any(is_exact) {
            blamed.retain(is_exact);
            let no_echoes = errors
                .iter()
                .filter(|error| error.code.as_deref() == Some(UNINITIALISED));
            blamed.extend(no_echoes.map(|error| inquiry.blame(error)));
        } else if !functions.is_empty() {
            blamed.retain(|blame| matches!(blame, Blame::Function(_)));
        } else if blamed.is_empty() {
            blamed.insert(Blame::Everything);
        }
        for function in functions {
            let strikes = self.strikes.entry(function).or_default();
            *strikes += 1;
            if self.rounds > FILE_PATIENCE {
                blamed.insert(Blame::File(plan.extents[function as usize].0));
            } else if *strikes > FUNCTION_PATIENCE {
                blamed.insert(Blame::Function(function));
            }
        }

        for blame in blamed {
            match blame {
                Blame::Mutant(mutant) => {
                    plan.table.mutants[mutant as usize].viable = false;
                    self.refused.insert(mutant);
                }
                Blame::Patch(patch) => drop(plan.patches[patch].forms.remove(0)),
                Blame::Function(function) => weaken(plan, |patch| patch.function == function),
                Blame::File(file) => weaken(plan, |patch| patch.file == file),
                Blame::Everything => weaken(plan, |_| true),
            }
        }
        true
    }
}

fn function_of(plan: &Plan, blame: Blame) -> Option<FunctionId> {
    match blame {
        Blame::Mutant(mutant) => {
            Some(plan.table.sites[plan.table.mutants[mutant as usize].site as usize].function)
        }
        Blame::Patch(patch) => Some(plan.patches[patch].function),
        Blame::Function(function) => Some(function),
        Blame::File(_) | Blame::Everything => None,
    }
}

/// Removes the riskiest class of forms from some patches.
fn weaken(plan: &mut Plan, chosen: impl Fn(&Patch) -> bool) {
    let live = plan
        .patches
        .iter()
        .filter(|patch| chosen(patch) && plan.is_live(patch));
    if let Some(worst) = live.map(|patch| patch.forms[0].risk).max() {
        for patch in plan.patches.iter_mut().filter(|patch| chosen(patch)) {
            patch.forms.retain(|form| form.risk < worst);
        }
    }
}

struct Inquiry<'a> {
    plan: &'a Plan,
    rendered: &'a [Rendered],
    /// For each file, its live patches with the text from their first edit to their last.
    extents: Vec<BTreeMap<usize, Bytes>>,
}

impl<'a> Inquiry<'a> {
    fn new(plan: &'a Plan, rendered: &'a [Rendered]) -> Self {
        let extents = rendered.iter().map(|file| {
            let mut extents = BTreeMap::new();
            for insertion in &file.insertions {
                extents
                    .entry(insertion.patch)
                    .or_insert(insertion.bytes.clone())
                    .end = insertion.bytes.end;
            }
            extents
        });
        Self {
            plan,
            rendered,
            extents: extents.collect(),
        }
    }

    fn blame(&self, error: &CompileError) -> Blame {
        let code = error.code.as_deref().unwrap_or_default();
        let mut spans: Vec<_> = error
            .spans
            .iter()
            .filter(|span| span.file < self.rendered.len())
            .collect();
        // Of the others, the use that conflicts is nearer than the declaration.
        let primary = spans
            .iter()
            .find(|span| span.primary)
            .map_or(0, |span| span.bytes.start);
        let is_borrow = BORROW_ERRORS.contains(&code);
        spans.sort_by_key(|span| {
            (
                span.primary == is_borrow,
                is_borrow.then(|| span.bytes.start.abs_diff(primary)),
            )
        });
        let first =
            |find: &dyn Fn(&ErrorSpan) -> Option<Blame>| spans.iter().find_map(|span| find(span));
        let exact = || {
            first(&|span| {
                self.rendered[span.file]
                    .insertion_at(span.bytes.start)?
                    .mutant
                    .map(Blame::Mutant)
            })
            .or_else(|| first(&|span| self.author(span).filter(|_| span.primary).map(Blame::Patch)))
            .or_else(|| first(&|span| self.around(span).map(Blame::Patch)))
        };
        (code != UNINITIALISED)
            .then(exact)
            .flatten()
            .or_else(|| first(&|span| self.function(span).map(Blame::Function)))
            .or_else(|| {
                first(&|span| {
                    (!self.extents[span.file].is_empty()).then_some(Blame::File(span.file))
                })
            })
            .unwrap_or(Blame::Everything)
    }

    /// The patch that wrote the start of the span. The blocks that harmless patches put around
    /// bodies do not count.
    fn author(&self, span: &ErrorSpan) -> Option<usize> {
        let file = &self.rendered[span.file];
        let patch = file.insertion_at(span.bytes.start)?.patch;
        let opens_block = file.text.as_bytes()[span.bytes.start] == b'{' && span.bytes.len() > 1;
        (self.risk(patch) > Risk::None || !opens_block).then_some(patch)
    }

    /// The smallest risky patch that holds the span, or else the largest inside it.
    fn around(&self, span: &ErrorSpan) -> Option<usize> {
        let holds =
            |outer: &Bytes, inner: &Bytes| outer.start <= inner.start && inner.end <= outer.end;
        let risky = || {
            self.extents[span.file]
                .iter()
                .filter(|(patch, _)| self.risk(**patch) > Risk::None)
        };
        let outer = risky()
            .filter(|(_, extent)| holds(extent, &span.bytes))
            .min_by_key(|(_, extent)| extent.len());
        let inner = || {
            let inside = risky().filter(|(_, extent)| holds(&span.bytes, extent));
            inside.max_by_key(|(patch, extent)| (self.risk(**patch), extent.len()))
        };
        outer.or_else(inner).map(|(patch, _)| *patch)
    }

    /// The innermost function around the span that has anything to lose.
    fn function(&self, span: &ErrorSpan) -> Option<FunctionId> {
        let offset = self.rendered[span.file].original(span.bytes.start);
        let functions = self.extents[span.file]
            .keys()
            .map(|patch| self.plan.patches[*patch].function);
        let extent = |function: &FunctionId| &self.plan.extents[*function as usize].1;
        functions
            .filter(|function| extent(function).contains(&offset))
            .min_by_key(|function| extent(function).len())
    }

    fn risk(&self, patch: usize) -> Risk {
        self.plan.patches[patch].forms[0].risk
    }
}
