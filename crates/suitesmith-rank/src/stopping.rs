use crate::{Dataset, Error, Metric};

/// When to stop training, given validation lists. The model of the best round is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stopping {
    metric: Metric,
    patience: usize,
}

impl Stopping {
    /// Stops once `patience` rounds in a row have not improved `metric`.
    pub fn new(metric: Metric, patience: usize) -> Self {
        Self { metric, patience }
    }
}

impl Default for Stopping {
    /// NDCG@10, for 20 rounds.
    fn default() -> Self {
        Self::new(Metric::Ndcg(10), 20)
    }
}

pub(crate) enum Verdict {
    Best,
    Wait,
    Stop,
}

/// Follows the validation metric from round to round.
pub(crate) struct Monitor<'a> {
    rule: Stopping,
    data: &'a Dataset,
    best: f64,
    waited: usize,
}

impl<'a> Monitor<'a> {
    pub fn new(rule: Stopping, data: &'a Dataset) -> Result<Self, Error> {
        let (metric, right) = (rule.metric, data.labels());
        let wrong: Vec<f64> = right.iter().map(|label| -label).collect();
        if metric.mean(data, right)? <= metric.mean(data, &wrong)? {
            return Err(Error::Data(format!(
                "the validation lists cannot say when to stop: their labels give every order the \
                 same {metric}"
            )));
        }
        Ok(Self {
            rule,
            data,
            best: f64::NEG_INFINITY,
            waited: 0,
        })
    }

    pub fn judge(&mut self, scores: &[f64]) -> Result<Verdict, Error> {
        if scores.iter().any(|score| score.is_nan()) {
            return Err(Error::Diverged);
        }
        let value = self.rule.metric.mean(self.data, scores)?;
        if value > self.best {
            self.best = value;
            self.waited = 0;
            return Ok(Verdict::Best);
        }
        self.waited += 1;
        Ok(if self.waited < self.rule.patience {
            Verdict::Wait
        } else {
            Verdict::Stop
        })
    }
}
