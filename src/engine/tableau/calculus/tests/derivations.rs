//! Derivations worked out on paper: each step gives its rule and the goal that follows it.

use super::Rule::*;
use super::*;

type Script<'a> = &'a [(Rule, &'a str)];

/// Takes legal actions that fit the script, if there are any.
fn follow(tableau: &mut Tableau, script: Script, taken: &mut Vec<Action>) -> bool {
    let Some((&(rule, goal), rest)) = script.split_first() else { return true };
    let before = tableau.mark();
    for choice in tableau.choices().into_iter().filter(|choice| choice.action.rule() == rule) {
        tableau.apply(choice.action);
        taken.push(choice.action);
        if tableau.show_goal() == goal && follow(tableau, rest, taken) {
            return true;
        }
        taken.pop();
        tableau.undo_to(before);
    }
    false
}

fn after<T>(text: &str, script: Script, inspect: impl FnOnce(&mut Tableau, &[Action]) -> T) -> T {
    let (matrix, starts) = compile(text);
    let (mut tableau, mut taken) = (Tableau::new(&matrix, starts), Vec::new());
    assert!(follow(&mut tableau, script, &mut taken), "no derivation fits {script:?}");
    inspect(&mut tableau, &taken)
}

fn closes(text: &str, script: Script) {
    after(text, script, |tableau, _| assert_eq!(tableau.branch.size(), 0));
}

fn rules_after(text: &str, script: Script) -> Vec<Rule> {
    after(text, script, |tableau, _| tableau.choices().iter().map(|c| c.action.rule()).collect())
}

#[test]
fn laziness_rewrites_below_what_unification_would_need() {
    let text = "cnf(e1,axiom,a = b). cnf(n1,axiom,~p(f(a),f(b))). cnf(e2,axiom,c = d).
        cnf(n2,axiom,~q(g(c),g(d))). cnf(s,negated_conjecture,p(X,X) | q(Y,Y)).";
    let script = [
        (Start, "p(_,_)"),
        (ExtendLazy, "_ != f(a)"),
        (InStrict, "_ != b"),
        (Reflexivity, "_ != f(b)"),
        (Reflexivity, "f(b) != f(b)"),
        (Reflexivity, "q(_,_)"),
        (ExtendLazy, "_ != g(c)"),
        (InStrict, "_ != d"),
        (Reflexivity, "_ != g(d)"),
        (Reflexivity, "g(d) != g(d)"),
        (Reflexivity, "closed"),
    ];
    assert_eq!(rules_after(text, &script[..1]), [ExtendLazy]);
    after(text, &script, |tableau, actions| {
        let used = actions.iter().filter_map(|&action| tableau.clause_used(action));
        assert_eq!(Vec::from_iter(used.map(|clause| clause.0)), [4, 1, 0, 3, 2]);
        let mut bank = Bank::new(tableau.matrix.signature.clone());
        let values = replay::Reader::new(tableau).values(ClauseId(4), 0, &mut bank);
        let values = values.iter().map(|&it| bank.tree(it).display(bank.signature()).to_string());
        assert_eq!(values.collect::<Vec<_>>(), ["f(b)", "g(d)"]);
    });
}

#[test]
fn a_goal_equation_a_lemma_and_a_path_equation_all_rewrite() {
    let text = "cnf(e,axiom,a = b). cnf(n,axiom,~p(f(a),f(a))). cnf(t,axiom,p(c,c)).
        cnf(s,negated_conjecture,f(b) = c).";
    let script = [
        (Start, "f(b) = c"),
        (OutLazy, "b != a"),
        (InStrict, "_ != b"),
        (Reflexivity, "b != b"),
        (Reflexivity, "~ p(c,f(a))"),
        (RewriteGoal, "~ p(c,f(b))"),
        (RewriteGoal, "~ p(c,c)"),
        (ExtendStrict, "closed"),
    ];
    after(text, &script[..5], |tableau, _| assert_eq!(tableau.show_lemmas()[0], ["b = a"]));
    closes(text, &script);
}

#[test]
fn mates_are_exempt_from_regularity() {
    let text = "cnf(s,negated_conjecture,p(a,a)). cnf(e1,axiom,a = f(b)). cnf(e2,axiom,f(b) = c).
        cnf(n,axiom,~p(c,c)).";
    let script = [
        (Start, "p(a,a)"),
        (InStrict, "_ != f(b)"),
        (InStrict, "_ != c"),
        (Reflexivity, "_ != c"),
        (Reflexivity, "p(c,a)"),
        (InStrict, "_ != f(b)"),
        (RewriteGoal, "_ != c"),
        (Reflexivity, "p(c,c)"),
        (ExtendStrict, "closed"),
    ];
    closes(text, &script);
}

#[test]
fn a_goal_equation_rewrites_the_path() {
    closes(
        "cnf(s,negated_conjecture,p(a)). cnf(e,axiom,~p(X) | X = b). cnf(n,axiom,~p(b)).",
        &[
            (Start, "p(a)"),
            (ExtendStrict, "a = b"),
            (RewritePath, "p(b)"),
            (ExtendStrict, "closed"),
        ],
    );
}

#[test]
fn an_equation_between_variables_rewrites_anything() {
    closes(
        "cnf(s,negated_conjecture,a != b). cnf(e,axiom,X = Y).",
        &[
            (Start, "a != b"),
            (InVariable, "_ != _"),
            (Reflexivity, "_ != b"),
            (Reflexivity, "closed"),
        ],
    );
}

#[test]
fn a_variable_side_rewrites_only_its_own_sort() {
    let text = "tff(t,type,one: $tType). tff(e,axiom,! [X: one,Y: one] : X = Y).
        tff(s,negated_conjecture,a != b).";
    assert_eq!(rules_after(text, &[(Start, "a != b")]), []);
    let text = "tff(t,type,one: $tType). tff(e,negated_conjecture,! [X: one,Y: one] : X = Y).
        tff(s,axiom,a != b).";
    assert_eq!(rules_after(text, &[(Start, "_ = _")]), []);
}

#[test]
fn without_equations_there_is_no_lazy_rule() {
    let text = "cnf(s,negated_conjecture,p(a)). cnf(n,axiom,~p(b) | a != b).";
    assert_eq!(rules_after(text, &[(Start, "p(a)")]), []);
}

#[test]
fn the_occurs_check_blocks_a_cyclic_binding() {
    let text = "cnf(s,negated_conjecture,p(X,f(X))). cnf(n,axiom,~p(Y,Y)).";
    assert_eq!(rules_after(text, &[(Start, "p(_,f(_))")]), []);
}

#[test]
fn lazy_never_simulates_strict() {
    let text = "cnf(s,negated_conjecture,p(X)). cnf(n,axiom,~p(a)). cnf(e,axiom,b = c).";
    assert_eq!(rules_after(text, &[(Start, "p(_)")]), [ExtendStrict, ExtendLazy]);
    assert_eq!(rules_after(text, &[(Start, "p(_)"), (ExtendLazy, "_ != a")]), []);
}

#[test]
fn what_a_variable_is_bound_to_is_not_rewritten() {
    let text = "cnf(s,negated_conjecture,p(a)). cnf(n,axiom,~p(X) | q(X)). cnf(e,axiom,a = b).";
    assert_eq!(rules_after(text, &[(Start, "p(a)"), (ExtendStrict, "q(a)")]), []);
}

#[test]
fn rewriting_goes_down_the_ordering() {
    let text = "cnf(e,axiom,a = b). cnf(s,negated_conjecture,p(b)). cnf(n,axiom,~p(a)).";
    assert!(!rules_after(text, &[(Start, "p(b)"), (InStrict, "_ != a")]).contains(&Reflexivity));
}

#[test]
fn regularity_and_tautology_deletion_prune() {
    let repeats = "cnf(s,negated_conjecture,p(a)). cnf(n,axiom,~p(X) | p(a)).";
    assert_eq!(rules_after(repeats, &[(Start, "p(a)")]), [], "the copy is a tautology");
    let cycles = "cnf(s,negated_conjecture,p). cnf(m,axiom,~p | q). cnf(n,axiom,~q | p).";
    let script = [(Start, "p"), (ExtendStrict, "q"), (ExtendStrict, "p")];
    assert_eq!(rules_after(cycles, &script), [], "the goal repeats its path");
    let reduces = "cnf(s,negated_conjecture,p). cnf(m,axiom,~p | q). cnf(n,axiom,~q | ~p).";
    let script = [(Start, "p"), (ExtendStrict, "q"), (ExtendStrict, "~ p")];
    assert_eq!(rules_after(reduces, &script), [Reduction]);
    let reflexive = "cnf(s,negated_conjecture,a != a). cnf(e,axiom,a = b).";
    assert_eq!(rules_after(reflexive, &[(Start, "a != a")]), [Reflexivity]);
}

#[test]
fn a_lemma_lives_where_all_its_assumptions_hold() {
    let text = "cnf(s,negated_conjecture,a). cnf(c1,axiom,~a | b). cnf(c2,axiom,~b | c | z).
        cnf(c3,axiom,~c | d | e). cnf(c4,axiom,~d | ~c | ~a). cnf(c5,axiom,~e).";
    let script = [
        (Start, "a"),
        (ExtendStrict, "b"),
        (ExtendStrict, "c"),
        (ExtendStrict, "d"),
        (ExtendStrict, "~ c"),
        (Reduction, "~ a"),
        (Reduction, "e"),
        (ExtendStrict, "z"),
    ];
    let lemmas = |steps: usize| after(text, &script[..steps], |tableau, _| tableau.show_lemmas());
    assert_eq!(lemmas(7), [vec![], vec![], vec![], vec!["~ d"]]);
    assert_eq!(lemmas(8), [vec!["~ e"], vec!["~ c"], vec![]]);
}

#[test]
fn the_lemma_of_a_mate_stays_in_its_frame() {
    let text = "cnf(e,axiom,a = b | q). cnf(s,negated_conjecture,p(a)). cnf(n,axiom,~p(b)).";
    let script =
        [(Start, "p(a)"), (InStrict, "_ != b"), (Reflexivity, "p(b)"), (ExtendStrict, "q")];
    let lemmas = after(text, &script, |tableau, _| tableau.show_lemmas());
    assert_eq!(lemmas, [["~ p(b)"], ["a != b"]]);
}
