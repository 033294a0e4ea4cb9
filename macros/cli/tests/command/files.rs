//! Files that ask more than the tables can say: the command must not claim more than it knows.

use crate::{Folder, numeric};

fn json(folder: &Folder, line: &str) -> serde_json::Value {
    serde_json::from_str(&folder.run(&format!("{line} --json"), 0)).unwrap()
}

#[test]
fn a_step_that_reads_no_value_is_invalid_under_a_negation_too() {
    let folder = numeric(
        "undefined",
        "(:functions (z)) (:action go :precondition (not (< (z) 3)) :effect (done))",
        "(done)",
    );
    folder.says("plan d.pddl p.pddl", 1, "no plan exists");
    folder.write("plan.txt", "(go)");
    folder.says("validate d.pddl p.pddl plan.txt", 1, "`(z-has-value)` is false");
}

#[test]
fn a_clash_is_not_blamed_on_a_range() {
    for clash in ["(assign (x) 0) (increase (x) (y))", "(assign (x) 2) (assign (x) 3)"] {
        let actions =
            format!("(:action go :effect (and (done) {clash})) (:action grow :effect (scale-up (x) 2))");
        for goal in ["(done)", "(and (done) (>= (x) 0))"] {
            let folder = numeric("clash", &actions, goal);
            folder.says("plan d.pddl p.pddl", 1, "`go` can never run");
            folder.write("plan.txt", "(go)");
            folder.says("validate d.pddl p.pddl plan.txt", 1, "its effects disagree about `(x)`");
        }
    }
}

#[test]
fn a_range_that_no_step_comes_near_spoils_no_proof() {
    let once = "(:action double :precondition (not (done)) :effect (and (done) (scale-up (x) 2)))";
    numeric("once", once, "(> (x) 2)").says("plan d.pddl p.pddl", 1, "no plan exists");
}

#[test]
fn a_made_up_unit_proves_nothing() {
    let once = "(:action halve :precondition (not (done)) :effect (and (done) (scale-down (x) 2)))";
    numeric("halved", once, "(< (x) 0.5)").says("plan d.pddl p.pddl", 1, "no plan exists");
    let endless = "(:action halve :effect (and (scale-down (x) 2) (increase (y) 1)))";
    let folder = numeric("endless", endless, "(and (> (x) 0) (> (y) 40))");
    folder.says("plan d.pddl p.pddl", 3, "`x` within 0..=1 in steps of 1/1073741824");
    folder.write("plan.txt", "(halve)".repeat(40));
    folder.says("validate d.pddl p.pddl plan.txt", 3, "at step 31");
}

#[test]
fn a_cost_that_may_be_negative_is_checked_in_play() {
    let market = |name: &str, limit: &str| {
        let actions = format!(
            "(:action raise :precondition (< (y) 4) :effect (and (increase (y) 1) (increase (total-cost) 1)))
             (:action stock :precondition {limit} :effect (and (increase (x) 1) (increase (total-cost) 9)))
             (:action buy :effect (and (done) (increase (total-cost) (+ 1 (* 2 (- (y) (x)))))))"
        );
        numeric(name, &actions, "(done)")
    };
    let sound = json(&market("sound", "(< (x) (y))"), "plan d.pddl p.pddl --search cheapest");
    assert_eq!(sound["cost"], 1);
    assert_eq!(sound["proved_cheapest"], true);

    let folder = market("refund", "(< (x) 9)");
    assert_eq!(json(&folder, "plan d.pddl p.pddl")["proved_cheapest"], false);
    folder.says("plan d.pddl p.pddl --search cheapest", 2, "(buy) costs -1 as step 2");
    folder.write("plan.txt", "(stock) (stock) (buy)");
    folder.says("validate d.pddl p.pddl plan.txt", 2, "(buy) costs -3 as step 3");
    folder.write(
        "p.pddl",
        folder.read("p.pddl").replace("(done)", "(and (done) (= (x) 9))").replace("(x) 1", "(x) 9"),
    );
    folder.says("plan d.pddl p.pddl", 2, "negative costs are not supported");
}

const KITCHEN: &str = "(define (domain Kitchen) (:constants Stove) (:predicates (hot ?x) (fed))
    (:task Dine :parameters (?x))
    (:method At-Home :parameters (?x) :task (dine ?x) :ordered-subtasks (and (LIGHT stove) (eat ?x)))
    (:action Light :parameters (?x) :effect (hot ?x))
    (:action EAT :parameters (?x) :precondition (hot stove) :effect (fed)))";

fn kitchen(name: &str, network: &str) -> Folder {
    let folder = Folder::new(name);
    folder.write("d.hddl", KITCHEN);
    folder.write(
        "p.hddl",
        format!("(define (problem p) (:domain kitchen) (:objects PeaSoup) (:htn {network}))"),
    );
    folder
}

#[test]
fn an_hddl_plan_has_its_names_as_they_were_declared() {
    let folder = kitchen("case", ":subtasks (DINE peasoup)");
    let plan = folder.run("plan d.hddl p.hddl", 0);
    assert_eq!(
        plan,
        "==>\n0 Light Stove\n1 EAT PeaSoup\nroot 2\n2 Dine PeaSoup -> At-Home 0 1\n<==\n; cost = 2\n"
    );
    assert_eq!(json(&folder, "plan d.hddl p.hddl")["plan"][1], "(EAT PeaSoup)");
    folder.write("plan.txt", plan);
    folder.says("validate d.hddl p.hddl plan.txt", 0, "valid: 2 steps");
}

#[test]
fn one_order_of_unordered_subtasks_proves_nothing() {
    let folder = kitchen("written", ":subtasks (and (light stove) (eat peasoup))");
    folder.write("plan.txt", folder.run("plan d.hddl p.hddl", 0));
    folder.says("validate d.hddl p.hddl plan.txt", 0, "valid: 2 steps");

    let folder = kitchen("reversed", ":subtasks (and (eat peasoup) (light stove))");
    folder.says("plan d.hddl p.hddl", 3, "in their written order, and no other is tried");
    folder.write("plan.txt", "(light stove) (eat peasoup)");
    folder.says("validate d.hddl p.hddl plan.txt", 3, "checked only in their written order");
    folder.write("plan.txt", "(eat peasoup) (light stove)");
    folder.says("validate d.hddl p.hddl plan.txt", 1, "invalid at step 1");

    let ordered = kitchen("ordered", ":ordered-subtasks (and (eat peasoup) (light stove))");
    ordered.says("plan d.hddl p.hddl", 1, "no plan exists");
}

/// Declares a domain, and keeps its text for the command.
macro_rules! domain_with_text {
    ($($item:tt)*) => {
        bitplan::domain! { $($item)* }
        const ORCHARD: &str = concat!("domain! {", stringify!($($item)*), "}");
    };
}

domain_with_text! {
    mod orchard;
    type Tree;
    fixed bears(Tree);
    var picked(Tree);
    verb pick(tree: Tree) { pre: bears(tree); effect: picked(tree); }
    goal harvest(tree: Tree) { want: picked(tree); }
}

#[test]
fn a_level_that_was_made_in_play_stands_for_a_problem() {
    let mut builder = orchard::LevelBuilder::new("hill");
    let trees: [orchard::Tree; 4] =
        ["oak", "pear", "plum", "OldQuince"].map(|name| builder.add(name).unwrap());
    trees[1..].iter().for_each(|tree| builder.set(orchard::bears(*tree), true).unwrap());
    builder.remove(trees[1]).unwrap();
    let level = builder.build().unwrap();
    let saved = serde_json::to_string_pretty(&level.save()).unwrap();
    let folder = Folder::new("saved");
    folder.write("orchard.rs", ORCHARD);
    folder.write("hill.json", &saved);

    assert_eq!(level.operator_count(), 2);
    folder.says("check orchard.rs hill.json", 0, "level hill: 3 objects, 2 operators");
    folder.says("check orchard.rs hill.json", 0, &format!("{} bytes of tables", level.table_bytes()));
    folder.says("plan orchard.rs hill.json --goal harvest(OldQuince)", 0, "(pick old-quince)");
    folder.says("export orchard.rs hill.json --goal harvest(plum) --out pddl", 2, "objects were removed");
    folder.write("hill.json", saved.replace("plum", "lime"));
    folder.says("check orchard.rs hill.json", 2, "the level is damaged");
    folder.write("hill.json", "{\n  \"version\": 1,\n  oops");
    folder.says("check orchard.rs hill.json", 2, "hill.json:3:3");
}
