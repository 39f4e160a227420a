#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod pricing;

/// What a customer buys.
#[derive(Debug, Clone)]
#[cfg_attr(test, derive(suitesmith::in_process::Input))]
pub struct Order {
    /// The goods.
    pub lines: Vec<Line>,
    /// What lowers the price.
    pub voucher: Option<Voucher>,
}

/// Some pieces of one article.
#[derive(Debug, Clone)]
#[cfg_attr(test, derive(suitesmith::in_process::Input))]
pub struct Line {
    /// The price of one piece.
    #[cfg_attr(test, input(range = 1..=100_000))]
    pub cents: u64,
    /// How many pieces.
    #[cfg_attr(test, input(range = 1..=20))]
    pub quantity: u64,
}

/// A discount.
#[derive(Debug, Clone)]
#[cfg_attr(test, derive(suitesmith::in_process::Input))]
pub enum Voucher {
    /// A share of the price.
    Percent(#[cfg_attr(test, input(range = 1..=50))] u64),
    /// A numbered coupon. Its thousands name the campaign.
    Coupon(#[cfg_attr(test, input(range = 0..1_000_000))] u64),
}

/// The voucher that a customer has typed.
pub fn voucher(text: &str) -> Option<Voucher> {
    match text.strip_prefix("SHOP-")? {
        "HALF" => Some(Voucher::Percent(50)),
        number => number.parse().ok().map(Voucher::Coupon),
    }
}

/// The price before any discount, in cents.
pub fn subtotal(order: &Order) -> u64 {
    order.lines.iter().map(|it| it.cents * it.quantity).sum()
}

/// What the customer pays, in cents.
pub fn checkout(order: &Order) -> u64 {
    pricing::total(subtotal(order), order.voucher.as_ref())
}
