//! What a context may be, and where a tree may stand.

use bitplan::Status;
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(250);

struct Borrowed<'a, 'b> {
    name: &'a str,
    heard: &'b mut Vec<&'a str>,
}

mod library {
    bitplan::behavior! {
        pub(super) tree Count(total: &mut u32) { act(*total += 1); }
    }
}

bitplan::behavior! {
    tree Elided(npc: &mut Borrowed<'_, '_>) { act(npc.heard.push(npc.name)); }
    tree Named<'a>(npc: Borrowed<'a, '_>) { sequence { act(npc.heard.push(npc.name)); act(npc.heard.push("end")); } }
    tree Generic<T>(list: &mut Vec<T>) where T: Default { act(list.push(T::default())); }
    tree Anonymous(items: &mut impl Iterator<Item = u32>) { check(items.next().is_some()); }
    tree Pair((left, right): (&mut u32, &mut u32)) {
        sequence { subtree(library::Count, left); subtree(library::Count, right); subtree(Later, left); }
    }
    tree Later(total: &mut u32) { subtree(library::Count, total); }
    tree Timed(times: &mut Vec<Duration>, frame_time: Duration) {
        act({ times.push(frame_time); Status::Running }, halt: times.push(frame_time));
    }

    #[cfg(any())]
    tree Disabled(missing: &mut Missing) { act(missing.call()); }
}

#[test]
fn a_context_may_have_lifetimes() {
    let (name, mut heard) = (String::from("scout"), Vec::new());
    Elided::new(0).tick(&mut Borrowed { name: &name, heard: &mut heard }, FRAME);
    Named::new(0).tick(Borrowed { name: &name, heard: &mut heard }, FRAME);
    assert_eq!(heard, ["scout", "scout", "end"]);
}

#[test]
fn a_context_may_be_generic() {
    let mut list = vec![7];
    Generic::new(0).tick(&mut list, FRAME);
    assert_eq!(list, [7, 0]);
    assert_eq!(Anonymous::new(0).tick(&mut (0..0), FRAME), Status::Failure);
}

#[test]
fn subtrees_come_from_any_module_and_run_on_any_context() {
    let (mut left, mut right) = (0, 0);
    Pair::new(0).tick((&mut left, &mut right), FRAME);
    assert_eq!((left, right), (2, 1));
}

#[test]
fn the_second_parameter_is_the_frame_time_and_zero_in_an_outside_halt() {
    let (mut tree, mut times) = (Timed::new(0), Vec::new());
    tree.tick(&mut times, FRAME);
    tree.halt(&mut times);
    assert_eq!(times, [FRAME, Duration::ZERO]);
}

#[test]
fn a_tree_can_be_built_from_the_fragments_of_a_macro() {
    macro_rules! declare {
        ($visibility:vis $name:ident, $total:ident: $type:ty, $count:expr, $tree:ty, $step:expr, $body:block) => {
            bitplan::behavior! {
                $visibility tree $name($total: $type) {
                    repeat($count) { sequence { act($step); subtree($tree, $total); invert $body } }
                }
            }
        };
    }
    declare!(Made, total: &mut u32, 2, library::Count, *total += 10, { check(false); });
    let (mut tree, mut total) = (const { Made::new(0) }, 0);
    assert_eq!([(); 2].map(|()| tree.tick(&mut total, FRAME)), [Status::Running, Status::Success]);
    assert_eq!(total, 22);
}
