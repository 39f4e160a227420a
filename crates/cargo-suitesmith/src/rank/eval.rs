use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Map, Value, json};
use suitesmith::rank::{Dataset, Kind, Metric, Model, Scorer, Settings, grid_search, k_fold};

use super::{Columns, Jobs, mention_missing};
use crate::shell::Shell;

#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
pub struct Arguments {
    /// A model that `rank train` saved. Without one, rankers are cross-validated
    #[arg(conflicts_with_all = ["Grid", "columns"])]
    model: Option<PathBuf>,
    /// Labelled lists, in LETOR or CSV
    file: PathBuf,
    /// Any of ndcg, ndcg@K, map, tcge-map and tcge-mrr. The first orders the results
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "ndcg@10,ndcg@5,ndcg@3,ndcg@1,map,tcge-map,tcge-mrr"
    )]
    metric: Vec<Metric>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    grid: Grid,
    #[command(flatten)]
    columns: Columns,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Cross-validation (every combination of the values is tried)")]
struct Grid {
    /// Parts to deal the lists into
    #[arg(long, value_name = "K", default_value_t = 5)]
    folds: usize,
    /// Any of listnet, lambdamart, rf-lambdamart and ranknet
    #[arg(long, value_delimiter = ',', default_value = "lambdamart")]
    ranker: Vec<Kind>,
    /// Rounds of training: trees, forests, or passes over the data
    #[arg(
        long,
        visible_alias = "epochs",
        value_name = "N",
        value_delimiter = ','
    )]
    trees: Vec<usize>,
    /// The most leaves in a tree
    #[arg(long, value_name = "N", value_delimiter = ',')]
    leaves: Vec<usize>,
    /// The learning rate
    #[arg(long, value_delimiter = ',')]
    rate: Vec<f64>,
    /// The fewest rows in a leaf
    #[arg(long, value_name = "N", value_delimiter = ',')]
    min_leaf: Vec<usize>,
    /// Decides the folds and the models
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Serialize)]
struct Row {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    settings: Option<Settings>,
    metrics: Map<String, Value>,
    /// The folds that gave no result, and are left out of the metrics.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    failures: Vec<Value>,
}

impl Arguments {
    fn row(&self, name: String, settings: Option<Settings>, values: &[f64]) -> Row {
        let names = self.metric.iter().map(Metric::to_string);
        let metrics = names
            .zip(values.iter().map(|&value| value.into()))
            .collect();
        Row {
            name,
            settings,
            metrics,
            failures: Vec::new(),
        }
    }

    fn measure(&self, name: &str, data: &Dataset, scores: &[f64]) -> anyhow::Result<Row> {
        let values = self.metric.iter().map(|metric| metric.mean(data, scores));
        Ok(self.row(
            name.to_owned(),
            None,
            &values.collect::<Result<Vec<_>, _>>()?,
        ))
    }

    fn saved(&self, path: &Path) -> anyhow::Result<(Dataset, Vec<Row>)> {
        let model = Model::load(path)?;
        let data = self
            .columns
            .reader()
            .features(model.features())
            .dataset(&self.file)?;
        let row = self.measure(model.ranker().name(), &data, &model.predict(data.table())?)?;
        Ok((data, vec![row]))
    }

    fn cross_validated(&self, shell: &Shell) -> anyhow::Result<(Dataset, Vec<Row>)> {
        let (grid, data) = (&self.grid, self.columns.reader().dataset(&self.file)?);
        let of_kind = |&kind: &Kind| {
            let mut settings = Settings::new(kind);
            settings.seed = grid.seed;
            settings.grid(&grid.trees, &grid.leaves, &grid.rate, &grid.min_leaf)
        };
        let candidates: Vec<Settings> = grid.ranker.iter().flat_map(of_kind).collect();
        let folds = k_fold(&data, grid.folds, grid.seed)?;
        let work = format!("{} settings in {} folds", candidates.len(), folds.len());
        shell.status("Validating", work);
        let trials = grid_search(&candidates, &data, &folds, &self.metric)?;
        let rows = trials.iter().map(|(index, trial)| {
            let settings = &candidates[*index];
            let mut row = self.row(flags(settings), Some(settings.clone()), &trial.means);
            for (fold, error) in &trial.failures {
                let (name, fold) = (&row.name, fold + 1);
                shell.warn(format_args!("{name} failed in fold {fold}: {error}"));
                row.failures.push(json!({ "fold": fold, "error": error }));
            }
            row
        });
        Ok((data, rows.collect()))
    }
}

/// The settings as `rank train` takes them.
fn flags(settings: &Settings) -> String {
    let flags = [
        Some(settings.ranker.to_string()),
        settings.rounds.map(|n| format!("--trees {n}")),
        settings.leaves.map(|n| format!("--leaves {n}")),
        settings.rate.map(|rate| format!("--rate {rate}")),
        settings.min_leaf.map(|n| format!("--min-leaf {n}")),
    ];
    flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub fn run(arguments: &Arguments, shell: &Shell) -> anyhow::Result<()> {
    arguments.jobs.apply()?;
    let (data, rows) = match &arguments.model {
        Some(path) => arguments.saved(path)?,
        None => arguments.cross_validated(shell)?,
    };
    mention_missing(data.table(), shell);
    let random = arguments.measure("random order", &data, &vec![0.0; data.labels().len()])?;
    let is_empty = |rows: &&Vec<usize>| rows.iter().all(|&row| data.labels()[row] == 0.0);
    let (lists, empty) = (
        data.lists().len(),
        data.lists().iter().filter(is_empty).count(),
    );
    let document = json!({
        "version": 1,
        "lists": lists,
        "lists_without_relevant_rows": empty,
        "results": rows,
        "random_order": random.metrics,
    });
    shell.result(&document, || {
        let names: Vec<String> = arguments.metric.iter().map(Metric::to_string).collect();
        let mut text: String = names.iter().map(|name| format!("{name:>9}")).collect();
        for row in rows.iter().chain([&random]) {
            let cell = |name: &String| match row.metrics[name].as_f64() {
                Some(value) => format!("{value:>9.4}"),
                None => format!("{:>9}", "-"),
            };
            let values: String = names.iter().map(cell).collect();
            text += &format!("\n{values}  {}", row.name);
            if !row.failures.is_empty() {
                let (failed, folds) = (row.failures.len(), arguments.grid.folds);
                text += &format!(" (failed in {failed} of {folds} folds)");
            }
        }
        if empty > 0 {
            text += &format!("\n\n{empty} of {lists} lists have no relevant row, and count as 1.");
        }
        text + "\n"
    })
}
