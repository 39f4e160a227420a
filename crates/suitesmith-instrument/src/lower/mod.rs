//! From source text to the typed IR of `suitesmith-symbolic`.
//!
//! The code is known to compile, so nothing here checks it. What cannot be resolved or typed
//! becomes an unsupported expression, which ends only the paths that reach it.

mod body;
mod constants;
mod declarations;
mod inference;
mod names;
mod types;

use std::collections::BTreeMap;
use std::{panic, thread};

use suitesmith_core::sites::{SiteId, SiteKind, SiteTable, Span};
use suitesmith_symbolic::ir::{self, Expr, Function, Kind, Obstacle};

use self::declarations::Crate;
use crate::syntax::{self, Source, nesting};
use crate::{Error, Options, SourceFile};

/// Lowers every function of a crate for symbolic execution.
///
/// `table` is what [`InstrumentedCrate::new`](crate::InstrumentedCrate::new) makes of the same files and options. The
/// functions and conditions of the result have the ids that they have there.
///
/// ```
/// use suitesmith_instrument::{Options, InstrumentedCrate, SourceFile, lower};
///
/// let text = "fn half(n: u8) -> u8 { n / 2 } fn trim(s: &str) -> &str { s.trim() }";
/// let files = vec![SourceFile { path: "src/lib.rs".into(), text: text.into() }];
/// let options = Options::new(2024, "");
/// let program = lower(&files, &options, InstrumentedCrate::new(files.clone(), &options)?.table())?;
/// assert_eq!(program.obstacle(0), None);
/// assert_eq!(program.obstacle(1).unwrap().reason, "the method `trim`");
/// # Ok::<(), suitesmith_instrument::Error>(())
/// ```
pub fn lower(
    files: &[SourceFile],
    options: &Options,
    table: &SiteTable,
) -> Result<ir::Program, Error> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(nesting::STACK_BYTES);
        let thread = builder.spawn_scoped(scope, || lower_here(files, options, table));
        thread
            .map_err(Error::Thread)?
            .join()
            .unwrap_or_else(|it| panic::resume_unwind(it))
    })
}

fn lower_here(
    files: &[SourceFile],
    options: &Options,
    table: &SiteTable,
) -> Result<ir::Program, Error> {
    let sources = files
        .iter()
        .enumerate()
        .map(|(index, file)| Source::new(index, &file.text));
    let sources: Vec<_> = sources.collect();
    let mut trees = Vec::new();
    for (file, source) in files.iter().zip(&sources) {
        let path = file.path.clone();
        trees.push(
            syntax::parse(source, options.edition, &options.cfg)
                .map_err(|line| Error::TooDeep { path, line })?,
        );
    }
    let declared = Crate::new(files, &sources, &trees, table);

    let sites = (0..)
        .zip(&table.sites)
        .filter(|(_, site)| site.kind == SiteKind::Condition);
    let conditions: BTreeMap<Span, SiteId> = sites.map(|(id, site)| (site.span, id)).collect();
    let mut functions: Vec<_> = table
        .functions
        .iter()
        .map(|it| unreached(it.span))
        .collect();
    for declaration in &declared.declarations {
        let function = body::lower(&declared, declaration, &conditions, options);
        match functions.get_mut(declaration.id as usize) {
            Some(place) => *place = function,
            None => functions.push(function),
        }
    }
    Ok(ir::Program::new(functions, table))
}

/// A function that has probes, but is not found by following modules from the root.
fn unreached(span: Span) -> Function {
    let reason = "code that a macro brings in".to_owned();
    let mut function = Function::new(Expr {
        kind: Kind::Unsupported(reason.clone()),
        ty: 0,
        span,
    });
    function.obstacle = Some(Obstacle { span, reason });
    function
}
