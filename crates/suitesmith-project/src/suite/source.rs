use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::case::{Finding, TestFile};
use crate::library::Visibility;
use crate::subject::Subject;
use crate::syntax::Name;
use crate::writer::{Function, Listing};

/// A suite as Rust source.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Source {
    /// The text, without the header that marks a generated file.
    pub text: String,
    /// The number of statements of each test that is not ignored.
    pub statements: Vec<usize>,
    /// What the ignored tests show, the likeliest first.
    pub findings: Vec<Finding>,
}

impl Source {
    /// The file of the integration tests. If it lies in a `folder`, it declares the factories that it uses.
    pub(crate) fn outside(subject: &Subject, file: &TestFile, folder: Option<&Path>) -> Self {
        let uses_factories = file
            .cases
            .iter()
            .any(|it| subject.visibility(&it.test) == Visibility::Outside);
        let factories = subject
            .factories
            .as_ref()
            .filter(|_| uses_factories)
            .zip(folder);
        let head = factories.map(|(it, folder)| format!("\n{}", it.declaration(Some(folder))));
        Self::new(
            subject,
            file,
            &Listing::new(subject, file),
            &None,
            &head.unwrap_or_default(),
        )
    }

    /// The file of the tests that stand in `home`, after `head`.
    pub(super) fn new(
        subject: &Subject,
        file: &TestFile,
        listing: &Listing,
        home: &Option<Name>,
        head: &str,
    ) -> Self {
        let text = listing.text(home);
        // Attributes of the whole file must come first.
        let end = if text.starts_with("#![") {
            text.find('\n').map_or(0, |it| it + 1)
        } else {
            0
        };
        let text = [&text[..end], head, &text[end..]].concat();
        let text = formatted(subject, &text)
            .unwrap_or(text)
            .trim_start()
            .to_owned();
        let (mut statements, mut findings) = (Vec::new(), Vec::new());
        let is_at_home = |it: &&Function| subject.home(&file.cases[it.cases[0]].test) == *home;
        for function in listing.functions.iter().filter(is_at_home) {
            match file.cases[function.cases[0]].finding() {
                Some(finding) => findings.push(Finding {
                    test: function.name.clone(),
                    code: function.statements.join("\n"),
                    ..finding.clone()
                }),
                None => statements.push(function.statements.len()),
            }
        }
        findings
            .sort_by(|a, b| (a.likelihood, &a.file, a.line).cmp(&(b.likelihood, &b.file, b.line)));
        Self {
            text,
            statements,
            findings,
        }
    }
}

pub(crate) fn formatted(subject: &Subject, text: &str) -> Option<String> {
    let mut input = tempfile::tempfile().ok()?;
    input.write_all(text.as_bytes()).ok()?;
    input.rewind().ok()?;
    let survey = &subject.instrumented.survey;
    let mut rustfmt = Command::new(survey.rustc.with_file_name("rustfmt"));
    // It looks for its settings from the current directory upwards.
    rustfmt.current_dir(subject.package.root());
    rustfmt.arg(format!("--edition={}", survey.edition));
    let output = rustfmt.stdin(input).stderr(Stdio::null()).output().ok()?;
    String::from_utf8(output.stdout)
        .ok()
        .filter(|_| output.status.success())
}
