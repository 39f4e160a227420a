//! A finished suite, and the file that it goes to.

mod cap;
mod destination;
pub(crate) mod header;
mod module;
mod source;

use std::path::PathBuf;

use suitesmith_core::sequence::Test;
use suitesmith_core::trace::Trace;

pub use destination::Destination;
pub use module::TestModule;
pub use source::Source;
pub(crate) use source::formatted;

use crate::case::{Finding, Likelihood, MAX_MERGED, TestCase, TestFile};
use crate::declaration::Host;
use crate::error::Error;
use crate::subject::{Skipped, Subject};
use crate::verification;
use crate::writer::Listing;

/// Minimised tests with their assertions.
#[derive(Debug, Clone)]
pub struct Suite<'a> {
    subject: &'a Subject,
    file: TestFile,
    dropped: Vec<Skipped>,
    /// The folder of the integration tests, unless their file declares the factories already.
    folder: Option<PathBuf>,
}

impl<'a> Suite<'a> {
    pub(crate) fn new(subject: &'a Subject, cases: Vec<TestCase>, dropped: Vec<Skipped>) -> Self {
        let file = TestFile::new(cases);
        Self {
            subject,
            file,
            dropped,
            folder: Some(subject.package.root().join("tests")),
        }
    }

    /// How many functions it has, but for those of findings.
    pub(crate) fn tests(&self) -> usize {
        let functions = Listing::new(self.subject, &self.file).functions.into_iter();
        functions
            .filter(|it| self.file.cases[it.cases[0]].finding().is_none())
            .count()
    }

    /// Lets as few cases share a function as `most` functions allow, since sharing blurs a spectrum.
    pub(crate) fn spread(&mut self, most: usize) {
        self.file.merged = 1;
        while self.file.merged < MAX_MERGED && self.tests() > most {
            self.file.merged += 1;
        }
    }

    /// Each passing case as the search knows it, with what it did.
    pub fn cases(&self) -> impl Iterator<Item = (&Test, &Trace)> {
        let passing = self.file.cases.iter().filter(|it| it.finding().is_none());
        passing.map(|case| (&case.test, &case.run.trace))
    }

    /// Compiles the suite against the untouched crate, and runs each test alone and all of them
    /// shuffled and in parallel. Assertions and tests that fail go, as do findings that do not.
    /// Tests that need a feature or a debug build get that `#[cfg]`. Gives how many cases went.
    pub fn verify(&mut self) -> Result<usize, Error> {
        let before = self.file.cases.len();
        self.dropped
            .extend(verification::verify(self.subject, &mut self.file)?);
        Ok(before - self.file.cases.len())
    }

    /// Takes out the breaches of laws that are unlikely to be bugs, and gives how many there were.
    pub fn remove_unlikely_breaches(&mut self) -> usize {
        let is_one = |it: &Finding| it.law.is_some() && it.likelihood == Likelihood::Low;
        self.file
            .cases
            .extract_if(.., |it| it.finding().is_some_and(is_one))
            .count()
    }

    /// Drops the least useful tests until no more than `most` are left, beside those of findings.
    /// Gives how many went.
    pub fn cap(&mut self, most: usize) -> usize {
        let before = self.tests();
        // Those that are left may share their functions in other ways.
        while self.tests() > most {
            for position in cap::least_useful(self.subject, &self.file, most)
                .into_iter()
                .rev()
            {
                self.file.cases.remove(position);
            }
        }
        before - self.tests()
    }

    /// Keeps only the passing tests whose traces are wanted.
    #[doc(hidden)]
    pub fn retain(&mut self, is_wanted: impl Fn(&Trace) -> bool) {
        self.file
            .cases
            .retain(|it| it.finding().is_none() && is_wanted(&it.run.trace));
    }

    /// What was flaky, and what [`Self::verify`] took out: the function that each test was of, and why it went.
    pub fn dropped(&self) -> &[Skipped] {
        &self.dropped
    }

    /// The source of the integration tests, in the package's own format if rustfmt is installed.
    pub fn source(&self) -> Source {
        Source::outside(self.subject, &self.file, self.folder.as_deref())
    }

    /// The tests that stand inside the crate.
    #[doc(hidden)]
    pub fn modules(&self) -> Vec<TestModule> {
        let listing = Listing::new(self.subject, &self.file);
        let mut hosts = Host::all(self.subject);
        // Tests from an earlier run are replaced, even by none.
        hosts
            .retain(|it| listing.files.contains_key(&Some(it.module.clone())) || it.tests.exists());
        let module = |host: Host| {
            let home = Some(host.module.clone());
            TestModule::new(
                host,
                Source::new(self.subject, &self.file, &listing, &home, ""),
            )
        };
        hosts.into_iter().map(module).collect()
    }
}
