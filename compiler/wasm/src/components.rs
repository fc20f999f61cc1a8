//! Strongly connected components, by Tarjan's algorithm with an explicit stack.

const UNSEEN: usize = usize::MAX;

/// The components of the graph that contain a cycle. `successors` lists the edges of each node.
pub fn cycles(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let done = successors.len();
    // A node's place on `open`, or the least place that it is known to reach.
    let mut lowest = vec![UNSEEN; successors.len()];
    let (mut open, mut path, mut found) = (Vec::new(), Vec::new(), Vec::new());
    for root in 0..successors.len() {
        let mut entering = (lowest[root] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = entering.take() {
                lowest[node] = open.len();
                path.push((node, open.len(), 0));
                open.push(node);
            }
            let Some((node, place, edge)) = path.last_mut() else { break };
            match successors[*node].get(*edge) {
                Some(&next) if lowest[next] == UNSEEN => entering = Some(next),
                Some(&next) => {
                    lowest[*node] = lowest[*node].min(lowest[next]);
                    *edge += 1;
                }
                None => {
                    if lowest[*node] == *place {
                        let component = open.split_off(*place);
                        component.iter().for_each(|&member| lowest[member] = done);
                        if component.len() > 1 || successors[*node].contains(node) {
                            found.push(component);
                        }
                    }
                    path.pop();
                }
            }
        }
    }
    found
}
