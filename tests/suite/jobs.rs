//! What the library's jobs give their callers: typed errors, notices, progress and cancelling.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use make24::{
    AnalyzeJob, CalibrateJob, CensusJob, DatasetJob, Error, FileOptions, Format, GradeJob, Mention,
    MergeJob, Model, Observer, Only, Output, Problem, Result, RuleChanges, Rules, Shard, Size,
    SolveJob, Solver, Steps, SweepJob, Use,
};

use crate::sandbox::{Sandbox, column, files, project};

#[derive(Default)]
struct Listener {
    notices: Mutex<Vec<String>>,
    /// Each stage's unit, its total, and how much of it was done.
    stages: Mutex<Vec<(&'static str, Option<u64>, u64)>>,
    /// It cancels at the question with this number, counted from 1.
    cancel_at: Option<u64>,
    questions: AtomicU64,
}

impl Observer for Listener {
    fn notice(&self, text: &str) {
        self.notices.lock().unwrap().push(text.to_owned());
    }

    fn begin(&self, total: Option<u64>, unit: &'static str) {
        self.stages.lock().unwrap().push((unit, total, 0));
    }

    fn advance(&self, done: u64) {
        self.stages.lock().unwrap().last_mut().unwrap().2 += done;
    }

    fn is_cancelled(&self) -> bool {
        let asked = self.questions.fetch_add(1, SeqCst) + 1;
        self.cancel_at.is_some_and(|at| asked >= at)
    }

    fn spell(&self, mention: &Mention) -> String {
        format!("<{mention}>")
    }
}

/// Runs each job that writes, into `out`.
fn write(job: &str, sandbox: &Sandbox, observer: &dyn Observer) -> Result<()> {
    let (solver, out, rows) =
        (&Solver::default(), sandbox.path("out"), sandbox.path("set/train.jsonl"));
    let output = Output::to(out.join("rows.csv"));
    match job {
        "census" => CensusJob::default().write(solver, &out, observer).map(drop),
        "sweep" => SweepJob::default().write(solver, &out, observer).map(drop),
        "merge" => MergeJob::new([sandbox.path("shard")]).write(&out, observer).map(drop),
        "dataset" => DatasetJob::new(Size::Rows(50)).write(solver, &out, observer).map(drop),
        "analyze" => AnalyzeJob::new(rows).write(solver, &output, observer).map(drop),
        "grade" => GradeJob::new(rows).write(solver, &output, observer).map(drop),
        _ => CalibrateJob::new(rows, "difficulty")
            .write(solver, &out.join("m.toml"), observer)
            .map(drop),
    }
}

#[test]
fn every_job_reports_its_progress_and_can_be_cancelled_without_harm() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --size 40 --out set");
    sandbox.ok("census --shard 1/1 --out shard");
    for (job, last_stage) in [
        ("census", ("hands", Some(495), 495)),
        ("sweep", ("hands", Some(495), 495)),
        ("merge", ("shards", Some(1), 1)),
        ("dataset", ("rows", Some(50), 50)),
        ("analyze", ("rows", None, 40)),
        ("grade", ("rows", None, 40)),
        ("calibrate", ("fitting steps", Some(600), 600)),
    ] {
        let _ = std::fs::remove_dir_all(sandbox.path("out"));
        let listener = Listener::default();
        write(job, &sandbox, &listener).unwrap();
        assert_eq!(listener.stages.lock().unwrap().last(), Some(&last_stage), "{job}");
        let (before, questions) = (files(&sandbox.path("out")), listener.questions.into_inner());
        for at in [1, questions.div_ceil(2), questions] {
            let outcome =
                write(job, &sandbox, &Listener { cancel_at: Some(at), ..Listener::default() });
            assert!(matches!(outcome, Err(Error::Cancelled)), "{job} at {at}: {outcome:?}");
            assert!(files(&sandbox.path("out")) == before, "{job} at {at}");
        }
    }
}

#[test]
fn an_error_says_what_is_wrong_and_which_settings_to_change() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "question\n1 2 3\n").write("file", "mine");
    let (classic, out) = (Solver::default(), sandbox.path("out"));
    let census = |solver: &Solver| CensusJob::default().write(solver, &out, &()).map(drop);
    let dataset = |job: DatasetJob| job.write(&classic, &out, &()).map(drop);
    let mut unwritten = DatasetJob::new(Size::Rows(5));
    unwritten.formats.clear();
    let mut no_format = CensusJob::default();
    no_format.formats.clear();
    let mut rows = AnalyzeJob::new(sandbox.path("in.csv"));
    rows.options.hand_column = Some("answer".to_owned());
    for (outcome, expected, setting) in [
        (
            census(&Solver::new(Rules::game("countdown").unwrap())),
            Problem::NoTarget,
            Some(RuleChanges::TARGET),
        ),
        (
            census(&Solver::new(Rules::default().with_deck("1-9000").unwrap())),
            Problem::TooLarge,
            Some(CensusJob::SHARD),
        ),
        (Rules::load("chess").map(drop), Problem::BadSetting, Some(RuleChanges::GAME)),
        (dataset(unwritten), Problem::BadSetting, Some(Output::FORMAT)),
        (no_format.write(&classic, &out, &()).map(drop), Problem::BadSetting, Some(Output::FORMAT)),
        (dataset(DatasetJob::new(Size::Rows(405))), Problem::TooFewPuzzles, Some(DatasetJob::SIZE)),
        (
            rows.write(&classic, &Output::to(&out), &()).map(drop),
            Problem::UnclearColumn,
            Some(FileOptions::HAND_COLUMN),
        ),
        (
            SweepJob::default().write(&classic, &sandbox.path("file"), &()).map(drop),
            Problem::PlaceTaken,
            Some(Output::OUT),
        ),
        (MergeJob::new([""; 0]).write(&out, &()).map(drop), Problem::WrongShards, None),
    ] {
        let Err(Error::Unmet { problem, advice, .. }) = outcome else { panic!("{outcome:?}") };
        assert_eq!((problem, advice.settings().next()), (expected, setting), "{advice}");
        assert!(!advice.to_string().contains("--"), "{advice}");
    }
    assert!(matches!(dataset(DatasetJob::new(Size::Rows(u64::MAX))), Err(Error::Invalid(_))));
    assert!(!out.exists());

    let Err(Error::Unmet { problem: Problem::TooLittleMemory { needed, .. }, .. }) =
        census(&Solver::default().with_memory(1))
    else {
        panic!("one byte is too little")
    };
    assert!(census(&Solver::default().with_memory(needed - 1)).is_err());
    census(&Solver::default().with_memory(needed)).unwrap();
}

#[test]
fn notices_and_row_errors_name_settings_as_the_observer_does() {
    let (sandbox, listener) = (Sandbox::new(), Listener::default());
    sandbox.write("in.txt", "4 6 = 24\n3 8\n");
    let solver = Solver::new(Rules::game("countdown").unwrap());
    let output = Output::to(sandbox.path("out.csv"));
    AnalyzeJob::new(sandbox.path("in.txt")).write(&solver, &output, &listener).unwrap();
    assert!(
        listener.notices.lock().unwrap()[0]
            .ends_with("one hand a line; targets written with the hands")
    );
    assert!(column(&sandbox.rows("out.csv"), "error")[1].ends_with("or pass <`target` = N>"));
    assert!(
        sandbox.run("analyze in.txt --game countdown").exits(1).out.contains("pass --target N")
    );
}

#[test]
fn rules_can_be_read_back() {
    let rules = Rules::game("countdown").unwrap().with_ops("*+").unwrap();
    assert_eq!((rules.name(), rules.cards(), rules.target()), ("countdown", 6, None));
    assert_eq!([rules.deck(), rules.ops()], ["1-10x2,25,50,75,100", "+*"]);
    assert_eq!((rules.steps(), rules.usage()), (Steps::Whole, Use::Any));
    itertools::assert_equal(rules.targets().iter(), 100..=999);
    for rules in [rules.clone(), rules.with_target(952).unwrap()] {
        assert_eq!(Rules::from_toml(&rules.to_toml()).unwrap(), rules);
    }
}

#[test]
fn jobs_in_memory_follow_their_options() {
    let (solver, sandbox) = (Solver::default(), Sandbox::new());
    let (mut census, mut sweep) = (CensusJob::default(), SweepJob::default());
    (census.only, census.solutions) = (Some(Only::Solvable), false);
    let (mut listed, mut swept, mut reported) = (0, 0, 0);
    for index in 1..=3 {
        census.shard = Some(Shard::new(index, 3).unwrap());
        sweep.shard = census.shard;
        let count = |solved: make24::Solved, _| {
            listed += solved.solutions.len();
            ControlFlow::Continue(())
        };
        census.run(&solver, &(), count).unwrap();
        swept += sweep.run(&solver, &()).unwrap().targets[23].solvable_hands;
        reported +=
            census.write(&solver, &sandbox.path(&index.to_string()), &()).unwrap().solvable_puzzles;
    }
    assert_eq!((listed, swept, reported), (404, 404, 404));
    assert!(Shard::new(0, 3).is_err());

    let mut solve = SolveJob::default();
    solve.limit = Some(2);
    let solutions = solve.run(&solver, &[1, 4, 7, 8]).unwrap();
    assert_eq!((solutions.count(), solutions.solved().solutions.len()), (4, 2));
    assert_eq!(solutions.steps(0)[0], "7 - 4 = 3 (left: 1 3 8)");
    assert!(solutions.steps(2).is_empty() && solutions.explanation().is_empty());
}

#[test]
fn a_set_drawn_with_a_model_in_memory_can_be_rebuilt() {
    let sandbox = Sandbox::new();
    let text = std::fs::read_to_string(project("data/difficulty.toml")).unwrap();
    let model =
        Model::from_toml(&text.replace("human-1", "mine").replace("offset = ", "offset = 3 #"));
    let solver = Solver::default().with_model(model.unwrap());
    DatasetJob::new(Size::Rows(30)).write(&solver, &sandbox.path(""), &()).unwrap();
    let card = sandbox.read("README.md");
    let command = card.lines().find_map(|line| line.strip_prefix("    make24 ")).unwrap();
    sandbox.ok(command);
    assert!(sandbox.read("rebuilt/train.jsonl") == sandbox.read("train.jsonl"));
    sandbox.ok("dataset --size 9 --model rebuilt/model.toml --out rebuilt --replace");
    assert_eq!(sandbox.read("rebuilt/model.toml"), sandbox.read("model.toml"));
}

#[test]
fn callbacks_that_use_rayon_finish() {
    // Two censuses at once, from outside the pool, each with a callback that runs another job on it.
    let (solver, small) = (Solver::default(), Rules::default().with_deck("1-3").unwrap());
    let census = || {
        let mut hands = 0;
        let visit = |_, _| {
            hands +=
                make24::SweepJob::default().run(&Solver::new(small.clone()), &()).unwrap().hands;
            rayon::broadcast(|_| ());
            ControlFlow::Continue(())
        };
        make24::CensusJob::default().run(&solver, &(), visit).unwrap();
        hands
    };
    let totals = std::thread::scope(|scope| {
        [scope.spawn(census), scope.spawn(census)].map(|run| run.join().unwrap())
    });
    assert_eq!(totals, [495 * 15; 2]);
}

#[test]
fn a_search_for_rare_puzzles_says_when_it_should_end() {
    struct Estimates(Mutex<Vec<[u64; 3]>>);

    impl Observer for Estimates {
        fn expect(&self, total: u64, found: u64, wanted: u64) {
            self.0.lock().unwrap().push([total, found, wanted]);
        }
    }

    let (sandbox, estimates) = (Sandbox::new(), Estimates(Mutex::default()));
    let mut job = DatasetJob::new(Size::Rows(200));
    (job.targets, job.tags) = (Some("10-99".parse().unwrap()), vec![make24::Tag::Fraction]);
    let solver = Solver::new(make24::Rules::default().with_deck("1-30").unwrap());
    let solver = solver.with_tiers("4,6,8".parse().unwrap());
    job.write(&solver, &sandbox.path("set"), &estimates).unwrap();
    let estimates = estimates.0.into_inner().unwrap();
    let ([halfway, ..], [end, found, wanted]) =
        (estimates[estimates.len() / 2], estimates[estimates.len() - 1]);
    assert!(estimates.len() > 5 && halfway.abs_diff(end) < end / 4, "{estimates:?}");
    assert_eq!((found, wanted), (200, 200));
}

#[test]
fn a_census_takes_every_format_of_tables() {
    let (sandbox, mut job) = (Sandbox::new(), CensusJob::default());
    job.formats = Format::ALL.to_vec();
    let refusal = job.write(&Solver::default(), &sandbox.path("out"), &()).unwrap_err();
    assert!(refusal.to_string().contains("html") && !sandbox.path("out").exists());
    job.formats.retain(|&format| format != Format::Html);
    job.write(&Solver::default(), &sandbox.path("out"), &()).unwrap();
    assert!(sandbox.path("out/index.html").exists() && sandbox.path("out/hands.parquet").exists());
}
