//! Running a search's tests in workers, and learning from how they went.

mod attempts;
mod calls;
mod failures;
mod mutant_pool;
mod obstacles;
mod seeding;
mod throttle;
mod workers;

pub use attempts::Attempt;
pub use obstacles::Obstacle;
pub(crate) use throttle::Throttle;
pub use workers::Workers;
pub(crate) use workers::judge;
