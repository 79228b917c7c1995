//! Runs work without the interpreter's lock.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{io, panic, process, thread};

use conjugate::Stop;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error;

/// How long Ctrl-C may go unnoticed.
const PATIENCE: Duration = Duration::from_millis(50);

/// For work that may be long. Python runs a signal's handler only on the calling thread, so the work goes
/// to others. If the handler raises, that exception is returned at once, and the work is told to end.
pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, conjugate::Error> + Send + 'static,
) -> PyResult<T> {
    let (stop, (sender, mut receiver)) = (Stop::default(), mpsc::channel());
    let watched = stop.clone();
    // After an interruption nobody receives the result.
    let worker = thread::Builder::new().spawn(move || _ = sender.send(watched.run(work)))?;
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(PATIENCE)) {
            Ok(result) => return result.map_err(error::of_fit),
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| stop.request())?,
            Err(RecvTimeoutError::Disconnected) => {
                panic::resume_unwind(worker.join().expect_err("only a panic sends nothing"))
            }
        }
    }
}

/// For short work, such as one pass over arrays that Python owns.
pub fn parallel<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let pool = pool(py)?;
    Ok(py.detach(|| pool.install(work)))
}

/// One pool for each process. Rayon's global one would hang in a process that `multiprocessing` has forked.
/// The caller holds the interpreter's lock, so no fork finds the mutex locked.
fn pool(_: Python<'_>) -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let mut known = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    match *known {
        Some((owner, pool)) if owner == process::id() => Ok(pool),
        _ => {
            let pool = ThreadPoolBuilder::new().build().map_err(io::Error::other)?;
            Ok(known.insert((process::id(), Box::leak(Box::new(pool)))).1)
        }
    }
}
