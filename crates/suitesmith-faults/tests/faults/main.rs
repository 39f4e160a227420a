//! Scores and rankings, against cases worked out on paper.

mod files;
mod fuzz;
mod laws;
mod scores;
