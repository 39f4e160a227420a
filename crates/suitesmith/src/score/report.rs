use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::core::Version;
use crate::core::sites::{
    Function, MutantId, Operator, Position, SiteKind, SiteTable, Span, Unmeasured,
};
use crate::faults::{BitMatrix, Ddu, Localisation, MutationScore, SbflScore, ddu};
use crate::fitness::{Measures, Summary, Tally};
use crate::mutate::Status;
use crate::project::harness::SourceFile;
use crate::trial::{Baseline, Error, Excluded, Statements, text_at};

/// All that was measured of one suite. Scores run from 0 to 1, and are `None` if no mutant counts.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Score {
    version: Version<1>,
    /// The package's name.
    pub package: String,
    /// The suite's name.
    pub suite: String,
    /// How many tests count.
    pub tests: usize,
    /// Those that do not, because they fail, are flaky or were not run.
    pub excluded: Vec<Excluded>,
    /// The code that counts in no figure.
    pub unmeasured: Vec<Unmeasured>,
    /// Statements, lines, branches and functions.
    pub coverage: Summary,
    /// The six structural measures.
    pub measures: Measures,
    /// The conditions that lack the pair of evaluations that MC/DC asks for.
    pub unpaired: Vec<Condition>,
    /// How well the suite could tell statements apart.
    pub ddu: f64,
    /// The three factors of that.
    pub ddu_factors: Ddu,
    /// The share of mutants killed.
    pub mutation_score: Option<f64>,
    /// The mean rScore, where a mutant that is not killed has 0.
    pub sbfl_score: Option<f64>,
    /// The mean rScore of the mutants killed.
    pub sbfl_score_of_killed: Option<f64>,
    /// The mutants by the nesting depth of their statement.
    pub by_depth: BTreeMap<u16, Group>,
    /// The mutants by operator.
    pub by_operator: BTreeMap<Operator, Group>,
    /// Each function that has a probe, in the order of the site table.
    pub functions: Vec<FunctionScore>,
    /// Each mutant that compiles, in the order of the source.
    pub mutants: Vec<MutantScore>,
    #[serde(skip)]
    pub(super) sources: Arc<[SourceFile]>,
    /// Each statement, and how often it ran.
    #[serde(skip)]
    pub(super) runs: Vec<(Span, u64)>,
    #[serde(skip)]
    lcov: String,
}

/// The scores of some mutants.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// How many were killed, and how many missed.
    #[serde(flatten)]
    pub counts: MutationScore,
    /// Their mean rScore.
    pub sbfl_score: Option<f64>,
    /// That of those killed.
    pub sbfl_score_of_killed: Option<f64>,
}

/// What a suite does for one function.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FunctionScore {
    /// Such as `Version::parse`.
    pub name: String,
    /// Its file.
    pub file: String,
    /// Its first line.
    pub line: u32,
    /// How many tests reach it.
    pub tests: usize,
    /// The six structural measures.
    pub measures: Measures,
    /// The starts of its statements that never ran.
    pub missed: Vec<Position>,
    /// The scores of its mutants.
    pub mutants: Group,
    #[serde(skip)]
    pub(super) span: Span,
}

/// What became of one mutant.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MutantScore {
    /// As in the report of [`mutate`](crate::mutate), and like it written as a string.
    #[serde(serialize_with = "as_text")]
    pub id: MutantId,
    /// Its file.
    pub file: String,
    /// Where it starts.
    #[serde(flatten)]
    pub start: Position,
    /// The function that holds it.
    pub function: String,
    /// The kind of fault.
    pub operator: Operator,
    /// 1 at the top of a function, and one more inside each branch or loop.
    pub depth: u16,
    /// The verdict.
    pub status: Status,
    /// Whether that is a kill or a timeout.
    pub killed: bool,
    /// The rank of its statement, if it was killed: the worst among equal scores.
    pub rank: Option<usize>,
    /// How many statements were ranked. For a mutant not killed, how many run without it.
    pub executed: Option<usize>,
    /// 1 − (rank − 1) / (executed − 1), or 0 if it was not killed.
    pub r_score: Option<f64>,
    #[serde(skip)]
    found: Option<Localisation>,
    /// The span of its function.
    #[serde(skip)]
    pub(super) owner: Span,
}

/// A condition in the source.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Condition {
    /// Its file.
    pub file: String,
    /// Where it starts.
    #[serde(flatten)]
    pub start: Position,
    /// The function that holds it.
    pub function: String,
    /// Its text, on one line.
    pub text: String,
    /// Whether any test evaluates it.
    pub reached: bool,
    #[serde(skip)]
    pub(super) span: Span,
}

impl Score {
    pub(super) fn new(
        suite: String,
        baseline: &Baseline,
        mutants: Vec<MutantScore>,
    ) -> Result<Self, Error> {
        let (table, sources) = (baseline.harness.table(), baseline.harness.sources());
        let statements = Statements::new(table);
        let (mut tally, mut matrix) = (Tally::new(table), BitMatrix::new(statements.sites.len()));
        let mut reaching = vec![0; table.sites.len()];
        for trace in baseline.sound().map(|test| &baseline.tests[test].run.trace) {
            tally.add(trace);
            trace
                .hits
                .iter()
                .for_each(|hit| reaching[hit.site as usize] += 1);
            matrix.push_row(statements.executed(trace))?;
        }
        let by_function = Group::by(&mutants, |it| it.owner);
        let function = |(function, measures): (&Function, Measures)| FunctionScore {
            name: function.name.clone(),
            file: table.files[function.span.file as usize].clone(),
            line: function.span.start.line,
            tests: reaching[function.sites.start as usize],
            measures,
            missed: missed(table, &tally, function),
            mutants: by_function.get(&function.span).copied().unwrap_or_default(),
            span: function.span,
        };
        let condition = |id| {
            let site = &table.sites[id as usize];
            let source = &sources[site.span.file as usize];
            Condition {
                file: source.path.clone(),
                start: site.span.start,
                function: table.functions[site.function as usize].name.clone(),
                text: text_at(&source.text, site.span),
                reached: tally.runs(id) > 0,
                span: site.span,
            }
        };
        let runs = |&site: &u32| (table.sites[site as usize].span, tally.runs(site));
        let (all, ddu) = (Group::of(&Vec::from_iter(&mutants)), ddu(&matrix));
        Ok(Self {
            version: Version,
            package: baseline.harness.package().name().to_owned(),
            suite,
            tests: matrix.rows(),
            excluded: baseline.excluded().collect(),
            unmeasured: baseline.harness.unmeasured(),
            coverage: tally.summary(),
            measures: tally.measures(),
            unpaired: tally.unpaired().into_iter().map(condition).collect(),
            ddu: ddu.value(),
            ddu_factors: ddu,
            mutation_score: all.counts.fraction(),
            sbfl_score: all.sbfl_score,
            sbfl_score_of_killed: all.sbfl_score_of_killed,
            by_depth: Group::by(&mutants, |it| it.depth),
            by_operator: Group::by(&mutants, |it| it.operator),
            functions: tally
                .measures_by_function()
                .into_iter()
                .map(function)
                .collect(),
            mutants,
            sources: sources.into(),
            runs: statements.sites.iter().map(runs).collect(),
            lcov: tally.lcov(),
        })
    }

    /// How many mutants were killed, and how many missed.
    pub fn counts(&self) -> MutationScore {
        Status::score(self.mutants.iter().map(|it| it.status))
    }

    /// The coverage as an LCOV tracefile, with paths relative to the package.
    pub fn lcov(&self) -> &str {
        &self.lcov
    }
}

fn missed(table: &SiteTable, tally: &Tally, function: &Function) -> Vec<Position> {
    let unreached = function.sites.clone().filter(|&id| tally.runs(id) == 0);
    let unreached = unreached.map(|id| &table.sites[id as usize]);
    let statements = unreached.filter(|site| site.probed && site.kind == SiteKind::Statement);
    statements.map(|site| site.span.start).collect()
}

impl Group {
    fn of(mutants: &[&MutantScore]) -> Self {
        let sbfl: SbflScore = mutants.iter().filter_map(|it| it.found).collect();
        Self {
            counts: Status::score(mutants.iter().map(|it| it.status)),
            sbfl_score: sbfl.mean(),
            sbfl_score_of_killed: sbfl.mean_of_killed(),
        }
    }

    fn by<K: Ord>(mutants: &[MutantScore], key: impl Fn(&MutantScore) -> K) -> BTreeMap<K, Self> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for mutant in mutants {
            groups.entry(key(mutant)).or_default().push(mutant);
        }
        groups
            .into_iter()
            .map(|(key, group)| (key, Self::of(&group)))
            .collect()
    }
}

impl MutantScore {
    pub(super) fn new(table: &SiteTable, id: MutantId, status: Status) -> Self {
        let mutant = &table.mutants[id as usize];
        let site = &table.sites[mutant.site as usize];
        let function = &table.functions[site.function as usize];
        Self {
            id,
            file: table.files[mutant.span.file as usize].clone(),
            start: mutant.span.start,
            function: function.name.clone(),
            operator: mutant.operator,
            depth: site.depth,
            status,
            killed: status.is_caught(),
            rank: None,
            executed: None,
            r_score: None,
            found: None,
            owner: function.span,
        }
    }

    pub(super) fn locate(&mut self, found: Localisation) {
        self.rank = found.rank;
        self.executed = Some(found.executed);
        self.r_score = Some(found.r_score());
        self.found = Some(found);
    }
}

fn as_text<S: Serializer>(id: &MutantId, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(id)
}
