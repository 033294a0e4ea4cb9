/// A little of everything that becomes Rust.
#[allow(
    unused,
    unreachable_pub,
    nonstandard_style,
    clippy::all,
    clippy::pedantic,
    clippy::nursery
)]
pub mod heist {
    /// Stands for this domain in the types of bitplan, as in `State<Domain>`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Domain {}
    impl ::bitplan::Domain for Domain {
        type Fact = Fact;
        type Action = Action;
        type Goal = Goal;
        type Verb = Verb;
        const OBJECTS: &'static [&'static str] = &["Street", "Vault"];
        const MODEL: &'static [u8] = b"";
        const FINGERPRINT: u64 = 0;
        const STRATEGY: ::bitplan::__private::Strategy = ::bitplan::__private::Strategy::NUMBERS;
        const HAS_NUMBERS: bool = true;
    }
    ///bitplan's `State` for this domain.
    pub type State = ::bitplan::State<Domain>;
    ///bitplan's `Level` for this domain.
    pub type Level = ::bitplan::Level<Domain>;
    ///bitplan's `Plan` for this domain.
    pub type Plan<'a> = ::bitplan::Plan<'a, Domain>;
    ::bitplan::__if_load! {
        #[doc = "bitplan's `LevelBuilder` for this domain."] pub type LevelBuilder < > =
        ::bitplan::LevelBuilder < Domain >;
    }
    ///The type `Room`.
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum Room {
        ///The object `Street`.
        Street,
        ///The object `Vault`.
        Vault,
    }
    impl Room {
        /// Every object of this type, in order.
        pub const ALL: [Self; 2usize] = [Self::Street, Self::Vault];
        const __IDS: &'static [u32] = &[0u32, 1u32];
    }
    impl ::bitplan::Object for Room {
        type Domain = Domain;
        const TYPE: u32 = 0u32;
        #[inline]
        fn id(self) -> ::bitplan::Id {
            ::bitplan::Id::__new(Self::__IDS[self as usize])
        }
        #[inline]
        fn from_id(id: ::bitplan::Id) -> Self {
            Self::ALL[::bitplan::__private::position(Self::__IDS, id)]
        }
        const __LISTED: &'static [Self] = &Self::ALL;
        #[inline]
        fn __place(self) -> u32 {
            self as u32
        }
    }
    impl ::core::fmt::Debug for Room {
        fn fmt(
            &self,
            formatter: &mut ::core::fmt::Formatter<'_>,
        ) -> ::core::fmt::Result {
            ::bitplan::__private::write_object::<
                Domain,
            >(formatter, ::bitplan::Object::id(*self))
        }
    }
    impl ::core::fmt::Display for Room {
        fn fmt(
            &self,
            formatter: &mut ::core::fmt::Formatter<'_>,
        ) -> ::core::fmt::Result {
            ::bitplan::__private::write_object::<
                Domain,
            >(formatter, ::bitplan::Object::id(*self))
        }
    }
    ///The type `Item`.
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Item {
        id: u32,
    }
    impl Item {
        #[doc(hidden)]
        pub const fn __new(id: u32) -> Self {
            Self { id }
        }
    }
    impl ::bitplan::OpenObject for Item {}
    impl ::bitplan::Object for Item {
        type Domain = Domain;
        const TYPE: u32 = 1u32;
        #[inline]
        fn id(self) -> ::bitplan::Id {
            ::bitplan::Id::__new(self.id)
        }
        #[inline]
        fn from_id(id: ::bitplan::Id) -> Self {
            Self { id: id.index() as u32 }
        }
    }
    impl ::core::fmt::Debug for Item {
        fn fmt(
            &self,
            formatter: &mut ::core::fmt::Formatter<'_>,
        ) -> ::core::fmt::Result {
            ::bitplan::__private::write_object::<
                Domain,
            >(formatter, ::bitplan::Object::id(*self))
        }
    }
    impl ::core::fmt::Display for Item {
        fn fmt(
            &self,
            formatter: &mut ::core::fmt::Formatter<'_>,
        ) -> ::core::fmt::Result {
            ::bitplan::__private::write_object::<
                Domain,
            >(formatter, ::bitplan::Object::id(*self))
        }
    }
    ///The type `Key`.
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Key {
        id: u32,
    }
    impl Key {
        #[doc(hidden)]
        pub const fn __new(id: u32) -> Self {
            Self { id }
        }
    }
    impl ::bitplan::OpenObject for Key {}
    impl ::bitplan::Object for Key {
        type Domain = Domain;
        const TYPE: u32 = 2u32;
        #[inline]
        fn id(self) -> ::bitplan::Id {
            ::bitplan::Id::__new(self.id)
        }
        #[inline]
        fn from_id(id: ::bitplan::Id) -> Self {
            Self { id: id.index() as u32 }
        }
    }
    impl ::core::fmt::Debug for Key {
        fn fmt(
            &self,
            formatter: &mut ::core::fmt::Formatter<'_>,
        ) -> ::core::fmt::Result {
            ::bitplan::__private::write_object::<
                Domain,
            >(formatter, ::bitplan::Object::id(*self))
        }
    }
    impl ::core::fmt::Display for Key {
        fn fmt(
            &self,
            formatter: &mut ::core::fmt::Formatter<'_>,
        ) -> ::core::fmt::Result {
            ::bitplan::__private::write_object::<
                Domain,
            >(formatter, ::bitplan::Object::id(*self))
        }
    }
    impl ::core::convert::From<Key> for Item {
        #[inline]
        fn from(object: Key) -> Self {
            ::bitplan::Object::from_id(::bitplan::Object::id(object))
        }
    }
    impl ::core::convert::From<Key> for ::core::option::Option<Item> {
        #[inline]
        fn from(object: Key) -> Self {
            Self::Some(::core::convert::From::from(object))
        }
    }
    ///The key of the fact `opens`.
    #[inline]
    pub fn opens(
        key: impl ::core::convert::Into<Key>,
        room: impl ::core::convert::Into<Room>,
    ) -> ::bitplan::Key<Domain, bool> {
        let (__0, __1): (Key, Room) = (
            ::core::convert::Into::into(key),
            ::core::convert::Into::into(room),
        );
        ::bitplan::Key::__new(
            Fact::Opens(__0, __1),
            ::bitplan::__private::tables::Address::None,
            ::bitplan::__private::Values::OF_THE_TYPE,
        )
    }
    ///The key of the fact `locked`.
    #[inline]
    pub fn locked(
        room: impl ::core::convert::Into<Room>,
    ) -> ::bitplan::Key<Domain, bool> {
        let (__0,): (Room,) = (::core::convert::Into::into(room),);
        ::bitplan::Key::__new(
            Fact::Locked(__0),
            ::bitplan::__private::tables::Address::Direct(0u32 + 1u32 * __0 as u32),
            ::bitplan::__private::Values::OF_THE_TYPE,
        )
    }
    ///The key of the fact `location`.
    #[inline]
    pub fn location() -> ::bitplan::Key<Domain, Room> {
        ::bitplan::Key::__new(
            Fact::Location,
            ::bitplan::__private::tables::Address::Direct(2u32),
            ::bitplan::__private::Values::OF_THE_TYPE,
        )
    }
    ///The key of the fact `held`.
    #[inline]
    pub fn held() -> ::bitplan::Key<Domain, ::core::option::Option<Item>> {
        ::bitplan::Key::__new(
            Fact::Held,
            ::bitplan::__private::tables::Address::Direct(3u32),
            const { ::bitplan::__private::Values::objects(4u32) },
        )
    }
    ///The key of the fact `coins`.
    #[inline]
    pub fn coins() -> ::bitplan::Key<Domain, i32> {
        ::bitplan::Key::__new(
            Fact::Coins,
            ::bitplan::__private::tables::Address::Direct(8u32),
            const { ::bitplan::__private::Values::numbers(0i32, 9i32) },
        )
    }
    /// A fact with its arguments.
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[derive(Debug)]
    pub enum Fact {
        ///The fact `opens`.
        Opens(Key, Room),
        ///The fact `locked`.
        Locked(Room),
        ///The fact `location`.
        Location,
        ///The fact `held`.
        Held,
        ///The fact `coins`.
        Coins,
    }
    impl ::core::fmt::Display for Fact {
        fn fmt(
            &self,
            formatter: &mut ::core::fmt::Formatter<'_>,
        ) -> ::core::fmt::Result {
            ::bitplan::__private::write_instance::<Domain>(formatter, *self)
        }
    }
    impl ::bitplan::Instance for Fact {
        const NAMES: &'static [&'static str] = &[
            "opens",
            "locked",
            "location",
            "held",
            "coins",
        ];
        #[inline]
        fn with_parts<__R>(
            self,
            visit: impl ::core::ops::FnOnce(
                u32,
                &[::bitplan::__private::ObjectId],
            ) -> __R,
        ) -> __R {
            match self {
                Self::Opens { 0: __0, 1: __1 } => {
                    visit(
                        0u32,
                        &[
                            ::bitplan::__private::object_id(__0),
                            ::bitplan::__private::object_id(__1),
                        ],
                    )
                }
                Self::Locked { 0: __0 } => {
                    visit(1u32, &[::bitplan::__private::object_id(__0)])
                }
                Self::Location {} => visit(2u32, &[]),
                Self::Held {} => visit(3u32, &[]),
                Self::Coins {} => visit(4u32, &[]),
            }
        }
        fn from_parts(
            declaration: u32,
            mut arguments: impl ::core::iter::Iterator<Item = u32>,
        ) -> Self {
            match declaration {
                0u32 => {
                    Self::Opens {
                        0: ::bitplan::__private::next_object(&mut arguments),
                        1: ::bitplan::__private::next_object(&mut arguments),
                    }
                }
                1u32 => {
                    Self::Locked {
                        0: ::bitplan::__private::next_object(&mut arguments),
                    }
                }
                2u32 => Self::Location {},
                3u32 => Self::Held {},
                4u32 => Self::Coins {},
                _ => ::core::unreachable!(),
            }
        }
    }
    /// A verb with its arguments: one step of a plan.
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[derive(Debug)]
    pub enum Action {
        /// Walks in.
        Enter {
            ///An argument.
            room: Room,
        },
        ///The verb `take`.
        Take {
            ///An argument.
            item: Item,
        },
        ///The verb `unlock`.
        Unlock {
            ///An argument.
            room: Room,
            ///An argument.
            key: Key,
        },
        ///The verb `loot`.
        Loot,
    }
    impl ::core::fmt::Display for Action {
        fn fmt(
            &self,
            formatter: &mut ::core::fmt::Formatter<'_>,
        ) -> ::core::fmt::Result {
            ::bitplan::__private::write_instance::<Domain>(formatter, *self)
        }
    }
    impl ::bitplan::Instance for Action {
        const NAMES: &'static [&'static str] = &["enter", "take", "unlock", "loot"];
        #[inline]
        fn with_parts<__R>(
            self,
            visit: impl ::core::ops::FnOnce(
                u32,
                &[::bitplan::__private::ObjectId],
            ) -> __R,
        ) -> __R {
            match self {
                Self::Enter { room: __0 } => {
                    visit(0u32, &[::bitplan::__private::object_id(__0)])
                }
                Self::Take { item: __0 } => {
                    visit(1u32, &[::bitplan::__private::object_id(__0)])
                }
                Self::Unlock { room: __0, key: __1 } => {
                    visit(
                        2u32,
                        &[
                            ::bitplan::__private::object_id(__0),
                            ::bitplan::__private::object_id(__1),
                        ],
                    )
                }
                Self::Loot {} => visit(3u32, &[]),
            }
        }
        fn from_parts(
            declaration: u32,
            mut arguments: impl ::core::iter::Iterator<Item = u32>,
        ) -> Self {
            match declaration {
                0u32 => {
                    Self::Enter {
                        room: ::bitplan::__private::next_object(&mut arguments),
                    }
                }
                1u32 => {
                    Self::Take {
                        item: ::bitplan::__private::next_object(&mut arguments),
                    }
                }
                2u32 => {
                    Self::Unlock {
                        room: ::bitplan::__private::next_object(&mut arguments),
                        key: ::bitplan::__private::next_object(&mut arguments),
                    }
                }
                3u32 => Self::Loot {},
                _ => ::core::unreachable!(),
            }
        }
    }
    /// An action without its arguments.
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[derive(Debug)]
    pub enum Verb {
        /// Walks in.
        Enter,
        ///The verb `take`.
        Take,
        ///The verb `unlock`.
        Unlock,
        ///The verb `loot`.
        Loot,
    }
    impl ::core::fmt::Display for Verb {
        fn fmt(
            &self,
            formatter: &mut ::core::fmt::Formatter<'_>,
        ) -> ::core::fmt::Result {
            ::bitplan::__private::write_instance::<Domain>(formatter, *self)
        }
    }
    impl ::bitplan::Instance for Verb {
        const NAMES: &'static [&'static str] = &["enter", "take", "unlock", "loot"];
        #[inline]
        fn with_parts<__R>(
            self,
            visit: impl ::core::ops::FnOnce(
                u32,
                &[::bitplan::__private::ObjectId],
            ) -> __R,
        ) -> __R {
            match self {
                Self::Enter {} => visit(0u32, &[]),
                Self::Take {} => visit(1u32, &[]),
                Self::Unlock {} => visit(2u32, &[]),
                Self::Loot {} => visit(3u32, &[]),
            }
        }
        fn from_parts(
            declaration: u32,
            mut arguments: impl ::core::iter::Iterator<Item = u32>,
        ) -> Self {
            match declaration {
                0u32 => Self::Enter {},
                1u32 => Self::Take {},
                2u32 => Self::Unlock {},
                3u32 => Self::Loot {},
                _ => ::core::unreachable!(),
            }
        }
    }
    impl Verb {
        /// Every verb, in order.
        pub const ALL: [Self; 4usize] = [
            Self::Enter,
            Self::Take,
            Self::Unlock,
            Self::Loot,
        ];
    }
    impl Action {
        /// The action without its arguments.
        pub const fn verb(self) -> Verb {
            match self {
                Self::Enter { .. } => Verb::Enter,
                Self::Take { .. } => Verb::Take,
                Self::Unlock { .. } => Verb::Unlock,
                Self::Loot { .. } => Verb::Loot,
            }
        }
    }
    /// A goal with its arguments.
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[derive(Debug)]
    pub enum Goal {
        ///The goal `rich`.
        Rich,
        ///The goal `visit`.
        Visit {
            ///An argument.
            room: Room,
        },
    }
    impl ::core::fmt::Display for Goal {
        fn fmt(
            &self,
            formatter: &mut ::core::fmt::Formatter<'_>,
        ) -> ::core::fmt::Result {
            ::bitplan::__private::write_instance::<Domain>(formatter, *self)
        }
    }
    impl ::bitplan::Instance for Goal {
        const NAMES: &'static [&'static str] = &["rich", "visit"];
        #[inline]
        fn with_parts<__R>(
            self,
            visit: impl ::core::ops::FnOnce(
                u32,
                &[::bitplan::__private::ObjectId],
            ) -> __R,
        ) -> __R {
            match self {
                Self::Rich {} => visit(0u32, &[]),
                Self::Visit { room: __0 } => {
                    visit(1u32, &[::bitplan::__private::object_id(__0)])
                }
            }
        }
        fn from_parts(
            declaration: u32,
            mut arguments: impl ::core::iter::Iterator<Item = u32>,
        ) -> Self {
            match declaration {
                0u32 => Self::Rich {},
                1u32 => {
                    Self::Visit {
                        room: ::bitplan::__private::next_object(&mut arguments),
                    }
                }
                _ => ::core::unreachable!(),
            }
        }
    }
    impl ::bitplan::Objective<Domain> for Goal {
        fn wanted(&self) -> ::bitplan::__private::Wanted<'_, Domain> {
            ::bitplan::__private::Wanted::Declared(*self)
        }
    }
    /// What the game tells the planner. A search asks at most once for each list of arguments.
    pub trait Hooks {
        ///The hook `is_watched`.
        fn is_watched(&mut self, room: Room) -> bool {
            false
        }
        ///The hook `distance`.
        fn distance(&mut self, room: Room) -> ::bitplan::Cost;
        ///The hook `greed`.
        fn greed(&mut self) -> ::bitplan::Utility {
            ::core::primitive::f32::from_bits(1065353216u32)
        }
    }
    impl<__H: Hooks + ?::core::marker::Sized> ::bitplan::AnsweredBy<__H> for Domain {
        fn answer(
            hooks: &mut __H,
            hook: u32,
            mut arguments: ::bitplan::__private::Items<'_>,
            generations: &[u32],
        ) -> u32 {
            match hook {
                0u32 => {
                    <__H as Hooks>::is_watched(
                        hooks,
                        ::bitplan::__private::next_object(&mut arguments),
                    ) as u32
                }
                1u32 => {
                    <__H as Hooks>::distance(
                        hooks,
                        ::bitplan::__private::next_object(&mut arguments),
                    )
                }
                2u32 => <__H as Hooks>::greed(hooks).to_bits(),
                _ => 0,
            }
        }
    }
    ///The level `bank`.
    pub static BANK: ::bitplan::Level<self::Domain> = ::bitplan::Level::__from_static(const {
        &b"".as_slice()
    });
    ///The objects of the level `bank`.
    pub mod bank {
        ///The object `Brass`.
        pub const BRASS: super::Key = super::Key::__new(2u32);
    }
    /// Every level of this module, in order.
    pub static LEVELS: [&::bitplan::Level<self::Domain>; 1usize] = [&BANK];
    #[allow(unexpected_cfgs)]
    const _: () = {
        #[cfg(rust_analyzer)]
        fn references() {
            let _: Item;
            let _: Key;
            let _: Room;
            let _: Room;
            let _: Room;
            let _: Item;
            let _: Room;
            let _: Room;
            let _: Room;
            let _ = locked;
            let _ = |value: Action| if let Action::Enter { room: _, .. } = value {};
            let _ = <dyn Hooks>::is_watched;
            let _ = |value: Action| if let Action::Enter { room: _, .. } = value {};
            let _ = location;
            let _ = |value: Action| if let Action::Enter { room: _, .. } = value {};
            let _ = <dyn Hooks>::distance;
            let _ = |value: Action| if let Action::Enter { room: _, .. } = value {};
            let _: Item;
            let _ = held;
            let _ = |value: Action| if let Action::Take { item: _, .. } = value {};
            let _: Room;
            let _: Key;
            let _ = held;
            let _ = |value: Action| if let Action::Unlock { key: _, .. } = value {};
            let _ = opens;
            let _ = |value: Action| if let Action::Unlock { key: _, .. } = value {};
            let _ = |value: Action| if let Action::Unlock { room: _, .. } = value {};
            let _ = locked;
            let _ = |value: Action| if let Action::Unlock { room: _, .. } = value {};
            let _ = location;
            let _ = Room::Vault;
            let _ = coins;
            let _ = coins;
            let _ = <dyn Hooks>::greed;
            let _: Room;
            let _ = location;
            let _ = |value: Goal| if let Goal::Visit { room: _, .. } = value {};
            let _: Key;
            let _ = locked;
            let _ = Room::Vault;
            let _ = opens;
            let _ = Room::Vault;
        }
    };
}
