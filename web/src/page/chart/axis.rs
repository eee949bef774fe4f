//! Maps values to pixels.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::SUBPIXELS;

#[derive(Clone, Copy, PartialEq)]
pub struct Axis {
    values: (f64, f64),
    pixels: (f64, f64),
    log: bool,
}

impl Axis {
    pub fn linear(values: (f64, f64), pixels: (f64, f64)) -> Self {
        Self { values, pixels, log: false }
    }

    pub fn log(values: (f64, f64), pixels: (f64, f64)) -> Self {
        Self { values, pixels, log: true }
    }

    /// Values beyond the axis land on its ends.
    pub fn at(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.log { value.log2() } else { value };
        let (low, high) = self.values;
        let pixels = ((self.pixels.0 * SUBPIXELS) as i32, (self.pixels.1 * SUBPIXELS) as i32);
        let range = RangedCoordf64::from(scaled(low)..scaled(high));
        f64::from(range.map(&scaled(value.max(low).min(high)), pixels)) / SUBPIXELS
    }

    pub fn holds(&self, value: f64) -> bool {
        (self.values.0..=self.values.1).contains(&value)
    }

    /// Round sizes on a log axis, at least `spacing` pixels apart.
    pub fn size_ticks(&self, spacing: f64) -> Vec<f64> {
        let (low, high) = (self.values.0.log2().ceil() as i32, self.values.1.log2().floor() as i32);
        let per_doubling = (self.pixels.1 - self.pixels.0).abs() / f64::from((high - low).max(1));
        let step = [1, 2, 3, 5, 10].into_iter().find(|&step| f64::from(step) * per_doubling >= spacing).unwrap_or(20);
        (low..=high).filter(|power| power % step == 0).map(|power| 2f64.powi(power)).collect()
    }

    /// Round times on a linear axis, at least `spacing` pixels apart.
    pub fn time_ticks(&self, spacing: f64) -> Vec<f64> {
        let least = self.values.1 * spacing / (self.pixels.1 - self.pixels.0).max(1.0);
        let in_unit = |unit: f64, steps: &'static [f64]| steps.iter().map(move |step| step * unit);
        let steps = in_unit(1.0, &[0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 15.0, 30.0])
            .chain(in_unit(60.0, &[1.0, 2.0, 5.0, 10.0, 15.0, 30.0]))
            .chain(in_unit(3600.0, &[1.0, 2.0, 3.0, 6.0, 12.0, 24.0]));
        let step = steps.into_iter().find(|&step| step >= least).unwrap_or((least / 86_400.0).ceil() * 86_400.0);
        (1..100).map(|index| f64::from(index) * step).take_while(|&tick| tick <= self.values.1).collect()
    }
}
