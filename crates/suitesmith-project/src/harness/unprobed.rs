//! Learning whether probes are why a test fails.

use std::time::Duration;

use super::{Conditions, Executable, Harness, Runner, TestId};
use crate::cargo::{Code, Flavour};
use crate::{Error, swapping};

/// A test that passes this often in a row has hardly done so by chance.
const RUNS: usize = 3;

impl Harness {
    /// Builds the tests once more, with no probe, and gives those of `tests` that then pass. All
    /// else is the same: the folder, the confinement and the time allowed.
    pub fn passing_without_probes(
        &self,
        tests: &[TestId],
        timeout: Duration,
    ) -> Result<Vec<TestId>, Error> {
        let home = |test: TestId| &self.executables[self.homes[test].executable];
        let tests = tests
            .iter()
            .filter_map(|&test| Some((test, &home(test).unit.as_ref()?.target)));
        let tests = Vec::from_iter(tests);
        if tests.is_empty() || !self.swap.flavour.has_probes() {
            return Ok(Vec::new());
        }
        let _alone = self.floor.write();
        let _building = self.builder.lock()?;
        let homes = self.workplace.homes();
        let swap = swapping::swap(&self.members, &self.builder, Flavour::Unprobed, homes)?;
        self.builder.code(Code::LibraryAndBinaries, Some(&swap))?;
        let output = self.builder.tests(Some(&swap), &self.targets)?;
        let output = output.or_build_error(self.package())?;

        let mut runner = Runner::new(self)?;
        let mut passing = Vec::new();
        'tests: for (test, target) in tests {
            let Some(launch) = output.launch(target) else {
                continue;
            };
            let executable = Executable {
                launch: self.workplace.relocate(launch.clone()),
                ..home(test).clone()
            };
            for _ in 0..RUNS {
                if !runner
                    .alone(&executable, &[test], &Conditions::new(timeout))?
                    .passed()
                {
                    continue 'tests;
                }
            }
            passing.push(test);
        }
        // Binaries and shared libraries have one name for all flavours.
        let probed = self
            .builder
            .code(Code::LibraryAndBinaries, Some(&self.swap))?;
        probed.or_build_error(self.package())?;
        Ok(passing)
    }
}
