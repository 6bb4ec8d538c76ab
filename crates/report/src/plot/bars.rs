//! Horizontal bars, one row per name.

use itertools::Itertools;

use super::canvas::{Anchor, Canvas, Stroke, Svg, text_width, widest};
use super::frame::{Axis, Frame, MARGIN};
use super::legend::Legend;
use super::scale::Scale;
use super::style::{HALF, INK};
use crate::format::rounded;
use crate::label::Label;

/// The height that a name takes above its bar.
const NAME_LINE: f64 = 16.0;

/// One value per row. Layers are stacked.
pub struct Layer {
    pub name: String,
    pub colour: &'static str,
    pub values: Vec<f64>,
}

/// A bar chart.
#[derive(Default)]
pub struct Bars<'a> {
    pub quantity: &'a str,
    pub names: Vec<&'a Label>,
    pub layers: Vec<Layer>,
    /// The ends of a whisker on each bar, or none at all.
    pub whiskers: Vec<(f64, f64)>,
    /// The axis goes at least this far.
    pub reach: f64,
}

impl<'a> Bars<'a> {
    pub fn plain(
        quantity: &'a str,
        colour: &'static str,
        rows: impl Iterator<Item = (&'a Label, f64)>,
    ) -> Self {
        let (names, values) = rows.unzip();
        let layers = vec![Layer { name: quantity.into(), colour, values }];
        Self { quantity, names, layers, ..Self::default() }
    }

    pub fn draw(&self, width: f64) -> Svg {
        let rows = self.names.len();
        let name_width = widest(self.names.iter().copied());
        // On a phone, long names would leave no room beside them.
        let names_above = width < HALF && name_width > 0.35 * width;
        let left = if names_above { 12.0 } else { name_width + 16.0 };
        let above = if names_above { NAME_LINE } else { 0.0 };
        let bar = if rows > 20 || names_above { 11.0 } else { 16.0 };
        let pitch = above + 1.45 * bar;

        let keys = if self.layers.len() > 1 { &self.layers[..] } else { &[] };
        let legend =
            Legend::below(&keys.iter().map(|layer| text_width(&layer.name) + 36.0).collect_vec(), width, 0.0);
        let top = if keys.is_empty() { 6.0 } else { legend.height + 8.0 };
        let frame = Frame { corner: (left, top), size: (width - left - 22.0, pitch * rows as f64 + 2.0) };
        let totals = (0..rows).map(|row| self.layers.iter().map(|layer| layer.values[row]).sum());
        let ends = self.whiskers.iter().flat_map(|&(low, high)| [low, high]);
        let scale = Scale::linear(totals.chain(ends).chain([0.0, self.reach]));

        let mut canvas = Canvas::new(width, top + frame.size.1 + MARGIN.1);
        frame.draw_x_axis(&mut canvas, &Axis::new(self.quantity, scale));
        for (layer, &(x, y)) in keys.iter().zip(&legend.places) {
            canvas.rect((x, y - 6.0), (12.0, 12.0), layer.colour);
            canvas.text((x + 17.0, y), Anchor::Start, &layer.name);
        }
        for (row, name) in self.names.iter().enumerate() {
            let y = top + pitch * row as f64 + (pitch + above) / 2.0;
            if names_above {
                canvas.label((left, y - NAME_LINE + 1.0), Anchor::Start, name);
            } else {
                canvas.label((left - 8.0, y), Anchor::End, name);
            }
            let strip = Frame { corner: (left, y - bar / 2.0), size: (frame.size.0, bar) };
            self.draw_row(&mut canvas, row, strip, scale);
        }
        canvas.finish()
    }

    fn draw_row(&self, canvas: &mut Canvas, row: usize, strip: Frame, scale: Scale) {
        let mut start = 0.0;
        for layer in self.layers.iter().filter(|layer| layer.values[row].is_normal()) {
            let value = layer.values[row];
            let [from, to] = [start, start + value].map(|end| scale.share(end));
            let shown = if value.fract() == 0.0 { value.to_string() } else { rounded(value, 4) };
            canvas.hinted(&format!("{}: {shown}", layer.name), |canvas| {
                let size = ((to - from).abs() * strip.size.0, strip.size.1);
                canvas.rect(strip.at(from.min(to), 1.0), size, layer.colour);
            });
            start += value;
        }
        if let Some(&(low, high)) = self.whiskers.get(row).filter(|(low, high)| low <= high) {
            let caps = [low, high].map(|end| [0.5, 0.2, 0.8, 0.5].map(|y| strip.at(scale.share(end), y)));
            canvas.line(caps.concat(), Stroke::solid(INK, 1.3));
        }
    }
}
