//! Points as dots, or as their density where there are many, with lines between some.

use glam::{DVec2, Vec2};
use swarmbench_scenarios::scenario::Picture;

use super::{BLUE, INK, PAPER, RED, dot, line, ramp};
use crate::workloads::points::extent;

/// The paper, and the greys of ever more points to a pixel.
const SHADES: u8 = 5;

/// The colours of marked points, and of the lines from them.
const MARK: u8 = SHADES;
const LINK: u8 = SHADES + 1;

/// The share of the picture's side that is left blank at each edge.
const MARGIN: f64 = 0.02;

/// A picture holds a link for every so many pixels. More would hide the points.
const PIXELS_TO_A_LINK: usize = 500;

pub(in crate::workloads) struct PointPicture {
    pub(in crate::workloads) picture: Picture,
    /// The place that the top-left corner shows.
    corner: DVec2,
    /// The pixels to a unit of length.
    scale: f64,
    dot_width: f64,
}

impl PointPicture {
    /// A picture of `points` that has room for the `others` too.
    pub(in crate::workloads) fn new(points: &[Vec2], others: &[Vec2], side: usize) -> Self {
        let [least, most] = extent(points.iter().chain(others)).unwrap_or_default().map(|end| end.as_dvec2());
        let longest = Some((most - least).max_element()).filter(|&length| length > 0.0).unwrap_or(1.0);
        let scale = side as f64 * (1.0 - 2.0 * MARGIN) / longest;
        let size = ((most - least) * scale + side as f64 * 2.0 * MARGIN)
            .clamp(DVec2::splat((side / 8) as f64), DVec2::splat(side as f64));
        let palette = ramp(PAPER, INK, SHADES).chain([RED, BLUE]).collect();
        let spacing = (size.element_product() / points.len().max(1) as f64).sqrt();
        let mut own = Self {
            picture: Picture::new(size.x as usize, size.y as usize, palette),
            corner: least.midpoint(most) - size / (2.0 * scale),
            scale,
            dot_width: (spacing / 6.0).round().clamp(1.0, (side / 128).max(3) as f64),
        };
        if spacing < 2.0 {
            own.add_density(points);
        } else {
            for &point in points {
                let centre = own.place(point);
                dot(&mut own.picture, centre, own.dot_width, SHADES - 1);
            }
        }
        own
    }

    /// Marks a few of `count` points, spread evenly. `link` gives a point and where its line ends, or `None`
    /// for one that is not marked.
    pub(in crate::workloads) fn add_links(
        &mut self,
        count: usize,
        link: impl Fn(usize) -> Option<(Vec2, Option<Vec2>)>,
    ) {
        let most = (self.picture.pixels.cells().len() / PIXELS_TO_A_LINK).max(1);
        let marked = (0..count).filter_map(&link).count();
        let links = (0..count).filter_map(&link).step_by(marked.div_ceil(most).max(1));
        let links: Vec<_> = links.map(|(from, to)| (self.place(from), to.map(|to| self.place(to)))).collect();
        for &(from, to) in &links {
            to.into_iter().for_each(|to| line(&mut self.picture, [from, to], 1.0, LINK));
        }
        links.iter().for_each(|&(from, _)| dot(&mut self.picture, from, self.dot_width.max(2.0), MARK));
    }

    fn place(&self, point: Vec2) -> DVec2 {
        (point.as_dvec2() - self.corner) * self.scale
    }

    fn add_density(&mut self, points: &[Vec2]) {
        let width = self.picture.pixels.width();
        let height = self.picture.pixels.height();
        let mut counts = vec![0_u32; width * height];
        for &point in points {
            let DVec2 { x, y } = self.place(point);
            counts[(y as usize).min(height - 1) * width + (x as usize).min(width - 1)] += 1;
        }
        let most = f64::from(counts.iter().copied().fold(1, u32::max));
        // The root keeps thin ground visible beside a crowd.
        let shade = |count: u32| ((f64::from(count) / most).sqrt() * f64::from(SHADES - 1)).ceil() as u8;
        self.picture
            .pixels
            .cells_mut()
            .iter_mut()
            .zip(counts)
            .for_each(|(pixel, count)| *pixel = shade(count));
    }
}
