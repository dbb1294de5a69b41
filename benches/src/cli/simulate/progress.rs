//! The bar of a simulation, with the world's latest messages below it. Only a terminal shows it.

use std::collections::BTreeMap;

use indicatif::{ProgressBar, ProgressStyle};
use swarmbench_reports::terminal::Screen;

use crate::{contract::simulation::Message, host::screen};

/// The last message on each subject.
pub(super) type Latest = BTreeMap<&'static str, String>;

pub(super) struct Progress {
    bar: ProgressBar,
    screen: Screen,
    latest: Latest,
    /// Whether every message gets a line of its own, on a terminal or not.
    prints_all: bool,
}

impl Progress {
    pub(super) fn new(ticks: u64, prints_all: bool) -> Self {
        let style = ProgressStyle::with_template("{bar:24} tick {human_pos} of {human_len}, {eta} left{msg}");
        let bar = ProgressBar::new(ticks).with_style(style.expect("a valid template"));
        Self { bar, screen: screen::of_stderr(), latest: Latest::new(), prints_all }
    }

    pub(super) fn after_tick(&mut self, messages: Vec<Message>) {
        self.bar.inc(1);
        if messages.is_empty() {
            return;
        }
        if self.prints_all {
            let tick = self.bar.position();
            let line = |(subject, text): &Message| {
                Screen::WIDE.paragraph(&format!("tick {tick}, {subject}: {text}"))
            };
            self.bar.suspend(|| eprint!("{}", String::from_iter(messages.iter().map(line))));
        }
        self.latest.extend(messages);
        if !self.prints_all && !self.bar.is_hidden() {
            self.bar.set_message(format!("\n{}", lines(&self.latest, self.screen).trim_end()));
        }
    }

    pub(super) fn finish(self) -> Latest {
        self.bar.finish_and_clear();
        self.latest
    }
}

pub(super) fn lines(latest: &Latest, screen: Screen) -> String {
    latest.iter().map(|(subject, text)| screen.paragraph(&format!(" {subject}: {text}"))).collect()
}
