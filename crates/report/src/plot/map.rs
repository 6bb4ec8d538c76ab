//! Instances as points of a plane, marked by the solver that wins them.

use itertools::Itertools;

use super::canvas::{Anchor, Canvas, Position, Stroke, Svg, text_width, widest};
use super::cloud::{Cloud, Mark, Series};
use super::frame::Frame;
use super::legend::Legend;
use super::scale::Scale;
use super::style::{GREY, GRID, MUTED, PALETTE, WIDE};
use crate::label::Label;

/// The instances that some solvers win.
pub struct Region {
    pub label: Label,
    /// None stands for no winner.
    pub winners: Vec<Option<usize>>,
}

/// Where each instance lies, and who wins it.
pub struct Map<'a> {
    /// Both coordinates go from 0 to 1.
    pub points: &'a [Position],
    pub winners: &'a [Option<usize>],
}

impl Map<'_> {
    /// One map, on which the `marked` regions have a colour and shape, and the two `plain` ones are grey.
    pub fn draw(&self, marked: &[Region], plain: &[Region; 2], width: f64) -> Svg {
        let marks = (0..marked.len()).map(|index| Mark::shaped(PALETTE[index], index));
        let marks = marks.chain([Mark::round(MUTED, 3.5), Mark::round(GREY, 3.5)]);
        let regions = marked.iter().chain(plain).zip(marks);
        let regions = regions.filter(|(region, _)| self.within(region).next().is_some()).collect_vec();
        let labels = regions.iter().map(|(region, _)| self.counted(region)).collect_vec();
        let height = if width < WIDE { 350.0 } else { 520.0 };
        let legend = Legend::new(labels.iter(), 18.0, width, height);
        let frame = Frame { corner: (26.0, 4.0), size: (legend.plot_width - 28.0, height - 34.0) };

        let mut canvas = Canvas::new(width, legend.height);
        outline(&mut canvas, frame);
        canvas.text((frame.at(0.5, 0.0).0, height - 16.0), Anchor::Middle, "First principal component");
        canvas.text((12.0, frame.at(0.0, 0.5).1), Anchor::Upright, "Second principal component");
        canvas.group(r#"fill-opacity=".85""#, |canvas| {
            // The smaller regions go on top of the larger ones, and all of them on top of the grey.
            let (coloured, grey) = regions.split_at(marked.len());
            for (region, mark) in grey.iter().rev().chain(coloured) {
                cloud(frame, *mark, Some(region)).draw(canvas, self.within(region));
            }
        });
        for (((_, mark), label), (x, y)) in regions.iter().zip(&labels).zip(legend.places) {
            mark.draw(&mut canvas, (x + 6.0, y));
            canvas.label((x + 18.0, y), Anchor::Start, label);
        }
        canvas.finish()
    }

    /// A small copy of the map for each region, which needs no colours however many there are.
    pub fn draw_each(&self, regions: &[Region], width: f64) -> Svg {
        const HEIGHT: f64 = 150.0;
        let labels = regions.iter().map(|region| self.counted(region)).collect_vec();
        let columns = if width < WIDE { 2 } else { 5 };
        let pitch = (width / columns as f64).floor();
        let frame_width = pitch - 8.0;
        let top = if widest(&labels) > frame_width { 38.0 } else { 24.0 };
        let frame = Frame { corner: (3.0, top), size: (frame_width, HEIGHT - top - 6.0) };
        let mut crowd = Canvas::part();
        outline(&mut crowd, frame);
        cloud(frame, Mark::round(GRID, 4.0), None).draw(&mut crowd, self.points.iter().copied());

        let mut canvas = Canvas::new(width, HEIGHT * regions.len().div_ceil(columns) as f64);
        for (index, (region, label)) in regions.iter().zip(&labels).enumerate() {
            let x = pitch * (index % columns) as f64;
            let y = HEIGHT * (index / columns) as f64;
            canvas.group(&format!(r#"transform="translate({x} {y})""#), |canvas| {
                canvas.hinted(&label.full, |canvas| heading(canvas, &label.short, frame_width));
                canvas.paste(&crowd);
                cloud(frame, Mark::round(PALETTE[0], 4.0), Some(region)).draw(canvas, self.within(region));
            });
        }
        canvas.finish()
    }

    fn within(&self, region: &Region) -> impl Iterator<Item = Position> {
        let points = self.points.iter().zip(self.winners);
        points.filter(|(_, winner)| region.winners.contains(winner)).map(|(&point, _)| point)
    }

    fn counted(&self, region: &Region) -> Label {
        let count = self.within(region).count();
        Label { full: region.label.full.clone(), short: format!("{} ({count})", region.label.short) }
    }
}

fn cloud(frame: Frame, mark: Mark, region: Option<&Region>) -> Cloud<'_> {
    // The scale reaches a little beyond the points, so that none lies on the outline.
    let scale = Scale::linear([-0.03, 1.03]);
    Cloud {
        x: Series::Map(0),
        y: Series::Map(1),
        scale,
        frame,
        mark,
        winners: region.map(|r| &r.winners[..]),
    }
}

fn outline(canvas: &mut Canvas, frame: Frame) {
    let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)];
    canvas.line(corners.map(|(x, y)| frame.at(x, y)), Stroke::solid(GREY, 1.0));
}

/// `text` above a small map, in two lines if one of this `width` does not hold it.
fn heading(canvas: &mut Canvas, text: &str, width: f64) {
    let mut ends = text.char_indices().map(|(start, _)| start).chain([text.len()]);
    let mut end = ends.rfind(|&end| text_width(&text[..end]) <= width).unwrap_or(0);
    if end < text.len() {
        end = text[..end].rfind([' ', '-', '_', '+']).filter(|&place| place > end / 2).unwrap_or(end);
    }
    canvas.text((3.0, 13.0), Anchor::Start, &text[..end]);
    if end < text.len() {
        canvas.text((3.0, 28.0), Anchor::Start, text[end..].trim_start());
    }
}
