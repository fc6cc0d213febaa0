//! How a series looks. Colour and marker both differ, so figures also read in grey.

use std::f64::consts::TAU;

/// Okabe and Ito's colours, then Paul Tol's muted ones: both are safe for colour-blind readers.
const COLORS: [&str; 13] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255", "#999933", "#888888",
    "#44aa99", "#aa4499", "#117733",
];

/// A regular polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    corners: u8,
    /// The angle of the first corner, in turns clockwise from the top.
    turn: f64,
    radius: f64,
}

const MARKERS: [Marker; 7] = [
    Marker { corners: 24, turn: 0.0, radius: 3.0 },
    Marker { corners: 4, turn: 0.125, radius: 3.8 },
    Marker { corners: 3, turn: 0.0, radius: 4.1 },
    Marker { corners: 4, turn: 0.0, radius: 3.9 },
    Marker { corners: 3, turn: 0.5, radius: 4.1 },
    Marker { corners: 5, turn: 0.0, radius: 3.5 },
    Marker { corners: 3, turn: 0.25, radius: 4.1 },
];

impl Marker {
    pub fn outline(self, (x, y): (f64, f64)) -> Vec<(f64, f64)> {
        let angles = (0..self.corners).map(|corner| TAU * (self.turn + f64::from(corner) / f64::from(self.corners)));
        angles.map(|angle| (x + self.radius * angle.sin(), y - self.radius * angle.cos())).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub color: &'static str,
    /// Lengths of dashes and gaps; `None` for markers without a line.
    pub dashes: Option<&'static str>,
    pub marker: Option<Marker>,
    pub hollow: bool,
}

impl Style {
    pub const fn line(color: &'static str, dashes: &'static str) -> Self {
        Self { color, dashes: Some(dashes), marker: None, hollow: false }
    }

    pub fn numbered(number: usize) -> Self {
        Self { marker: Some(MARKERS[number % MARKERS.len()]), ..Self::line(COLORS[number % COLORS.len()], "none") }
    }

    /// The measured values of an oracle, which lie on or near its exact line.
    pub fn oracle(number: usize, color: &'static str) -> Self {
        Self { color, dashes: None, marker: Some(MARKERS[number]), hollow: true }
    }
}
