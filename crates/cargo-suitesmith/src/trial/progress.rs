use std::sync::{Mutex, MutexGuard, PoisonError};

use indicatif::ProgressBar;
use suitesmith::project::Package;
use suitesmith::search::Cancellation;
use suitesmith::trial::{Progress, Stage};

use crate::shell::Shell;
use crate::text::count;

/// Shows a line and a bar for each stage.
pub struct Meter<'a> {
    shell: &'a Shell,
    package: &'a Package,
    cancellation: Cancellation,
    bar: Mutex<ProgressBar>,
}

impl<'a> Meter<'a> {
    pub fn new(shell: &'a Shell, package: &'a Package) -> Self {
        Self {
            shell,
            package,
            cancellation: shell.cancellation(),
            bar: Mutex::new(ProgressBar::hidden()),
        }
    }

    fn bar(&self) -> MutexGuard<'_, ProgressBar> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Meter<'_> {
    fn begin(&self, stage: Stage, steps: usize) {
        self.bar().finish_and_clear();
        let (name, version) = (self.package.name(), self.package.version());
        let (verb, noun) = match stage {
            Stage::Generating => ("Generating", "function"),
            Stage::Testing => ("Running", "test"),
            Stage::Mutating => ("Trying", "mutant"),
            Stage::Localising => ("Locating", "mutant"),
            Stage::Sharpening => ("Sharpening", "round"),
            Stage::BuildingDoctests => return self.shell.status("Compiling", "the doctests"),
            _ => {
                return self
                    .shell
                    .status("Compiling", format_args!("{name} v{version}"));
            }
        };
        if steps > 0 {
            self.shell.status(verb, count(steps, noun));
            *self.bar() = self.shell.bar(verb, steps as u64);
        }
    }

    fn step(&self) {
        let bar = self.bar();
        bar.inc(1);
        bar.set_message(format!("{}/{}", bar.position(), bar.length().unwrap_or(0)));
    }

    fn warn(&self, message: &str) {
        self.shell.warn_once(message);
    }

    fn is_cancelled(&self) -> bool {
        self.cancellation.is_cancelled()
    }
}
