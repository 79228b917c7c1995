//! A model of your own that is conjugate but for one unknown: counts of a source that decays.
//!
//! The count in day t is Poisson with the mean λ exp(−t/τ). Given the lifetime τ, that is a
//! Gamma–Poisson model with the exposure exp(−t/τ), so only τ needs integrating out.

use conjugate_distributions::{
    Error, Gamma, GammaPoisson, Hyperprior, Interval, Mixed, Model, Univariate,
};

/// Made up.
const COUNTS: [u32; 8] = [41, 30, 26, 14, 15, 7, 8, 3];

fn main() -> Result<(), Error> {
    let exposure = |day: usize, lifetime: f64| (-(day as f64) / lifetime).exp();
    let prior = Hyperprior::log_uniform(Interval::new(0.1, 100.0))?;
    let mixed = Mixed::over(&prior, |lifetime| {
        let mut model = Model::new(GammaPoisson, Gamma::new(1.0, 0.02)?);
        let days = COUNTS.iter().enumerate();
        model.observe_all(days.map(|(day, &count)| (count, exposure(day, lifetime))))?;
        let ln_evidence = model.ln_evidence()?.expect("the Gamma prior is proper");
        Ok((model, ln_evidence))
    })?;

    let show = |name: &str, answer: &dyn Univariate| -> Result<(), Error> {
        let (median, interval) = (answer.median(), answer.interval(0.95)?);
        println!("{name}: {median:.2}, 95% in {interval:.2}");
        Ok(())
    };
    show("lifetime in days", mixed.hyperparameter())?;
    show("first rate", &mixed.marginal(|_, model| model.posterior())?)?;
    let tomorrow = |lifetime, model: &Model<_>| model.predictive(exposure(COUNTS.len(), lifetime));
    show("tomorrow's count", &mixed.marginal(tomorrow)?)?;
    if let Some(ln_evidence) = mixed.ln_evidence() {
        println!("ln evidence: {ln_evidence:.6} ± {:.0e}", mixed.error());
    }
    Ok(())
}
