//! What the catalogue must say of every family.

#[derive(Debug, Clone, Copy)]
pub struct Entry {
    /// The unknown, in LaTeX as the next three are.
    pub symbol: &'static str,
    /// The distribution of one observation.
    pub likelihood: &'static str,
    /// The prior's hyperparameters.
    pub prior: &'static str,
    /// The posterior's.
    pub update: &'static str,
    /// Whether the observations are whole numbers.
    pub has_counts: bool,
    /// Whether the parameters have the unit of the data, as a location and a spread about it do.
    pub has_unit_of_data: bool,
    /// Whether the noise is given, so that too little scatter is as much a fault as too much.
    pub has_known_noise: bool,
    /// Whether the observations are Normal, so that their number, mean and sd say all.
    pub is_normal: bool,
}
