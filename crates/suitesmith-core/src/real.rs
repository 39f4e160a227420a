//! Floats in stored formats. JSON has no infinity or NaN, so those are written as text.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

struct Real(f64);

#[derive(Deserialize)]
#[serde(untagged)]
enum Written {
    Number(f64),
    Text(String),
    /// What the first release wrote for an infinite distance.
    Null,
}

impl Serialize for Real {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_finite() || !serializer.is_human_readable() {
            serializer.serialize_f64(self.0)
        } else {
            serializer.collect_str(&self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return f64::deserialize(deserializer).map(Self);
        }
        match Written::deserialize(deserializer)? {
            Written::Number(number) => Ok(Self(number)),
            Written::Text(text) => text.parse().map(Self).map_err(D::Error::custom),
            Written::Null => Ok(Self(f64::INFINITY)),
        }
    }
}

pub(crate) fn serialize<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    Real(*number).serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Ok(Real::deserialize(deserializer)?.0)
}

/// For distances to goals.
pub(crate) mod by_id {
    use super::{Deserialize, Deserializer, Real, Serializer};

    pub(crate) fn serialize<S: Serializer>(
        distances: &[(u32, f64)],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(distances.iter().map(|&(id, it)| (id, Real(it))))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<(u32, f64)>, D::Error> {
        let distances = Vec::<(u32, Real)>::deserialize(deserializer)?;
        Ok(distances.into_iter().map(|(id, it)| (id, it.0)).collect())
    }
}
