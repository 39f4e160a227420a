use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;
use suitesmith_core::sites::{Position, SiteId, SiteKind, SiteTable, Span};
use suitesmith_core::trace::{Hit, Trace};
use suitesmith_instrument::{CompileError, ErrorSpan, InstrumentedCrate, Options, SourceFile};
use suitesmith_runtime::record::{self, Channels, Layout, Sink};
use tempfile::TempDir;

pub const CFG: &str = "debug_assertions\nfeature=\"on\"";
const FUEL: u64 = 100_000;

static RUNTIME: LazyLock<PathBuf> = LazyLock::new(|| {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("instrument-runtime");
    for (path, text) in suitesmith_runtime::SOURCES {
        write(&directory.join(path), text);
    }
    let cfgs = suitesmith_runtime::STANDALONE_CFGS.iter();
    let output = Command::new("rustc")
        .args([
            "lib.rs",
            "--edition=2024",
            "--crate-type=rlib",
            "--crate-name=__suitesmith",
        ])
        .args(cfgs.map(|cfg| format!("--cfg={cfg}")))
        .env("RUSTC_BOOTSTRAP", "__suitesmith")
        .current_dir(&directory)
        .output();
    succeed(output.unwrap());
    directory
});

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn succeed(output: Output) -> String {
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

pub fn files(files: &[(&str, &str)]) -> Vec<SourceFile> {
    let file = |&(path, text): &(&str, &str)| SourceFile {
        path: path.into(),
        text: text.into(),
    };
    files.iter().map(file).collect()
}

/// A library called `subject`, and a program that calls it.
struct Directory(TempDir);

impl Directory {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn rustc(&self, arguments: &[&str]) -> Output {
        Command::new("rustc")
            .args([
                "--cap-lints=allow",
                "--cfg=feature=\"on\"",
                "-Cstrip=symbols",
                "-L",
            ])
            .arg(&*RUNTIME)
            .args(arguments)
            .current_dir(self.0.path())
            .output()
            .unwrap()
    }

    fn library(&self, edition: u16, files: &[SourceFile], extra: &[&str]) -> Output {
        for file in files {
            write(&self.0.path().join(&file.path), &file.text);
        }
        let edition = format!("--edition={edition}");
        let usual = [
            &files[0].path,
            &edition,
            "--crate-type=rlib",
            "--crate-name=subject",
        ];
        self.rustc(&[&usual, extra].concat())
    }

    /// Each of `cases` is an expression to print. The program's argument chooses one.
    fn driver(&self, cases: &[&str]) {
        let arms = cases.iter().enumerate();
        let arms: String = arms
            .map(|(index, case)| format!("{index} => show(|| {{ {case} }}),\n"))
            .collect();
        let text = format!(
            r#"use subject::*;
            fn show<T: std::fmt::Debug>(case: fn() -> T) {{
                match std::panic::catch_unwind(case) {{
                    Ok(value) => println!("{{value:?}}"),
                    Err(payload) => println!("panic {{:?}}", payload.downcast_ref::<String>()
                        .map(String::as_str).or(payload.downcast_ref().copied())),
                }}
            }}
            fn main() {{
                std::panic::set_hook(Box::new(|_| ()));
                for case in std::env::args().skip(1) {{
                    match case.parse::<usize>().unwrap() {{ {arms} _ => unreachable!() }}
                }}
            }}"#
        );
        write(&self.0.path().join("driver.rs"), &text);
        succeed(self.rustc(&[
            "driver.rs",
            "--edition=2024",
            "--extern=subject=libsubject.rlib",
        ]));
    }

    fn command(&self, cases: impl IntoIterator<Item = usize>) -> Command {
        let mut command = Command::new(self.0.path().join("driver"));
        command.args(cases.into_iter().map(|case| case.to_string()));
        command
    }
}

/// What each case prints without any probes.
pub fn plain(edition: u16, files: &[SourceFile], cases: &[&str]) -> Vec<String> {
    let directory = Directory::new();
    succeed(directory.library(edition, files, &[]));
    directory.driver(cases);
    let printed = succeed(directory.command(0..cases.len()).output().unwrap());
    printed.lines().map(str::to_owned).collect()
}

pub struct Probed {
    directory: Directory,
    files: Vec<SourceFile>,
    cases: usize,
    pub program: InstrumentedCrate,
    pub retreats: usize,
}

impl Probed {
    pub fn of(text: &str, cases: &[&str]) -> Self {
        Self::new(2024, files(&[("lib.rs", text)]), cases)
    }

    pub fn new(edition: u16, files: Vec<SourceFile>, cases: &[&str]) -> Self {
        let directory = Directory::new();
        let options = Options::new(edition, CFG).mutants(true);
        let mut program = InstrumentedCrate::new(files.clone(), &options).unwrap();
        let runtime = RUNTIME.join("lib__suitesmith.rlib");
        let runtime = format!("--extern=__suitesmith={}", runtime.display());
        let mut retreats = 0;
        loop {
            let mut rendered = files.clone();
            for (file, text) in rendered.iter_mut().zip(program.render()) {
                file.text = text;
            }
            let output = directory.library(edition, &rendered, &[&runtime, "--error-format=json"]);
            if output.status.success() {
                break;
            }
            let messages = String::from_utf8(output.stderr).unwrap();
            let errors: Vec<_> = messages
                .lines()
                .filter_map(|line| error(line, &files))
                .collect();
            assert!(program.retreat(&errors), "{messages}");
            retreats += 1;
        }
        directory.driver(cases);
        Self {
            directory,
            files,
            cases: cases.len(),
            program,
            retreats,
        }
    }

    pub fn table(&self) -> &SiteTable {
        self.program.table()
    }

    /// Runs some cases as one test, and gives what they printed.
    pub fn run(
        &self,
        cases: impl IntoIterator<Item = usize>,
        mutant: Option<u32>,
    ) -> (Vec<String>, Trace) {
        let layout = Layout {
            sites: self.table().sites.len() as u32,
            mutants: self.table().mutants.len() as u32,
        };
        let path = self.directory.0.path().join("trace");
        fs::write(&path, record::prepare(layout, Channels::ALL, FUEL, mutant)).unwrap();
        let output = self
            .directory
            .command(cases)
            .env(record::FILE_VARIABLE, &path)
            .output();
        let printed = succeed(output.unwrap());
        let mut recorded = Recorded::default();
        record::read(
            &record::salvage(&fs::read(&path).unwrap(), layout),
            &mut recorded,
        )
        .unwrap();
        (printed.lines().map(str::to_owned).collect(), recorded.0)
    }

    pub fn run_all(&self, mutant: Option<u32>) -> (Vec<String>, Trace) {
        self.run(0..self.cases, mutant)
    }

    pub fn trace(&self, case: usize) -> Trace {
        self.run([case], None).1
    }

    /// The source of a site.
    pub fn text(&self, site: SiteId) -> &str {
        let span = self.table().sites[site as usize].span;
        let text = &self.files[span.file as usize].text;
        &text[bytes(text, span)]
    }

    /// The one condition that has this source.
    pub fn condition(&self, text: &str) -> SiteId {
        let sites = (0..).zip(&self.table().sites);
        let mut found =
            sites.filter(|(id, site)| site.kind == SiteKind::Condition && self.text(*id) == text);
        let (id, _) = found
            .next()
            .unwrap_or_else(|| panic!("no condition `{text}`"));
        assert!(found.next().is_none(), "several conditions `{text}`");
        id
    }
}

/// Counts lines and characters afresh.
pub fn bytes(text: &str, span: Span) -> std::ops::Range<usize> {
    let offset = |Position { line, column }| {
        let mark = text.len() - text.trim_start_matches('\u{feff}').len();
        let lines = text[mark..].split_inclusive('\n').take(line as usize - 1);
        let start = mark + lines.map(str::len).sum::<usize>();
        let characters = text[start..].chars().take(column as usize - 1);
        start + characters.map(char::len_utf8).sum::<usize>()
    };
    offset(span.start)..offset(span.end)
}

fn error(line: &str, files: &[SourceFile]) -> Option<CompileError> {
    let message: Value = serde_json::from_str(line).ok()?;
    let mut spans = Vec::new();
    for mut span in message["spans"].as_array()? {
        let mut primary = span["is_primary"] == true;
        while span.is_object() {
            if let Some(file) = files
                .iter()
                .position(|file| span["file_name"] == *file.path)
            {
                let bytes =
                    span["byte_start"].as_u64()? as usize..span["byte_end"].as_u64()? as usize;
                spans.push(ErrorSpan {
                    file,
                    bytes,
                    primary,
                });
            }
            (span, primary) = (&span["expansion"]["span"], false);
        }
    }
    let code = message["code"]["code"].as_str().map(str::to_owned);
    (message["level"] == "error" && !spans.is_empty()).then_some(CompileError { code, spans })
}

#[derive(Default)]
struct Recorded(Trace);

impl Sink for Recorded {
    fn hit(&mut self, hit: record::Hit) {
        let record::Hit {
            site,
            count,
            distances,
            direct,
            ..
        } = hit;
        self.0.hits.push(Hit {
            site,
            count,
            distances,
            direct,
        });
    }

    fn infection(&mut self, mutant: u32, distance: f64) {
        self.0.infections.push((mutant, distance));
    }

    fn vector(&mut self, site: u32, values: u64) {
        self.0.vectors.push((site, values));
    }

    fn path(&mut self, site: u32, id: u64) {
        self.0.paths.push((site, id));
    }
}
