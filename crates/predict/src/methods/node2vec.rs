//! node2vec.

use linklab_evaluate::scorer::Scorer;
use linklab_graph::{Node, Seed, Size, Stream, TrainGraph};
use linklab_params::{Invalid, parameters};

use crate::method::{Effort, Error, Fitted, Predictor};
use crate::skipgram::{Form, SkipGram, Vocabulary, Walks};
use crate::vectors::{self, Score, VectorModel};
use crate::walks::SecondOrder;

parameters! {
    /// [Second-order walks](SecondOrder), embedded by [skip-gram](crate::skipgram).
    ///
    /// # Complexity
    /// O(n · walks · walk_length · window) for the walks. Training takes O(epochs · n · dim) time, but
    /// the dense form makes at least one pass of O(n² · dim), and holds 4n² bytes of counts.
    ///
    /// # Reference
    /// Grover and Leskovec, "node2vec: scalable feature learning for networks", KDD 2016.
    pub struct Node2Vec {
        /// Length of a node's vector.
        dim: usize = 64, in 1..=4096;
        /// Walks from each node.
        walks: usize = 20, in 1..=100_000;
        /// Nodes in a walk.
        walk_length: usize = 80, in 2..=2000;
        /// The most steps between a node and its context.
        window: usize = 5, in 1..=100;
        /// Return parameter: a step back has weight 1/p.
        p: Option<f64> = Some(1.0), in 0.001..=1000.0;
        /// In-out parameter: a step away from the last node has weight 1/q.
        q: Option<f64> = Some(1.0), in 0.001..=1000.0;
        /// Pairs [p, q] that share the walks equally, in place of p and q.
        pq_mix: Option<Vec<[f64; 2]>> = None, in 0.001..=1000.0;
        /// How long to train.
        epochs: usize = 24, in 1..=10_000;
        /// Exact gradients over all pairs, or sampled ones; auto chooses by size.
        form: Form = Form::Auto;
        /// How two vectors become a score.
        score: Score = Score::Cosine;
    }
    resolved by Node2Vec::with_one_kind_of_bias;
}

impl Node2Vec {
    fn with_one_kind_of_bias(self) -> Result<Self, Invalid> {
        let Some(mix) = &self.pq_mix else { return Ok(self) };
        if [self.p, self.q].iter().flatten().any(|&bias| bias != 1.0) {
            return Err(Invalid::new(
                "pq_mix",
                "`pq_mix` replaces `p` and `q`",
                "give either `pq_mix`, or `p` and `q`",
            ));
        }
        if !self.walks.is_multiple_of(mix.len()) {
            let message = format!("{} walks cannot be shared equally among {} pairs", self.walks, mix.len());
            return Err(Invalid::new(
                "pq_mix",
                message,
                format!("set `walks = {}`", self.walks.next_multiple_of(mix.len())),
            ));
        }
        Ok(Self { p: None, q: None, ..self })
    }

    fn trainer(&self) -> SkipGram {
        let Self { dim, walks, walk_length, window, epochs, form, .. } = *self;
        SkipGram { dim, walks, walk_length, window, epochs, form }
    }
}

struct Mixture<'a> {
    walker: SecondOrder<'a>,
    biases: Vec<[f64; 2]>,
}

impl Walks for Mixture<'_> {
    fn fill(&self, round: usize, starts: &[Node], stream: &mut Stream, out: &mut [Node]) {
        self.walker.walk(self.biases[round % self.biases.len()], starts, stream, out);
    }
}

impl Predictor for Node2Vec {
    const NAME: &'static str = "node2vec";
    const SUMMARY: &'static str = "Skip-gram vectors from second-order random walks";
    type Model = VectorModel;

    fn fit(&self, train: &TrainGraph, _: &[bool], seed: Seed) -> Result<Fitted<VectorModel>, Error> {
        let vocabulary = Vocabulary::new(train, seed);
        let biases = self.pq_mix.clone().unwrap_or_else(|| vec![[self.p, self.q].map(|bias| bias.unwrap_or(1.0))]);
        let vectors =
            self.trainer().train(&vocabulary, &Mixture { walker: SecondOrder::new(&vocabulary.graph), biases }, seed);
        Ok(VectorModel::new(vectors, self.score, train, seed)?.into())
    }

    fn scorer(self, model: VectorModel, _: &TrainGraph) -> impl Scorer {
        model.scorer()
    }

    fn effort(&self, size: Size) -> Result<Effort, Invalid> {
        vectors::effort(size, self.dim, self.trainer().seconds(size)?)
    }
}
