//! `behavior!`, and the part of its output that depends on this crate's features.

/// Declares behavior trees. Each becomes a struct of a few bytes, and straight code over it.
///
/// ```
/// use bitplan::Status;
/// use core::time::Duration;
///
/// struct Npc { steps_to_door: u32, walking: bool }
///
/// impl Npc {
///     fn walk(&mut self) -> Status {
///         self.steps_to_door -= 1;
///         if self.steps_to_door == 0 { Status::Success } else { Status::Running }
///     }
/// }
///
/// bitplan::behavior! {
///     tree ReachDoor(npc: &mut Npc) {
///         selector {
///             check(npc.steps_to_door == 0);
///             act(npc.walk(), start: npc.walking = true, halt: npc.walking = false);
///         }
///     }
/// }
///
/// let mut npc = Npc { steps_to_door: 5, walking: false };
/// let mut tree = ReachDoor::new(0);
/// assert_eq!(tree.tick(&mut npc, Duration::from_millis(16)), Status::Running);
/// assert_eq!(tree.running_path().to_string(), "selector > act(npc.walk())");
/// tree.halt(&mut npc);
/// assert!(!npc.walking);
/// ```
///
/// The first parameter is the context. A second, if declared, names the frame time.
///
/// | Node | Meaning |
/// |---|---|
/// | `check(bool)` | A condition. |
/// | `act(Status, bool or ())` | An action. `start:` runs on entry, `halt:` only if it is cut short. |
/// | `achieve(goal)` | Has the context, an [`Actor`](crate::Actor), plan for the goal and carry the plan out. With `wait: d` it waits that long for a claim or a ban to end. |
/// | `wait(d)` | Runs until `d` has passed. |
/// | `subtree(Tree, context)` | Another tree. It fails if the context is `None`. |
/// | `sequence`, `selector` | The children in order, until one fails (or succeeds). |
/// | `random_sequence`, `random_selector` | The same, in a fresh order on each entry. |
/// | `weight(w)` | As the children of `random_selector`: a heavier one tends to come earlier. |
/// | `parallel_sequence`, `parallel_selector` | All children at once, until one fails (or succeeds). |
/// | `parallel(n)` | All children at once, until `n` have succeeded or that cannot happen. |
/// | `reactive_selector` | A selector that goes back to an earlier child as soon as that child is ready. |
/// | `priority` | The same, but a child that has failed rests until it has been unready, and not for a time. |
/// | `utility` | A selector over `score(f32) { .. }` children, highest first. |
/// | `guard(bool)` | Halts its child and fails as soon as the condition is false. |
/// | `guard(enter, until: leave)` | Starts if `enter` holds. Halts its child and fails once `leave` does. |
/// | `uninterruptible` | Makes the guards and reactive selectors above it wait until its child ends. |
/// | `every(d)` | Enters its child at once, and again each time `d` has passed. |
/// | `invert`, `succeed` | Swap success and failure; turn failure into success. |
/// | `repeat(n)`, `retry(n)` | Run the child until it has succeeded (or failed) `n` times. |
/// | `until_fail`, `forever` | Run the child until it fails; run it without end. |
/// | `limit(n)` | Enters its child at most `n` times in the tree's life. |
/// | `timeout(d)` | Halts its child and fails once `d` has passed. |
/// | `cooldown(d)` | Fails for `d` after its child ends. |
///
/// Each tree has the methods `new`, `tick`, `halt`, `is_running`, `tick_observed`, `halt_observed`,
/// `running_path`, `outline` and `graphviz`. It is `Clone`, `Debug`, `Eq` and `Hash`, and with the feature
/// `serde` also `Serialize` and `Deserialize`.
#[macro_export]
macro_rules! behavior {
    ($($trees:tt)*) => {
        $crate::tree::__private::behavior! { $crate; $($trees)* }
    };
}

// A `cfg(feature)` in generated code would test the user's crate, so the choice is made here.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __tree_serde {
    ($tree:ident) => {
        impl $crate::tree::__private::serde::Serialize for $tree {
            fn serialize<__Format: $crate::tree::__private::serde::Serializer>(
                &self,
                __serializer: __Format,
            ) -> ::core::result::Result<__Format::Ok, __Format::Error> {
                let __shape = <Self as $crate::tree::__private::Tree>::SHAPE;
                $crate::tree::__private::save(__shape, &self.state, __serializer)
            }
        }

        impl<'de> $crate::tree::__private::serde::Deserialize<'de> for $tree {
            fn deserialize<__Format: $crate::tree::__private::serde::Deserializer<'de>>(
                __deserializer: __Format,
            ) -> ::core::result::Result<Self, __Format::Error> {
                let __shape = <Self as $crate::tree::__private::Tree>::SHAPE;
                ::core::result::Result::Ok(Self {
                    state: $crate::tree::__private::restore(__shape, __deserializer)?,
                })
            }
        }
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __tree_serde {
    ($tree:ident) => {};
}
