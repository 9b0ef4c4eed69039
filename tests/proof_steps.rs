//! A second opinion on printed proofs: E must derive every step from its parents.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

const LAZYCOP: &str = env!("CARGO_BIN_EXE_lazycop");

/// Those in the list that `LAZYCOP_TEST_PROBLEMS` names, or else the project's own.
fn problems() -> Vec<PathBuf> {
    if let Some(list) = env::var_os("LAZYCOP_TEST_PROBLEMS").map(PathBuf::from) {
        let lines = fs::read_to_string(&list).unwrap();
        return lines.lines().map(|line| list.with_file_name(line)).collect();
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["examples", "tests/cases", "tests/fixtures"].map(|folder| root.join(folder));
    let entries = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "p")).collect()
}

fn eprover(arguments: &[&str], input: &str) -> Output {
    let mut command = Command::new("eprover");
    command.args(["--silent", "--tstp-in", "--free-numbers", "--free-objects"]).args(arguments);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// E can get lost between two forms of one large formula, whether it names few of the subformulas
/// or all of them. A proof from either clause form counts.
fn is_derived(claim: &str) -> bool {
    ["--definitional-cnf=24", "--definitional-cnf=1"].into_iter().any(|naming| {
        let verdict = eprover(&["--auto", naming, "--cpu-limit=10"], claim).stdout;
        String::from_utf8_lossy(&verdict).contains("Proof found!")
    })
}

/// The characters outside quotes, each with its offset and its depth in brackets.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut quote, mut is_escaped, mut depth) = (None, false, 0);
    text.char_indices().filter_map(move |(offset, c)| {
        match (quote, c) {
            _ if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) => {}
            (None, '\'' | '"') => quote = Some(c),
            (None, '(' | '[') => depth += 1,
            (None, ')' | ']') => depth -= 1,
            (None, _) => return Some((offset, c, depth)),
        }
        None
    })
}

/// What the outermost brackets hold.
fn arguments(text: &str) -> Vec<&str> {
    let inner = &text[text.find(['(', '[']).unwrap() + 1..text.rfind([')', ']']).unwrap()];
    let commas = unquoted(inner).filter(|&(_, c, depth)| c == ',' && depth == 0).map(|c| c.0);
    let mut start = 0;
    let piece = |end| inner[std::mem::replace(&mut start, end + 1)..end].trim();
    commas.chain([inner.len()]).map(piece).filter(|piece| !piece.is_empty()).collect()
}

fn universal_closure(clause: &str) -> String {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let starts =
        unquoted(clause).filter(|&(at, c, _)| c == 'X' && !clause[..at].ends_with(is_word));
    let word = |(at, _, _)| clause[at..].split(|c| !is_word(c)).next().unwrap();
    let variables: Vec<_> = starts.map(word).collect::<BTreeSet<_>>().into_iter().collect();
    if variables.is_empty() {
        clause.into()
    } else {
        format!("! [{}] : ({clause})", variables.join(","))
    }
}

/// For each step that claims to be a consequence of its parents: its name, and that claim.
fn obligations(proof: &str) -> Vec<(&str, String)> {
    let (mut declarations, mut formulas, mut found) = (String::new(), HashMap::new(), Vec::new());
    for line in proof.lines().filter(|line| !line.starts_with('%')) {
        let [name, _, formula, source] = arguments(line)[..] else {
            declarations += line;
            continue;
        };
        let formula =
            if line.starts_with("cnf") { universal_closure(formula) } else { formula.into() };
        let language = if line.starts_with("tff") { "tff" } else { "fof" };
        let is_tautology = source == "introduced(tautology,[],[])";
        if is_tautology
            || source.starts_with("inference(") && arguments(source)[1] == "[status(thm)]"
        {
            let mut problem = declarations.clone();
            for parent in arguments(arguments(source)[2]) {
                problem += &format!("{language}({parent},axiom,{}).\n", formulas[parent]);
            }
            found.push((name, format!("{problem}{language}({name},conjecture,{formula}).\n")));
        }
        formulas.insert(name, formula);
    }
    found
}

#[test]
#[ignore = "needs eprover"]
fn eprover_derives_every_step() {
    let saved = tempfile::NamedTempFile::new().unwrap();
    let (mut proofs, mut steps, mut failures) = (0, 0, Vec::new());
    let examples = &Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    for problem in problems() {
        let limits = ["--guidance", "off", "--cores", "1", "--step-limit", "5000"];
        let run = Command::new(LAZYCOP).args(limits).arg(&problem).output().unwrap();
        let proof = String::from_utf8(run.stdout).unwrap();
        let mut fail = |what: &str| failures.push(format!("{}: {what}", problem.display()));
        if !matches!(run.status.code(), Some(0..=2)) {
            fail(&String::from_utf8_lossy(&run.stderr));
        }
        if !proof.contains("% SZS output end") {
            let text = fs::read(&problem).unwrap();
            if text.starts_with(b"% Status : Theorem") || problem.starts_with(examples) {
                fail("it is not proved");
            }
            continue;
        }
        proofs += 1;
        fs::write(&saved, &proof).unwrap();
        let check = Command::new(LAZYCOP).arg("check").arg(&problem).arg(saved.path()).output();
        if !check.unwrap().status.success() {
            fail("`lazycop check` rejects the proof");
        }
        if !eprover(&["--prune"], &proof).status.success() {
            fail("E cannot read the proof");
        }
        for (name, claim) in obligations(&proof) {
            steps += 1;
            if !is_derived(&claim) {
                fail(&format!("E cannot derive {name}"));
            }
        }
    }
    println!("{steps} steps in {proofs} proofs");
    assert!(steps > 0 && failures.is_empty(), "{}", failures.join("\n"));
}
