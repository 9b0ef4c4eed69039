use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

/// Proved at once, by way of one choice, and without `spare`.
pub const THEOREM: &str = "
    fof(men,axiom,! [X] : (man(X) => mortal(X))).
    fof(spare,axiom,! [X] : (cat(X) => mortal(X))).
    fof(tom,axiom,cat(tom) & ~ mortal(zeus)).
    fof(fact,axiom,man(socrates)).
    fof(goal,conjecture,mortal(socrates)).
";

/// A theorem that no search of seconds decides.
pub const ENDLESS: &str = include_str!("../cases/out-of-reach.p");

/// A folder's name that no script or configuration may trip over.
pub const AWKWARD: &str = r#"it's a "b" \n $c `d` %f {{folder}} é"#;

/// A working directory that holds `theorem.p` and `endless.p`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("theorem.p", THEOREM);
        folder.write("endless.p", ENDLESS);
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The arguments are split at spaces.
    pub fn lazycop(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_lazycop"));
        command.args(arguments.split_whitespace());
        command
    }

    /// The script finds the binary in `$LAZYCOP`.
    pub fn shell(&self, script: &str) -> Command {
        let mut command = self.command("sh");
        command.args(["-c", script]).env("LAZYCOP", env!("CARGO_BIN_EXE_lazycop"));
        command
    }

    /// Runs `integrate` with both the binary and the caller's files at awkward paths. Gives the
    /// step that is left.
    pub fn integrate(&self, caller: &str) -> String {
        let script = r#"mkdir -p "bin $A" && cp "$LAZYCOP" "bin $A" &&
                        "bin $A/lazycop" integrate $CALLER "$A""#;
        let run = Run::of(self.shell(script).env("A", AWKWARD).env("CALLER", caller));
        assert_eq!((run.code, &*run.stderr), (Some(0), ""), "{run:?}");
        run.stdout.lines().last().unwrap().trim().into()
    }

    /// Builds the mock `libcuda.so` here, for `LD_LIBRARY_PATH` to find.
    pub fn build_mock_driver(&self, flags: &str) {
        let driver = concat!(env!("CARGO_MANIFEST_DIR"), "/kernels/host/driver.cpp");
        let build = format!(r#"g++ -std=c++20 -shared -fPIC {flags} "$DRIVER" -o libcuda.so"#);
        let run = Run::of(self.shell(&build).env("DRIVER", driver));
        assert_eq!(run.code, Some(0), "{run:?}");
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.lazycop(arguments))
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Run {
        let mut child = self.lazycop(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        Run::finish(child)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_remove("TPTP").env_remove("RUST_LOG");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

#[derive(Debug)]
pub struct Run {
    pub stdout: String,
    pub stderr: String,
    pub code: Option<i32>,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        Self::finish(command.spawn().unwrap())
    }

    pub fn finish(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        Self {
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            code: output.status.code(),
        }
    }

    /// Also asserts all that is promised about standard output and the exit code.
    #[track_caller]
    pub fn status(&self) -> &str {
        let words: Vec<_> = self.stdout.lines().next().unwrap_or_default().split(' ').collect();
        let ["%", "SZS", "status", status, "for", _] = words[..] else { panic!("{self:?}") };
        assert_eq!(self.stdout.matches("% SZS status").count(), 1, "{self:?}");
        let block = self.proof().or(self.model()).or(self.block("Saturation"));
        let outside = self.stdout.replacen(block.unwrap_or_default(), "", 1);
        assert!(outside.lines().all(|line| line.starts_with('%')), "{self:?}");
        let code = match status {
            "Theorem" | "Unsatisfiable" | "CounterSatisfiable" | "Satisfiable" => 0,
            "GaveUp" | "Timeout" | "MemoryOut" | "ResourceOut" | "User" | "Forced" => 1,
            "Error" => 3,
            _ => 2,
        };
        assert_eq!(self.code, Some(code), "{self:?}");
        assert!(code < 2 || !self.stderr.is_empty(), "{self:?}");
        status
    }

    pub fn proof(&self) -> Option<&str> {
        self.block("Proof")
    }

    pub fn model(&self) -> Option<&str> {
        self.block("FiniteModel")
    }

    pub fn block(&self, kind: &str) -> Option<&str> {
        let (_, rest) = self.stdout.split_once(&format!("\n% SZS output start {kind} for "))?;
        let (name, rest) = rest.split_once('\n').unwrap();
        Some(&rest[..=rest.find(&format!("\n% SZS output end {kind} for {name}\n")).unwrap()])
    }

    #[track_caller]
    pub fn statistic(&self, key: &str) -> &str {
        let prefix = format!("% {key}: ");
        let value = self.stdout.lines().find_map(|line| line.strip_prefix(&prefix));
        value.unwrap_or_else(|| panic!("no {key} in {self:?}"))
    }
}

/// The files of the repository's `folders`.
pub fn files_in(folders: &[&str]) -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries = folders.iter().flat_map(|it| fs::read_dir(root.join(it)).unwrap());
    entries.map(|it| it.unwrap().path()).collect()
}

/// Those in the list that `LAZYCOP_TEST_PROBLEMS` names.
pub fn listed_problems() -> Vec<PathBuf> {
    let Some(list) = std::env::var_os("LAZYCOP_TEST_PROBLEMS").map(PathBuf::from) else {
        return Vec::new();
    };
    fs::read_to_string(&list).unwrap().lines().map(|line| list.with_file_name(line)).collect()
}

pub fn send(signal: &str, child: &Child) {
    let script = format!("kill -s {signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}
