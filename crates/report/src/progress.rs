//! A bar that appears on a terminal once the work has taken a while, and leaves nothing behind.

use std::time::Duration;

use conjugate_world::Progress;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Shorter work shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(name: String, bytes: Option<u64>) -> Self {
        let bar = ProgressBar::with_draw_target(bytes, ProgressDrawTarget::hidden());
        let bar = Self(bar.with_message(name).with_finish(ProgressFinish::AndClear));
        bar.show(bytes.map_or(
            "{spinner} {msg} {bytes}",
            |_| "{msg} {wide_bar} {bytes}/{total_bytes}",
        ));
        bar
    }

    fn show(&self, template: &str) {
        self.0
            .set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
    }
}

impl Progress for Bar {
    fn advance(&self, amount: usize) {
        if self.0.is_hidden() && self.0.elapsed() > PATIENCE {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.inc(amount as u64);
    }

    fn count_rows(&self) {
        self.0.set_position(0);
        self.show("{spinner} {msg} {human_pos} rows");
    }
}
