use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::Error;
use crate::error::{check, finite};

/// The arithmetic mean.
pub fn mean(sample: &[f64]) -> Result<f64, Error> {
    check(sample, 1)?;
    // Summed about the first value, so that a constant sample has exactly no spread.
    let offsets: f64 = sample.iter().map(|value| value - sample[0]).sum();
    finite(sample[0] + offsets / sample.len() as f64)
}

/// A power of two near the greatest magnitude. Dividing by it is exact, and keeps squares from
/// overflowing or vanishing.
pub(crate) fn scale(sample: &[f64]) -> f64 {
    const EXPONENT: u64 = 0x7ff << 52;
    let magnitudes = sample.iter().map(|value| value.abs());
    let greatest = magnitudes.fold(f64::MIN_POSITIVE, f64::max);
    f64::from_bits(greatest.to_bits() & EXPONENT)
}

pub(crate) fn divided(sample: &[f64], scale: f64) -> Vec<f64> {
    sample.iter().map(|value| value / scale).collect()
}

pub(crate) fn sum_of_squares(sample: &[f64]) -> Result<f64, Error> {
    let mean = mean(sample)?;
    finite(sample.iter().map(|value| (value - mean).powi(2)).sum())
}

/// The sample standard deviation, with n − 1 as its divisor.
pub fn standard_deviation(sample: &[f64]) -> Result<f64, Error> {
    check(sample, 2)?;
    let scale = scale(sample);
    let variance = sum_of_squares(&divided(sample, scale))? / (sample.len() - 1) as f64;
    finite(variance.sqrt() * scale)
}

/// Student's t, for one degree of freedom or more.
pub(crate) fn students_t(freedom: usize) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom as f64).expect("callers check the sample's size")
}

/// A confidence interval for a mean.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Interval {
    /// The sample's mean.
    pub mean: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// Student's t interval for the mean, at a `confidence` such as 0.95.
pub fn mean_interval(sample: &[f64], confidence: f64) -> Result<Interval, Error> {
    if !(confidence > 0.0 && confidence < 1.0) {
        return Err(Error::NotProbability(confidence));
    }
    let standard_error = standard_deviation(sample)? / (sample.len() as f64).sqrt();
    let margin =
        -students_t(sample.len() - 1).inverse_cdf((1.0 - confidence) / 2.0) * standard_error;
    let mean = mean(sample)?;
    Ok(Interval {
        mean,
        low: mean - margin,
        high: mean + margin,
    })
}

/// What a box plot shows.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FiveNumbers {
    /// The least value.
    pub min: f64,
    /// The first quartile.
    pub q1: f64,
    /// The median.
    pub median: f64,
    /// The third quartile.
    pub q3: f64,
    /// The greatest value.
    pub max: f64,
}

/// The five-number summary. Quartiles are interpolated linearly, as NumPy and R do by default.
pub fn five_numbers(sample: &[f64]) -> Result<FiveNumbers, Error> {
    check(sample, 1)?;
    let mut sorted = sample.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    finite(sorted[sorted.len() - 1] - sorted[0])?;
    let [min, q1, median, q3, max] = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
        let position = share * (sorted.len() - 1) as f64;
        let (below, above) = (sorted[position as usize], sorted[position.ceil() as usize]);
        below + (above - below) * position.fract()
    });
    Ok(FiveNumbers {
        min,
        q1,
        median,
        q3,
        max,
    })
}
