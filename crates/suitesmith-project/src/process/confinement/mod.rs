//! Keeps generated tests from changing anything outside their own process, on Linux.
//!
//! Landlock only makes a call fail, which the code under test may swallow. So seccomp kills the
//! process that tries, and we learn that the test must not be written. Both guard against
//! accidents, and neither against code that means to get out.

#[cfg_attr(not(target_os = "linux"), path = "no_landlock.rs")]
mod landlock;
#[cfg_attr(
    not(all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )),
    path = "no_seccomp.rs"
)]
mod seccomp;

use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};

pub(super) use self::landlock::Ruleset;
use super::limits;

const CAN_GUARD: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

/// As much confinement as this system has.
#[derive(Debug, Clone)]
pub(crate) struct Confinement {
    has_seccomp: bool,
    landlock: Option<Ruleset>,
}

impl Confinement {
    /// Tests may write beneath `scratch`, if this system can hold them to it.
    pub fn new(scratch: &Path) -> Self {
        let has_seccomp = seccomp::is_available();
        let scratch = Some(scratch).filter(|_| has_seccomp && CAN_GUARD);
        Self {
            has_seccomp,
            landlock: Ruleset::denying_all(scratch),
        }
    }

    /// Whether a worker can see each path that a test uses.
    pub fn can_guard(&self) -> bool {
        self.has_seccomp && CAN_GUARD
    }

    /// Whether tests can have scratch folders.
    pub fn has_scratch(&self) -> bool {
        self.can_guard() && self.landlock.is_some()
    }

    /// Whether a test that reaches outside is found out. Seccomp alone does that.
    pub fn is_complete(&self) -> bool {
        self.has_seccomp
    }

    /// What is missing, as a sentence for the user.
    pub fn gap(&self) -> Option<&'static str> {
        match (self.has_seccomp, &self.landlock) {
            _ if self.has_scratch() => None,
            (true, _) if CAN_GUARD => {
                Some("Landlock is not available, so generated tests get no scratch folders")
            }
            (true, _) => Some(
                "only on x86-64 do generated tests get scratch folders, and are files outside the workspace hidden from them",
            ),
            (false, Some(_)) => Some(
                "seccomp is not available, so only Landlock confines generated tests: they cannot \
                 write files here, but one that tries is not noticed",
            ),
            (false, None) => Some("nothing on this system confines generated tests"),
        }
    }

    /// Whether the process was killed for what it tried.
    pub fn has_ended(status: ExitStatus) -> bool {
        seccomp::has_ended(status)
    }

    /// The command must name its program by a path.
    pub fn apply(&self, command: &mut Command) -> io::Result<()> {
        limits::cap(command);
        if let Some(ruleset) = &self.landlock {
            ruleset.apply(command);
        }
        if self.has_seccomp {
            seccomp::apply(command, self.has_scratch())?;
        }
        Ok(())
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    fn shell(script: &str, confinement: &Confinement) -> ExitStatus {
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", script])
            .stderr(std::process::Stdio::null());
        confinement.apply(&mut command).unwrap();
        command.status().unwrap()
    }

    #[test]
    fn without_seccomp_landlock_still_stops_a_write() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        let confinement = Confinement {
            has_seccomp: false,
            ..Confinement::new(Path::new("/nowhere"))
        };
        shell(&format!("echo > {}", file.display()), &confinement);
        assert_eq!(file.exists(), confinement.landlock.is_none());
        assert!(confinement.gap().is_some() && !confinement.is_complete());
    }

    #[test]
    fn the_first_program_starts_and_no_other() {
        let confinement = Confinement::new(Path::new("/nowhere"));
        assert!(shell("exit 0", &confinement).success());
        let status = shell("exec /bin/true", &confinement);
        assert_eq!(Confinement::has_ended(status), confinement.is_complete());
    }
}
