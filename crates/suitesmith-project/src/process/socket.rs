//! The line to a worker.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;
use std::time::Duration;

pub(crate) type Socket = UnixStream;

/// Our end, with these timeouts, and the worker's.
pub(crate) fn pair(read: Duration, write: Duration) -> io::Result<(Socket, Stdio)> {
    let (ours, theirs) = UnixStream::pair()?;
    ours.set_read_timeout(Some(read))?;
    ours.set_write_timeout(Some(write))?;
    Ok((ours, OwnedFd::from(theirs).into()))
}
