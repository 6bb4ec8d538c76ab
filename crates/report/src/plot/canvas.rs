//! Drawing SVG. All text passes through here, and is escaped.

use askama::filters::{Html, escape};
use itertools::Itertools;

use super::INK;
use crate::format::{printable, shortened};

pub type Point = (f64, f64);

pub const FONT_SIZE: f64 = 12.0;
/// The most characters of a name that a plot shows.
pub const LONGEST_NAME: usize = 34;

/// Where text stands relative to its point.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// Centred, reading upwards.
    Upright,
    /// Starting at the point, reading upwards.
    Rising,
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub colour: &'static str,
    pub width: f64,
    /// As SVG's `stroke-dasharray`.
    pub dashes: &'static str,
}

impl Stroke {
    pub const fn solid(colour: &'static str, width: f64) -> Self {
        Self { colour, width, dashes: "none" }
    }
}

/// An SVG picture in the making.
pub struct Canvas(String);

fn escaped(text: &str) -> String {
    let Ok(text) = escape(printable(text), Html);
    text.to_string()
}

/// About how wide the longest of `names` is drawn.
pub fn widest<'a>(names: impl IntoIterator<Item = &'a str>) -> f64 {
    let width = |name| {
        let letters = shortened(name, LONGEST_NAME);
        letters
            .chars()
            .map(|sign| if sign.is_uppercase() || !sign.is_ascii() { 0.72 } else { 0.54 })
            .sum::<f64>()
    };
    FONT_SIZE * names.into_iter().map(width).fold(0.0, f64::max)
}

/// A coordinate, to a tenth of a pixel.
pub fn pixel(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

impl Canvas {
    pub fn new(width: f64, height: f64) -> Self {
        let (width, height) = (width.ceil(), height.ceil());
        let mut canvas = Self(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}" fill="{INK}">"#
        ));
        canvas.rect((0.0, 0.0), (width, height), "#fff");
        canvas
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>"
    }

    /// Groups what `draw` draws under SVG `attributes`, which hold nothing of the user's.
    pub fn group(&mut self, attributes: &str, draw: impl FnOnce(&mut Self)) {
        self.0 += &format!("<g {attributes}>");
        draw(self);
        self.0 += "</g>";
    }

    /// Shows `hint` when the pointer rests on what `draw` draws.
    pub fn hinted(&mut self, hint: &str, draw: impl FnOnce(&mut Self)) {
        self.0 += &format!(r#"<g class="hinted"><title>{}</title>"#, escaped(hint));
        draw(self);
        self.0 += "</g>";
    }

    pub fn rect(&mut self, corner: Point, size: Point, fill: &str) {
        let [x, y, width, height] = [corner.0, corner.1, size.0, size.1].map(pixel);
        self.0 += &format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#);
    }

    pub fn line(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        Stroke { colour, width, dashes }: Stroke,
    ) {
        let points = points.into_iter().map(|(x, y)| (pixel(x), pixel(y)));
        let path = points.dedup().map(|(x, y)| format!("{x} {y}")).join(" ");
        if !path.is_empty() {
            self.0 += &format!(
                r#"<path d="M{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}" stroke-linejoin="round"/>"#
            );
        }
    }

    /// Round dots. Of those on one pixel only one is drawn, so size follows the picture and not the data.
    pub fn dots(&mut self, points: impl IntoIterator<Item = Point>, colour: &str, size: f64) {
        let places = points.into_iter().map(|(x, y)| (x.round() as i32, y.round() as i32)).unique();
        let path = places.map(|(x, y)| format!("M{x} {y}h0")).join("");
        self.0 +=
            &format!(r#"<path d="{path}" stroke="{colour}" stroke-width="{size}" stroke-linecap="round"/>"#);
    }

    /// One of six shapes, so that colour is never the only difference.
    pub fn marker(&mut self, (x, y): Point, shape: usize, colour: &str) {
        const SHAPES: [&str; 6] = [
            "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
            "m0-4l3.6 6.4h-7.2z",
            "m-2.7-2.7h5.4v5.4h-5.4z",
            "m0-4l3.6 4-3.6 4-3.6-4z",
            "m0 4l3.6-6.4h-7.2z",
            "m-1.2-3.8h2.4v2.6h2.6v2.4h-2.6v2.6h-2.4v-2.6h-2.6v-2.4h2.6z",
        ];
        self.0 += &format!(r#"<path d="M{x:.0} {y:.0}{}" fill="{colour}"/>"#, SHAPES[shape % SHAPES.len()]);
    }

    /// Text whose middle line goes through the point.
    pub fn text(&mut self, (x, y): Point, anchor: Anchor, text: &str) {
        let (x, y) = (pixel(x), pixel(y));
        let turned = || format!(r#" transform="rotate(-90 {x} {y})""#);
        let (anchor, turn) = match anchor {
            Anchor::Start => ("start", String::new()),
            Anchor::Middle => ("middle", String::new()),
            Anchor::End => ("end", String::new()),
            Anchor::Upright => ("middle", turned()),
            Anchor::Rising => ("start", turned()),
        };
        self.0 += &format!(
            r#"<text x="{x}" y="{y}" dy=".35em" text-anchor="{anchor}"{turn}>{}</text>"#,
            escaped(text)
        );
    }

    /// A name, shortened if it is long.
    pub fn name(&mut self, at: Point, anchor: Anchor, name: &str) {
        match shortened(name, LONGEST_NAME) {
            short if short == name => self.text(at, anchor, name),
            short => self.hinted(name, |canvas| canvas.text(at, anchor, &short)),
        }
    }
}
