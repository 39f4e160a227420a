//! A package's code with probes and mutants.

use std::collections::BTreeSet;

use suitesmith_core::sites::{Operator, Unmeasured};
use suitesmith_instrument::{
    CompileError, Definition, ErrorSpan, InstrumentedCrate, Options, outline, published,
};
use suitesmith_runtime::record::Layout;

use crate::cargo::{Diagnostic, Flavour, Package, Survey, expansions};
use crate::error::Error;
use crate::sources::Sources;

#[derive(Debug)]
pub(crate) struct Instrumented {
    /// The name of its package.
    pub name: String,
    pub survey: Survey,
    pub sources: Sources,
    pub program: InstrumentedCrate,
    /// How many sites and mutants come before its own in a trace.
    pub offset: Layout,
}

/// What goes into the code.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Contents<'a> {
    pub operators: &'a [Operator],
    pub offset: Layout,
    /// See [`Options::initialisers`].
    pub initialisers: bool,
    /// Whether another crate can name each of its items.
    pub is_published: bool,
}

impl Instrumented {
    /// Instruments every file that went into the code, with one site table.
    pub fn new(package: &Package, survey: Survey, contents: Contents<'_>) -> Result<Self, Error> {
        let mut sources = Sources::read(package, &survey)?;
        let options = Options::new(survey.edition, &survey.cfg);
        for file in sources.files.iter_mut().filter(|_| contents.is_published) {
            file.text = published(&file.text, &options)?;
        }
        let options = options
            .roots(sources.roots.iter().cloned())
            .mutants(!contents.operators.is_empty())
            .operators(contents.operators)
            .numbered_from(contents.offset.sites, contents.offset.mutants)
            .initialisers(contents.initialisers);
        Ok(Self {
            name: package.name().to_owned(),
            program: InstrumentedCrate::new(sources.files.clone(), &options)?,
            offset: contents.offset,
            survey,
            sources,
        })
    }

    /// Its name, and the text of each of its files in a flavour.
    pub fn texts(&self, flavour: Flavour) -> (&str, Vec<String>) {
        let texts = match flavour.has_probes() {
            true => self.program.render(),
            false => Vec::from_iter(self.sources.files.iter().map(|it| it.text.clone())),
        };
        (&self.name, texts)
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

    /// The shape of a trace that ends with its sites and mutants.
    pub fn layout(&self) -> Layout {
        let table = self.program.table();
        Layout {
            sites: self.offset.sites + table.sites.len() as u32,
            mutants: self.offset.mutants + table.mutants.len() as u32,
        }
    }

    /// An error, with those of its spans that lie in these files.
    pub fn place(&self, error: &Diagnostic) -> CompileError {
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
