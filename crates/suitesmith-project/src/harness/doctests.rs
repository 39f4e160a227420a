//! Doctests, which rustdoc compiles against the instrumented library and we run.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::ops::Range;
use std::path::Path;

use cargo_metadata::Target;

use super::listing::{Listed, Origin};
use super::{Exclusion, Executable, Harness, Kind, Test, TestId};
use crate::cargo::is_library;
use crate::paths::{normalised, relative};
use crate::{Error, Package};

impl Harness {
    /// A name for all the doctests of each library that seems to have any.
    pub fn doctests(&self) -> Vec<Test> {
        let of = |&judge: &usize| {
            let package = self.member(judge);
            let library = documented(package)?;
            let units = self
                .code_units()
                .filter(|it| it.package == package.metadata.id);
            let mut texts = units.flat_map(|it| self.texts_of(it));
            let has_any =
                texts.any(|text| text.contains("```") || text.contains("doc = include_str"));
            has_any.then(|| Test {
                name: library.name.clone(),
                file: relative(self.package().root(), library.src_path.as_std_path()),
                target: None,
            })
        };
        self.judges.iter().filter_map(of).collect()
    }

    /// Compiles the doctests, and gives those that run.
    pub fn add_doctests(&mut self) -> Result<Range<TestId>, Error> {
        if self.doctests.is_none() {
            let first = self.listing.len();
            self.list_doctests()?;
            self.doctests = Some(first..self.listing.len());
        }
        Ok(self.admit(self.doctests.clone().unwrap_or_default()))
    }

    fn list_doctests(&mut self) -> Result<(), Error> {
        if !self.builder.packages().any(|it| documented(it).is_some()) {
            return Ok(());
        }
        let folder = self
            .swap
            .flavour
            .folder(&self.builder.package)
            .join("doctests");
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
            let place = match (doctest.verdict, launches.get(&path)) {
                ("ok", _) if doctest.only_compiles => continue,
                ("ok" | "FAILED", Some(&launch)) if !doctest.only_compiles => {
                    let kind = Kind::Doctest {
                        should_panic: doctest.verdict == "FAILED",
                    };
                    let text = fs::read_to_string(&source)
                        .unwrap_or_default()
                        .replace("//", "");
                    let launch = self.workplace.relocate(launch.clone());
                    let executable = Executable::new(launch, kind, vec![text], self.sources());
                    self.executables.push(executable);
                    Ok(self.executables.len() - 1)
                }
                ("ok" | "FAILED", _) => Err(Exclusion::Failing),
                _ => Err(Exclusion::Ignored),
            };
            let origin = Origin {
                member: self.owner(&source),
                file: source,
                target: None,
            };
            self.listing
                .push(Listed::new(doctest.name.to_owned(), origin, place));
        }
        Ok(())
    }

    /// The position of the innermost package that holds a file.
    fn owner(&self, file: &Path) -> usize {
        let packages = self.builder.packages().enumerate();
        let around = packages.filter(|(_, it)| file.starts_with(it.root()));
        around
            .max_by_key(|(_, it)| it.root())
            .map_or(0, |(position, _)| position)
    }
}

/// The library, if Cargo runs its doctests.
fn documented(package: &Package) -> Option<&Target> {
    let is_linkable = package.library().is_ok() || package.is_proc_macro();
    let mut targets = package.metadata.targets.iter();
    targets.find(|it| is_linkable && is_library(it) && it.doctest)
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
