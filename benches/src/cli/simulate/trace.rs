//! Phases and their jobs, thread by thread, in the Chrome trace format that Perfetto opens.

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use serde_json::json;
use swarmbench_engine::{Observer, PerThread, Span};

/// Jobs of one phase that follow each other this closely on a thread are drawn as one. A tick of
/// ten million agents has thousands, and it is the idle gaps that a reader looks for.
const SEAM: Duration = Duration::from_micros(5);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Tick(u64),
    Phase,
    Job,
}

struct Event {
    name: &'static str,
    kind: Kind,
    thread: usize,
    start: Duration,
    end: Duration,
}

pub(super) struct Trace {
    begun: Instant,
    threads: usize,
    events: PerThread<Vec<Event>>,
}

impl Trace {
    /// A trace of the current pool.
    pub(super) fn new() -> Self {
        Self {
            begun: Instant::now(),
            threads: rayon::current_num_threads(),
            events: PerThread::new(Vec::new),
        }
    }

    /// Runs `work`, which is the whole of a tick.
    pub(super) fn tick(&self, tick: u64, work: impl FnOnce()) {
        self.record("tick", Kind::Tick(tick), work);
    }

    fn record(&self, name: &'static str, kind: Kind, work: impl FnOnce()) {
        let start = self.begun.elapsed();
        work();
        let end = self.begun.elapsed();
        let thread = rayon::current_thread_index().unwrap_or(0);
        self.events.with(|events, _| match events.last_mut() {
            Some(last)
                if (kind, last.kind, last.name) == (Kind::Job, Kind::Job, name)
                    && (last.end..last.end + SEAM).contains(&start) =>
            {
                last.end = end;
            }
            _ => events.push(Event { name, kind, thread, start, end }),
        });
    }

    pub(super) fn write(mut self, title: &str, out: &mut dyn Write) -> io::Result<()> {
        let name = |of: &str, thread: usize, name: &str| json!({"name": of, "ph": "M", "pid": 1, "tid": thread + 1, "args": {"name": name}});
        write!(out, "{{\"traceEvents\": [\n{}", name("process_name", 0, title))?;
        for thread in 0..self.threads {
            write!(out, ",\n{}", name("thread_name", thread, &format!("worker {thread}")))?;
        }
        let micros = |time: Duration| time.as_nanos() as f64 / 1e3;
        for events in self.events.iter_mut() {
            // They were noted as they ended. A viewer nests them more surely with the outer first.
            events.reverse();
            events.sort_by_key(|event| event.start);
            for &Event { name, kind, thread, start, end } in &*events {
                let (category, args) = match kind {
                    Kind::Tick(tick) => ("tick", json!({"tick": tick})),
                    Kind::Phase => ("phase", json!({})),
                    Kind::Job => ("job", json!({})),
                };
                let event = json!({
                    "name": name, "cat": category, "ph": "X", "pid": 1, "tid": thread + 1,
                    "ts": micros(start), "dur": micros(end - start), "args": args,
                });
                write!(out, ",\n{event}")?;
            }
        }
        writeln!(out, "\n]}}")
    }
}

impl Observer for Trace {
    fn observe(&self, span: Span, work: &mut dyn FnMut()) {
        self.record(span.phase, if span.is_job { Kind::Job } else { Kind::Phase }, work);
    }
}
