//! The examples of one training step.

use linklab_graph::{Graph, Node, Seed, Stream};
use rand::Rng;

use crate::alias::Alias;
use crate::walks::{self, below};

/// Draws triples of a walk's start, a later node of that walk, and a negative.
pub struct BatchSampler<'a> {
    graph: &'a Graph,
    stream: Stream,
    linked: Vec<Node>,
    noise: Alias,
    walk_length: usize,
    walks: Vec<Node>,
    triples: Vec<[Node; 3]>,
}

impl<'a> BatchSampler<'a> {
    pub fn new(graph: &'a Graph, batch: usize, walk_length: usize, seed: Seed) -> Self {
        let noise: Vec<_> = graph.nodes().map(|node| (graph.degree(node) as f32).powf(0.75)).collect();
        Self {
            graph,
            stream: seed.stream(),
            linked: graph.linked_nodes(),
            noise: Alias::new(&noise),
            walk_length,
            walks: vec![0; batch.div_ceil(walk_length - 1) * walk_length],
            triples: vec![[0; 3]; batch],
        }
    }

    pub fn draw(&mut self) -> &mut [[Node; 3]] {
        let start = |_| self.linked[below(self.stream.next_u32(), self.linked.len())];
        let starts: Vec<_> = (0..self.walks.len() / self.walk_length).map(start).collect();
        walks::uniform(self.graph, &starts, &mut self.stream, &mut self.walks);
        for (triples, walk) in self.triples.chunks_mut(self.walk_length - 1).zip(self.walks.chunks(self.walk_length)) {
            for (triple, &later) in triples.iter_mut().zip(&walk[1..]) {
                *triple = [walk[0], later, self.noise.draw(&mut self.stream)];
            }
        }
        &mut self.triples
    }
}
