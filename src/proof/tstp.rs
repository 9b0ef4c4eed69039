//! Derivations and clause sets as TSTP text, one formula to a line.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use fnv::FnvHashSet;

use super::labels;
use super::names::Supply;
use crate::clausify::Clausification;
use crate::input::canonical;
use crate::logic::{
    Atom, Derivation, Formula, Inference, Literal, Meaning, Print, Problem, Role, Signature, Sort,
    SortKind, Statement, Step, Symbol, Term,
};
use crate::stack::with_room;

/// The clause form of a problem, as a problem in TPTP syntax.
pub fn clause_form<'a>(
    problem: &'a Problem,
    clausification: &'a Clausification,
) -> impl Display + 'a {
    let (signature, clauses) =
        (&clausification.clause_set.signature, &clausification.clause_set.clauses);
    let print = move |out: &mut Formatter| {
        let mut names = Supply::avoiding("c", problem.formulas.iter().map(|input| &*input.name));
        let mut vocabulary = Vocabulary::new(signature);
        clauses.iter().for_each(|clause| vocabulary.add_clause(&clause.literals));
        vocabulary.declare_with_meanings(&mut names, out)?;
        if clauses.is_empty() || problem.has_unknown_subrole {
            // A blank file is no problem, and what a subrole left unstated is still unstated.
            let subrole = if problem.has_unknown_subrole { "-incomplete" } else { "" };
            writeln!(out, "cnf({}, axiom{subrole}, $true).", names.fresh())?;
        }
        for clause in clauses {
            let role = if clause.from_goal { "negated_conjecture" } else { "axiom" };
            open_clause(&names.fresh(), role, &clause.literals, signature, out)?;
            out.write_str(").\n")?;
        }
        Ok(())
    };
    fmt::from_fn(move |out| with_room(|| print(out)))
}

/// A derivation, with all that it takes to print it.
#[derive(Clone, Debug)]
pub struct Listing {
    signature: Signature,
    steps: Vec<Step>,
    /// For each of the first steps, the input formula that it states.
    leaves: Vec<Leaf>,
    /// Avoids the names of all the problem's formulas, since other checkers look leaves up by name.
    names: Supply,
}

#[derive(Clone, Debug)]
struct Leaf {
    name: String,
    role: Role,
    file: Arc<str>,
}

impl Listing {
    pub fn new(problem: &Problem, signature: Signature, derivation: Derivation) -> Self {
        let leaves = derivation.steps.iter().map_while(|step| {
            let Inference::Input(index) = step.inference else { return None };
            let input = &problem.formulas[index];
            Some(Leaf { name: input.name.clone(), role: input.role, file: input.file.clone() })
        });
        let names = Supply::avoiding("s", problem.formulas.iter().map(|input| &*input.name));
        Self { signature, leaves: leaves.collect(), steps: derivation.steps, names }
    }

    pub fn uses_conjecture(&self) -> bool {
        self.leaves.iter().any(|leaf| leaf.role.is_to_be_proved())
    }

    pub fn outline(&self) -> impl Iterator<Item = (String, &str, &[usize])> {
        self.steps.iter().enumerate().map(|(index, step)| {
            let name = self.leaves.get(index).map(|leaf| &*leaf.name);
            let caption = name.unwrap_or_else(|| labels::rule(&step.inference));
            (text_of(&step.statement, &self.signature), caption, &step.parents[..])
        })
    }

    pub fn all(&self) -> impl Display + '_ {
        fmt::from_fn(|out| with_room(|| self.print_all(out)))
    }

    /// The formulas that the user wrote, with as much as it takes to give them their meaning.
    pub fn inputs(&self) -> impl Display + '_ {
        fmt::from_fn(move |out| with_room(|| self.print_core(out)))
    }

    fn vocabulary(&self, steps: &[Step]) -> Vocabulary<'_> {
        let mut vocabulary = Vocabulary::new(&self.signature);
        steps.iter().for_each(|step| vocabulary.add_statement(&step.statement));
        vocabulary
    }

    fn print_all(&self, out: &mut Formatter) -> fmt::Result {
        let mut supply = self.names.clone();
        self.vocabulary(&self.steps).declare(false, &mut supply, out)?;
        self.print(&self.steps, &mut supply, out)
    }

    fn print_core(&self, out: &mut Formatter) -> fmt::Result {
        let (leaves, mut supply) = (&self.steps[..self.leaves.len()], self.names.clone());
        let (of_core, of_proof) = (self.vocabulary(leaves), self.vocabulary(&self.steps));
        let is_object = |&it: &Symbol| self.signature.meaning(it) == Meaning::DistinctObject;
        let objects: Vec<_> = of_proof.symbols.iter().copied().filter(is_object).collect();
        let is_shown = |object| of_core.symbols.contains(object);
        let unshown: Vec<_> = objects.windows(2).filter(|it| !it.iter().all(is_shown)).collect();

        // A datatype may matter through an instance, although no input formula mentions it.
        let sorts = of_core.sorts.union(&of_proof.sorts).copied().collect();
        Vocabulary { sorts, ..of_core }.declare_with_meanings(&mut supply, out)?;
        self.print(leaves, &mut supply, out)?;
        for pair in unshown {
            let [left, right] = [0, 1].map(|side| &self.signature[pair[side]].name);
            let source = "introduced(tautology,[distinct_objects],[])";
            writeln!(out, "fof({}, axiom, {left} != {right}, {source}).", supply.fresh())?;
        }
        Ok(())
    }

    fn print(&self, steps: &[Step], supply: &mut Supply, out: &mut Formatter) -> fmt::Result {
        // A problem may repeat a name, but a derivation may not.
        let mut taken = FnvHashSet::default();
        let mut names = Vec::with_capacity(steps.len());
        for (index, step) in steps.iter().enumerate() {
            let leaf = self.leaves.get(index);
            names.push(match leaf {
                Some(leaf) if taken.insert(canonical(&leaf.name)) => leaf.name.clone(),
                _ => supply.fresh(),
            });
            let role = leaf.map_or_else(|| labels::role(&step.inference), |leaf| leaf.role);
            let role = labels::role_name(role);
            open_statement(&names[index], role, &step.statement, &self.signature, out)?;
            match leaf {
                Some(leaf) => leaf_source(leaf, out)?,
                None => self.step_source(step, &names, out)?,
            }
            out.write_str(").\n")?;
        }
        Ok(())
    }

    fn step_source(&self, step: &Step, names: &[String], out: &mut Formatter) -> fmt::Result {
        let (signature, rule) = (&self.signature, labels::rule(&step.inference));
        match step.inference {
            Inference::Tautology => return write!(out, ", introduced({rule},[],[])"),
            Inference::Axiom => {
                let symbols = self.vocabulary(std::slice::from_ref(step)).symbols;
                let is_object = |&it: &Symbol| signature.meaning(it) == Meaning::DistinctObject;
                let theory =
                    if symbols.iter().all(is_object) { "distinct_objects" } else { "datatypes" };
                return write!(out, ", introduced({rule},[{theory}],[])");
            }
            Inference::Define(predicate) => {
                let name = &signature[predicate].name;
                return write!(out, ", introduced({rule},[new_symbols(definition,[{name}])],[])");
            }
            _ => {}
        }
        write!(out, ", inference({rule},[status({})", labels::status(&step.inference))?;
        if let Inference::Skolemize(variable, term @ Term::Application(head, _)) = &step.inference {
            let (name, term) = (&signature[*head].name, term.display(signature));
            write!(out, ",new_symbols(skolem,[{name}]),skolemize({variable},{term})")?;
        }
        let parents: Vec<_> = step.parents.iter().map(|&parent| &*names[parent]).collect();
        write!(out, "],[{}])", parents.join(","))
    }
}

/// CoqHammer allows no space before the name. Sledgehammer knows no escapes, and starts a comment
/// at any `%`.
fn leaf_source(leaf: &Leaf, out: &mut Formatter) -> fmt::Result {
    let is_awkward = |c| !matches!(c, ' '..='~') || matches!(c, '\'' | '%' | '\\');
    write!(out, ", file('{}',{})", leaf.file.replace(is_awkward, "_"), leaf.name)
}

pub fn text_of(statement: &Statement, signature: &Signature) -> String {
    match statement {
        Statement::Formula(formula) => formula.display(signature).to_string(),
        Statement::Clause(literals) => literals.display(signature).to_string(),
    }
}

/// Writes an annotated formula up to the end of its statement.
fn open_statement(
    name: &str,
    role: &str,
    statement: &Statement,
    signature: &Signature,
    out: &mut Formatter,
) -> fmt::Result {
    match statement {
        Statement::Clause(literals) => open_clause(name, role, literals, signature, out),
        Statement::Formula(formula) => {
            let language = if signature.is_typed() { "tff" } else { "fof" };
            write!(out, "{language}({name}, {role}, {}", formula.display(signature))
        }
    }
}

fn open_clause(
    name: &str,
    role: &str,
    literals: &[Literal],
    signature: &Signature,
    out: &mut Formatter,
) -> fmt::Result {
    let clause = literals.display(signature);
    if !signature.is_typed() {
        return write!(out, "cnf({name}, {role}, {clause}");
    }
    let mut variables = BTreeSet::new();
    for literal in literals {
        literal.atom.for_each_variable(&mut |variable| _ = variables.insert(variable));
    }
    if variables.is_empty() {
        return write!(out, "tff({name}, {role}, {clause}");
    }
    let variables: Vec<_> = variables.iter().map(|v| v.display(signature).to_string()).collect();
    write!(out, "tff({name}, {role}, ! [{}] : ({clause})", variables.join(","))
}

/// The sorts and symbols that some formulas use.
struct Vocabulary<'a> {
    signature: &'a Signature,
    sorts: BTreeSet<Sort>,
    symbols: BTreeSet<Symbol>,
}

impl<'a> Vocabulary<'a> {
    fn new(signature: &'a Signature) -> Self {
        Self { signature, sorts: BTreeSet::new(), symbols: BTreeSet::new() }
    }

    /// Makes a problem of the formulas that follow: a datatype is declared as one, and whole.
    fn declare_with_meanings(mut self, names: &mut Supply, out: &mut Formatter) -> fmt::Result {
        let signature = self.signature;
        let mut unused: Vec<_> = signature.symbols_meaning(Meaning::Constructor).collect();
        loop {
            let is_due = |it: &mut Symbol| {
                signature[*it].result.is_some_and(|sort| self.sorts.contains(&sort))
            };
            let due: Vec<_> = unused.extract_if(.., is_due).collect();
            if due.is_empty() {
                break;
            }
            due.into_iter().for_each(|constructor| self.add_symbol(constructor));
        }
        self.declare(true, names, out)?;
        // `tff` takes a numeral for arithmetic, unless an untyped formula has made it a constant.
        for &symbol in &self.symbols {
            if signature.is_typed() && signature[symbol].is_numeral() {
                writeln!(out, "cnf({}, axiom, {1} = {1}).", names.fresh(), signature[symbol].name)?;
            }
        }
        Ok(())
    }

    /// Whatever involves only `$i` needs no declaration, unless it shares its name with one.
    fn declare(&self, has_subroles: bool, names: &mut Supply, out: &mut Formatter) -> fmt::Result {
        let signature = self.signature;
        let subrole = |sort: Sort| match signature.sort_kind(sort) {
            SortKind::Datatype if has_subroles => "-datatype",
            SortKind::Codatatype if has_subroles => "-codatatype",
            _ => "",
        };
        for &sort in self.sorts.iter().filter(|&&sort| sort != Sort::INDIVIDUAL) {
            let (subrole, name) = (subrole(sort), signature.sort_name(sort));
            writeln!(out, "tff({}, type{subrole}, {name}: $tType).", names.fresh())?;
        }
        let declarations = self.symbols.iter().map(|&symbol| &signature[symbol]);
        let typed = declarations.filter(|it| {
            it.meaning != Meaning::Distinct
                && it.arguments.iter().chain(&it.result).any(|&sort| sort != Sort::INDIVIDUAL)
        });
        let typed: FnvHashSet<_> = typed.map(|declaration| &declaration.name).collect();
        for &symbol in self.symbols.iter().filter(|&&it| typed.contains(&signature[it].name)) {
            let (declaration, stated) = (&signature[symbol], signature.type_of(symbol));
            write!(out, "tff({}, type", names.fresh())?;
            if has_subroles && declaration.meaning == Meaning::Constructor {
                write!(out, "{}_constructor", declaration.result.map_or("", subrole))?;
            }
            writeln!(out, ", {}: {stated}).", declaration.name)?;
        }
        Ok(())
    }

    fn add_statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Formula(formula) => self.add_formula(formula),
            Statement::Clause(literals) => self.add_clause(literals),
        }
    }

    fn add_clause(&mut self, literals: &[Literal]) {
        literals.iter().for_each(|literal| self.add_atom(&literal.atom));
    }

    fn add_formula(&mut self, formula: &Formula) {
        match formula {
            Formula::Atom(atom) => self.add_atom(atom),
            Formula::ForAll(variables, _) | Formula::Exists(variables, _) => {
                self.sorts.extend(variables.iter().map(|variable| variable.sort));
            }
            _ => {}
        }
        formula.operands().iter().for_each(|operand| self.add_formula(operand));
    }

    fn add_atom(&mut self, atom: &Atom) {
        atom.for_each_symbol(&mut |symbol| self.add_symbol(symbol));
        atom.for_each_variable(&mut |variable| _ = self.sorts.insert(variable.sort));
    }

    fn add_symbol(&mut self, symbol: Symbol) {
        let declaration = &self.signature[symbol];
        if self.symbols.insert(symbol) {
            self.sorts.extend(declaration.arguments.iter().chain(&declaration.result));
        }
    }
}
