//! Minimises a smooth function of some tens of parameters, by Newton's method.
//!
//! A method that sees only gradients needs hundreds of steps here, since features overlap: a
//! solution with one more addition has one fewer of something else. The curvature costs a few
//! gradients to work out, and then a dozen steps are enough.

use crate::error::Result;
use crate::observer::Observer;

/// A search ends after this many steps, if not before.
pub(super) const MOST_STEPS: u64 = 100;
/// A step that promises less than this part of the value is not worth taking.
const LEAST_GAIN: f64 = 1e-9;
/// How often a step that goes too far is halved.
const MOST_HALVINGS: i32 = 30;

/// The gradient and the curvature of a function at some point.
pub(super) struct Slope {
    pub(super) gradient: Vec<f64>,
    /// The lower triangle of a positive definite matrix, by rows.
    pub(super) curvature: Vec<Vec<f64>>,
}

impl Slope {
    pub(super) fn flat(parameters: usize) -> Self {
        let curvature = (1..=parameters).map(|len| vec![0.0; len]).collect();
        Self { gradient: vec![0.0; parameters], curvature }
    }

    pub(super) fn add(&mut self, other: &Self) {
        add_times(&mut self.gradient, &other.gradient, 1.0);
        for (row, more) in self.curvature.iter_mut().zip(&other.curvature) {
            add_times(row, more, 1.0);
        }
    }

    /// Adds so much curvature along one direction.
    pub(super) fn bend(&mut self, direction: &[f64], times: f64) {
        for (row, &along) in self.curvature.iter_mut().zip(direction) {
            if along != 0.0 {
                add_times(row, direction, times * along);
            }
        }
    }

    /// How far the point is past the bottom of a bowl with this slope, by Cholesky's decomposition.
    fn excess(&self) -> Vec<f64> {
        let mut factor: Vec<Vec<f64>> = Vec::new();
        let solved = |factor: &[Vec<f64>], right: &[f64]| {
            factor.iter().zip(right).fold(Vec::new(), |mut known, (row, right)| {
                known.push((right - dot(row, &known)) / row[known.len()]);
                known
            })
        };
        for given in &self.curvature {
            let mut row = solved(&factor, given);
            // Rounding must not make a direction that is all but flat curve downward.
            let diagonal = given[row.len()];
            row.push((diagonal - dot(&row, &row)).max(1e-12 * (1.0 + diagonal)).sqrt());
            factor.push(row);
        }
        let mut excess = solved(&factor, &self.gradient);
        for (i, row) in factor.iter().enumerate().rev() {
            excess[i] /= row[i];
            let known = excess[i];
            add_times(&mut excess[..i], row, -known);
        }
        excess
    }
}

pub(super) fn add_times(totals: &mut [f64], amounts: &[f64], times: f64) {
    totals.iter_mut().zip(amounts).for_each(|(total, amount)| *total += times * amount);
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

/// The lowest point that is reached from `point`. It reports [`MOST_STEPS`] of progress in all.
pub(super) fn minimise(
    mut point: Vec<f64>,
    value_at: impl Fn(&[f64]) -> f64,
    slope_at: impl Fn(&[f64]) -> Slope,
    observer: &dyn Observer,
) -> Result<Vec<f64>> {
    let (mut value, mut steps) = (value_at(&point), 0);
    'steps: while steps < MOST_STEPS {
        observer.step(1)?;
        steps += 1;
        let slope = slope_at(&point);
        let excess = slope.excess();
        if dot(&excess, &slope.gradient) < LEAST_GAIN * (1.0 + value) {
            break;
        }
        for halvings in 0..MOST_HALVINGS {
            observer.check()?;
            let mut next = point.clone();
            add_times(&mut next, &excess, -1.0 / f64::from(1 << halvings));
            let lower = value_at(&next);
            if lower < value {
                (point, value) = (next, lower);
                continue 'steps;
            }
        }
        break;
    }
    observer.step(MOST_STEPS - steps)?;
    Ok(point)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_step_reaches_the_bottom_of_a_bowl() {
        // The gradient is the matrix times (1, -2, 3).
        let curvature = vec![vec![4.0], vec![2.0, 5.0], vec![-2.0, 1.0, 6.0]];
        let excess = Slope { gradient: vec![-6.0, -5.0, 14.0], curvature }.excess();
        assert!(excess.iter().zip([1.0, -2.0, 3.0]).all(|(a, b)| (a - b).abs() < 1e-12));
    }
}
