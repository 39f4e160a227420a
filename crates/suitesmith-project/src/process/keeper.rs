//! Ends what a test has started, even if we are killed first.

use std::io::{self, Write};
use std::process::{Command, Stdio};

/// The last line that it read names the group to end. Its input closes however we die.
const SCRIPT: &str =
    r#"while read -r line; do id=$line; done; [ -z "$id" ] || kill -s KILL -- "-$id""#;

/// A shell that outlives us by a moment.
#[derive(Debug)]
pub(crate) struct Keeper(std::process::Child);

impl Keeper {
    pub fn new() -> io::Result<Self> {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT]).stdin(Stdio::piped());
        command.stdout(Stdio::null()).stderr(Stdio::null());
        // A signal to our whole group must not end it too.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.spawn().map(Self)
    }

    /// Has the group ended if we die before [`Self::release`].
    pub fn watch(&mut self, group: u32) {
        self.tell(&format!("{group}\n"));
    }

    pub fn release(&mut self) {
        self.tell("\n");
    }

    fn tell(&mut self, line: &str) {
        // If someone has ended the keeper, the tests can still run.
        let _ = self
            .0
            .stdin
            .as_mut()
            .map(|it| it.write_all(line.as_bytes()));
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // This closes its input first.
        let _ = self.0.wait();
    }
}
