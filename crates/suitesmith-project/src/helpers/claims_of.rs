/// What the iterator says before each item, and after the last. A very long one is not judged.
fn claims_of<I: Iterator, T>(mut iter: I, ask: impl Fn(&I) -> T) -> Vec<LengthClaim<T>> {
    let mut answers = vec![ask(&iter)];
    while iter.next().is_some() {
        if answers.len() > 300 {
            return Vec::new();
        }
        answers.push(ask(&iter));
    }
    let counts = (0..answers.len()).rev();
    let claim = |(said, items_left)| LengthClaim { said, items_left };
    answers.into_iter().zip(counts).map(claim).collect()
}
