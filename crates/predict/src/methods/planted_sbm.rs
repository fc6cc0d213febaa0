//! The block model with the planted partition.

use linklab_generate::truth::Knowledge;
use linklab_params::parameters;

use crate::oracle::Oracle;

parameters! {
    /// Scores a pair by the edge density of its class in the full graph, with one block per
    /// structure and one for the bridges (Vlaskin and Altmann, appendix D). O(1) per pair.
    pub struct PlantedSbm {}
}

impl Oracle for PlantedSbm {
    const NAME: &'static str = "planted_sbm";
    const SUMMARY: &'static str = "Oracle: edge density between the planted blocks";
    const KNOWLEDGE: Knowledge = Knowledge::PlantedBlocks;
}
