//! A dot for each instance. A file gets the dots; the page gets what its script needs to draw them from the data.

use itertools::Itertools;
use serde::Serialize;

use super::canvas::{Canvas, Position, escaped};
use super::frame::Frame;
use super::scale::Scale;

/// How far beyond the end of its axis a failure is drawn, as a share of the axis.
pub const FAILED: f64 = 1.05;

/// Where the page's data has a value for each instance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Series {
    /// In the runs of this solver.
    Solver(usize),
    /// In this column of the table of instances.
    Column(usize),
    /// In this coordinate of the map.
    Map(usize),
}

/// How a dot looks.
#[derive(Clone, Copy, Serialize)]
pub struct Mark {
    /// A path from the dot's centre.
    shape: &'static str,
    #[serde(skip)]
    colour: &'static str,
    /// The width of the path's outline.
    #[serde(skip)]
    stroke: f64,
    /// Of dots in one square of this many pixels only one is drawn, so size follows the picture and not the data.
    grid: f64,
}

impl Mark {
    pub fn round(colour: &'static str, size: f64) -> Self {
        Self { shape: "h0", colour, stroke: size, grid: 2.0 }
    }

    /// One of six shapes, so that colour is never the only difference.
    pub fn shaped(colour: &'static str, index: usize) -> Self {
        const SHAPES: [&str; 6] = [
            "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
            "m0-4l3.6 6.4h-7.2z",
            "m-2.7-2.7h5.4v5.4h-5.4z",
            "m0-4l3.6 4-3.6 4-3.6-4z",
            "m0 4l3.6-6.4h-7.2z",
            "m-1.2-3.8h2.4v2.6h2.6v2.4h-2.6v2.6h-2.4v-2.6h-2.6v-2.4h2.6z",
        ];
        Self { shape: SHAPES[index % SHAPES.len()], colour, stroke: 0.0, grid: 2.0 }
    }

    fn element(self, attributes: &str) -> String {
        let Self { colour, stroke, .. } = self;
        format!(
            r#"<path {attributes} fill="{colour}" stroke="{colour}" stroke-width="{stroke}" stroke-linecap="round"/>"#
        )
    }

    fn at(self, places: impl Iterator<Item = Position>) -> String {
        let places = places.unique_by(|(x, y)| ((x / self.grid) as i32, (y / self.grid) as i32));
        let path = places.map(|(x, y)| format!("M{} {}{}", x.round(), y.round(), self.shape)).join("");
        self.element(&format!(r#"d="{path}""#))
    }

    /// Draws one, as for a legend.
    pub fn draw(self, canvas: &mut Canvas, place: Position) {
        let element = self.at(std::iter::once(place));
        canvas.write_apart(&element, &element);
    }
}

/// Instances as dots in a frame, both of whose axes have one scale.
#[derive(Serialize)]
pub struct Cloud<'a> {
    pub x: Series,
    pub y: Series,
    pub scale: Scale,
    pub frame: Frame,
    pub mark: Mark,
    /// If given, only the instances that one of these solvers wins. None among them stands for no winner.
    pub winners: Option<&'a [Option<usize>]>,
}

impl Cloud<'_> {
    /// `points` are the values of its instances: infinite for a failure, and NaN if unknown.
    pub fn draw(&self, canvas: &mut Canvas, points: impl Iterator<Item = Position>) {
        let known = points.filter(|(x, y)| !x.is_nan() && !y.is_nan());
        let file = self.mark.at(known.map(|(x, y)| self.frame.at(self.share(x), self.share(y))));
        let recipe = serde_json::to_string(self).expect("numbers and lists are JSON");
        canvas.write_apart(&file, &self.mark.element(&format!(r#"data-cloud="{}""#, escaped(&recipe))));
    }

    fn share(&self, value: f64) -> f64 {
        if value.is_finite() { self.scale.share(value) } else { FAILED }
    }
}
