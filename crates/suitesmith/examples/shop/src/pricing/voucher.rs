const SPRING: u64 = 731;

/// A spring coupon takes 42.50 off an order of that much or more.
pub(super) fn redeem(cents: u64, coupon: u64) -> u64 {
    if coupon / 1000 != SPRING {
        return cents;
    }
    // The planted bug: this lets 42.00 to 42.49 through.
    if cents / 100 < 42 {
        return cents;
    }
    assert!(cents >= 4250, "a price cannot be negative");
    cents - 4250
}
