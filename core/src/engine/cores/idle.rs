//! Deletes a form's idle groups, in every order.

use itertools::Itertools;

use super::form::{Form, FormId, Forms, Part};
use crate::game::{MAX_CARDS, Value};

impl Forms {
    /// Those of a sum that is worth 0 mean nothing.
    #[inline]
    pub(crate) fn cores(&mut self, id: FormId) -> &[FormId] {
        if self.get(id).1.cores.is_empty() {
            self.find_cores(id);
        }
        let places = &self.get(id).1.cores;
        &self.cores[places.start as usize..places.end as usize]
    }

    pub(crate) fn has_several_cores(&mut self, id: FormId) -> bool {
        !self.get(id).1.value.is_zero() && self.cores(id).len() > 1
    }

    fn find_cores(&mut self, id: FormId) {
        let smaller = self.without_one_idle_group(id);
        smaller.iter().for_each(|&smaller| _ = self.cores(smaller));
        let start = self.cores.len();
        for &smaller in &smaller {
            for at in self.get(smaller).1.cores.clone() {
                let core = self.cores[at as usize];
                if !self.cores[start..].contains(&core) {
                    self.cores.push(core);
                }
            }
        }
        if smaller.is_empty() {
            self.cores.push(id);
        }
        self.facts_mut(id).cores = start as u32..self.cores.len() as u32;
    }

    /// The same for a part of a form, which is most often known to be a core.
    fn smaller(&mut self, id: FormId) -> Vec<FormId> {
        if self.cores(id) == [id] { Vec::new() } else { self.without_one_idle_group(id) }
    }

    /// Each form that deleting one idle group, anywhere in this one, leaves.
    fn without_one_idle_group(&mut self, id: FormId) -> Vec<FormId> {
        let (form, value) = (*self.get(id).0, self.get(id).1.value);
        let mut all: Vec<FormId> = Vec::new();
        match form {
            Form::Group(sum, parts) => {
                for idle in self.idle_groups(sum, &parts) {
                    let kept = (0..parts.len()).filter(|at| idle >> at & 1 == 0);
                    all.push(self.flat(sum, kept.map(|at| parts[at]), value));
                }
                for (at, part) in parts.iter().enumerate() {
                    for smaller in self.smaller(part.form()) {
                        let others = parts[..at].iter().chain(&parts[at + 1..]).copied();
                        let parts = others.chain([Part::new(smaller, part.is_inverse())]);
                        all.push(self.flat(sum, parts, value));
                    }
                }
            }
            Form::Power(base, exponent) => {
                for base in self.smaller(base) {
                    all.push(self.keep(Form::Power(base, exponent), value));
                }
                for exponent in self.smaller(exponent) {
                    all.push(self.keep(Form::Power(base, exponent), value));
                }
            }
            Form::Unary(unary, a) => {
                for a in self.smaller(a) {
                    all.push(self.keep(Form::Unary(unary, a), value));
                }
            }
            _ => {}
        }
        all
    }

    /// Each as a mask of the parts. A group is idle if its two sides are equal, and that is first tried
    /// in floats, with room for their rounding.
    fn idle_groups(&self, sum: bool, parts: &[Part]) -> Vec<usize> {
        let facts = |at: usize| self.get(parts[at].form()).1;
        if parts.len() == 2 && (sum || (facts(0).rough != 1.0 && facts(1).rough != 1.0)) {
            return Vec::new();
        }
        let direct =
            parts.iter().rev().fold(0, |mask, it| 2 * mask + usize::from(!it.is_inverse()));
        let rough: [f64; MAX_CARDS] =
            std::array::from_fn(|at| if at < parts.len() { facts(at).rough } else { 0.0 });
        let members = |mask: usize| (0..parts.len()).filter(move |at| mask >> at & 1 == 1);
        let rough_side = |mask: usize| match sum {
            true => members(mask).map(|at| rough[at]).sum::<f64>(),
            false => members(mask).map(|at| rough[at]).product(),
        };
        let side = |mask: usize| match sum {
            true => members(mask).try_fold(Value::ZERO, |total, at| total.plus(facts(at).value)),
            false => members(mask).try_fold(Value::ONE, |total, at| total.times(facts(at).value)),
        };
        let is_idle = |&group: &usize| {
            let sides = [group & direct, group & !direct];
            let [a, b] = sides.map(rough_side);
            (direct & !group != 0 || direct == 0)
                && (a - b).abs() <= 1e-9 * a
                && side(sides[0]).is_some_and(|worth| Some(worth) == side(sides[1]))
        };
        (1..(1 << parts.len()) - 1).filter(is_idle).collect_vec()
    }
}
