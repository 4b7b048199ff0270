//! How badly some parameters explain the studies: their scores, and the solutions that people found.
//!
//! The parameters are the weights, and then an offset and the logarithm of a scale for each study.
//! So studies share what makes a solution costly, and not how long their players had.

use itertools::Itertools;
use rayon::prelude::*;

use super::figures::ranks;
use super::newton::{Slope, add_times};
use super::study::{Example, Study, fitted_features};
use crate::request::Scale;

/// How strongly a weight is pulled toward its prior, against errors in units of the scores' spread.
const PULL: f64 = 0.15;
/// How much a person's solution counts, against a score of the same study.
const SOLUTION_WEIGHT: f64 = 0.5;
/// Under [`Scale::Rank`], the difficulty of the median puzzle, or of an even chance.
const MIDDLE: f64 = 5.0;
/// A solution with a smaller share of the finds is left out of the curvature. That may cost a step,
/// but does not move the minimum.
const LEAST_SHARE: f64 = 1e-3;
/// Sums are made of pieces of so many puzzles, so that they do not depend on the number of threads.
const PUZZLES_PER_PIECE: usize = 128;

/// What a rating is held against.
#[derive(Clone, Copy)]
enum Aim {
    /// A score, in units of the scores' spread.
    Score,
    /// The share of the scores that are lower, of which the rating is the log-odds.
    Percentile,
    /// The share of failures, of which the rating is the log-odds.
    Chance,
}

impl Aim {
    /// The loss of one row, its derivative by the rating, and a curvature that is never negative.
    fn miss(self, rating: f64, goal: f64) -> [f64; 3] {
        let squared =
            |error: f64, slope: f64| [error * error, 2.0 * error * slope, 2.0 * slope * slope];
        let share = 1.0 / (1.0 + libm::exp(-rating));
        let slope = share * (1.0 - share);
        match self {
            Self::Score => squared(rating - goal, 1.0),
            // Near the middle, four times a share moves as fast as the rating.
            Self::Percentile => squared(4.0 * (share - goal), 4.0 * slope),
            Self::Chance => {
                let if_solved = rating.max(0.0) + libm::log1p(libm::exp(-rating.abs()));
                [if_solved - goal * rating, share - goal, slope]
            }
        }
    }
}

/// A puzzle with the mean of its rows' goals. Their loss differs from that many of the mean's only
/// by a constant.
struct Goal<'a> {
    example: &'a Example,
    /// Where its study's offset is among the parameters. The scale comes next.
    offset: usize,
    aim: Aim,
    mean: f64,
    rows: f64,
    weight: f64,
}

pub(super) struct Loss<'a> {
    goals: Vec<Goal<'a>>,
    /// Each parameter's prior, and how strongly it is pulled there.
    priors: Vec<(f64, f64)>,
    /// For each study: where its offset is, and the centre and the spread of its ratings.
    units: Vec<(usize, f64, f64)>,
}

impl<'a> Loss<'a> {
    /// Over the puzzles that are `kept`.
    pub(super) fn new(studies: &'a [Study], kept: impl Fn(&Example) -> bool) -> Self {
        let priors = fitted_features().map(|feature| (feature.prior(), PULL)).collect();
        let mut loss = Self { goals: Vec::new(), priors, units: Vec::new() };
        for study in studies {
            let rows = study.rows.iter().filter(|row| kept(&study.examples[row.example]));
            let scores = rows.clone().map(|row| row.score).collect_vec();
            let (aim, goals, centre, spread) = goals(study, &scores);
            let mut sums: Vec<(f64, f64)> = vec![(0.0, 0.0); study.examples.len()];
            for (row, goal) in rows.zip(goals) {
                let (count, sum) = &mut sums[row.example];
                (*count, *sum) = (*count + 1.0, *sum + goal);
            }
            let (offset, weight) = (loss.priors.len(), study.weight);
            let measured = study.examples.iter().zip(sums).filter(|(_, (rows, _))| *rows > 0.0);
            loss.goals.extend(measured.map(|(example, (rows, sum))| Goal {
                example,
                offset,
                aim,
                mean: sum / rows,
                rows,
                weight,
            }));
            loss.priors.extend([(0.0, 0.0), (0.0, PULL)]);
            loss.units.push((offset, centre, spread));
        }
        loss
    }

    /// The priors, with offsets that put each study's mean rating in the middle.
    pub(super) fn start(&self) -> Vec<f64> {
        let mut start = self.priors.iter().map(|&(prior, _)| prior).collect_vec();
        for goals in self.goals.chunk_by(|a, b| a.offset == b.offset) {
            let total: f64 = goals.iter().map(|goal| goal.rows * goal.example.cost(&start)).sum();
            start[goals[0].offset] = -total / goals.iter().map(|goal| goal.rows).sum::<f64>();
        }
        start
    }

    /// What takes a cost to a rating of this study, as an offset and a scale.
    pub(super) fn line(&self, parameters: &[f64], study: usize) -> (f64, f64) {
        let (offset, centre, spread) = self.units[study];
        (centre + spread * parameters[offset], spread * libm::exp(parameters[offset + 1]))
    }

    fn in_pieces<T: Send>(&self, work: impl Fn(&[Goal<'_>]) -> T + Sync + Send) -> Vec<T> {
        self.goals.par_chunks(PUZZLES_PER_PIECE).map(work).collect()
    }

    pub(super) fn value(&self, parameters: &[f64]) -> f64 {
        let pulls = self.priors.iter().zip(parameters);
        let pulls = pulls.map(|((prior, pull), at)| pull * (at - prior) * (at - prior));
        let pieces = self.in_pieces(|goals| {
            let mut shares = Vec::new();
            goals.iter().map(|goal| goal.value(parameters, &mut shares)).sum::<f64>()
        });
        pulls.chain(pieces).sum()
    }

    pub(super) fn slope(&self, parameters: &[f64]) -> Slope {
        let mut slope = Slope::flat(parameters.len());
        for (i, (prior, pull)) in self.priors.iter().enumerate() {
            slope.gradient[i] = 2.0 * pull * (parameters[i] - prior);
            slope.curvature[i][i] = 2.0 * pull;
        }
        let pieces = self.in_pieces(|goals| {
            let (mut piece, mut shares) = (Slope::flat(parameters.len()), Vec::new());
            goals.iter().for_each(|goal| goal.add_slope(parameters, &mut shares, &mut piece));
            piece
        });
        pieces.iter().for_each(|piece| slope.add(piece));
        slope
    }
}

/// What some of a study's scores ask of their ratings, and the centre and spread of those ratings.
fn goals(study: &Study, scores: &[f64]) -> (Aim, Vec<f64>, f64, f64) {
    let count = scores.len().max(1) as f64;
    match (study.scale, study.failure()) {
        (Scale::Rank, Some(failure)) => {
            let failures = scores.iter().map(|&score| f64::from(u8::from(score == failure)));
            (Aim::Chance, failures.collect(), MIDDLE, 1.0)
        }
        (Scale::Rank, None) => {
            let shares = ranks(scores).iter().map(|rank| (rank + 0.5) / count).collect();
            (Aim::Percentile, shares, MIDDLE, 1.0)
        }
        (Scale::Linear, _) => {
            let mean = scores.iter().sum::<f64>() / count;
            let variance =
                scores.iter().map(|score| (score - mean) * (score - mean)).sum::<f64>() / count;
            let spread = variance.sqrt().max(1e-9);
            (Aim::Score, scores.iter().map(|score| (score - mean) / spread).collect(), mean, spread)
        }
    }
}

impl Goal<'_> {
    /// The scale, the puzzle's scaled cost, and what its rating [misses](Aim::miss) by in all rows.
    fn miss(&self, parameters: &[f64], search: f64) -> (f64, f64, [f64; 3]) {
        let scale = libm::exp(parameters[self.offset + 1]);
        let scaled = scale * (self.example.hand.cost(parameters) + search);
        let miss = self.aim.miss(parameters[self.offset] + scaled, self.mean);
        (scale, scaled, miss.map(|each| self.weight * self.rows * each))
    }

    /// A solution that somebody found loses the logarithm of its share of the finds.
    fn value(&self, parameters: &[f64], shares: &mut Vec<f64>) -> f64 {
        let Example { solutions, found, .. } = self.example;
        let search = self.example.search_cost(parameters, shares);
        let surprises =
            found.iter().map(|&(at, by)| by * (solutions[at].cost(parameters) - search));
        let (.., [miss, ..]) = self.miss(parameters, search);
        miss + self.weight * SOLUTION_WEIGHT * surprises.sum::<f64>()
    }

    fn add_slope(&self, parameters: &[f64], shares: &mut Vec<f64>, slope: &mut Slope) {
        let Example { hand, solutions, found, .. } = self.example;
        let search = self.example.search_cost(parameters, shares);
        // The gradient of the search's cost is the mean of the features of what it finds.
        let mut usual = vec![0.0; parameters.len()];
        solutions.iter().zip(&*shares).for_each(|(it, &share)| it.add_to(&mut usual, share));

        let (scale, scaled, [_, push, bend]) = self.miss(parameters, search);
        let mut direction = usual.iter().map(|amount| scale * amount).collect_vec();
        hand.add_to(&mut direction, scale);
        (direction[self.offset], direction[self.offset + 1]) = (1.0, scaled);
        add_times(&mut slope.gradient, &direction, push);
        slope.bend(&direction, bend);

        let each = self.weight * SOLUTION_WEIGHT;
        let all = each * found.iter().map(|(_, by)| by).sum::<f64>();
        found.iter().for_each(|&(at, by)| solutions[at].add_to(&mut slope.gradient, each * by));
        add_times(&mut slope.gradient, &usual, -all);
        for (solution, &share) in solutions.iter().zip(&*shares) {
            if all > 0.0 && share >= LEAST_SHARE {
                direction.copy_from_slice(&usual);
                solution.add_to(&mut direction, -1.0);
                slope.bend(&direction, all * share);
            }
        }
    }
}
