fn stays_ended<I: Iterator>(mut iter: I) -> bool {
    let has_ended = (0..300).any(|_| iter.next().is_none());
    !has_ended || (0..4).all(|_| iter.next().is_none())
}
