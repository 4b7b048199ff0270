//! Does each command's job through the library: `cargo run --release --example every_job`.

use std::ops::ControlFlow;

use make24::{
    AnalyzeJob, CalibrateJob, CensusJob, DatasetJob, Faces, GradeJob, MergeJob, MovesJob, Observer,
    Output, Rules, Shard, Size, SolveJob, Solver, SweepJob, WrittenHand,
};

/// Prints what the jobs have to say. It could also follow their progress, or cancel them.
struct Notices;

impl Observer for Notices {
    fn notice(&self, text: &str) {
        eprintln!("note: {text}");
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let path = |name: &str| folder.path().join(name);
    let solver = Solver::new(Rules::load("classic")?);

    // solve
    let hand = WrittenHand::parse("3♠ 3♥ 8♦ 8♣", Faces::Ranked)?;
    let mut solve = SolveJob::default();
    solve.explain = true;
    println!("{}", solve.run(&solver, &hand.cards)?);
    println!("1 1 1 1 comes nearest with {}\n", solve.run(&solver, &[1; 4])?.nearest()?.expression);

    // moves
    let moves = MovesJob::default().run(&solver, &"8/3 3 8".parse()?, &Notices)?;
    println!("From 8/3 3 8, try {}\n", moves[0]);

    // census, in memory
    let mut census = CensusJob::default();
    let mut solvable_deals: u128 = 0;
    census.run(&solver, &Notices, |hand, deals| {
        solvable_deals += if hand.solutions.is_empty() { 0 } else { deals };
        ControlFlow::Continue(())
    })?;
    println!("{solvable_deals} deals make 24\n");

    // census, in two shards, and merge
    for (index, name) in [(1, "first"), (2, "second")] {
        census.shard = Some(Shard::new(index, 2)?);
        census.write(&solver, &path(name), &Notices)?;
    }
    let report = MergeJob::new([path("first"), path("second")]).write(&path("all"), &Notices)?;
    println!("{report}\n");

    // sweep
    let sweep = SweepJob::default().run(&solver, &Notices)?;
    println!("{} hands make 1\n", sweep.targets[0].solvable_hands);

    // dataset
    let mut dataset = DatasetJob::new(Size::Rows(200));
    dataset.splits = "train=0.8,test=0.2".parse()?;
    println!("{}\n", dataset.write(&solver, &path("set"), &Notices)?);

    // analyze
    let mut analyze = AnalyzeJob::new(path("set/test.jsonl"));
    analyze.against = Some(path("set/train.jsonl"));
    println!("{}\n", analyze.write(&solver, &Output::to(path("audit.csv")), &Notices)?);

    // grade, here of the set's own solutions
    let grade = GradeJob::new(path("set/test.jsonl"));
    println!("{}\n", grade.write(&solver, &Output::to(path("graded.csv")), &Notices)?);

    // calibrate, here to the set's own ratings
    let calibrate = CalibrateJob::new(path("set/train.jsonl"), "difficulty");
    println!("{}", calibrate.write(&solver, &path("model.toml"), &Notices)?);
    Ok(())
}

#[test]
fn it_runs() -> Result<(), Box<dyn std::error::Error>> {
    main()
}
