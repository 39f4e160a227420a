//! Having Cargo build the package and its tests with probes.

use std::fs;
use std::ops::Range;

use cargo_metadata::Target;
use suitesmith_core::sites::Operator;

use super::{
    Exclusion, Executable, Harness, Kind, Options, Test, TestId, Workplace, libtest, targets,
};
use crate::cargo::{Builder, Code, Flavour, Guest, GuestKind, Output, Unit, UnitKind, rendered};
use crate::files::lock;
use crate::instrumented::{Instrumented, errors_in_source};
use crate::memo::Memo;
use crate::paths::relative;
use crate::{Error, Package, write_atomically};

/// What shows that tests run the package's examples.
const USES_OF_EXAMPLES: &[&str] = &["\"--example", " --example", "\"examples", "/examples/{"];

impl Harness {
    /// Builds the package's library, binaries and tests with probes, and lists the tests.
    ///
    /// Until it is dropped, another harness of the same package and kind waits.
    pub fn build(package: &Package, options: &Options) -> Result<Self, Error> {
        if cfg!(not(unix)) {
            return Err(Error::NeedsUnix);
        }
        targets::check(package, options)?;
        let (flavour, operators) = match options.mutants {
            true if options.constants => (Flavour::Mutants, Operator::KNOWN),
            true => (Flavour::Mutants, Operator::ALL),
            false => (Flavour::Probes, &[][..]),
        };
        let lock = lock(&flavour.folder(package))?;
        let builder = builder(package, options)?;
        let _building = builder.lock()?;
        let mut instrumented = Instrumented::new(&builder, Code::LibraryAndBinaries, operators)?;
        let workplace = Workplace::new(&builder, options, flavour)?;
        let mut swap = instrumented.swap(&builder, flavour, workplace.home())?;
        let memo = Memo::open(&flavour.folder(package), &instrumented.survey.stamp)?;
        instrumented.compile(&builder, Code::LibraryAndBinaries, &mut swap, &memo)?;

        let mut harness = Self {
            targets: targets::arguments(package, options, &instrumented.survey.features),
            skipped: options.skip.clone(),
            builder,
            instrumented,
            swap,
            workplace,
            executables: Vec::new(),
            tests: Vec::new(),
            homes: Vec::new(),
            unrun: Vec::new(),
            floor: Default::default(),
            _lock: lock,
        };
        if !harness.targets.is_empty() {
            let output = harness.compile_tests()?;
            for unit in output.units.iter().filter(|it| it.form != UnitKind::Code) {
                harness.add_target(unit, &output)?;
            }
        }
        Ok(harness)
    }

    /// Compiles `text` as one more integration test of the library, and gives its tests.
    pub fn add_source(&mut self, name: &str, text: &str) -> Result<Range<TestId>, Error> {
        const WHAT: &str = "the suite";
        let folder = self.swap.flavour.folder(self.package()).join("suites");
        let root = folder.join(format!("suite_{}.rs", self.executables.len()));
        write_atomically(&root, text)?;
        let guest = Guest {
            what: WHAT,
            root: &root,
            kind: GuestKind::Tests,
            overlay: None,
        };
        let building = self.builder.lock()?;
        let compiled = self.builder.guest(guest, Some(&self.swap))?;
        drop(building);
        let launch = compiled.launch.ok_or_else(|| Error::Compile {
            what: WHAT,
            output: rendered(&compiled.diagnostics),
        })?;
        let launch = self.workplace.relocate(launch);
        let executable =
            Executable::new(launch, Kind::Libtest, vec![text.to_owned()], self.sources());
        let file = Test {
            name: String::new(),
            file: name.to_owned(),
            target: Some(name.to_owned()),
        };
        self.list(executable, file)
    }

    fn compile_tests(&mut self) -> Result<Output, Error> {
        let mut is_sound = false;
        loop {
            let output = self.builder.tests(Some(&self.swap), &self.targets)?;
            if output.is_success {
                return Ok(output);
            }
            if is_sound {
                self.instrumented
                    .retreat(&mut self.swap, &errors_in_source(&output)?)?;
                // A binary that no test names would keep the probes that it had.
                self.builder
                    .code(Code::LibraryAndBinaries, Some(&self.swap))?;
            } else {
                self.check_plain_tests()?;
                is_sound = true;
            }
        }
    }

    /// Makes sure that the tests compile as they are.
    fn check_plain_tests(&mut self) -> Result<(), Error> {
        let mut output = self.builder.tests(None, &self.targets)?;
        // A macro may have named a dev-dependency that seemed spare.
        if !output.is_success && !self.builder.spare.is_empty() {
            self.builder.spare.clear();
            output = self.builder.tests(None, &self.targets)?;
        }
        output.or_build_error(self.package())?;
        self.builder
            .code(Code::LibraryAndBinaries, Some(&self.swap))?;
        Ok(())
    }

    fn add_target(&mut self, unit: &Unit, output: &Output) -> Result<(), Error> {
        let target = &unit.target;
        if unit.form == UnitKind::Custom {
            let whole = self.test(target, target.name.clone());
            self.unrun.push((whole, Exclusion::CustomHarness));
            return Ok(());
        }
        let file = self.test(target, String::new());
        let launch = output.launch(target).ok_or_else(|| Error::List {
            target: file.file.clone(),
            output: "Cargo has built it, and did not say how it is run".to_owned(),
        })?;
        let launch = self.workplace.relocate(launch.clone());
        let workspace = &self.package().workspace_root;
        let texts = unit
            .inputs
            .iter()
            .flat_map(|it| fs::read_to_string(workspace.join(it)));
        let mut executable =
            Executable::new(launch, Kind::Libtest, texts.collect(), self.sources());
        executable.target = Some(target.clone());
        self.list(executable, file).map(drop)
    }

    fn test(&self, target: &Target, name: String) -> Test {
        Test {
            name,
            file: relative(self.package().root(), target.src_path.as_std_path()),
            target: target.is_test().then(|| target.name.clone()),
        }
    }

    /// Adds the tests of an executable, which are like `model` but for their names.
    fn list(&mut self, executable: Executable, model: Test) -> Result<Range<TestId>, Error> {
        let mut tests = Vec::new();
        for (name, ignored) in libtest::list(&executable.launch, &model.file)? {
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

/// A builder that spends nothing on what no test uses.
fn builder(package: &Package, options: &Options) -> Result<Builder, Error> {
    let mut builder = Builder::leasing(package)?;
    if let Some(text) = package.text_of_tests() {
        builder.builds_examples = USES_OF_EXAMPLES.iter().any(|it| text.contains(it));
        if !options.doctests && !builder.builds_examples {
            builder.spare = package.spare_dependencies(&text);
        }
    }
    Ok(builder)
}
