//! What the standard test harness prints.

use crate::Error;
use crate::cargo::Launch;
use crate::error::Doing;

/// Longer messages are cut.
const MAX_MESSAGE_LINES: usize = 12;

/// The names of the tests, each with whether it is ignored.
pub(super) fn list(launch: &Launch, file: &str) -> Result<Vec<(String, bool)>, Error> {
    let names = |filter: &[&str]| {
        let mut command = launch.command();
        let output = command.args(["--list", "--format=terse"]).args(filter);
        let output = output.output().doing("run", &launch.executable)?;
        if !output.status.success() {
            return Err(Error::List {
                target: file.to_owned(),
                output: String::from_utf8_lossy(&output.stderr).into_owned(),
            });
        }
        let lines = String::from_utf8_lossy(&output.stdout);
        let names = lines.lines().filter_map(|line| line.strip_suffix(": test"));
        Ok(names.map(str::to_owned).collect::<Vec<_>>())
    };
    let ignored = names(&["--ignored"])?;
    let marked = |name: String| (ignored.contains(&name), name);
    let tests = names(&[])?.into_iter().map(marked);
    Ok(tests.map(|(ignored, name)| (name, ignored)).collect())
}

/// Whether the output of a run says that the test failed.
pub(super) fn names_failure(output: &str, test: &str) -> bool {
    let mut failures = output.lines().skip_while(|line| *line != "failures:");
    failures.any(|line| line.strip_prefix("    ") == Some(test))
}

/// The file and line of the panic that [`message`] tells of.
pub(super) fn panic(output: &str) -> Option<(String, u32)> {
    let message = message(output);
    let place = message.lines().next()?.strip_prefix("panicked at ")?;
    let (file, line) = place.strip_suffix(':')?.rsplit_once(':')?;
    Some((file.to_owned(), line.parse().ok()?))
}

/// Why a test failed, without what differs between runs: thread ids, times and probes' columns.
pub(super) fn message(output: &str) -> String {
    let lines: Vec<_> = output.lines().collect();
    let is_cause = |line: &&str| {
        line.starts_with("thread '") && line.contains(" panicked at ")
            || ["Error: ", "note: test did not panic", "fatal runtime error"]
                .iter()
                .any(|start| line.starts_with(start))
    };
    let Some(first) = lines.iter().position(is_cause) else {
        return String::new();
    };
    let head = match lines[first].split_once(" panicked at ") {
        Some((_, place)) => {
            let place = place.trim_end_matches(':');
            let place = place.rsplit_once(':').map_or(place, |(line, _)| line);
            format!("panicked at {place}:")
        }
        None => lines[first].to_owned(),
    };
    let rest = lines[first + 1..]
        .iter()
        .take_while(|line| !line.is_empty() && !line.starts_with("note: run with"))
        .take(MAX_MESSAGE_LINES);
    rest.fold(head, |message, line| message + "\n" + line)
}
