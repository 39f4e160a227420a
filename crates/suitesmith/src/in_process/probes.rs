use suitesmith_core::sites::SiteTable;
use suitesmith_core::trace::Trace;
use suitesmith_core::{ExecutionError, Executor, Version};

use super::Error;
use super::description::Description;
use super::recorder::Recorder;

/// The probes of one item, which [`instrument`](crate::instrument) defines as `name::PROBES`.
///
/// Give it to an [`Explorer`](super::Explorer), or search with your own genome:
///
/// ```
/// use suitesmith::core::BitStrings;
/// use suitesmith::fitness::{Coverage, CriterionKind};
/// use suitesmith::search::{Budget, Runner, algorithms::DynaMosa};
///
/// #[suitesmith::instrument]
/// fn is_nearly_full(seats: &[bool]) -> bool {
///     seats.iter().filter(|taken| **taken).count() >= 38
/// }
///
/// let probes = is_nearly_full::PROBES;
/// let criteria = CriterionKind::build_all(&[CriterionKind::Branch], &probes.table()?, &[]);
/// let executor = probes.executor(1000, |seats: &Vec<bool>| is_nearly_full(seats))?;
/// let outcome = Runner::new(Budget::evaluations(20_000)).run(
///     &mut DynaMosa::default(),
///     &BitStrings::new(40),
///     &mut Coverage::new(executor, criteria),
/// )?;
/// assert_eq!(outcome.archive.len(), outcome.goals);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Probes {
    base: u64,
    json: &'static str,
}

impl Probes {
    #[doc(hidden)]
    pub const fn __new(base: u64, json: &'static str) -> Self {
        Self { base, json }
    }

    /// The item's sites.
    pub fn table(self) -> Result<SiteTable, Error> {
        Ok(self.describe()?.table)
    }

    /// Runs `call` on each genome in the calling thread, with `fuel` as in
    /// [`Explorer::fuel`](super::Explorer::fuel). A panic makes a failed trace.
    pub fn executor<G, R, F: FnMut(&G) -> R>(
        self,
        fuel: u64,
        call: F,
    ) -> Result<impl Executor<G> + use<G, R, F>, Error> {
        let recorder = Recorder::new(&self.describe()?, fuel);
        Ok(Calls { recorder, call })
    }

    pub(super) fn describe(self) -> Result<Description, Error> {
        let parsed = serde_json::from_str(self.json);
        let (Version::<1>, table, constants, examples) =
            parsed.map_err(|error| Error::Version(error.to_string()))?;
        Ok(Description {
            base: self.base,
            table,
            constants,
            examples,
        })
    }
}

struct Calls<F> {
    recorder: Recorder,
    call: F,
}

impl<G, R, F: FnMut(&G) -> R> Executor<G> for Calls<F> {
    fn execute(&mut self, genomes: &[&G]) -> Result<Vec<Trace>, ExecutionError> {
        let Self { recorder, call } = self;
        let run = |genome: &&G| {
            let (trace, _) = recorder.run(|| {
                call(genome);
                true
            });
            trace
        };
        Ok(genomes.iter().map(run).collect())
    }
}
