//! Dealt digits that are written with a point.

use std::fmt;

use itertools::iproduct;

use super::value::Value;

/// One or more dealt digits with a point. It prints as `.4`, as `4.4`, or as `.4~` if its last digit recurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decimal {
    /// The number that its digits spell without the point.
    digits: u64,
    places: u8,
    recurs: bool,
}

impl Decimal {
    /// With more digits, a value could pass the bound of 10^18.
    const MOST_DIGITS: usize = 18;

    /// Nothing if it has no digit after the point, a zero before all its others and the point, or too many.
    pub(crate) fn new(digits: &[u8], places: usize, recurs: bool) -> Option<Self> {
        let is_written = (1..=digits.len()).contains(&places)
            && digits.len() <= Self::MOST_DIGITS
            && (places == digits.len() || digits[0] > 0);
        let spelled = || digits.iter().fold(0, |number, &digit| 10 * number + u64::from(digit));
        is_written.then(|| Self { digits: spelled(), places: places as u8, recurs })
    }

    /// Each way to write these digits with a point, in this order. A 0 that recurs would change nothing.
    pub(crate) fn all(digits: &[u8]) -> impl Iterator<Item = Self> {
        let ways = iproduct!([false, true], 1..=digits.len());
        let ways = ways.filter(|&(recurs, _)| !recurs || digits.last() != Some(&0));
        ways.filter_map(|(recurs, places)| Self::new(digits, places, recurs))
    }

    /// Each way to write a value with a point and at most so many digits.
    pub(crate) fn of(value: Value, most: usize) -> impl Iterator<Item = Self> {
        let (most, (top, bottom)) = (most.min(Self::MOST_DIGITS), value.parts());
        let limit = 10_i128.pow(most as u32);
        let may_be = (0..9 * limit).contains(&top) && 9 * limit % bottom == 0;
        let ways = iproduct!([false, true], 1..=if may_be { most as u8 } else { 0 });
        ways.filter_map(move |(recurs, places)| {
            let digits = (top * 10_i128.pow(places.into()) - i128::from(recurs)) / bottom;
            let decimal = Self { digits: digits.try_into().ok()?, places, recurs };
            (digits < limit && decimal.value() == value && !(recurs && digits % 10 == 0))
                .then_some(decimal)
        })
    }

    /// The exact number that it stands for.
    pub fn value(self) -> Value {
        let ninths = 9 * self.digits + u64::from(self.recurs) * (self.digits % 10);
        Value::ratio(ninths.into(), 9 * 10_i128.pow(self.places.into())).expect("it is not over 0")
    }

    /// Its cards, in the order written.
    pub fn digits(self) -> Vec<u8> {
        let (number, count) = self.spelled();
        (0..count).rev().map(|place| (number / 10_u64.pow(place) % 10) as u8).collect()
    }

    /// The number that they spell without the point, and how many they are.
    pub(crate) fn spelled(self) -> (u64, u32) {
        (self.digits, self.digits.checked_ilog10().map_or(0, |log| log + 1).max(self.places.into()))
    }

    pub(crate) fn recurs(self) -> bool {
        self.recurs
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits: String =
            self.digits().into_iter().map(|digit| char::from(b'0' + digit)).collect();
        let (whole, fraction) = digits.split_at(digits.len() - usize::from(self.places));
        write!(f, "{whole}.{fraction}{}", if self.recurs { "~" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn a_value_has_exactly_the_spellings_that_give_it() {
        let runs =
            (1..=3).flat_map(|len| vec![0..=9_u8; len].into_iter().multi_cartesian_product());
        let all = runs.flat_map(|digits| Decimal::all(&digits).collect_vec());
        for (value, spellings) in all.into_group_map_by(|decimal| decimal.value()) {
            assert_eq!(Decimal::of(value, 3).counts(), spellings.into_iter().counts(), "{value}");
        }
        let spelled = |a, b| Decimal::of(Value::ratio(a, b).unwrap(), 2).join(" ");
        assert_eq!([spelled(2, 5), spelled(1, 25), spelled(40, 9)], [".4 .40 .39~", ".04", "4.4~"]);
    }
}
