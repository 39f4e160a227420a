//! Landlock, which bounds where a process may write.

#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use landlock::{
    ABI, Access, AccessFs, AccessNet, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

/// The newest that we know. An older kernel enforces the part that it has.
const NEWEST: ABI = ABI::V6;

#[derive(Debug, Clone)]
pub(crate) struct Ruleset(Arc<OwnedFd>);

impl Ruleset {
    /// Allows no TCP, no signal to others, and no write but beneath `scratch`. Gives `None` on a
    /// kernel without Landlock.
    pub fn denying_all(scratch: Option<&Path>) -> Option<Self> {
        let create = || -> Result<Option<OwnedFd>, RulesetError> {
            let ruleset = landlock::Ruleset::default()
                .handle_access(AccessFs::from_write(NEWEST))?
                .handle_access(AccessNet::from_all(NEWEST))?
                .scope(Scope::from_all(NEWEST))?;
            let rules = path_beneath_rules(scratch, AccessFs::from_write(NEWEST));
            Ok(ruleset.create()?.add_rules(rules)?.into())
        };
        create().ok().flatten().map(Arc::new).map(Self)
    }

    /// Allows writes only beneath those of `paths` that exist.
    pub fn writing_in(paths: &[&Path]) -> Option<Self> {
        let writes = AccessFs::from_write(NEWEST);
        let create = || -> Result<Option<OwnedFd>, RulesetError> {
            let ruleset = landlock::Ruleset::default()
                .handle_access(writes)?
                .create()?;
            Ok(ruleset.add_rules(path_beneath_rules(paths, writes))?.into())
        };
        create().ok().flatten().map(Arc::new).map(Self)
    }

    /// Binds the calling thread, and every process that it starts, for good.
    pub fn enter(&self) -> io::Result<()> {
        // SAFETY: plain system calls, on an open descriptor.
        let status = unsafe {
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
            libc::syscall(libc::SYS_landlock_restrict_self, self.0.as_raw_fd(), 0)
        };
        match status {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }

    pub fn apply(&self, command: &mut Command) {
        let ruleset = self.clone();
        // SAFETY: the closure neither allocates nor locks, so it may run after a fork.
        unsafe { command.pre_exec(move || ruleset.enter()) };
    }
}
