use rand::{RngExt, SeedableRng};
use suitesmith_rank::ndarray::{Array2, array};
use suitesmith_rank::*;

/// Lists of 10 rows, whose labels follow `merit` of the first two of three features.
pub fn lists(count: usize, seed: u64, merit: fn(f32, f32) -> f32) -> Dataset {
    let mut rng = rand_pcg::Pcg64::seed_from_u64(seed);
    let rows = Array2::from_shape_simple_fn((count * 10, 3), || rng.random::<f32>());
    let labels = rows
        .rows()
        .into_iter()
        .map(|x| (merit(x[0], x[1]) * 4.0).floor().into())
        .collect();
    let table = Table::new(["a", "b", "noise"], rows).unwrap();
    Dataset::new(table, labels, (0..count * 10).map(|row| row % count)).unwrap()
}

pub fn linear(a: f32, b: f32) -> f32 {
    0.7 * a + 0.3 * b
}

pub fn quick(kind: Kind) -> Settings {
    let mut settings = Settings::new(kind);
    (settings.rounds, settings.rate, settings.leaves) = (Some(12), Some(0.2), Some(8));
    settings
}

pub fn ndcg(model: &impl Scorer, data: &Dataset) -> f64 {
    Metric::NDCG
        .mean(data, &model.predict(data.table()).unwrap())
        .unwrap()
}

#[test]
fn every_ranker_learns_and_says_from_what() {
    let (train, test) = (lists(40, 1, linear), lists(20, 2, linear));
    for &kind in Kind::ALL {
        let model = quick(kind).fit(&train, None).unwrap();
        assert!(
            ndcg(&model, &test) > 0.96,
            "{kind}: {}",
            ndcg(&model, &test)
        );
        let (names, shares): (Vec<_>, Vec<_>) = model.importances().into_iter().unzip();
        assert_eq!(names, ["a", "b", "noise"], "{kind}");
        assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-9);
    }
}

#[test]
fn trees_and_hidden_units_learn_what_a_line_cannot() {
    let peak = |a: f32, _| 0.999 - 1.99 * (a - 0.5).abs();
    let (train, test) = (lists(40, 1, peak), lists(20, 2, peak));
    for &kind in Kind::ALL {
        let value = ndcg(&quick(kind).fit(&train, None).unwrap(), &test);
        assert_eq!(value > 0.95, kind != Kind::ListNet, "{kind}: {value}");
    }
}

#[test]
fn the_seed_decides_the_model_and_threads_do_not() {
    let train = lists(120, 1, linear);
    for &kind in Kind::ALL {
        let fit = |threads, seed| {
            let mut settings = quick(kind);
            (settings.rounds, settings.seed) = (Some(2), seed);
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| settings.fit(&train, None).unwrap())
        };
        assert_eq!(fit(1, 5), fit(3, 5), "{kind}");
        assert_ne!(fit(1, 5), fit(1, 6), "{kind}");
    }
}

#[test]
fn a_loaded_model_predicts_the_same_by_feature_name() {
    let (data, directory) = (lists(10, 1, linear), tempfile::tempdir().unwrap());
    let reordered = data
        .table()
        .select(&["noise", "B", "a"].map(String::from))
        .unwrap();
    for &kind in Kind::ALL {
        let (model, path) = (
            quick(kind).fit(&data, None).unwrap(),
            directory.path().join("m.json"),
        );
        model.save(&path).unwrap();
        let loaded = Model::load(&path).unwrap();
        assert_eq!(
            loaded.predict(&reordered).unwrap(),
            model.predict(data.table()).unwrap()
        );
        let lacking = data.table().select(&["a".to_owned()]).unwrap();
        assert!(matches!(
            loaded.predict(&lacking),
            Err(Error::MissingFeature { .. })
        ));
    }
}

#[test]
fn version_1_stays_readable_and_damage_is_refused() {
    let json = r#"{"format":"suitesmith-rank","version":1,"ranker":"lambdamart","rounds":1,
        "features":["x"],"importances":[1.0],"function":{"trees":[[
        {"split":{"feature":0,"threshold":0.5,"left":1}},{"leaf":-1.0},{"leaf":2.0}]]}}"#;
    let table = Table::new(["x"], array![[0.5], [0.6]]).unwrap();
    assert_eq!(
        Model::from_json(json).unwrap().predict(&table).unwrap(),
        [-1.0, 2.0]
    );
    for (good, bad, message) in [
        (r#""version":1"#, r#""version":2"#, "version 2"),
        (r#""left":1"#, r#""left":0"#, "do not fit"),
        (r#""left":1"#, r#""left":2"#, "do not fit"),
        (r#""feature":0"#, r#""feature":1"#, "do not fit"),
        ("]]}}", "", "not a ranking model"),
    ] {
        let error = Model::from_json(&json.replace(good, bad))
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn stopping_keeps_the_best_round() {
    let (train, held_out) = (lists(10, 1, linear), lists(10, 2, linear));
    let ranker = |trees| LambdaMart::default().trees(trees).rate(0.5);
    let stopping = Stopping::new(Metric::NDCG, 3);
    let stopped = ranker(500)
        .stopping(stopping)
        .fit(&train, Some(&held_out))
        .unwrap();
    assert_eq!(stopped, ranker(stopped.rounds()).fit(&train, None).unwrap());
    for trees in 1..=stopped.rounds() + 3 {
        let other = ranker(trees).fit(&train, None).unwrap();
        assert!(ndcg(&other, &held_out) <= ndcg(&stopped, &held_out));
    }
}

#[test]
fn no_leaf_is_smaller_than_asked() {
    let data = lists(20, 1, linear);
    let model = LambdaMart::default()
        .trees(1)
        .leaves(512)
        .min_leaf(17)
        .fit(&data, None)
        .unwrap();
    let mut scores = model.predict(data.table()).unwrap();
    scores.sort_by(f64::total_cmp);
    let sizes: Vec<_> = scores.chunk_by(|a, b| a == b).map(<[f64]>::len).collect();
    assert!(
        sizes.len() > 5 && sizes.iter().all(|&size| size >= 17),
        "{sizes:?}"
    );
}

#[test]
fn what_cannot_be_learnt_is_an_error() {
    let data = lists(3, 1, linear);
    for &kind in Kind::ALL {
        let flat = quick(kind).fit(&lists(3, 1, |_, _| 0.5), None);
        assert!(matches!(flat, Err(Error::NoPreferences)));
        for settings in quick(kind).grid(&[], &[], &[0.0, -1.0, f64::NAN], &[]) {
            assert!(matches!(settings.fit(&data, None), Err(Error::Setting(_))));
        }
    }
    assert!(LambdaMart::default().min_leaf(16).fit(&data, None).is_err());
    assert!(Table::new(["x"], array![[f32::INFINITY]]).is_err());
}

/// Ranks by one column, as a ranker from another crate might.
#[derive(Clone)]
struct ByColumn(usize);

impl Ranker for ByColumn {
    type Model = Self;

    fn fit(&self, _: &Dataset, _: Option<&Dataset>) -> Result<Self, Error> {
        Ok(self.clone())
    }
}

impl Scorer for ByColumn {
    fn predict(&self, table: &Table) -> Result<Vec<f64>, Error> {
        Ok(table
            .values()
            .column(self.0)
            .iter()
            .map(|&x| x.into())
            .collect())
    }
}

#[test]
fn folds_hold_out_each_list_once_and_a_grid_finds_the_best() {
    let data = lists(23, 1, linear);
    let folds = k_fold(&data, 5, 0).unwrap();
    let mut held_out: Vec<_> = folds.iter().flat_map(|fold| fold.test.clone()).collect();
    held_out.sort();
    assert_eq!(held_out, (0..23).collect::<Vec<_>>());
    for fold in &folds {
        assert_eq!(fold.train.len() + fold.test.len(), 23);
        assert!(fold.test.iter().all(|list| !fold.train.contains(list)));
    }
    assert!(k_fold(&data, 24, 0).is_err() && k_fold(&data, 1, 0).is_err());

    let trials = grid_search(&[2, 0, 1].map(ByColumn), &data, &folds, &[Metric::NDCG]).unwrap();
    assert_eq!(
        trials.iter().map(|trial| trial.0).collect::<Vec<_>>(),
        [1, 2, 0]
    );
    let size = |kind| {
        Settings::new(kind)
            .grid(&[1, 2], &[3, 4, 5], &[0.1], &[])
            .len()
    };
    assert_eq!((size(Kind::LambdaMart), size(Kind::ListNet)), (6, 2));
}
