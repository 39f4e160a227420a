use serde::{Deserialize, Serialize};
use statrs::distribution::ContinuousCDF;

use crate::Error;
use crate::describe::{divided, mean, scale, students_t, sum_of_squares};
use crate::error::check_pairs;
use crate::ranks::Ranks;

/// A correlation, and how likely it is by chance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Correlation {
    /// From −1 to 1.
    pub coefficient: f64,
    /// The two-sided p-value, from Student's t. It is 1 for two points, which always lie on a line.
    pub p: f64,
}

/// Pearson's linear correlation r.
pub fn pearson(x: &[f64], y: &[f64]) -> Result<Correlation, Error> {
    check_pairs(x, y, 2)?;
    let (x, y) = (&divided(x, scale(x)), &divided(y, scale(y)));
    let (squares_x, squares_y) = (sum_of_squares(x)?, sum_of_squares(y)?);
    if squares_x == 0.0 || squares_y == 0.0 {
        return Err(Error::Constant);
    }
    let (mean_x, mean_y) = (mean(x)?, mean(y)?);
    let products: f64 = x
        .iter()
        .zip(y)
        .map(|(x, y)| (x - mean_x) * (y - mean_y))
        .sum();
    // As the product of the two regression slopes, r² is exactly 1 for equal ranks.
    let r_squared = ((products / squares_x) * (products / squares_y)).min(1.0);
    let p = match x.len() - 2 {
        0 => 1.0,
        freedom => {
            2.0 * students_t(freedom).sf((r_squared * freedom as f64 / (1.0 - r_squared)).sqrt())
        }
    };
    Ok(Correlation {
        coefficient: r_squared.sqrt().copysign(products),
        p,
    })
}

/// Spearman's rank correlation ρ.
pub fn spearman(x: &[f64], y: &[f64]) -> Result<Correlation, Error> {
    check_pairs(x, y, 2)?;
    pearson(&Ranks::of(x).ranks, &Ranks::of(y).ranks)
}
