use crate::describe::{mean, standard_deviation};
use crate::{Error, mann_whitney_u};

/// Vargha and Delaney's Â₁₂: the chance that a value of `x` exceeds one of `y`, with a half for a
/// tie. No effect is 0.5.
pub fn a12(x: &[f64], y: &[f64]) -> Result<f64, Error> {
    mann_whitney_u(x, y).map(|test| test.a12)
}

/// Cohen's d: the mean of `x` less that of `y`, in pooled standard deviations.
///
/// It is infinite for two different constants, and [`Error::Constant`] for the same one.
pub fn cohens_d(x: &[f64], y: &[f64]) -> Result<f64, Error> {
    let difference = mean(x)? - mean(y)?;
    let found = x.len() + y.len();
    if found < 3 {
        return Err(Error::TooFewValues { found, needed: 3 });
    }
    let freedom = (found - 2) as f64;
    let spread = |sample: &[f64]| match sample.len() {
        1 => Ok(0.0),
        size => standard_deviation(sample).map(|it| it * ((size - 1) as f64 / freedom).sqrt()),
    };
    let d = difference / spread(x)?.hypot(spread(y)?);
    if d.is_nan() {
        Err(Error::Constant)
    } else {
        Ok(d)
    }
}
