//! Rounds a user's positions to `f32`, and first moves them to the origin if that would lose too much.
//!
//! Map coordinates such as UTM run to millions of metres, where `f32` has steps of half a metre.

use std::array;

use super::coordinates::{Coordinate, Coordinates};
use crate::contract::Error;

/// Rounding may move a point by this share of the [`Scale`].
const TOLERANCE: f64 = 0.01;

/// The length that matters to a kernel, against which rounding is judged.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Scale {
    Radius(f64),
    /// The distance between the points if they were spread evenly over their bounding box.
    MeanSpacing,
}

/// Positions as the kernels take them.
#[derive(Debug, PartialEq)]
pub(crate) struct Rounded<const AXES: usize> {
    pub(crate) rows: Vec<[f32; AXES]>,
    /// For the input's notes, if the positions were moved.
    pub(crate) note: Option<String>,
}

/// Rounds the first `AXES` axes of `source` to `f32`. If that would move a point by over a hundredth of
/// `scale`, it goes through them again, and subtracts from each axis the middle of its range, rounded to a
/// whole number. It refuses positions for which that shift is not enough.
///
/// Positions that can meet must share one call, and so one shift.
pub(crate) fn round_positions<const AXES: usize>(
    source: &mut (impl Coordinates + ?Sized),
    scale: Scale,
) -> Result<Rounded<AXES>, Error> {
    let mut rows = vec![[0.0; AXES]; source.rows()?];
    let (error, bounds) = round_from(source, [Coordinate::default(); AXES], &mut rows)?;
    let (scale_name, length) = match scale {
        Scale::Radius(radius) => ("the radius", radius),
        Scale::MeanSpacing => ("the points' mean spacing", bounds.mean_spacing(rows.len())),
    };
    let is_harmless = |error: f64| error.is_finite() && error <= TOLERANCE * length;
    if rows.is_empty() || is_harmless(error) {
        return Ok(Rounded { rows, note: None });
    }

    let middle = array::from_fn(|axis| bounds.low[axis].whole_middle(bounds.high[axis]));
    let shift = middle.map(|value| value.to_string()).join(", ");
    let (error_left, _) = round_from(source, middle, &mut rows)?;
    if is_harmless(error_left) {
        let note = format!(
            "({shift}) was subtracted from every position, because rounding to float32 would have moved one \
             by over a hundredth of {scale_name}"
        );
        return Ok(Rounded { rows, note: Some(note) });
    }
    let files = source.files();
    if !error_left.is_finite() {
        return Err(Error::new(format!("{files}: the positions lie further apart than float32 can hold")));
    }
    Err(Error::new(format!(
        "{files}: rounding to float32 would move a position by {error_left:.1e}, which is over a hundredth of \
         {scale_name} ({length:.1e}), even with ({shift}) subtracted. Use a smaller area, or save the positions \
         as float32 to accept the rounding"
    )))
}

/// Fills `rows` with the positions as measured from `origin`. It gives the furthest that rounding has moved
/// one, which is infinite if one overflows, and the box around them as they were.
fn round_from<const AXES: usize>(
    source: &mut (impl Coordinates + ?Sized),
    origin: [Coordinate; AXES],
    rows: &mut [[f32; AXES]],
) -> Result<(f64, Bounds<AXES>), Error> {
    let mut bounds = Bounds { low: [f64::MAX.into(); AXES], high: [f64::MIN.into(); AXES] };
    let is_by_row = source.is_by_row();
    let mut open_sums = vec![0.0; if is_by_row { 1 } else { rows.len() }];
    let mut worst_square: f64 = 0.0;
    source.visit(|row, axis, value| {
        if axis < AXES {
            bounds.include(axis, value);
            let (rounded, error) = value.rounded_from(origin[axis]);
            rows[row][axis] = rounded;
            let sum = &mut open_sums[if is_by_row { 0 } else { row }];
            *sum = error * error + if axis == 0 { 0.0 } else { *sum };
            worst_square = worst_square.max(*sum);
        }
    })?;
    Ok((worst_square.sqrt(), bounds))
}

/// The box around some positions.
struct Bounds<const AXES: usize> {
    low: [Coordinate; AXES],
    high: [Coordinate; AXES],
}

impl<const AXES: usize> Bounds<AXES> {
    #[inline]
    fn include(&mut self, axis: usize, value: Coordinate) {
        if value < self.low[axis] {
            self.low[axis] = value;
        }
        if value > self.high[axis] {
            self.high[axis] = value;
        }
    }

    /// A box that is thinner than the spacing counts as a line or a plane. Points on one spot round
    /// alike, so their spacing counts as infinite.
    fn mean_spacing(&self, points: usize) -> f64 {
        let mut sides: [f64; AXES] = array::from_fn(|axis| self.high[axis].minus(self.low[axis]));
        sides.sort_by(|a, b| b.total_cmp(a));
        if sides[0] == 0.0 {
            return f64::INFINITY;
        }
        let over =
            |axes: usize| (sides[..axes].iter().product::<f64>() / points as f64).powf(1.0 / axes as f64);
        (1..=AXES).map(over).fold(0.0, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Listed<const AXES: usize> {
        rows: Vec<[Coordinate; AXES]>,
        is_by_row: bool,
    }

    impl<const AXES: usize> Coordinates for Listed<AXES> {
        fn files(&self) -> String {
            "listed".to_owned()
        }

        fn rows(&self) -> Result<usize, Error> {
            Ok(self.rows.len())
        }

        fn is_by_row(&self) -> bool {
            self.is_by_row
        }

        fn visit(&mut self, mut take: impl FnMut(usize, usize, Coordinate)) -> Result<(), Error> {
            let mut places = Vec::from_iter(0..self.rows.len() * AXES);
            places.sort_by_key(|place| if self.is_by_row { 0 } else { place % AXES });
            let values = self.rows.as_flattened();
            places.into_iter().for_each(|place| take(place / AXES, place % AXES, values[place]));
            Ok(())
        }
    }

    fn round<T: Into<Coordinate> + Copy, const AXES: usize>(
        rows: &[[T; AXES]],
        scale: Scale,
    ) -> Result<Rounded<AXES>, String> {
        let [by_row, by_axis] = [true, false].map(|is_by_row| {
            let rows = rows.iter().map(|row| row.map(T::into)).collect();
            round_positions(&mut Listed { rows, is_by_row }, scale).map_err(|error| error.to_string())
        });
        assert_eq!(by_row, by_axis);
        by_row
    }

    #[test]
    fn positions_are_moved_only_past_a_hundredth_of_the_radius() {
        // Rounding moves the first by 0.125.
        let rows = [[5_000_000.125, 7.0, -3.0], [5_000_004.0, 9.0, -3.0]];
        let kept = round(&rows, Scale::Radius(12.6)).unwrap();
        assert_eq!(kept, Rounded { rows: vec![[5e6, 7.0, -3.0], [5_000_004.0, 9.0, -3.0]], note: None });
        let moved = round(&rows, Scale::Radius(12.4)).unwrap();
        assert_eq!(moved.rows, [[-1.875, -1.0, 0.0], [2.0, 1.0, 0.0]]);
        assert!(moved.note.unwrap().starts_with("(5000002, 8, -3) was subtracted"));
    }

    #[test]
    fn the_errors_of_one_point_add_up_and_those_of_two_do_not() {
        let far = 5_000_000.125;
        assert!(round(&[[far, far], [5e6, 5e6]], Scale::Radius(15.0)).unwrap().note.is_some());
        assert!(round(&[[far, 5e6], [5e6, far]], Scale::Radius(15.0)).unwrap().note.is_none());
    }

    #[test]
    fn integers_past_the_digits_of_a_float64_stay_apart() {
        let top = i128::from(u64::MAX);
        let moved = round(&[[top, 1 - (1 << 63)], [top - 3, 5 - (1 << 63)]], Scale::Radius(0.0)).unwrap();
        assert_eq!(moved.rows, [[1.0, -2.0], [-2.0, 2.0]]);
        assert!(moved.note.unwrap().starts_with("(18446744073709551614, -9223372036854775805) "));
    }

    #[test]
    fn positions_that_float32_holds_are_never_moved() {
        for scale in [Scale::Radius(0.0), Scale::MeanSpacing] {
            for rows in [&[][..], &[[1e30_f32, 0.1]], &[[5e6, -0.1], [5e6 + 0.5, 0.1]]] {
                let wide: Vec<_> = rows.iter().map(|row| row.map(f64::from)).collect();
                assert_eq!(round(&wide, scale), Ok(Rounded { rows: rows.to_vec(), note: None }));
            }
        }
    }

    #[test]
    fn points_on_a_line_or_on_one_spot_have_a_spacing() {
        let line = |start: f64| (0..100).map(|n| [start + 1.1 * f64::from(n), 0.3]).collect::<Vec<_>>();
        assert_eq!(round(&line(0.0), Scale::MeanSpacing).unwrap().note, None);
        assert!(round(&line(5e6), Scale::MeanSpacing).unwrap().note.is_some());
        assert_eq!(round(&[[5e6 + 0.1, 0.3]; 2], Scale::MeanSpacing).unwrap().note, None);
        assert_eq!(round(&[[1e300, 0.0]], Scale::MeanSpacing).unwrap().rows, [[0.0, 0.0]]);
    }

    #[test]
    fn a_shift_that_is_not_enough_is_refused() {
        let fault = |rows: &[[f64; 2]], radius| round(rows, Scale::Radius(radius)).unwrap_err();
        assert!(
            fault(&[[0.3, 0.0], [1e8 + 1.3, 0.0]], 1.5).contains("over a hundredth of the radius (1.5e0)")
        );
        assert!(fault(&[[0.3, 0.0], [1.0, 0.0]], 0.0).contains("save the positions as float32"));
        assert!(
            fault(&[[f64::MIN, 0.0], [f64::MAX, 0.0]], 1e38).contains("further apart than float32 can hold")
        );
    }
}
