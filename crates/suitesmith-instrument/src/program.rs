use std::collections::BTreeSet;
use std::{io, panic, thread};

use suitesmith_core::Constant;
use suitesmith_core::sites::{FunctionId, MutantId, Omission, SiteTable, Span, Unmeasured};

use crate::body::Context;
use crate::compile_time::Calls;
use crate::items::Items;
use crate::patch::Plan;
use crate::retreat::{CompileError, Retreat};
use crate::survey::{Modules, Survey};
use crate::syntax::{self, Source, nesting};
use crate::{Options, Rendered, SourceFile, omissions, render, skips};

/// Syntax trees take up to a few hundred times the memory of their text.
const MAX_FILE_BYTES: usize = 8 << 20;
const MAX_CRATE_BYTES: usize = 32 << 20;

/// Why a crate cannot be instrumented.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The source is nested past the limit.
    #[error(
        "{path}:{line}: nested too deeply to instrument (the limits are {} brackets, and {} tokens in one chain)",
        nesting::MAX_BRACKETS,
        nesting::MAX_CHAIN
    )]
    TooDeep {
        /// The file.
        path: String,
        /// Where the limit was passed.
        line: usize,
    },
    /// A file, or the crate as a whole, is larger than the limit.
    #[error(
        "{path}: too much source to instrument (the limits are {} MiB in a file, and {} MiB in a crate)",
        MAX_FILE_BYTES >> 20,
        MAX_CRATE_BYTES >> 20
    )]
    TooLarge {
        /// The largest file.
        path: String,
    },
    /// The parser's thread did not start.
    #[error("cannot start a thread to parse on")]
    Thread(#[source] io::Error),
}

/// A crate with its probes and mutants.
#[derive(Debug, Clone)]
pub struct InstrumentedCrate {
    files: Vec<SourceFile>,
    plan: Plan,
    retreat: Retreat,
    constants: Vec<Constant>,
    /// In the order of their files and lines.
    placed: Vec<((u32, u32), Constant)>,
    examples: Vec<Constant>,
    snippets: Vec<Constant>,
    has_unsafe: bool,
    reaches_io: Vec<bool>,
    unmeasured: Vec<Unmeasured>,
    exclusions: Vec<(Span, String)>,
}

impl InstrumentedCrate {
    /// Instruments every file that is compiled into a crate, of which the first is the root.
    ///
    /// What stays as it is, such as an item that does not parse, is [listed](Self::unmeasured).
    pub fn new(files: Vec<SourceFile>, options: &Options) -> Result<Self, Error> {
        let total: usize = files.iter().map(|file| file.text.len()).sum();
        if let Some(largest) = files.iter().max_by_key(|file| file.text.len())
            && (largest.text.len() > MAX_FILE_BYTES || total > MAX_CRATE_BYTES)
        {
            let path = largest.path.clone();
            return Err(Error::TooLarge { path });
        }
        on_large_stack(|| Self::analyse(files, options))?
    }

    fn analyse(files: Vec<SourceFile>, options: &Options) -> Result<Self, Error> {
        let paths = Vec::from_iter(files.iter().map(|file| file.path.clone()));
        let sources = files.iter().enumerate();
        let sources = Vec::from_iter(sources.map(|(index, file)| Source::new(index, &file.text)));
        let (mut survey, mut modules) = (Survey::new(&options.cfg), Modules::new(&paths));
        let (mut trees, mut skips) = (Vec::new(), vec![Vec::new(); files.len()]);
        for (source, path) in sources.iter().zip(&paths) {
            let too_deep = |line| Error::TooDeep {
                path: path.clone(),
                line,
            };
            if let Some(tree) =
                syntax::parse(source, options.edition, &options.cfg).map_err(too_deep)?
            {
                survey.add(source.file, path, &tree);
                modules.add(source, &tree);
                skips[source.file] = skips::in_file(source, &options.cfg, &tree);
                trees.push((source, path, tree));
            }
        }
        skips::inherit(&mut skips, &modules, &sources);

        let mut plan = Plan::default();
        plan.table.files.clone_from(&paths);
        let (facts, declared) = (survey.facts(), modules.declared());
        let (mut names, mut unmeasured) = (Vec::new(), Vec::new());
        for (source, path, tree) in &trees {
            let file = source.file;
            if !modules.is_text(file) {
                let context = Context::new(source, options, &facts, &skips[file]);
                let first = plan.extents.len();
                Items::new(context.clone(), &mut plan, &mut names).file(tree);
                let measured = plan.extents[first..]
                    .iter()
                    .map(|(_, it)| it.start)
                    .collect();
                unmeasured.extend(omissions::in_file(&context, path, tree, &measured));
            } else if file == 0 || declared.contains(&file) || options.roots.contains(path) {
                let reason = Omission::IncludedAsText;
                unmeasured.push(Unmeasured::new(path, 1, "the whole file", reason));
            }
        }
        let exclusions = sources.iter().zip(&skips).flat_map(|(source, skips)| {
            let skips = skips.iter();
            skips.filter_map(|skip| Some((source.span(&skip.bytes), skip.pattern.clone()?)))
        });
        let exclusions = exclusions.collect();
        plan.update_table();

        let mut placed = std::mem::take(&mut survey.constants.placed);
        placed.sort_by_key(|(place, _)| *place);
        let io = survey.names.reaching_io();
        Ok(Self {
            reaches_io: names
                .iter()
                .map(|name| io.contains(name.as_str()))
                .collect(),
            placed,
            snippets: std::mem::take(&mut survey.examples.snippets).into_vec(),
            constants: survey.constants.into_vec(),
            examples: survey.examples.into_vec(),
            has_unsafe: survey.has_unsafe,
            unmeasured,
            exclusions,
            retreat: Retreat::default(),
            plan,
            files,
        })
    }

    /// The sites and mutants. A retreat changes only which are `probed` and `viable`.
    pub fn table(&self) -> &SiteTable {
        &self.plan.table
    }

    /// The code that has no probes or no mutants, as things stand, in the order of the source.
    pub fn unmeasured(&self) -> Vec<Unmeasured> {
        let table = self.table();
        let lost = table.sites.iter().filter(|site| !site.probed);
        let withdrawn = BTreeSet::from_iter(lost.map(|site| site.function))
            .into_iter()
            .map(|id| {
                let function = &table.functions[id as usize];
                let (file, line) = (
                    &table.files[function.span.file as usize],
                    function.span.start.line,
                );
                Unmeasured::new(file, line, &function.name, Omission::Withdrawn)
            });
        let all = BTreeSet::from_iter(self.unmeasured.iter().cloned().chain(withdrawn));
        all.into_iter().collect()
    }

    /// Whether rustc refused the mutant itself. Another one that is not viable could not be put
    /// beside the original code, and may well compile as an edit.
    pub fn is_refused(&self, mutant: MutantId) -> bool {
        self.retreat.refused.contains(&mutant)
    }

    /// The pattern of each `#[mutants::exclude_re]`, with the code that it encloses.
    pub fn exclusions(&self) -> &[(Span, String)] {
        &self.exclusions
    }

    /// The `const fn`s and macros that a constant may use, in the program or in the texts of its
    /// `tests`. An edit of one changes that constant, and a switched mutant does not.
    pub fn compile_time_functions(&self, tests: &[&str]) -> Result<BTreeSet<FunctionId>, Error> {
        let functions = (0..).zip(&self.table().functions).zip(&self.plan.extents);
        let candidates = functions.filter(|((_, function), (file, bytes))| {
            function.is_macro || self.files[*file].text[bytes.clone()].starts_with("const")
        });
        let candidates = Vec::from_iter(candidates.map(|((id, it), _)| (id, it.name.as_str())));
        let own = self.files.iter().map(|file| file.text.as_str());
        let texts = BTreeSet::from_iter(own.chain(tests.iter().copied()));
        let reached = on_large_stack(|| {
            let mut calls = Calls::default();
            for text in texts.iter().filter(|_| !candidates.is_empty()) {
                calls.read(text);
            }
            calls.reached(&candidates.iter().map(|(_, name)| *name).collect())
        })?;
        let reached = candidates.iter().filter(|(_, name)| reached.contains(name));
        Ok(reached.map(|(id, _)| *id).collect())
    }

    /// The instrumented text of each file. Every line keeps its number.
    pub fn render(&self) -> Vec<String> {
        let files = self.render_mapped().into_iter();
        files.map(|file| file.text).collect()
    }

    /// As [`render`](Self::render), with where each byte came from.
    pub fn render_mapped(&self) -> Vec<Rendered> {
        render::render(&self.files, &self.plan)
    }

    /// Weakens or removes whatever caused `errors`, which rustc gave for the last
    /// [`render`](Self::render). Returns false only if there was nothing left to remove.
    ///
    /// Errors that persist cost their whole function, then their file, then the crate, so at most
    /// 16 calls return true.
    pub fn retreat(&mut self, errors: &[CompileError]) -> bool {
        let rendered = self.render_mapped();
        let changed = self.retreat.round(&mut self.plan, &rendered, errors);
        self.plan.update_table();
        changed
    }

    /// The distinct literals in the code, and the fixed pieces of its format strings. Those of
    /// tests and of panic messages are left out.
    pub fn constants(&self) -> &[Constant] {
        &self.constants
    }

    /// The distinct literals in the code blocks of doc comments.
    pub fn examples(&self) -> &[Constant] {
        &self.examples
    }

    /// The code spans of doc comments, and their blocks of other languages. A parser's docs show
    /// its syntax in these.
    pub fn snippets(&self) -> &[Constant] {
        &self.snippets
    }

    /// The literals of a span's lines, and a few before and after them in its file.
    pub fn constants_near(&self, span: Span) -> impl Iterator<Item = &Constant> {
        const BEFORE: usize = 2;
        const AFTER: usize = 4;
        let at = |line: u32| self.placed.partition_point(|it| it.0 < (span.file, line));
        let lines = at(span.start.line).saturating_sub(BEFORE)..at(span.end.line + 1) + AFTER;
        let near = self.placed.iter().take(lines.end).skip(lines.start);
        near.filter(move |it| it.0.0 == span.file).map(|it| &it.1)
    }

    /// Whether the word `unsafe` occurs outside tests.
    pub fn has_unsafe(&self) -> bool {
        self.has_unsafe
    }

    /// Whether a function may reach files, processes, the network or foreign code.
    ///
    /// It follows names, so it errs towards yes within the crate, and cannot see what a dependency
    /// does.
    pub fn reaches_io(&self, function: FunctionId) -> bool {
        self.reaches_io
            .get(function as usize)
            .copied()
            .unwrap_or(true)
    }
}

/// A thread of its own has a known stack, and frees the parser's table of spans as it ends.
pub(crate) fn on_large_stack<T: Send>(parse: impl FnOnce() -> T + Send) -> Result<T, Error> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(nesting::STACK_BYTES);
        let thread = builder.spawn_scoped(scope, parse).map_err(Error::Thread)?;
        Ok(thread.join().unwrap_or_else(|it| panic::resume_unwind(it)))
    })
}
