use std::collections::HashSet;

use ndarray::{Array2, ArrayView2, Axis, CowArray, Ix2};

use crate::Error;
use crate::names::Names;

/// Rows of numbers under named features. NaN stands for a missing value.
///
/// A model finds its features by name, so their order need not be the one that it was trained on.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    names: Vec<String>,
    values: Array2<f32>,
    sparse: bool,
}

impl Table {
    /// Names the columns of `values`. The names must differ, and no value may be infinite.
    pub fn new(
        names: impl IntoIterator<Item = impl ToString>,
        values: Array2<f32>,
    ) -> Result<Self, Error> {
        let names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
        if names.len() != values.ncols() {
            let (names, columns) = (names.len(), values.ncols());
            return Err(Error::Data(format!("{names} names for {columns} features")));
        }
        let mut seen = HashSet::new();
        if let Some(name) = names.iter().find(|name| !seen.insert(*name)) {
            return Err(Error::Data(format!("two features are named `{name}`")));
        }
        let values = if values.is_standard_layout() {
            values
        } else {
            values.as_standard_layout().into_owned()
        };
        if let Some(at) = values.iter().position(|value| value.is_infinite()) {
            let (row, name) = (at / names.len(), &names[at % names.len()]);
            let message = format!("feature `{name}` of row {row} is not finite");
            return Err(Error::Data(message));
        }
        Ok(Self {
            names,
            values,
            sparse: false,
        })
    }

    /// Lets a feature that the table lacks be 0 in every row, as in a LETOR file.
    pub fn sparse(mut self) -> Self {
        self.sparse = true;
        self
    }

    /// The name of each column.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The values, a row for each item.
    pub fn values(&self) -> ArrayView2<'_, f32> {
        self.values.view()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.values.nrows()
    }

    /// The values of these features, in this order. Where no name is exactly the one asked for,
    /// case does not matter, nor do spaces, `_` and `-` unless they part two digits.
    pub fn columns(&self, names: &[String]) -> Result<CowArray<'_, f32, Ix2>, Error> {
        if names == self.names {
            return Ok(self.values.view().into());
        }
        let known = Names::new(self.names.iter().map(String::as_str));
        let find = |name: &String| match known.matching(name) {
            [column] => Ok(Some(*column)),
            [] if self.sparse && name.parse::<u32>().is_ok() => Ok(None),
            [] => Err(Error::MissingFeature {
                name: name.clone(),
                known: self.names.clone(),
            }),
            [first, second, ..] => {
                let (first, second) = (&self.names[*first], &self.names[*second]);
                let message = format!("feature `{name}` may be `{first}` or `{second}`");
                Err(Error::Data(message))
            }
        };
        let columns = names.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let value = |(row, at): (usize, usize)| columns[at].map_or(0.0, |c| self.values[[row, c]]);
        Ok(Array2::from_shape_fn((self.rows(), names.len()), value).into())
    }

    /// A table of these features alone.
    pub fn select(&self, names: &[String]) -> Result<Self, Error> {
        let mut table = Self::new(names, self.columns(names)?.into_owned())?;
        table.sparse = self.sparse;
        Ok(table)
    }

    /// How many values are missing.
    pub fn missing(&self) -> usize {
        self.values.iter().filter(|value| value.is_nan()).count()
    }

    pub(crate) fn take(&self, rows: &[usize]) -> Self {
        let values = self.values.select(Axis(0), rows);
        Self {
            names: self.names.clone(),
            values: values.as_standard_layout().into_owned(),
            sparse: self.sparse,
        }
    }
}
