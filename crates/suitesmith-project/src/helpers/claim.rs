/// What an iterator said of its length, and how many items then came.
#[derive(Debug, PartialEq)]
struct LengthClaim<T> {
    said: T,
    items_left: usize,
}
