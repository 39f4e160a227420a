//! Repeating Cargo's build of the tests on the instrumented copy.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use cargo_metadata::Target;
use suitesmith_core::sites::Operator;

use super::{Exclusion, Executable, Harness, Kind, Options, Test, TestId, Tree, libtest, targets};
use crate::cargo::{Invocation, Unit, rendered};
use crate::error::Doing;
use crate::files::lock;
use crate::instrumented::{Instrumented, relative};
use crate::{Error, Package, parallel, write_atomically};

/// Words that show that code may use files, sockets or other processes.
const IO_WORDS: &[&str] = &[
    "fs",
    "net",
    "Command",
    "temp_dir",
    "tempfile",
    "assert_cmd",
    "serial",
];

impl Harness {
    /// Builds the package's library, binaries and tests with probes, and lists the tests.
    ///
    /// Until it is dropped, another harness of the same package and kind waits.
    pub fn build(package: &Package, options: &Options) -> Result<Self, Error> {
        if cfg!(not(unix)) {
            return Err(Error::NeedsUnix);
        }
        let name = if options.mutants { "mutants" } else { "probes" };
        let folder = package.directory().join(name);
        let lock = lock(&folder)?;
        let (tests, code): (Vec<_>, Vec<_>) = targets::build(package, options)?
            .into_iter()
            .partition(targets::is_test);
        let (binaries, libraries): (Vec<_>, Vec<_>) =
            code.into_iter().partition(|unit| unit.target.is_bin());
        let crates = libraries.iter().chain(&binaries);
        let crates: Vec<_> = crates.map(|unit| &unit.invocation).collect();
        let [first, others @ ..] = &crates[..] else {
            return Err(Error::NoLibrary(package.name().to_owned()));
        };
        // Tests look for the package's binaries one folder above their own.
        let deps = folder.join("deps");
        let operators = if options.mutants { Operator::ALL } else { &[] };
        let instrumented = Instrumented::new(package, first, others, &deps, operators)?;
        let library = match libraries.first() {
            Some(unit) => Some((
                with_dev_dependencies(&unit.invocation, &tests),
                instrumented.invocation(&unit.invocation)?.output(),
            )),
            None => None,
        };
        let tree = if options.mutants && !options.in_place {
            Tree::copied(package, &folder.join("tree"))?
        } else {
            Tree::in_place(package)
        };
        let mut harness = Self {
            package: package.clone(),
            instrumented,
            library,
            folder,
            tree,
            executables: Vec::new(),
            tests: Vec::new(),
            homes: Vec::new(),
            unrun: Vec::new(),
            floor: Default::default(),
            _lock: lock,
        };
        let (tests, custom): (Vec<_>, Vec<_>) = tests
            .into_iter()
            .partition(|unit| unit.invocation.has("--test"));
        for unit in &custom {
            let target = harness.test(&unit.target, unit.target.name.clone());
            harness.unrun.push((target, Exclusion::CustomHarness));
        }
        harness.compile(&crates, &tests)?;
        for unit in &binaries {
            let built = harness.call(&unit.invocation)?.output();
            let named = harness.binary(&unit.target.name);
            let _ = fs::remove_file(&named);
            fs::hard_link(built, &named).doing("create", &named)?;
        }
        for unit in &tests {
            let call = harness.call(&unit.invocation)?;
            let inputs = unit.invocation.inputs()?.into_iter();
            let texts =
                inputs.flat_map(|it| fs::read_to_string(unit.invocation.directory.join(it)));
            let executable = harness.executable(&call, texts.collect());
            harness.list(executable, harness.test(&unit.target, String::new()))?;
        }
        Ok(harness)
    }

    /// Compiles `text` as one more integration test of the library, and gives its tests.
    pub fn add_source(&mut self, name: &str, text: &str) -> Result<Range<TestId>, Error> {
        const WHAT: &str = "the suite";
        let Some((plain, _)) = &self.library else {
            return Err(Error::NoLibrary(self.package.name().to_owned()));
        };
        let folder = self.folder.join("suites");
        let crate_name = format!("suite_{}", self.executables.len());
        let root = folder.join(&crate_name).with_extension("rs");
        write_atomically(&root, text)?;
        let call = plain.sibling(&crate_name, plain.edition(), &root, &folder);
        let call = self.using_library(call.with_switch("--test"), true);
        let call = self.relocated(self.instrumented.linked(call));
        let errors = call.compile(WHAT, &[text])?;
        if !errors.is_empty() {
            let output = rendered(&errors);
            return Err(Error::Compile { what: WHAT, output });
        }
        let file = Test {
            name: String::new(),
            file: name.to_owned(),
            target: Some(name.to_owned()),
        };
        self.list(self.executable(&call, vec![text.to_owned()]), file)
    }

    fn compile(&mut self, crates: &[&Invocation], tests: &[Unit]) -> Result<(), Error> {
        let plain = crates.iter().copied();
        let plain = plain.chain(tests.iter().map(|unit| &unit.invocation));
        let calls: Vec<_> = plain.map(|it| self.call(it)).collect::<Result<_, _>>()?;
        self.instrumented.compile(&calls[..crates.len()])?;
        // Tests seldom force a retreat. So they are built side by side, and then found done.
        let texts = self.instrumented.program.render();
        let build = |(): &mut (), call: &Invocation| call.compile("the tests", &texts);
        let jobs = self.package.jobs();
        parallel::map(jobs, &calls[crates.len()..], || Ok(()), build)?;
        self.instrumented.compile(&calls)
    }

    /// The call that builds the instrumented form of what `plain` builds.
    fn call(&self, plain: &Invocation) -> Result<Invocation, Error> {
        let call = self.instrumented.invocation(plain)?;
        Ok(self.relocated(self.using_library(call, false)))
    }

    /// `call` with the instrumented library in place of the plain one, or `also` if it had none.
    pub(super) fn using_library(&self, call: Invocation, also: bool) -> Invocation {
        let Some((plain, rlib)) = &self.library else {
            return call;
        };
        let name = plain.crate_name();
        let names_it = |it: &str| it.split('=').next() == Some(name);
        // The library itself may depend on an older release of the same name.
        let is_library = call.root == plain.root;
        if also || !is_library && call.values("--extern").any(names_it) {
            call.with_extern(name, rlib)
        } else {
            call
        }
    }

    /// `call` with Cargo's variables naming our binaries and our copy of the package.
    pub(super) fn relocated(&self, mut call: Invocation) -> Invocation {
        for (name, value) in &mut call.variables {
            let path = match name.as_str() {
                "CARGO_MANIFEST_DIR" => Some(self.tree.package.clone()),
                "CARGO_MANIFEST_PATH" => Some(self.tree.package.join("Cargo.toml")),
                "CARGO_TARGET_TMPDIR" => self.tree.scratch(),
                name => name
                    .strip_prefix("CARGO_BIN_EXE_")
                    .map(|it| self.binary(it)),
            };
            if let Some(path) = path {
                *value = path.to_string_lossy().into_owned();
            }
        }
        call
    }

    fn binary(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}{EXE_SUFFIX}"))
    }

    /// What `call` built, where `texts` are the source of its tests.
    pub(super) fn executable(&self, call: &Invocation, texts: Vec<String>) -> Executable {
        let sources = self.sources().iter().map(|file| file.text.as_str());
        let mut words = sources
            .chain(texts.iter().map(String::as_str))
            .flat_map(str::lines)
            .filter(|line| !line.trim_start().starts_with("//"))
            .flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && it != '_'));
        let does_io = words.any(|word| IO_WORDS.contains(&word));
        drop(words);
        Executable {
            path: call.output(),
            kind: Kind::Libtest,
            variables: call.variables.clone(),
            does_io,
            texts,
        }
    }

    fn test(&self, target: &Target, name: String) -> Test {
        Test {
            name,
            file: relative(self.package.root(), target.src_path.as_std_path()),
            target: target.is_test().then(|| target.name.clone()),
        }
    }

    /// Adds the tests of an executable, which are like `model` but for their names.
    fn list(&mut self, executable: Executable, model: Test) -> Result<Range<TestId>, Error> {
        let mut tests = Vec::new();
        for (name, ignored) in libtest::list(&executable, &self.tree, &model.file)? {
            let test = Test {
                name,
                ..model.clone()
            };
            if ignored {
                self.unrun.push((test, Exclusion::Ignored));
            } else {
                tests.push(test);
            }
        }
        Ok(self.add(executable, tests))
    }
}

fn with_dev_dependencies(library: &Invocation, tests: &[Unit]) -> Invocation {
    let externs = tests.iter().take(1);
    let externs = externs.flat_map(|unit| unit.invocation.values("--extern"));
    externs
        .filter_map(|it| it.split_once('='))
        .fold(library.clone(), |call, (name, rlib)| {
            call.with_extern(name, Path::new(rlib))
        })
}
