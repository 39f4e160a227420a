/// The same items, all of which come from `next`.
fn by_next<I: Iterator>(mut iter: I) -> impl Iterator<Item = I::Item> {
    ::std::iter::from_fn(move || iter.next())
}
