//! Keeps OpenBLAS's threads from competing with rayon's.

use std::ffi::c_int;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::openblas::{set_threads, threads};

/// Who holds OpenBLAS to one thread, and how many it gets back when the last lets go.
struct Holds {
    count: usize,
    threads: c_int,
}

fn holds() -> MutexGuard<'static, Holds> {
    static HOLDS: Mutex<Holds> = Mutex::new(Holds {
        count: 0,
        threads: 1,
    });
    HOLDS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While one of these lives, OpenBLAS runs on its caller's thread.
pub(crate) struct OneThread(());

impl OneThread {
    pub fn hold() -> Self {
        let mut holds = holds();
        if holds.count == 0 {
            holds.threads = threads();
            set_threads(1);
        }
        holds.count += 1;
        Self(())
    }
}

impl Drop for OneThread {
    fn drop(&mut self) {
        let mut holds = holds();
        holds.count -= 1;
        if holds.count == 0 {
            set_threads(holds.threads);
        }
    }
}

/// Makes OpenBLAS run on its caller's thread, for the whole process. Call it before fitting.
///
/// Results are then bit-identical for any number of rayon threads. With any other back end this does
/// nothing; the portable one never starts a thread.
pub fn use_one_thread() {
    let mut holds = holds();
    holds.threads = 1;
    set_threads(1);
}

#[cfg(all(test, openblas))]
mod tests {
    use super::*;

    #[test]
    fn the_programs_own_setting_returns_with_the_last_hold_unless_it_asked_for_one() {
        set_threads(2);
        let (first, second) = (OneThread::hold(), OneThread::hold());
        drop(first);
        assert_eq!(threads(), 1);
        drop(second);
        assert_eq!(threads(), 2);

        let held = OneThread::hold();
        use_one_thread();
        drop(held);
        assert_eq!(threads(), 1);
    }
}
