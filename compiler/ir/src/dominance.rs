//! Dominance in any graph, in nearly linear time: the semidominators of Lengauer and Tarjan, "A Fast Algorithm for
//! Finding Dominators in a Flowgraph".

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    /// The first of its edges out and of its edges in.
    edges: [u32; 2],
    /// In preorder.
    number: u32,
}

/// A node by its number, which is also what the fields hold.
#[derive(Clone, Copy)]
struct Visit {
    node: u32,
    parent: u32,
    semidominator: u32,
    /// An ancestor, and the least semidominator on the way up to it.
    ancestor: u32,
    least: u32,
}

/// For each node, its dominator that only the root, node 0, dominates in turn. One that is not reached is its own.
pub fn highest_dominators(count: usize, edges: &[(u32, u32)]) -> Vec<u32> {
    let mut nodes = vec![Node { edges: [NONE; 2], number: NONE }; count];
    let link = |(&(from, to), edge): (&(u32, u32), u32)| {
        [(from, 0), (to, 1)].map(|(node, side)| std::mem::replace(&mut nodes[node as usize].edges[side], edge))
    };
    let next: Vec<[u32; 2]> = edges.iter().zip(0..).map(link).collect();
    let list = |first: u32, side: usize| {
        let next = &next;
        std::iter::successors(Some(first).filter(|&edge| edge != NONE), move |&edge| {
            Some(next[edge as usize][side]).filter(|&edge| edge != NONE)
        })
    };

    let (mut visits, mut pending) = (Vec::with_capacity(count), Vec::with_capacity(edges.len() + 1));
    pending.push((0, 0));
    while let Some((node, parent)) = pending.pop() {
        if nodes[node as usize].number == NONE {
            let number = visits.len() as u32;
            nodes[node as usize].number = number;
            visits.push(Visit { node, parent, semidominator: number, ancestor: parent, least: number });
            pending.extend(list(nodes[node as usize].edges[0], 0).map(|edge| (edges[edge as usize].1, number)));
        }
    }

    let mut path = Vec::new();
    for number in (1..visits.len() as u32).rev() {
        let mut least = visits[number as usize].parent;
        for edge in list(nodes[visits[number as usize].node as usize].edges[1], 1) {
            let from = nodes[edges[edge as usize].0 as usize].number;
            if from == NONE || from <= number {
                least = least.min(from);
                continue;
            }
            let mut top = from as usize;
            while visits[top].ancestor > number {
                path.push(top);
                top = visits[top].ancestor as usize;
            }
            while let Some(below) = path.pop() {
                let above = visits[std::mem::replace(&mut top, below)];
                (visits[below].ancestor, visits[below].least) = (above.ancestor, above.least.min(visits[below].least));
            }
            least = least.min(visits[from as usize].least);
        }
        (visits[number as usize].semidominator, visits[number as usize].least) = (least, least);
    }

    // The immediate dominator is the nearest one that the parent and the semidominator have in common.
    let mut highest: Vec<u32> = (0..count as u32).collect();
    for visit in visits.iter().filter(|visit| visit.semidominator != 0) {
        let [a, b] = [visit.parent, visit.semidominator].map(|number| highest[visits[number as usize].node as usize]);
        if a == b {
            highest[visit.node as usize] = a;
        }
    }
    highest
}

#[cfg(test)]
mod tests {
    use super::highest_dominators;

    /// The nodes that the root reaches without passing one.
    fn reached_without(count: usize, edges: &[(u32, u32)], removed: u32) -> Vec<bool> {
        let mut reached: Vec<_> = (0..count).map(|node| node == 0).collect();
        for &(from, to) in edges.iter().cycle().take(count * edges.len()) {
            reached[to as usize] |= reached[from as usize] && to != removed;
        }
        reached
    }

    #[test]
    fn agrees_with_the_definition() {
        let mut state = 1u32;
        let mut below = |bound: u32| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 16) % bound
        };
        for _ in 0..3000 {
            let count = 2 + below(12);
            let mut edges: Vec<_> = (1..count).map(|node| (node - 1 - below(node.min(3)), node)).collect();
            edges.extend((0..below(8)).map(|_| (below(count), 1 + below(count - 1))));
            let reached: Vec<_> = (0..count).map(|removed| reached_without(count as usize, &edges, removed)).collect();
            // Each node has a way in from a lower one, so its dominators are no higher than it.
            let expected =
                (0..count).map(|node| (1..count).find(|&it| !reached[it as usize][node as usize]).unwrap_or(0));
            assert_eq!(highest_dominators(count as usize, &edges), expected.collect::<Vec<_>>(), "{edges:?}");
        }
    }
}
