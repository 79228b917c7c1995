//! A dose–response curve from twenty animals, beside Laplace's approximation to it.

use conjugate_glm::distributions::{Interval, Univariate};
use conjugate_glm::{Error, Family, Regression, Rows};

fn main() -> Result<(), Error> {
    // The bioassay of Racine and others (1986): four log doses, with five animals at each.
    let design = [[1.0, -0.86], [1.0, -0.30], [1.0, -0.05], [1.0, 0.73]];
    let rows = Rows::new(design.as_flattened(), 2, &[0.0, 1.0, 3.0, 5.0]).with_trials(&[5.0; 4]);
    let regression = Regression::new(Family::Binomial);
    let (posterior, laplace) = (regression.fit(rows)?, regression.laplace(rows)?);

    for (column, name) in ["intercept", "slope"].into_iter().enumerate() {
        let integrated = posterior.weight(column)?.interval(0.95)?;
        let approximate = laplace.weight(column)?.interval(0.95)?;
        println!("{name}: {integrated:.2}, where Laplace's approximation gives {approximate:.2}");
    }
    let ld50 = posterior.derived(Interval::REAL, |weights| -weights[0] / weights[1])?;
    println!("the log dose that kills half: {:.2}", ld50.interval(0.95)?);
    println!("stated error: {:.3} sd", posterior.accuracy().error);
    Ok(())
}
