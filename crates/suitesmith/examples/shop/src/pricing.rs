mod voucher;

use crate::Voucher;

pub(crate) fn total(cents: u64, voucher: Option<&Voucher>) -> u64 {
    match voucher {
        None => cents,
        Some(Voucher::Percent(share)) => cents - cents * share / 100,
        Some(Voucher::Coupon(number)) => voucher::redeem(cents, *number),
    }
}
