//! The Rust side of the benchmarks, which `run.py` drives.
//!
//! `measure TASK DATA COLUMNS` prints the best time and the answer as JSON. DATA holds the rows of x
//! and then y, as little-endian `f64`.

mod families;
#[cfg(feature = "measure")]
mod floor;
mod glm;
mod mixed;
mod pooling;

use std::fs::File;
use std::hint::black_box;
use std::io::{BufReader, Read};
use std::time::{Duration, Instant};

use conjugate_blr::ndarray::{Array1, Array2};
use conjugate_blr::{Average, Basis, Comparison, Posterior, Prior, Selection, Summary, Term, blas};
use serde_json::{Value, json};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// The shortest time of `work` in milliseconds, over `batch` calls at a time, and its result.
fn best_time<T>(batch: u32, mut work: impl FnMut() -> T) -> (f64, T) {
    let (started, mut best) = (Instant::now(), Duration::MAX);
    for round in 1.. {
        let start = Instant::now();
        (0..batch).for_each(|_| drop(black_box(work())));
        best = best.min(start.elapsed());
        if round >= 4 && started.elapsed() > Duration::from_secs(2) {
            break;
        }
    }
    (best.as_secs_f64() * 1e3 / f64::from(batch), work())
}

fn read(path: &str, columns: usize) -> Outcome<(Array2<f64>, Array1<f64>)> {
    let rows = std::fs::metadata(path)?.len() as usize / size_of::<f64>() / (columns + 1);
    let mut file = BufReader::new(File::open(path)?);
    // A value at a time, so that the process's peak memory is the data's and the fit's alone.
    let mut take = |count: usize| -> Outcome<Vec<f64>> {
        let (mut values, mut bytes) = (Vec::with_capacity(count), [0; 8]);
        for _ in 0..count {
            file.read_exact(&mut bytes)?;
            values.push(f64::from_le_bytes(bytes));
        }
        Ok(values)
    };
    let (values, y) = (take(rows * columns)?, take(rows)?);
    Ok((Array2::from_shape_vec((rows, columns), values)?, y.into()))
}

fn describe(posterior: &Posterior) -> Value {
    json!({
        "weights": posterior.mean().to_vec(),
        "ln_evidence": posterior.ln_evidence(),
        "sigma": posterior.known_sigma(),
        "alpha": posterior.optimum().map(|optimum| optimum.alpha),
    })
}

fn measure(task: &str, x: &Array2<f64>, y: &Array1<f64>) -> Outcome<(f64, Value)> {
    let fit = |prior: &Prior| Summary::from_data(Basis::matrix(x.ncols())?, x, y)?.posterior(prior);
    Ok(match task {
        "fit" => {
            let (time, posterior) = best_time(1, || fit(&Prior::empirical()));
            (time, describe(&posterior?))
        }
        "small-fit" => {
            let (time, result) = best_time(1000, || {
                let posterior = fit(&Prior::normal(1.0, 0.1)?)?;
                Ok::<_, conjugate_blr::Error>((posterior.mean(), posterior))
            });
            (time, describe(&result?.1))
        }
        "evidence-table" => {
            let (time, comparison) = best_time(1, || {
                let summary = Summary::from_data(Basis::polynomial(9)?, x, y)?;
                Comparison::of_degrees(&summary, 0..=9, &Prior::empirical())
            });
            let evidences: Vec<_> = comparison?
                .models()
                .iter()
                .map(|model| model.posterior.ln_evidence())
                .collect();
            (time, json!({ "ln_evidence": evidences }))
        }
        "predict" => {
            let posterior = fit(&Prior::empirical())?;
            let (time, result) = best_time(1, || posterior.predict(x).map(|all| (all.sd(), all)));
            let (sds, predictions) = result?;
            let some = |values: &[f64]| values.iter().copied().step_by(9973).collect::<Vec<_>>();
            let sds = sds.ok_or("a Normal predictive has an sd")?;
            (
                time,
                json!({ "means": some(&predictions.mean().to_vec()), "sds": some(&sds.to_vec()) }),
            )
        }
        "subsets-g" | "subsets-zellner-siow" => {
            let prior = if task == "subsets-g" {
                Prior::g(y.len() as f64)?
            } else {
                Prior::reference()
            };
            let (time, selection) = best_time(1, || {
                let summary = Summary::from_data(Basis::linear(x.ncols())?, x, y)?;
                Selection::new(&summary, (1..=x.ncols()).map(|j| Term::new([j])), &prior)
            });
            (time, json!({ "inclusion": selection?.inclusion() }))
        }
        "invert" => {
            let posterior =
                Summary::from_data(Basis::polynomial(3)?, x, y)?.posterior(&Prior::reference())?;
            let (time, pieces) = best_time(1, || {
                let calibration = Average::from(posterior.clone()).calibration(0.95)?;
                let pieces = y
                    .iter()
                    .map(|&y| calibration.invert(y).map(|found| found.region.len()));
                pieces.sum::<Result<usize, _>>()
            });
            (time, json!({ "pieces": pieces? }))
        }
        "intercepts" | "slopes" => mixed::measure(x, y, task == "slopes")?,
        "logistic" => glm::measure(x, y)?,
        "pooling" => pooling::measure(x.column(0).iter().zip(y))?,
        #[cfg(feature = "measure")]
        "dsyrk" => {
            let (time, squares) = floor::dsyrk(x.as_slice().ok_or("x is row-major")?, x.ncols());
            (time, json!({ "squares": squares }))
        }
        _ => families::measure(task, y.as_slice().ok_or("y is contiguous")?)?,
    })
}

fn main() -> Outcome<()> {
    if std::env::var_os("LEAVE_BLAS_THREADS").is_none() {
        blas::use_one_thread();
    }
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [task, path, columns] = &arguments[..] else {
        return Err("usage: measure TASK DATA COLUMNS".into());
    };
    let (x, y) = read(path, columns.parse()?)?;
    let (ms, answer) = measure(task, &x, &y)?;
    let library = [blas::version(), blas::kernel()]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", ");
    println!("{}", json!({ "ms": ms, "answer": answer, "blas": library }));
    Ok(())
}
