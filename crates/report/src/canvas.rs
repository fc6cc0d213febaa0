//! Shapes and text, written as SVG.

use std::sync::LazyLock;

use crate::style::Style;

pub const FONT: &str = "DejaVu Sans";

pub type Point = (f64, f64);

/// The width of a text in the figures' font. A character that it lacks counts as a square.
pub fn text_width(text: &str, size: f64) -> f64 {
    static FACE: LazyLock<ttf_parser::Face<'_>> =
        LazyLock::new(|| ttf_parser::Face::parse(dejavu::sans::regular(), 0).expect("the font is valid"));
    let em = FACE.units_per_em();
    let advance = |character| FACE.glyph_index(character).and_then(|glyph| FACE.glyph_hor_advance(glyph)).unwrap_or(em);
    text.chars().map(|character| f64::from(advance(character))).sum::<f64>() * size / f64::from(em)
}

/// A text as lines that are no wider than `width`, but for single long words.
pub fn wrap(text: &str, size: f64, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if text_width(&format!("{line} {word}"), size) <= width => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

fn escape(text: &str) -> String {
    let allowed = |character: char| !character.is_control() && !matches!(character, '\u{fffe}' | '\u{ffff}');
    let text: String = text.chars().map(|character| if allowed(character) { character } else { ' ' }).collect();
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn coordinates(points: &[Point]) -> String {
    points.iter().map(|(x, y)| format!("{x:.2},{y:.2}")).collect::<Vec<_>>().join(" ")
}

/// Which part of a text lies at its position, and the direction in which it runs.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// Centred, and running upwards.
    Upright,
    /// Ending there, and rising at 30 degrees.
    Slanted,
}

#[derive(Default)]
pub struct Canvas(Vec<String>);

impl Canvas {
    pub fn text(&mut self, (x, y): Point, text: &str, size: f64, anchor: Anchor) {
        let (anchor, degrees) = match anchor {
            Anchor::Start => ("start", 0),
            Anchor::Middle => ("middle", 0),
            Anchor::End => ("end", 0),
            Anchor::Upright => ("middle", -90),
            Anchor::Slanted => ("end", -30),
        };
        let place = format!(r#"transform="translate({x:.2} {y:.2}) rotate({degrees})" text-anchor="{anchor}""#);
        self.0.push(format!(r#"<text {place} font-size="{size}">{}</text>"#, escape(text)));
    }

    pub fn line(&mut self, points: &[Point], color: &str, width: f64, dashes: &str) {
        let stroke = format!(r#"stroke="{color}" stroke-width="{width}" stroke-dasharray="{dashes}""#);
        self.0.push(format!(r#"<polyline points="{}" fill="none" {stroke}/>"#, coordinates(points)));
    }

    pub fn band(&mut self, outline: &[Point], color: &str) {
        self.0.push(format!(r#"<polygon points="{}" fill="{color}" fill-opacity="0.18"/>"#, coordinates(outline)));
    }

    /// A style's line through `points`, and its markers at `marked`.
    pub fn series(&mut self, points: &[Point], marked: &[Point], style: Style) {
        if let Some(dashes) = style.dashes {
            self.line(points, style.color, 1.5, dashes);
        }
        let (fill, stroke) = if style.hollow { ("none", style.color) } else { (style.color, "#ffffff") };
        for outline in style.marker.iter().flat_map(|marker| marked.iter().map(|&point| marker.outline(point))) {
            let width = if style.hollow { 0.9 } else { 0.5 };
            self.0.push(format!(
                r#"<polygon points="{}" fill="{fill}" stroke="{stroke}" stroke-width="{width}"/>"#,
                coordinates(&outline)
            ));
        }
    }

    pub fn finish(self, width: f64, height: f64) -> String {
        let (width, height) = (width.ceil(), height.ceil());
        let size = format!(r#"width="{width}" height="{height}""#);
        let text = format!(r##"font-family="{FONT}, Verdana, sans-serif" fill="#1a1a1a" stroke-linejoin="round""##);
        let opening =
            format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" {text}>"#);
        format!("{opening}\n<rect {size} fill=\"#ffffff\"/>\n{}\n</svg>\n", self.0.join("\n"))
    }
}
