/// The iterator after so many calls of `next`.
fn after<I: Iterator>(calls: usize, mut iter: I) -> I {
    for _ in 0..calls {
        iter.next();
    }
    iter
}
