//! Data as it really comes: missing values, weights, amounts for labels, and folds that fail.

use suitesmith_rank::ndarray::{Array2, array};
use suitesmith_rank::*;

use crate::rankers::{linear, lists, ndcg, quick};

/// Lists of two rows with one feature, each given as its (better, worse) value.
fn duels(pairs: &[(f32, f32)]) -> Dataset {
    let values = pairs.iter().flat_map(|&(a, b)| [a, b]).collect();
    let rows = Array2::from_shape_vec((pairs.len() * 2, 1), values).unwrap();
    let labels = [1.0, 0.0].repeat(pairs.len());
    let lists = (0..labels.len()).map(|row| row / 2);
    Dataset::new(Table::new(["x"], rows).unwrap(), labels, lists).unwrap()
}

fn read(reader: &Reader, files: &[(&str, &str)]) -> Result<Dataset, Error> {
    let directory = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(directory.path().join(name), text).unwrap();
    }
    reader.dataset(directory.path().join(files[0].0))
}

#[test]
fn trees_learn_where_a_missing_value_belongs() {
    let nan = f32::NAN;
    // Missing ranks with the low values, with the high ones, and above both.
    for pairs in [
        [(9.0, 1.0), (9.0, nan)],
        [(9.0, 1.0), (nan, 1.0)],
        [(nan, 1.0), (nan, 9.0)],
    ] {
        let data = duels(&pairs.repeat(10));
        let stump = LambdaMart::default().trees(1).leaves(2);
        let model = Model::from_json(&stump.fit(&data, None).unwrap().to_json()).unwrap();
        assert_eq!(ndcg(&model, &data), 1.0, "{pairs:?}");
    }
}

#[test]
fn an_unforeseen_missing_value_is_0_to_trees_and_the_mean_to_networks() {
    let data = duels(&[(-1.0, -5.0), (3.0, -5.0)].repeat(10));
    let rows = Table::new(["x"], array![[f32::NAN], [0.0], [-2.0], [-5.0]]).unwrap();
    for &kind in Kind::ALL {
        let model = quick(kind).fit(&data, None).unwrap();
        let scores = model.predict(&rows).unwrap();
        let twin = if kind.has_trees() { 1 } else { 2 };
        assert!((scores[0] - scores[twin]).abs() < 1e-9, "{kind}");
        assert!(scores[0] > scores[3], "{kind}");
    }
}

#[test]
fn every_ranker_learns_around_missing_values() {
    let whole = lists(40, 1, linear);
    let mut values = whole.table().values().to_owned();
    values.iter_mut().step_by(7).for_each(|it| *it = f32::NAN);
    let table = Table::new(whole.table().names(), values).unwrap();
    let holed = Dataset::new(table, whole.labels().to_vec(), (0..400).map(|it| it % 40)).unwrap();
    for &kind in Kind::ALL {
        let model = quick(kind).fit(&holed, None).unwrap();
        assert!(ndcg(&model, &lists(20, 2, linear)) > 0.95, "{kind}");
    }
}

#[test]
fn heavy_lists_outvote_many_light_ones() {
    let data = duels(&[(1.0, 0.0), (1.0, 0.0), (0.0, 1.0)].repeat(10));
    let weights = [1.0, 1.0, 1.0, 1.0, 8.0, 8.0].repeat(10);
    let weighted = data.clone().weighted(weights).unwrap();
    let rows = Table::new(["x"], array![[0.0], [1.0]]).unwrap();
    for &kind in Kind::ALL {
        let prefers_1 = |data| {
            let scores = quick(kind).fit(data, None).unwrap().predict(&rows).unwrap();
            scores[1] > scores[0]
        };
        assert!(prefers_1(&data) && !prefers_1(&weighted), "{kind}");
    }
    // By `x`, lists of weight 1, 1 and 8 have their best row first, first and second.
    let scores = Vec::from_iter(data.table().values().iter().map(|&x| f64::from(x)));
    let mrr = Metric::TcgeMrr.mean(&weighted, &scores).unwrap();
    assert!((mrr - 0.6).abs() < 1e-12);
    assert_eq!(
        weighted.subset(&[2]).unwrap().weights(),
        Some(&[8.0; 2][..])
    );
    assert!(data.clone().weighted(vec![-1.0; 60]).is_err());
    assert!(data.weighted(vec![0.0; 60]).is_err());
}

#[test]
fn linear_gain_gives_scikit_learns_ndcg() {
    let table = Table::new(["x"], Array2::zeros((5, 1))).unwrap();
    let labels = vec![1000.0, 0.0, 0.0, 100.0, 500.0];
    assert!(Dataset::new(table.clone(), labels.clone(), [0; 5]).is_err());
    let data = Dataset::with_gain(table, labels, [0; 5], Gain::Linear).unwrap();
    let value = Metric::NDCG
        .mean(&data, &[0.1, 0.2, 0.3, 4.0, 70.0])
        .unwrap();
    // (500 + 100 / log₂ 3 + 1000 / log₂ 6) / (1000 + 500 / log₂ 3 + 100 / 2)
    assert!((value - 0.695_694_044_381).abs() < 1e-9, "{value}");
}

#[test]
fn files_give_missing_values_weights_and_amounts() {
    let reader = Reader::default().weighted().gain(Gain::Linear);
    let csv = "qid;label;a;b;Weight\n1;250;0,5;;2\n1;0;#N/A;3;0,5\n";
    let letor = "250 qid:1 1:0.5 2:nan\n0 qid:1 1:NA 2:3\n";
    for files in [
        &[("d.csv", csv)][..],
        &[("d", letor), ("d.weight", "2\r\n0.5")],
    ] {
        let data = read(&reader, files).unwrap();
        let values = data.table().values().mapv(|it| format!("{it}"));
        assert_eq!(values, array![["0.5", "NaN"], ["NaN", "3"]]);
        assert_eq!(data.labels(), [250.0, 0.0]);
        assert_eq!(data.weights(), Some(&[2.0, 0.5][..]));
    }
    let short = read(&reader, &[("d", letor), ("d.weight", "2")]).unwrap_err();
    assert!(short.to_string().ends_with("1 weights for 2 rows"));
}

#[test]
fn rows_to_predict_may_have_a_label_of_minus_one() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "-1 qid:1 1:0.5\n-1 qid:1 1:2\n").unwrap();
    let table = Reader::default().table(&file).unwrap();
    assert_eq!(table.values(), array![[0.5], [2.0]]);
}

#[test]
fn a_grid_reports_failures_and_goes_on() {
    let data = lists(6, 1, linear);
    let mut folds = k_fold(&data, 2, 0).unwrap();
    folds.push(Fold {
        train: vec![0],
        test: vec![1],
    });
    // Leaves of 500 rows fit no fold, and leaves of 6 do not fit the last.
    let grid = quick(Kind::LambdaMart).grid(&[], &[], &[], &[500, 6, 1]);
    let trials = grid_search(&grid, &data, &folds, &[Metric::NDCG]).unwrap();
    let failed = |trial: &Trial| Vec::from_iter(trial.failures.iter().map(|it| it.0));
    let summary = Vec::from_iter(trials.iter().map(|(at, it)| (*at, failed(it))));
    assert_eq!(summary, [(2, vec![]), (1, vec![2]), (0, vec![0, 1, 2])]);
    let partial = &trials[1].1;
    assert_eq!(
        partial.means[0],
        (partial.folds[0][0] + partial.folds[0][1]) / 2.0
    );
    assert!(partial.failures[0].1.starts_with("nothing to learn"));
    assert!(grid_search(&grid[..1], &data, &folds, &[Metric::NDCG]).is_err());
}

#[test]
fn a_forest_outlasts_samples_with_nothing_to_learn() {
    let data = duels(&[(1.0, 0.0)]);
    for seed in 0..20 {
        let ranker = RfLambdaMart::default().forest(1).row_share(0.5).seed(seed);
        assert_eq!(ndcg(&ranker.fit(&data, None).unwrap(), &data), 1.0);
    }
}

#[test]
fn validation_that_cannot_tell_models_apart_is_an_error() {
    let (train, flat) = (lists(10, 1, linear), lists(3, 2, |_, _| 0.5));
    for &kind in Kind::ALL {
        let mut settings = quick(kind);
        let error = settings.fit(&train, Some(&flat)).unwrap_err().to_string();
        assert!(
            error.starts_with("the validation lists cannot say"),
            "{error}"
        );
        settings.stopping = Stopping::new(Metric::Ndcg(0), 5);
        let error = settings.fit(&train, Some(&train)).unwrap_err().to_string();
        assert_eq!(error, "NDCG needs a cutoff of at least 1");
    }
}

#[test]
fn labels_that_make_nonsense_give_no_metric() {
    for label in [-3.0, 2000.0, f64::INFINITY, f64::NAN] {
        let list = [(label, 0.9), (1.0, 0.5), (2.0, 0.1)];
        assert_eq!(Metric::NDCG.of(list, Ties::Average), None, "{label}");
    }
    assert_eq!(Metric::TcgeMap.of([(f64::NAN, 1.0)], Ties::Average), None);
    assert_eq!(Metric::Map.of([(1.0, f64::NAN)], Ties::Average), None);
}

#[test]
fn names_that_differ_are_different_features() {
    let names = |names: &[&str]| Vec::from_iter(names.iter().map(|it| it.to_string()));
    let table = Table::new(["f1_1", "f11", "a_b", "ab"], array![[1.0, 2.0, 3.0, 4.0]]).unwrap();
    let chosen = table.select(&names(&["F11", "f1 1", "ab"])).unwrap();
    assert_eq!(chosen.values(), array![[2.0, 1.0, 4.0]]);
    let error = table.select(&names(&["AB"])).unwrap_err();
    assert_eq!(error.to_string(), "feature `AB` may be `a_b` or `ab`");

    let sparse = Table::new(["1", "2"], array![[5.0, 6.0]]).unwrap().sparse();
    let first = sparse.select(&names(&["1"])).unwrap();
    assert_eq!(
        first.columns(&names(&["1", "7"])).unwrap(),
        array![[5.0, 0.0]]
    );
}
