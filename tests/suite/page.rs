//! What the report page says. `scripts/check_page.py` works its controls in a browser.

use itertools::Itertools;

use crate::sandbox::{Sandbox, cards};

fn page(sandbox: &Sandbox, job: &str) -> String {
    sandbox.ok(&format!("{job} --out out --replace"));
    sandbox.read("out/index.html")
}

/// Each text between a `start` and the next `end`.
fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).map(move |rest| rest.split(end).next().unwrap())
}

fn picture<'a>(page: &'a str, title: &str) -> &'a str {
    between(page, "<svg", "</svg>").find(|svg| svg.contains(title)).unwrap()
}

fn tips(picture: &str) -> Vec<&str> {
    between(picture, "<title>", "<").collect()
}

fn labels(picture: &str) -> Vec<&str> {
    between(picture, "\"middle\">", "<").collect()
}

#[test]
fn the_heading_and_the_caveat_fit_the_rules() {
    let sandbox = Sandbox::new();
    for (flags, heading, has_caveat) in [
        ("", "classic: every hand against 24", false),
        ("--game poker --holding 4:11-13", "poker: 15 hands against 24", false),
        (
            "--game countdown --deck 5-8x2 --target 101",
            "6 cards from 5-8: every hand against 101",
            false,
        ),
        ("--target 10", "classic: every hand against 10", true),
        ("--cards 5 --deck 1-4", "5 cards from 1-4: every hand against 24", true),
        ("--deck 10-14 --sample 50", "4 cards from 10-14: 50 random deals against 24", true),
    ] {
        let page = page(&sandbox, &format!("census {flags}"));
        assert_eq!(between(&page, "<h1>", "<").collect_vec(), [heading]);
        assert_eq!(page.contains("is an extrapolation"), has_caveat, "{flags}");
    }
}

#[test]
fn the_rules_are_in_words_on_the_page_and_as_flags_in_the_terminal() {
    let sandbox = Sandbox::new();
    let usual = "Use every card once, with + − × ÷ and brackets. Fractions are allowed.";
    for (job, dealing, moves) in [
        ("census", "4 cards from the numbers 1 to 9, which may repeat.", usual),
        ("census --game poker", "4 cards from a deck that has four each of 1 to 13.", usual),
        (
            "sweep --game countdown --cards 3 --holding 1:25-100 --holding 0:1,2",
            "3 cards from a deck that has two each of 1 to 10, and one each of 25, 50, 75 and 100. \
             Only hands with exactly 1 card numbered 25 to 100, and with no card numbered 1 or 2 are counted.",
            "Use any of the cards, each at most once, with + − × ÷ and brackets. No fractions or negative numbers.",
        ),
        (
            "census --deck 4 --order fixed --ops +* --join",
            "4 cards that are all 4.",
            "Use every card once, in the order shown, with + ×, joined digits and brackets.",
        ),
        (
            "sweep --deck 2-5x12,9 --draw-target --holding 1-2:3",
            "4 cards from a deck that has 12 each of 2 to 5, and one of the number 9. Only hands with \
             1 to 2 cards numbered 3 are counted. One more card is drawn as the target.",
            usual,
        ),
    ] {
        let page = page(&sandbox, job);
        let line = between(&page, "</h1>\n<p>", "</p>").next().unwrap();
        assert_eq!(line, format!("A hand is {dealing} {moves}"));
    }
    let printed = sandbox.ok("census --deck 1-6x4 --out out --replace");
    let heading = "4 cards from 1-6x4: every hand against 24\n\
                   4 cards from 1-6x4, + - * /, fractions allowed, every card used\n";
    assert!(printed.starts_with(heading), "{printed}");
    assert!(sandbox.read("out/index.html").contains("<h1>4 cards from 1-6: every hand"));
}

#[test]
fn a_bar_is_labelled_with_all_that_it_holds() {
    let sandbox = Sandbox::new();
    let census = page(&sandbox, "census --cards 5 --deck 1-13 --no-solutions");
    let (chart, counts) =
        (picture(&census, "How many solutions"), sandbox.rows("out/solution_counts.csv"));
    let mut ranges = Vec::new();
    for tip in tips(chart) {
        let (range, _, hands, _) = tip.split(' ').collect_tuple().unwrap();
        let ends = cards(&range.replace('–', " "));
        let within = counts.iter().filter(|row| {
            (ends[0]..=ends[ends.len() - 1]).contains(&row["solutions"].parse().unwrap())
        });
        let expected: u32 = within.map(|row| row["hands"].parse::<u32>().unwrap()).sum();
        assert_eq!(hands.replace(',', ""), expected.to_string(), "{tip}");
        ranges.push(range);
    }
    assert!(ranges[0] == "0" && ranges[1].starts_with("1–"), "{ranges:?}");
    assert!(labels(chart)[1..].iter().all(|label| ranges.contains(label)));
    let tags = ["additive", "branching", "division", "fraction", "large", "tag", "unique"];
    itertools::assert_equal(labels(picture(&census, "by tag")).into_iter().sorted(), tags);

    let sweep = page(&sandbox, "sweep --targets 1-100,144,1000");
    for title in ["by target", "by card and target"] {
        let labels = labels(picture(&sweep, title));
        assert!(["144", "1000"].iter().all(|label| labels.contains(label)), "{labels:?}");
        let heading = format!("{title}</h2>");
        let section = between(&sweep, &heading, "</section>").next().unwrap();
        assert!(section.contains(">target (not to scale)<"), "{title}");
    }
}

#[test]
fn each_cell_of_the_heat_map_is_what_a_census_counts() {
    let sandbox = Sandbox::new();
    for rules in ["--deck 1-6 --targets 20-22,90", "--deck 1-5x2 --cards 3 --draw-target"] {
        sandbox.ok(&format!("census {rules} --out census --replace"));
        let (rows, page) =
            (sandbox.rows("census/hands.csv"), page(&sandbox, &format!("sweep {rules}")));
        let cells = rows.iter().flat_map(|row| {
            let held = cards(&row["hand"]).into_iter().dedup();
            held.map(|card| ((card, cards(&row["target"])[0]), row["solvable"] == "true"))
        });
        let cells = cells.into_group_map().into_iter().sorted().collect_vec();
        let tips = tips(picture(&page, "by card and target"));
        assert_eq!(tips.len(), cells.len());
        for (tip, ((card, target), puzzles)) in tips.into_iter().zip(cells) {
            let shown = tip.strip_prefix(&format!("card {card}, target {target}: ")).unwrap();
            let share = puzzles.iter().filter(|&&is| is).count() as f64 / puzzles.len() as f64;
            let shown: f64 = shown.trim_end_matches('%').parse().unwrap();
            assert!((shown - 100.0 * share).abs() < 0.051, "{tip}: {share}");
        }
    }
    let large = page(&sandbox, "sweep --deck 1-30");
    assert!(large.contains("This is an estimate, from one hand in every 3."));
}

#[test]
fn a_cell_of_the_heat_map_with_no_puzzles_is_hatched() {
    let sandbox = Sandbox::new();
    // A hand that holds a card leaves none of it to be the target.
    let sweep = page(&sandbox, "sweep --deck 1-7x1 --draw-target");
    let cells = between(picture(&sweep, "by card and target"), "<g>", "</g>");
    let hatched = cells.filter(|cell| cell.contains("url(#hatching)")).flat_map(tips);
    let expected = (1..=7).map(|card| format!("card {card}, target {card}: no data"));
    itertools::assert_equal(hatched, expected);
    let key = picture(&sweep, "The key");
    assert!(key.contains("<pattern id=\"hatching\"") && key.contains(">no data<"));
    assert!(!page(&sandbox, "sweep").contains("no data"));
}

#[test]
fn a_sweep_of_one_hand_names_the_targets_that_it_makes_and_misses() {
    let sandbox = Sandbox::new();
    let passages = |page: &str| {
        ["makes", "misses"]
            .map(|verb| between(page, &format!("The hand {verb}</h2>\n<p>"), "</p>").join(""))
    };
    // Two ones make 0, 1 and 2, and two threes 0, 1, 6 and 9.
    for (flags, expected) in [
        ("--deck 1 --targets 0-30", ["0 to 2.", "3 to 30."]),
        ("--deck 1 --targets 1,2", ["1 and 2.", "None."]),
        ("--deck 3 --targets 0-10 --distances", ["0, 1, 6 and 9.", "2 to 5, 7, 8 and 10."]),
        ("--deck 1-6x2 --holding 2:3 --draw-target", ["1 and 6.", "2, 4 and 5."]),
    ] {
        assert_eq!(passages(&page(&sandbox, &format!("sweep --cards 2 {flags}"))), expected);
    }
    let fours = page(&sandbox, "sweep --game four-fours --targets 0-114");
    assert!(fours.contains("<h1>four-fours: 4 4 4 4 against 0-114</h1>"));
    assert_eq!(passages(&fours), ["0 to 112 and 114.", "113."]);
    let figures = between(&fours, "<dt>", "</b>").map(|it| it.replace("</dt><dd><b>", " "));
    itertools::assert_equal(figures, ["Targets made 114", "Targets missed 1", "First missed 113"]);
    assert!(!fours.contains("<svg") && !fours.contains("hardest"));

    let odd = (3..1000).step_by(2).join(",");
    let many = page(&sandbox, &format!("sweep --cards 2 --deck 1 --targets {odd}"));
    assert!(
        passages(&many)[1].ends_with(" and 401; and 299 larger targets, listed in targets.csv.")
    );
}

#[test]
fn ties_are_named() {
    // Two ones make 0, 1 and 2, and nothing else.
    let printed = Sandbox::new().ok("sweep --cards 2 --deck 1 --targets 0-30 --out out");
    assert!(printed.contains("Easiest target      0, 1, 2 (1 hand"), "{printed}");
    assert!(printed.contains("Hardest target      3, 4, 5, 6 and 24 more (0 hands"), "{printed}");
}

#[test]
fn a_table_that_is_left_out_is_explained() {
    let sandbox = Sandbox::new();
    for job in ["census --deck 1-30 --no-solutions", "sweep --cards 2 --targets 1-30000"] {
        let page = page(&sandbox, job);
        assert!(page.contains("too many to list here") && !page.contains("<script"), "{job}");
    }
}

#[test]
fn an_estimate_is_a_dot_at_its_share_in_a_band_as_long_as_its_interval() {
    let number = |element: &str, name: &str| -> f64 {
        between(element, &format!(" {name}=\""), "\"").next().unwrap().parse().unwrap()
    };
    let sandbox = Sandbox::new();
    for (job, title) in [
        ("census --deck 1-40 --sample 300", "by card"),
        ("sweep --deck 1-50 --targets 1-60 --sample 500", "by target"),
    ] {
        let page = page(&sandbox, job);
        assert!(page.contains("Each dot is an estimate"));
        let chart = picture(&page, title);
        let scale = between(chart, "\"end\">", "<").last().unwrap().parse::<f64>().unwrap();
        let lines = between(chart, "class=\"rule\" d=\"", "H")
            .map(|start| start.split_once(' ').unwrap().1.parse::<f64>().unwrap());
        let (top, bottom) = lines.minmax().into_option().unwrap();
        let bands = between(chart, "<rect", ">").filter(|rect| rect.contains("band"));
        let marks = bands.zip_eq(between(chart, "<circle", ">"));
        for (tip, (band, dot)) in tips(chart).into_iter().zip_eq(marks) {
            let percents = tip.split([' ', '(']).filter_map(|word| word.split_once('%'));
            let (share, _, low, high) =
                percents.map(|(it, _)| it.parse::<f64>().unwrap()).collect_tuple().unwrap();
            let (y, height) = (number(band, "y"), number(band, "height"));
            for (said, y) in [(share, number(dot, "cy")), (low, y + height), (high, y)] {
                assert!((scale * (bottom - y) / (bottom - top) - said).abs() < 0.2, "{tip}");
            }
        }
        assert!(!between(chart, "<rect", ">").any(|rect| rect.contains("plain")), "{job}");
    }
}

#[test]
fn the_chart_of_tags_calls_them_no_demands_and_says_what_each_means() {
    let sandbox = Sandbox::new();
    for job in ["census", "census --deck 1-4 --join --ops +-*/^"] {
        let page = page(&sandbox, job);
        let section = between(&page, "<h2>The solvable hands by tag", "</section>").next().unwrap();
        let caption = between(section, "class=\"caption\">", "<").next().unwrap();
        for tag in labels(section).into_iter().filter(|&label| label != "tag") {
            assert!(caption.contains(&format!("one tagged “{tag}” ")), "{tag}: {caption}");
        }
    }
}
