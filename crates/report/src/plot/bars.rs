//! Horizontal bars, one row per name.

use super::canvas::{self, Anchor, Canvas, Stroke};
use super::frame::{Axis, Frame, MARGIN};
use super::{INK, Scale};
use crate::format::rounded;

/// One value per row. Layers are stacked.
pub struct Layer {
    pub name: String,
    pub colour: &'static str,
    pub values: Vec<f64>,
}

/// A bar chart.
pub struct Bars<'a> {
    pub width: f64,
    pub label: &'a str,
    pub names: Vec<&'a str>,
    pub layers: Vec<Layer>,
    /// The ends of a whisker on each bar, or none at all.
    pub whiskers: Vec<(f64, f64)>,
    /// The axis goes at least this far.
    pub reach: f64,
}

impl<'a> Bars<'a> {
    pub fn plain(
        width: f64,
        label: &'a str,
        colour: &'static str,
        rows: impl Iterator<Item = (&'a str, f64)>,
    ) -> Self {
        let (names, values) = rows.unzip();
        Self {
            width,
            label,
            names,
            layers: vec![Layer { name: label.into(), colour, values }],
            whiskers: Vec::new(),
            reach: 0.0,
        }
    }

    pub fn draw(&self) -> String {
        let rows = self.names.len();
        let pitch = if rows > 20 { 15.0 } else { 22.0 };
        let left = canvas::widest(self.names.iter().copied()) + 16.0;
        let top = if self.layers.len() > 1 { 30.0 } else { 6.0 };
        let frame =
            Frame { corner: (left, top), size: (self.width - left - 22.0, pitch * rows as f64 + 2.0) };
        let totals = (0..rows).map(|row| self.layers.iter().map(|layer| layer.values[row]).sum());
        let scale = Scale::linear(
            totals.chain(self.whiskers.iter().flat_map(|&(low, high)| [low, high])).chain([0.0, self.reach]),
        );
        let x = |value: f64| frame.at(scale.share(value), 0.0).0;

        let mut canvas = Canvas::new(self.width, top + frame.size.1 + MARGIN.1);
        frame.draw_x_axis(&mut canvas, &Axis::new(self.label, scale));
        for (row, name) in self.names.iter().enumerate() {
            let y = top + pitch * (row as f64 + 0.5);
            canvas.name((left - 8.0, y), Anchor::End, name);
            let mut start = 0.0;
            for layer in self.layers.iter().filter(|layer| layer.values[row].is_normal()) {
                let (value, end) = (layer.values[row], start + layer.values[row]);
                let shown = if value.fract() == 0.0 { value.to_string() } else { rounded(value, 4) };
                canvas.hinted(&format!("{name}\n{}: {shown}", layer.name), |canvas| {
                    let size = ((x(end) - x(start)).abs(), 0.72 * pitch);
                    canvas.rect((x(start.min(end)), y - 0.36 * pitch), size, layer.colour);
                });
                start = end;
            }
            if let Some(&(low, high)) = self.whiskers.get(row).filter(|(low, high)| low <= high) {
                let cap = |end: f64| [(x(end), y), (x(end), y - 4.0), (x(end), y + 4.0), (x(end), y)];
                canvas.line([cap(low), cap(high)].concat(), Stroke::solid(INK, 1.3));
            }
        }
        if self.layers.len() > 1 {
            self.draw_legend(&mut canvas, left);
        }
        canvas.finish()
    }

    fn draw_legend(&self, canvas: &mut Canvas, mut x: f64) {
        for layer in &self.layers {
            canvas.rect((x, 6.0), (12.0, 12.0), layer.colour);
            canvas.text((x + 17.0, 12.0), Anchor::Start, &layer.name);
            x += canvas::widest([layer.name.as_str()]) + 36.0;
        }
    }
}
