//! The macros that hand generated code the path of this crate, whatever a game has renamed it to.

/// Declares what characters can do and want, and compiles it to enums and static tables.
///
/// ```
/// bitplan::domain! {
///     /// A thief who needs a key.
///     pub mod thief;
///
///     type Room = [Street, Vault];
///     var location: Room;
///     var has_key;
///     sensed locked(Room);
///
///     verb steal_key { pre: location == Street; effect: has_key; }
///     verb enter(room: Room) { pre: !locked(room) || has_key; effect: location = room; }
///     goal break_in { want: location == Vault; }
///
///     level bank { init: location = Street, locked(Vault); }
/// }
/// use thief::{Action, Goal, Room};
///
/// let mut planner = bitplan::Planner::new();
/// let plan = planner.plan(&thief::BANK.initial_state(), Goal::BreakIn, &mut ())?;
/// assert!(plan.iter().eq([Action::StealKey, Action::Enter { room: Room::Vault }]));
/// # Ok::<(), bitplan::NoPlan>(())
/// ```
///
/// The module holds:
///
/// | Item | Is |
/// |---|---|
/// | `Room` | For each type, an enum if it lists its objects, and otherwise a `Copy` id. |
/// | `LIMIT` | For each `const`, a constant. |
/// | `locked(room)` | For each fact, a function that returns its [`Key`](crate::Key). |
/// | `Fact`, `Action`, `Goal` | Enums with one variant for each declaration. |
/// | `Verb` | The actions without their arguments. |
/// | `Hooks` | The trait through which the game answers the hooks. |
/// | `BANK`, `LEVELS` | A `static` [`Level`](crate::Level) for each level, and a list of them. With no `level`, there is `DEFAULT`. |
/// | `bank::NAME` | A constant for each object that a level adds. |
/// | `Domain` | The marker that implements [`Domain`](crate::Domain). |
/// | `State`, `Level`, `Plan`, `LevelBuilder` | Aliases for this domain, unless a type has that name. The last needs the feature `load`. |
#[macro_export]
macro_rules! domain {
    ($($declarations:tt)*) => {
        $crate::__private::domain! { $crate; $($declarations)* }
    };
}

/// Declares a module of the levels that build.rs compiled for a [`domain!`](crate::domain).
///
/// `include_levels!(pub mod maps for guard);` reads what `Build::write("maps")` wrote. After `for` stands the
/// path of the domain's module. The new module holds a `static` for each level, the list `LEVELS`, and a module
/// of constants for each level's objects.
#[macro_export]
macro_rules! include_levels {
    ($(#[$attribute:meta])* $visibility:vis mod $name:ident for crate $(:: $segment:ident)+ $(;)?) => {
        $crate::__include! { [$(#[$attribute])*] $visibility mod $name use crate $(:: $segment)+ as __domain; }
    };
    ($(#[$attribute:meta])* $visibility:vis mod $name:ident for self $(:: $segment:ident)+ $(;)?) => {
        $crate::__include! { [$(#[$attribute])*] $visibility mod $name use super $(:: $segment)+ as __domain; }
    };
    ($(#[$attribute:meta])* $visibility:vis mod $name:ident for $(:: $segment:ident)+ $(;)?) => {
        $crate::__include! { [$(#[$attribute])*] $visibility mod $name use $(:: $segment)+ as __domain; }
    };
    ($(#[$attribute:meta])* $visibility:vis mod $name:ident for $($segment:ident)::+ $(;)?) => {
        $crate::__include! { [$(#[$attribute])*] $visibility mod $name use super $(:: $segment)+ as __domain; }
    };
}

/// Declares the module that build.rs compiled from a PDDL domain and its levels.
///
/// `include_domain!(pub mod logistics);` reads what `Build::write("logistics")` wrote. The module holds all that
/// [`domain!`](crate::domain) would emit.
#[macro_export]
macro_rules! include_domain {
    ($(#[$attribute:meta])* $visibility:vis mod $name:ident $(;)?) => {
        $crate::__include! { [$(#[$attribute])*] $visibility mod $name }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __include {
    ([$($attribute:tt)*] $visibility:vis mod $name:ident $($import:tt)*) => {
        #[allow(unused, unused_qualifications, unreachable_pub, nonstandard_style)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        $($attribute)*
        ///
        /// Compiled by build.rs.
        $visibility mod $name {
            use $crate as __bitplan;
            $($import)*
            ::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/bitplan/", ::core::stringify!($name), ".rs"));
        }
    };
}

// A `cfg(feature)` in generated code would test the user's crate, so the choice is made here.
#[cfg(feature = "load")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_load {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "load"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_load {
    ($($item:tt)*) => {};
}
