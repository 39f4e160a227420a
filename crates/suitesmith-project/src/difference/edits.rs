//! The definitions whose tokens differ between two versions, and the sites on their changed lines.

use std::collections::{BTreeMap, BTreeSet};

use diffy::DiffOptions;
use suitesmith_core::sites::{Function, SiteId, SiteKind};
use suitesmith_instrument::Definition;

use crate::error::Error;
use crate::subject::Subject;

/// A function, constant or macro that has changed, has come or has gone.
#[derive(Debug)]
pub(super) struct Edit {
    pub name: String,
    /// Its first changed line: in the new version, unless it has gone.
    pub file: String,
    pub line: u32,
    /// Whether both versions have it.
    pub is_change: bool,
    /// For the old version and the new, the sites that run the changed lines.
    pub sites: [Vec<SiteId>; 2],
    /// The same for all the sites of the functions that have those.
    pub surroundings: [Vec<SiteId>; 2],
}

/// A definition, after the position of its file.
type Placed = (usize, Definition);

/// One version's definitions.
struct Outline<'a> {
    subject: &'a Subject,
    definitions: Vec<Placed>,
}

pub(super) fn between(subjects: [&Subject; 2]) -> Result<Vec<Edit>, Error> {
    let outlines = [Outline::new(subjects[0])?, Outline::new(subjects[1])?];
    let changed = [
        outlines[0].not_in(&outlines[1]),
        outlines[1].not_in(&outlines[0]),
    ];
    let mut by_name: BTreeMap<(&str, &str), [Vec<&Placed>; 2]> = BTreeMap::new();
    for (side, definitions) in changed.into_iter().enumerate() {
        for it in definitions {
            by_name.entry((&it.1.owner, &it.1.name)).or_default()[side].push(it);
        }
    }
    let pairs = by_name.into_values().flat_map(|[old, new]| {
        (0..old.len().max(new.len())).map(move |n| [old.get(n).copied(), new.get(n).copied()])
    });
    let mut edits = Vec::from_iter(pairs.filter_map(|it| edit(&outlines, it)));
    edits.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    Ok(edits)
}

/// Gives `None` for a type, whose change shows in the functions that use it.
fn edit(outlines: &[Outline<'_>; 2], versions: [Option<&Placed>; 2]) -> Option<Edit> {
    let lines = changed_lines(versions.map(|it| it.map_or(&[][..], |it| &it.1.tokens)));
    let sites = [0, 1].map(|side| match versions[side] {
        Some((file, definition)) => outlines[side].sites(*file, definition, &lines[side]),
        None => Vec::new(),
    });
    let side = usize::from(versions[1].is_some());
    let ((file, definition), table) = (versions[side]?, outlines[side].subject.table());
    let function = outlines[side].functions_of(*file, definition).next();
    let surroundings = [0, 1].map(|side| {
        let subject = outlines[side].subject;
        let functions = BTreeSet::from_iter(sites[side].iter().map(|it| subject.function_at(*it)));
        functions
            .into_iter()
            .flat_map(|it| subject.table().functions[it as usize].sites.clone())
            .collect()
    });
    sites.iter().any(|it| !it.is_empty()).then_some(Edit {
        name: function.map_or(&definition.name, |it| &it.name).clone(),
        file: table.files[*file].clone(),
        line: *lines[side].first()?,
        is_change: versions.iter().all(Option::is_some),
        sites,
        surroundings,
    })
}

/// For each version, the lines that have a token which the other lacks, or the place of such.
fn changed_lines(versions: [&[(String, u32)]; 2]) -> [BTreeSet<u32>; 2] {
    let text = |tokens: &[(String, u32)]| {
        String::from_iter(tokens.iter().map(|it| format!("{:?}\n", it.0)))
    };
    let [old, new] = versions.map(text);
    let patch = DiffOptions::new()
        .set_context_len(0)
        .create_patch(&old, &new);
    let mut lines: [BTreeSet<u32>; 2] = Default::default();
    for hunk in patch.hunks() {
        for (side, range) in [hunk.old_range(), hunk.new_range()].into_iter().enumerate() {
            // A range counts from 1, and an empty one names the token before it.
            let start = range.start() - usize::from(!range.is_empty());
            let tokens = versions[side].iter().skip(start).take(range.len().max(1));
            lines[side].extend(tokens.map(|it| it.1));
        }
    }
    lines
}

impl<'a> Outline<'a> {
    fn new(subject: &'a Subject) -> Result<Self, Error> {
        let files = subject.instrumented.outlines()?.into_iter().enumerate();
        let definitions = files.flat_map(|(file, all)| all.into_iter().map(move |it| (file, it)));
        Ok(Self {
            subject,
            definitions: definitions.collect(),
        })
    }

    /// One that has only moved is in both.
    fn not_in(&self, other: &Self) -> Vec<&Placed> {
        fn key(it: &Definition) -> (&str, Vec<&str>) {
            (&it.owner, it.tokens.iter().map(|it| &*it.0).collect())
        }
        let theirs = BTreeSet::from_iter(other.definitions.iter().map(|it| key(&it.1)));
        self.definitions
            .iter()
            .filter(|it| !theirs.contains(&key(&it.1)))
            .collect()
    }

    fn functions_of(
        &self,
        file: usize,
        definition: &Definition,
    ) -> impl Iterator<Item = &'a Function> + use<'a> {
        let line = |token: Option<&(String, u32)>| token.map_or(0, |it| it.1);
        let lines = line(definition.tokens.first())..=line(definition.tokens.last());
        let functions = self.subject.table().functions.iter();
        functions
            .filter(move |it| it.span.file as usize == file && lines.contains(&it.span.start.line))
    }

    /// The sites on these lines of a definition. One that has none runs where it is named.
    fn sites(&self, file: usize, definition: &Definition, lines: &BTreeSet<u32>) -> Vec<SiteId> {
        let mut sites = self.sites_on(file, definition, lines);
        if !sites.is_empty() || !definition.is_inlined {
            return sites;
        }
        let mut names = vec![&definition.name];
        let mut next = 0;
        while let Some(&name) = names.get(next) {
            next += 1;
            for (file, user) in &self.definitions {
                let lines = BTreeSet::from_iter(
                    user.tokens.iter().filter(|it| it.0 == *name).map(|it| it.1),
                );
                sites.extend(self.sites_on(*file, user, &lines));
                if user.is_inlined && !lines.is_empty() && !names.contains(&&user.name) {
                    names.push(&user.name);
                }
            }
        }
        sites
    }

    /// For each line, the sites that start on it, or else the innermost statement that goes on over
    /// it, or else the last site before it.
    fn sites_on(&self, file: usize, definition: &Definition, lines: &BTreeSet<u32>) -> Vec<SiteId> {
        let all = Vec::from_iter(
            self.functions_of(file, definition)
                .flat_map(|it| it.sites.clone()),
        );
        let site = |id: &SiteId| &self.subject.table().sites[*id as usize];
        let mut sites = BTreeSet::new();
        for &line in lines {
            let earlier = || all.iter().filter(|it| site(it).span.start.line < line);
            let around = earlier()
                .filter(|it| site(it).span.end.line >= line && site(it).kind != SiteKind::Entry);
            let mut own = Vec::from_iter(all.iter().filter(|it| site(it).span.start.line == line));
            if own.is_empty() {
                let start = |it: &&SiteId| site(it).span.start;
                own.extend(
                    around
                        .max_by_key(start)
                        .or(earlier().max_by_key(start))
                        .or(all.first()),
                );
            }
            sites.extend(own);
        }
        sites.into_iter().collect()
    }
}
