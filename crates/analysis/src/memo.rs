//! The data of a figure: computed when a page first asks, and kept for the other languages.

use std::sync::OnceLock;

use conjugate_world::Result;

pub struct Memo<T>(OnceLock<T>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Memo<T> {
    pub fn get(&self, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(value) = self.0.get() {
            return Ok(value);
        }
        // Outside the lock, where a rayon task could come to wait for itself.
        let value = compute()?;
        Ok(self.0.get_or_init(|| value))
    }
}
