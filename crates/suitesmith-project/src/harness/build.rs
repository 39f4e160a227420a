//! Having Cargo build the package and its tests with probes.

use std::collections::BTreeSet;
use std::ops::Range;

use suitesmith_core::sites::Operator;
use suitesmith_runtime::record::Layout;

use super::listing::{Listed, Origin};
use super::{Exclusion, Executable, Harness, Kind, Options, TestId, Workplace, libtest, targets};
use crate::cargo::{Builder, Code, Flavour, Guest, GuestKind, Output, Unit, UnitKind, rendered};
use crate::files::lock;
use crate::instrumented::{Contents, Instrumented};
use crate::memo::Memo;
use crate::{Error, Package, swapping, write_atomically};

/// Each package's ids start at a multiple of this, so that an edit of one seldom renumbers, and so
/// rebuilds, the others.
const ALIGNMENT: u32 = 1024;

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
        let flavour = match options.mutants {
            _ if options.edits => Flavour::Edited,
            true => Flavour::Mutants,
            false => Flavour::Probes,
        };
        let lock = lock(&flavour.folder(package))?;
        let builder = builder(package, options)?;
        let _building = builder.lock()?;
        let plain = builder
            .code(Code::LibraryAndBinaries, None)?
            .or_build_error(package)?;
        let mut members = instrument(&builder, options, &plain)?;
        let workplace = Workplace::new(&builder, options, flavour)?;
        let mut swap = swapping::swap(&members, &builder, flavour, workplace.homes())?;
        let stamp = String::from_iter(members.iter().map(|it| it.survey.stamp.as_str()));
        let memo = Memo::open(&flavour.folder(package), &stamp)?;
        swapping::compile(
            &mut members,
            &builder,
            Code::LibraryAndBinaries,
            &mut swap,
            &memo,
        )?;

        let mut harness = Self {
            targets: targets::arguments(package, options, &members[0].survey.features),
            skipped: Vec::new(),
            builder,
            members,
            focus: 0,
            judges: BTreeSet::new(),
            outputs: [plain, Output::default()],
            swap,
            workplace,
            executables: Vec::new(),
            listing: Vec::new(),
            doctests: None,
            tests: Vec::new(),
            homes: Vec::new(),
            unrun: Vec::new(),
            floor: Default::default(),
            _lock: lock,
        };
        if !harness.targets.is_empty() {
            let output = harness.compile_tests()?;
            harness.list_all(output)?;
        }
        harness.focus(package, &options.judges, &options.skip);
        Ok(harness)
    }

    /// Compiles `text` as one more integration test of the library, and gives its tests.
    pub fn add_source(&mut self, name: &str, text: &str) -> Result<Range<TestId>, Error> {
        const WHAT: &str = "the suite";
        let folder = self
            .swap
            .flavour
            .folder(&self.builder.package)
            .join("suites");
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
        let origin = Origin {
            member: self.focus,
            file: name.into(),
            target: Some(name.to_owned()),
        };
        let first = self.listing.len();
        self.list(executable, &origin)?;
        Ok(self.admit(first..self.listing.len()))
    }

    fn compile_tests(&mut self) -> Result<Output, Error> {
        let mut is_sound = false;
        loop {
            let output = self.builder.tests(Some(&self.swap), &self.targets)?;
            if output.is_success {
                return Ok(output);
            }
            if is_sound {
                let errors = swapping::errors_in_source(&output)?;
                swapping::retreat(&mut self.members, &mut self.swap, &errors)?;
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

    /// Lists the tests of a build, in place of any earlier ones.
    pub(super) fn list_all(&mut self, output: Output) -> Result<(), Error> {
        self.executables.clear();
        self.listing.clear();
        self.doctests = None;
        for unit in output.units.iter().filter(|it| it.form != UnitKind::Code) {
            self.list_target(unit, &output)?;
        }
        self.outputs[1] = output;
        Ok(())
    }

    fn list_target(&mut self, unit: &Unit, output: &Output) -> Result<(), Error> {
        let target = &unit.target;
        let member = self
            .builder
            .packages()
            .position(|it| it.metadata.id == unit.package);
        let origin = Origin {
            member: member.unwrap_or(0),
            file: target.src_path.clone().into(),
            target: target.is_test().then(|| target.name.clone()),
        };
        if unit.form == UnitKind::Custom {
            let whole = Listed::new(target.name.clone(), origin, Err(Exclusion::CustomHarness));
            self.listing.push(whole);
            return Ok(());
        }
        let launch = output.launch(target).ok_or_else(|| Error::List {
            target: self.file_name(&origin),
            output: "Cargo has built it, and did not say how it is run".to_owned(),
        })?;
        let launch = self.workplace.relocate(launch.clone());
        let sources = self.members.iter().flat_map(|it| &it.sources.files);
        let mut executable = Executable::new(launch, Kind::Libtest, self.texts_of(unit), sources);
        executable.unit = Some(unit.clone());
        self.list(executable, &origin)
    }

    fn list(&mut self, executable: Executable, origin: &Origin) -> Result<(), Error> {
        for (name, is_ignored) in libtest::list(&executable.launch, &self.file_name(origin))? {
            let place = match is_ignored {
                true => Err(Exclusion::Ignored),
                false => Ok(self.executables.len()),
            };
            self.listing.push(Listed::new(name, origin.clone(), place));
        }
        self.executables.push(executable);
        Ok(())
    }
}

/// A builder that spends nothing on what no test uses.
fn builder(package: &Package, options: &Options) -> Result<Builder, Error> {
    let mut builder = Builder::leasing(package)?;
    builder.swaps_tools = options.edits;
    for other in options.companions.iter().chain(&options.judges) {
        if builder.packages().all(|it| it.name() != other.name()) {
            builder.companions.push(other.clone());
        }
    }
    let text: Option<String> = builder.packages().map(Package::text_of_tests).collect();
    if let Some(text) = text {
        builder.builds_examples = USES_OF_EXAMPLES.iter().any(|it| text.contains(it));
        if !options.doctests && !builder.builds_examples && builder.companions.is_empty() {
            builder.spare = package.spare_dependencies(&text);
        }
    }
    Ok(builder)
}

/// The code of the package and of each companion, numbered one after another.
fn instrument(
    builder: &Builder,
    options: &Options,
    plain: &Output,
) -> Result<Vec<Instrumented>, Error> {
    let mut contents = Contents {
        operators: match options.mutants {
            true if options.constants => Operator::KNOWN,
            true => Operator::ALL,
            false => &[],
        },
        initialisers: options.edits,
        ..Contents::default()
    };
    let (mut members, mut files) = (Vec::new(), BTreeSet::new());
    for package in options.mutated(&builder.package) {
        let member = Instrumented::new(package, builder.survey_of(package, plain)?, contents)?;
        for path in member.sources.paths.iter().flat_map(|it| it.canonicalize()) {
            if !files.insert(path.clone()) {
                return Err(Error::SharedSource(path));
            }
        }
        contents.offset = Layout {
            sites: member.layout().sites.next_multiple_of(ALIGNMENT),
            mutants: member.layout().mutants.next_multiple_of(ALIGNMENT),
        };
        members.push(member);
    }
    Ok(members)
}
