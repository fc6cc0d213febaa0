//! Shortest paths from every node or from some, eight sources to a pass.
//!
//! Only each group's total betweenness is needed. That is the sum, over pairs, of the mean number
//! of its members inside their shortest paths, which a breadth-first search can carry forwards
//! beside the path counts. So Brandes's backward pass is not needed. O(sources · m) time, O(n) memory.

use linklab_graph::{Graph, Node};
use linklab_numeric::simd::*;
use linklab_numeric::vectorized;
use rayon::prelude::*;

const SOURCES: usize = 8;
/// Path counts grow exponentially on lattices, and only their ratios matter.
const RESCALE_ABOVE: f64 = 1e100;

type PerSource = [f64; SOURCES];

#[derive(Default)]
pub struct PathSums {
    /// For each node, the other sources that reach it, and the sum of their distances.
    pub arrivals: Vec<[u64; 2]>,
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
    pub fn new(graph: &Graph, groups: &[bool], sources: &[Node]) -> Self {
        // Only whole numbers are summed within a job, so the division among threads changes nothing.
        let batches: Vec<_> = sources.chunks(SOURCES).collect();
        let job = |batches: &[&[Node]]| {
            let mut search = Search::new(graph, groups);
            let parts: Vec<_> = batches.iter().map(|sources| vectorized!(simd => search.run(simd, sources))).collect();
            (parts, search.arrivals)
        };
        let jobs: Vec<_> =
            batches.par_chunks(batches.len().div_ceil(rayon::current_num_threads()).max(1)).map(job).collect();
        let mut all = Self { arrivals: vec![[0; 2]; graph.node_count()], ..Self::default() };
        for (parts, arrivals) in jobs {
            all.arrivals.as_flattened_mut().iter_mut().zip(arrivals.as_flattened()).for_each(|(sum, own)| *sum += own);
            for part in parts {
                all.betweenness = [0, 1].map(|group| all.betweenness[group] + part.betweenness[group]);
                all.mixed_distance += part.mixed_distance;
                all.mixed_pairs += part.mixed_pairs;
            }
        }
        all
    }

    /// (r / sum of distances) · r / other sources, for the r in reach; 0 for a node that none reaches.
    pub fn closeness(&self, sources: &[Node]) -> Vec<f64> {
        let mut others = vec![sources.len() as f64; self.arrivals.len()];
        sources.iter().for_each(|&source| others[source as usize] -= 1.0);
        let of_node = |(arrivals, others): (&[u64; 2], f64)| {
            let [reach, total] = arrivals.map(|count| count as f64);
            if reach > 0.0 { reach / total * reach / others } else { 0.0 }
        };
        self.arrivals.iter().zip(others).map(of_node).collect()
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
    arrivals: Vec<[u64; 2]>,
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
            arrivals: vec![[0; 2]; nodes],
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
    fn run<S: Simd>(&mut self, simd: S, sources: &[Node]) -> PathSums {
        self.seen.fill(0);
        let mut frontier = Vec::new();
        for (lane, &source) in sources.iter().enumerate() {
            let mut counts = Counts::default();
            counts.0[0][lane] = 1.0;
            self.seen[source as usize] = 1 << lane;
            frontier.push((source, 1 << lane, counts));
        }
        // By the target's group, and in all.
        let [zero, one] = [f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0)];
        let (mut reached, mut distances, mut inside_1) = ([zero; 2], [zero; 2], zero);
        let mut distance = 0.0;
        while !frontier.is_empty() {
            distance += 1.0;
            let count = self.spread(&frontier);
            frontier.clear();
            let mut largest = zero;
            for &node in &self.touched[..count] {
                let new = std::mem::take(&mut self.arriving[node as usize]);
                let Counts([paths, members]) = std::mem::take(&mut self.incoming[node as usize]);
                let group = usize::from(self.groups[node as usize]);
                self.seen[node as usize] |= new;
                let [reach, total] = &mut self.arrivals[node as usize];
                (*reach, *total) =
                    (*reach + u64::from(new.count_ones()), *total + u64::from(new.count_ones()) * distance as u64);
                let here = mask64x8::from_bitmask(simd, u64::from(new)).select(one, zero);
                let (paths, members) = (f64x8::load_array(simd, paths) * here, f64x8::load_array(simd, members) * here);
                reached[group] += here;
                distances[group] += here * distance;
                inside_1 += members / paths.simd_gt(0.0).select(paths, one);
                largest = largest.max(paths);
                frontier.push((node, new, Counts([paths.to_array(), (members + paths * group as f64).to_array()])));
            }
            for lane in (0..SOURCES).filter(|&lane| largest[lane] > RESCALE_ABOVE) {
                frontier.iter_mut().flat_map(|entry| &mut entry.2.0).for_each(|counts| counts[lane] /= RESCALE_ABOVE);
            }
        }

        let mut sums = PathSums::default();
        for (lane, &source) in sources.iter().enumerate() {
            let (reach, total) = (reached[0][lane] + reached[1][lane], distances[0][lane] + distances[1][lane]);
            sums.betweenness[0] += total - reach - inside_1[lane];
            sums.betweenness[1] += inside_1[lane];
            let other = usize::from(!self.groups[source as usize]);
            sums.mixed_distance += distances[other][lane];
            sums.mixed_pairs += reached[other][lane];
        }
        sums
    }
}
