//! A package's code with probes and mutants, and its build.

use std::collections::BTreeSet;
use std::path::PathBuf;

use suitesmith_core::sites::{Operator, Unmeasured};
use suitesmith_instrument::{
    CompileError, Definition, ErrorSpan, InstrumentedCrate, Options, outline, published,
};
use suitesmith_runtime::record::Layout;

use crate::cargo::{
    Builder, Code, Diagnostic, Flavour, Output, Overlay, Survey, Swap, expansions, rendered,
};
use crate::error::Error;
use crate::memo::Memo;
use crate::sources::Sources;

const WHAT: &str = "the instrumented code";

#[derive(Debug)]
pub(crate) struct Instrumented {
    pub survey: Survey,
    pub sources: Sources,
    pub program: InstrumentedCrate,
}

impl Instrumented {
    /// Builds the code as it is, and instruments every file that went into it, with one site table
    /// and the mutants of `operators`.
    pub fn new(builder: &Builder, code: Code, operators: &[Operator]) -> Result<Self, Error> {
        let survey = builder.survey(code)?;
        let sources = Sources::read(&builder.package, &survey)?;
        Self::of(survey, sources, operators)
    }

    /// The same, and another crate can name each of its items.
    pub fn published(builder: &Builder, operators: &[Operator]) -> Result<Self, Error> {
        let survey = builder.survey(Code::Library)?;
        let mut sources = Sources::read(&builder.package, &survey)?;
        for file in &mut sources.files {
            file.text = published(&file.text, &Options::new(survey.edition, &survey.cfg))?;
        }
        Self::of(survey, sources, operators)
    }

    fn of(survey: Survey, sources: Sources, operators: &[Operator]) -> Result<Self, Error> {
        let options = Options::new(survey.edition, &survey.cfg)
            .roots(sources.roots.iter().cloned())
            .mutants(!operators.is_empty())
            .operators(operators);
        Ok(Self {
            program: InstrumentedCrate::new(sources.files.clone(), &options)?,
            survey,
            sources,
        })
    }

    /// Has the builder compile a flavour from our sources. Its code takes `home` for its folder.
    pub fn swap(
        &self,
        builder: &Builder,
        flavour: Flavour,
        home: Option<PathBuf>,
    ) -> Result<Swap, Error> {
        let sources = &self.sources;
        let overlay = Overlay::new(&builder.package, &sources.paths, &sources.others)?;
        let mut swap = builder.swap(&self.survey, flavour, overlay, home)?;
        swap.write(&self.texts(flavour))?;
        Ok(swap)
    }

    fn texts(&self, flavour: Flavour) -> Vec<String> {
        match flavour {
            Flavour::Unprobed | Flavour::GenerateWithoutProbes => self
                .sources
                .files
                .iter()
                .map(|it| it.text.clone())
                .collect(),
            _ => self.program.render(),
        }
    }

    /// Builds the code, and starts again with fewer probes while that fails.
    pub fn compile(
        &mut self,
        builder: &Builder,
        code: Code,
        swap: &mut Swap,
        memo: &Memo,
    ) -> Result<(), Error> {
        loop {
            // To repeat a build that failed would also spoil the one that then passed.
            let key = swap.digest();
            let errors = match memo.get(&[&key]) {
                Some(errors) => errors,
                None => {
                    let output = builder.code(code, Some(swap))?;
                    if output.is_success {
                        return Ok(());
                    }
                    let errors = errors_in_source(&output)?;
                    memo.put(&[&key], &errors)?;
                    errors
                }
            };
            self.retreat(swap, &errors)?;
        }
    }

    /// Removes the probes and mutants that caused the errors.
    pub fn retreat(&mut self, swap: &mut Swap, errors: &[Diagnostic]) -> Result<(), Error> {
        let placed = errors.iter().filter(|error| !error.spans.is_empty());
        let placed: Vec<_> = placed.map(|error| self.place(error)).collect();
        tracing::info!(
            "withdrawing probes or mutants, because of:\n{}",
            rendered(errors)
        );
        if !self.program.retreat(&placed) {
            return Err(Error::Compile {
                what: WHAT,
                output: rendered(errors),
            });
        }
        swap.write(&self.texts(swap.flavour))
    }

    /// The code that counts in no figure, in the order of the files' names.
    pub fn unmeasured(&self) -> Vec<Unmeasured> {
        let files = self.sources.unmeasured.iter().cloned();
        let all = BTreeSet::from_iter(files.chain(self.program.unmeasured()));
        all.into_iter().collect()
    }

    /// The definitions of each file.
    pub fn outlines(&self) -> Result<Vec<Vec<Definition>>, Error> {
        let options = Options::new(self.survey.edition, &self.survey.cfg);
        let files = self.sources.files.iter();
        Ok(files
            .map(|it| outline(&it.text, &options))
            .collect::<Result<_, _>>()?)
    }

    /// The shape of its traces.
    pub fn layout(&self) -> Layout {
        let table = self.program.table();
        Layout {
            sites: table.sites.len() as u32,
            mutants: table.mutants.len() as u32,
        }
    }

    fn place(&self, error: &Diagnostic) -> CompileError {
        let mut spans = Vec::new();
        for own in &error.spans {
            for (depth, span) in expansions(own).enumerate() {
                spans.extend(
                    self.sources
                        .position(&span.file_name)
                        .map(|file| ErrorSpan {
                            file,
                            bytes: span.byte_start as usize..span.byte_end as usize,
                            primary: depth == 0 && own.is_primary,
                        }),
                );
            }
        }
        CompileError {
            code: error.code.as_ref().map(|it| it.code.clone()),
            spans,
        }
    }
}

/// The errors of a failed build, if a retreat could mend them.
pub(crate) fn errors_in_source(output: &Output) -> Result<Vec<Diagnostic>, Error> {
    if output.blames_source() {
        return Ok(output.errors());
    }
    Err(Error::Compile {
        what: WHAT,
        output: output.complaint(),
    })
}
