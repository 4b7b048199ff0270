//! Every form of every small group of cards, in flat arrays, found by value.
//!
//! The group `3 8` has the forms 3+8, 8-3, 3*8, 3/8 and 8/3, whichever hand it is in, so a census
//! builds that table once.

use std::ops::Range;

use super::form::{Form, FormId, FormKind, Forms, Goal, Way};
use super::measure::Pricing;
use crate::engine::Scope;
use crate::engine::buckets::{BUCKET_BYTES_PER_ENTRY, Bucket, Buckets, sort_into};
use crate::engine::fraction::{Fraction, Int};
use crate::engine::plan::{INDEX_BITS, TableCosts};
use crate::engine::shape::{Cards, MASKS, Shape, Slots};
use crate::error::Result;
use crate::game::{Deal, Hand, MAX_CARDS, Moves};
use crate::observer::Observer;
use crate::parallel::{chunks, in_order};

/// For groups of one card, two and so on: how many tables make about a millisecond of work.
const TABLES_PER_CHUNK: [usize; MAX_CARDS - 1] = [1024, 256, 64, 16, 1, 1, 1];

/// A hand this small, solved alone, uses too few of its tabled forms for costing them all to pay.
const LARGEST_UNCOSTED_HAND: usize = 4;

pub(super) fn costs<I>() -> TableCosts {
    TableCosts {
        entries: [0.0, 1.0, 5.0, 47.0, 733.0, 15_907.0, 443_825.0, 1.6e7],
        // A form and its share of a bucket, with as much again for the lists of operands.
        bytes_per_entry: (size_of::<Form<I>>() + 2 * BUCKET_BYTES_PER_ENTRY) as f64,
        bytes_per_table: 100.0,
        lookups_per_entry: 25.0,
        lookups_per_operand: 2.5,
    }
}

/// Where a hand's groups are in their layers, by mask.
pub(super) type View = [u32; MASKS];

/// A form that can be the head of a sum or of a product.
#[derive(Clone, Copy)]
pub(super) struct Operand<I> {
    pub(super) value: Fraction<I>,
    /// Counted from the table's first form.
    pub(super) offset: u32,
}

/// Where one table's entries start in its layer.
#[derive(Clone, Copy, Default)]
struct Extent {
    forms: u32,
    buckets: u32,
    bucket_count: u32,
    /// Terms run from `operands[0]` to `operands[1]`, and factors from there to `operands[2]`.
    operands: [u32; 3],
}

/// The tables of all groups of one size.
#[derive(Default)]
struct Layer<I> {
    extents: Vec<Extent>,
    forms: Vec<Form<I>>,
    buckets: Vec<Bucket>,
    operands: Vec<Operand<I>>,
}

#[derive(Default)]
pub(super) struct FormTables<I> {
    layers: [Layer<I>; MAX_CARDS],
    /// The largest size of group that is tabled.
    pub(super) depth: usize,
    /// The target that the forms' costs and traits are for, if they have costs. The tables serve any
    /// smaller target too, and a search then works those out again.
    pub(super) costed_for: Option<u32>,
}

/// One group's forms.
pub(super) struct FormTable<'a, I> {
    first: FormId,
    /// Its own forms, and then those of later tables.
    forms: &'a [Form<I>],
    pub(super) buckets: Buckets<'a>,
}

impl<'a, I: Int> FormTable<'a, I> {
    pub(super) fn forms(&self) -> impl Iterator<Item = (FormId, &'a Form<I>)> + use<'a, I> {
        (self.first..).zip(&self.forms[..self.buckets.entries()])
    }

    /// The numbers of the forms in this hash's bucket.
    #[inline(always)]
    pub(super) fn bucket(&self, hash: u64) -> Range<FormId> {
        let range = self.buckets.range(hash);
        self.first + range.start as FormId..self.first + range.end as FormId
    }

    /// Visits the forms that have exactly this value.
    #[inline(always)]
    pub(super) fn find(&self, value: Fraction<I>, mut visit: impl FnMut(FormId, &'a Form<I>)) {
        let hash = value.hash();
        if self.buckets.passes(hash) {
            for (id, form) in self.bucket(hash).zip(&self.forms[self.buckets.range(hash)]) {
                if form.value.equals(value) {
                    visit(id, form);
                }
            }
        }
    }
}

impl<I: Int> FormTables<I> {
    #[inline(always)]
    pub(super) fn get(&self, id: FormId) -> &Form<I> {
        &self.layers[(id >> INDEX_BITS) as usize % MAX_CARDS].forms
            [(id % (1 << INDEX_BITS)) as usize]
    }

    /// The forms with these numbers, which are those of one table.
    #[inline(always)]
    pub(super) fn span(&self, ids: Range<FormId>) -> &[Form<I>] {
        let start = (ids.start % (1 << INDEX_BITS)) as usize;
        &self.layers[(ids.start >> INDEX_BITS) as usize % MAX_CARDS].forms
            [start..start + (ids.end - ids.start) as usize]
    }

    #[inline(always)]
    fn extent(&self, cards: Cards, view: &View) -> (&Layer<I>, &Extent) {
        let layer = &self.layers[(cards.len() - 1) % MAX_CARDS];
        (layer, &layer.extents[view[cards.mask()] as usize])
    }

    #[inline(always)]
    pub(super) fn first_id(&self, cards: Cards, view: &View) -> FormId {
        (cards.len() as u32 - 1) << INDEX_BITS | self.extent(cards, view).1.forms
    }

    #[inline(always)]
    pub(super) fn table(&self, cards: Cards, view: &View) -> FormTable<'_, I> {
        let (layer, extent) = self.extent(cards, view);
        FormTable {
            first: self.first_id(cards, view),
            forms: &layer.forms[extent.forms as usize..],
            buckets: Buckets(
                &layer.buckets[extent.buckets as usize..][..extent.bucket_count as usize],
            ),
        }
    }

    /// The forms of a group that can be a term, and those that can be a factor or divisor.
    #[inline(always)]
    pub(super) fn operands(&self, cards: Cards, view: &View) -> [&[Operand<I>]; 2] {
        let (layer, extent) = self.extent(cards, view);
        let [terms, factors, end] = extent.operands.map(|at| at as usize);
        [&layer.operands[terms..factors], &layer.operands[factors..end]]
    }

    /// A split's two sides, with the one whose forms have the lower numbers first.
    #[inline(always)]
    pub(super) fn ordered(&self, (a, b): (Cards, Cards), view: &View) -> (Cards, Cards) {
        let swap = a.len() == b.len() && self.first_id(a, view) > self.first_id(b, view);
        if swap { (b, a) } else { (a, b) }
    }

    /// Replaces these tables by those of one hand, to half its size.
    pub(super) fn rebuild_for(
        &mut self,
        hand: &Hand,
        goal: &Goal<'_, impl Pricing>,
        view: &mut View,
        scratch: &mut Scratch<I>,
    ) {
        let shape = Shape::of(hand);
        self.depth = hand.len() / 2;
        self.costed_for = (hand.len() > LARGEST_UNCOSTED_HAND).then_some(goal.target);
        let mut groups = shape.groups(self.depth).peekable();
        for size in 1..=self.depth {
            let mut layer = std::mem::take(&mut self.layers[size - 1]);
            layer.clear();
            while let Some(cards) = groups.next_if(|cards| cards.len() == size) {
                view[cards.mask()] = layer.extents.len() as u32;
                let builder = Builder { tables: self, goal };
                builder.collect(hand, shape, cards, view, &mut scratch.forms);
                layer.push(scratch, goal.moves, true);
            }
            self.layers[size - 1] = layer;
        }
    }

    /// The tables of all a deck's groups of up to `depth` cards, built in parallel.
    pub(super) fn for_deck(
        scope: &Scope<'_>,
        slots: &Slots,
        depth: usize,
        goal: &Goal<'_, impl Pricing>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let deals = scope.deals;
        let mut tables = Self { depth, costed_for: Some(goal.target), ..Self::default() };
        for (size, per_chunk) in (1..=depth).zip(TABLES_PER_CHUNK) {
            let build = |(view, scratch): &mut (View, Scratch<I>), ranks: Range<u128>| {
                let (mut piece, mut owners) = (Layer::default(), Vec::new());
                for rank in ranks {
                    let deal: Deal = deals.unrank_of(size, rank);
                    let shape = Shape::of(&deal.hand);
                    slots.locate(&deal, shape, size, view);
                    let builder = Builder { tables: &tables, goal };
                    builder.collect(&deal.hand, shape, shape.all, view, &mut scratch.forms);
                    piece.push(scratch, goal.moves, size <= deals.size() / 2);
                    owners.push(view[shape.all.mask()] as usize);
                }
                (piece, owners)
            };
            let mut layer =
                Layer { extents: vec![Extent::default(); slots.count(size)], ..Layer::default() };
            // Growing would copy the forms again and again, each time to fresh pages.
            layer.forms.reserve(scope.entries(&costs::<I>(), size) as usize);
            let jobs = chunks(0..deals.count_of(size), per_chunk);
            let append = |(piece, owners): (Layer<I>, Vec<usize>)| {
                layer.append(piece, &owners);
                observer.check().map(|()| true)
            };
            in_order(jobs, || ([0; MASKS], Scratch::default()), build, append)?;
            tables.layers[size - 1] = layer;
        }
        Ok(tables)
    }
}

/// Buffers that are reused from one table to the next.
#[derive(Default)]
pub(super) struct Scratch<I> {
    forms: Vec<Form<I>>,
    buckets: Vec<u32>,
}

impl<I: Int> Layer<I> {
    fn clear(&mut self) {
        self.extents.clear();
        self.forms.clear();
        self.buckets.clear();
        self.operands.clear();
    }

    /// Adds a table of the forms in `scratch`.
    fn push(&mut self, scratch: &mut Scratch<I>, moves: Moves, with_operands: bool) {
        let (first_form, first_bucket) = (self.forms.len(), self.buckets.len());
        sort_into(
            &scratch.forms,
            |form| form.value.hash(),
            &mut self.buckets,
            &mut self.forms,
            &mut scratch.buckets,
        );
        let (forms, count) = (&self.forms[first_form..], self.buckets.len() - first_bucket);
        let mut operands = [self.operands.len() as u32; 3];
        let kinds = [(FormKind::Sum, moves.ops.add), (FormKind::Product, moves.ops.multiply)];
        for (i, (kind, allowed)) in kinds.into_iter().enumerate() {
            if with_operands && allowed {
                let usable = (0..).zip(forms).filter(|(_, form)| {
                    form.kind != kind && (form.is_whole() || !moves.no_fractions())
                });
                self.operands
                    .extend(usable.map(|(offset, form)| Operand { value: form.value, offset }));
            }
            operands[i + 1] = self.operands.len() as u32;
        }
        self.extents.push(Extent {
            forms: first_form as u32,
            buckets: first_bucket as u32,
            bucket_count: count as u32,
            operands,
        });
    }

    /// Moves in the tables of `piece`, each to its owner's slot.
    fn append(&mut self, piece: Self, owners: &[usize]) {
        for (extent, &slot) in piece.extents.iter().zip(owners) {
            self.extents[slot] = Extent {
                forms: extent.forms + self.forms.len() as u32,
                buckets: extent.buckets + self.buckets.len() as u32,
                bucket_count: extent.bucket_count,
                operands: extent.operands.map(|at| at + self.operands.len() as u32),
            };
        }
        self.forms.extend(piece.forms);
        self.buckets.extend(piece.buckets);
        self.operands.extend(piece.operands);
    }
}

/// Makes a group's forms from the tables of smaller groups.
struct Builder<'a, I, P> {
    tables: &'a FormTables<I>,
    goal: &'a Goal<'a, P>,
}

impl<I: Int, P: Pricing> Forms<I> for Builder<'_, I, P> {
    type Pricing = P;

    #[inline(always)]
    fn get(&self, id: FormId) -> Form<I> {
        *self.tables.get(id)
    }

    #[inline(always)]
    fn tabled(&self, id: FormId) -> &Form<I> {
        self.tables.get(id)
    }

    #[inline(always)]
    fn goal(&self) -> &Goal<'_, P> {
        self.goal
    }

    #[inline(always)]
    fn cost_as_part(&self, _: FormId, form: &Form<I>) -> i32 {
        form.cost
    }
}

impl<I: Int, P: Pricing> Builder<'_, I, P> {
    fn collect(
        &self,
        hand: &Hand,
        shape: &Shape,
        cards: Cards,
        view: &View,
        forms: &mut Vec<Form<I>>,
    ) {
        forms.clear();
        // A 0 is idle wherever it stands, so it is in no form.
        if cards.len() == 1 && hand[cards.last_position()] > 0 {
            forms.push(Form::card(hand[cards.last_position()]));
        }
        let ops = self.goal.moves.ops;
        for &split in shape.splits(cards) {
            let (heads, rests) = self.tables.ordered(split, view);
            let (first, rests) =
                (self.tables.first_id(heads, view), self.tables.table(rests, view));
            let [terms, factors] = self.tables.operands(heads, view);
            let head = |operand: &Operand<I>| {
                (first + operand.offset, self.tables.get(first + operand.offset))
            };
            for head in terms.iter().map(head) {
                for rest in rests.forms() {
                    let outline = rest.1.outline_around(FormKind::Sum);
                    forms.extend(self.join(outline, Way::Both, head, rest));
                    let difference = rest.1.value.minus(head.1.value);
                    if ops.subtract && !difference.is_zero() {
                        let way = if difference.is_positive() {
                            Way::InverseHead
                        } else {
                            Way::InverseRest
                        };
                        forms.extend(self.join(outline, way, head, rest));
                    }
                }
            }
            for head in factors.iter().map(head) {
                for rest in rests.forms() {
                    let outline = rest.1.outline_around(FormKind::Product);
                    forms.extend(self.join(outline, Way::Both, head, rest));
                    if ops.divide {
                        forms.extend(self.join(outline, Way::InverseHead, head, rest));
                        forms.extend(self.join(outline, Way::InverseRest, head, rest));
                    }
                }
            }
        }
        // Uncosted tables are of single cards and pairs, which have no idle groups.
        if self.tables.costed_for.is_some() && cards.len() > 1 {
            forms.retain_mut(|form| self.close(form, false).map(|cost| form.cost = cost).is_some());
        }
    }
}
