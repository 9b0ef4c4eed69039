//! Substitution and βη-reduction. Each pass visits a shared term once.

use rustc_hash::FxHashMap;

use super::{Bank, Binder, Head, Term, Type};
use crate::logic::stack::descend;

/// A normal form may be larger than any tower of exponents, so the search for one is bounded: by
/// this much work, beyond some for each term of the bank.
const WORK_TO_NORMALIZE: u64 = 1 << 20;
/// A bank of more terms reduces nothing.
const MAX_TERMS: usize = 1 << 25;
/// A smaller term is visited again rather than looked up.
const LEAST_SIZE_TO_REMEMBER: u32 = 16;

/// Gives the image of a free variable from its index at the top, its type, and the number of
/// binders above this occurrence.
type Image<'a, T = Term> = &'a mut dyn FnMut(&mut Bank, u32, Type, u32) -> T;

/// One substitution, which fails once the bank's work is past the limit.
struct Substitution<'a> {
    image: Image<'a, Option<Term>>,
    limit: u64,
    done: FxHashMap<(Term, u32), Term>,
}

impl Substitution<'_> {
    fn apply(bank: &mut Bank, term: Term, limit: u64, image: Image<Option<Term>>) -> Option<Term> {
        Substitution { image, limit, done: FxHashMap::default() }.under(bank, term, 0)
    }

    fn under(&mut self, bank: &mut Bank, term: Term, depth: u32) -> Option<Term> {
        let inner = match bank[term].head {
            _ if bank[term].scope <= depth => return Some(term),
            _ if bank.work > self.limit => return None,
            Head::Variable(index, ty) => return (self.image)(bank, index - depth, ty, depth),
            Head::Bind(..) => depth + 1,
            _ => depth,
        };
        let is_large = bank[term].size >= LEAST_SIZE_TO_REMEMBER;
        if is_large && let Some(&mapped) = self.done.get(&(term, depth)) {
            return Some(mapped);
        }
        let mapped = bank.try_map(term, |bank, it| self.under(bank, it, inner))?;
        if is_large {
            self.done.insert((term, depth), mapped);
        }
        Some(mapped)
    }
}

const UNLIMITED: &str = "it has no limit";

impl Bank {
    /// The term with an image in place of each free variable.
    pub fn map_variables(&mut self, term: Term, image: Image) -> Term {
        let image = &mut |bank: &mut _, index, ty, depth| Some(image(bank, index, ty, depth));
        Substitution::apply(self, term, u64::MAX, image).expect(UNLIMITED)
    }

    /// The same term under so many more binders, or fewer if it does not mention theirs.
    pub fn shift(&mut self, term: Term, binders: i32) -> Term {
        self.shift_within(term, binders, u64::MAX).expect(UNLIMITED)
    }

    fn shift_within(&mut self, term: Term, binders: i32, limit: u64) -> Option<Term> {
        if binders == 0 {
            return Some(term);
        }
        Substitution::apply(self, term, limit, &mut |bank, index, ty, depth| {
            let index = index.checked_add_signed(binders).expect("no variable loses its binder");
            Some(bank.add(Head::Variable(index + depth, ty), &[]))
        })
    }

    /// The body of some binders, with values for their variables, the outermost first.
    pub fn instantiate(&mut self, body: Term, values: &[Term]) -> Term {
        self.instantiate_within(body, values, u64::MAX).expect(UNLIMITED)
    }

    fn instantiate_within(&mut self, body: Term, values: &[Term], limit: u64) -> Option<Term> {
        let count = values.len() as u32;
        Substitution::apply(self, body, limit, &mut |bank, index, ty, depth| match index < count {
            true => bank.shift_within(values[(count - 1 - index) as usize], depth as i32, limit),
            false => Some(bank.add(Head::Variable(index - count + depth, ty), &[])),
        })
    }

    /// The term with values for its type variables.
    pub fn specialize(&mut self, term: Term, values: &[Type]) -> Term {
        self.specialize_with(term, values, &mut FxHashMap::default())
    }

    fn specialize_with(
        &mut self,
        term: Term,
        values: &[Type],
        done: &mut FxHashMap<Term, Term>,
    ) -> Term {
        if self[term].is_monomorphic {
            return term;
        } else if let Some(&instance) = done.get(&term) {
            return instance;
        }
        let mut head = self[term].head;
        if let Head::Variable(_, ty) | Head::Constant(_, ty) | Head::Bind(_, ty) = &mut head {
            *ty = self.types.substitute(*ty, values);
        }
        let mut operands = self.operands(term).to_vec();
        operands
            .iter_mut()
            .for_each(|it| *it = descend(|| self.specialize_with(*it, values, done)));
        let instance = self.add(head, &operands);
        done.insert(term, instance);
        instance
    }

    /// Replaces closed subterms by closed terms. `images` gains those of the other subterms.
    pub fn replace(&mut self, term: Term, images: &mut FxHashMap<Term, Term>) -> Term {
        images.get(&term).copied().unwrap_or_else(|| {
            let image = self.map(term, |bank, it| bank.replace(it, images));
            images.insert(term, image);
            image
        })
    }

    /// Its normal form, or else the term itself.
    pub fn normalize(&mut self, term: Term) -> Term {
        self.normal_form(term).unwrap_or(term)
    }

    /// Its βη-normal form, with projections carried out, unless that is out of reach.
    pub fn normal_form(&mut self, term: Term) -> Option<Term> {
        let limit = self.work + WORK_TO_NORMALIZE + 8 * u64::from(self[term].size.min(1 << 20));
        self.reduce(term, limit)
    }

    fn reduce(&mut self, term: Term, limit: u64) -> Option<Term> {
        if let Some(normal) = self[term].normal_form {
            return Some(normal);
        } else if self.work > limit || self.nodes.len() > MAX_TERMS {
            return None;
        }
        let rebuilt = self.try_map(term, |bank, it| bank.reduce(it, limit))?;
        let normal = match self.contract(rebuilt, limit) {
            Some(contracted) => descend(|| self.reduce(contracted, limit))?,
            None if self.work > limit => return None,
            None => rebuilt,
        };
        self.nodes[normal.index()].normal_form = Some(normal);
        Some(*self.nodes[term.index()].normal_form.insert(normal))
    }

    /// One step at the root, if there is one and it stays within the limit.
    fn contract(&mut self, term: Term, limit: u64) -> Option<Term> {
        let &first = self.operands(term).first()?;
        match (self[term].head, self[first].head) {
            (Head::Apply, Head::Bind(Binder::Lambda, _)) => {
                let arguments = self.operands(term)[1..].to_vec();
                let (bound, body) = self.strip(Binder::Lambda, first, arguments.len());
                let body = self.instantiate_within(body, &arguments[..bound.len()], limit)?;
                Some(self.apply(body, &arguments[bound.len()..]))
            }
            (Head::Bind(Binder::Lambda, ty), Head::Apply) => {
                let (&last, rest) = self.operands(first).split_last()?;
                let is_redex = self[last].head == Head::Variable(0, ty)
                    && !rest.iter().any(|&it| self[it].may_mention(1));
                let rest = is_redex.then(|| rest.to_vec())?;
                let function = self.apply(rest[0], &rest[1..]);
                self.shift_within(function, -1, limit)
            }
            (Head::Project(index), Head::Tuple) => Some(self.operands(first)[index as usize]),
            (head @ Head::Project(_), Head::Conditional) => {
                let &[condition, then, otherwise] = self.operands(first) else { return None };
                let [then, otherwise] = [then, otherwise].map(|it| self.add(head, &[it]));
                Some(self.add(Head::Conditional, &[condition, then, otherwise]))
            }
            _ => None,
        }
    }

    /// Of an equation between functions, the normal formula that says that they agree everywhere.
    pub fn pointwise(&mut self, equation: Term) -> Option<Term> {
        let (Head::Equal, &[left, right]) = (self[equation].head, self.operands(equation)) else {
            return None;
        };
        self.types.as_function(self[left].ty)?;
        let (domains, _) = self.types.uncurried(self[left].ty);
        let variables = self.variables(&domains);
        let values = [left, right].map(|side| {
            let side = self.shift(side, domains.len() as i32);
            self.apply(side, &variables)
        });
        let body = self.add(Head::Equal, &values);
        let formula = self.bind(Binder::ForAll, &domains, body);
        Some(self.normalize(formula))
    }
}
