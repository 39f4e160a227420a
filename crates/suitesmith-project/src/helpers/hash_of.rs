fn hash_of<T: ::std::hash::Hash + ?Sized>(value: &T) -> u64 {
    let mut hasher = ::std::collections::hash_map::DefaultHasher::new();
    value.hash(&mut hasher);
    ::std::hash::Hasher::finish(&hasher)
}
