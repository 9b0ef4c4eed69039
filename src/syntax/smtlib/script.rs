//! A script's commands. Those that declare or assert take effect here, and the rest are handed on.

use std::mem;
use std::rc::Rc;

use super::Read;
use super::context::{Context, Function, Mark};
use super::datatypes::{Declared, symbols};
use super::names::spelling;
use super::sexp::{Kind, Parser, Sexp};
use super::sorts::{Definition, SortSymbol};
use super::terms::Elaborator;
use crate::logic::stack::with_room;
use crate::logic::{Assertion, Head, Interpretation, Numbers, SortKind, Source, Status};
use crate::syntax::read::{InputError, MAX_BYTES, too_large};

/// Those that lazycop meets whatever their value, with the value that `get-option` gives.
const OPTIONS: [(&str, &str); 10] = [
    (":produce-models", "true"),
    (":produce-unsat-cores", "true"),
    (":produce-unsat-assumptions", "true"),
    (":produce-assignments", "true"),
    (":incremental", "true"),
    (":random-seed", "0"),
    (":verbosity", "0"),
    (":diagnostic-output-channel", "\"stderr\""),
    (":interactive-mode", "false"),
    (":produce-assertions", "false"),
];

/// Those that lazycop meets only at this value.
const FIXED_OPTIONS: [(&str, &str); 4] = [
    (":global-declarations", "false"),
    (":produce-proofs", "false"),
    (":regular-output-channel", "\"stdout\""),
    (":reproducible-resource-limit", "0"),
];

/// What is left to do about a command.
pub enum Command {
    /// The assertions or the declarations have changed, so the last verdict no longer holds.
    Changed,
    Done,
    Respond(String),
    /// The assumptions follow the assertions.
    CheckSat(Box<Source>),
    /// One that cannot be read harms nothing.
    Query(Result<Query, InputError>),
    Exit,
}

pub enum Query {
    Info(String),
    Model,
    /// How each term is written, and a source that has the terms in place of assertions.
    Values(Vec<String>, Box<Source>),
    UnsatCore,
    UnsatAssumptions,
}

pub struct Script {
    decoder: encoding_rs::Decoder,
    parser: Parser,
    pub(super) state: State,
}

pub(super) struct State {
    pub context: Context,
    /// Each with how many levels begin there.
    levels: Vec<(Mark, usize)>,
    /// Of the last check, as they were written.
    assumptions: Vec<String>,
    prints_success: bool,
}

/// What the script's first `check-sat` asks about, or all of its assertions if it has none.
pub fn read_source(name: &str, bytes: &[u8]) -> Result<Source, InputError> {
    with_room(|| {
        let mut script = Script::new(name);
        script.feed(bytes, true)?;
        let mut is_empty = true;
        loop {
            match script.next_command()? {
                Some(Command::CheckSat(source)) => return Ok(*source),
                None if is_empty => return Err(InputError::in_file(name, "the problem is empty")),
                None | Some(Command::Exit) => {
                    return script.state.finish().map_err(|it| InputError::in_file(name, it));
                }
                Some(_) => is_empty = false,
            }
        }
    })
}

impl Script {
    pub fn new(name: &str) -> Self {
        let (decoder, parser) = (encoding_rs::UTF_8.new_decoder(), Parser::default());
        Self { decoder, parser, state: State::new(name) }
    }

    /// Adds to the text. `is_last` says that no more will come.
    pub fn feed(&mut self, bytes: &[u8], is_last: bool) -> Result<(), InputError> {
        let text = &mut self.parser.text;
        if text.len() + bytes.len() > MAX_BYTES {
            return Err(InputError::in_file(&self.state.context.source.file, too_large()));
        }
        text.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).expect("the size is small"));
        _ = self.decoder.decode_to_string(bytes, text, is_last);
        self.parser.is_whole = is_last;
        Ok(())
    }

    pub fn is_whole(&self) -> bool {
        self.parser.is_whole
    }

    /// `None` if the text so far holds no further command. After an error the script is of no use.
    pub fn next_command(&mut self) -> Result<Option<Command>, InputError> {
        let (file, is_ready) = (self.state.context.source.file.clone(), self.parser.advance());
        let locate = |fault: Box<super::Fault>| {
            InputError::at(fault.status, &file, &self.parser.text, fault.offset, &fault.cause)
        };
        if !is_ready.map_err(locate)? {
            return Ok(None);
        }
        let command = self.parser.command();
        let items = command.items();
        let (name, arguments) =
            items.split_first().ok_or_else(|| locate(command.expected("a command")))?;
        Ok(Some(match self.state.query(name.text(), arguments).transpose() {
            Some(query) => Command::Query(query.map_err(locate)),
            None => self.state.execute(command, name.text(), arguments).map_err(locate)?,
        }))
    }

    pub fn prints_success(&self) -> bool {
        self.state.prints_success
    }

    pub fn levels(&self) -> usize {
        self.state.levels.iter().map(|level| level.1).sum()
    }

    /// The names of those that have one, among these assertions of the last check.
    pub fn labels(&self, places: impl Iterator<Item = usize>) -> Vec<&str> {
        places.filter_map(|place| self.state.context.labels.get(place)?.as_deref()).collect()
    }

    /// The assumptions among these assertions of the last check.
    pub fn assumptions(&self, places: impl Iterator<Item = usize>) -> Vec<&str> {
        let places = places.filter_map(|it| it.checked_sub(self.state.context.labels.len()));
        places.map(|place| &*self.state.assumptions[place]).collect()
    }
}

impl State {
    fn new(name: &str) -> Self {
        let (levels, assumptions) = Default::default();
        Self { context: Context::new(name), levels, assumptions, prints_success: false }
    }

    fn execute(&mut self, command: Sexp, name: &str, arguments: &[Sexp]) -> Read<Command> {
        let unsupported = || Command::Respond("unsupported".into());
        Ok(match (name, arguments) {
            ("check-sat", []) => self.check(command, &[])?,
            ("check-sat-assuming", [assumptions]) => self.check(command, &assumptions.list()?)?,
            ("set-info", [keyword, ..]) if keyword.kind() == Kind::Keyword => Command::Done,
            ("set-logic", [logic]) => {
                let logic = logic.symbol()?;
                let has_only_reals = ["LRA", "NRA", "RDL"].iter().any(|it| logic.contains(it));
                self.context.numerals =
                    if has_only_reals { Numbers::Reals } else { Numbers::Integers };
                Command::Done
            }
            ("set-option", [keyword, value]) => match (keyword.text(), value.text()) {
                (":print-success", "true" | "false") => {
                    self.prints_success = value.text() == "true";
                    Command::Done
                }
                (":print-success", _) => return Err(value.expected("`true` or `false`")),
                option if FIXED_OPTIONS.contains(&option) => Command::Done,
                (keyword, _) if OPTIONS.iter().any(|it| it.0 == keyword) => Command::Done,
                _ => unsupported(),
            },
            ("get-option", [keyword]) if keyword.text() == ":print-success" => {
                Command::Respond(self.prints_success.to_string())
            }
            ("get-option", [keyword]) => {
                let option = OPTIONS.iter().chain(&FIXED_OPTIONS).find(|it| it.0 == keyword.text());
                option.map_or_else(unsupported, |option| Command::Respond(option.1.into()))
            }
            ("get-assertions" | "get-proof", []) => unsupported(),
            ("echo", [text]) if text.kind() == Kind::Text => Command::Respond(text.text().into()),
            ("exit", []) => Command::Exit,
            _ => self.change(command, name, arguments).map(|()| Command::Changed)?,
        })
    }

    fn change(&mut self, command: Sexp, name: &str, arguments: &[Sexp]) -> Read<()> {
        let context = &mut self.context;
        let count =
            |written: &[Sexp], default| written.first().map_or(Ok(default), |it| it.count());
        match (name, arguments) {
            ("assert", &[term]) => {
                let formula = Elaborator::new(context).formula(term)?;
                let items = term.items();
                let is_annotated = items.first().is_some_and(|it| it.text() == "!");
                let label = items.windows(2).find(|it| is_annotated && it[0].text() == ":named");
                context.assert(formula, label.map(|pair| pair[1].symbol()).transpose()?);
            }
            ("declare-const", &[name, sort]) => {
                let sort = context.sort(sort)?;
                context.declare(name, &[], sort)?;
            }
            ("declare-fun", &[name, arguments, result]) => {
                let arguments = arguments.list()?.into_iter().map(|it| context.sort(it));
                let (arguments, result) =
                    (arguments.collect::<Read<Vec<_>>>()?, context.sort(result)?);
                context.declare(name, &arguments, result)?;
            }
            ("define-const", &[name, sort, body]) => {
                let (sort, value) = (context.sort(sort)?, Elaborator::new(context).term(body)?);
                let value = context.convert(body, value, sort)?;
                context.add_function(name, Function::Defined([].into(), value))?;
            }
            ("define-fun", &[name, parameters, result, body]) => {
                let (parameters, body) =
                    Elaborator::new(context).definition([parameters, result, body])?;
                context.add_function(name, Function::Defined(parameters.into(), body))?;
            }
            ("define-fun-rec", &[name, parameters, result, body]) => {
                self.define_recursively(&[[name, parameters, result, body]])?;
            }
            ("define-funs-rec", &[heads, bodies])
                if heads.list()?.len() == bodies.list()?.len() =>
            {
                let pairs = heads.items().into_iter().zip(bodies.items());
                let group = pairs.map(|(head, body)| match head.items()[..] {
                    [name, parameters, result] => Ok([name, parameters, result, body]),
                    _ => Err(head.expected("a name, parameters and a sort")),
                });
                self.define_recursively(&group.collect::<Read<Vec<_>>>()?)?;
            }
            ("declare-sort", &[name] | &[name, _]) => {
                let (arity, definition) = (count(&arguments[1..], 0)?, Definition::Free);
                context.add_sort_symbol(name, SortSymbol { arity, definition })?;
            }
            ("define-sort", &[name, parameters, sort]) => {
                let parameters = symbols(parameters)?;
                let definition =
                    Definition::Alias(Rc::new(context.pattern(sort, &parameters, 0)?));
                context
                    .add_sort_symbol(name, SortSymbol { arity: parameters.len(), definition })?;
            }
            ("declare-datatype", &[name, body]) => {
                context.declare_datatypes(&[Declared::new(name, body)?])?
            }
            ("declare-datatypes", &[heads, bodies]) => {
                context.declare_datatypes(&Declared::all(heads, bodies)?)?
            }
            ("push", [] | [_]) => self.levels.push((context.mark(), count(arguments, 1)?)),
            ("pop", [] | [_]) => self.pop(command, count(arguments, 1)?)?,
            ("reset" | "reset-assertions", []) => {
                let old = mem::replace(self, Self::new(&self.context.source.file));
                // A client that waits for `success` would otherwise wait for ever.
                self.prints_success = old.prints_success;
                if name == "reset-assertions" {
                    self.context.numerals = old.context.numerals;
                }
            }
            _ => {
                let cause = format!("{command} is no command, or has the wrong arguments");
                return Err(command.fault(Status::SyntaxError, cause));
            }
        }
        Ok(())
    }

    /// The standard reads each as a declaration and an axiom.
    fn define_recursively(&mut self, group: &[[Sexp; 4]]) -> Read<()> {
        let (context, mut declared) = (&mut self.context, Vec::new());
        for &[name, parameters, result, _] in group {
            let sort = |parameter: Sexp| context.sort(parameter.pair("a name and a sort")?[1]);
            let arguments = parameters.list()?.into_iter().map(sort).collect::<Read<Vec<_>>>()?;
            let result = context.sort(result)?;
            declared.push(context.declare(name, &arguments, result)?);
        }
        for (symbol, &[_, parameters, result, body]) in declared.into_iter().zip(group) {
            let (bound, body) = Elaborator::new(context).definition([parameters, result, body])?;
            let call = context.apply(symbol, &bound);
            let equation = context.formula(Head::Equal, &[call, body]);
            let axiom = context.quantify(Head::ForAll, bound, equation);
            context.assert(axiom, None);
        }
        Ok(())
    }

    fn pop(&mut self, command: Sexp, mut count: usize) -> Read<()> {
        while count > 0 {
            let too_many =
                || command.fault(Status::InputError, "more levels are popped than pushed");
            let (mark, levels) = self.levels.pop().ok_or_else(too_many)?;
            self.levels.extend((levels > count).then(|| (mark.clone(), levels - count)));
            self.context.undo_to(mark);
            count = count.saturating_sub(levels);
        }
        Ok(())
    }

    fn check(&mut self, command: Sexp, assumptions: &[Sexp]) -> Read<Command> {
        let mut elaborator = Elaborator::new(&mut self.context);
        let formulas =
            assumptions.iter().map(|&it| elaborator.formula(it)).collect::<Read<Vec<_>>>()?;
        self.assumptions = assumptions.iter().map(|it| it.text().into()).collect();
        let mut source = self.finish().map_err(|cause| command.ill_typed(cause))?;
        for expression in formulas {
            let name = (source.assertions.len() + 1).to_string();
            source.assertions.push(Assertion { name, expression });
        }
        Ok(Command::CheckSat(Box::new(source)))
    }

    fn finish(&mut self) -> Result<Source, &'static str> {
        let signature = &mut self.context.source.signature;
        let has_datatypes =
            signature.sorts().any(|it| signature.sort_kind(it) == SortKind::Datatype);
        if has_datatypes && Interpretation::with_values(signature).is_none() {
            return Err("a datatype has no finite value");
        }
        signature.complete();
        Ok(self.context.source.clone())
    }

    /// `None` if the command is no query.
    fn query(&mut self, name: &str, arguments: &[Sexp]) -> Read<Option<Query>> {
        Ok(Some(match (name, arguments) {
            ("get-info", [keyword]) => Query::Info(keyword.text().into()),
            ("get-model", []) => Query::Model,
            ("get-unsat-core", []) => Query::UnsatCore,
            ("get-unsat-assumptions", []) => Query::UnsatAssumptions,
            ("get-value", [terms]) => {
                let mark = self.context.mark();
                let query = self.values(*terms);
                self.context.undo_to(mark);
                query?
            }
            ("get-assignment", []) => self.assignment(),
            _ => return Ok(None),
        }))
    }

    fn values(&mut self, terms: Sexp) -> Read<Query> {
        let (context, mut assertions) = (&mut self.context, Vec::new());
        let known = (context.instances.len(), context.labels.len());
        for term in terms.list()? {
            let expression = Elaborator::new(context).term(term)?;
            if known != (context.instances.len(), context.labels.len()) {
                return Err(
                    term.ill_typed(format_args!("{term} uses what the model does not have"))
                );
            }
            assertions.push(Assertion { name: String::new(), expression });
        }
        let mut source = Box::new(context.source.clone());
        source.assertions = assertions;
        Ok(Query::Values(terms.items().iter().map(|it| it.text().into()).collect(), source))
    }

    fn assignment(&self) -> Query {
        let (mut source, mut names) = (Box::new(self.context.source.clone()), Vec::new());
        source.assertions.clear();
        for (name, function) in &self.context.functions {
            if let Function::Label(expression) = *function
                && source[expression].result.is_none()
            {
                names.push(spelling(name).into());
                source.assertions.push(Assertion { name: String::new(), expression });
            }
        }
        Query::Values(names, source)
    }
}
