//! The generated code is clean under strict lints, and leans on no name of the user's.

#![no_implicit_prelude]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused, unused_results, unused_qualifications, trivial_numeric_casts)]
#![deny(rust_2018_idioms, unreachable_pub, clippy::pedantic, clippy::nursery)]

use ::core::time::Duration;

#[allow(dead_code, non_camel_case_types, non_upper_case_globals, clippy::redundant_pub_crate)]
mod impostors {
    macro_rules! impostors {
        ($($name:ident)*) => { $(pub(super) struct $name;)* };
    }
    impostors!(u8 u64 usize bool Some None Ok Option Result Status Success Failure Running Slot Tree Event);
    impostors!(Clone Debug core bitplan serde state status seed observer resumed context frame_time);
}
#[allow(unused_imports, clippy::wildcard_imports)]
use impostors::*;

::bitplan::behavior! {
    tree Inner(_unused: &u32) { check(true); }
    tree Unfinished(total: &u32) { selector { check(*total == 0); act(::core::unreachable!()); } }
    tree Shadowing(__state: &mut u32, __status: Duration) { act(*__state += __status.subsec_millis()); }

    /// Every kind of node.
    #[derive(Copy)]
    tree Outer(total: &mut u32, elapsed: Duration) {
        parallel_selector {
            priority {
                guard(*total > 100) { forever { wait(elapsed * 2); } }
                random_sequence { subtree(Inner, total); subtree(Unfinished, &0); }
            }
            utility {
                score(1.0) { invert { succeed { until_fail { check(*total == 0); } } } }
                score(0.5) { random_selector { act({ *total += 1; true }, start: *total += 1, halt: *total = 0); } }
            }
            parallel_sequence {
                sequence { repeat(2) { retry(*total) { limit(0) { act(()); } } } }
                selector { timeout(elapsed) { cooldown(elapsed) { act(::bitplan::Status::Running); } } }
            }
        }
    }
}

#[::core::prelude::v1::test]
fn trees_run_among_impostors() {
    let mut total = 0;
    let first = Outer::new(0).tick(&mut total, Duration::ZERO);
    let second = Shadowing::new(0).tick(&mut total, Duration::from_millis(7));
    ::core::assert_eq!((first, second, total), (::bitplan::Status::Success, ::bitplan::Status::Success, 7));
}
