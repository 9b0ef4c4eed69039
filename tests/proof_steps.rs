//! A second opinion on printed proofs, by the rules of the TPTP's verifier GDV. It has structural
//! rules, and a prover must derive every step from its parents.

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
    command.args(["--silent", "--tstp-in", "--free-numbers"]).args(arguments);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// E can get lost between two forms of one large formula, whether it names few of the subformulas
/// or all of them. It is also incomplete where it interprets distinct objects. Any proof counts.
fn is_derived(claim: &str) -> bool {
    ["--free-objects", "--definitional-cnf=24", "--definitional-cnf=1"].into_iter().any(|option| {
        let verdict = eprover(&["--auto", option, "--cpu-limit=10"], claim).stdout;
        String::from_utf8_lossy(&verdict).contains("Proof found!")
    })
}

/// For steps in arithmetic, which E cannot read.
fn is_derived_by_cvc5(claim: &str) -> bool {
    let mut command = Command::new("cvc5");
    command.args(["--lang", "tptp", "--full-saturate-quant", "--tlimit", "10000"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(claim.as_bytes()).unwrap();
    let verdict = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    verdict.contains("status Theorem") || verdict.contains("status Unsatisfiable")
}

/// The characters outside quotes, each with its offset and its depth in brackets.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut quote, mut is_escaped, mut depth) = (None, false, 0_usize);
    text.char_indices().filter_map(move |(offset, c)| {
        match (quote, c) {
            _ if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) => {}
            (None, '\'' | '"') => quote = Some(c),
            (None, '(' | '[') => depth += 1,
            (None, ')' | ']') => depth = depth.saturating_sub(1),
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
    let starts = unquoted(clause)
        .filter(|&(at, c, _)| c.is_ascii_uppercase() && !clause[..at].ends_with(is_word));
    let word = |(at, _, _)| clause[at..].split(|c| !is_word(c)).next().unwrap();
    let variables: Vec<_> = starts.map(word).collect::<BTreeSet<_>>().into_iter().collect();
    if variables.is_empty() {
        clause.into()
    } else {
        format!("! [{}] : ({clause})", variables.join(","))
    }
}

/// GDV recurses on a derivation.
const MAX_DEPTH: usize = 25;

struct Line<'a> {
    language: &'a str,
    name: &'a str,
    role: &'a str,
    formula: &'a str,
    source: &'a str,
    /// Of an inference, with its status first.
    details: Vec<&'a str>,
    parents: Vec<&'a str>,
}

impl<'a> Line<'a> {
    /// `None` for a declaration.
    fn new(text: &'a str) -> Option<Self> {
        let [name, role, formula, source] = arguments(text)[..] else { return None };
        let (mut details, mut parents) = (Vec::new(), Vec::new());
        if let (true, &[_, listed, cited]) =
            (source.starts_with("inference("), &arguments(source)[..])
        {
            let without_bindings = |it: &'a str| {
                &it[..unquoted(it).find(|it| it.1 == ':').map_or(it.len(), |it| it.0)]
            };
            details = arguments(listed);
            parents = arguments(cited).into_iter().map(without_bindings).collect();
        }
        Some(Self { language: &text[..3], name, role, formula, source, details, parents })
    }

    fn has_status(&self, status: &str) -> bool {
        self.details.first().is_some_and(|it| arguments(it) == [status])
    }

    fn new_symbols(&self) -> Vec<&'a str> {
        let listed = self.source.split_once("new_symbols(").map(|(_, rest)| rest);
        listed.map_or(Vec::new(), |rest| arguments(&rest[..=rest.find(']').unwrap()]))
    }

    fn closed(&self) -> String {
        if self.language == "cnf" { universal_closure(self.formula) } else { self.formula.into() }
    }
}

fn statements(proof: &str) -> impl Iterator<Item = &str> {
    proof.lines().filter(|line| !line.starts_with('%'))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
}

/// Without white space and comments.
fn squeezed(text: &str) -> String {
    let blocks = text.split("/*").map(|part| part.split_once("*/").map_or(part, |it| it.1));
    let code = |line| {
        let end = unquoted(line).find(|it| it.1 == '%').map_or(line.len(), |it| it.0);
        line[..end].split_whitespace().collect::<String>()
    };
    blocks.collect::<String>().lines().map(code).collect()
}

/// The first of GDV's structural rules that the proof breaks.
fn broken_rule(proof: &str) -> Result<(), String> {
    let lines: Vec<_> = statements(proof).filter_map(Line::new).collect();
    let (mut earlier, mut introduced) = (HashMap::<_, (&Line, usize)>::new(), BTreeSet::new());
    let mut files = HashMap::new();
    for line in &lines {
        let require =
            |holds: bool, rule| holds.then_some(()).ok_or(format!("{}: {rule}", line.name));
        let parents: Option<Vec<_>> =
            line.parents.iter().map(|it| earlier.get(it).copied()).collect();
        require(parents.is_some(), "parents come first")?;
        let (parents, depths): (Vec<&Line>, Vec<usize>) = parents.unwrap().into_iter().unzip();
        let (depth, new) = (1 + depths.into_iter().max().unwrap_or(0), line.new_symbols());
        require(depth <= MAX_DEPTH, "a derivation is shallow")?;
        require(earlier.insert(line.name, (line, depth)).is_none(), "names are unique")?;
        require(new.iter().all(|&it| introduced.insert(it)), "a symbol is new only once")?;
        let has_conjecture = parents.iter().any(|parent| parent.role == "conjecture");
        require(
            !has_conjecture || line.role.ends_with("conjecture"),
            "a conjecture is not assumed",
        )?;

        if line.source.starts_with("file(") {
            let [path, name] = arguments(line.source)[..] else { unreachable!() };
            let read =
                || squeezed(&String::from_utf8_lossy(&fs::read(path.trim_matches('\'')).unwrap()));
            let (text, formula) = (files.entry(path).or_insert_with(read), squeezed(line.formula));
            let opening = squeezed(&format!("{}({name},", line.language));
            let mut stated = text.split(&opening).skip(1).filter_map(|it| it.split_once(','));
            require(stated.any(|it| it.1.starts_with(&formula)), "a leaf is a copy")?;
        } else if line.has_status("cth") {
            let is_negation = line.role == "negated_conjecture" && parents.len() == 1;
            require(is_negation && has_conjecture, "`cth` negates a conjecture")?;
        } else if line.has_status("esa") {
            require(parents.len() == 1 && new.len() == 1, "`esa` has one parent and one symbol")?;
            let variable = arguments(line.details[2])[0];
            let binders = parents[0].formula.split('[').skip(1).filter_map(|it| it.split_once(']'));
            let bindings = binders.flat_map(|it| words(it.0)).filter(|&it| it == variable);
            require(bindings.count() == 1, "a Skolemised variable is bound once")?;
        } else if line.source.starts_with("introduced(definition") {
            let body = line.formula.split_once("] :").filter(|it| !it.0.contains(new[0]));
            let head = words(body.map_or(line.formula, |it| it.1)).find(|it| !it.is_empty());
            require(
                line.role == "definition" && head == Some(new[0]),
                "a definition has its head",
            )?;
        } else {
            let is_tautology = line.source.starts_with("introduced(tautology");
            require(is_tautology || line.has_status("thm"), "its source is known")?;
        }
    }
    lines.last().filter(|it| it.formula == "$false").map(|_| ()).ok_or("it ends in `$false`".into())
}

/// For each step that a prover can confirm: its name, and that claim.
fn obligations(proof: &str) -> Vec<(&str, String)> {
    let declarations: String = statements(proof).filter(|it| Line::new(it).is_none()).collect();
    let language = if proof.contains("\ntff(") { "tff" } else { "fof" };
    let (mut formulas, mut definitions, mut found) = (HashMap::new(), Vec::new(), Vec::new());
    for line in statements(proof).filter_map(Line::new) {
        formulas.insert(line.name, line.closed());
        let stated = |name: &&str| formulas[name].clone();
        let parents: BTreeSet<_> = line.parents.iter().chain(&definitions).map(stated).collect();
        let mut claim = |premises: Vec<String>, conclusion: &str| {
            let axiom = |premise| format!("{language}(premise,axiom,{premise}).\n");
            let premises: String = premises.into_iter().map(axiom).collect();
            let goal = format!("{language}(goal,conjecture,{conclusion}).\n");
            found.push((line.name, format!("{declarations}{premises}{goal}")));
        };
        if line.has_status("thm") {
            claim(parents.into_iter().collect(), &line.closed());
        } else if line.has_status("esa") {
            claim(vec![line.closed()], &stated(&line.parents[0]));
        } else if line.has_status("cth") {
            claim(Vec::new(), &format!("({}) <=> ~ ({})", line.closed(), stated(&line.parents[0])));
        } else if line.source.starts_with("introduced(definition,[new_symbols(definition,[sF") {
            definitions.push(line.name);
        }
    }
    found
}

/// Each problem that a short search proves, with all that it prints.
fn proofs() -> impl Iterator<Item = (PathBuf, String)> {
    problems().into_iter().filter_map(|problem| {
        let limits = ["--guidance", "off", "--cores", "1", "--step-limit", "5000"];
        let run = Command::new(LAZYCOP).args(limits).arg(&problem).output().unwrap();
        assert!(matches!(run.status.code(), Some(0..=2)), "{problem:?}: {run:?}");
        let proof = String::from_utf8(run.stdout).unwrap();
        proof.contains("% SZS output end Proof").then_some((problem, proof))
    })
}

#[test]
fn proofs_keep_the_structural_rules() {
    let (mut count, mut failures) = (0, Vec::new());
    for (problem, proof) in proofs() {
        count += 1;
        let failure = broken_rule(&proof).err();
        failures.extend(failure.map(|rule| format!("{}: {rule}", problem.display())));
    }
    println!("{count} proofs");
    assert!(count > 20 && failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs eprover and cvc5"]
fn eprover_derives_every_step() {
    let saved = tempfile::NamedTempFile::new().unwrap();
    let (mut steps, mut failures) = (0, Vec::new());
    for (problem, proof) in proofs() {
        let mut fail = |what: &str| failures.push(format!("{}: {what}", problem.display()));
        fs::write(&saved, &proof).unwrap();
        let check = Command::new(LAZYCOP).arg("check").arg(&problem).arg(saved.path()).output();
        if !check.unwrap().status.success() {
            fail("`lazycop check` rejects the proof");
        }
        // E knows no `$distinct`.
        for (name, claim) in
            obligations(&proof).into_iter().filter(|it| !it.1.contains("$distinct"))
        {
            steps += 1;
            if !(is_derived(&claim) || proof.contains("farkas(") && is_derived_by_cvc5(&claim)) {
                fail(&format!("E cannot derive {name}"));
            }
        }
    }
    println!("{steps} steps");
    assert!(steps > 100 && failures.is_empty(), "{}", failures.join("\n"));
}
