//! Figures, drawn from tables alone, as SVG, PNG and PDF.

mod axis;
mod canvas;
mod chart;
mod line;
mod render;
mod style;

pub use line::{LineFigure, MAX_CATEGORIES, MAX_PANELS, MAX_SERIES, Results};
pub use render::{Error, Rendered, render};
