//! Systems on which no worker runs.

use std::io;
use std::process::Stdio;
use std::time::Duration;

pub(crate) type Socket = io::Empty;

pub(crate) fn pair(_: Duration, _: Duration) -> io::Result<(Socket, Stdio)> {
    Err(io::ErrorKind::Unsupported.into())
}
