use std::sync::atomic::{AtomicBool, Ordering};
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
    /// The packages that are being worked on, with their versions.
    packages: Mutex<Vec<String>>,
    /// Whether there have been several, so that each stage must name its own.
    is_shared: AtomicBool,
    cancellation: Cancellation,
    bar: Mutex<ProgressBar>,
}

impl<'a> Meter<'a> {
    pub fn new(shell: &'a Shell, package: &Package) -> Self {
        let meter = Self::idle(shell);
        meter.turn_to(&[package]);
        meter
    }

    /// For a job that says which packages it works on.
    pub fn idle(shell: &'a Shell) -> Self {
        Self {
            shell,
            packages: Mutex::default(),
            is_shared: AtomicBool::new(false),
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
        let packages = self
            .packages
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .join(", ");
        let (verb, noun) = match stage {
            Stage::Generating => ("Generating", "function"),
            Stage::Testing => ("Running", "test"),
            Stage::Mutating => ("Trying", "mutant"),
            Stage::Localising => ("Locating", "mutant"),
            Stage::Sharpening => ("Sharpening", "round"),
            Stage::Rebuilding => ("Rebuilding", "mutant"),
            Stage::Sampling => ("Sampling", "fault"),
            Stage::Suggesting => {
                let message = format_args!("for tests that kill {}", count(steps, "mutant"));
                return self.shell.status("Searching", message);
            }
            Stage::BuildingDoctests => return self.shell.status("Compiling", "the doctests"),
            _ => return self.shell.status("Compiling", packages),
        };
        if steps > 0 {
            let mut message = count(steps, noun);
            if self.is_shared.load(Ordering::Relaxed) {
                message += &format!(" for {packages}");
            }
            self.shell.status(verb, message);
            *self.bar() = self.shell.bar(verb, steps as u64);
        }
    }

    fn turn_to(&self, packages: &[&Package]) {
        self.is_shared
            .fetch_or(packages.len() > 1, Ordering::Relaxed);
        let names = packages
            .iter()
            .map(|it| format!("{} v{}", it.name(), it.version()));
        *self.packages.lock().unwrap_or_else(PoisonError::into_inner) = names.collect();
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
