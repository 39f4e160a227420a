//! Systems for which we have no filter of system calls.

use std::io;
use std::process::{Command, ExitStatus};

pub(super) fn is_available() -> bool {
    false
}

pub(super) fn has_ended(_: ExitStatus) -> bool {
    false
}

pub(super) fn apply(_: &mut Command, _: bool) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
