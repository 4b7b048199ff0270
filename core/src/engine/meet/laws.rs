//! The rules as they act on sizes. A table holds 5 and -5 as one size with two signs, so two entries
//! have only five results: a sum, a difference, a product and two quotients.

use itertools::iproduct;

use crate::game::{BOUND, Moves, Need, Op, Side, Steps, Unary, Value};

/// A bit for each sign that a size can have. Zero has both.
pub(super) type Signs = u8;
pub(super) const PLUS: Signs = 1;
pub(super) const MINUS: Signs = 2;
pub(super) const BOTH: Signs = PLUS | MINUS;

/// A value that is not negative, and its signs.
pub(super) type Signed = (Value, Signs);

/// The results of two sizes `x` and `y`.
pub(super) const SUM: usize = 0;
pub(super) const X_LESS_Y: usize = 1;
pub(super) const Y_LESS_X: usize = 2;
pub(super) const PRODUCT: usize = 3;
pub(super) const X_OVER_Y: usize = 4;
pub(super) const Y_OVER_X: usize = 5;

/// By the signs of `x` and of `y`, the signs that each result can have.
pub(super) type Outcomes = [[[Signs; 6]; 4]; 4];

/// Where `x` stands in a step, if the order is fixed.
pub(super) type Place = Option<Side>;
const PLACES: [Place; 3] = [None, Some(Side::Left), Some(Side::Right)];

pub(super) fn sides(place: Place) -> impl Iterator<Item = Side> + Clone {
    [Side::Left, Side::Right].into_iter().filter(move |&side| place.is_none_or(|only| only == side))
}

pub(super) fn split(value: Value) -> Signed {
    match value.is_negative() {
        true => (value.negated(), MINUS),
        false => (value, if value.is_zero() { BOTH } else { PLUS }),
    }
}

pub(super) fn values((size, signs): Signed) -> impl Iterator<Item = Value> + Clone {
    let negative = (signs & MINUS != 0 && !size.is_zero()).then(|| size.negated());
    (signs & PLUS != 0).then_some(size).into_iter().chain(negative)
}

pub(in crate::engine) struct Laws {
    pub(super) moves: Moves,
    /// A game's bound holds even where its powers and factorials are left out.
    is_bounded: bool,
    forwards: [Outcomes; 3],
    /// For a known operand `x`, and a result `y`: what the other operand must be.
    backwards: [Outcomes; 3],
}

impl Laws {
    /// For these `moves`, which may have fewer extras than the `game`.
    pub(in crate::engine) fn new(moves: Moves, game: Moves) -> Self {
        let forwards = |op: Op, side: Side, x: Value, y: Value| {
            let (left, right) = side.arrange(x, y);
            op.apply(left, right).ok()
        };
        let backwards = |op: Op, side: Side, x: Value, y: Value| match op.needs((x, side), y) {
            [Some(Need::Exactly(other)), _] => Some(other),
            _ => None,
        };
        Self {
            moves,
            is_bounded: game.is_bounded(),
            forwards: PLACES.map(|place| outcomes(moves, place, forwards)),
            backwards: PLACES.map(|place| outcomes(moves, place, backwards)),
        }
    }

    #[inline]
    pub(super) fn forwards(&self, place: Place) -> &Outcomes {
        &self.forwards[place.map_or(0, |side| 1 + side as usize)]
    }

    pub(super) fn backwards(&self, place: Place) -> &Outcomes {
        &self.backwards[place.map_or(0, |side| 1 + side as usize)]
    }

    #[inline(always)]
    pub(super) fn is_within_bound(&self, size: Value) -> bool {
        !self.is_bounded || size.size() <= BOUND
    }

    /// Those of its signs with which a step may give it.
    #[inline(always)]
    pub(super) fn admitted(&self, (size, signs): Signed) -> Signs {
        match self.moves.steps {
            _ if !self.is_within_bound(size) => 0,
            _ if size.is_zero() => BOTH * Signs::from(signs != 0),
            Steps::Rational => signs,
            _ if size.integer().is_none() => 0,
            Steps::Integer => signs,
            Steps::Whole => signs & PLUS,
        }
    }

    pub(super) fn admits(&self, value: Value) -> bool {
        self.admitted(split(value)) != 0
    }

    /// Visits what each operator on one value makes of it, if that is new and may be given.
    #[inline]
    pub(super) fn unary_results(&self, (size, signs): Signed, visit: &mut dyn FnMut(Signed)) {
        for unary in self.moves.unary.iter() {
            let result = match unary {
                Unary::Negate => Some((size, BOTH ^ signs)),
                _ if signs & PLUS == 0 => None,
                _ => unary.apply(size).ok().filter(|&result| result != size).map(split),
            };
            let admitted = result.map(|result| (result.0, self.admitted(result)));
            admitted.into_iter().filter(|&(_, signs)| signs != 0).for_each(&mut *visit);
        }
    }

    /// The signs with which a last step gives a target.
    pub(super) fn winning_signs(&self) -> Signs {
        let negates = self.moves.unary.allows(Unary::Negate) && self.moves.steps != Steps::Whole;
        if negates { BOTH } else { PLUS }
    }
}

/// The signs are found by trying each operator on 3 and 7.
fn outcomes(
    moves: Moves,
    place: Place,
    step: fn(Op, Side, Value, Value) -> Option<Value>,
) -> Outcomes {
    let mut outcomes: Outcomes = Outcomes::default();
    let ops = moves.ops.iter().filter(|&op| op != Op::Power);
    let samples = iproduct!([(7, 3), (3, 7)], [PLUS, MINUS], [PLUS, MINUS]);
    for (op, side, ((x, y), x_sign, y_sign)) in iproduct!(ops, sides(place), samples) {
        let signed =
            |size: i128, sign: Signs| Value::whole(if sign == PLUS { size } else { -size });
        let result = step(op, side, signed(x, x_sign), signed(y, y_sign));
        let (size, sign) = split(result.expect("no operand is 0"));
        let kind = match size.parts() {
            (10, 1) => SUM,
            (4, 1) if x > y => X_LESS_Y,
            (4, 1) => Y_LESS_X,
            (21, 1) => PRODUCT,
            (top, _) if top == x => X_OVER_Y,
            _ => Y_OVER_X,
        };
        for (x_signs, y_signs) in iproduct!([x_sign, BOTH], [y_sign, BOTH]) {
            outcomes[usize::from(x_signs)][usize::from(y_signs)][kind] |= sign;
        }
    }
    outcomes
}

/// One result of two sizes; nothing if it has none, or none that fits.
#[inline(always)]
pub(super) fn result(kind: usize, x: Value, y: Value) -> Option<Value> {
    match kind {
        SUM => x.plus(y),
        X_LESS_Y | Y_LESS_X => Some(split(x.plus(y.negated())?).0),
        PRODUCT => x.times(y),
        X_OVER_Y => x.times(y.inverted()?),
        _ => y.times(x.inverted()?),
    }
}

/// Visits what `+ - * /` make of two sizes, given the signs that each result can have.
#[inline(always)]
pub(super) fn results(x: Value, y: Value, signs: [Signs; 6], mut visit: impl FnMut(Signed)) {
    if signs[SUM] != 0
        && let Some(sum) = x.plus(y)
    {
        visit((sum, signs[SUM]));
    }
    if signs[X_LESS_Y] != 0
        && let Some(difference) = x.plus(y.negated())
    {
        visit(match difference.is_negative() {
            true => (difference.negated(), signs[Y_LESS_X]),
            false => (difference, signs[X_LESS_Y]),
        });
    }
    if signs[PRODUCT] != 0
        && let Some(product) = x.times(y)
    {
        visit((product, signs[PRODUCT]));
    }
    if signs[X_OVER_Y] | signs[Y_OVER_X] != 0 {
        let quotient = result(X_OVER_Y, x, y);
        let inverse = quotient.map_or_else(|| result(Y_OVER_X, x, y), Value::inverted);
        if let Some(quotient) = quotient {
            visit((quotient, signs[X_OVER_Y]));
        }
        if let Some(inverse) = inverse {
            visit((inverse, signs[Y_OVER_X]));
        }
    }
}

/// Visits a base's powers up to `most` on top and below. The exponents are integers, in ascending size.
#[inline(always)]
pub(super) fn powers(
    (base, base_signs): Signed,
    exponents: impl Iterator<Item = (u64, Signs)>,
    most: u128,
    mut visit: impl FnMut(Signed),
) {
    for (exponent, signs) in exponents.filter(|&(exponent, _)| exponent > 0 || !base.is_zero()) {
        let Some(power) = base.power(exponent.into()).filter(|power| power.size() <= most) else {
            return;
        };
        let power_signs = if exponent.is_multiple_of(2) { PLUS } else { base_signs };
        if signs & PLUS != 0 {
            visit((power, power_signs));
        }
        if let Some(inverse) = power.inverted().filter(|_| signs & MINUS != 0) {
            visit((inverse, power_signs));
        }
    }
}
