/// The items in order. Each is taken from the back if the next bit of `turns` is set.
fn from_both_ends<I: DoubleEndedIterator>(mut turns: u8, mut iter: I) -> Vec<I::Item> {
    let (mut front, mut back) = (Vec::new(), Vec::new());
    while let Some(item) = if turns & 1 == 1 { iter.next_back() } else { iter.next() } {
        if turns & 1 == 1 { &mut back } else { &mut front }.push(item);
        turns = turns.rotate_right(1);
    }
    front.extend(back.into_iter().rev());
    front
}
