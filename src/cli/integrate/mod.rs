//! `lazycop integrate`: the files by which a hammer or a harness calls this binary.

mod folder;
mod text;

use std::io;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use self::folder::Folder;
use self::text::{as_text, fill, shell_word, why3_string, why3_word};
use super::arguments::{Caller, Slot};
use super::files::write_whole;
use super::report::{self, Exit, Failure};
use crate::logic::Status;

const VERSION: &str = env!("CARGO_PKG_VERSION");

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../../integrations/", $path))
    };
}

/// Writes the caller's files, and prints the step that is left.
pub fn run(caller: Caller, slot: Option<Slot>, path: &Path) -> Result<Exit, Failure> {
    report::waive_status();
    if slot.is_some() && !matches!(caller, Caller::Isabelle) {
        return Err(Failure::new(Status::UsageError, "only `isabelle` has a choice of `--slot`"));
    }
    let write = || {
        let (folder, program) = (Folder::new(path)?, as_text(env::current_exe()?)?);
        match caller {
            Caller::Why3 => why3(&folder, &program),
            Caller::Coqhammer => coqhammer(&folder, &program),
            Caller::Isabelle => isabelle(&folder, &program, slot.unwrap_or_default()),
            Caller::Starexec => starexec(&folder, &program),
            Caller::Benchexec => benchexec(&folder, &program),
        }
    };
    let step = write().map_err(|error| Failure::in_file(Status::OSError, path, error))?;
    report::print(|out| writeln!(out, "{step}"))?;
    Ok(Exit::Success)
}

fn why3(folder: &Folder, program: &str) -> io::Result<String> {
    if program.contains(';') {
        let cause = format!("Why3 cuts a command at `;`, so it cannot run {program}");
        return Err(io::Error::other(cause));
    }
    let drivers = why3_string(&format!("{}/drivers", why3_data_folder()?));
    let driver = fill(template!("why3/lazycop.drv"), &[("drivers", &drivers)]);
    let program = why3_string(&why3_word(program));
    let values = [("version", VERSION), ("program", &program), ("folder", &why3_string(&folder.0))];
    let configuration = fill(template!("why3/lazycop.conf"), &values);
    folder.write(&[("lazycop.drv", &driver), ("lazycop.conf", &configuration)])?;
    let configuration = shell_word(&folder.file("lazycop.conf"));
    Ok(format!(
        "Prove a file with:\n\n    why3 prove --extra-config {configuration} -P lazycop FILE"
    ))
}

/// A driver can import Why3's own only by their absolute paths.
fn why3_data_folder() -> io::Result<String> {
    let output = Command::new("why3").arg("--print-datadir").output();
    let folder = output.ok().filter(|it| it.status.success());
    let folder = folder.and_then(|it| String::from_utf8(it.stdout).ok());
    let cause = "`why3 --print-datadir` fails; install Why3 and put it on PATH first";
    Ok(folder.ok_or_else(|| io::Error::other(cause))?.trim_end_matches('\n').into())
}

fn coqhammer(folder: &Folder, program: &str) -> io::Result<String> {
    if folder.0.contains(':') {
        return Err(io::Error::other("a folder on PATH cannot have a colon in its path"));
    }
    let script = fill(template!("coqhammer/vampire"), &[("program", &shell_word(program))]);
    folder.write(&[("vampire", &script)])?;
    // The last folder is where Debian keeps CoqHammer's `htimeout`, which this slot needs.
    Ok(format!(
        "Start Coq after this, and `hammer` calls lazycop as its Vampire:\n\n    \
         export PATH={}:\"$PATH\":/usr/libexec/coq-hammer",
        shell_word(&folder.0)
    ))
}

fn isabelle(folder: &Folder, program: &str, slot: Slot) -> io::Result<String> {
    // E alone gets a goal's premises as further conjectures, each negated.
    let (prover, variable, files, options) = match slot {
        Slot::Iprover => ("iprover", "IPROVER_HOME", &["iprover"][..], ""),
        Slot::Vampire => ("vampire", "VAMPIRE_HOME", &["vampire"][..], ""),
        Slot::E => ("e", "E_HOME", &["eprover-ho", "eprover"][..], " --any-conjecture"),
    };
    let command = shell_word(program) + options;
    let script = fill(template!("isabelle/prover"), &[("command", &command)]);
    folder.write(&Vec::from_iter(files.iter().map(|&name| (name, &*script))))?;
    Ok(format!(
        "Add this to $ISABELLE_HOME_USER/etc/settings, and `sledgehammer [provers = {prover}]` \
         calls lazycop:\n\n    export {variable}={}",
        shell_word(&folder.0)
    ))
}

fn starexec(folder: &Folder, program: &str) -> io::Result<String> {
    // StarExec refuses a description with these, among others, and a version may have them.
    let version = VERSION.replace(['-', '+'], " ");
    let description =
        fill(template!("starexec/starexec_description.txt"), &[("version", &version)]);
    let script = template!("starexec/starexec_run_default");
    let files = [
        ("starexec_description.txt", 0o644, description.as_bytes()),
        ("bin/starexec_run_default", 0o755, script.as_bytes()),
        ("bin/lazycop", 0o755, &fs::read(program)?),
    ];
    let mut archive = tar::Builder::new(Vec::new());
    for (name, mode, contents) in files {
        let mut header = tar::Header::new_gnu();
        header.set_mode(mode);
        header.set_size(contents.len() as u64);
        archive.append_data(&mut header, name, contents)?;
    }
    let name = "lazycop-starexec.tar";
    write_whole(folder.0.as_ref(), name, &archive.into_inner()?)?;
    Ok(format!("Upload this archive to StarExec as a solver:\n\n    {}", folder.file(name)))
}

fn benchexec(folder: &Folder, program: &str) -> io::Result<String> {
    let module = template!("benchexec/lazycop_benchexec/tool.py");
    folder.subfolder("lazycop_benchexec")?.write(&[("tool.py", module)])?;
    // The definition is the user's to edit.
    if !fs::exists(folder.file("lazycop.xml"))? {
        folder.write(&[("lazycop.xml", template!("benchexec/lazycop.xml"))])?;
    }
    let programs = program.rsplit_once('/').map_or(".", |(folder, _)| folder);
    Ok(format!(
        "Link or copy your problems' folder to {}, and run:\n\n    \
         cd {} && PYTHONPATH=. benchexec lazycop.xml --tool-directory {}",
        folder.file("problems"),
        shell_word(&folder.0),
        shell_word(programs)
    ))
}
