//! Node names, numbered as they are met.

use std::borrow::Cow;
use std::collections::HashMap;

use indexmap::IndexSet;
use linklab_graph::Node;
use unicode_normalization::UnicodeNormalization;

const SHORT: usize = 20;

/// The number below 10⁷ that a name is in its usual spelling.
#[inline]
fn small_number(name: &str) -> Option<usize> {
    let digit = |number: usize, byte: u8| byte.is_ascii_digit().then(|| 10 * number + usize::from(byte - b'0'));
    ((1..8).contains(&name.len()) && !name.starts_with('0')).then(|| name.bytes().try_fold(0, digit))?
}

#[inline]
fn is_digits(name: &str) -> bool {
    let digits = name.strip_prefix('-').unwrap_or(name);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// One spelling for names that read alike: accents composed, spaces plain, and whole numbers
/// without the `.0` of pandas or the `e+05` of R.
pub fn tidy(name: &str) -> Cow<'_, str> {
    if !name.is_ascii() {
        return name.nfc().map(|character| if character.is_whitespace() { ' ' } else { character }).collect();
    }
    if let Some(digits) = name.strip_suffix(".0").filter(|digits| is_digits(digits)) {
        return digits.into();
    }
    // From twelve digits on, a spreadsheet's exponent stands for digits that it has dropped.
    let number = name.bytes().skip(1).any(|byte| byte == b'+').then(|| name.parse::<f64>().ok()).flatten();
    number
        .filter(|number| number.fract() == 0.0 && number.abs() < 1e11)
        .map_or(name.into(), |number| number.to_string().into())
}

/// Whether a name is a whole number.
#[inline]
pub fn is_number(name: &str) -> bool {
    is_digits(name) || is_digits(&tidy(name))
}

#[derive(Default)]
pub struct Nodes {
    names: IndexSet<Box<str>, foldhash::fast::RandomState>,
    /// The first name without its last digits, as the `n` of `n17`.
    prefix: String,
    /// One more than the node that each small number names after that prefix, or 0. It spares most files the hashing.
    by_number: Vec<Node>,
    /// The node of each short name as it was written. That takes one visit to memory, and `names` three.
    by_short_name: HashMap<[u8; SHORT], Node, foldhash::fast::RandomState>,
}

impl Nodes {
    pub fn find(&self, name: &str) -> Option<Node> {
        self.names.get_index_of(&*tidy(name)).map(|index| index as Node)
    }

    #[inline]
    pub fn add(&mut self, name: &str) -> Node {
        let Self { names, prefix, by_number, by_short_name } = self;
        if names.is_empty() && name.ends_with(|last: char| last.is_ascii_digit()) {
            name.trim_end_matches(|last: char| last.is_ascii_digit()).clone_into(prefix);
        }
        let mut add = || {
            let name = tidy(name);
            names.get_index_of(&*name).unwrap_or_else(|| names.insert_full(name.into()).0) as Node
        };
        // Stripping an empty prefix is not free: it doubles the time of a plain edge list.
        let rest = if prefix.is_empty() { Some(name) } else { name.strip_prefix(prefix.as_str()) };
        if let Some(number) = rest.and_then(small_number) {
            by_number.resize(by_number.len().max(number + 1), 0);
            if by_number[number] == 0 {
                by_number[number] = add() + 1;
            }
            by_number[number] - 1
        } else if name.len() <= SHORT {
            // No text has this byte.
            let mut key = [u8::MAX; SHORT];
            key[..name.len()].copy_from_slice(name.as_bytes());
            *by_short_name.entry(key).or_insert_with(add)
        } else {
            add()
        }
    }

    /// The nodes named 1 to `count`.
    pub fn add_numbered(&mut self, count: usize) -> Vec<Node> {
        (1..=count).map(|number| self.add(&number.to_string())).collect()
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    pub fn name(&self, node: Node) -> &str {
        &self.names[node as usize]
    }

    /// The nodes in order of a hash of their names. Unlike the order of a file, it gives no
    /// structure away, and it is the same however the file's rows are sorted.
    pub fn hashed_order(&self) -> Vec<Node> {
        let mut order: Vec<_> = (0..self.count() as Node).collect();
        order.sort_by_cached_key(|&node| *blake3::hash(self.name(node).as_bytes()).as_bytes());
        order
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn the_shortcuts_number_names_as_a_plain_set_does(
            names in prop::collection::vec("(|n|é|-|n1|a name of over twenty bytes )[012]{0,2}(|\\.0)", 1..60),
        ) {
            let (mut nodes, mut plain) = (Nodes::default(), IndexSet::new());
            for name in &names {
                prop_assert_eq!(nodes.add(name) as usize, plain.insert_full(tidy(name)).0);
            }
        }
    }
}
