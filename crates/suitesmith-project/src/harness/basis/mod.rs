//! What the result of a test rests on, as digests that change whenever that may.
//!
//! Probes tell which functions a run entered. Code without probes is followed by names, which errs
//! towards too much. All else, such as types, constants and dependencies, counts for every run.

mod code;
mod files;
mod ground;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use suitesmith_core::sites::MutantId;

use self::code::{Code, FileId};
pub use self::files::content_of;
use super::{Harness, Run, TestId};
use crate::Error;
use crate::files::digest;

/// The digests of one package's mutants and of the tests that judge it.
#[derive(Debug)]
pub struct Basis {
    tests: Vec<String>,
    mutants: Vec<String>,
    functions: Vec<String>,
    /// For each site of any package, the position of the function that holds it.
    owners: Vec<Option<usize>>,
    whole: String,
}

impl Basis {
    /// The digest of a test: its own code, and all that counts for every run of its executable.
    pub fn test(&self, test: TestId) -> &str {
        &self.tests[test]
    }

    /// The digest of a mutant, with the function that holds it and all that counts for every run.
    /// Moving that changes nothing.
    pub fn mutant(&self, mutant: MutantId) -> &str {
        &self.mutants[mutant as usize]
    }

    /// The digest of each function that has probes.
    pub fn functions(&self) -> &[String] {
        &self.functions
    }

    /// The positions of those that a run entered, if it recorded hits. Some come more than once.
    pub fn entered(&self, run: &Run) -> impl Iterator<Item = usize> {
        run.sites
            .iter()
            .filter_map(|&site| *self.owners.get(site as usize)?)
    }

    /// A digest of all the code and all the tests.
    pub fn whole(&self) -> &str {
        &self.whole
    }
}

impl Harness {
    /// Reads the code and the tests as they are now.
    pub fn basis(&self) -> Result<Basis, Error> {
        let mut code = Code::new(self);
        let mut shared = BTreeSet::new();
        for unit in self.code_units() {
            shared.extend(code.add(unit)?);
        }
        let mut own = BTreeMap::new();
        for position in BTreeSet::from_iter(self.homes.iter().map(|it| it.executable)) {
            let unit = self.executables[position].unit.as_ref();
            own.insert(
                position,
                unit.map(|it| code.add(it)).transpose()?.unwrap_or_default(),
            );
        }
        let traced = code.trace();

        let ground = self.ground();
        let surroundings = |(position, files): (usize, BTreeSet<FileId>)| {
            let rest = code.rest(&(&shared | &files));
            let launch = self.ground_of(&self.executables[position]);
            (position, (digest([&ground, &rest, &launch]), files))
        };
        let surroundings = BTreeMap::from_iter(own.into_iter().map(surroundings));
        let tests = Vec::from_iter(self.tests.iter().zip(&self.homes).map(|(test, home)| {
            let (surroundings, files) = &surroundings[&home.executable];
            let name = test.name.rsplit("::").next().unwrap_or_default();
            digest([
                surroundings,
                &test.file,
                &test.name,
                &code.named(name, files),
            ])
        }));
        Ok(Basis {
            whole: digest(tests.iter().chain([&code.whole()])),
            mutants: self.mutant_digests(&code, &digest([&ground, &code.rest(&shared)])),
            functions: traced
                .functions
                .iter()
                .map(|&it| code.function(it))
                .collect(),
            owners: traced.owners,
            tests,
        })
    }

    fn mutant_digests(&self, code: &Code, surroundings: &str) -> Vec<String> {
        let (mut holders, mut twins) = (BTreeMap::new(), BTreeMap::<_, u32>::new());
        let paths = &self.instrumented().sources.paths;
        let of = |mutant: &suitesmith_core::sites::Mutant| {
            let path: &PathBuf = &paths[mutant.span.file as usize];
            let place = code.holder(path, mutant.span.start);
            let holder = holders
                .entry(place)
                .or_insert_with(|| code.digest_of(place));
            let change = String::from_iter(mutant.replacement.split_whitespace());
            let earlier = twins
                .entry((place, mutant.operator, change.clone()))
                .or_default();
            *earlier += 1;
            digest([format!(
                "{surroundings} {holder} {} {change} {earlier}",
                mutant.operator
            )])
        };
        self.table().mutants.iter().map(of).collect()
    }
}
