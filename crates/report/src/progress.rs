//! A bar that appears on a terminal once the work has taken a while, and leaves nothing behind.

use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use conjugate_world::Progress;
use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Shorter work shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Shows that `work` is going on, and for how long it has been.
pub fn during<T>(work: impl FnOnce() -> T) -> T {
    let (running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let bar = Bar::new("working".to_owned(), None);
            bar.show("{spinner} {msg}, {elapsed}");
            while ended.recv_timeout(PATIENCE / 5) == Err(RecvTimeoutError::Timeout) {
                bar.advance(1);
            }
        });
        let _running = running;
        work()
    })
}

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
            BARS.add(self.0.clone());
        }
        self.0.inc(amount as u64);
    }

    fn count_rows(&self) {
        self.0.set_position(0);
        self.show("{spinner} {msg} {human_pos} rows");
    }
}
