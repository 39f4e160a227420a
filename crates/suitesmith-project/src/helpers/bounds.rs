fn bounds((least, most): (usize, Option<usize>), count: usize) -> bool {
    (least..=most.unwrap_or(usize::MAX)).contains(&count)
}
