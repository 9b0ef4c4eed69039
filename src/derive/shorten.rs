//! Merges the steps of a graph into lines of the size that a person reads.
//!
//! Tautologies go, since the checker knows the laws of equality. A clause that is used once gives
//! way to its own parents, if the merged chain still holds. That is so in two cases:
//!
//! - The clause is the last of its chain, so it is known to be false there.
//! - Its parents force their literals without being told that it is false.

use fnv::FnvHashSet;

use super::graph::{Graph, Kind, Use};
use crate::logic::stack::descend;
use crate::logic::{Cancel, Cancelled};
use crate::term::Literal;

/// The most parents that merging gives a line, unless the derivation would be too deep.
const READABLE_WIDTH: usize = 8;
/// GDV recurses on a derivation, and has stack for about this many levels.
pub const MAX_DEPTH: usize = 24;

/// For each node that is a line, its parents.
pub type Lines = Vec<Option<Vec<Use>>>;

/// `depths` are those of the graph's inputs.
pub fn shorten(graph: &mut Graph, depths: &[usize], cancel: &Cancel) -> Result<Lines, Cancelled> {
    let is_shallow = |lines: &Lines| depth(lines, depths) <= MAX_DEPTH;
    let mut lines = merge(graph, READABLE_WIDTH, cancel)?;
    if !is_shallow(&lines) && is_shallow(&merge(graph, usize::MAX, cancel)?) {
        let mut width = READABLE_WIDTH;
        while !is_shallow(&lines) {
            width *= 2;
            lines = merge(graph, width, cancel)?;
        }
    }
    Ok(lines)
}

fn depth(lines: &Lines, of_inputs: &[usize]) -> usize {
    let mut depths = of_inputs.to_vec();
    for line in &lines[of_inputs.len()..] {
        depths.push(1 + line.iter().flatten().map(|it| depths[it.node]).max().unwrap_or(0));
    }
    depths[depths.len() - 1]
}

fn merge(graph: &mut Graph, width: usize, cancel: &Cancel) -> Result<Lines, Cancelled> {
    let count = graph.nodes.len();
    let (mut lines, mut is_line) = (vec![None; count], vec![false; count]);
    is_line[count - 1] = true;
    let may_inline = partition(graph, width);
    for node in (0..count).rev() {
        if is_line[node] {
            cancel.check()?;
            let (known, parents) = Default::default();
            let parents = Line { graph, may_inline: &may_inline, known, parents }.of(node);
            parents.iter().for_each(|parent| is_line[parent.node] = true);
            lines[node] = Some(parents);
        }
    }
    Ok(lines)
}

/// Which nodes to inline, so that few lines are left and none grows beyond `width`. Where one
/// would, its widest parents stay lines: Kundu and Misra's partition of a tree.
fn partition(Graph { nodes, .. }: &Graph, width: usize) -> Vec<bool> {
    let mut uses = vec![0; nodes.len()];
    nodes.iter().flat_map(|node| &node.parents).for_each(|parent| uses[parent.node] += 1);
    let mut may_inline: Vec<_> =
        nodes.iter().zip(uses).map(|(node, uses)| node.kind == Kind::Chain && uses == 1).collect();
    let mut widths = Vec::with_capacity(nodes.len());
    for node in nodes {
        let parents = node.parents.iter().map(|parent| parent.node);
        let (mut inlined, kept): (Vec<_>, Vec<_>) = parents.partition(|&it| may_inline[it]);
        let mut own = kept.iter().filter(|&&it| nodes[it].kind != Kind::Tautology).count()
            + inlined.iter().map(|&it| widths[it]).sum::<usize>();
        inlined.sort_by_key(|&it| widths[it]);
        // A step with one parent, such as the last, is never the wider for taking it in.
        let width = if node.parents.len() == 1 { usize::MAX } else { width };
        while let Some(widest) = inlined.pop_if(|&mut it| own > width && widths[it] > 1) {
            may_inline[widest] = false;
            own -= widths[widest] - 1;
        }
        widths.push(own);
    }
    may_inline
}

/// One line as it is put together.
struct Line<'a> {
    graph: &'a mut Graph,
    may_inline: &'a [bool],
    /// Some of the literals that hold at this point of the chain.
    known: FnvHashSet<Literal>,
    parents: Vec<Use>,
}

impl Line<'_> {
    fn of(mut self, node: usize) -> Vec<Use> {
        let own = &self.graph.nodes[node];
        if own.parents.iter().any(|parent| self.may_inline[parent.node]) {
            self.splice(&Use { node, values: own.variables.clone() }, true);
        } else {
            self.parents = own.parents.iter().filter(|it| self.is_shown(it)).cloned().collect();
        }
        let mut seen = FnvHashSet::default();
        self.parents.retain(|parent| seen.insert(parent.clone()));
        self.parents
    }

    fn is_shown(&self, used: &Use) -> bool {
        self.graph.nodes[used.node].kind != Kind::Tautology
    }

    /// Appends the parents of a clause. `is_false` says that the chain ends with them.
    fn splice(&mut self, clause: &Use, is_false: bool) {
        if is_false {
            self.known.extend(self.graph.literals(clause).into_iter().map(|literal| !literal));
        }
        let parents = self.graph.parents(clause);
        let last = parents.iter().rposition(|parent| self.is_shown(parent));
        for (place, parent) in parents.into_iter().enumerate() {
            let is_false = is_false && Some(place) == last;
            if self.may_inline[parent.node] && (is_false || self.works_forwards(&parent)) {
                descend(|| self.splice(&parent, is_false));
            } else if self.is_shown(&parent) {
                self.parents.push(parent.clone());
            }
            if let [forced] = self.open_literals(&parent)[..] {
                self.known.insert(forced);
            }
        }
    }

    fn works_forwards(&mut self, clause: &Use) -> bool {
        let mut supposed = Vec::new();
        let works = self.graph.parents(clause).iter().all(|parent| {
            let open = self.open_literals(parent);
            if let [forced] = open[..] {
                supposed.extend(self.known.insert(forced).then_some(forced));
            }
            open.len() <= 1 || !self.is_shown(parent)
        });
        supposed.iter().for_each(|literal| _ = self.known.remove(literal));
        works
    }

    /// All that are not plainly false. The checker may refute more.
    fn open_literals(&mut self, clause: &Use) -> Vec<Literal> {
        let mut open = self.graph.literals(clause);
        let is_reflexive = |atom| self.graph.bank.sides(atom).is_some_and(|(s, t)| s == t);
        open.retain(|&it| !self.known.contains(&!it) && (it.positive || !is_reflexive(it.atom)));
        open.dedup();
        open
    }
}
