//! Ending long work early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use conjugate_world::stop;

use crate::error::{Error, Result};

/// As much as a program's main thread has on Linux.
const STACK_BYTES: usize = 8 << 20;

/// A way for one thread to end the work of another. Its clones are the same switch.
///
/// The work ends at its next block of rows, group, comparison, parameter, prediction or simulated data
/// set. An integral that has begun runs to its end.
///
/// # Example
/// ```
/// use conjugate::{Data, Spec, Stop};
///
/// let (stop, spec) = (Stop::default(), Spec::new("normal").y("y"));
/// let work = || conjugate::fit(&spec, Data::bytes("rows.csv", "y\n1\n2\n4\n"));
/// assert!(stop.run(work).is_ok());
/// stop.request();
/// assert_eq!(stop.run(work).unwrap_err().to_string(), "the work was stopped");
/// ```
#[derive(Debug, Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Does `work` on threads of its own, in place of rayon's global ones, and waits for it. This is also
    /// safe after a `fork`, which leaves the global pool without threads.
    ///
    /// # Errors
    /// If a stop is [requested](Self::request) before it ends, no thread can be started, or the work fails.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let flag = Arc::clone(&self.0);
        let threads = rayon::ThreadPoolBuilder::new()
            .stack_size(STACK_BYTES)
            .start_handler(move |_| stop::watch(Arc::clone(&flag)))
            .build()
            .map_err(|cause| Error::new(cause.into()))?;
        threads.install(|| {
            let result = work();
            // A part that was stopped may have been left out of the result.
            stop::check().map_err(Error::new)?;
            result
        })
    }

    /// Asks the work to end, and returns at once.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
