//! What a census's report page shows.

use itertools::Itertools;

use super::census_charts;
use super::notes::{brief, cautions, deals_figure, deals_note, interval_figure, title};
use crate::files::page::{Figure, Listing, LongTable, Page, rules_in_words};
use crate::game::Rules;
use crate::jobs::census::{
    Census, CensusStatistics, Distribution, Hardness, LISTED_HANDS, ListedHand, interval,
};
use crate::jobs::table::Cell;
use crate::rating::{Milli, Model, Tag};
use crate::solver::Solver;
use crate::text::{grouped, share};

pub(super) fn page(census: &Census, statistics: &CensusStatistics) -> Page {
    let rules = &census.solver.rules;
    let (distribution, noun) = (statistics.distribution(), noun(census));
    let solvable = !distribution.0.is_empty();
    let figures = figures(census, statistics, &distribution);
    Page {
        brief: brief(rules, &census.puzzles, &figures),
        title: title(rules, &census.puzzles),
        rules: rules_in_words(rules),
        cautions: cautions(&census.puzzles),
        caveat: (solvable && !is_validated(census)).then(|| {
            "The model has not been checked against people for this game, so difficulty is an \
             extrapolation: compare ratings only with others under these rules."
                .to_owned()
        }),
        figures,
        passages: Vec::new(),
        charts: census_charts::all(census, statistics, &distribution, noun),
        listings: solvable.then(|| hardest(census, statistics)).into_iter().collect(),
        heat_map: None,
        index: index(census, statistics),
        files: Vec::new(),
        notes: notes(census),
    }
}

fn notes(census: &Census) -> Vec<String> {
    let (rules, model) = (&census.solver.rules, &census.solver.model);
    let is_usual = rules.moves.is_plain() && census.is_rated;
    let ratings = match census.is_rated {
        true => vec![
            "Ways are distinct solutions: reordering, rebracketing and steps that change nothing, such as + 7 - 7, do not make a new one.".to_owned(),
            format!("Difficulty is by the model {}, with {}. Made by make24.", model.id(), census.thresholds),
        ],
        false => vec![
            "Distinct solutions and difficulty are not defined here, so each puzzle shows one checked solution. Made by make24.".to_owned(),
        ],
    };
    let in_words = (!is_usual).then(|| format!("The rules: {}", rules.moves.instructions()));
    [deals_note(rules)].into_iter().chain(in_words).chain(ratings).collect()
}

/// What one row is.
fn noun(census: &Census) -> &'static str {
    match census.job.sample {
        _ if census.has_many_targets() => "puzzle",
        Some(_) => "deal",
        None => "hand",
    }
}

/// Whoever fits a model of their own knows what it was checked on.
fn is_validated(census: &Census) -> bool {
    let Solver { rules, model, .. } = &census.solver;
    let is_like = |name: &str, targets: &str| {
        let game =
            Rules::game(name).and_then(|game| game.with_targets(targets)).expect("it is built in");
        let (deck, own) = (game.deck.cards(), &census.puzzles.targets);
        (rules.cards, rules.moves) == (game.cards, game.moves)
            && [own.smallest(), own.largest()].iter().all(|&it| game.targets.position(it).is_some())
            && census.puzzles.hands.deals.cards().iter().all(|&card| deck.position(card).is_some())
    };
    Model::built_in(model.id()).is_err()
        || is_like("poker", "24")
        || (model.fitted.is_some() && is_like("countdown", "100-999"))
}

/// The hand, and the target if there are several.
fn name(&Hardness(_, hand, target): &Hardness) -> String {
    format!("{hand}{}", target.map(|target| format!(" = {target}")).unwrap_or_default())
}

fn figures(
    census: &Census,
    statistics: &CensusStatistics,
    distribution: &Distribution,
) -> Vec<Figure> {
    let (all, solvable, many) = (statistics.all, statistics.solvable(), census.has_many_targets());
    let label = if many { "Solvable puzzles" } else { "Solvable hands" };
    let (rules, is_sample) = (&census.solver.rules, census.job.sample.is_some());
    let mut figures = Vec::new();
    // Unless its targets are drawn, a sample's rows and deals are the same count.
    if !is_sample || many {
        figures.push(Figure::out_of(label, solvable.hands, all.hands));
    }
    if !is_sample || !many || rules.draws_target {
        figures.push(deals_figure(rules, solvable.deals, all.deals));
    }
    figures.extend(interval(census, solvable, all).map(interval_figure));
    let gained = |hands: u128| Figure {
        label: "Gained by extras",
        value: grouped(hands),
        detail: format!("({} solvable with none)", grouped(solvable.hands - hands)),
    };
    figures.extend(statistics.by_extras.map(gained));
    let (needing, extras) =
        (Tag::ALL.iter().zip(&statistics.by_tag), Tag::possible(rules.moves, false));
    figures.extend(
        needing
            .filter(|(tag, _)| extras.contains(tag))
            .map(|(tag, &hands)| Figure::out_of(needs(*tag), hands, solvable.hands)),
    );
    if !census.is_rated {
        return figures;
    }
    let solutions = distribution.total().solutions;
    let each = share(solutions, solvable.hands)
        .map(|each| format!("({each:.1} a solvable {})", noun(census)));
    figures.push(Figure {
        label: "Distinct solutions",
        value: grouped(solutions),
        detail: each.unwrap_or_default(),
    });
    let leaders = &statistics.hardest.0;
    if let Some((first @ Hardness(negated, ..), _)) = leaders.first() {
        let median = distribution.quantile(50).unwrap_or(Milli(0));
        let tied = match leaders.iter().filter(|(other, _)| other.0 == *negated).count() - 1 {
            0 => String::new(),
            others if others + 1 == leaders.len() => format!(", tied with at least {others} more"),
            others => format!(", tied with {others} more"),
        };
        figures.push(Figure {
            label: if many { "Hardest puzzle" } else { "Hardest hand" },
            value: name(first),
            detail: format!("(difficulty {}{tied}; median {median})", Milli(-negated)),
        });
    }
    figures
}

/// The label of the solvable hands that cannot do without an extra.
fn needs(tag: Tag) -> &'static str {
    match tag {
        Tag::Power => "Need a power",
        Tag::Join => "Need joined digits",
        Tag::Negation => "Need negation",
        Tag::Root => "Need a root",
        Tag::Decimal => "Need a decimal",
        _ => "Need a factorial",
    }
}

fn hardest(census: &Census, statistics: &CensusStatistics) -> Listing {
    let rows = statistics.hardest.0.iter().map(|(hardness, (solutions, easiest))| {
        let cells = vec![name(hardness), grouped(*solutions), Milli(-hardness.0).to_string()];
        (cells, Some(easiest.clone()))
    });
    let heading = if census.has_many_targets() { "Puzzle" } else { "Hand" };
    Listing {
        title: format!("The hardest {}s", heading.to_lowercase()),
        headings: vec![heading, "Ways", "Difficulty", "Solution"],
        rows: rows.collect(),
        caption: None,
    }
}

fn index(census: &Census, statistics: &CensusStatistics) -> LongTable {
    let cells = |listed: &ListedHand, write: &mut dyn FnMut(&[Cell<'_>])| {
        let ListedHand { hand, target, rating, expressions, tags } = listed;
        let tags = rating.map_or(*tags, |rating| rating.tags).iter().join(" ");
        write(&[
            Cell::Plain(&hand.to_string()),
            Cell::or_null(target.map(u128::from), Cell::Count),
            Cell::Count(rating.map_or(expressions.len() as u128, |rating| rating.solutions.into())),
            Cell::or_null(*rating, |rating| Cell::Milli(rating.difficulty)),
            Cell::or_null(*rating, |rating| {
                Cell::Plain(census.thresholds.tier(rating.difficulty).as_str())
            }),
            Cell::Plain(&tags),
            Cell::Lines(expressions),
        ]);
    };
    let noun = noun(census);
    let (kind, title) = match noun {
        "puzzle" => ("puzzles", "Every puzzle"),
        "deal" => ("hands", "Every deal of the sample"),
        _ => ("hands", "Every hand"),
    };
    let too_many = || {
        format!(
            "This census has over {} {noun}s, too many to list here. Its rows are in the data files below.",
            grouped(LISTED_HANDS)
        )
    };
    let rows =
        statistics.listing.map(|_| LongTable::json(&statistics.listed, cells)).ok_or_else(too_many);
    let deck = Some(census.solver.rules.deck.clone());
    LongTable { kind, title, noun, deck, rows, is_rated: census.is_rated }
}
