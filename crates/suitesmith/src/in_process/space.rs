//! What a search needs from a kind of input.

use suitesmith_core::{Constant, Construction, Inputs, Numeric};

use super::allowance::Spent;
use super::regressions::Saved;

/// Says whether a simpler genome will do.
pub(super) type Judge<'a, G> = dyn FnMut(&G) -> Result<bool, Spent> + 'a;

/// Genomes that any algorithm can vary, and the values that they stand for.
pub(super) trait Space: Numeric + Construction + Inputs {
    type Value;

    /// Gives `None` if a filter refuses the value.
    fn decode(&self, genome: &Self::Genome) -> Option<Self::Value>;

    /// Notes the values that were compared in a run of `genome`, and differed.
    fn learn(&self, genome: &Self::Genome, operands: &[(Constant, Constant)]);

    /// Replaces `genome` by simpler ones for as long as `judge` accepts any.
    fn shrink(
        &self,
        genome: &mut Self::Genome,
        judge: &mut Judge<Self::Genome>,
    ) -> Result<(), Spent>;

    fn save(&self, genome: &Self::Genome) -> Saved;

    /// Gives `None` if it was saved for another type.
    fn load(&self, saved: &Saved) -> Option<Self::Genome>;
}

/// The sizes of the steps that shrinking tries, the boldest first.
pub(super) fn halvings(first: u128) -> impl Iterator<Item = u128> {
    std::iter::successors(Some(first), |step| Some(step / 2)).take_while(|step| *step > 0)
}
