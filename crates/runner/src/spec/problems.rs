//! The mistakes in a spec, gathered so that they can be shown all at once.

use std::collections::BTreeMap;
use std::io::IsTerminal;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::document::{Node, Place};
use super::yaml;

/// A grid can repeat one mistake at every point.
const MOST_PER_PLACE: usize = 3;
const MOST_SHOWN: usize = 50;

/// A text that places refer to.
pub struct Source {
    pub name: String,
    pub text: String,
}

/// Messages and hints, by place.
#[derive(Default)]
pub struct Problems(BTreeMap<Place, Vec<(String, String)>>);

/// A hint for a name that is not among `known`: the nearest one, or all of them.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let plain: String = name.to_lowercase().replace(['-', ' '], "_").chars().take(100).collect();
    let likeness = |other: &str| {
        let contains = plain.len().min(other.len()) >= 3 && (plain.contains(other) || other.contains(&plain));
        strsim::normalized_damerau_levenshtein(&plain, &other.to_lowercase()).max(if contains { 0.61 } else { 0.0 })
    };
    let nearest = known.iter().rev().map(|&other| (likeness(other), other)).max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((likeness, other)) if likeness >= 0.6 => format!("did you mean `{other}`?"),
        Some(_) => format!("choose from: {}", known[..known.len().min(60)].join(", ")),
        None => "there is none to choose from; remove it".to_owned(),
    }
}

impl Problems {
    pub fn add(&mut self, place: Place, message: impl Into<String>, hint: impl Into<String>) {
        let (here, problem) = (self.0.entry(place).or_default(), (message.into(), hint.into()));
        if here.len() < MOST_PER_PLACE && !here.contains(&problem) {
            here.push(problem);
        }
    }

    /// Reports a problem, for a function that then has nothing to give.
    pub fn refuse<T>(&mut self, place: Place, message: impl Into<String>, hint: impl Into<String>) -> Option<T> {
        self.add(place, message, hint);
        None
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    /// Reports the keys of a table that are not `known`. `what` completes "unknown key … in".
    pub fn check_keys(&mut self, table: &Node, known: &[&str], what: &str) {
        for entry in table.entries().iter().filter(|entry| !known.contains(&entry.key.as_str())).take(MOST_SHOWN) {
            let hint = if super::TOP_KEYS[..2].contains(&entry.key.as_str()) && what != super::TOP {
                "move it to the top of the spec, above the first [section]".to_owned()
            } else {
                suggest(&entry.key, known.iter().copied())
            };
            self.add(entry.key_place, format!("unknown key `{}` in {what}", entry.key), hint);
        }
    }

    /// The report, in the order of the spec.
    pub fn render(&self, sources: &[Source]) -> String {
        let renderer = if std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none() {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        let all = || self.0.iter().flat_map(|(place, problems)| problems.iter().map(move |problem| (*place, problem)));
        let render = |(place, (message, hint)): (Place, &(String, String))| {
            let (Source { name, text }, span) = match place {
                Place::Text { source, start, end } => (&sources[source], start..end),
                Place::Yaml(number) => {
                    let start = yaml::locate(&sources[0].text, number);
                    let rest = sources[0].text.get(start..).unwrap_or_default();
                    (
                        &sources[0],
                        start
                            ..start
                                + rest.find(|c: char| c.is_whitespace() || ",:]}".contains(c)).unwrap_or(rest.len()),
                    )
                }
            };
            let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
            let snippet = Snippet::source(text).path(name).annotation(AnnotationKind::Primary.span(span));
            renderer.render(&[Level::ERROR.primary_title(message).element(snippet).element(Level::HELP.message(hint))])
        };
        let mut reports: Vec<_> = all().take(MOST_SHOWN).map(render).collect();
        let count = self.count();
        reports.push(format!(
            "{count} {} in {}; nothing was run",
            if count == 1 { "mistake" } else { "mistakes" },
            sources[0].name
        ));
        reports.join("\n\n")
    }
}
