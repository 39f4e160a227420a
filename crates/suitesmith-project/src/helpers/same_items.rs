/// Whether both give the same items, in any order.
fn same_items<T: PartialEq>(first: impl Iterator<Item = T>, second: impl Iterator<Item = T>) -> bool {
    let (first, second): (Vec<T>, Vec<T>) = (first.collect(), second.collect());
    let count = |items: &[T], item: &T| items.iter().filter(|it| *it == item).count();
    first.len() == second.len() && first.iter().all(|it| count(&first, it) == count(&second, it))
}
