//! Doctests, which rustdoc compiles against the instrumented library and we run.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::ops::Range;

use super::{Exclusion, Executable, Harness, Kind, Test, TestId};
use crate::Error;
use crate::paths::{normalised, relative};

impl Harness {
    /// A name for all of the library's doctests, if it seems to have any.
    pub fn doctests(&self) -> Option<Test> {
        let library = self.package().library().ok().filter(|it| it.doctest)?;
        let mut texts = self.sources().iter().map(|file| &file.text);
        let has_any = texts.any(|text| text.contains("```") || text.contains("doc = include_str"));
        has_any.then(|| Test {
            name: library.name.clone(),
            file: relative(self.package().root(), library.src_path.as_std_path()),
            target: None,
        })
    }

    /// Compiles the library's doctests, and gives those that run.
    pub fn add_doctests(&mut self) -> Result<Range<TestId>, Error> {
        let first = self.tests.len();
        if !self.package().library().is_ok_and(|it| it.doctest) {
            return Ok(first..first);
        }
        let folder = self.swap.flavour.folder(self.package()).join("doctests");
        let _ = fs::remove_dir_all(&folder);
        // The shim runs in place of each, so one that compiles fails just if it should panic.
        let building = self.builder.lock()?;
        let output = self.builder.doctests(&self.swap, &folder)?;
        drop(building);
        if !output
            .lines
            .iter()
            .any(|it| it.starts_with("test result: "))
        {
            return Err(Error::Compile {
                what: "the doctests",
                output: output.complaint(),
            });
        }

        let launches = BTreeMap::from_iter(output.launches.iter().map(|it| (&it.executable, it)));
        let mut doctests: Vec<_> = output
            .lines
            .iter()
            .filter_map(|it| Doctest::parse(it))
            .collect();
        doctests.sort_by_key(|it| (it.file, it.line, it.name));
        let mut seen = BTreeMap::new();
        for doctest in doctests {
            let stem = doctest
                .file
                .replace(|it: char| !it.is_ascii_alphanumeric(), "_");
            let count = seen.entry((stem.clone(), doctest.line)).or_insert(0);
            let path = folder.join(format!(
                "{stem}_{}_{count}/rust_out{EXE_SUFFIX}",
                doctest.line
            ));
            *count += 1;
            let source = normalised(&self.package().workspace_root.join(doctest.file));
            let test = Test {
                name: doctest.name.to_owned(),
                file: relative(self.package().root(), &source),
                target: None,
            };
            match (doctest.verdict, launches.get(&path)) {
                ("ok", _) if doctest.only_compiles => {}
                ("ok" | "FAILED", Some(&launch)) if !doctest.only_compiles => {
                    let kind = Kind::Doctest {
                        should_panic: doctest.verdict == "FAILED",
                    };
                    let text = fs::read_to_string(&source)
                        .unwrap_or_default()
                        .replace("//", "");
                    let launch = self.workplace.relocate(launch.clone());
                    self.add(
                        Executable::new(launch, kind, vec![text], self.sources()),
                        vec![test],
                    );
                }
                ("ok" | "FAILED", _) => self.unrun.push((test, Exclusion::Failing)),
                _ => self.unrun.push((test, Exclusion::Ignored)),
            }
        }
        Ok(first..self.tests.len())
    }
}

/// A line such as `test src/lib.rs - parse (line 7) - compile ... ok`.
struct Doctest<'a> {
    name: &'a str,
    file: &'a str,
    line: u32,
    only_compiles: bool,
    verdict: &'a str,
}

impl<'a> Doctest<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (title, verdict) = line.strip_prefix("test ")?.rsplit_once(" ... ")?;
        let (name, mode) = title.split_at(title.rfind(')')? + 1);
        let (_, number) = name.strip_suffix(')')?.rsplit_once("(line ")?;
        Some(Self {
            name,
            file: name.split_once(" - ")?.0,
            line: number.parse().ok()?,
            only_compiles: mode.contains("compile"),
            verdict,
        })
    }
}
