//! Drawing SVG. All text passes through here, and is escaped.

use askama::filters::{Html, escape};
use itertools::Itertools;

use super::style::{FONT_SIZE, INK, PAPER};
use crate::format::printable;
use crate::label::Label;

pub type Position = (f64, f64);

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

/// A finished picture.
#[derive(Debug, Default)]
pub struct Svg {
    /// All of it.
    pub file: String,
    /// Without the dots of instances, which the page draws from its data.
    pub page: String,
}

/// A picture in the making.
pub struct Canvas(Svg);

pub fn escaped(text: &str) -> String {
    let Ok(text) = escape(printable(text), Html);
    text.to_string()
}

/// About how wide `text` is drawn.
pub fn text_width(text: &str) -> f64 {
    let ems = text.chars().map(|sign| match sign {
        'i' | 'j' | 'l' | 't' | 'f' | 'r' | '.' | ',' | ' ' | '-' | '(' | ')' => 0.36,
        'm' | 'w' | 'M' | 'W' | '%' => 0.9,
        _ if !sign.is_ascii() => 1.0,
        _ if sign.is_uppercase() => 0.72,
        _ => 0.58,
    });
    FONT_SIZE * ems.sum::<f64>()
}

pub fn widest<'a>(labels: impl IntoIterator<Item = &'a Label>) -> f64 {
    labels.into_iter().map(|label| text_width(&label.short)).fold(0.0, f64::max)
}

/// A coordinate, to a tenth of a pixel.
pub fn pixel(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

impl Canvas {
    pub fn new(width: f64, height: f64) -> Self {
        let width = width.ceil();
        let height = height.ceil();
        let mut canvas = Self::part();
        canvas.write(&format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}" fill="{INK}">"#
        ));
        canvas.rect((0.0, 0.0), (width, height), PAPER);
        canvas
    }

    /// A piece that is drawn once, and pasted often.
    pub fn part() -> Self {
        Self(Svg::default())
    }

    pub fn paste(&mut self, part: &Self) {
        self.write_apart(&part.0.file, &part.0.page);
    }

    pub fn finish(mut self) -> Svg {
        self.write("</svg>");
        self.0
    }

    fn write(&mut self, markup: &str) {
        self.write_apart(markup, markup);
    }

    /// Adds `markup` that differs between a file and the page. It holds nothing of the user's.
    pub fn write_apart(&mut self, file: &str, page: &str) {
        self.0.file += file;
        self.0.page += page;
    }

    /// Groups what `draw` draws under SVG `attributes`, which hold nothing of the user's.
    pub fn group(&mut self, attributes: &str, draw: impl FnOnce(&mut Self)) {
        self.write(&format!("<g {attributes}>"));
        draw(self);
        self.write("</g>");
    }

    /// Shows `hint` when the pointer rests on what `draw` draws.
    pub fn hinted(&mut self, hint: &str, draw: impl FnOnce(&mut Self)) {
        self.write(&format!("<g><title>{}</title>", escaped(hint)));
        draw(self);
        self.write("</g>");
    }

    pub fn rect(&mut self, corner: Position, size: Position, fill: &str) {
        let [x, y, width, height] = [corner.0, corner.1, size.0, size.1].map(pixel);
        self.write(&format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#));
    }

    /// Fills the `outline` of a path.
    pub fn shape(&mut self, outline: &str, fill: &str) {
        self.write(&format!(r#"<path d="{outline}" fill="{fill}"/>"#));
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Position>, stroke: Stroke) {
        let Stroke { colour, width, dashes } = stroke;
        let points = points.into_iter().map(|(x, y)| (pixel(x), pixel(y)));
        let path = points.dedup().map(|(x, y)| format!("{x} {y}")).join(" ");
        if !path.is_empty() {
            self.write(&format!(
                r#"<path d="M{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}" stroke-linejoin="round"/>"#
            ));
        }
    }

    /// Text whose middle line goes through the point.
    pub fn text(&mut self, at: Position, anchor: Anchor, text: &str) {
        let [x, y] = [at.0, at.1].map(pixel);
        let turn = match anchor {
            Anchor::Upright | Anchor::Rising => format!(r#" transform="rotate(-90 {x} {y})""#),
            Anchor::Start | Anchor::Middle | Anchor::End => String::new(),
        };
        let anchor = match anchor {
            Anchor::Start | Anchor::Rising => "start",
            Anchor::Middle | Anchor::Upright => "middle",
            Anchor::End => "end",
        };
        let text = escaped(text);
        self.write(&format!(
            r#"<text x="{x}" y="{y}" dy=".35em" text-anchor="{anchor}"{turn}>{text}</text>"#
        ));
    }

    /// A name, which shows in full under the pointer.
    pub fn label(&mut self, at: Position, anchor: Anchor, label: &Label) {
        if label.short == label.full {
            self.text(at, anchor, &label.full);
        } else {
            self.hinted(&label.full, |canvas| canvas.text(at, anchor, &label.short));
        }
    }
}
