//! A bar that appears on a terminal once the work has taken a while, and leaves nothing behind.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{LazyLock, Once};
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

pub struct Bar {
    bar: ProgressBar,
    revealed: Once,
}

impl Bar {
    pub fn new(name: String, bytes: Option<u64>) -> Self {
        let bar = ProgressBar::with_draw_target(bytes, ProgressDrawTarget::hidden());
        let bar = Self {
            bar: bar.with_message(name).with_finish(ProgressFinish::AndClear),
            revealed: Once::new(),
        };
        bar.show(bytes.map_or(
            "{spinner} {msg} {bytes}",
            |_| "{msg} {wide_bar} {bytes}/{total_bytes}",
        ));
        bar
    }

    fn show(&self, template: &str) {
        self.bar
            .set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
    }
}

impl Progress for Bar {
    fn advance(&self, amount: usize) {
        if self.bar.elapsed() > PATIENCE {
            self.revealed.call_once(|| drop(BARS.add(self.bar.clone())));
        }
        self.bar.inc(amount as u64);
    }

    fn count_rows(&self) {
        self.bar.set_position(0);
        self.show("{spinner} {msg} {human_pos} rows");
    }
}
