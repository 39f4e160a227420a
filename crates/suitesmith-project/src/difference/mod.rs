//! How two versions of a crate behave differently.
//!
//! Every test here is in the terms of the old version, and is translated to run on the new.

mod contrast;
mod edits;
mod hunt;
mod lines;
mod pair;
mod reduction;
mod report;
mod spectrum;
mod translation;
mod versions;

pub use hunt::DifferenceHunt;
pub use report::{ApiChanges, Compared, Difference, UnreachedChange};
pub use versions::{Side, Versions};
