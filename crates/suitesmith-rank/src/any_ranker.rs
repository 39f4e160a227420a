//! Settings as the ranker that they name.

use crate::{
    Dataset, Error, Kind, LambdaMart, ListNet, Model, RankNet, Ranker, RfLambdaMart, Settings,
};

impl Ranker for Settings {
    type Model = Model;

    fn fit(&self, train: &Dataset, validation: Option<&Dataset>) -> Result<Model, Error> {
        match self.ranker {
            Kind::ListNet => ListNet::with(self).fit(train, validation),
            Kind::LambdaMart => LambdaMart::with(self).fit(train, validation),
            Kind::RfLambdaMart => RfLambdaMart::with(self).fit(train, validation),
            Kind::RankNet => RankNet::with(self).fit(train, validation),
        }
    }
}
