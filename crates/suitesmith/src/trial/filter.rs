//! Choosing mutants.

use std::fmt;
use std::str::FromStr;

use globset::GlobSet;
use regex::RegexSet;

use super::exclusions::Exclusions;
use super::patterns::{FilterError, globs};
use super::{Changes, Error, MutantsToml};
use crate::core::sites::{MutantId, Operator};
use crate::project::harness::Harness;

/// Which mutants to try. By default, all.
///
/// ```
/// use suitesmith::core::sites::Operator;
/// use suitesmith::trial::Filter;
///
/// let filter = Filter::default()
///     .operators(Operator::CLASSIC)
///     .files(&["src/parse/**"], &["generated.rs"])?
///     .shard("0/4".parse()?);
/// # Ok::<(), suitesmith::trial::FilterError>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Filter {
    operators: Vec<Operator>,
    files: [GlobSet; 2],
    names: [RegexSet; 2],
    changes: Option<Changes>,
    configured: MutantsToml,
    pub(crate) shard: Option<Shard>,
}

impl Filter {
    /// Keeps the mutants of these operators, if any are given.
    #[must_use]
    pub fn operators(mut self, operators: &[Operator]) -> Self {
        self.operators = operators.to_vec();
        self
    }

    /// Whether it asks for the operator that is not there by default.
    pub(crate) fn wants_constants(&self) -> bool {
        self.operators.contains(&Operator::Constants)
    }

    /// Keeps files that match a glob of `only`, if it has any, and none of `except`.
    ///
    /// A glob with a slash starts at the package's root. One that matches a folder takes in all
    /// that the folder holds.
    pub fn files<S: AsRef<str>>(mut self, only: &[S], except: &[S]) -> Result<Self, FilterError> {
        self.files = [globs(only)?, globs(except)?];
        Ok(self)
    }

    /// The same for regular expressions, which are sought in the name of the mutated function.
    pub fn names<S: AsRef<str>>(mut self, only: &[S], except: &[S]) -> Result<Self, FilterError> {
        self.names = [RegexSet::new(only)?, RegexSet::new(except)?];
        Ok(self)
    }

    /// Keeps the mutants that touch a changed line.
    #[must_use]
    pub fn changes(mut self, changes: Changes) -> Self {
        self.changes = Some(changes);
        self
    }

    /// Keeps the mutants that a configuration of cargo-mutants does.
    #[must_use]
    pub fn configured(mut self, configuration: MutantsToml) -> Self {
        self.configured = configuration;
        self
    }

    /// Keeps one share of what the rest of the filter keeps.
    #[must_use]
    pub fn shard(mut self, shard: Shard) -> Self {
        self.shard = Some(shard);
        self
    }

    /// The chosen mutants in the order of the source, with those that do not compile.
    pub(crate) fn choose(&self, harness: &Harness) -> Result<Vec<MutantId>, Error> {
        Ok(self.own_share(self.choose_for_all_shards(harness)?))
    }

    pub(crate) fn own_share(&self, chosen: Vec<MutantId>) -> Vec<MutantId> {
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 0, count: 1 });
        chosen.into_iter().skip(index).step_by(count).collect()
    }

    pub(crate) fn choose_for_all_shards(&self, harness: &Harness) -> Result<Vec<MutantId>, Error> {
        let table = harness.table();
        let changed = self.changes.as_ref().map(|changes| {
            let package = harness.package();
            changes.lines(package.root(), package.members(), harness.sources())
        });
        let changed = changed.transpose()?;
        let exclusions = Exclusions::of(harness)?;
        let is_configured = self.configured.sieve(harness)?;
        let keeps = |&id: &MutantId| {
            let mutant = &table.mutants[id as usize];
            let (span, site) = (mutant.span, &table.sites[mutant.site as usize]);
            let file = &table.files[span.file as usize];
            let name = &table.functions[site.function as usize].name;
            let ([files, not_files], [names, not_names]) = (&self.files, &self.names);
            (self.operators.is_empty() || self.operators.contains(&mutant.operator))
                && (files.is_empty() || files.is_match(file))
                && (names.is_empty() || names.is_match(name))
                && !(not_files.is_match(file) || not_names.is_match(name))
                && !exclusions.exclude(mutant)
                && is_configured(mutant)
                && changed.as_ref().is_none_or(|changed| {
                    let mut lines = changed[span.file as usize].range(span.start.line..);
                    lines.next().is_some_and(|&line| line <= span.end.line)
                })
        };
        let mut chosen: Vec<_> = (0..table.mutants.len() as MutantId).filter(keeps).collect();
        chosen.sort_by_key(|&id| {
            let span = table.mutants[id as usize].span;
            (&table.files[span.file as usize], span.start)
        });
        Ok(chosen)
    }
}

/// Every `N`th piece of work from the `K`th on, written `K/N`. `K` counts from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub(crate) index: usize,
    pub(crate) count: usize,
}

impl Shard {
    pub(crate) fn holds(self, position: usize) -> bool {
        position % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = FilterError;

    fn from_str(text: &str) -> Result<Self, FilterError> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some((index.trim().parse().ok()?, count.trim().parse().ok()?))
        });
        match numbers {
            Some((index, count)) if index < count => Ok(Self { index, count }),
            _ => Err(FilterError::Shard(text.to_owned())),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}
