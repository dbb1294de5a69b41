//! The driver's side: a contestant's process, which may crash, hang or talk nonsense.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    process::{Child, ChildStdout, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{Facts, VERSION, facts::Closing};
use crate::{
    contract::Fault,
    host::{
        allocator,
        signals::{OnSignal, Stage},
    },
};

const HELLO_WITHIN: Duration = Duration::from_secs(10);

/// A wait is made of steps this long, and none counts for more. So the time for which both processes were
/// stopped, as by Ctrl-Z, is not held against the contestant.
const WAIT_STEP: Duration = Duration::from_millis(100);

/// A process's output closes this long before its exit status can be had, at most.
const EXIT_DELAY: Duration = Duration::from_millis(50);

/// These bound what a runaway program can make us hold. A reply may time a million frames.
const LONGEST_LINE: u64 = 16 << 10;
const MOST_REPLY_BYTES: usize = 64 << 20;

/// How much of the end of its error output a fault quotes.
const QUOTED_BYTES: u64 = 600;

/// A running contestant. Dropping it ends the process, and so does a signal that ends ours.
pub(crate) struct Process {
    child: Child,
    lines: Receiver<String>,
    errors: File,
    /// What it said of itself.
    pub(crate) hello: Facts,
    /// Why it was stopped.
    stopped: Option<Fault>,
    /// Whether that was for not answering in time.
    pub(crate) has_hung: bool,
    /// `None` once it has ended, since its number may then go to another process.
    on_signal: Option<OnSignal>,
}

impl Process {
    /// Starts `command` and shakes hands.
    pub(crate) fn start(command: &mut Command) -> Result<Self, Fault> {
        let mut process =
            Self::spawn(command).map_err(|error| Fault::failed(format!("it cannot be started: {error}")))?;
        process.hello = process.ask("hello", &Facts::default().with("protocol", VERSION), HELLO_WITHIN)?;
        match process.hello.required::<u32>("protocol").map_err(Fault::failed)? {
            VERSION => Ok(process),
            other => Err(Fault::failed(format!("it chose version {other} of the protocol, not {VERSION}"))),
        }
    }

    fn spawn(command: &mut Command) -> io::Result<Self> {
        let errors = tempfile::tempfile()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors.try_clone()?);
        let (mut child, on_signal) = OnSignal::guarding(Stage::StopPrograms, || {
            let child = command.spawn()?;
            let id = child.id();
            io::Result::Ok((child, move || kill_tree(id)))
        })?;
        Ok(Self {
            lines: read_lines(child.stdout.take().expect("it is piped")),
            child,
            errors,
            hello: Facts::default(),
            stopped: None,
            has_hung: false,
            on_signal: Some(on_signal),
        })
    }

    /// Sends a request, and waits at most `timeout` for the reply.
    pub(crate) fn ask(&mut self, verb: &str, facts: &Facts, timeout: Duration) -> Result<Facts, Fault> {
        if let Some(fault) = &self.stopped {
            return Err(fault.clone());
        }
        // If it has gone, the reading below says so.
        _ = self.child.stdin.as_mut().expect("it is piped").write_all(facts.message(verb).as_bytes());
        let mut reply = Facts::default();
        let mut reply_bytes = 0;
        let mut waited = Duration::ZERO;
        let mut step_begun = Instant::now();
        let cause = loop {
            let received = self.lines.recv_timeout(WAIT_STEP.min(timeout - waited));
            waited += std::mem::replace(&mut step_begun, Instant::now()).elapsed().min(WAIT_STEP);
            let line = match received {
                _ if waited >= timeout => {
                    self.has_hung = true;
                    break format!(
                        "it did not answer `{verb}` within {} s",
                        timeout.as_millis() as f64 / 1e3
                    );
                }
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => {
                    break format!("it ended without answering `{verb}`{}", self.exit_failure());
                }
                Ok(line) => line,
            };
            let known = reply.len();
            let closing = reply.absorb(&line);
            if reply.len() > known {
                reply_bytes += line.len();
            }
            match closing {
                None if reply_bytes <= MOST_REPLY_BYTES => {}
                Some(Closing { word: "ok", .. }) => return Ok(reply),
                Some(Closing { word: "declined", reason }) => return Err(Fault::skipped(reason)),
                Some(Closing { word: "failed", reason }) => {
                    return Err(self.with_error_output(Fault::failed(reason)));
                }
                _ => {
                    let start: String = line.trim_end().chars().take(80).collect();
                    break format!("it answered `{verb}` with {start:?}");
                }
            }
        };
        Err(self.stop(Fault::failed(cause)))
    }

    /// Ends the process for `fault`, and gives that back with the end of its error output. Any later
    /// request gets the same.
    pub(crate) fn stop(&mut self, fault: Fault) -> Fault {
        if let Some(first) = &self.stopped {
            return first.clone();
        }
        self.end();
        let fault = self.with_error_output(fault);
        self.stopped.insert(fault).clone()
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    /// The exit status in brackets, or nothing if it is success or unknown.
    fn exit_failure(&mut self) -> String {
        thread::sleep(EXIT_DELAY);
        let failure = self.child.try_wait().ok().flatten().filter(|status| !status.success());
        failure.map(|status| format!(" ({status})")).unwrap_or_default()
    }

    fn with_error_output(&mut self, mut fault: Fault) -> Fault {
        if let Some(errors) = self.error_output().ok().filter(|text| !text.is_empty()) {
            fault.reason += &format!("; its error output ends: {errors:?}");
        }
        fault
    }

    fn error_output(&mut self) -> io::Result<String> {
        let length = self.errors.metadata()?.len();
        self.errors.seek(SeekFrom::Start(length.saturating_sub(QUOTED_BYTES)))?;
        let mut bytes = Vec::new();
        (&self.errors).take(QUOTED_BYTES).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).trim().to_owned())
    }

    fn end(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            kill_tree(self.child.id());
        }
        self.on_signal = None;
        // Either fails only if the process has ended already.
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// Ends the process `root` and all that it has started. A contestant behind a script or a launcher would
/// otherwise run on, and take a core from the other cases.
fn kill_tree(root: u32) {
    let Ok(mut system) = System::new() else { return };
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, nothing);
    let mut doomed = Vec::from_iter(system.process(Pid::from_u32(root)));
    let mut others: Vec<_> = system.processes().values().collect();
    while let Some(parent) = doomed.pop() {
        _ = parent.kill();
        // Windows hands out the number of an ended parent again, so a child must also be younger.
        doomed.extend(others.extract_if(.., |other| {
            other.parent() == Some(parent.pid()) && other.start_time() >= parent.start_time()
        }));
    }
}

/// Reads on a thread of its own, so that waiting can time out.
fn read_lines(output: ChildStdout) -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(64);
    thread::spawn(move || {
        allocator::ignore_this_thread();
        let mut output = BufReader::new(output);
        let mut line = Vec::new();
        while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|length| length > 0)
            && sender.send(String::from_utf8_lossy(&line).into_owned()).is_ok()
        {
            line.clear();
        }
    });
    receiver
}
