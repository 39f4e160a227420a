use suitesmith_rank::tcge::{Rule, SuiteFacts, features};

fn column(suites: &[SuiteFacts], at: usize) -> Vec<f32> {
    let table = features(suites).unwrap();
    table
        .values()
        .column(at)
        .iter()
        .map(|x| (x * 1e3).round() / 1e3)
        .collect()
}

#[test]
fn time_and_count_are_scaled_within_the_list() {
    let suites =
        [(1.0, 2), (2.0, 10), (4.0, 50), (8.0, 100)].map(|(s, n)| SuiteFacts::new([1.0; 6], s, n));
    assert_eq!(column(&suites, 6), [1.0, 0.429, 0.143, 0.0]);
    assert_eq!(column(&suites, 7), [1.0, 0.589, 0.177, 0.0]);

    let suites = [(0.0, 3), (1e-5, 3), (0.0, 0)].map(|(s, n)| SuiteFacts::new([0.0; 6], s, n));
    assert_eq!(column(&suites, 6), [1.0, 1.0, 0.0]);
    assert_eq!(column(&suites, 7), [1.0, 1.0, 0.0]);
}

#[test]
fn labels_go_by_coverage_then_cost() {
    let suites = [
        (0.5, 1.0, 0.9),
        (1.0, 9.0, 0.1),
        (1.0, 2.0, 0.5),
        (1.0, 2.0, 0.7),
    ]
    .map(|(coverage, s, killed)| SuiteFacts::new([coverage; 6], s, 4).with("mutation", killed));
    let table = features(&suites).unwrap();
    assert_eq!(
        Rule::default().labels(&table).unwrap(),
        [0.0, 1.0, 3.0, 3.0]
    );
    assert_eq!(
        Rule::new([["mutation"]]).labels(&table).unwrap(),
        [3.0, 0.0, 1.0, 2.0]
    );
    assert!(Rule::new([["beauty"]]).labels(&table).is_err());
    assert!(features(&[suites[0].clone(), SuiteFacts::new([1.0; 6], 1.0, 1)]).is_err());
}
