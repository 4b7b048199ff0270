//! The keywords that choose rules and a model.

use std::sync::Mutex;

use make24::{Faces, MemorySize, Model, Notation, Rules, Solver, Tiers};
use pyo3::prelude::*;

use crate::error::{bad, in_keyword, raised};
use crate::options::Options;
use crate::run::lock;

/// A bare number of MiB from this up was surely meant as bytes.
const MOST_BARE_MEMORY: u64 = 1 << 20;
/// How many solvers keep the relative tiers that they have placed.
const KEPT_SOLVERS: usize = 16;

fn game(options: &Options<'_>) -> PyResult<Rules> {
    options.path("game")?.map_or_else(|| Ok(Rules::default()), Rules::load).map_err(raised)
}

/// Changes the rules by one keyword's value, if it has one.
fn set<T>(
    rules: Rules,
    name: &str,
    value: Option<T>,
    change: impl FnOnce(Rules, T) -> make24::Result<Rules>,
) -> PyResult<Rules> {
    match value {
        Some(value) => change(rules, value).map_err(in_keyword(name)),
        None => Ok(rules),
    }
}

/// Sets what a step may do, and the deck. Only what was given is set, since it overrides a row's rules.
fn with_moves(mut rules: Rules, options: &Options<'_>) -> PyResult<Rules> {
    options.refuse_both("join", "no_join")?;
    rules = set(rules, "deck", options.text("deck")?, |rules, deck| rules.with_deck(&deck))?;
    rules = set(rules, "ops", options.joined("ops", "")?, |rules, ops| rules.with_ops(&ops))?;
    let unary =
        options.text("unary")?.map(|text| if text.is_empty() { "none".to_owned() } else { text });
    rules = set(rules, "unary", unary, |rules, unary| rules.with_unary(&unary))?;
    let join = options.switch("no_join")?.then_some(false).or(options.choice("join")?);
    rules = join.into_iter().fold(rules, Rules::with_join);
    rules = options.parsed("order")?.into_iter().fold(rules, Rules::with_order);
    rules = options.parsed("steps")?.into_iter().fold(rules, Rules::with_steps);
    rules = options.parsed("use")?.into_iter().fold(rules, Rules::with_use);
    set(rules, "rules", options.text("rules")?, |rules, text| rules.with_row_rules(&text))
}

pub(crate) fn with_cards(rules: Rules, cards: Option<usize>) -> PyResult<Rules> {
    set(rules, "cards", cards, Rules::with_cards)
}

pub(crate) fn with_target(rules: Rules, target: Option<u32>) -> PyResult<Rules> {
    set(rules, "target", target, Rules::with_target)
}

/// The rules for hands that are given, where a hand may have a target `written` after its `=`.
pub(crate) fn rules(options: &Options<'_>, written: Option<u32>) -> PyResult<Rules> {
    let target = match (written, options.number("target")?) {
        (Some(a), Some(b)) if a != b => {
            return Err(bad!("the hand says = {a}, but target={b}; give one target"));
        }
        (written, given) => written.or(given),
    };
    let cards = options.number("cards")?;
    let rules = with_target(with_cards(with_moves(game(options)?, options)?, cards)?, target)?;
    Ok(rules.with_hands_checked(cards.is_some(), options.get("deck").is_some()))
}

/// The rules for a job that deals its own hands, but for `cards` and `target`, which each takes in its own way.
pub(crate) fn deal_rules(options: &Options<'_>) -> PyResult<Rules> {
    let mut rules = game(options)?;
    if options.switch("draw_target")? {
        rules = rules.with_drawn_target();
    }
    rules =
        set(rules, "holding", options.texts("holding")?, |rules, all| rules.with_holdings(&all))?;
    with_moves(rules, options)
}

pub(crate) fn notation(options: &Options<'_>) -> PyResult<Notation> {
    let mut notation =
        Notation::from(if options.switch("faces_ten")? { Faces::Ten } else { Faces::Ranked });
    notation.digits = options.switch("digits")?;
    Ok(notation)
}

/// What a solver is made of.
#[derive(Clone, PartialEq)]
pub(crate) struct Setup {
    pub(crate) rules: Rules,
    memory: Option<MemorySize>,
    model: Option<Model>,
    tiers: Option<Tiers>,
}

impl Setup {
    /// For a job that rates nothing.
    pub(crate) fn new(rules: Rules, options: &Options<'_>) -> PyResult<Self> {
        if let Ok(Some(bare @ MOST_BARE_MEMORY..)) = options.number::<u64>("memory") {
            return Err(bad!(
                "memory: a bare number is MiB, and {bare} is too many; write it like \"512M\""
            ));
        }
        Ok(Self { rules, memory: options.parsed("memory")?, model: None, tiers: None })
    }

    pub(crate) fn rated(rules: Rules, options: &Options<'_>) -> PyResult<Self> {
        let model = options.path("model")?.map(Model::load).transpose().map_err(raised)?;
        Ok(Self { model, tiers: options.parsed("tiers")?, ..Self::new(rules, options)? })
    }

    pub(crate) fn solver(self) -> Solver {
        let mut solver = self.tiers.into_iter().fold(Solver::new(self.rules), Solver::with_tiers);
        solver = self.model.into_iter().fold(solver, Solver::with_model);
        self.memory.into_iter().fold(solver, |solver, MemorySize(bytes)| solver.with_memory(bytes))
    }

    /// The same solver as last time. Placing relative tiers takes seconds, and a solver keeps them.
    pub(crate) fn kept_solver(self, _holds_gil: Python<'_>) -> Solver {
        // The GIL keeps a fork from finding this locked. A parent's solver may be locked, so a child has its own.
        static KEPT: Mutex<Vec<(u32, Setup, Solver)>> = Mutex::new(Vec::new());
        let (mut kept, process) = (lock(&KEPT), std::process::id());
        if let Some((.., solver)) =
            kept.iter().find(|(owner, setup, _)| (*owner, setup) == (process, &self))
        {
            return solver.clone();
        }
        let solver = self.clone().solver();
        kept.insert(0, (process, self, solver.clone()));
        kept.truncate(KEPT_SOLVERS);
        solver
    }
}
