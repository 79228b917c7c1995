//! A model's serialized form.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Model;
use crate::conjugate::Conjugate;
use crate::mixture::Mixture;

const FORMAT: u32 = 1;

/// Several pairs share their types of belief and statistics, so only the name tells them apart.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved<Pair, Prior, Stats> {
    /// First, so that a newer format is refused for that reason.
    #[serde(deserialize_with = "known_format")]
    format: u32,
    model: String,
    known: Pair,
    /// Read this way, a missing key is an error instead of the default prior.
    #[serde(deserialize_with = "Option::deserialize")]
    #[serde(bound(deserialize = "Prior: Deserialize<'de>"))]
    prior: Option<Prior>,
    stats: Stats,
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT => Ok(FORMAT),
        other => Err(D::Error::custom(format!(
            "this model was saved in format {other}, and this version reads format {FORMAT}"
        ))),
    }
}

impl<C: Conjugate<Belief: Serialize> + Serialize> Serialize for Model<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = Saved {
            format: FORMAT,
            model: self.pair.name().to_owned(),
            known: &self.pair,
            prior: self.prior.as_ref(),
            stats: &self.stats,
        };
        saved.serialize(serializer)
    }
}

impl<'de, C: Conjugate<Belief: Deserialize<'de>> + Deserialize<'de>> Deserialize<'de> for Model<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::<C, Mixture<C::Belief>, C::Stats>::deserialize(deserializer)?;
        let (found, wanted) = (saved.model, saved.known.name());
        if found != wanted {
            let message = format!("this model is `{found}`, and cannot be loaded as `{wanted}`");
            return Err(D::Error::custom(message));
        }
        let empty = match saved.prior {
            Some(prior) => Self::new(saved.known, prior),
            None => Self::with_default_prior(saved.known),
        };
        Ok(Self {
            stats: saved.stats,
            ..empty
        })
    }
}
