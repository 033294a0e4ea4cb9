//! A save is restored exactly, or refused.

use crate::script::{FRAME, Script, ticks};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

bitplan::behavior! {
    tree Errand(s: &mut Script) {
        sequence { act(s.play("go", "S")); repeat(3) { act(s.play("work", "RS")); } }
    }
    tree Renamed(s: &mut Script) {
        sequence {
            /// Layout and comments are no part of the shape.
            act(s.play( "go" , "S", ));
            repeat(3) { act(s.play("work", "RS")) }
        }
    }
    tree OtherKind(s: &mut Script) {
        selector { act(s.play("go", "S")); repeat(3) { act(s.play("work", "RS")); } }
    }
    tree OtherCount(s: &mut Script) {
        sequence { act(s.play("go", "S")); repeat(4) { act(s.play("work", "RS")); } }
    }
    tree Swapped(s: &mut Script) {
        sequence { act(s.play("work", "RS")); repeat(3) { act(s.play("go", "S")); } }
    }
    tree Outer(s: &mut Script) { subtree(Errand, s); }
    tree OuterOfRenamed(s: &mut Script) { subtree(Renamed, s); }
    tree OuterOfSwapped(s: &mut Script) { subtree(Swapped, s); }

    tree Everything(s: &mut Script) {
        parallel_sequence {
            random_sequence { act(s.play("a", "RS")); wait(FRAME * 2); check(true); }
            priority { guard(s.alarm) { act(false); } limit(9) { subtree(Errand, s); } }
            forever { cooldown(FRAME) { timeout(FRAME * 3) { act(s.play("b", "RRF")); } } }
        }
    }
}

fn load<T: DeserializeOwned>(save: &impl Serialize) -> Result<T, String> {
    serde_json::from_value(json!(save)).map_err(|error| error.to_string())
}

fn everything_after(frames: usize) -> Everything {
    let (mut tree, mut script) = (Everything::new(3), Script::default());
    ticks!(tree, script, frames);
    tree
}

#[test]
fn a_save_of_format_version_one_stays_readable() {
    let (mut tree, mut script) = (Errand::new(0), Script::default());
    ticks!(tree, script, 3);
    let save = r#"{"version":1,"shape":5784251215153488,"state":[1,2,2,1],"checksum":7026656236750086}"#;
    assert_eq!(serde_json::from_str::<Errand>(save).unwrap(), tree);
}

#[test]
fn a_save_of_format_version_two_stays_the_same() {
    let (mut tree, mut script) = (Errand::new(0), Script::default());
    ticks!(tree, script, 3);
    let save = r#"{"version":2,"shape":5784251215153488,"state":[1,2,2,1],"checksum":7723829786753766}"#;
    assert_eq!(serde_json::to_string(&tree).unwrap(), save);
    assert_eq!(serde_json::from_str::<Errand>(save).unwrap(), tree);
}

#[test]
fn a_save_from_another_shape_is_recognised() {
    let (errand, outer) = (Errand::new(0), Outer::new(0));
    assert_eq!(load(&errand), Ok(Renamed::new(0)));
    assert_eq!(load(&outer), Ok(OuterOfRenamed::new(0)));
    let errors = [
        load::<OtherKind>(&errand).unwrap_err(),
        load::<OtherCount>(&errand).unwrap_err(),
        load::<Swapped>(&errand).unwrap_err(),
        load::<Everything>(&errand).unwrap_err(),
        load::<OuterOfSwapped>(&outer).unwrap_err(),
    ];
    errors.iter().for_each(|error| assert!(error.contains("another shape"), "{error}"));
}

#[test]
fn another_format_version_is_named() {
    let mut save = json!(Errand::new(0));
    save["version"] = json!(3);
    assert_eq!(
        load::<Errand>(&save).unwrap_err(),
        "the save of tree `Errand` has format version 3, not 1 to 2; start afresh with `Errand::new`"
    );
}

#[test]
fn every_flipped_bit_and_every_cut_is_refused() {
    let tree = everything_after(3);
    let refused = |save: Vec<u8>, loads: fn(&[u8]) -> bool| {
        assert!(loads(&save));
        for bit in 0..save.len() * 8 {
            let mut damaged = save.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(!loads(&damaged) && !loads(&save[..bit / 8]), "bit {bit}");
        }
    };
    refused(postcard::to_allocvec(&tree).unwrap(), |save| postcard::from_bytes::<Everything>(save).is_ok());
    refused(serde_json::to_vec(&tree).unwrap(), |save| serde_json::from_slice::<Everything>(save).is_ok());
}

/// A save of any bytes, with the right checksum.
fn with_checksum(state: &[u8]) -> Value {
    use bitplan::tree::__private::{Tree, save};
    save(Everything::SHAPE, state, serde_json::value::Serializer).unwrap()
}

#[test]
fn an_impossible_state_is_refused_even_with_the_right_checksum() {
    assert!(load::<Everything>(&with_checksum(&[])).is_err());
    let mut refusals = 0;
    for frames in 0..6 {
        let state: Vec<u8> = load(&json!(everything_after(frames))["state"]).unwrap();
        for (index, value) in (0..state.len()).flat_map(|index| [0, 1, 2, 3, 255].map(|value| (index, value)))
        {
            let mut edited = state.clone();
            edited[index] = value;
            let Ok(mut tree) = load::<Everything>(&with_checksum(&edited)) else {
                refusals += 1;
                continue;
            };
            // What is accepted, such as another seed or time, must go on as a sound tree.
            let mut script = Script::default();
            for _ in 0..8 {
                ticks!(tree, script, 1);
                assert_eq!(load(&tree).as_ref(), Ok(&tree));
            }
        }
    }
    assert!(refusals > 0);
}

#[test]
fn a_changed_tree_is_reset_and_reported_and_the_rest_of_the_save_loads() {
    use bitplan::save::{LostKind, SavedTree};
    use std::time::Duration;
    bitplan::behavior! {
        tree Brief(_npc: ()) { wait(Duration::from_secs(1)); }
        tree Lengthy(_npc: ()) { wait(Duration::from_secs(2)); }
    }
    let mut tree = Brief::new(0);
    tree.tick((), Duration::ZERO);
    // It reads what the tree itself wrote, too.
    let bytes = postcard::to_allocvec(&(&tree, SavedTree::new(&tree), 7u8)).unwrap();
    let (plain, wrapped, rest): (SavedTree, SavedTree, u8) = postcard::from_bytes(&bytes).unwrap();
    let (same, changed) = (plain.restore::<Brief>(0), wrapped.restore::<Lengthy>(0));
    assert_eq!((same.value, same.lost, rest), (tree.clone(), vec![], 7));
    assert_eq!((changed.value, changed.lost[0].kind), (Lengthy::new(0), LostKind::Tree));
    let damaged = serde_json::to_string(&tree).unwrap().replace("[1,", "[0,");
    assert!(serde_json::from_str::<SavedTree>(&damaged).unwrap_err().to_string().contains("is damaged"));
}
