//! Changes of behaviour, in the closing summary and at the prompt.

use std::io::{self, IsTerminal};

use console::{Term, style};
use suitesmith::generate::{Change, Report};

use crate::shell::Shell;
use crate::text::{indented, printable};

/// Whether the user accepts the change. Without a terminal nobody is asked.
pub fn ask(shell: &Shell, change: &Change) -> bool {
    let terminal = Term::stderr();
    if shell.json || !terminal.is_term() || !io::stdin().is_terminal() {
        return false;
    }
    let question = format!(
        "{}\n  {} accept, {} skip: ",
        lines_of(change, "now fails").join("\n"),
        style("a").green().bold(),
        style("s").yellow().bold()
    );
    let answer = terminal
        .write_str(&question)
        .and_then(|()| terminal.read_char());
    terminal.write_line("").is_ok() && answer.is_ok_and(|it| matches!(it, 'a' | 'y'))
}

pub fn lines(report: &Report) -> Vec<String> {
    let of_one = |it: &Change| {
        lines_of(
            it,
            if it.accepted {
                "is accepted"
            } else {
                "now fails, and is left as it is"
            },
        )
    };
    let mut lines = Vec::from_iter(report.changes.iter().flat_map(of_one));
    if report
        .changes
        .iter()
        .any(|it| !it.accepted && it.old.is_some())
    {
        lines.push("\nIf a change is meant, pass `--accept NAME` or `--accept all`.".to_owned());
    }
    lines
}

fn lines_of(change: &Change, state: &str) -> Vec<String> {
    let mut lines = vec![format!(
        "\n{} `{}` {state}",
        style("changed:").yellow().bold(),
        change.test
    )];
    let (Some(old), Some(new)) = (&change.old, &change.new) else {
        lines.push(indented(change.message.trim()).trim_end().to_owned());
        lines.extend(
            change
                .old
                .iter()
                .map(|_| "  To accept that removes the test.".to_owned()),
        );
        return lines;
    };
    let [old, new] =
        [old, new].map(|it| String::from_iter(it.lines().flat_map(|it| [it.trim_end(), "\n"])));
    let patch = diffy::DiffOptions::new()
        .set_context_len(6)
        .create_patch(&old, &new);
    lines.extend(patch.hunks().iter().flat_map(|it| it.lines()).map(|line| {
        match line {
            diffy::Line::Context(it) => format!("    {}", printable(it.trim_end())),
            diffy::Line::Delete(it) => style(format!("  - {}", printable(it.trim_end())))
                .red()
                .to_string(),
            diffy::Line::Insert(it) => style(format!("  + {}", printable(it.trim_end())))
                .green()
                .to_string(),
        }
    }));
    lines
}
