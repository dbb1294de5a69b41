//! The progress bar. It is redrawn between steps only, since a ticking thread would disturb the samples.

use indicatif::{ProgressBar, ProgressStyle};

/// A step that takes longer is announced.
const LONG_WAIT_S: f64 = 10.0;

pub(crate) struct Progress(ProgressBar);

impl Progress {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{prefix} {bar:24} {wide_msg}").expect("a valid template");
        Self(ProgressBar::new(1).with_style(style))
    }

    /// Shows the bar under `label` while `work` runs.
    pub(crate) fn during<R>(&self, label: String, work: impl FnOnce() -> R) -> R {
        self.0.reset();
        self.0.set_prefix(label);
        let result = work();
        self.0.finish_and_clear();
        result
    }

    /// Says what is being done, and what `share` of it is.
    pub(crate) fn show(&self, share: f64, doing: String) {
        self.0.set_length(100);
        self.0.set_position((100.0 * share) as u64);
        self.0.set_message(doing);
        self.0.force_draw();
    }

    /// Says why the bar is about to stand still.
    pub(crate) fn warn_of_wait(&self, seconds: f64, doing: &str) {
        if seconds > LONG_WAIT_S {
            self.say(&format!("{doing} takes about {seconds:.0} s"));
        }
    }

    /// Writes a line above the bar. Logs get it too.
    pub(crate) fn say(&self, line: &str) {
        self.0.suspend(|| eprintln!("{line}"));
    }

    /// The bar itself, for a workload to move while it makes an input.
    pub(crate) fn bar(&self) -> ProgressBar {
        self.0.clone()
    }
}
