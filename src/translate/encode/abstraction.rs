//! Splits a term into a closed function, which gets a symbol, and that one's arguments.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::logic::lambda::{Bank, Binder, Head, Term, Type};

/// The term is `(^ [X..] : body) @ arguments`.
pub struct Abstraction {
    pub body: Term,
    pub arguments: Vec<Term>,
}

impl Abstraction {
    /// Over the term's free variables.
    pub fn of_variables(bank: &mut Bank, term: Term) -> Self {
        let mut arguments = IndexSet::<_, FxBuildHasher>::default();
        let body = bank.map_variables(term, &mut |bank, index, ty, depth| {
            let (place, _) = arguments.insert_full(bank.variable(index as usize, ty));
            bank.variable(place + depth as usize, ty)
        });
        Self { body, arguments: arguments.into_iter().rev().collect() }
    }

    /// Over its greatest proper subterms that have no variable that it binds. A formula is no
    /// argument unless it is a variable, and neither is a constant that is applied.
    pub fn of_subterms(bank: &mut Bank, term: Term) -> Self {
        let mut parts = Parts::default();
        let body = parts.within(bank, term, 0);
        Self { body, arguments: parts.arguments.into_iter().rev().collect() }
    }

    /// Of a λ-term, over one function of its variables for each operand of its body.
    pub fn of_body(bank: &mut Bank, term: Term) -> Self {
        let (bound, body) = bank.strip(Binder::Lambda, term, usize::MAX);
        if !bank[body].may_mention(bound.len() as u32) || bank.operands(body).is_empty() {
            return Self::of_subterms(bank, term);
        }
        let (head, mut operands) = (bank[body].head, bank.operands(body).to_vec());
        let mut types = bound.clone();
        if let Head::Bind(_, ty) = head {
            types.push(ty);
        }
        let (variables, mut arguments) = (bank.variables(&types), Vec::new());
        for (at, operand) in operands.iter_mut().enumerate() {
            let is_function = (head, at) == (Head::Apply, 0);
            let (argument, applied_to) = match bank[*operand].head {
                Head::Variable(index, _) if is_function && index as usize >= types.len() => {
                    (bank.shift(*operand, -(types.len() as i32)), &[][..])
                }
                Head::Variable(..) | Head::Constant(..) if is_function => continue,
                _ => (bank.bind(Binder::Lambda, &types, *operand), &variables[..]),
            };
            let parameter = bank.variable(types.len() + arguments.len(), bank[argument].ty);
            *operand = bank.apply(parameter, applied_to);
            arguments.push(bank.normalize(argument));
        }
        arguments.reverse();
        let body = bank.add(head, &operands);
        Self { body: bank.bind(Binder::Lambda, &bound, body), arguments }
    }

    /// Over its operands. It is no binder.
    pub fn of_operands(bank: &mut Bank, term: Term) -> Self {
        let arguments = bank.operands(term).to_vec();
        let variables = bank.variables(&Vec::from_iter(arguments.iter().map(|&it| bank[it].ty)));
        Self { body: bank.add(bank[term].head, &variables), arguments }
    }

    pub fn types(&self, bank: &Bank) -> Vec<Type> {
        self.arguments.iter().map(|&it| bank[it].ty).collect()
    }
}

/// The types of a term's free variables, and the term under binders for just those.
pub fn close(bank: &mut Bank, term: Term) -> (Vec<Type>, Term) {
    let abstraction = Abstraction::of_variables(bank, term);
    (abstraction.types(bank), abstraction.body)
}

#[derive(Default)]
struct Parts {
    /// One for each occurrence, so that a term's instances have its shape. The first is innermost.
    arguments: Vec<Term>,
    done: FxHashMap<(Term, u32), Term>,
}

impl Parts {
    /// `depth` is the number of the whole term's binders around this part.
    fn within(&mut self, bank: &mut Bank, term: Term, depth: u32) -> Term {
        const LARGE: u32 = 64;
        if let Some(&image) = self.done.get(&(term, depth)) {
            return image;
        }
        let inner = depth + u32::from(matches!(bank[term].head, Head::Bind(..)));
        let mut is_function = bank[term].head == Head::Apply;
        let image = bank.map(term, |bank, operand| {
            let is_applied = std::mem::take(&mut is_function);
            let is_argument = match bank[operand].head {
                Head::Variable(index, _) => index >= inner,
                Head::Constant(..) if is_applied => false,
                _ if bank[operand].ty == Type::BOOLEAN => false,
                _ => !bank[operand].may_mention(inner),
            };
            if !is_argument {
                return self.within(bank, operand, inner);
            }
            self.arguments.push(bank.shift(operand, -(inner as i32)));
            bank.variable(self.arguments.len() - 1 + inner as usize, bank[operand].ty)
        });
        if bank[term].size > LARGE {
            self.done.insert((term, depth), image);
        }
        image
    }
}
