/// The items, as `fold` gives them.
fn folded<I: Iterator>(iter: I) -> Vec<I::Item> {
    iter.fold(Vec::new(), |mut items, item| {
        items.push(item);
        items
    })
}
