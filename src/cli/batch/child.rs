//! Runs one problem in a child process, and reads what it prints.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use clap::ValueEnum;
use serde_json::{Map, Value};

use super::problems::Entry;
use super::results::{Record, VERSION};
use crate::cli::arguments::{ProofFormat, Proving};
use crate::cli::files::{digest, file_digest};
use crate::cli::report::{CUT_SHORT, Exit, Failure, WARNING};
use crate::cli::run::available_cores;
use crate::cli::{includes, memory};
use crate::logic::Status;

/// How long past its time limit a child may live before it is killed.
const BACKSTOP: Duration = Duration::from_secs(5);

pub struct Launcher {
    program: PathBuf,
    arguments: Vec<OsString>,
    options: String,
    patience: Duration,
}

pub struct Attempt {
    /// Absent if the run was interrupted.
    pub record: Option<Record>,
    /// These concern the options or the machine, and so are no part of a result.
    pub warnings: Vec<String>,
}

/// What a child did.
struct Transcript {
    stdout: String,
    stderr: String,
    until_status: Duration,
    ending: ExitStatus,
    was_overdue: bool,
}

impl Launcher {
    pub fn new(proving: &Proving, jobs: usize) -> Result<Self, Failure> {
        let common = &proving.common;
        let settings = [
            ("time-limit", Some(common.time_limit.as_secs_f64().to_string())),
            ("memory-limit", common.memory_limit.map(|limit| limit.to_string())),
            ("input", common.input.and_then(word)),
            ("step-limit", proving.step_limit.map(|limit| limit.to_string())),
            ("cores", proving.cores.map(|cores| cores.to_string())),
            ("strategy", proving.strategy.as_ref().map(|strategy| strategy.to_string())),
            (
                "schedule",
                word(proving.schedule.unwrap_or_default()).filter(|_| proving.strategy.is_none()),
            ),
            ("seed", (proving.seed != 0).then(|| proving.seed.to_string())),
            ("guidance", word(proving.guidance)),
            ("answers", proving.answers.map(|count| count.to_string())),
            ("proof", word(proving.proof.unwrap_or(ProofFormat::None))),
        ];
        let mut arguments: Vec<_> =
            settings.into_iter().filter_map(|(name, value)| Some(option(name, value?))).collect();
        arguments.extend(common.any_conjecture.then(|| "--any-conjecture".into()));
        arguments.extend(common.include_dir.iter().map(|folder| option("include-dir", folder)));
        arguments.extend(proving.examples.iter().map(|folder| option("examples", folder)));
        arguments.extend(proving.teach.iter().map(|task| option("teach", task.name())));
        arguments.extend(proving.traces.iter().map(|folder| option("traces", folder)));

        let mut options = format!("lazycop {}", env!("CARGO_PKG_VERSION"));
        options.extend(arguments.iter().map(|argument| format!(" {}", argument.display())));
        if let Some(path) = &proving.weights {
            // Training writes new weights under old names, so it is the contents that count.
            let bytes = fs::read(path)
                .map_err(|error| Failure::in_file(Status::UsageError, path, error))?;
            options += &format!(" --weights={}", digest(&bytes));
            arguments.push(option("weights", path));
        }
        if common.memory_limit.is_none() {
            let share = memory::default_limit_mib().div_ceil(jobs);
            arguments.push(option("memory-limit", share.to_string()));
        }
        if proving.cores.is_none() {
            arguments.push(option("cores", (available_cores().get() / jobs).max(1).to_string()));
        }
        arguments.push("--statistics".into());

        let program = own_program().map_err(cannot_run)?;
        // Making examples may take the time limit again for each of three searches.
        let limits = 1 + 3 * u32::from(proving.examples.is_some());
        let patience = common.time_limit().map_or(Duration::MAX, |it| it * limits + BACKSTOP);
        Ok(Self { program, arguments, options, patience })
    }

    /// The version, and every option that bears on a result.
    pub fn options(&self) -> &str {
        &self.options
    }

    /// Fails if every other run would fail alike.
    pub fn run(&self, problem: &Entry) -> Result<Attempt, Failure> {
        let digest = file_digest(&problem.path);
        let transcript = self.execute(&problem.path).map_err(cannot_run)?;
        let (proof, statistics) = transcript.proof_and_statistics();
        let includes = transcript.lines_after(includes::PREFIX).next();
        let record = transcript.status()?.map(|status| Record {
            version: VERSION,
            problem: problem.name.clone(),
            status: status.into(),
            seconds: transcript.until_status.as_micros() as f64 / 1e6,
            statistics,
            message: transcript.message(),
            proof,
            path: problem.identity.clone(),
            digest,
            includes: includes.and_then(|list| serde_json::from_str(list).ok()),
            options: self.options.clone(),
        });
        Ok(Attempt { record, warnings: transcript.lines_after(WARNING).map(Into::into).collect() })
    }

    fn execute(&self, problem: &Path) -> io::Result<Transcript> {
        let mut command = Command::new(&self.program);
        // A bare "-" would mean standard input.
        let problem = if problem == "-" { Path::new("./-") } else { problem };
        command.arg0("lazycop").args(&self.arguments).arg("--").arg(problem);
        command.env(includes::REQUEST, "1");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(target_os = "linux")]
        die_with_parent(&mut command);

        let start = Instant::now();
        let mut child = command.spawn()?;
        let mut stdout = BufReader::new(child.stdout.take().expect("it is piped"));
        let stderr = child.stderr.take().expect("it is piped");
        let (closed, on_close) = mpsc::channel();
        let stderr = thread::Builder::new().spawn(|| read_text(stderr))?;
        let stdout = thread::Builder::new().spawn(move || {
            // The status line comes first. What follows it does not count as proving.
            let until_status = stdout.fill_buf().map(|_| start.elapsed())?;
            let text = read_text(stdout)?;
            let _ = closed.send(());
            io::Result::Ok((until_status, text))
        })?;
        let was_overdue = on_close.recv_timeout(self.patience) == Err(RecvTimeoutError::Timeout);
        if was_overdue {
            child.kill()?;
        }
        let ending = child.wait()?;
        let (until_status, stdout) = stdout.join().expect("reading does not panic")?;
        let stderr = stderr.join().expect("reading does not panic")?;
        Ok(Transcript { stdout, stderr, until_status, ending, was_overdue })
    }
}

impl Transcript {
    fn status(&self) -> Result<Option<&str>, Failure> {
        let line = self.stdout.strip_prefix("% SZS status ");
        let printed = line.and_then(|line| line.split(' ').next());
        let is = |statuses: &[Status]| statuses.iter().any(|status| printed == Some(status.word()));
        let exited = |exit: Exit| self.ending.code() == Some(exit as i32);
        let is_decided = is(&[
            Status::Theorem,
            Status::Unsatisfiable,
            Status::CounterSatisfiable,
            Status::Satisfiable,
        ]);
        let was_stopped = matches!(
            self.ending.signal(),
            Some(libc::SIGINT | libc::SIGTERM | libc::SIGHUP | libc::SIGQUIT)
        );
        // Whoever else kills a single child outright is most likely the system, for want of memory.
        let lacked_memory =
            self.ending.signal() == Some(libc::SIGKILL) || self.stderr.contains(CUT_SHORT);

        if self.was_overdue {
            Ok(printed.or(Some(Status::Timeout.word())))
        } else if is(&[Status::UsageError, Status::OSError]) || is_decided && exited(Exit::Refused)
        {
            Err(Failure::new(Status::OSError, self.message().unwrap_or_default()))
        } else if was_stopped
            || is(&[Status::User, Status::Forced])
            || is_decided && exited(Exit::Undecided) && !lacked_memory
        {
            Ok(None)
        } else if lacked_memory {
            Ok(printed.or(Some(Status::MemoryOut.word())))
        } else if printed.is_none() || self.ending.signal().is_some() || exited(Exit::Bug) {
            Ok(Some(Status::Error.word()))
        } else {
            Ok(printed)
        }
    }

    /// What went wrong, if anything did.
    fn message(&self) -> Option<String> {
        let is_fault =
            |line: &&str| !line.starts_with(WARNING) && !line.starts_with(includes::PREFIX);
        let said: String = self.stderr.split_inclusive('\n').filter(is_fault).collect();
        let said = said.trim().trim_start_matches("lazycop: ");
        if self.was_overdue {
            Some("killed for overrunning the time limit".into())
        } else if self.ending.signal().is_some() {
            Some(format!("{}\n{said}", self.ending).trim_end().into())
        } else {
            (!said.is_empty()).then(|| said.into())
        }
    }

    /// The rest of each line of standard error that starts with `prefix`.
    fn lines_after(&self, prefix: &str) -> impl Iterator<Item = &str> {
        self.stderr.lines().filter_map(move |line| line.strip_prefix(prefix))
    }

    fn proof_and_statistics(&self) -> (Option<String>, Map<String, Value>) {
        let block = self.stdout.split_once("\n% SZS output start ").and_then(|(_, rest)| {
            let (_, rest) = rest.split_once('\n')?;
            rest.rsplit_once("% SZS output end ")
        });
        let comments = block.map_or(self.stdout.as_str(), |(_, after)| after).lines();
        let statistics = comments
            .filter(|line| !line.starts_with("% SZS "))
            .filter_map(|line| line.strip_prefix("% ")?.split_once(": "))
            .map(|(key, value)| (key.into(), value.parse().map_or(value.into(), Value::Number)));
        (block.map(|(proof, _)| proof.into()), statistics.collect())
    }
}

fn option(name: &str, value: impl AsRef<OsStr>) -> OsString {
    let mut option = OsString::from(format!("--{name}="));
    option.push(value);
    option
}

fn word(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().into())
}

fn read_text(mut source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

pub fn cannot_run(error: io::Error) -> Failure {
    Failure::new(Status::OSError, format_args!("cannot run a child process: {error}"))
}

/// On Linux this stays the same program even if its file is rebuilt during the batch.
fn own_program() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { env::current_exe() }
}

/// The child is killed when the spawning thread ends, however that happens.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn die_with_parent(command: &mut Command) {
    let parent = std::process::id();
    // SAFETY: between fork and exec, the closure makes two system calls and does not allocate.
    unsafe {
        command.pre_exec(move || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            let is_orphan = std::os::unix::process::parent_id() != parent;
            if is_orphan { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run_script(script: &str, patience: Duration) -> Result<Option<Record>, Failure> {
        let arguments = vec!["-c".into(), script.into()];
        let launcher = Launcher { program: "sh".into(), arguments, options: "".into(), patience };
        let problem = Entry { name: "x".into(), path: "x".into(), identity: "x".into() };
        launcher.run(&problem).map(|attempt| attempt.record)
    }

    #[test]
    fn a_child_that_overruns_is_killed() {
        let record = run_script("exec sleep 1000", Duration::from_millis(10)).unwrap().unwrap();
        assert_eq!(record.status, "Timeout");
        assert!(record.message.unwrap().contains("killed"));
    }

    #[test]
    fn crashes_are_results_and_interruptions_are_not() {
        let status = |printed: &str, ending: &str| {
            let script = format!("ulimit -c 0; echo '% SZS status {printed} for x'; {ending}");
            let record = run_script(&script, Duration::MAX);
            record.map(|record| record.map_or("none".into(), |record| record.status)).ok()
        };
        for (printed, ending, expected) in [
            ("Theorem", "exit 0", Some("Theorem")),
            ("Timeout", "exit 1", Some("Timeout")),
            ("SyntaxError", "exit 2", Some("SyntaxError")),
            ("Theorem", "exit 3", Some("Error")),
            ("Theorem", "kill -ABRT $$", Some("Error")),
            ("Theorem", "exit 1", Some("none")),
            ("Theorem", "kill -TERM $$", Some("none")),
            ("Theorem", "kill -KILL $$", Some("Theorem")),
            ("Theorem", &format!("echo {CUT_SHORT} >&2; exit 1"), Some("Theorem")),
            ("User", "exit 1", Some("none")),
            ("Forced", "exit 1", Some("none")),
            ("Theorem", "exit 2", None),
            ("OSError", "exit 2", None),
        ] {
            assert_eq!(status(printed, ending).as_deref(), expected, "{printed}, {ending}");
        }
    }
}
