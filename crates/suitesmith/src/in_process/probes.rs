use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use struson::reader::{JsonReader, JsonStreamReader, ReaderSettings};
use suitesmith_core::sites::SiteTable;
use suitesmith_core::trace::Trace;
use suitesmith_core::{ExecutionError, Executor, Version};

use super::Error;
use super::description::{self, Description};
use super::failure::Verdict;
use super::recorder::Recorder;

/// The probes of one item, which [`instrument`](crate::instrument) defines as `name::PROBES`,
/// or of a crate, which [`instrument_crate!`](crate::instrument_crate) defines as `PROBES`.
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
    /// The folder of a crate's probed copy.
    copy: Option<&'static str>,
}

impl Probes {
    #[doc(hidden)]
    pub const fn __new(base: u64, json: &'static str) -> Self {
        Self {
            base,
            json,
            copy: None,
        }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn __copied_to(self, folder: &'static str) -> Self {
        Self {
            copy: Some(folder),
            ..self
        }
    }

    /// The user's own file for what `file!()` gives.
    #[doc(hidden)]
    pub fn __original(self, file: &str) -> &str {
        description::original(file, self.copy)
    }

    pub(super) fn is(self, other: Self) -> bool {
        self.base == other.base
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
        // A crate's table takes a while to read, and each of its tests asks for it.
        static READ: Mutex<BTreeMap<u64, Description>> = Mutex::new(BTreeMap::new());
        let mut read = READ.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(description) = read.get(&self.base) {
            return Ok(description.clone());
        }
        let description = self.read()?;
        read.insert(self.base, description.clone());
        Ok(description)
    }

    fn read(self) -> Result<Description, Error> {
        let settings = ReaderSettings {
            restrict_number_values: false,
            track_path: false,
            ..ReaderSettings::default()
        };
        let parsed =
            JsonStreamReader::new_custom(self.json.as_bytes(), settings).deserialize_next();
        let (Version::<2>, table, constants, examples, unmeasured): (_, SiteTable, _, _, _) =
            parsed.map_err(|error| Error::Version(error.to_string()))?;
        Ok(Description {
            programs: vec![(self.base, 0..table.sites.len() as u32)],
            table,
            constants,
            examples,
            unmeasured,
            copy: self.copy,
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
                Verdict::Holds
            });
            trace
        };
        Ok(genomes.iter().map(run).collect())
    }
}
