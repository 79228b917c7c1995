//! Lets a program end long work early, as Python does at Ctrl-C.
//!
//! The program gives the work threads of its own, and tells each of them which flag to watch. A long loop
//! then only has to call [`check`], and needs no argument for it.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

thread_local! {
    static WATCHED: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// From now on, [`check`] fails on this thread once `flag` is set.
pub fn watch(flag: Arc<AtomicBool>) {
    WATCHED.set(Some(flag));
}

/// An error if this thread's work is no longer wanted.
pub fn check() -> Result<()> {
    let is_set = |flag: &Arc<AtomicBool>| flag.load(Ordering::Relaxed);
    match WATCHED.with_borrow(|flag| flag.as_ref().is_some_and(is_set)) {
        true => Err(Error::usage("the work was stopped")),
        false => Ok(()),
    }
}
