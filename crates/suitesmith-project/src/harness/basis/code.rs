//! Digests of functions, and of the code around them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use suitesmith_core::sites::Position;
use suitesmith_instrument::{Dissection, FunctionText, Tokens, dissect};

use super::files::named_by;
use crate::Error;
use crate::cargo::Unit;
use crate::files::digest;
use crate::harness::Harness;
use crate::paths::normalised;

pub(super) type FileId = usize;
/// A file, and the position of a function in it.
pub(super) type FunctionId = (FileId, usize);
/// A file, and the function there unless it is the rest.
type Place = Option<(FileId, Option<usize>)>;

/// The files of a build.
pub(super) struct Code<'a> {
    harness: &'a Harness,
    files: Vec<File>,
    ids: BTreeMap<PathBuf, FileId>,
    /// The plain functions, by name.
    plain: BTreeMap<String, Vec<FunctionId>>,
    /// The functions whose bodies matter only to the runs that probes see in them.
    traced: BTreeSet<FunctionId>,
}

struct File {
    dissection: Dissection,
    /// The digests of its rest, and of the head and the body of each function.
    rest: String,
    parts: Vec<[String; 2]>,
}

/// The functions that have probes.
pub(super) struct Traced {
    pub functions: Vec<FunctionId>,
    /// For each site, the position of the one that holds it.
    pub owners: Vec<Option<usize>>,
}

impl<'a> Code<'a> {
    pub fn new(harness: &'a Harness) -> Self {
        Self {
            harness,
            files: Vec::new(),
            ids: BTreeMap::new(),
            plain: BTreeMap::new(),
            traced: BTreeSet::new(),
        }
    }

    /// Reads the files that went into a crate.
    pub fn add(&mut self, unit: &Unit) -> Result<BTreeSet<FileId>, Error> {
        let workspace = &self.harness.package().workspace_root;
        let paths = Vec::from_iter(unit.inputs.iter().map(|it| normalised(&workspace.join(it))));
        // Any file may be one whose very layout is a value in the program.
        let texts = self.harness.texts_of(unit);
        let quotes = |name: &str| {
            let mut calls = texts.iter().flat_map(|it| it.split("include_").skip(1));
            calls.any(|it| it.split(';').next().is_some_and(|it| it.contains(name)))
        };
        let mut ids = BTreeSet::new();
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_code = name.ends_with(".rs") && !quotes(&name);
            ids.insert(match self.ids.get(&path) {
                Some(&id) if is_code => id,
                _ => self.read(&path, is_code)?,
            });
        }
        Ok(ids)
    }

    fn read(&mut self, path: &Path, is_code: bool) -> Result<FileId, Error> {
        let bytes = fs::read(path).unwrap_or_default();
        let dissection = match str::from_utf8(&bytes) {
            Ok(text) if is_code => dissect(text)?,
            Ok(text) => {
                // It may be compiled too, and then names functions.
                let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
                let mut whole = Dissection::default();
                whole.rest.words = words.map(str::to_owned).collect();
                whole
            }
            Err(_) => Dissection::default(),
        };
        let name = self.harness.portable(&path.to_string_lossy());
        let of = |tokens: &Tokens| {
            digest([
                &name,
                &tokens.text,
                &named_by(&tokens.strings, self.harness),
            ])
        };
        let id = self.files.len();
        for (position, function) in dissection.functions.iter().enumerate() {
            if function.is_plain {
                self.plain
                    .entry(function.name.clone())
                    .or_default()
                    .push((id, position));
            }
        }
        self.files.push(File {
            rest: if is_code {
                of(&dissection.rest)
            } else {
                digest([name.as_bytes(), &bytes])
            },
            parts: dissection
                .functions
                .iter()
                .map(|it| [of(&it.head), of(&it.body)])
                .collect(),
            dissection,
        });
        self.ids.entry(path.to_owned()).or_insert(id);
        Ok(id)
    }

    /// Learns which functions have probes. Call it once all files are added.
    pub fn trace(&mut self) -> Traced {
        let (mut positions, mut owners) = (BTreeMap::new(), Vec::new());
        let harness = self.harness;
        for member in harness
            .members
            .iter()
            .filter(|_| harness.swap.flavour.has_probes())
        {
            owners.resize(member.offset.sites as usize, None);
            let table = member.program.table();
            let mut seen = BTreeSet::new();
            for function in &table.functions {
                let path = &member.sources.paths[function.span.file as usize];
                let holder = self
                    .holder(path, function.span.start)
                    .and_then(|(file, it)| Some((file, it?)));
                let next = positions.len();
                let position = holder.map(|it| *positions.entry(it).or_insert(next));
                owners.resize(
                    (member.offset.sites + function.sites.end) as usize,
                    position,
                );
                // A function comes before those that it declares.
                let is_probed = table.sites[function.sites.start as usize].probed;
                let outermost = holder.filter(|&it| seen.insert(it) && is_probed);
                let is_whole = |&id: &FunctionId| self.text(id).span.end == function.span.end;
                self.traced.extend(
                    outermost
                        .filter(is_whole)
                        .filter(|&it| !self.text(it).acts_unrun),
                );
            }
        }
        let mut functions = Vec::from_iter(positions.keys().copied());
        functions.sort_by_key(|it| positions[it]);
        Traced { functions, owners }
    }

    pub fn holder(&self, path: &Path, position: Position) -> Place {
        let file = *self.ids.get(&normalised(path))?;
        let mut functions = self.files[file].dissection.functions.iter();
        Some((
            file,
            functions.position(|it| (it.span.start..it.span.end).contains(&position)),
        ))
    }

    pub fn digest_of(&self, place: Place) -> String {
        match place {
            Some((file, Some(function))) => self.function((file, function)),
            Some((file, None)) => self.files[file].rest.clone(),
            None => self.whole(),
        }
    }

    /// A function, with what it names.
    pub fn function(&self, id: FunctionId) -> String {
        let mut closure = Closure::new(self, self.text(id).is_test);
        closure.add(id, true);
        closure.finish()
    }

    /// The same for all functions of one name in some files.
    pub fn named(&self, name: &str, files: &BTreeSet<FileId>) -> String {
        let mut closure = Closure::new(self, true);
        for &id in self.plain.get(name).into_iter().flatten() {
            if files.contains(&id.0) {
                closure.add(id, false);
            }
        }
        closure.finish()
    }

    /// All of some files that can matter though no probe and no name shows it.
    pub fn rest(&self, files: &BTreeSet<FileId>) -> String {
        let mut closure = Closure::new(self, true);
        for &id in files {
            let file = &self.files[id];
            closure.include(&file.rest, &file.dissection.rest);
            for (position, function) in file.dissection.functions.iter().enumerate() {
                if !function.is_plain {
                    closure.add((id, position), false);
                }
            }
        }
        closure.finish()
    }

    pub fn whole(&self) -> String {
        let files = self.files.iter();
        digest(BTreeSet::from_iter(
            files.flat_map(|it| it.parts.iter().flatten().chain([&it.rest])),
        ))
    }

    fn text(&self, (file, position): FunctionId) -> &FunctionText {
        &self.files[file].dissection.functions[position]
    }
}

/// Some code, and all that it may depend on by a name.
struct Closure<'c> {
    code: &'c Code<'c>,
    /// Whether the code can call a `#[test]`.
    sees_tests: bool,
    digests: BTreeSet<&'c str>,
    words: BTreeSet<&'c str>,
    open: Vec<&'c str>,
}

impl<'c> Closure<'c> {
    fn new(code: &'c Code<'c>, sees_tests: bool) -> Self {
        Self {
            code,
            sees_tests,
            digests: BTreeSet::new(),
            words: BTreeSet::new(),
            open: Vec::new(),
        }
    }

    /// Adds a function's head, and its body unless probes answer for that.
    fn add(&mut self, id: FunctionId, has_run: bool) {
        let code = self.code;
        let (text, [head, body]) = (code.text(id), &code.files[id.0].parts[id.1]);
        self.include(head, &text.head);
        if has_run || !code.traced.contains(&id) {
            self.include(body, &text.body);
        }
    }

    fn include(&mut self, digest: &'c str, tokens: &'c Tokens) {
        self.digests.insert(digest);
        let words = tokens.words.iter().map(String::as_str);
        self.open.extend(words.filter(|it| self.words.insert(it)));
    }

    fn finish(mut self) -> String {
        let code = self.code;
        while let Some(word) = self.open.pop() {
            for &id in code.plain.get(word).into_iter().flatten() {
                if self.sees_tests || !code.text(id).is_test {
                    self.add(id, false);
                }
            }
        }
        digest(self.digests)
    }
}
