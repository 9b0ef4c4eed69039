//! Runs an SMT-LIB script, and answers each command as it arrives.

mod clock;
mod queries;

use std::fmt::Display;
use std::io::{self, BufRead};
use std::path::Path;
use std::time::Duration;

use self::clock::Clock;
use super::arguments::{ProofFormat, Proving};
use super::files::{is_stdin, read_bytes};
use super::report::{self, Exit, Failure};
use super::run::{self, Run};
use super::{examples, output, traces};
use crate::logic::{Source, Status, stack};
use crate::preprocess::encode;
use crate::prover::{self, Options, Outcome};
use crate::syntax::smtlib::{Command, Script};

pub fn run(path: &Path, arguments: &Proving) -> Result<Exit, Failure> {
    report::speak_smtlib();
    let (cores, common) = (run::search_threads(arguments), &arguments.common);
    let run = Run::start(path, common.memory_limit, None, cores, Duration::ZERO)?;
    let mut clock = Clock::new(common.time_limit()).map_err(run::no_thread)?;
    clock.run();
    let mut script =
        Script::new(&if is_stdin(path) { "stdin".into() } else { path.to_string_lossy() });
    if !is_stdin(path) {
        let bytes = read_bytes(path)?;
        // An export that failed is likelier than a script of no commands.
        if bytes.trim_ascii().is_empty() {
            return Err(Failure::in_file(Status::InputError, path, "the script is empty"));
        }
        script.feed(&bytes, true)?;
    }
    let options = run::options(&run, arguments, cores)?;
    let session =
        Session { run, arguments, options, script, clock, last: None, exit: Exit::Success };
    // The process ends with the session, so nothing needs to be freed.
    stack::with_room(|| Box::leak(Box::new(session)).answer_all())
}

struct Session<'a> {
    run: Run,
    arguments: &'a Proving,
    options: Options,
    script: Script,
    clock: Clock,
    /// Of the last check, while it holds.
    last: Option<Outcome>,
    exit: Exit,
}

impl Session<'_> {
    fn answer_all(&mut self) -> Result<Exit, Failure> {
        loop {
            self.clock.run();
            match self.script.next_command()? {
                None if self.script.is_whole() => break,
                None => self.wait_for_input()?,
                Some(Command::Changed) => {
                    self.last = None;
                    self.acknowledge()?;
                }
                Some(Command::Done) => self.acknowledge()?,
                Some(Command::Respond(response)) => respond(response)?,
                Some(Command::CheckSat(source)) => self.check(*source)?,
                Some(Command::Query(query)) => {
                    self.stop_clock();
                    let response = query.map_err(|it| it.to_string()).and_then(|it| self.query(it));
                    respond(response.unwrap_or_else(|cause| report::smtlib_error(&cause)))?;
                }
                Some(Command::Exit) => {
                    self.acknowledge()?;
                    break;
                }
            }
        }
        self.stop_clock();
        Ok(self.exit)
    }

    /// If the limit struck while commands were being read, no later verdict would be in its place.
    fn stop_clock(&mut self) {
        if self.clock.stop() {
            report::abort(Status::Timeout);
        }
    }

    fn wait_for_input(&mut self) -> Result<(), Failure> {
        self.stop_clock();
        let mut input = io::stdin().lock();
        let unreadable = |error| Failure::in_file(Status::InputError, "stdin".as_ref(), error);
        let bytes = input.fill_buf().map_err(unreadable)?;
        let length = bytes.len();
        self.script.feed(bytes, length == 0)?;
        input.consume(length);
        Ok(())
    }

    fn acknowledge(&self) -> Result<(), Failure> {
        if self.script.prints_success() { respond("success") } else { Ok(()) }
    }

    fn check(&mut self, source: Source) -> Result<(), Failure> {
        let start = self.clock.run();
        self.options.deadline = self.clock.deadline_from(start);
        let problem = encode(source);
        self.options.memory_limit = self.run.budget.for_search();
        let mut outcome = prover::prove(&problem, &self.options)?;
        let signal = self.run.watchdog.cause();
        let status = report::announce(signal.unwrap_or(outcome.status))?;
        let seconds = start.elapsed().as_secs_f64();
        self.clock.stop();
        if status != outcome.status {
            outcome = Outcome { status, proof: None, model: None, teacher: None, ..outcome };
        }
        report::print(|out| {
            let format = self.arguments.proof.unwrap_or(ProofFormat::None);
            output::write_evidence(out, self.run.name, &problem, &outcome, format)?;
            if self.arguments.statistics {
                output::write_statistics(out, ';', &outcome, seconds)?;
            }
            Ok(())
        })?;
        traces::save(&self.run, &problem, self.arguments, &outcome)?;
        examples::save(&self.run, &problem, self.arguments, &self.options, &outcome)?;
        if let Some(signal) = signal {
            report::abort(signal);
        }
        if Exit::from(status) == Exit::Undecided {
            self.exit = Exit::Undecided;
        }
        self.last = Some(outcome);
        Ok(())
    }
}

fn respond(response: impl Display) -> Result<(), Failure> {
    let line = format!("{response}\n");
    report::print(|out| out.write_all(line.as_bytes()))
}
