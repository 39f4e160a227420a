//! Starts processes that can write only where they are meant to.

use std::io;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::confinement::Ruleset;

/// Devices that tests write to, and that keep nothing.
const DEVICES: [&str; 6] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/tty",
    "/dev/ptmx",
    "/dev/pts",
];

/// A thread that Landlock binds, and whose children it therefore binds too. To bind each child
/// instead would need a fork, which takes longer than most tests.
#[derive(Debug)]
pub(crate) struct Sandbox {
    commands: Sender<Command>,
    children: Receiver<io::Result<Child>>,
}

impl Sandbox {
    pub fn is_available() -> bool {
        Ruleset::writing_in(&[]).is_some()
    }

    pub fn new(writable: &[&Path]) -> io::Result<Self> {
        let paths = [writable, &DEVICES.map(Path::new)].concat();
        let ruleset = Ruleset::writing_in(&paths).ok_or(io::ErrorKind::Unsupported)?;
        let (commands, requests) = mpsc::channel::<Command>();
        let (answers, children) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let entered = ruleset.enter().map_err(|error| error.kind());
            for mut command in requests {
                let child = entered
                    .map_err(io::Error::from)
                    .and_then(|()| command.spawn());
                // Whoever asked is waiting for the answer.
                let _ = answers.send(child);
            }
        })?;
        Ok(Self { commands, children })
    }

    pub fn spawn(&self, command: Command) -> io::Result<Child> {
        self.commands
            .send(command)
            .map_err(|_| io::ErrorKind::BrokenPipe)?;
        self.children.recv().map_err(io::Error::other)?
    }
}
