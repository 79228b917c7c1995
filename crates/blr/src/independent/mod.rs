//! Priors that give each weight, and σ, a distribution of its own.
//!
//! Such a prior is normal given a few numbers, which `latent` lists: σ, the variance behind each Student-t
//! prior, and the value of each weight whose prior is of any other form. `fit` integrates those out, so the
//! posterior is a weighted set of closed forms.

mod fit;
pub(crate) mod latent;
pub(crate) mod prior;
