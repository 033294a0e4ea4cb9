//! The command, run as a user runs it. Cargo builds the binary only for this package's own tests.

mod files;

use std::path::PathBuf;
use std::process::{Command, Stdio};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const DRY_WAY: &str = "(lift letter quay)\n(row quay lock)\n(row lock depot)\n(deliver letter)\n";

/// A folder of its own for one test, with copies of the fixtures.
struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let folder = Self(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name));
        _ = std::fs::remove_dir_all(&folder.0);
        std::fs::create_dir_all(&folder.0).unwrap();
        for file in ["domain.pddl", "problem.pddl", "market.rs"] {
            std::fs::copy(format!("{ROOT}/tests/tests/pddl/fixtures/{file}"), folder.0.join(file)).unwrap();
        }
        folder
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.join(file)).unwrap()
    }

    fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.join(file), bytes).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bitplan"));
        command.current_dir(&self.0).args(line.split(' '));
        command
    }

    /// Standard output on success, and otherwise standard error.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> String {
        let output = self.command(line).output().unwrap();
        let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{line}\n{out}{error}");
        if status == 0 { out } else { error }
    }

    #[track_caller]
    fn says(&self, line: &str, status: i32, words: &str) {
        let said = self.run(line, status);
        assert!(said.contains(words), "{line}\n{said}");
    }
}

#[test]
fn every_search_prints_a_plan_that_validates() {
    let folder = Folder::new("searches");
    for search in ["fast", "cheapest", "anytime"] {
        let plan = folder.run(&format!("plan domain.pddl problem.pddl --search {search}"), 0);
        assert!(search == "fast" || plan == format!("{DRY_WAY}; cost = 8\n"), "{plan}");
        folder.write("plan.txt", &plan);
        folder.says("validate domain.pddl problem.pddl plan.txt", 0, plan.rsplit("; ").next().unwrap());
    }
}

#[test]
fn json_holds_the_plan_and_the_measurements() {
    let said =
        Folder::new("json").run("plan domain.pddl problem.pddl --search cheapest --repeat 4 --json", 0);
    let json: serde_json::Value = serde_json::from_str(&said).unwrap();
    assert_eq!(json["plan"], serde_json::json!(DRY_WAY.lines().collect::<Vec<_>>()));
    assert_eq!(json["cost"], 8);
    for key in ["first_us", "median_us", "compile_us", "table_bytes", "scratch_bytes"] {
        assert!(json[key].as_f64().unwrap() > 0.0, "{key}");
    }
}

#[test]
fn exit_statuses_tell_outcomes_apart() {
    let folder = Folder::new("statuses");
    folder.write("stuck.pddl", folder.read("problem.pddl").replace("(canal quay lock)", ""));
    folder.write(
        "typo.pddl",
        folder.read("problem.pddl").replace("flooded marsh", "floded marsh").replace('\n', "\r"),
    );
    folder.says("plan domain.pddl stuck.pddl", 1, "no plan exists");
    folder.says("plan domain.pddl typo.pddl", 2, "typo.pddl:6:61");
    folder.says("plan domain.pddl missing.pddl", 2, "missing.pddl");
    folder.says("plan domain.pddl", 2, "problem");
    folder.says("plan domain.pddl problem.pddl --repeat 0", 2, "--repeat");
    folder.says("plan domain.pddl problem.pddl --max-nesting 3", 2, "limit of 3");
    folder.says("plan domain.pddl problem.pddl --max-file-size 100", 2, "limit");
    folder.says("plan domain.pddl problem.pddl --max-ground-size 2", 2, "limit");
    // The compiler solves that problem, so a budget needs a larger one.
    std::fs::copy(format!("{ROOT}/generated/src/domain.rs"), folder.0.join("simplefps.rs")).unwrap();
    let level = folder.run("generate -a 5 -c 0.3 -n 20 -g g4 -l 1", 0);
    folder.says(&format!("plan simplefps.rs {} --budget 1", level.trim()), 3, "--budget");
    folder.says("plan domain.pddl problem.pddl --search cheapest --memory-cap 1", 3, "--memory-cap");
}

#[test]
fn other_encodings_are_read() {
    let folder = Folder::new("encodings");
    let problem = folder.read("problem.pddl");
    let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    folder.write("latin.pddl", [b"; caf\xe9\n", problem.as_bytes()].concat());
    folder.write("little.pddl", wide(&problem, u16::to_le_bytes));
    folder.write("big.pddl", wide(&problem, u16::to_be_bytes));
    folder.write("plan.txt", wide(DRY_WAY, u16::to_le_bytes));
    for file in ["latin", "little", "big"] {
        folder.says(&format!("plan domain.pddl {file}.pddl --search cheapest"), 0, "; cost = 8");
        folder.says(&format!("validate domain.pddl {file}.pddl plan.txt"), 0, "cost = 8");
    }
}

#[test]
fn validate_names_what_is_wrong() {
    let folder = Folder::new("validate");
    for (old, new, status, words) in [
        ("(row quay lock)", "1: (ROW Quay Lock) [3] ; the long way", 0, "4 steps, cost = 8"),
        ("(row quay lock)", "", 1, "step 2, (row lock depot): `(courier-at lock)` is false"),
        ("(deliver letter)", "", 1, "the goal is not met after 3 steps: `(lies letter depot)` is false"),
        ("quay lock", "quay depot", 1, "`(toll quay depot)`, which has no value"),
        ("deliver letter", "deliver quay", 1, "must have the type `cargo`"),
        ("deliver letter", "deliver", 1, "takes 1 argument"),
        ("deliver", "delivre", 1, "did you mean `deliver`?"),
        ("(deliver letter)", "(deliver letter", 2, "plan.txt:4:1"),
    ] {
        folder.write("plan.txt", DRY_WAY.replace(old, new));
        folder.says("validate domain.pddl problem.pddl plan.txt", status, words);
    }
}

#[test]
fn a_rust_file_needs_its_level_and_goal_chosen() {
    let folder = Folder::new("rust");
    folder.says("plan market.rs", 2, "--level");
    folder.says("plan market.rs --level mondy", 2, "did you mean `monday`?");
    folder.says("plan market.rs --level monday", 2, "--goal");
    folder.says("plan market.rs --level monday --goal own", 2, "takes 1 argument");
    folder.says("plan market.rs --level monday --goal own(Bank)", 2, "`Ware`");
    folder.says("plan market.rs --level payday --goal be-rich", 1, "no plan exists");
    let plan = folder.run("plan market.rs --level monday --goal own(RedMullet) --search cheapest", 0);
    let expected =
        "(walk-to bank)\n(draw-coins)\n(walk-to home)\n(walk-to fish-market)\n(buy red-mullet)\n; cost = 8\n";
    assert_eq!(plan, expected);
    for text in [plan.clone(), plan.replace("red-mullet", "RedMullet").replace("walk-to", "walk_to")] {
        folder.write("plan.txt", text);
        folder.says("validate market.rs plan.txt --level monday --goal own(red-mullet)", 0, "cost = 8");
    }
    folder.write("plan.txt", "(walk-to fish-market) (buy red-mullet)");
    let words = "`coins >= price(RedMullet)` is false (coins is 3, price(RedMullet) is 5)";
    folder.says("validate market.rs plan.txt --level monday --goal own(red-mullet)", 1, words);
}

#[test]
fn a_rust_file_takes_a_problem() {
    let folder = Folder::new("mixed");
    folder.write(
        "cod.pddl",
        "(define (problem p) (:objects cod_1) (:init (lies-at cod_1 home)) (:goal (owned cod_1)))",
    );
    assert_eq!(folder.run("plan market.rs cod.pddl", 0), "(buy cod_1)\n; cost = 1\n");
}

#[test]
fn an_export_has_the_same_optimum() {
    let folder = Folder::new("export");
    folder.run("export market.rs --level monday --goal own(RedMullet) --out out", 0);
    folder.says("plan out/domain.pddl out/problem.pddl --search cheapest", 0, "; cost = 8");
    folder.says("export domain.pddl problem.pddl --out other", 2, "PDDL already");
    folder.write("problem.pddl", "(define (problem p) (:goal (location bank)))");
    folder.says("export market.rs problem.pddl --out .", 2, "overwrite its own input");
}

#[test]
fn check_counts_operators_by_verb() {
    let folder = Folder::new("check");
    let said = folder.run("check domain.pddl problem.pddl", 0);
    let row = said.lines().find(|line| line.ends_with(" row")).unwrap();
    assert_eq!(row.split_whitespace().next(), Some("4"), "{said}");
    assert!(said.contains(": solved, in "), "{said}");
    folder.says("check domain.pddl", 0, "3 verbs");
    assert_eq!(folder.run("check market.rs", 0).matches("\nlevel ").count(), 2);
}

#[test]
fn generate_writes_distinct_problems() {
    let folder = Folder::new("generate");
    let paths = folder.run("generate -a 4 -c 0 -n 5 -g g2 -l 3 --seed 7 --out deep/levels", 0);
    let levels = paths.lines().map(|path| folder.read(path).split_once('\n').unwrap().1.to_owned());
    assert_eq!(levels.collect::<std::collections::BTreeSet<_>>().len(), 3);
    folder.says("generate -c -0.5", 2, "from 0 to 1");
    folder.says("generate -n 2 -g g4", 2, "at least 3");
    folder.says("generate --out domain.pddl", 2, "cannot write");
}

#[test]
fn every_generated_problem_has_a_plan() {
    let folder = Folder::new("solvable");
    std::fs::copy(format!("{ROOT}/generated/src/domain.rs"), folder.0.join("simplefps.rs")).unwrap();
    for size in [
        "-a 1 -n 3",
        "-a 8 -c 0 -n 3",
        "-a 5 -c 1 -n 4",
        "-a 2 -n 1 -g g1",
        "-a 3 -n 1 -g g2",
        "-a 3 -n 2 -g g3",
    ] {
        for path in folder.run(&format!("generate {size} -l 4"), 0).lines() {
            folder.write("plan.txt", folder.run(&format!("plan simplefps.rs {path}"), 0));
            folder.says(&format!("validate simplefps.rs {path} plan.txt"), 0, "valid");
        }
    }
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new("pipe");
    let output = folder
        .command("plan domain.pddl problem.pddl")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn explanations_leave_the_plan_valid() {
    let folder = Folder::new("explanations");
    let plan = folder.run("plan domain.pddl problem.pddl --search cheapest --explain", 0);
    assert!(plan.starts_with(DRY_WAY) && plan.contains("; 4. `(deliver letter)` gives"), "{plan}");
    folder.write("plan.txt", &plan);
    folder.says("validate domain.pddl problem.pddl plan.txt", 0, "cost = 8");

    let domain = "bitplan::domain! { mod cell; sensed key; var free; verb unlock { pre: key; effect: free; }
        goal escape { want: free; } }";
    folder.write("cell.rs", domain);
    folder.says("plan cell.rs", 1, "`unlock` could help, but needs `key`.\n  No action provides that.");
    folder.says("plan cell.rs --why-not unlock", 1, "`unlock` cannot run:\n  `key` is false");
    folder.says("plan cell.rs --why-not unlok", 2, "did you mean `unlock`?");
}

/// Writes a domain over the fluents `x` and `y` and the predicate `done`, and a problem that starts both at 1.
fn numeric(name: &str, actions: &str, goal: &str) -> Folder {
    let folder = Folder::new(name);
    folder
        .write("d.pddl", format!("(define (domain d) (:predicates (done)) (:functions (x) (y)) {actions})"));
    let metric = if actions.contains("total-cost") { "(:metric minimize (total-cost))" } else { "" };
    folder.write(
        "p.pddl",
        format!("(define (problem p) (:domain d) (:init (= (x) 1) (= (y) 1)) (:goal {goal}) {metric})"),
    );
    folder
}

#[test]
fn fractional_costs_are_printed_as_the_file_has_them() {
    let folder = numeric(
        "fractions",
        "(:action add :effect (and (increase (x) 0.5) (increase (total-cost) 1.25)))",
        "(> (x) 2)",
    );
    folder.write("plan.txt", folder.run("plan d.pddl p.pddl", 0));
    folder.says("validate d.pddl p.pddl plan.txt", 0, "3 steps, cost = 3.75");
    folder.write("plan.txt", "(add)");
    folder.says("validate d.pddl p.pddl plan.txt", 1, "`(> (* 2 (x)) 4)` is false ((x) is 1.5)");
}

#[test]
fn a_made_up_range_proves_nothing() {
    let double = "(:action double :effect (scale-up (x) 2))";
    numeric("beyond", double, "(> (x) 5000000000)").says(
        "plan d.pddl p.pddl",
        3,
        "`x` within 1..=2147483647",
    );
    numeric("aside", double, "(and (done) (> (x) 5))").says("plan d.pddl p.pddl", 1, "no plan exists");
    let trade = "(:action trade :precondition (> (y) 0) :effect (and (decrease (y) 1) (increase (x) 1)))";
    numeric("short", trade, "(> (x) 2)").says("plan d.pddl p.pddl", 1, "no plan exists");
}

#[test]
fn a_made_up_range_may_hide_a_cheaper_plan() {
    let json = |name: &str, price: u32, need: &str| {
        let actions = format!(
            "(:action pay :effect (and (done) (increase (total-cost) 10)))
             (:action leap :effect (and (increase (x) 1000000000) (increase (total-cost) {price})))
             (:action land :precondition {need} :effect (done))"
        );
        let said = numeric(name, &actions, "(done)").run("plan d.pddl p.pddl --search cheapest --json", 0);
        serde_json::from_str::<serde_json::Value>(&said).unwrap()["proved_cheapest"] == true
    };
    assert!(!json("hidden", 1, "(> (x) 3000000000)"));
    assert!(json("too-dear", 4, "(> (x) 3000000000)"));
    assert!(json("no-use", 0, "(and (> (x) 3000000000) (> (y) 1))"));
}

/// `pay` is a plan at once, and the free steps leave no end of states that may hold a cheaper one.
const ENDLESS: &str = "(:action pay :effect (and (done) (increase (total-cost) 10)))
    (:action left :effect (increase (x) 2)) (:action right :effect (increase (y) 2))
    (:action meet :precondition (= (* (x) (x)) (* 2 (y) (y))) :effect (and (done) (increase (total-cost) 1)))";

#[test]
fn a_time_limit_leaves_the_best_plan() {
    let folder = numeric("time", ENDLESS, "(done)");
    let output = folder.command("plan d.pddl p.pddl --search cheapest --time-limit 1s").output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(3), &b"(pay)\n; cost = 10\n"[..]));
    assert!(String::from_utf8_lossy(&output.stderr).contains("raise `--time-limit`"));
    folder.says("plan d.pddl p.pddl --time-limit soon", 2, "write seconds");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_leaves_the_best_plan() {
    let folder = numeric("interrupt", ENDLESS, "(done)");
    let mut command = folder.command("plan d.pddl p.pddl --search anytime --time-limit 60");
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let id = child.id().to_string();
    // The third thread is the one that waits for the signal.
    while std::fs::read_dir(format!("/proc/{id}/task")).unwrap().count() < 3 {
        std::thread::yield_now();
    }
    std::thread::sleep(std::time::Duration::from_millis(500));
    Command::new("sh").args(["-c", &format!("kill -INT {id}")]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"(pay)\n; cost = 10\n"[..]));
    assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted"));
}

#[test]
fn plans_of_other_printers_validate() {
    let folder = Folder::new("styles");
    for plan in [
        "((lift letter quay) (row quay lock)\n (row lock depot) (deliver letter))",
        "lift(letter, quay)\nrow(quay,lock)\nrow(Lock, Depot)\ndeliver(letter)",
        "ff: parsing domain file\nCueing down from goal distance: 4 into depth [1]\n\nstep    0: LIFT LETTER QUAY\r\n        \
         1: ROW QUAY LOCK\n 2: ROW LOCK DEPOT\n 3: DELIVER LETTER\n 4: REACH-GOAL\nplan cost: 8.0\ntime spent: 0.00 seconds (all)",
        "; Version LPG-td\n0: (LIFT LETTER QUAY) [1]\n1.0003: (ROW QUAY LOCK) [D:1.00; C:3.00]\n2: (ROW LOCK DEPOT)\n3: (DELIVER LETTER)",
    ] {
        folder.write("plan.txt", plan);
        folder.says("validate domain.pddl problem.pddl plan.txt", 0, "4 steps, cost = 8");
    }
}

#[test]
fn a_step_may_mean_any_action_of_its_name() {
    let actions =
        "(:action act :effect (increase (x) 1)) (:action act :precondition (> (x) 1) :effect (done))";
    let folder = numeric("namesakes", actions, "(done)");
    folder.write("plan.txt", folder.run("plan d.pddl p.pddl", 0));
    folder.says("validate d.pddl p.pddl plan.txt", 0, "2 steps");
    folder.write("plan.txt", "act");
    folder.says("validate d.pddl p.pddl plan.txt", 1, "declared twice");
}

const DECOMPOSITION: &str = "\
==>
0 row quay lock
1 lift salt lock
2 row lock mill
3 land salt mill
root 4 9
4 deliver salt mill -> by-water 5 1 7 3
5 reach lock -> onward 6 0
6 reach quay -> there
7 reach mill -> onward 8 2
8 reach lock -> there
9 deliver wool quay -> in-place
<==
";

#[test]
fn hddl_plans_are_printed_and_checked_with_their_methods() {
    let folder = Folder::new("hddl");
    for file in ["domain.hddl", "market.hddl"] {
        std::fs::copy(format!("{ROOT}/tests/tests/api/fixtures/barge/{file}"), folder.0.join(file)).unwrap();
    }
    assert_eq!(folder.run("plan domain.hddl market.hddl", 0), format!("{DECOMPOSITION}; cost = 4\n"));
    folder.says(
        "plan domain.hddl market.hddl --explain",
        0,
        "(not `(in-place)`: `(lies salt mill)` is false)",
    );
    for (old, new, status, words) in [
        ("==>", "a log\n==>", 0, "valid: 4 steps"),
        ("root 4 9", "root 10\n10 __top -> __top_method 4 9", 0, "valid: 4 steps"),
        ("root 4 9", "root 9 4", 1, "subtask 1 is not the one that the root has there"),
        ("root 4 9", "root 4", 1, "the root has 2 subtasks, and this line has 1"),
        ("9 deliver", "10 reach mill -> there\n9 deliver", 1, "no part of the root's tasks"),
        ("-> in-place", "-> in-plaice", 1, "has no method `in-plaice`"),
        (
            "onward 6 0\n6 reach quay -> there",
            "there",
            1,
            "`there` cannot start here: `(moored lock)` is false",
        ),
        ("1 lift salt", "1 lift wool", 1, "at step 2"),
        ("onward 8 2", "onward 6 2", 2, "the ID 6 is a subtask twice"),
        ("onward 8 2", "onward 80 2", 2, "no line has the ID 80"),
        ("root 4 9\n", "", 2, "no `root` line"),
        ("<==", "", 0, "valid: 4 steps"),
        ("<==", "Search time: 0.1 s", 0, "valid: 4 steps"),
        ("9 deliver wool quay -> in-place\n<==", "", 2, "no line has the ID 9"),
        ("0 row quay lock", "0 (row quay lock)", 0, "valid: 4 steps"),
        ("1 lift salt lock", "1 lift[salt,lock]", 0, "valid: 4 steps"),
        ("6 reach quay", "6 (reach quay)", 0, "valid: 4 steps"),
    ] {
        folder.write("plan.txt", DECOMPOSITION.replacen(old, new, 1));
        folder.says("validate domain.hddl market.hddl plan.txt", status, words);
    }
}

#[test]
fn a_plan_for_a_goal_with_steps_must_follow_them() {
    let folder = Folder::new("steps");
    let domain = "bitplan::domain! { mod duel; var won; var tired; verb bow {} verb rest { pre: !tired; }
        verb strike { effect: won, tired; } task greet { method twice { do: bow, bow; } }
        goal fight { do: greet, achieve(won); } goal nap { do: achieve(won), rest; } }";
    folder.write("duel.rs", domain);
    assert_eq!(folder.run("plan duel.rs --goal fight", 0), "(bow)\n(bow)\n(strike)\n; cost = 3\n");
    folder.says("plan duel.rs --goal nap", 3, "it leads to `rest`, where `!tired` is false");
    folder.says("export duel.rs --goal fight --out pddl", 2, "a goal with `do:`");
    for (plan, status, words) in [
        ("(bow) (bow) (rest) (strike)", 0, "valid: 4 steps"),
        ("(bow) (strike)", 1, "no method leads to step 2"),
        ("(bow) (bow)", 1, "not done after 2 steps"),
    ] {
        folder.write("plan.txt", plan);
        folder.says("validate duel.rs plan.txt --goal fight", status, words);
    }
}

bitplan::domain! { mod cook; var fed; verb eat { effect: fed; } goal survive { want: fed; } }

#[test]
fn view_draws_a_trace_and_names_what_is_wrong_with_a_bad_one() {
    let (mut recorder, state) = (bitplan::Recorder::new(1 << 20), cook::DEFAULT.initial_state());
    let (mut agent, mut planner) = (bitplan::Agent::new().with_event_log(9), bitplan::Planner::new());
    let folder = Folder::new("view");
    folder.write("bad.trace", recorder.to_string());
    folder.says("view bad.trace", 2, "the trace has no frames");
    for _ in 0..3 {
        _ = agent.tick(&state, &mut planner, &mut (), Default::default());
        recorder.agent("</script>\nChloë", &mut agent, &state, &mut ());
        recorder.end_frame(Default::default(), [&planner]);
    }
    let trace = recorder.to_string();
    folder.write("game.trace", &trace);
    folder.says("view game.trace", 0, "game.trace.html");
    let page = folder.read("game.trace.html");
    assert!(page.contains(r"\u003c/script> Chloë") && page.matches("</script>").count() == 2);
    folder.write("game.trace", format!("\u{feff}{}\r\n", trace.replace('\n', "\r\n")));
    folder.run("view game.trace --out windows.html", 0);
    assert_eq!(folder.read("windows.html"), page);
    folder.says("view game.trace --out game.trace", 2, "would replace the trace");

    for length in (0..trace.len() - 1).step_by(7) {
        folder.write("bad.trace", &trace.as_bytes()[..length]);
        folder.says("view bad.trace", 2, "cut short");
    }
    for (old, new, words) in [
        ("trace 2", "trace 3", "bad.trace:1: the trace has version 3"),
        ("bitplan", "", "bad.trace:1: this is no trace"),
        ("survive", "servive", "do not fit this checksum"),
        ("segment", "segment\ngoal 0 0", "bad.trace:3: the trace is damaged"),
        ("frame 1 ", "frame 7 ", "the trace is damaged"),
    ] {
        folder.write("bad.trace", trace.replacen(old, new, 1));
        folder.says("view bad.trace", 2, words);
    }
    folder.says("view none.trace", 2, "cannot read none.trace");
}
