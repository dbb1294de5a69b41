//! The driver's side: a contestant's process, which may crash, hang or talk nonsense.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    process::{Child, ChildStdout, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{Facts, VERSION};
use crate::harness::Fault;

const HELLO_WITHIN: Duration = Duration::from_secs(10);

const LAST_BREATH: Duration = Duration::from_millis(50);

/// These bound what a runaway program can make us hold.
const LONGEST_LINE: u64 = 16 << 10;
const MOST_FACTS: usize = 4096;

/// How much of the end of its error output a fault quotes.
const QUOTED_BYTES: u64 = 600;

/// A running contestant. Dropping it ends the process.
pub(crate) struct Contestant {
    child: Child,
    lines: Receiver<String>,
    errors: File,
    /// What it said of itself.
    pub(crate) hello: Facts,
    /// Why it was stopped.
    stopped: Option<Fault>,
    /// Whether that was for not answering in time.
    pub(super) has_hung: bool,
}

impl Contestant {
    /// Starts `command` and shakes hands.
    pub(crate) fn start(command: &mut Command) -> Result<Self, Fault> {
        let mut spawn = || -> io::Result<_> {
            let errors = tempfile::tempfile()?;
            Ok((
                command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors.try_clone()?).spawn()?,
                errors,
            ))
        };
        let (mut child, errors) =
            spawn().map_err(|error| Fault::failed(format!("it cannot be started: {error}")))?;
        let lines = read_lines(child.stdout.take().expect("it is piped"));
        let mut this = Self { child, lines, errors, hello: Facts::default(), stopped: None, has_hung: false };
        this.hello = this.ask("hello", &Facts::default().with("protocol", VERSION), HELLO_WITHIN)?;
        match this.hello.required::<u32>("protocol").map_err(Fault::failed)? {
            VERSION => Ok(this),
            other => Err(Fault::failed(format!("it chose version {other} of the protocol, not {VERSION}"))),
        }
    }

    /// Sends a request, and waits at most `patience` for the reply.
    pub(crate) fn ask(&mut self, verb: &str, facts: &Facts, patience: Duration) -> Result<Facts, Fault> {
        if let Some(fault) = &self.stopped {
            return Err(fault.clone());
        }
        // If it has gone, the reading below says so.
        let _ = self.child.stdin.as_mut().expect("it is piped").write_all(facts.message(verb).as_bytes());
        let (begun, mut reply) = (Instant::now(), Facts::default());
        let cause = loop {
            match self.lines.recv_timeout(patience.saturating_sub(begun.elapsed())) {
                Ok(line) if begun.elapsed() < patience => match reply.absorb(&line) {
                    None if reply.0.len() <= MOST_FACTS => {}
                    Some(("ok", _)) => return Ok(reply),
                    Some(("declined", reason)) => return Err(Fault::skipped(reason)),
                    Some(("failed", reason)) => return Err(self.with_error_output(Fault::failed(reason))),
                    _ => {
                        break format!(
                            "it answered `{verb}` with {:?}",
                            line.trim_end().chars().take(80).collect::<String>()
                        );
                    }
                },
                Ok(_) | Err(RecvTimeoutError::Timeout) => {
                    self.has_hung = true;
                    let seconds = patience.as_millis() as f64 / 1e3;
                    break format!("it did not answer `{verb}` within {seconds} s");
                }
                Err(RecvTimeoutError::Disconnected) => {
                    // Its output closes a moment before its status can be had.
                    thread::sleep(LAST_BREATH);
                    let failure = self.child.try_wait().ok().flatten().filter(|status| !status.success());
                    let status = failure.map(|status| format!(" ({status})"));
                    break format!("it ended without answering `{verb}`{}", status.unwrap_or_default());
                }
            }
        };
        Err(self.stop(Fault::failed(cause)))
    }

    /// Ends the process for `fault`, and gives that back with the end of its error output. Any later
    /// request gets the same.
    pub(super) fn stop(&mut self, fault: Fault) -> Fault {
        if let Some(first) = &self.stopped {
            return first.clone();
        }
        self.end();
        let fault = self.with_error_output(fault);
        self.stopped.insert(fault).clone()
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    fn with_error_output(&mut self, mut fault: Fault) -> Fault {
        if let Some(errors) = self.error_output().ok().filter(|text| !text.is_empty()) {
            fault.reason += &format!("; its error output ends: {errors:?}");
        }
        fault
    }

    fn error_output(&mut self) -> io::Result<String> {
        let (mut bytes, length) = (Vec::new(), self.errors.metadata()?.len());
        self.errors.seek(SeekFrom::Start(length.saturating_sub(QUOTED_BYTES)))?;
        (&self.errors).take(QUOTED_BYTES).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).trim().to_owned())
    }

    fn end(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            kill_descendants(self.child.id());
        }
        // Either fails only if the process has ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Drop for Contestant {
    fn drop(&mut self) {
        self.end();
    }
}

/// Ends all that the process `root` has started. A contestant behind a script or a launcher would
/// otherwise run on, and take a core from the other cases.
pub(crate) fn kill_descendants(root: u32) {
    let Ok(mut system) = System::new() else { return };
    system.refresh_processes_specifics(
        ProcessesToUpdate::All,
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let mut parents = vec![Pid::from_u32(root)];
    let mut others: Vec<_> = system.processes().values().collect();
    while let Some(parent) = parents.pop() {
        // Windows hands out the number of an ended parent again, so a child must also be younger.
        let born = system.process(parent).map_or(0, Process::start_time);
        for child in
            others.extract_if(.., |other| other.parent() == Some(parent) && other.start_time() >= born)
        {
            let _ = child.kill();
            parents.push(child.pid());
        }
    }
}

/// Reads on a thread of its own, so that waiting can time out.
fn read_lines(output: ChildStdout) -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(64);
    thread::spawn(move || {
        let (mut output, mut line) = (BufReader::new(output), Vec::new());
        while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|length| length > 0)
            && sender.send(String::from_utf8_lossy(&line).into_owned()).is_ok()
        {
            line.clear();
        }
    });
    receiver
}
