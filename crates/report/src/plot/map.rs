//! Instances as points of a plane, marked by the solver that wins them.

use itertools::Itertools;

use super::canvas::{self, Anchor, Canvas, Point, Stroke};
use super::frame::Frame;
use super::{GREY, GRID, MUTED, PALETTE, Scale, WIDE};
use crate::format::shortened;

/// Markers closer than this many pixels to another of their region would only hide it.
const MARKER_SPACING: f64 = 3.0;

/// The instances that one solver wins.
pub struct Region<'a> {
    pub name: &'a str,
    pub rows: Vec<usize>,
}

fn placed(points: &[Point], frame: Frame) -> Vec<Point> {
    let (x, y) = (Scale::linear(points.iter().map(|p| p.0)), Scale::linear(points.iter().map(|p| p.1)));
    let inset = |share: f64| 0.03 + 0.94 * share;
    points.iter().map(|point| frame.at(inset(x.share(point.0)), inset(y.share(point.1)))).collect()
}

fn outline(canvas: &mut Canvas, frame: Frame) {
    let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)];
    canvas.line(corners.map(|(x, y)| frame.at(x, y)), Stroke::solid(GREY, 1.0));
}

/// One map, on which the first few `regions` have a colour and shape. `unclaimed` are in no region.
pub fn instance_map(points: &[Point], names: &[String], regions: &[Region], unclaimed: &Region) -> String {
    let (marked, others) = regions.split_at(regions.len().min(PALETTE.len()));
    let others =
        Region { name: "another solver", rows: others.iter().flat_map(|r| r.rows.clone()).collect() };
    let legend_width = canvas::widest(marked.iter().chain([&others, unclaimed]).map(|r| r.name)) + 84.0;
    let frame = Frame { corner: (26.0, 4.0), size: (WIDE - 26.0 - legend_width, 490.0) };
    let mut canvas = Canvas::new(WIDE, 520.0);
    outline(&mut canvas, frame);
    canvas.text((frame.at(0.5, 0.0).0, 508.0), Anchor::Middle, "First principal component");
    canvas.text((12.0, frame.at(0.0, 0.5).1), Anchor::Upright, "Second principal component");

    let places = placed(points, frame);
    let mut legend = (0..).map(|row| (WIDE - legend_width + 20.0, 14.0 + 20.0 * f64::from(row)));
    let mut entry = |canvas: &mut Canvas, region: &Region| {
        let (x, y) = legend.next().unwrap_or_default();
        let label = format!("{} ({})", shortened(region.name, canvas::LONGEST_NAME), region.rows.len());
        canvas.text((x + 12.0, y), Anchor::Start, &label);
        (x, y)
    };
    for (index, region) in marked.iter().enumerate() {
        let at = entry(&mut canvas, region);
        canvas.marker(at, index, PALETTE[index]);
    }
    for (region, colour, size) in [(&others, MUTED, 3.0), (unclaimed, "#d3d8de", 4.5)] {
        if !region.rows.is_empty() {
            let at = entry(&mut canvas, region);
            canvas.dots(region.rows.iter().map(|&row| places[row]).chain([at]), colour, size);
        }
    }
    // In the order of the instances, so that no solver's markers cover all of another's.
    let markers = marked
        .iter()
        .enumerate()
        .flat_map(|(index, region)| region.rows.iter().map(move |&row| (row, index)));
    let cell = |&(row, index): &(usize, usize)| {
        (index, (places[row].0 / MARKER_SPACING) as i32, (places[row].1 / MARKER_SPACING) as i32)
    };
    canvas.group(r#"fill-opacity=".85""#, |canvas| {
        for (row, index) in markers.sorted().unique_by(cell) {
            canvas.hinted(&names[row], |canvas| canvas.marker(places[row], index, PALETTE[index]));
        }
    });
    canvas.finish()
}

/// A small copy of the map for each region, which needs no colours however many there are.
pub fn map_per_region(points: &[Point], regions: &[Region]) -> String {
    let columns = if canvas::widest(regions.iter().map(|region| region.name)) > 130.0 { 4 } else { 6 };
    let (width, height) = (WIDE / columns as f64, 132.0);
    let frame = Frame { corner: (3.0, 22.0), size: (width - 6.0, height - 26.0) };
    let places = placed(points, frame);
    let crowd = places.iter().copied().unique_by(|&(x, y)| (x as i32 / 3, y as i32 / 3)).collect_vec();
    let mut canvas = Canvas::new(WIDE, height * regions.len().div_ceil(columns) as f64);
    for (index, region) in regions.iter().enumerate() {
        let (x, y) = (width * (index % columns) as f64, height * (index / columns) as f64);
        canvas.group(&format!(r#"transform="translate({x} {y})" font-size="11""#), |canvas| {
            let label = format!("{} ({})", shortened(region.name, 30), region.rows.len());
            canvas.hinted(region.name, |canvas| canvas.text((4.0, 13.0), Anchor::Start, &label));
            outline(canvas, frame);
            canvas.dots(crowd.iter().copied(), GRID, 3.5);
            canvas.dots(region.rows.iter().map(|&row| places[row]), PALETTE[0], 3.5);
        });
    }
    canvas.finish()
}
