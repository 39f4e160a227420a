//! What the settings give a search to start from: a corpus, and sample files.

use suitesmith_core::sequence::{Sequences, Test};
use suitesmith_core::stream;
use suitesmith_project::{Corpus, Package, Samples, Subject};

use super::{CorpusUse, Error, Settings};

pub(super) struct Start<'a> {
    package: &'a Package,
    settings: &'a Settings,
    samples: Samples,
    /// For each sample, whether some crate of the package has taken it.
    is_taken: Vec<bool>,
    counts: CorpusUse,
}

impl<'a> Start<'a> {
    pub fn new(package: &'a Package, settings: &'a Settings) -> Result<Self, Error> {
        let mut samples = Samples::default();
        for path in &settings.samples {
            samples.read(&package.root().join(path))?;
        }
        Ok(Self {
            package,
            settings,
            samples,
            is_taken: Vec::new(),
            counts: CorpusUse::default(),
        })
    }

    /// The subject's corpus, and the tests to start from, if the settings ask for any.
    pub fn open<'s>(
        &mut self,
        subject: &'s Subject,
    ) -> Result<(Option<Corpus<'s>>, Option<Vec<Test>>), Error> {
        if !self.is_asked_for() {
            return Ok((None, None));
        }
        let folder = self.settings.corpus.as_ref();
        let corpus = folder.map(|it| Corpus::open(&self.package.root().join(it), subject));
        let (corpus, mut tests) = (corpus.transpose()?, Vec::new());
        if let Some(corpus) = &corpus {
            self.counts.loaded += corpus.tests().len();
            self.counts.stale += corpus.stale();
            self.counts.damaged += corpus.damaged();
            tests.extend_from_slice(corpus.tests());
        }
        let sequences = Sequences::new(subject.api().clone());
        let of_samples = self
            .samples
            .tests(&sequences, &mut stream(self.settings.seed, 5));
        self.is_taken.resize(of_samples.len(), false);
        for (is_taken, own) in self.is_taken.iter_mut().zip(of_samples) {
            *is_taken |= !own.is_empty();
            tests.extend(own);
        }
        Ok((corpus, Some(tests)))
    }

    pub fn save(&mut self, corpus: &Corpus<'_>, tests: &[Test]) -> Result<(), Error> {
        self.counts.saved += corpus.save(tests)?;
        Ok(())
    }

    pub fn counts(&self) -> Option<CorpusUse> {
        let samples = self.is_taken.iter().filter(|it| **it).count();
        self.is_asked_for().then(|| CorpusUse {
            samples,
            samples_too_large: self.samples.too_large(),
            samples_unfit: self.is_taken.len() - samples,
            ..self.counts.clone()
        })
    }

    fn is_asked_for(&self) -> bool {
        self.settings.corpus.is_some() || !self.settings.samples.is_empty()
    }
}
