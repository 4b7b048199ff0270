//! Every feature's name, prior and meaning. A released model must rate every puzzle the same for
//! good, so add features at the end, and never change one.

/// The amount of a feature that is present once.
pub const ONE: i32 = 64;

macro_rules! features {
    ($($variant:ident $name:literal $prior:literal $meaning:literal)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Feature {
            $($variant,)+
        }

        impl Feature {
            pub const ALL: &'static [Self] = &[$(Self::$variant,)+];

            /// Its key in a model file.
            pub(crate) fn name(self) -> &'static str {
                [$($name,)+][self as usize]
            }

            /// The weight that it keeps when the data says nothing about it.
            pub fn prior(self) -> f64 {
                [$($prior,)+][self as usize]
            }

            pub(crate) fn meaning(self) -> &'static str {
                [$($meaning,)+][self as usize]
            }
        }
    };
}

features! {
    Add "add" 1.5 "an addition"
    Subtract "subtract" 1.5 "a subtraction"
    Multiply "multiply" 1.5 "a multiplication"
    Divide "divide" 1.5 "a division"
    LastSum "last_sum" 0.0 "ending on a sum"
    LastDivision "last_division" 0.0 "ending on a division"

    LongSum "long_sum" 0.0 "a sum of more than two terms"
    Carry "carry" 0.0 "carrying or borrowing"
    SubtractedSize "subtracted_size" 0.0 "the size of what is subtracted"
    BuiltSubtracted "built_subtracted" 0.0 "subtracting something that must be built first"
    SeveralBuiltTerms "several_built_terms" 0.0 "combining two products"
    TwinTerms "twin_terms" 0.0 "adding a number to itself"
    UnitTerm "unit_term" 0.0 "adjusting by one"
    RoundTerm "round_term" 0.0 "a round number in a sum"
    Gap "gap" 0.0 "the gap between the closest added and subtracted terms"
    NearCancel "near_cancel" 0.0 "an added and a subtracted term that nearly cancel"
    DividingTerm "dividing_term" 0.0 "a card in the last sum that divides the target"
    DividingFactor "dividing_factor" 0.0 "a product that starts from a card that divides the target"
    SharedFactor "shared_factor" 0.0 "a card that is both a factor and the term beside it"
    SharedDivisor "shared_divisor" 0.0 "working in multiples of a card that divides the target"

    LongProduct "long_product" 0.0 "a product of more than two numbers"
    LongInnerProduct "long_inner_product" 0.0 "a long product before the last step"
    DivisorSize "divisor_size" 0.0 "the size of a divisor"
    BuiltDivisor "built_divisor" 0.0 "dividing by something that must be built first"
    TwinFactors "twin_factors" 0.0 "multiplying a number by itself"
    UnitQuotient "unit_quotient" 0.0 "dividing a number by itself"
    Cancel "cancel" 0.0 "a divisor that goes evenly into one factor"

    Fraction "fraction" 0.0 "a fraction along the way"
    Multiple "multiple" 0.0 "passing through a multiple of the target"
    Overshoot "overshoot" 0.0 "going past the target"
    SumSize "sum_size" 0.0 "the size of a sum along the way"
    SumDistance "sum_distance" 0.0 "a sum along the way that is far from the target"
    SumDivides "sum_divides" 0.0 "building a factor of the target by a sum"
    ProductSize "product_size" 0.0 "the size of a product along the way"
    ProductDistance "product_distance" 0.0 "a product along the way that is far from the target"
    ProductDivides "product_divides" 0.0 "building a factor of the target by a product"

    SpareNeutral "spare_neutral" 1.5 "using up a card that changes nothing"
    SpareNeutralAgain "spare_neutral_again" 1.5 "using up one more card that changes nothing"
    SparePair "spare_pair" 3.0 "using up a pair that cancels"
    SpareWorked "spare_worked" 3.0 "using up cards that must be worked to cancel"
    SpareWorkedCard "spare_worked_card" 3.5 "using up a long group of cards"
    SpareAbsorbed "spare_absorbed" 2.0 "using up a card by multiplying it by zero"
    SpareAfterSum "spare_after_sum" 0.0 "having cards left over after a sum"

    DifferentCards "different_cards" 0.0 "the number of different cards to try"
    DividingCards "dividing_cards" 0.0 "cards that divide the target and invite a first try"
    PairMakesTarget "pair_makes_target" 0.0 "two cards that make the target at once"
    Oversize "oversize" 0.3 "cards larger than the target"

    Power "power" 3.5 "a power"
    Root "root" 3.0 "a square root"
    Factorial "factorial" 3.5 "a factorial"
    ExtraSize "extra_size" 0.5 "the size of the numbers in a power, a root or a factorial"
    OneFromZero "one_from_zero" 5.0 "making 1 out of a 0"
    Join "join" 3.0 "writing two digits together"
    Point "point" 4.5 "a decimal point"
    Recurring "recurring" 2.5 "a digit that recurs"
    SpareByExtra "spare_by_extra" 4.5 "using up a card by means of an extra"

    SumHeld "sum_held" 0.0 "the size of a sum along the way"
    SumPastTables "sum_past_tables" 0.0 "a sum along the way that is past the times tables"
    MixedSum "mixed_sum" 0.0 "both adding and subtracting along the way"
    LargeChange "large_change" 0.0 "adding or subtracting a large number"
    RoundStart "round_start" 0.0 "a sum that starts from a round number"
    Adjustment "adjustment" 0.0 "adjusting a large number along the way"
    RoundCardStart "round_card_start" 0.0 "adjusting a round card along the way"
    LargeCardStart "large_card_start" 0.0 "a last sum that only adjusts a large card"
    Remainder "remainder" 0.0 "the distance from the largest term to a small target"
    EvenTerms "even_terms" 0.0 "making a small target from terms of much the same size"
    OneMoreTime "one_more_time" 0.0 "a card that is both a factor and the term beside it"
    RoundApproach "round_approach" 0.0 "closing in on the target from a round number"
    NearestMultiple "nearest_multiple" 0.0 "closing in from the nearest multiple of a card"
    Corrections "corrections" 0.0 "closing in by several corrections in turn"

    ProductHeld "product_held" 0.0 "the size of a product along the way"
    HighProduct "high_product" 0.0 "a product along the way that is over half the target"
    FalseLead "false_lead" 0.0 "using up a factor of the target along the way"
    BuiltFactors "built_factors" 0.0 "a product along the way with no card in it"
    BuiltTableFactor "built_table_factor" 0.0 "building the larger number of a times table"
    Factorise "factorise" 0.0 "having to see the factors of the target"
    LargeMultiply "large_multiply" 0.0 "multiplying large numbers"
    LongLargeProduct "long_large_product" 0.0 "a long product of large numbers"
    EasyFactor "easy_factor" 0.0 "doubling a large number, or adding zeros to it"
    RoundMultiples "round_multiples" 0.0 "counting in multiples of a round card"

    SpareCard "spare_card" 1.5 "using up a card that changes nothing"
    LargestCard "largest_card" 0.0 "the size of the largest card"
    RoundCards "round_cards" 0.0 "round cards, which invite a first try"
    AmpleCards "ample_cards" 0.0 "cards that add up to more than the target"
}

pub const COUNT: usize = Feature::ALL.len();
/// The features of format 1 come first.
pub(crate) const FIRST_FORMAT_COUNT: usize = Feature::Power as usize;

impl Feature {
    /// Whether only house rules have it.
    pub fn is_of_an_extra(self) -> bool {
        (Self::Power as usize..=Self::SpareByExtra as usize).contains(&(self as usize))
    }

    /// Whether `human-1` was the last model to use it. It still counts, but is no longer fitted.
    #[inline(always)]
    pub const fn is_retired(self) -> bool {
        use Feature::*;
        let is_kept = matches!(self, Add | Subtract | Multiply | Divide | LastDivision | Fraction)
            || matches!(self, Carry | SeveralBuiltTerms | UnitTerm | NearCancel | DividingFactor)
            || matches!(self, UnitQuotient | Cancel | DifferentCards | DividingCards | Oversize)
            || matches!(self, SparePair | SpareWorked | SpareWorkedCard | SpareAbsorbed)
            || matches!(self, SpareAfterSum);
        (self as usize) < FIRST_FORMAT_COUNT && !is_kept
    }
}

/// Something that features are added to: a cost, or a list of their amounts.
pub(crate) trait Tally {
    /// Whether it takes the [retired](Feature::is_retired) features.
    const RETIRED: bool = true;
    /// Whether it takes those of [`magnitude`](super::magnitude).
    const MAGNITUDE: bool = true;

    fn add(&mut self, feature: Feature, amount: i32);

    #[inline(always)]
    fn count(&mut self, feature: Feature, times: impl Into<i32>) {
        self.add(feature, ONE * times.into());
    }
}
