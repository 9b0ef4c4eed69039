use super::*;
use crate::engine::tableau::calculus::{ClauseId, Layout, Matrix, Slot};
use crate::testing::{Generator, seeds, verbatim_clauses};

/// The greatest `Σ ln π − λ·g` of any live leaf below `node`, from the priors and sizes alone.
fn best_below(tree: &Tree, node: NodeId, tableau: &mut Tableau) -> Option<Score> {
    if tree[node].is_leaf() {
        return Some(-(tableau.branch().size() as Score) * SCORE_UNIT as Score);
    }
    let before = tableau.mark();
    let children = (0..).map_while(|rank| tree[node].child(rank));
    let scores = children.filter(|&child| !tree[child].is_dead()).filter_map(|child| {
        tableau.apply(tree[child].action);
        let below = best_below(tree, child, tableau);
        tableau.undo_to(before);
        below.map(|score| score + Score::from(tree[child].prior))
    });
    scores.max()
}

#[test]
fn the_best_leaf_is_expanded_however_late_policies_arrive() {
    let mut annotations = 0;
    for seed in seeds(150) {
        let mut generator = Generator::new(seed);
        let matrix = Arc::new(Matrix::new(&verbatim_clauses(&generator.satisfiable_problem())));
        let empty = || Tableau::new(&matrix, [0, 1, 2].map(ClauseId).into());
        let (mut search, mut pending) =
            (BestFirst::new(empty(), 1.0, usize::MAX, Share::WHOLE), Vec::new());
        for _ in 0..40 {
            if search.advance(generator.rng.u64(1..4)).is_err() {
                break;
            }
            pending.extend(search.query());
            if generator.rng.bool() && !pending.is_empty() {
                let query = pending.swap_remove(generator.rng.usize(..pending.len()));
                let (mut tableau, mut choices) = (empty(), Vec::new());
                let (mut applied, mut logits) = (0, Vec::new());
                for &depth in &query.depths {
                    query.actions[applied..depth].iter().for_each(|&action| tableau.apply(action));
                    applied = depth;
                    tableau.legal_actions(&mut choices);
                    logits.push(choices.iter().map(|_| 6.0 * generator.rng.f32()).collect());
                }
                search.annotate(Policy { query, logits });
                annotations += 1;
            }
            let priors = search.path.iter().map(|entry| Score::from(search.tree[entry.node].prior));
            let current = priors.sum::<Score>() - search.tableau.branch().size() as Score * 256;
            assert_eq!(
                best_below(&search.tree, Tree::ROOT, &mut empty()),
                Some(current),
                "seed {seed}"
            );
        }
    }
    assert!(annotations > 500, "only {annotations} policies arrived");
}

const ENDLESS: &str =
    "cnf(s,axiom,p(a)). cnf(f,axiom,~p(X) | p(f(X))). cnf(g,axiom,~p(X) | p(g(X))).";

#[test]
fn a_policy_becomes_log_probabilities() {
    let matrix = Arc::new(Matrix::new(&verbatim_clauses(ENDLESS)));
    let mut search =
        BestFirst::new(Tableau::new(&matrix, [ClauseId(0)].into()), 1.0, usize::MAX, Share::WHOLE);
    search.advance(2).unwrap();
    let query = search.query().unwrap();
    assert_eq!(query.actions.len(), 1, "the root has no choice to make");
    search.annotate(Policy { query, logits: vec![vec![5.0, 5.0 + 3f32.ln()]] });
    let priors = search.tree.children(search.path[1].node).iter().map(|child| child.prior);
    assert_eq!(priors.collect::<Vec<_>>(), [0.25f32, 0.75].map(|p| (p.ln() * SCORE_UNIT) as i16));
    assert_eq!(search.tree.rank(search.path[1].node, search.last().node), 1);
}

#[test]
fn priors_steer_the_search_and_can_forbid_a_clause() {
    let goal = format!("{}a{}", "g(".repeat(12), ")".repeat(12));
    let text = format!("{ENDLESS} cnf(n,axiom,~p({goal})).");
    let matrix = Arc::new(Matrix::new(&verbatim_clauses(&text)));
    let end = |logit_of_g| {
        let layout = Layout::new(&matrix);
        let is_g = |slot: &Slot| slot.clause(&matrix) == Some(ClauseId(2));
        let logits = layout.slots.iter().map(|it| if is_g(it) { logit_of_g } else { 0.0 });
        let (logits, tableau) =
            (Vec::from_iter(logits), Tableau::new(&matrix, [ClauseId(0)].into()));
        let priors = Priors::new(layout, logits);
        let mut search = BestFirst::new(tableau, 0.1, usize::MAX, Share::WHOLE);
        search.follow(priors.into());
        (search.advance(100).is_err(), search.tableau.branch().depth())
    };
    assert_eq!(end(9.0), (true, 13));
    assert!(!end(0.0).0);
    // Only the chain of `f` is left, so the search goes straight down.
    assert_eq!(end(f32::NEG_INFINITY), (false, 100));
}

#[test]
fn the_tree_stays_within_its_memory() {
    let matrix = Arc::new(Matrix::new(&verbatim_clauses(ENDLESS)));
    let mut search =
        BestFirst::new(Tableau::new(&matrix, [ClauseId(0)].into()), 1.0, 200_000, Share::WHOLE);
    assert_eq!(search.advance(u64::MAX), Err(End::OutOfMemory));
    assert!((199_000..=200_000).contains(&search.counters().bytes));
}

#[test]
fn discarding_keeps_the_best_leaf_and_every_score_exact() {
    let mut discards = 0;
    for seed in seeds(150) {
        let mut generator = Generator::new(seed);
        let matrix = Arc::new(Matrix::new(&verbatim_clauses(&generator.satisfiable_problem())));
        let empty = || Tableau::new(&matrix, [0, 1, 2].map(ClauseId).into());
        let mut search = BestFirst::new(empty(), 1.0, 40_000, Share::WHOLE);
        for _ in 0..3 {
            if search.advance(2_000) != Err(End::OutOfMemory) {
                break;
            }
            let best = best_below(&search.tree, Tree::ROOT, &mut empty());
            if !search.discard_worst() {
                break;
            }
            assert!(search.counters().bytes <= 20_024, "seed {seed}");
            assert_eq!(best_below(&search.tree, Tree::ROOT, &mut empty()), best, "seed {seed}");
            assert_eq!(Some(-(search.tableau.branch().size() as Score) * 256), best, "seed {seed}");
            discards += 1;
        }
    }
    assert!(discards > 50, "only {discards} trees were halved");
}

#[test]
fn shares_split_the_search_between_them() {
    // Each rung has 64 actions, of which two lead on. So the last 6 rungs are dealt out.
    let step = |i: u32, j: u32| match j {
        0 | 1 => format!("cnf(a,axiom,~p{i}(X) | p{}(f{j}(X))).", i + 1),
        _ => format!("cnf(a,axiom,~p{i}(X) | stuck{j})."),
    };
    let rungs = (0..10).flat_map(|i| (0..64).map(move |j| step(i, j)));
    let text = format!("cnf(s,axiom,p0(a)). {}", rungs.collect::<String>());
    let matrix = Arc::new(Matrix::new(&verbatim_clauses(&text)));
    let expansions = |index, count| {
        let tableau = Tableau::new(&matrix, [ClauseId(0)].into());
        let mut search = BestFirst::new(tableau, 1.0, usize::MAX, Share { index, count });
        assert_eq!(search.advance(u64::MAX), Err(End::Exhausted));
        search.counters().expansions
    };
    let (parts, shared_top) = ([0, 1, 2].map(|index| expansions(index, 3)), 2 + 7 * 64);
    assert_eq!(parts.iter().sum::<u64>(), expansions(0, 1) + 2 * shared_top);
    assert!(parts.iter().all(|&part| part > 2 * shared_top), "{parts:?}");
}

#[test]
fn dead_ends_give_their_nodes_back() {
    let rung = |i| {
        format!("cnf(a,axiom,~p{i}(X) | p{0}(f(X))). cnf(b,axiom,~p{i}(X) | p{0}(g(X))).", i + 1)
    };
    let text = format!("cnf(s,axiom,p0(a)). {}", (0..12).map(rung).collect::<String>());
    let matrix = Arc::new(Matrix::new(&verbatim_clauses(&text)));
    // With no price on size the search goes depth first, so few nodes are alive at a time.
    let mut search =
        BestFirst::new(Tableau::new(&matrix, [ClauseId(0)].into()), 0.0, 1_000, Share::WHOLE);
    assert_eq!(search.advance(u64::MAX), Err(End::Exhausted));
    assert_eq!(search.counters().expansions, 1 << 13);
}

#[test]
fn no_sum_of_priors_kills_a_leaf() {
    let (mut tree, mut way) = (Tree::new(usize::MAX), vec![Tree::ROOT]);
    for _ in 0..70_000 {
        let (last, unlikely) = (way[way.len() - 1], Node::leaf(Action::REFLEXIVITY, f32::MIN, 0));
        assert!(tree.expand(last, [unlikely].into_iter()).is_ok());
        way.extend(tree[last].child(0));
    }
    assert!(way.iter().rev().skip(1).all(|&node| tree.refresh(node).is_some()));
}
