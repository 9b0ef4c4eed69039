//! The theories against brute force, through whole runs, so that the checker sees every lemma.

use fastrand::Rng;

use crate::check::Evaluator;
use crate::logic::{
    Atom, Cancel, Formula, Interpretation, Number, Numbers, Operator, Problem, Status, Term,
};
use crate::prover::{Options, check_saved, prove};
use crate::testing::{problem, seeds};

/// What is printed must pass the check too.
fn status(text: &str) -> Status {
    let (problem, strategy) = (problem(text), "ground".parse().ok());
    let options = Options { strategy, step_limit: Some(3_000), ..Options::default() };
    let outcome = prove(&problem, &options).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let printed = outcome
        .proof
        .map(|it| it.tstp().to_string())
        .or(outcome.model.map(|it| it.tptp().to_string()));
    if let Some(printed) = printed {
        let verdict = check_saved(&problem, "saved", printed.as_bytes());
        assert_eq!(verdict.unwrap_or_else(|error| panic!("{error}\n{printed}")), outcome.status);
    }
    outcome.status
}

/// Some text, and its value at each of the 125 points where `x`, `y` and `z` are from -2 to 2.
type Evaluated = (String, Vec<Number>);

fn term(rng: &mut Rng, depth: u32) -> Evaluated {
    let names = [
        "$sum",
        "$difference",
        "$product",
        "$product",
        "$quotient_e",
        "$remainder_t",
        "$remainder_f",
        "$abs",
    ];
    match rng.usize(..if depth == 0 { 4 } else { 9 }) {
        0 => numeral(rng.i64(-4..5)),
        at @ 1..4 => (
            ["x", "y", "z"][at - 1].into(),
            (0..125).map(|it| (it / 5_i64.pow(at as u32 - 1) % 5 - 2).into()).collect(),
        ),
        _ => {
            let operator = Operator::named(rng.choice(names).unwrap()).unwrap();
            let right = if operator.is_division() {
                numeral([-3, 2, 3][rng.usize(..3)])
            } else {
                term(rng, depth - 1)
            };
            apply(operator, term(rng, depth - 1), right)
        }
    }
}

fn numeral(value: i64) -> Evaluated {
    (value.to_string(), vec![value.into(); 125])
}

fn apply(operator: Operator, (left, xs): Evaluated, (right, ys): Evaluated) -> Evaluated {
    let values = xs.iter().zip(&ys).map(|(x, y)| operator.apply(x, y).unwrap()).collect();
    (format!("{}({})", operator.name(), [left, right][..operator.arity()].join(",")), values)
}

#[test]
fn bounded_integers_agree_with_brute_force() {
    let mut counts = [0; 2];
    for seed in seeds(400) {
        let (rng, mut holds, mut text) = (&mut Rng::with_seed(seed), [true; 125], String::new());
        for name in ["x", "y", "z"] {
            text += &format!(
                "tff(t,type,{name}:$int). tff(b,axiom,$lesseq(-2,{name}) & $less({name},3)).\n"
            );
        }
        for _ in 0..rng.usize(2..7) {
            let [a, b] = [(); 2].map(|()| {
                let (left, right) = (term(rng, 2), term(rng, 1));
                match rng.bool() {
                    true => apply(Operator::Less, left, right),
                    false => (
                        format!("{} = {}", left.0, right.0),
                        left.1
                            .iter()
                            .zip(&right.1)
                            .map(|it| i64::from(it.0 == it.1).into())
                            .collect(),
                    ),
                }
            });
            text += &format!("tff(c,axiom,~ ({} & {})).\n", a.0, b.0);
            (0..125).for_each(|at| holds[at] &= a.1[at].is_zero() || b.1[at].is_zero());
            let unit = apply(Operator::LessEq, term(rng, 1), term(rng, 2));
            text += &format!("tff(u,axiom,{}).\n", unit.0);
            (0..125).for_each(|at| holds[at] &= unit.1[at].is_one());
        }
        let has_model = holds.contains(&true);
        assert_eq!(
            status(&text),
            if has_model { Status::Satisfiable } else { Status::Unsatisfiable },
            "{text}"
        );
        counts[usize::from(has_model)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 80), "{counts:?}");
}

#[test]
fn each_kind_of_reasoning_decides_its_example() {
    let declarations = "tff(t,type,f:$int>$int). tff(t,type,p:$int>$o).";
    for (goal, is_theorem) in [
        // Equations without a whole solution, and a thin unbounded strip without a lattice point.
        ("! [X:$int,Y:$int,Z:$int] : (X = $product(2,Y) => X != $sum($product(2,Z),1))", true),
        (
            "! [X:$int,Y:$int,Z:$int] : ~ ($lesseq(0,Z) & $lesseq(Z,1) & $sum($product(4,$difference(X,Y)),Z) = 3)",
            true,
        ),
        ("! [X:$real] : ($less(0.0,X) => $lesseq(0.001,X))", false),
        ("! [X:$real] : $product(3.0,X) != 1.0", false),
        // Equality and arithmetic, each way.
        ("! [X:$int,Y:$int] : (($lesseq(X,Y) & $less(Y,$sum(X,1))) => f(X) = f(Y))", true),
        ("! [X:$int] : (($less(0,X) & $less(X,3) & p(1) & p(2)) => p(X))", true),
        ("! [X:$int] : (($less(0,X) & $less(X,4) & p(1) & p(2)) => p(X))", false),
        // Products.
        ("! [X:$real] : $lesseq(0.0,$product(X,X))", true),
        (
            "! [X:$int,Y:$int,Z:$int] : (($less(X,Y) & $less(0,Z)) => $less($product(X,Z),$product(Y,Z)))",
            true,
        ),
        // Instances from bounds, and from a polynomial under a predicate.
        ("! [X:$rat,Y:$rat] : ($less(X,Y) => ? [Z:$rat] : ($less(X,Z) & $less(Z,Y)))", true),
        ("! [X:$int] : ? [Y:$int] : (X = $product(2,Y) | X = $sum($product(2,Y),1))", true),
        ("! [Y:$int] : ((! [X:$int] : p($sum(X,7))) => p(Y))", true),
        ("? [X:$int] : $product(2,X) = 7", false),
    ] {
        let expected = if is_theorem { Status::Theorem } else { Status::CounterSatisfiable };
        assert_eq!(
            status(&format!("{declarations} tff(g,conjecture,{goal}).")),
            expected,
            "{goal}"
        );
    }
}

#[test]
fn every_law_of_arithmetic_is_true_of_sample_numbers() {
    let names = "less lesseq greater greatereq is_int is_rat sum product quotient quotient_e quotient_t quotient_f \
        remainder_e remainder_t remainder_f floor ceiling truncate round abs to_int";
    let (mut problem, mut rng, mut instances) = (Problem::default(), Rng::with_seed(0), Vec::new());
    for numbers in Numbers::ALL {
        names.split_whitespace().for_each(|it| {
            _ = problem.signature.operator(Operator::named(&format!("${it}")).unwrap(), numbers)
        });
    }
    problem.signature.complete();
    for law in Vec::from_iter(
        problem.signature.symbols().flat_map(|it| problem.signature.clone().laws(it)),
    ) {
        let Formula::ForAll(bound, body) = law else { panic!("{law:?} has no variables") };
        let numbers = problem.signature.numbers(bound[0].sort).unwrap();
        for _ in 0..300 {
            let denominator = if numbers == Numbers::Integers { 1 } else { 4 };
            let values = [(); 3].map(|()| {
                problem
                    .signature
                    .numeral(numbers, &Number::from(rng.i64(-12..13)) / &denominator.into())
            });
            instances.push(substitute(&body, &|atom| {
                atom.substitute(&mut |it| Term::Application(values[it.index as usize], [].into()))
            }));
        }
    }
    let (model, cancel) =
        (Interpretation::with_values(&problem.signature).unwrap(), Cancel::default());
    let mut evaluator = Evaluator::new(&problem, model, &cancel);
    assert!(instances.len() > 30_000);
    instances.iter().for_each(|it| assert_eq!(evaluator.formula(it), Ok(true), "{it:?}"));
}

fn substitute(formula: &Formula, image: &dyn Fn(&Atom) -> Atom) -> Formula {
    let mut result = if let Formula::Atom(atom) = formula {
        Formula::Atom(image(atom))
    } else {
        formula.clone()
    };
    result.operands_mut().iter_mut().for_each(|it| *it = substitute(it, image));
    result
}
