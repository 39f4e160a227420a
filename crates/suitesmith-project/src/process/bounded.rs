//! Running a program that may never end.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Command, Output};
use std::time::Duration;

use super::{Group, Keeper};

/// Several compilers may run at once.
const MAX_MEMORY: u64 = 8 << 30;

/// As [`Command::output`], but gives `None` if the program had to be stopped, with all that it started.
pub(crate) fn output_within(mut command: Command, limit: Duration) -> io::Result<Option<Output>> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?);
    let mut keeper = Keeper::new()?;
    let mut group = Group::spawn_guarded(command, None, MAX_MEMORY)?;
    keeper.watch(group.child.id());
    let status = group.wait(limit);
    keeper.release();
    let Some(status) = status?.filter(|it| it.code().is_some()) else {
        return Ok(None);
    };
    Ok(Some(Output {
        status,
        stdout: contents(stdout)?,
        stderr: contents(stderr)?,
    }))
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
