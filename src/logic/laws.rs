//! What interpreted symbols mean, as formulas. The checker accepts these as axioms.
//!
//! Linear arithmetic needs none: the checker has rules for it. Its few laws here are for the
//! engines that take its symbols as uninterpreted.

use super::Operator::{self, *};
use super::{Atom, Formula, Meaning, Numbers, Rounding, Signature, Sort, Symbol, Term, Variable};

impl Signature {
    /// Adds every symbol that a law mentions, and those with which instances are built.
    pub fn complete(&mut self) {
        for numbers in Vec::from_iter(self.sorts().filter_map(|sort| self.numbers(sort))) {
            self.operator(Product, numbers);
            self.numeral(numbers, 0.into());
            if numbers == Numbers::Integers {
                self.operator(IntegralQuotient(Rounding::Euclidean), numbers);
            }
        }
        let mut next = 0;
        while next < self.symbols().len() {
            self.laws(Symbol(next as u32));
            next += 1;
        }
    }

    /// Each is closed. They add the symbols that they mention.
    pub fn laws(&mut self, symbol: Symbol) -> Vec<Formula> {
        let clauses = match self.meaning(symbol) {
            Meaning::Operator(operator) => {
                let sort = self[symbol].arguments[0];
                let numbers = self.numbers(sort).expect("an operand is a number");
                Arithmetic { signature: self.into(), numbers }.laws(operator, variables([sort; 3]))
            }
            Meaning::Store { read } => array_laws(symbol, read, &self[symbol].arguments),
            Meaning::Selector { constructor, field } => {
                let fields = general(&self[constructor].arguments);
                let whole = Term::Application(constructor, fields.clone());
                vec![vec![Formula::equal(apply(symbol, [&whole]), fields[field as usize].clone())]]
            }
            Meaning::Tester { constructor } => self.tester_laws(symbol, constructor),
            _ => Vec::new(),
        };
        clauses.into_iter().map(closed).collect()
    }

    /// The selector of each field, if it has them all.
    pub fn selectors(&self, constructor: Symbol) -> Option<Vec<Symbol>> {
        let selector =
            |field| self.symbols_meaning(Meaning::Selector { constructor, field }).next();
        (0..self[constructor].arguments.len() as u32).map(selector).collect()
    }

    fn tester_laws(&self, tester: Symbol, constructor: Symbol) -> Vec<Vec<Formula>> {
        let test = |term: &Term| Formula::Atom(Atom::Predicate(tester, [term.clone()].into()));
        let [x] = variables([self[tester].arguments[0]]);
        let made = Term::Application(constructor, general(&self[constructor].arguments));
        let rebuilt = self.selectors(constructor).map(|selectors| {
            let fields = selectors.into_iter().map(|selector| apply(selector, [&x]));
            vec![
                not(test(&x)),
                Formula::equal(x.clone(), Term::Application(constructor, fields.collect())),
            ]
        });
        let mut laws = Vec::from_iter([vec![test(&made)]].into_iter().chain(rebuilt));
        let mut siblings = self.constructors(self[tester].arguments[0]).peekable();
        // The first tester carries the law that one of them holds.
        if siblings.peek() == Some(&constructor)
            && let Some(testers) = siblings
                .map(|constructor| self.symbols_meaning(Meaning::Tester { constructor }).next())
                .collect::<Option<Vec<_>>>()
        {
            laws.push(
                testers
                    .iter()
                    .map(|&it| Formula::Atom(Atom::Predicate(it, [x.clone()].into())))
                    .collect(),
            );
        }
        laws
    }
}

/// McCarthy's two laws, and extensionality.
fn array_laws(store: Symbol, read: Symbol, sorts: &[Sort]) -> Vec<Vec<Formula>> {
    let [a, i, v, j, b] = &variables([sorts[0], sorts[1], sorts[2], sorts[1], sorts[0]]);
    let (stored, at) = (apply(store, [a, i, v]), |array, index| apply(read, [array, index]));
    let witness = vec![Variable { index: 3, sort: sorts[1] }];
    vec![
        vec![Formula::equal(at(&stored, i), v.clone())],
        vec![Formula::equal(i.clone(), j.clone()), Formula::equal(at(&stored, j), at(a, j))],
        vec![
            Formula::equal(a.clone(), b.clone()),
            Formula::Exists(witness, Box::new(Formula::unequal(at(a, j), at(b, j)))),
        ],
    ]
}

struct Arithmetic<'a> {
    signature: std::cell::RefCell<&'a mut Signature>,
    numbers: Numbers,
}

impl Arithmetic<'_> {
    fn laws(&self, operator: Operator, [x, y, z]: [Term; 3]) -> Vec<Vec<Formula>> {
        let (x, y, z, zero) = (&x, &y, &z, &self.numeral(0));
        let (less, at_most) = (|s, t| self.atom(Less, [s, t]), |s, t| self.atom(LessEq, [s, t]));
        let own = || self.term(operator, &[x, y][..operator.arity()]);
        let is = |term: Term| Formula::equal(own(), term);
        let is_whole = self.numbers == Numbers::Integers;
        match operator {
            Less => vec![
                vec![not(less(x, x))],
                vec![not(less(x, y)), not(less(y, z)), less(x, z)],
                vec![less(x, y), less(y, x), Formula::equal(x.clone(), y.clone())],
            ],
            LessEq => vec![vec![equivalent(at_most(x, y), not(less(y, x)))]],
            Greater => vec![vec![equivalent(self.atom(Greater, [x, y]), less(y, x))]],
            GreaterEq => vec![vec![equivalent(self.atom(GreaterEq, [x, y]), at_most(y, x))]],
            Sum => vec![
                vec![is(self.term(Sum, &[y, x]))],
                vec![Formula::equal(self.term(Sum, &[x, zero]), x.clone())],
            ],
            Negate | Difference => Vec::new(),
            Product => [LessEq, Less]
                .map(|order| {
                    let is_signed = |term| self.atom(order, [zero, term]);
                    vec![not(is_signed(x)), not(is_signed(y)), self.atom(order, [zero, &own()])]
                })
                .into(),
            Abs => vec![
                vec![less(x, zero), is(x.clone())],
                vec![at_most(zero, x), is(self.term(Negate, &[x]))],
            ],
            IsInt => vec![vec![equivalent(
                self.atom(IsInt, [x]),
                Formula::equal(self.term(Floor, &[x]), x.clone()),
            )]],
            IsRat => {
                let there = self.term(Convert(Numbers::Rationals), &[x]);
                let back = self.term(Convert(self.numbers), &[&there]);
                vec![vec![equivalent(self.atom(IsRat, [x]), Formula::equal(back, x.clone()))]]
            }
            Convert(Numbers::Integers) if !is_whole => {
                let floor = self.term(Convert(self.numbers), &[&own()]);
                let next = self.term(Sum, &[&floor, &self.numeral(1)]);
                vec![vec![self.atom(LessEq, [&floor, x])], vec![self.atom(Less, [x, &next])]]
            }
            Convert(_) => Vec::new(),
            Floor | Ceiling | Truncate | Round if is_whole => vec![vec![is(x.clone())]],
            Floor => {
                vec![vec![is(self
                    .term(Convert(self.numbers), &[&self.term(Convert(Numbers::Integers), &[x])]))]]
            }
            Ceiling => {
                vec![vec![is(self.term(Negate, &[&self.term(Floor, &[&self.term(Negate, &[x])])]))]]
            }
            Truncate => vec![
                vec![less(x, zero), is(self.term(Floor, &[x]))],
                vec![at_most(zero, x), is(self.term(Ceiling, &[x]))],
            ],
            Round => self.rounding_laws(x, &own()),
            Quotient | IntegralQuotient(_) | Remainder(_) => {
                let guarded = |law| [vec![Formula::equal(y.clone(), zero.clone())], law].concat();
                self.division_laws(operator, x, y).into_iter().map(guarded).collect()
            }
        }
    }

    fn rounding_laws(&self, x: &Term, rounded: &Term) -> Vec<Vec<Formula>> {
        let (one, two) = (self.numeral(1), self.numeral(2));
        let error = self.term(Product, &[&two, &self.term(Difference, &[rounded, x])]);
        let error = self.term(Abs, &[&error]);
        let is_even = self.atom(IsInt, [&self.term(Quotient, &[rounded, &two])]);
        vec![
            vec![self.atom(IsInt, [rounded])],
            vec![self.atom(LessEq, [&error, &one])],
            vec![self.atom(Less, [&error, &one]), is_even],
        ]
    }

    /// They hold unless `y` is 0.
    fn division_laws(&self, operator: Operator, x: &Term, y: &Term) -> Vec<Vec<Formula>> {
        let (own, zero) = (self.term(operator, &[x, y]), &self.numeral(0));
        let left_by =
            |quotient: &Term| self.term(Difference, &[x, &self.term(Product, &[y, quotient])]);
        let rounding = match operator {
            IntegralQuotient(rounding) => rounding,
            Remainder(rounding) => {
                return vec![vec![Formula::equal(
                    own,
                    left_by(&self.term(IntegralQuotient(rounding), &[x, y])),
                )]];
            }
            _ => {
                let exact = Convert(self.numbers.max(Numbers::Rationals));
                let [x, y] = [x, y].map(|it| self.term(exact, &[it]));
                return vec![vec![Formula::equal(self.term(Product, &[&y, &own]), x)]];
            }
        };
        let (rest, minus_y) = (&left_by(&own), &self.term(Negate, &[y]));
        let (less, at_most) = (|s, t| self.atom(Less, [s, t]), |s, t| self.atom(LessEq, [s, t]));
        let mut laws =
            vec![vec![less(y, zero), less(rest, y)], vec![less(zero, y), less(rest, minus_y)]];
        laws.extend((self.numbers != Numbers::Integers).then(|| vec![self.atom(IsInt, [&own])]));
        // The remainder has the sign of this.
        let guide = match rounding {
            Rounding::Euclidean => return [laws, vec![vec![at_most(zero, rest)]]].concat(),
            Rounding::Truncating => x,
            Rounding::Flooring => y,
        };
        laws.extend([
            vec![less(y, zero), less(minus_y, rest)],
            vec![less(zero, y), less(y, rest)],
            vec![less(guide, zero), at_most(zero, rest)],
            vec![less(zero, guide), at_most(rest, zero)],
        ]);
        laws
    }

    fn numeral(&self, value: i64) -> Term {
        apply(self.signature.borrow_mut().numeral(self.numbers, value.into()), [])
    }

    fn symbol(&self, operator: Operator, operand: &Term) -> Symbol {
        let mut signature = self.signature.borrow_mut();
        let numbers = signature.numbers(operand.sort(&signature)).expect("an operand is a number");
        signature.operator(operator, numbers)
    }

    fn term(&self, operator: Operator, operands: &[&Term]) -> Term {
        Term::Application(
            self.symbol(operator, operands[0]),
            operands.iter().copied().cloned().collect(),
        )
    }

    fn atom<const N: usize>(&self, operator: Operator, operands: [&Term; N]) -> Formula {
        Formula::Atom(Atom::Predicate(
            self.symbol(operator, operands[0]),
            operands.map(Term::clone).into(),
        ))
    }
}

fn variables<const N: usize>(sorts: [Sort; N]) -> [Term; N] {
    std::array::from_fn(|index| {
        Term::Variable(Variable { index: index as u32, sort: sorts[index] })
    })
}

fn general(sorts: &[Sort]) -> Box<[Term]> {
    (0..).zip(sorts).map(|(index, &sort)| Term::Variable(Variable { index, sort })).collect()
}

fn apply<const N: usize>(head: Symbol, arguments: [&Term; N]) -> Term {
    Term::Application(head, arguments.map(Term::clone).into())
}

fn not(formula: Formula) -> Formula {
    Formula::Not(Box::new(formula))
}

fn equivalent(left: Formula, right: Formula) -> Formula {
    Formula::Equivalent(Box::new([left, right]))
}

fn closed(disjuncts: Vec<Formula>) -> Formula {
    let mut free = Vec::new();
    for disjunct in &disjuncts {
        let bound = if let Formula::Exists(bound, _) = disjunct { &bound[..] } else { &[] };
        disjunct.for_each_atom(&mut |atom| {
            atom.for_each_variable(&mut |it| free.extend((!bound.contains(&it)).then_some(it)))
        });
    }
    free.sort_unstable();
    free.dedup();
    Formula::for_all(free, Formula::Or(disjuncts))
}
