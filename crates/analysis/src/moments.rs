//! A typed summary of measurements.

use conjugate_spec::values::{self, Row};

use crate::rows::{Role, Rows};

/// Measurements that are known only by their number, mean and sample sd.
#[derive(Debug, Clone)]
pub struct Moments {
    pub group: Option<String>,
    pub count: u64,
    mean: f64,
    sd: Option<f64>,
}

impl Moments {
    pub fn new(row: &Row) -> values::Parsed<Self> {
        let is_known = |key: &&str| ["n", "mean", "sd", "group"].contains(&&*key.to_lowercase());
        if let Some(key) = row.keys().find(|key| !is_known(key)) {
            return Err(format!(
                "a summary takes n, mean, sd and group, not `{key}`; a known noise is one of the constants, as sigma=VALUE"
            ));
        }
        let cell = |key| row.get(key).unwrap_or_default();
        let sd = row.get("sd").map(values::finite).transpose()?;
        if sd.is_some_and(|sd| sd < 0.0) {
            return Err("sd cannot be negative".to_owned());
        }
        Ok(Self {
            group: row.get("group").map(str::to_owned),
            count: values::within::<u64, 1, { 1 << 53 }>(cell("n"))
                .map_err(|cause| format!("n: {cause}"))?,
            mean: values::finite(cell("mean"))?,
            sd,
        })
    }

    /// Rows that have the same sufficient statistics. Without an sd, the mean is one measurement.
    pub fn rows(&self, known_sigma: Option<f64>) -> values::Parsed<Rows> {
        let count = self.count as f64;
        let (role, columns) = match (self.sd, known_sigma) {
            _ if self.count == 1 => (Role::Weight, [vec![self.mean], vec![1.0]]),
            (Some(sd), _) => {
                let reach = sd * (1.0 - count.recip()).sqrt();
                let values = vec![self.mean - reach, self.mean + reach];
                (Role::Weight, [values, vec![count / 2.0; 2]])
            }
            (None, Some(sigma)) => (Role::Sigma, [vec![self.mean], vec![sigma / count.sqrt()]]),
            (None, None) => return Err("`sd=` is missing".to_owned()),
        };
        Ok(Rows {
            columns: columns.into(),
            ..Rows::new(vec![Role::Y, role])
        })
    }
}
