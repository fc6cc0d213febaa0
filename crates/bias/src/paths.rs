//! Shortest paths from every node, eight sources to a pass.
//!
//! Only each group's total betweenness is needed. That is the sum, over pairs, of the mean number
//! of its members inside their shortest paths, which a breadth-first search can carry forwards
//! beside the path counts. So Brandes's backward pass is not needed. O(n · m) time, O(n) memory.

use linklab_graph::{Graph, Node};
use linklab_numeric::vectorized;
use rayon::prelude::*;

const SOURCES: usize = 8;
/// Path counts grow exponentially on lattices, and only their ratios matter.
const RESCALE_ABOVE: f64 = 1e100;

type PerSource = [f64; SOURCES];

#[derive(Default)]
pub struct PathSums {
    /// (r / sum of distances) · r / (n − 1), for r other nodes in reach; 0 for an isolated node.
    pub closeness: Vec<f64>,
    /// Each group's total, over ordered pairs.
    pub betweenness: [f64; 2],
    /// The distances and the number of connected ordered pairs in different groups.
    pub mixed_distance: f64,
    pub mixed_pairs: f64,
}

/// For each source, the shortest paths to a node, and the nodes of group 1 inside all of them.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Counts([PerSource; 2]);

impl PathSums {
    pub fn new(graph: &Graph, groups: &[bool]) -> Self {
        let sources: Vec<_> = graph.nodes().collect();
        let batches = sources.par_chunks(SOURCES).with_min_len(8);
        let parts: Vec<_> = batches
            .map_init(|| Search::new(graph, groups), |search, sources| vectorized!(_ => search.run(sources)))
            .collect();
        parts.into_iter().fold(Self::default(), |mut all, part| {
            all.closeness.extend(part.closeness);
            all.betweenness = [0, 1].map(|group| all.betweenness[group] + part.betweenness[group]);
            Self {
                mixed_distance: all.mixed_distance + part.mixed_distance,
                mixed_pairs: all.mixed_pairs + part.mixed_pairs,
                ..all
            }
        })
    }
}

struct Search<'a> {
    graph: &'a Graph,
    groups: &'a [bool],
    /// A bit per source: those that reached a node earlier, and those that reach it in this step.
    seen: Vec<u8>,
    arriving: Vec<u8>,
    /// What this step brings to each node. All zero between steps.
    incoming: Vec<Counts>,
    touched: Vec<Node>,
    open: Vec<Node>,
}

impl<'a> Search<'a> {
    fn new(graph: &'a Graph, groups: &'a [bool]) -> Self {
        let nodes = graph.node_count();
        Self {
            graph,
            groups,
            seen: vec![0; nodes],
            arriving: vec![0; nodes],
            incoming: vec![Counts::default(); nodes],
            touched: vec![0; nodes + 1],
            open: vec![0; nodes],
        }
    }

    /// Sends the frontier's counts on, and gives the number of nodes in `touched`.
    #[inline(always)]
    fn spread(&mut self, frontier: &[(Node, u8, Counts)]) -> usize {
        let (seen, arriving, incoming) = (&self.seen[..], &mut self.arriving[..], &mut self.incoming[..]);
        let (touched, open, mut count) = (&mut self.touched[..], &mut self.open[..], 0);
        for &(node, sources, counts) in frontier {
            // Which neighbours are new is unpredictable, so they are listed without a branch.
            let mut new = 0;
            for &other in self.graph.neighbors(node) {
                open[new] = other;
                new += usize::from(sources & !seen[other as usize] != 0);
            }
            for other in open[..new].iter().map(|&other| other as usize) {
                touched[count] = other as Node;
                count += usize::from(arriving[other] == 0);
                arriving[other] |= sources & !seen[other];
                incoming[other]
                    .0
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(counts.0.as_flattened())
                    .for_each(|(sum, count)| *sum += count);
            }
        }
        count
    }

    #[inline(always)]
    fn run(&mut self, sources: &[Node]) -> PathSums {
        self.seen.fill(0);
        let mut frontier = Vec::new();
        for (lane, &source) in sources.iter().enumerate() {
            let mut counts = Counts::default();
            counts.0[0][lane] = 1.0;
            self.seen[source as usize] = 1 << lane;
            frontier.push((source, 1 << lane, counts));
        }
        // By the target's group, and in all.
        let (mut reached, mut distances, mut inside_1) = ([[0.0; SOURCES]; 2], [[0.0; SOURCES]; 2], [0.0; SOURCES]);
        let mut distance = 0.0;
        while !frontier.is_empty() {
            distance += 1.0;
            let count = self.spread(&frontier);
            frontier.clear();
            let mut largest = [0.0_f64; SOURCES];
            for &node in &self.touched[..count] {
                let new = std::mem::take(&mut self.arriving[node as usize]);
                let Counts([mut paths, mut members]) = std::mem::take(&mut self.incoming[node as usize]);
                let group = usize::from(self.groups[node as usize]);
                self.seen[node as usize] |= new;
                for lane in 0..SOURCES {
                    let here = f64::from(new >> lane & 1);
                    (paths[lane], members[lane]) = (paths[lane] * here, members[lane] * here);
                    reached[group][lane] += here;
                    distances[group][lane] += here * distance;
                    inside_1[lane] += members[lane] / if paths[lane] > 0.0 { paths[lane] } else { 1.0 };
                    members[lane] += paths[lane] * group as f64;
                    largest[lane] = if paths[lane] > largest[lane] { paths[lane] } else { largest[lane] };
                }
                frontier.push((node, new, Counts([paths, members])));
            }
            for lane in (0..SOURCES).filter(|&lane| largest[lane] > RESCALE_ABOVE) {
                frontier.iter_mut().flat_map(|entry| &mut entry.2.0).for_each(|counts| counts[lane] /= RESCALE_ABOVE);
            }
        }

        let mut sums = PathSums::default();
        for (lane, &source) in sources.iter().enumerate() {
            let (reach, total) = (reached[0][lane] + reached[1][lane], distances[0][lane] + distances[1][lane]);
            sums.closeness.push(if reach > 0.0 { reach / total * reach / (self.groups.len() - 1) as f64 } else { 0.0 });
            sums.betweenness[0] += total - reach - inside_1[lane];
            sums.betweenness[1] += inside_1[lane];
            let other = usize::from(!self.groups[source as usize]);
            sums.mixed_distance += distances[other][lane];
            sums.mixed_pairs += reached[other][lane];
        }
        sums
    }
}
