//! `bitplan::build`, called directly.

use crate::fixtures::FOLDER;
use bitplan::build::Build;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const HUT: &str =
    "(define (problem hut) (:domain heist) (:objects hut - room) (:init) (:goal (location hut)))";

/// A build into an empty folder, and where its files will be.
fn fresh(name: &str) -> (Build, PathBuf) {
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("build-api").join(name);
    _ = fs::remove_dir_all(&out);
    (Build::new(format!("{FOLDER}/heist.rs")).out_dir(&out), out.join("bitplan"))
}

#[test]
fn only_files_that_change_are_written() {
    let (build, out) = fresh("unchanged");
    let build = build.level(format!("{FOLDER}/museum.pddl"));
    let files = ["maps.rs", "maps.0.tables", "maps.1.tables"].map(|file| out.join(file));
    let were_written = || {
        files.each_ref().map(|file| fs::metadata(file).unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH)
    };

    build.clone().level_text("hut", HUT).write("maps");
    for file in &files {
        fs::File::options().write(true).open(file).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    build.clone().level_text("hut", HUT).write("maps");
    assert_eq!(were_written(), [false; 3]);
    build.level_text("hut", HUT.replace("(:init)", "(:init (barred hut))")).write("maps");
    assert_eq!(were_written(), [false, false, true]);
}

#[test]
fn every_bad_input_is_reported_and_nothing_is_written() {
    let (build, out) = fresh("bad");
    let build = build
        .level("missing.pddl")
        .levels_in("nowhere")
        .level_text("typo", HUT.replace("location", "locaton"));
    let error =
        build.level_text("hut", HUT).level_text("hut", HUT).try_write("maps").unwrap_err().to_string();
    for expected in [
        "cannot read `missing.pddl`",
        "cannot list `nowhere`",
        "typo:1:",
        "`location`",
        "two levels are named `hut`",
    ] {
        assert!(error.contains(expected), "{expected} in {error}");
    }
    assert!(!out.exists());
}

#[test]
fn limits_and_the_modules_name_are_checked() {
    let build = fresh("limits").0.level_text("hut", HUT);
    for small in
        [build.clone().ground_limit(1), build.clone().nesting_limit(1), build.clone().file_size_limit(9)]
    {
        assert!(small.try_write("maps").is_err(), "{small:?}");
    }
    assert!(build.try_write("maps.rs").unwrap_err().to_string().contains("not a module's name"));
    build.try_write("maps").unwrap();
}

#[test]
fn a_game_gets_no_proof_from_unordered_subtasks() {
    let out = fresh("unordered").1;
    let problem = fs::read_to_string(format!("{FOLDER}/barge/market.hddl")).unwrap();
    for (key, decomposer) in [(":ordered-subtasks", "LINKED"), (":subtasks", "WRITTEN_ORDER")] {
        let build = Build::new(format!("{FOLDER}/barge/domain.hddl")).out_dir(out.parent().unwrap());
        build.level_text("market", problem.replace(":ordered-subtasks", key)).try_write("barge").unwrap();
        assert!(fs::read_to_string(out.join("barge.rs")).unwrap().contains(decomposer), "{key}");
    }
}

#[test]
fn hidden_files_are_no_levels() {
    let (build, out) = fresh("hidden");
    let folder = out.with_file_name("levels");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("hut.pddl"), HUT).unwrap();
    fs::write(folder.join("._hut.pddl"), b"\0\x05\x16\x07").unwrap();
    build.levels_in(folder).try_write("maps").unwrap();
    assert!(out.join("maps.0.tables").exists() && !out.join("maps.1.tables").exists());
}
