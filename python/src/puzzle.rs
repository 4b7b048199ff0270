//! The calls on one puzzle. Each gives a tuple, in the order of its result's fields.

use std::sync::Mutex;

use itertools::Itertools;
use make24::{
    FileOptions, Grade, GradeJob, Job, Message, Model, Notation, Position, RowPuzzle, Rules, Setup,
    Solver,
};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyByteArray, PyBytes, PyDict, PyFrozenSet, PyInt, PyList, PySet, PyString,
};

use crate::error::{as_keyword, bad, raised, shown};
use crate::options::{Call, item_text, limited};
use crate::run::{Work, guarded, lock};
use crate::{json, keywords};

/// How many solvers keep the relative tiers that they have placed.
const KEPT_SOLVERS: usize = 1024;
/// The most numbers whose puzzle is [brief](Work::Brief): with `+ - * /` alone, and with more.
const BRIEF_PLAIN: usize = 6;
const BRIEF_WITH_EXTRAS: usize = 4;
const BRIEF_REPLY_BYTES: usize = 1 << 16;
/// Any number up to this is a card, and need not be read as text.
const SURE_CARD: u32 = 1_000_000;

/// A hand or a position as the caller gave it.
enum Numbers {
    /// Two or more.
    Cards(Vec<u32>),
    Text(String),
}

impl Numbers {
    fn of(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        let wrong = || {
            bad!(
                "{} is no hand; give a list like [3, 3, 8, 8], or text like \"3 3 8 8\"",
                shown(value)
            )
        };
        if value.is_instance_of::<PyString>() || value.is_instance_of::<PyInt>() {
            return item_text(value).map(Self::Text);
        }
        if !value.is_instance_of::<PyList>() && gives_other_items(value)? {
            return Err(wrong());
        }
        let items = limited("the hand", value.try_iter().map_err(|_| wrong())?)?;
        let card = |item: &Bound<'_, PyAny>| {
            let card = (!item.is_instance_of::<PyBool>()).then(|| item.extract().ok())?;
            card.filter(|&card| card <= SURE_CARD)
        };
        if let Some(cards) =
            items.iter().map(card).collect::<Option<Vec<u32>>>().filter(|it| it.len() > 1)
        {
            return Ok(Self::Cards(cards));
        }
        let texts: Vec<String> = items.iter().map(item_text).try_collect()?;
        // Joined up, such an item would be lost, or be taken for several numbers or for a target.
        let is_one = |text: &String| {
            !text.trim().is_empty() && !text.contains([',', ';', '|', '=', ':', '>', '['])
        };
        match texts.iter().all(is_one) {
            true => Ok(Self::Text(texts.join(", "))),
            false => Err(wrong()),
        }
    }
}

/// Bytes give their codes, a mapping or a frame its labels, and a set has lost any repeated card.
fn gives_other_items(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyByteArray>()
        || value.is_instance_of::<PyDict>()
        || value.is_instance_of::<PySet>()
        || value.is_instance_of::<PyFrozenSet>()
        || value.hasattr(pyo3::intern!(value.py(), "columns"))?)
}

/// A position, how many numbers it has, its solver, and how much work it is.
pub(crate) fn puzzle<J: Job>(
    numbers: &Bound<'_, PyAny>,
    call: &mut Call<'_, J, Notation>,
) -> PyResult<(Position, usize, Solver, Work)> {
    let (position, count, solver) = match Numbers::of(numbers)? {
        Numbers::Cards(cards) => (Position::from(&cards[..]), cards.len(), call.solver()?),
        Numbers::Text(text) => {
            call.more.is_alone = true;
            let (position, written) = call.more.read_position(&text).map_err(raised)?;
            call.command.follow(written).map_err(raised)?;
            let (count, solver) = (position.numbers().len(), call.solver()?);
            // A lone 4187 is far more likely a hand without its spaces than a position.
            let is_run = text.len() == solver.rules().cards()
                && text.bytes().all(|byte| byte.is_ascii_digit());
            if is_run
                && numbers.is_instance_of::<PyString>() | numbers.is_instance_of::<PyInt>()
                && solver.rules().target() != text.parse().ok()
            {
                call.more.read(&text).map_err(raised)?;
            }
            (position, count, solver)
        }
    };
    let work = work(count, solver.rules());
    Ok((position, count, solver, work))
}

/// The same solver as last time. Placing relative tiers takes seconds, and a solver keeps them.
fn kept(solver: Solver, setup: &Setup, _holds_gil: Python<'_>) -> Solver {
    /// A parent's solver may be locked, so a child process has its own. A file may have changed since.
    type Key = (u32, Setup, Rules, Model);
    // The GIL keeps a fork from finding this locked.
    static KEPT: Mutex<Vec<(Key, Solver)>> = Mutex::new(Vec::new());
    let key = (std::process::id(), setup.clone(), solver.rules().clone(), solver.model().clone());
    let mut kept = lock(&KEPT);
    if let Some((_, earlier)) = kept.iter().find(|(known, _)| *known == key) {
        return earlier.clone();
    }
    kept.insert(0, (key, solver.clone()));
    kept.truncate(KEPT_SOLVERS);
    solver
}

pub(crate) fn work(numbers: usize, rules: &Rules) -> Work {
    let is_plain = || {
        !rules.join()
            && !rules.decimals()
            && !rules.ops().contains('^')
            && rules.unary() == Rules::default().unary()
    };
    match numbers <= BRIEF_WITH_EXTRAS || (numbers <= BRIEF_PLAIN && is_plain()) {
        true => Work::Brief,
        false => Work::OneThread,
    }
}

#[pyfunction]
pub(crate) fn is_solvable(hand: &Bound<'_, PyAny>, keywords: &Bound<'_, PyDict>) -> PyResult<bool> {
    guarded(|| {
        let mut call = keywords::Puzzle::new("is_solvable", keywords)?;
        let (position, _, solver, work) = puzzle(hand, &mut call)?;
        call.runner.run(work, move |observer| Ok(solver.is_solvable(&position, observer)?))
    })
}

/// With `json`, it gives the program's line instead.
#[pyfunction]
pub(crate) fn solve<'py>(
    hand: &Bound<'py, PyAny>,
    json: bool,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    guarded(|| {
        let (py, mut call) = (keywords.py(), keywords::Solve::new("solve", keywords)?);
        let (position, count, mut solver, mut work) = puzzle(hand, &mut call)?;
        if !solver.knows_tiers(count) {
            solver = kept(solver, &call.command.setup, py);
            work = if solver.knows_tiers(count) { work } else { Work::Parallel };
        }
        let (runner, job) = (call.runner, call.command.job);
        if json {
            // The nearest number can take far longer to find than the verdict.
            let work = if work == Work::Brief { Work::OneThread } else { work };
            let line = runner.run(work, move |observer| {
                let solutions = job.run(&solver, make24::Numbers::Position(&position, observer))?;
                solutions.place_tiers(observer)?;
                Ok(solutions.to_json())
            })?;
            return Ok(PyString::new(py, &line).into_any());
        }
        let fields = runner.run(work, move |observer| {
            let solutions = job.run(&solver, make24::Numbers::Position(&position, observer))?;
            if solutions.count() > 0 {
                solutions.place_tiers(observer)?;
            }
            let it = solutions.solved();
            let numbers = Some(solutions.position().words());
            let numbers =
                numbers.filter(|all| it.hand.is_empty() || all.iter().any(|it| it.contains('/')));
            let (tier, tags) = (
                it.tier.map(|tier| tier.as_str()),
                it.tags.iter().map(|tag| tag.as_str()).collect_vec(),
            );
            let (steps, explanation) = (solutions.steps(0), solutions.explanation().to_vec());
            Ok((
                numbers,
                it.hand,
                it.target,
                solutions.count(),
                it.solutions,
                it.difficulty,
                tier,
                tags,
                steps,
                explanation,
                it.fewest_cards,
            ))
        })?;
        Ok(fields.into_pyobject(py)?.into_any())
    })
}

type Listed = (String, Vec<String>, bool, Vec<String>, &'static str, String, Option<u32>);

/// Each move comes with the program's line for it, if `json` asks.
#[pyfunction]
pub(crate) fn moves(
    position: &Bound<'_, PyAny>,
    json: bool,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Vec<(Listed, String)>> {
    guarded(|| {
        let mut call = keywords::Moves::new("moves", keywords)?;
        let (position, _, solver, work) = puzzle(position, &mut call)?;
        let job = call.command.job;
        call.runner.run(work, move |observer| {
            let moves = job.run(&solver, &position, observer)?;
            let line = |it: &make24::Move| if json { it.to_json() } else { String::new() };
            let fields = |it: &make24::Move| {
                let operands = it.operands().iter().map(ToString::to_string).collect();
                let (operator, result) = (it.operator(), it.result().to_string());
                (
                    it.to_string(),
                    it.left.words(),
                    it.wins,
                    operands,
                    operator,
                    result,
                    it.steps_left,
                )
            };
            Ok(moves.iter().map(|it| (fields(it), line(it))).collect())
        })
    })
}

type Graded = (
    bool,
    &'static str,
    Option<String>,
    Option<String>,
    String,
    Option<f64>,
    Option<u32>,
    Option<u32>,
    Option<&'static str>,
    Option<u64>,
);

fn fields(it: Grade) -> Graded {
    let (verdict, distance) = (it.verdict, it.distance());
    (
        verdict.is_correct(),
        verdict.as_str(),
        it.expression,
        it.value,
        it.reason,
        distance,
        it.first_false_step,
        it.first_dead_step,
        it.found.map(|place| place.as_str()),
        it.rank,
    )
}

fn message(reply: &str, is_text: bool) -> Message<'_> {
    if is_text { Message::Text(reply) } else { Message::Json(reply) }
}

fn grading_call<'py>(keywords: &Bound<'py, PyDict>) -> PyResult<keywords::Grade<'py>> {
    let call = keywords::Grade::new("grade", keywords)?;
    match call.command.setup.model.is_some() && !call.command.job.rank {
        true => Err(bad!("model= changes no verdict; add rank=True, or leave it out")),
        false => Ok(call),
    }
}

fn grading_work(reply: &str, hand: &Position, rules: &Rules) -> Work {
    if reply.len() > BRIEF_REPLY_BYTES {
        Work::OneThread
    } else {
        work(hand.numbers().len(), rules)
    }
}

#[pyfunction]
pub(crate) fn grade(
    hand: &Bound<'_, PyAny>,
    answer: &Bound<'_, PyAny>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Graded> {
    guarded(|| {
        let mut call = grading_call(keywords)?;
        let (position, _, solver, _) = puzzle(hand, &mut call)?;
        let (grading, (reply, is_text)) = (call.command.job, reply(answer)?);
        let puzzle =
            RowPuzzle::of_position(position, solver.rules(), call.more.faces).map_err(raised)?;
        call.runner.run(grading_work(&reply, puzzle.hand(), solver.rules()), move |_| {
            let grade = puzzle.grade(&solver, message(&reply, is_text), grading);
            Ok(fields(grade.map_err(for_one_reply)?))
        })
    })
}

/// Nothing if the row has no puzzle. Otherwise, whether it has a target of its own, and the grade if the
/// reply can be graded. A bad puzzle is an error.
#[pyfunction]
pub(crate) fn grade_row(
    row: &Bound<'_, PyAny>,
    answer: &Bound<'_, PyAny>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Option<(bool, Option<Graded>)>> {
    guarded(|| {
        let (call, mut reading) = (grading_call(keywords)?, FileOptions::default());
        (reading.faces_ten, reading.digits) =
            (call.more.faces == make24::Faces::Ten, call.more.digits);
        let (solver, grading) = (call.solver()?, call.command.job);
        // Rules that were given as a row's take the place of all of the row's own.
        let fixed = call
            .command
            .setup
            .row_rules
            .is_some()
            .then(|| solver.rules().clone().with_moves_fixed());
        let rules = fixed.as_ref().unwrap_or(solver.rules());
        let Some(puzzle) = RowPuzzle::read(&as_json(row)?, rules, &reading).map_err(raised)? else {
            return Ok(None);
        };
        let has_target = puzzle.has_target();
        let (reply, is_text) = match reply(answer) {
            Err(error) if error.is_instance_of::<PyException>(keywords.py()) => {
                return Ok(Some((has_target, None)));
            }
            reply => reply?,
        };
        let work = grading_work(&reply, puzzle.hand(), &puzzle.rules(solver.rules()));
        call.runner.run(work, move |_| {
            let grade = puzzle.grade(&solver, message(&reply, is_text), grading);
            Ok(Some((has_target, grade.ok().map(fields))))
        })
    })
}

fn as_json(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let mut json: Vec<u8> = Vec::new();
    json::write(value, &mut json)?;
    Ok(String::from_utf8(json)?)
}

/// A reply as text, or else as JSON.
fn reply(answer: &Bound<'_, PyAny>) -> PyResult<(String, bool)> {
    if let Ok(text) = answer.cast::<PyString>() {
        return Ok((text.to_string_lossy().into_owned(), true));
    }
    Ok((as_json(answer)?, false))
}

/// Some advice is about keywords that only rows have.
fn for_one_reply(error: make24::Error) -> PyErr {
    match &error {
        make24::Error::Unmet { advice, .. }
            if advice
                .settings()
                .any(|it| matches!(it, GradeJob::SAMPLES | FileOptions::ANSWER_COLUMN)) =>
        {
            bad!(
                "give one reply's text, or use make24.grade_batch(): {}",
                error.spelled(as_keyword)
            )
        }
        _ => raised(error),
    }
}
