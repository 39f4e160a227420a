//! A copy of a crate with probes and mutants, and its build.
//!
//! The copy mirrors the whole path of each file, so `#[path]` and `include_str!` find what they
//! did, and `file!()` says what it did.

use std::fs;
use std::path::{Component, Path, PathBuf};

use cargo_metadata::diagnostic::DiagnosticSpan;
use suitesmith_core::sites::Operator;
use suitesmith_instrument::{CompileError, ErrorSpan, Options, Program, SourceFile};
use suitesmith_runtime::record::Layout;
use suitesmith_runtime::{SOURCES, STANDALONE_CFGS};

use crate::cargo::{Diagnostic, Invocation, Package, rendered};
use crate::error::{Doing, Error};
use crate::files::{digest, lock, write_atomically};

/// The name by which probes know the runtime.
pub(crate) const RUNTIME: &str = "__suitesmith";

/// The probed sources of one crate.
#[derive(Debug)]
pub(crate) struct Instrumented {
    pub program: Program,
    /// The user's own text of each file of the program.
    pub sources: Vec<SourceFile>,
    /// Where the copy of each of those lies.
    copies: Vec<PathBuf>,
    folder: PathBuf,
    runtime: PathBuf,
}

impl Instrumented {
    /// Instruments the crate that `plain` compiles and the package's `others`, with one site table
    /// and the mutants of `operators`. Their copy and builds go in `folder`.
    pub fn new(
        package: &Package,
        plain: &Invocation,
        others: &[&Invocation],
        folder: &Path,
        operators: &[Operator],
    ) -> Result<Self, Error> {
        let mut sources = Vec::new();
        let mut copies = Vec::new();
        let mut inputs = plain.inputs()?;
        for other in others {
            inputs.extend(other.inputs()?);
        }
        for input in inputs {
            let path = normalised(&plain.directory.join(&input));
            let copy = mirrored(folder, &path);
            let is_generated = path.starts_with(&package.target_directory);
            let is_rust = input == plain.root || path.extension().is_some_and(|it| it == "rs");
            if is_rust && !is_generated && !copies.contains(&copy) {
                let text = fs::read_to_string(plain.directory.join(&input)).doing("read", &path)?;
                sources.push(SourceFile {
                    path: relative(package.root(), &path),
                    text,
                });
                copies.push(copy);
            }
        }
        let options = Options::new(plain.edition(), &plain.cfg()?)
            .mutants(!operators.is_empty())
            .operators(operators);
        let program = Program::new(sources.clone(), &options)?;
        let runtime = runtime(plain, &package.target_directory.join("suitesmith/.runtime"))?;
        Ok(Self {
            program,
            sources,
            copies,
            folder: folder.to_owned(),
            runtime,
        })
    }

    /// The call that builds the copy of what `plain` compiles: the crate itself, its unit tests,
    /// or a crate that uses it. Any files that it needs are copied.
    pub fn invocation(&self, plain: &Invocation) -> Result<Invocation, Error> {
        for input in plain.inputs()? {
            let path = plain.directory.join(input);
            // `a/b/../c` can be opened only if `a/b` is there.
            for above in path
                .ancestors()
                .skip(1)
                .map(|above| mirrored(&self.folder, &normalised(above)))
            {
                fs::create_dir_all(&above).doing("create", &above)?;
            }
            let copy = mirrored(&self.folder, &normalised(&path));
            if path.is_file() && !self.copies.contains(&copy) {
                write_atomically(&copy, fs::read(&path).doing("read", &path)?)?;
            }
        }
        let mut call = self.linked(plain.redirected(&self.folder));
        call.directory = mirrored(&self.folder, &normalised(&plain.directory));
        fs::create_dir_all(&call.directory).doing("create", &call.directory)?;
        if plain.root.is_absolute() {
            call.root = mirrored(&self.folder, &normalised(&plain.root));
        }
        Ok(call)
    }

    /// `call` with the runtime, and with the settings of every probed build.
    pub fn linked(&self, call: Invocation) -> Invocation {
        let settings = [
            "opt-level=1",
            "debug-assertions=on",
            "overflow-checks=on",
            "panic=unwind",
        ];
        let call = call
            .retain(|flag, _| flag != "--cap-lints")
            .with("--cap-lints", "allow");
        settings
            .iter()
            .fold(call, |call, it| call.with("-C", it))
            .with_extern(RUNTIME, &self.runtime)
    }

    /// Makes each of `calls` in turn, and starts again with fewer probes while any fails.
    pub fn compile(&mut self, calls: &[Invocation]) -> Result<(), Error> {
        const WHAT: &str = "the instrumented copy";
        'retreat: loop {
            let texts = self.program.render();
            for (copy, text) in self.copies.iter().zip(&texts) {
                write_atomically(copy, text)?;
            }
            for call in calls {
                let errors = call.compile(WHAT, &texts)?;
                if errors.is_empty() {
                    continue;
                }
                let placed = errors.iter().filter(|error| !error.spans.is_empty());
                let placed: Vec<_> = placed.map(|error| self.place(call, error)).collect();
                if !self.program.retreat(&placed) {
                    return Err(Error::Compile {
                        what: WHAT,
                        output: rendered(&errors),
                    });
                }
                continue 'retreat;
            }
            return Ok(());
        }
    }

    /// The shape of its traces.
    pub fn layout(&self) -> Layout {
        let table = self.program.table();
        Layout {
            sites: table.sites.len() as u32,
            mutants: table.mutants.len() as u32,
        }
    }

    /// The position among the program's files of one that a build of the copy names.
    pub fn file(&self, call: &Invocation, name: &str) -> Option<usize> {
        let path = normalised(&call.directory.join(name));
        self.copies.iter().position(|copy| *copy == path)
    }

    fn place(&self, call: &Invocation, error: &Diagnostic) -> CompileError {
        let mut spans = Vec::new();
        for own in &error.spans {
            for (depth, span) in expansions(own).enumerate() {
                spans.extend(self.file(call, &span.file_name).map(|file| ErrorSpan {
                    file,
                    bytes: span.byte_start as usize..span.byte_end as usize,
                    primary: depth == 0 && own.is_primary,
                }));
            }
        }
        CompileError {
            code: error.code.as_ref().map(|it| it.code.clone()),
            spans,
        }
    }
}

/// A span, then each call of a macro that led to it.
pub(crate) fn expansions(span: &DiagnosticSpan) -> impl Iterator<Item = &DiagnosticSpan> {
    std::iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span))
}

/// Builds the runtime with the same compiler and target as `plain`.
fn runtime(plain: &Invocation, folder: &Path) -> Result<PathBuf, Error> {
    const WHAT: &str = "the runtime";
    // Every package of a workspace can use the same one.
    let key = format!(
        "{:?} {}",
        plain.toolchain(RUNTIME, folder, folder),
        digest(SOURCES.iter().map(|(_, text)| text))
    );
    let folder = &folder.join(&digest([key])[..12]);
    let _lock = lock(folder)?;
    for (path, text) in SOURCES {
        write_atomically(&folder.join("src").join(path), text)?;
    }
    let texts: Vec<&str> = SOURCES.iter().map(|(_, text)| *text).collect();
    let mut stable = plain.toolchain(RUNTIME, &folder.join("src/lib.rs"), folder);
    stable = stable
        .with("--crate-type", "rlib")
        .with("-C", "opt-level=3")
        .with("--cap-lints", "allow");
    let mut unstable = STANDALONE_CFGS
        .iter()
        .fold(stable.clone(), |call, cfg| call.with("--cfg", cfg));
    unstable
        .variables
        .push(("RUSTC_BOOTSTRAP".to_owned(), RUNTIME.to_owned()));
    if !unstable.compile(WHAT, &texts)?.is_empty() {
        let errors = stable.compile(WHAT, &texts)?;
        if !errors.is_empty() {
            return Err(Error::Compile {
                what: WHAT,
                output: rendered(&errors),
            });
        }
    }
    Ok(stable.output())
}

/// Without `.` and `..`, whatever links there are.
fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(component),
        }
    }
    plain
}

fn mirrored(folder: &Path, path: &Path) -> PathBuf {
    let names = path
        .components()
        .filter(|it| matches!(it, Component::Normal(_)));
    normalised(folder)
        .join("copy")
        .join(names.collect::<PathBuf>())
}

/// `path` as seen from `base`, with forward slashes.
pub(crate) fn relative(base: &Path, path: &Path) -> String {
    let shared = base
        .components()
        .zip(path.components())
        .take_while(|(a, b)| a == b)
        .count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up
        .chain(path.components().skip(shared))
        .map(|it| it.as_os_str().to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}
