use std::fmt::Write;
use std::path::PathBuf;

use anyhow::ensure;
use serde_json::json;
use suitesmith::rank::{Dataset, Kind, Metric, Ranker, Scorer, Settings, Stopping};

use super::{Columns, Jobs, mention_missing};
use crate::shell::Shell;

#[derive(clap::Args)]
pub struct Arguments {
    /// Labelled lists: LETOR, or CSV if the name ends in .csv or .tsv; either may end in .gz
    file: PathBuf,
    /// listnet, lambdamart, rf-lambdamart or ranknet
    #[arg(long, default_value = "lambdamart")]
    ranker: Kind,
    /// Where to save the model, as JSON
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Rounds of training: trees or forests [default: 100], or passes over the data [default: 50]
    #[arg(long, visible_alias = "epochs", value_name = "N")]
    trees: Option<usize>,
    /// The most leaves in a tree [default: 31]
    #[arg(long, value_name = "N")]
    leaves: Option<usize>,
    /// The learning rate [default: 0.1 with trees, 0.01 without]
    #[arg(long)]
    rate: Option<f64>,
    /// The fewest rows in a leaf [default: 20, or a twentieth of the rows if that is less]
    #[arg(long, value_name = "N")]
    min_leaf: Option<usize>,
    /// The same seed gives the same model
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop when the metric no longer improves on these lists, and keep the best round
    #[arg(long, value_name = "FILE")]
    validation: Option<PathBuf>,
    /// Rounds without improvement before stopping
    #[arg(long, value_name = "N", default_value_t = 20, requires = "validation")]
    patience: usize,
    /// What to report and stop by: ndcg, ndcg@K, map, tcge-map or tcge-mrr
    #[arg(long, default_value = "ndcg@10")]
    metric: Metric,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    columns: Columns,
}

pub fn run(arguments: &Arguments, shell: &Shell) -> anyhow::Result<()> {
    let Arguments {
        file,
        output,
        ranker,
        metric,
        ..
    } = arguments;
    arguments.jobs.apply()?;
    if let Ok(target) = output.canonicalize() {
        let mut inputs = arguments.validation.iter().chain([file]);
        let is_input = inputs.any(|input| input.canonicalize().is_ok_and(|input| input == target));
        ensure!(
            !is_input,
            "the model would overwrite the data in {}",
            output.display()
        );
    }
    if !ranker.has_trees() && (arguments.leaves.is_some() || arguments.min_leaf.is_some()) {
        shell.warn(format_args!(
            "{ranker} has no trees, so --leaves and --min-leaf do nothing"
        ));
    }
    let mut settings = Settings::new(*ranker);
    settings.rounds = arguments.trees;
    settings.rate = arguments.rate;
    settings.leaves = arguments.leaves;
    settings.min_leaf = arguments.min_leaf;
    settings.seed = arguments.seed;
    settings.stopping = Stopping::new(*metric, arguments.patience);

    let train = arguments.columns.reader().dataset(file)?;
    mention_missing(train.table(), shell);
    let (rows, lists, features) = (
        train.table().rows(),
        train.lists().len(),
        train.table().names(),
    );
    let reader = arguments.columns.reader().features(features);
    let validation = arguments
        .validation
        .as_ref()
        .map(|file| reader.dataset(file))
        .transpose()?;
    let size = format!(
        "{rows} rows in {lists} lists, with {} features",
        features.len()
    );
    shell.status("Training", format_args!("{ranker} on {size}"));
    let model = settings.fit(&train, validation.as_ref())?;
    model.save(output)?;
    shell.status(
        "Saved",
        format_args!("{} after {} rounds", output.display(), model.rounds()),
    );

    let measure = |data: &Dataset| metric.mean(data, &model.predict(data.table())?);
    let held_out = validation.as_ref().map(measure).transpose()?;
    let importances = model.importances();
    let named = |(feature, share): &(&str, f64)| json!({ "feature": feature, "share": share });
    let document = json!({
        "version": 1,
        "ranker": ranker,
        "rows": rows,
        "lists": lists,
        "rounds": model.rounds(),
        "metric": metric.to_string(),
        "validation": held_out,
        "importances": importances.iter().map(named).collect::<Vec<_>>(),
    });
    shell.result(&document, || {
        let line = |value| format!("{metric} on the validation lists: {value:.4}\n\n");
        let mut text = held_out.map(line).unwrap_or_default() + "importance  feature\n";
        for (feature, share) in importances.iter().take(10) {
            let _ = writeln!(text, "{:>9.1}%  {feature}", share * 100.0);
        }
        text
    })
}
