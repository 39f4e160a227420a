fn nth_and_next<I: Iterator>(n: usize, mut iter: I) -> [Option<I::Item>; 2] {
    [iter.nth(n), iter.next()]
}
