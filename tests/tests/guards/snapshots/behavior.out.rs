#[derive(
    ::core::clone::Clone,
    ::core::cmp::PartialEq,
    ::core::cmp::Eq,
    ::core::hash::Hash
)]
/// A leaf, a composite and a decorator of each family.
pub struct Patrol {
    state: [::core::primitive::u8; <Patrol as ::bitplan::tree::__private::Tree>::A_TREE_CANNOT_CONTAIN_ITSELF
        .size],
}
const _: () = {
    impl Patrol {
        /// An idle tree. The seed decides the order of its random nodes.
        #[must_use]
        pub const fn new(__seed: ::core::primitive::u64) -> Self {
            Self {
                state: <Self as ::bitplan::tree::__private::Tree>::SHAPE
                    .fresh_state(__seed),
            }
        }
        /// Runs the tree for one frame, given the time since the last. A finished tree starts afresh.
        #[inline]
        pub fn tick(
            &mut self,
            __context: &mut Npc,
            __frame_time: ::core::time::Duration,
        ) -> ::bitplan::Status {
            <Self as ::bitplan::tree::__private::Tree>::cool_down(
                &mut self.state,
                ::bitplan::tree::__private::nanoseconds(__frame_time),
            );
            Self::__tick(
                &mut self.state,
                &mut ::bitplan::tree::__private::Unobserved,
                __frame_time,
                __context,
            )
        }
        /// Halts every running action, and leaves the tree idle.
        #[inline]
        pub fn halt(&mut self, __context: &mut Npc) {
            Self::__halt(
                &mut self.state,
                &mut ::bitplan::tree::__private::Unobserved,
                ::core::time::Duration::ZERO,
                __context,
            );
        }
        /// Like `tick`, and reports each node's start and end.
        pub fn tick_observed(
            &mut self,
            __context: &mut Npc,
            __frame_time: ::core::time::Duration,
            mut __observer: impl ::core::ops::FnMut(::bitplan::tree::Event),
        ) -> ::bitplan::Status {
            <Self as ::bitplan::tree::__private::Tree>::cool_down(
                &mut self.state,
                ::bitplan::tree::__private::nanoseconds(__frame_time),
            );
            Self::__tick(
                &mut self.state,
                &mut ::bitplan::tree::__private::Observed::new(
                    <Self as ::bitplan::tree::__private::Tree>::SHAPE,
                    &mut __observer,
                ),
                __frame_time,
                __context,
            )
        }
        /// Like `halt`, and reports each node that it halts.
        pub fn halt_observed(
            &mut self,
            __context: &mut Npc,
            mut __observer: impl ::core::ops::FnMut(::bitplan::tree::Event),
        ) {
            Self::__halt(
                &mut self.state,
                &mut ::bitplan::tree::__private::Observed::new(
                    <Self as ::bitplan::tree::__private::Tree>::SHAPE,
                    &mut __observer,
                ),
                ::core::time::Duration::ZERO,
                __context,
            );
        }
        /// Whether the last tick returned `Running`, with no `halt` since.
        #[must_use]
        pub const fn is_running(&self) -> ::core::primitive::bool {
            self.state[0] != 0
        }
        /// The running nodes, to display as one line.
        #[must_use]
        pub fn running_path(&self) -> ::bitplan::tree::RunningPath<'_> {
            ::bitplan::tree::__private::running_path(
                <Self as ::bitplan::tree::__private::Tree>::SHAPE,
                &self.state,
            )
        }
        /// Every node, parents first, to draw the tree in a debug view.
        pub fn outline(
            &self,
        ) -> impl ::core::iter::Iterator<Item = ::bitplan::tree::OutlineNode> + '_ {
            ::bitplan::tree::__private::outline(
                <Self as ::bitplan::tree::__private::Tree>::SHAPE,
                &self.state,
            )
        }
        /// The whole tree, to display in the DOT language.
        #[must_use]
        pub fn graphviz(&self) -> ::bitplan::tree::Graphviz<'_> {
            ::bitplan::tree::__private::graphviz(
                <Self as ::bitplan::tree::__private::Tree>::SHAPE,
                &self.state,
            )
        }
        #[doc(hidden)]
        #[inline]
        #[allow(
            clippy::ptr_arg,
            clippy::no_effect_underscore_binding,
            clippy::diverging_sub_expression
        )]
        pub fn __tick(
            __state: &mut [::core::primitive::u8; <Patrol as ::bitplan::tree::__private::Tree>::A_TREE_CANNOT_CONTAIN_ITSELF
                .size],
            __observer: &mut impl ::bitplan::tree::__private::Observer,
            __frame_time: ::core::time::Duration,
            #[allow(unused_variables, unused_mut)]
            npc: &mut Npc,
        ) -> ::bitplan::Status {
            #[allow(unused_variables, unused_mut)]
            let frame_time: Duration = __frame_time;
            let __status = {
                let __resumed = __state[0usize] != 0;
                ::bitplan::tree::__private::Observer::enter(
                    __observer,
                    0usize,
                    __resumed,
                );
                let __status = {
                    let mut __running = ::bitplan::tree::__private::Cell(1usize, 1usize)
                        .get(__state);
                    #[allow(unused_mut)]
                    let mut __first = __running;
                    if 1u64 < __first
                        || ::bitplan::tree::__private::Cell(2usize, 1usize).get(__state)
                            != 0
                    {
                        if !(::bitplan::tree::__private::condition(|| npc.is_hurt)
                            && (::bitplan::tree::__private::Cell(4usize, 8usize)
                                .get(__state) == 0 && true))
                        {
                            ::bitplan::tree::__private::Cell(2usize, 1usize)
                                .set(__state, 0);
                        } else if ::bitplan::tree::__private::Cell(2usize, 1usize)
                            .get(__state) == 0
                        {
                            __first = 1u64;
                        }
                    }
                    if __first != __running
                        && (false
                            || <Idle as ::bitplan::tree::__private::Tree>::is_locked(
                                &__state[const {
                                    <Self as ::bitplan::tree::__private::Tree>::SHAPE
                                        .subtree_offset(0usize)
                                }..],
                            ))
                    {
                        __first = __running;
                    }
                    let __preempted = __first != __running;
                    if __preempted {
                        match ::bitplan::tree::__private::Cell(1usize, 1usize)
                            .get(__state)
                        {
                            1u64 => {
                                ::bitplan::tree::__private::value(|| {
                                    #[allow(unused_imports)]
                                    use ::bitplan::tree::__private::{
                                        Character as _, MaybeCharacter as _,
                                    };
                                    let __result = (npc)
                                        .__if_present()
                                        .map(|__character| {
                                            #[allow(unused_imports)]
                                            use ::bitplan::tree::__private::Achieve as _;
                                            __character.__halt_achieve(615462661u32)
                                        });
                                    __result
                                });
                                ::bitplan::tree::__private::Observer::halted(
                                    __observer,
                                    3usize,
                                );
                                ::bitplan::tree::__private::Cell(4usize, 8usize)
                                    .set(
                                        __state,
                                        ::bitplan::tree::__private::duration(|| REST),
                                    );
                                ::bitplan::tree::__private::Observer::halted(
                                    __observer,
                                    2usize,
                                );
                                ::bitplan::tree::__private::Observer::halted(
                                    __observer,
                                    1usize,
                                );
                            }
                            2u64 => {
                                if __state[12usize] != 0 {
                                    __state[12usize] = 0;
                                    if __state[15usize] != 0 {
                                        __state[15usize] = 0;
                                        ::bitplan::tree::__private::effect(|| npc.stop());
                                        ::bitplan::tree::__private::Observer::halted(
                                            __observer,
                                            6usize,
                                        );
                                    }
                                    ::bitplan::tree::__private::Cell(14usize, 1usize)
                                        .set(__state, 0);
                                    ::bitplan::tree::__private::Observer::halted(
                                        __observer,
                                        5usize,
                                    );
                                }
                                if __state[13usize] != 0 {
                                    __state[13usize] = 0;
                                    ({
                                        #[allow(unused_imports)]
                                        use ::bitplan::tree::__private::context::{
                                            Coerced as _, Exact as _, Optional as _, TakesOption as _,
                                        };
                                        let (__run, mut __given) = (
                                            <Idle>::__halt,
                                            ::core::marker::PhantomData,
                                        );
                                        if false {
                                            ::bitplan::tree::__private::context::note_type(
                                                &mut __given,
                                                npc,
                                            );
                                        }
                                        let __passing = (&&&&::bitplan::tree::__private::context::Types::of(
                                            __given,
                                            &__run,
                                        ))
                                            .__passing();
                                        let __result = match __passing
                                            .pass(
                                                ::bitplan::tree::__private::context::wanted(&__run),
                                                npc,
                                            )
                                        {
                                            ::core::option::Option::Some(__context) => {
                                                __run(
                                                    ::bitplan::tree::__private::part(
                                                        __state,
                                                        const {
                                                            <Self as ::bitplan::tree::__private::Tree>::SHAPE
                                                                .subtree_offset(0usize)
                                                        },
                                                    ),
                                                    &mut ::bitplan::tree::__private::Observer::subtree(
                                                        __observer,
                                                        0usize,
                                                    ),
                                                    __frame_time,
                                                    __context,
                                                )
                                            }
                                            ::core::option::Option::None => {
                                                ::bitplan::tree::__private::abandon(
                                                    <Self as ::bitplan::tree::__private::Tree>::SHAPE,
                                                    0usize,
                                                    __state,
                                                    __observer,
                                                )
                                            }
                                        };
                                        __result
                                    });
                                    ::bitplan::tree::__private::Observer::halted(
                                        __observer,
                                        7usize,
                                    );
                                }
                                ::bitplan::tree::__private::Observer::halted(
                                    __observer,
                                    4usize,
                                );
                            }
                            _ => {}
                        }
                        __running = 0;
                    }
                    let __status = '__done_2: {
                        if __first <= 1u64 {
                            let __status = if ::bitplan::tree::__private::Cell(
                                    2usize,
                                    1usize,
                                )
                                .get(__state) != 0
                            {
                                ::bitplan::Status::Failure
                            } else {
                                let __holds = __preempted && __first == 1u64
                                    || ::bitplan::tree::__private::condition(|| npc.is_hurt);
                                let __was_ready = __holds
                                    && (::bitplan::tree::__private::Cell(4usize, 8usize)
                                        .get(__state) == 0 && true);
                                let __status = {
                                    let __resumed = __running == 1u64;
                                    ::bitplan::tree::__private::Observer::enter(
                                        __observer,
                                        1usize,
                                        __resumed,
                                    );
                                    let __status = {
                                        if __holds {
                                            let __resumed = __resumed;
                                            ::bitplan::tree::__private::Observer::enter(
                                                __observer,
                                                2usize,
                                                __resumed,
                                            );
                                            let __status = {
                                                if ::bitplan::tree::__private::Cell(4usize, 8usize)
                                                    .get(__state) == 0
                                                {
                                                    let __status = {
                                                        let __resumed = __resumed;
                                                        ::bitplan::tree::__private::Observer::enter(
                                                            __observer,
                                                            3usize,
                                                            __resumed,
                                                        );
                                                        let __status = {
                                                            if let ::core::option::Option::Some(__last) = ::bitplan::tree::__private::value(||
                                                            {
                                                                #[allow(unused_imports)]
                                                                use ::bitplan::tree::__private::{
                                                                    Character as _, MaybeCharacter as _,
                                                                };
                                                                let __result = (npc)
                                                                    .__if_present()
                                                                    .map(|__character| {
                                                                        #[allow(unused_imports)]
                                                                        use ::bitplan::tree::__private::Achieve as _;
                                                                        __character.__goal()
                                                                    });
                                                                __result
                                                            }) {
                                                                let __command = ::bitplan::tree::__private::Command {
                                                                    node: 615462661u32,
                                                                    goal: ::bitplan::tree::__private::owned_goal(
                                                                        __last,
                                                                        ::bitplan::tree::__private::value(|| Goal::Heal),
                                                                    ),
                                                                    is_resumed: __resumed,
                                                                    wait: ::core::time::Duration::from_nanos(0),
                                                                    frame_time: __frame_time,
                                                                };
                                                                ::bitplan::tree::__private::value(|| {
                                                                        #[allow(unused_imports)]
                                                                        use ::bitplan::tree::__private::{
                                                                            Character as _, MaybeCharacter as _,
                                                                        };
                                                                        let __result = (npc)
                                                                            .__if_present()
                                                                            .map(|__character| {
                                                                                #[allow(unused_imports)]
                                                                                use ::bitplan::tree::__private::Achieve as _;
                                                                                __character.__tick_achieve(__command)
                                                                            });
                                                                        __result
                                                                    })
                                                                    .unwrap_or(::bitplan::Status::Failure)
                                                            } else {
                                                                ::bitplan::Status::Failure
                                                            }
                                                        };
                                                        ::bitplan::tree::__private::Observer::leave(
                                                            __observer,
                                                            3usize,
                                                            __status,
                                                        );
                                                        __status
                                                    };
                                                    if __status != ::bitplan::Status::Running {
                                                        ::bitplan::tree::__private::Cell(4usize, 8usize)
                                                            .set(
                                                                __state,
                                                                ::bitplan::tree::__private::duration(|| REST),
                                                            );
                                                    }
                                                    __status
                                                } else {
                                                    ::bitplan::Status::Failure
                                                }
                                            };
                                            ::bitplan::tree::__private::Observer::leave(
                                                __observer,
                                                2usize,
                                                __status,
                                            );
                                            __status
                                        } else {
                                            if __resumed {
                                                ::bitplan::tree::__private::value(|| {
                                                    #[allow(unused_imports)]
                                                    use ::bitplan::tree::__private::{
                                                        Character as _, MaybeCharacter as _,
                                                    };
                                                    let __result = (npc)
                                                        .__if_present()
                                                        .map(|__character| {
                                                            #[allow(unused_imports)]
                                                            use ::bitplan::tree::__private::Achieve as _;
                                                            __character.__halt_achieve(615462661u32)
                                                        });
                                                    __result
                                                });
                                                ::bitplan::tree::__private::Observer::halted(
                                                    __observer,
                                                    3usize,
                                                );
                                                ::bitplan::tree::__private::Cell(4usize, 8usize)
                                                    .set(
                                                        __state,
                                                        ::bitplan::tree::__private::duration(|| REST),
                                                    );
                                                ::bitplan::tree::__private::Observer::halted(
                                                    __observer,
                                                    2usize,
                                                );
                                            }
                                            ::bitplan::Status::Failure
                                        }
                                    };
                                    ::bitplan::tree::__private::Observer::leave(
                                        __observer,
                                        1usize,
                                        __status,
                                    );
                                    __status
                                };
                                if __was_ready && __status == ::bitplan::Status::Failure {
                                    ::bitplan::tree::__private::Cell(2usize, 1usize)
                                        .set(__state, 1);
                                }
                                __status
                            };
                            if __status != ::bitplan::Status::Failure {
                                ::bitplan::tree::__private::Cell(1usize, 1usize)
                                    .set(
                                        __state,
                                        if __status == ::bitplan::Status::Running {
                                            1u64
                                        } else {
                                            0
                                        },
                                    );
                                break '__done_2 __status;
                            }
                        }
                        if __first <= 2u64 {
                            let __status = {
                                let __resumed = __running == 2u64;
                                ::bitplan::tree::__private::Observer::enter(
                                    __observer,
                                    4usize,
                                    __resumed,
                                );
                                let __status = {
                                    let __status = '__done_1: {
                                        let mut __so_far = ::bitplan::Status::Success;
                                        if !__resumed || __state[12usize] != 0 {
                                            let __status = {
                                                let __resumed = __state[12usize] != 0;
                                                ::bitplan::tree::__private::Observer::enter(
                                                    __observer,
                                                    5usize,
                                                    __resumed,
                                                );
                                                let __status = {
                                                    if !__resumed {
                                                        ::bitplan::tree::__private::Cell(14usize, 1usize)
                                                            .set(__state, 3u64);
                                                    }
                                                    if false
                                                        && ::bitplan::tree::__private::Cell(14usize, 1usize)
                                                            .get(__state) == 0
                                                    {
                                                        ::bitplan::Status::Success
                                                    } else {
                                                        let __status = {
                                                            let __resumed = __state[15usize] != 0;
                                                            ::bitplan::tree::__private::Observer::enter(
                                                                __observer,
                                                                6usize,
                                                                __resumed,
                                                            );
                                                            let __status = {
                                                                if !__resumed {
                                                                    ::bitplan::tree::__private::effect(|| npc.stand());
                                                                }
                                                                {
                                                                    let __value = ::bitplan::tree::__private::value(|| {
                                                                        npc.walk(frame_time)
                                                                    });
                                                                    <_ as ::bitplan::tree::__private::Outcome>::to_status(
                                                                        &__value,
                                                                    )
                                                                }
                                                            };
                                                            ::bitplan::tree::__private::Observer::leave(
                                                                __observer,
                                                                6usize,
                                                                __status,
                                                            );
                                                            __status
                                                        };
                                                        __state[15usize] = (__status == ::bitplan::Status::Running)
                                                            as ::core::primitive::u8;
                                                        match __status {
                                                            ::bitplan::Status::Running => __status,
                                                            ::bitplan::Status::Success => {
                                                                if ::bitplan::tree::__private::Cell(14usize, 1usize)
                                                                    .count_down(__state, 1) == 0
                                                                {
                                                                    __status
                                                                } else {
                                                                    ::bitplan::Status::Running
                                                                }
                                                            }
                                                            _ => {
                                                                ::bitplan::tree::__private::Cell(14usize, 1usize)
                                                                    .set(__state, 0);
                                                                __status
                                                            }
                                                        }
                                                    }
                                                };
                                                ::bitplan::tree::__private::Observer::leave(
                                                    __observer,
                                                    5usize,
                                                    __status,
                                                );
                                                __status
                                            };
                                            __state[12usize] = (__status == ::bitplan::Status::Running)
                                                as ::core::primitive::u8;
                                            match __status {
                                                ::bitplan::Status::Success => {}
                                                ::bitplan::Status::Running => __so_far = __status,
                                                _ => break '__done_1 __status,
                                            }
                                        }
                                        if !__resumed || __state[13usize] != 0 {
                                            let __status = {
                                                let __resumed = __state[13usize] != 0;
                                                ::bitplan::tree::__private::Observer::enter(
                                                    __observer,
                                                    7usize,
                                                    __resumed,
                                                );
                                                let __status = {
                                                    ({
                                                        #[allow(unused_imports)]
                                                        use ::bitplan::tree::__private::context::{
                                                            Coerced as _, Exact as _, Optional as _, TakesOption as _,
                                                        };
                                                        let (__run, mut __given) = (
                                                            <Idle>::__tick,
                                                            ::core::marker::PhantomData,
                                                        );
                                                        if false {
                                                            ::bitplan::tree::__private::context::note_type(
                                                                &mut __given,
                                                                npc,
                                                            );
                                                        }
                                                        let __passing = (&&&&::bitplan::tree::__private::context::Types::of(
                                                            __given,
                                                            &__run,
                                                        ))
                                                            .__passing();
                                                        let __result = match __passing
                                                            .pass(
                                                                ::bitplan::tree::__private::context::wanted(&__run),
                                                                npc,
                                                            )
                                                        {
                                                            ::core::option::Option::Some(__context) => {
                                                                __run(
                                                                    ::bitplan::tree::__private::part(
                                                                        __state,
                                                                        const {
                                                                            <Self as ::bitplan::tree::__private::Tree>::SHAPE
                                                                                .subtree_offset(0usize)
                                                                        },
                                                                    ),
                                                                    &mut ::bitplan::tree::__private::Observer::subtree(
                                                                        __observer,
                                                                        0usize,
                                                                    ),
                                                                    __frame_time,
                                                                    __context,
                                                                )
                                                            }
                                                            ::core::option::Option::None => {
                                                                ::bitplan::tree::__private::abandon(
                                                                    <Self as ::bitplan::tree::__private::Tree>::SHAPE,
                                                                    0usize,
                                                                    __state,
                                                                    __observer,
                                                                );
                                                                ::bitplan::Status::Failure
                                                            }
                                                        };
                                                        __result
                                                    })
                                                };
                                                ::bitplan::tree::__private::Observer::leave(
                                                    __observer,
                                                    7usize,
                                                    __status,
                                                );
                                                __status
                                            };
                                            __state[13usize] = (__status == ::bitplan::Status::Running)
                                                as ::core::primitive::u8;
                                            match __status {
                                                ::bitplan::Status::Success => {}
                                                ::bitplan::Status::Running => __so_far = __status,
                                                _ => break '__done_1 __status,
                                            }
                                        }
                                        __so_far
                                    };
                                    if __status != ::bitplan::Status::Running
                                        && __status != ::bitplan::Status::Success
                                    {
                                        if __state[12usize] != 0 {
                                            __state[12usize] = 0;
                                            if __state[15usize] != 0 {
                                                __state[15usize] = 0;
                                                ::bitplan::tree::__private::effect(|| npc.stop());
                                                ::bitplan::tree::__private::Observer::halted(
                                                    __observer,
                                                    6usize,
                                                );
                                            }
                                            ::bitplan::tree::__private::Cell(14usize, 1usize)
                                                .set(__state, 0);
                                            ::bitplan::tree::__private::Observer::halted(
                                                __observer,
                                                5usize,
                                            );
                                        }
                                        if __state[13usize] != 0 {
                                            __state[13usize] = 0;
                                            ({
                                                #[allow(unused_imports)]
                                                use ::bitplan::tree::__private::context::{
                                                    Coerced as _, Exact as _, Optional as _, TakesOption as _,
                                                };
                                                let (__run, mut __given) = (
                                                    <Idle>::__halt,
                                                    ::core::marker::PhantomData,
                                                );
                                                if false {
                                                    ::bitplan::tree::__private::context::note_type(
                                                        &mut __given,
                                                        npc,
                                                    );
                                                }
                                                let __passing = (&&&&::bitplan::tree::__private::context::Types::of(
                                                    __given,
                                                    &__run,
                                                ))
                                                    .__passing();
                                                let __result = match __passing
                                                    .pass(
                                                        ::bitplan::tree::__private::context::wanted(&__run),
                                                        npc,
                                                    )
                                                {
                                                    ::core::option::Option::Some(__context) => {
                                                        __run(
                                                            ::bitplan::tree::__private::part(
                                                                __state,
                                                                const {
                                                                    <Self as ::bitplan::tree::__private::Tree>::SHAPE
                                                                        .subtree_offset(0usize)
                                                                },
                                                            ),
                                                            &mut ::bitplan::tree::__private::Observer::subtree(
                                                                __observer,
                                                                0usize,
                                                            ),
                                                            __frame_time,
                                                            __context,
                                                        )
                                                    }
                                                    ::core::option::Option::None => {
                                                        ::bitplan::tree::__private::abandon(
                                                            <Self as ::bitplan::tree::__private::Tree>::SHAPE,
                                                            0usize,
                                                            __state,
                                                            __observer,
                                                        )
                                                    }
                                                };
                                                __result
                                            });
                                            ::bitplan::tree::__private::Observer::halted(
                                                __observer,
                                                7usize,
                                            );
                                        }
                                    }
                                    __status
                                };
                                ::bitplan::tree::__private::Observer::leave(
                                    __observer,
                                    4usize,
                                    __status,
                                );
                                __status
                            };
                            if __status != ::bitplan::Status::Failure {
                                ::bitplan::tree::__private::Cell(1usize, 1usize)
                                    .set(
                                        __state,
                                        if __status == ::bitplan::Status::Running {
                                            2u64
                                        } else {
                                            0
                                        },
                                    );
                                break '__done_2 __status;
                            }
                        }
                        ::bitplan::tree::__private::Cell(1usize, 1usize).set(__state, 0);
                        ::bitplan::Status::Failure
                    };
                    if __status != ::bitplan::Status::Running {
                        __state[2usize..4usize].fill(0);
                    }
                    __status
                };
                ::bitplan::tree::__private::Observer::leave(
                    __observer,
                    0usize,
                    __status,
                );
                __status
            };
            __state[0usize] = (__status == ::bitplan::Status::Running)
                as ::core::primitive::u8;
            __status
        }
        #[doc(hidden)]
        #[inline]
        #[allow(
            clippy::ptr_arg,
            clippy::no_effect_underscore_binding,
            clippy::diverging_sub_expression
        )]
        pub fn __halt(
            __state: &mut [::core::primitive::u8; <Patrol as ::bitplan::tree::__private::Tree>::A_TREE_CANNOT_CONTAIN_ITSELF
                .size],
            __observer: &mut impl ::bitplan::tree::__private::Observer,
            __frame_time: ::core::time::Duration,
            #[allow(unused_variables, unused_mut)]
            npc: &mut Npc,
        ) {
            #[allow(unused_variables, unused_mut)]
            let frame_time: Duration = __frame_time;
            if __state[0usize] != 0 {
                __state[0usize] = 0;
                match ::bitplan::tree::__private::Cell(1usize, 1usize).get(__state) {
                    1u64 => {
                        ::bitplan::tree::__private::value(|| {
                            #[allow(unused_imports)]
                            use ::bitplan::tree::__private::{
                                Character as _, MaybeCharacter as _,
                            };
                            let __result = (npc)
                                .__if_present()
                                .map(|__character| {
                                    #[allow(unused_imports)]
                                    use ::bitplan::tree::__private::Achieve as _;
                                    __character.__halt_achieve(615462661u32)
                                });
                            __result
                        });
                        ::bitplan::tree::__private::Observer::halted(__observer, 3usize);
                        ::bitplan::tree::__private::Cell(4usize, 8usize)
                            .set(__state, ::bitplan::tree::__private::duration(|| REST));
                        ::bitplan::tree::__private::Observer::halted(__observer, 2usize);
                        ::bitplan::tree::__private::Observer::halted(__observer, 1usize);
                    }
                    2u64 => {
                        if __state[12usize] != 0 {
                            __state[12usize] = 0;
                            if __state[15usize] != 0 {
                                __state[15usize] = 0;
                                ::bitplan::tree::__private::effect(|| npc.stop());
                                ::bitplan::tree::__private::Observer::halted(
                                    __observer,
                                    6usize,
                                );
                            }
                            ::bitplan::tree::__private::Cell(14usize, 1usize)
                                .set(__state, 0);
                            ::bitplan::tree::__private::Observer::halted(
                                __observer,
                                5usize,
                            );
                        }
                        if __state[13usize] != 0 {
                            __state[13usize] = 0;
                            ({
                                #[allow(unused_imports)]
                                use ::bitplan::tree::__private::context::{
                                    Coerced as _, Exact as _, Optional as _, TakesOption as _,
                                };
                                let (__run, mut __given) = (
                                    <Idle>::__halt,
                                    ::core::marker::PhantomData,
                                );
                                if false {
                                    ::bitplan::tree::__private::context::note_type(
                                        &mut __given,
                                        npc,
                                    );
                                }
                                let __passing = (&&&&::bitplan::tree::__private::context::Types::of(
                                    __given,
                                    &__run,
                                ))
                                    .__passing();
                                let __result = match __passing
                                    .pass(
                                        ::bitplan::tree::__private::context::wanted(&__run),
                                        npc,
                                    )
                                {
                                    ::core::option::Option::Some(__context) => {
                                        __run(
                                            ::bitplan::tree::__private::part(
                                                __state,
                                                const {
                                                    <Self as ::bitplan::tree::__private::Tree>::SHAPE
                                                        .subtree_offset(0usize)
                                                },
                                            ),
                                            &mut ::bitplan::tree::__private::Observer::subtree(
                                                __observer,
                                                0usize,
                                            ),
                                            __frame_time,
                                            __context,
                                        )
                                    }
                                    ::core::option::Option::None => {
                                        ::bitplan::tree::__private::abandon(
                                            <Self as ::bitplan::tree::__private::Tree>::SHAPE,
                                            0usize,
                                            __state,
                                            __observer,
                                        )
                                    }
                                };
                                __result
                            });
                            ::bitplan::tree::__private::Observer::halted(
                                __observer,
                                7usize,
                            );
                        }
                        ::bitplan::tree::__private::Observer::halted(__observer, 4usize);
                    }
                    _ => {}
                }
                ::bitplan::tree::__private::Cell(1usize, 1usize).set(__state, 0);
                __state[2usize..4usize].fill(0);
                ::bitplan::tree::__private::Observer::halted(__observer, 0usize);
            }
        }
        #[doc(hidden)]
        #[inline]
        #[allow(
            clippy::ptr_arg,
            clippy::no_effect_underscore_binding,
            clippy::diverging_sub_expression
        )]
        pub fn __ready(
            __state: &mut [::core::primitive::u8; <Patrol as ::bitplan::tree::__private::Tree>::A_TREE_CANNOT_CONTAIN_ITSELF
                .size],
            __observer: &mut impl ::bitplan::tree::__private::Observer,
            __frame_time: ::core::time::Duration,
            #[allow(unused_variables, unused_mut)]
            npc: &mut Npc,
        ) -> ::core::primitive::bool {
            #[allow(unused_variables, unused_mut)]
            let frame_time: Duration = __frame_time;
            ((::bitplan::tree::__private::Cell(2usize, 1usize).get(__state) == 0
                && (::bitplan::tree::__private::condition(|| npc.is_hurt)
                    && (::bitplan::tree::__private::Cell(4usize, 8usize).get(__state)
                        == 0 && true)))
                || (::bitplan::tree::__private::Cell(3usize, 1usize).get(__state) == 0
                    && ((true)
                        && (({
                            #[allow(unused_imports)]
                            use ::bitplan::tree::__private::context::{
                                Coerced as _, Exact as _, Optional as _, TakesOption as _,
                            };
                            let (__run, mut __given) = (
                                <Idle>::__ready,
                                ::core::marker::PhantomData,
                            );
                            if false {
                                ::bitplan::tree::__private::context::note_type(
                                    &mut __given,
                                    npc,
                                );
                            }
                            let __passing = (&&&&::bitplan::tree::__private::context::Types::of(
                                __given,
                                &__run,
                            ))
                                .__passing();
                            let __result = match __passing
                                .pass(
                                    ::bitplan::tree::__private::context::wanted(&__run),
                                    npc,
                                )
                            {
                                ::core::option::Option::Some(__context) => {
                                    __run(
                                        ::bitplan::tree::__private::part(
                                            __state,
                                            const {
                                                <Self as ::bitplan::tree::__private::Tree>::SHAPE
                                                    .subtree_offset(0usize)
                                            },
                                        ),
                                        &mut ::bitplan::tree::__private::Unobserved,
                                        __frame_time,
                                        __context,
                                    )
                                }
                                ::core::option::Option::None => false,
                            };
                            __result
                        })))))
        }
    }
    impl ::bitplan::tree::__private::Tree for Patrol {
        const A_TREE_CANNOT_CONTAIN_ITSELF: &'static ::bitplan::tree::__private::Shape = &::bitplan::tree::__private::Shape::new(
            "Patrol",
            &[
                ::bitplan::tree::__private::Node {
                    label: "priority",
                    end: 8usize,
                    memory: ::bitplan::tree::__private::Memory::Priority {
                        cursor: ::bitplan::tree::__private::Cell(1usize, 1usize),
                        rests: 2usize,
                    },
                },
                ::bitplan::tree::__private::Node {
                    label: "guard(npc.is_hurt)",
                    end: 4usize,
                    memory: ::bitplan::tree::__private::Memory::Guard,
                },
                ::bitplan::tree::__private::Node {
                    label: "cooldown(REST)",
                    end: 4usize,
                    memory: ::bitplan::tree::__private::Memory::Cooldown(
                        ::bitplan::tree::__private::Cell(4usize, 8usize),
                    ),
                },
                ::bitplan::tree::__private::Node {
                    label: "achieve(Goal::Heal)",
                    end: 4usize,
                    memory: ::bitplan::tree::__private::Memory::Stateless,
                },
                ::bitplan::tree::__private::Node {
                    label: "parallel_sequence",
                    end: 8usize,
                    memory: ::bitplan::tree::__private::Memory::Parallel(12usize),
                },
                ::bitplan::tree::__private::Node {
                    label: "repeat(3)",
                    end: 7usize,
                    memory: ::bitplan::tree::__private::Memory::Loop {
                        child_running: 15usize,
                        left: ::bitplan::tree::__private::Cell(14usize, 1usize),
                        most: 3u64,
                    },
                },
                ::bitplan::tree::__private::Node {
                    label: "act(npc.walk(frame_time))",
                    end: 7usize,
                    memory: ::bitplan::tree::__private::Memory::Stateless,
                },
                ::bitplan::tree::__private::Node {
                    label: "subtree(Idle, npc)",
                    end: 8usize,
                    memory: ::bitplan::tree::__private::Memory::Subtree(0usize),
                },
            ],
            &[<Idle as ::bitplan::tree::__private::Tree>::A_TREE_CANNOT_CONTAIN_ITSELF],
            ::core::option::Option::None,
            16usize,
            5868688670841990211u64,
        );
        #[inline]
        fn cool_down(
            __state: &mut [::core::primitive::u8],
            __elapsed: ::core::primitive::u64,
        ) {
            ::bitplan::tree::__private::Cell(4usize, 8usize)
                .count_down(__state, __elapsed);
            <Idle as ::bitplan::tree::__private::Tree>::cool_down(
                &mut __state[const {
                    <Self as ::bitplan::tree::__private::Tree>::SHAPE
                        .subtree_offset(0usize)
                }..],
                __elapsed,
            );
        }
        #[inline]
        fn is_locked(__state: &[::core::primitive::u8]) -> ::core::primitive::bool {
            false
                || <Idle as ::bitplan::tree::__private::Tree>::is_locked(
                    &__state[const {
                        <Self as ::bitplan::tree::__private::Tree>::SHAPE
                            .subtree_offset(0usize)
                    }..],
                )
        }
        #[inline]
        fn fresh(__seed: ::core::primitive::u64) -> Self {
            Self::new(__seed)
        }
        #[inline]
        fn state(&mut self) -> &mut [::core::primitive::u8] {
            &mut self.state
        }
    }
    impl ::core::fmt::Debug for Patrol {
        fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
            ::core::fmt::Debug::fmt(&self.running_path(), __out)
        }
    }
    ::bitplan::__tree_serde! {
        Patrol
    }
};
///A behavior tree.
#[derive(
    ::core::clone::Clone,
    ::core::cmp::PartialEq,
    ::core::cmp::Eq,
    ::core::hash::Hash
)]
struct Idle {
    state: [::core::primitive::u8; <Idle as ::bitplan::tree::__private::Tree>::A_TREE_CANNOT_CONTAIN_ITSELF
        .size],
}
const _: () = {
    impl Idle {
        /// An idle tree. The seed decides the order of its random nodes.
        #[must_use]
        const fn new(__seed: ::core::primitive::u64) -> Self {
            Self {
                state: <Self as ::bitplan::tree::__private::Tree>::SHAPE
                    .fresh_state(__seed),
            }
        }
        /// Runs the tree for one frame, given the time since the last. A finished tree starts afresh.
        #[inline]
        fn tick(
            &mut self,
            __context: &mut Npc,
            __frame_time: ::core::time::Duration,
        ) -> ::bitplan::Status {
            <Self as ::bitplan::tree::__private::Tree>::cool_down(
                &mut self.state,
                ::bitplan::tree::__private::nanoseconds(__frame_time),
            );
            Self::__tick(
                &mut self.state,
                &mut ::bitplan::tree::__private::Unobserved,
                __frame_time,
                __context,
            )
        }
        /// Halts every running action, and leaves the tree idle.
        #[inline]
        fn halt(&mut self, __context: &mut Npc) {
            Self::__halt(
                &mut self.state,
                &mut ::bitplan::tree::__private::Unobserved,
                ::core::time::Duration::ZERO,
                __context,
            );
        }
        /// Like `tick`, and reports each node's start and end.
        fn tick_observed(
            &mut self,
            __context: &mut Npc,
            __frame_time: ::core::time::Duration,
            mut __observer: impl ::core::ops::FnMut(::bitplan::tree::Event),
        ) -> ::bitplan::Status {
            <Self as ::bitplan::tree::__private::Tree>::cool_down(
                &mut self.state,
                ::bitplan::tree::__private::nanoseconds(__frame_time),
            );
            Self::__tick(
                &mut self.state,
                &mut ::bitplan::tree::__private::Observed::new(
                    <Self as ::bitplan::tree::__private::Tree>::SHAPE,
                    &mut __observer,
                ),
                __frame_time,
                __context,
            )
        }
        /// Like `halt`, and reports each node that it halts.
        fn halt_observed(
            &mut self,
            __context: &mut Npc,
            mut __observer: impl ::core::ops::FnMut(::bitplan::tree::Event),
        ) {
            Self::__halt(
                &mut self.state,
                &mut ::bitplan::tree::__private::Observed::new(
                    <Self as ::bitplan::tree::__private::Tree>::SHAPE,
                    &mut __observer,
                ),
                ::core::time::Duration::ZERO,
                __context,
            );
        }
        /// Whether the last tick returned `Running`, with no `halt` since.
        #[must_use]
        const fn is_running(&self) -> ::core::primitive::bool {
            self.state[0] != 0
        }
        /// The running nodes, to display as one line.
        #[must_use]
        fn running_path(&self) -> ::bitplan::tree::RunningPath<'_> {
            ::bitplan::tree::__private::running_path(
                <Self as ::bitplan::tree::__private::Tree>::SHAPE,
                &self.state,
            )
        }
        /// Every node, parents first, to draw the tree in a debug view.
        fn outline(
            &self,
        ) -> impl ::core::iter::Iterator<Item = ::bitplan::tree::OutlineNode> + '_ {
            ::bitplan::tree::__private::outline(
                <Self as ::bitplan::tree::__private::Tree>::SHAPE,
                &self.state,
            )
        }
        /// The whole tree, to display in the DOT language.
        #[must_use]
        fn graphviz(&self) -> ::bitplan::tree::Graphviz<'_> {
            ::bitplan::tree::__private::graphviz(
                <Self as ::bitplan::tree::__private::Tree>::SHAPE,
                &self.state,
            )
        }
        #[doc(hidden)]
        #[inline]
        #[allow(
            clippy::ptr_arg,
            clippy::no_effect_underscore_binding,
            clippy::diverging_sub_expression
        )]
        fn __tick(
            __state: &mut [::core::primitive::u8; <Idle as ::bitplan::tree::__private::Tree>::A_TREE_CANNOT_CONTAIN_ITSELF
                .size],
            __observer: &mut impl ::bitplan::tree::__private::Observer,
            __frame_time: ::core::time::Duration,
            #[allow(unused_variables, unused_mut)]
            npc: &mut Npc,
        ) -> ::bitplan::Status {
            let __status = {
                let __resumed = __state[0usize] != 0;
                ::bitplan::tree::__private::Observer::enter(
                    __observer,
                    0usize,
                    __resumed,
                );
                let __status = {
                    if !__resumed {
                        (::bitplan::tree::__private::Order {
                            position: ::bitplan::tree::__private::Cell(9usize, 1usize),
                            length: 2usize,
                        })
                            .shuffle(
                                __state,
                                ::bitplan::tree::__private::Cell(1usize, 8usize),
                            );
                    }
                    let mut __resumes = __resumed;
                    loop {
                        let __status = match (::bitplan::tree::__private::Order {
                            position: ::bitplan::tree::__private::Cell(9usize, 1usize),
                            length: 2usize,
                        })
                            .current(__state)
                        {
                            0u64 => {
                                let __resumed = __resumes;
                                ::bitplan::tree::__private::Observer::enter(
                                    __observer,
                                    1usize,
                                    __resumed,
                                );
                                let __status = {
                                    if ::bitplan::tree::__private::condition(|| npc.is_bored) {
                                        ::bitplan::Status::Success
                                    } else {
                                        ::bitplan::Status::Failure
                                    }
                                };
                                ::bitplan::tree::__private::Observer::leave(
                                    __observer,
                                    1usize,
                                    __status,
                                );
                                __status
                            }
                            1u64 => {
                                let __resumed = __resumes;
                                ::bitplan::tree::__private::Observer::enter(
                                    __observer,
                                    2usize,
                                    __resumed,
                                );
                                let __status = {
                                    if {
                                        let __left = if __resumed {
                                            ::bitplan::tree::__private::Cell(12usize, 8usize)
                                                .get(__state)
                                                .saturating_sub(
                                                    ::bitplan::tree::__private::nanoseconds(__frame_time),
                                                )
                                        } else {
                                            ::bitplan::tree::__private::duration(|| PAUSE)
                                        };
                                        ::bitplan::tree::__private::Cell(12usize, 8usize)
                                            .set(__state, __left);
                                        __left == 0
                                    } {
                                        ::bitplan::Status::Success
                                    } else {
                                        ::bitplan::Status::Running
                                    }
                                };
                                ::bitplan::tree::__private::Observer::leave(
                                    __observer,
                                    2usize,
                                    __status,
                                );
                                __status
                            }
                            _ => ::bitplan::Status::Failure,
                        };
                        if __status == ::bitplan::Status::Running {
                            break __status;
                        }
                        if __status != ::bitplan::Status::Failure
                            || !(::bitplan::tree::__private::Order {
                                position: ::bitplan::tree::__private::Cell(9usize, 1usize),
                                length: 2usize,
                            })
                                .advance(__state)
                        {
                            (::bitplan::tree::__private::Order {
                                position: ::bitplan::tree::__private::Cell(9usize, 1usize),
                                length: 2usize,
                            })
                                .clear(__state);
                            break __status;
                        }
                        __resumes = false;
                    }
                };
                ::bitplan::tree::__private::Observer::leave(
                    __observer,
                    0usize,
                    __status,
                );
                __status
            };
            __state[0usize] = (__status == ::bitplan::Status::Running)
                as ::core::primitive::u8;
            __status
        }
        #[doc(hidden)]
        #[inline]
        #[allow(
            clippy::ptr_arg,
            clippy::no_effect_underscore_binding,
            clippy::diverging_sub_expression
        )]
        fn __halt(
            __state: &mut [::core::primitive::u8; <Idle as ::bitplan::tree::__private::Tree>::A_TREE_CANNOT_CONTAIN_ITSELF
                .size],
            __observer: &mut impl ::bitplan::tree::__private::Observer,
            __frame_time: ::core::time::Duration,
            #[allow(unused_variables, unused_mut)]
            npc: &mut Npc,
        ) {
            if __state[0usize] != 0 {
                __state[0usize] = 0;
                match (::bitplan::tree::__private::Order {
                    position: ::bitplan::tree::__private::Cell(9usize, 1usize),
                    length: 2usize,
                })
                    .current(__state)
                {
                    0u64 => {
                        ::bitplan::tree::__private::Observer::halted(__observer, 1usize);
                    }
                    1u64 => {
                        ::bitplan::tree::__private::Cell(12usize, 8usize)
                            .set(__state, 0);
                        ::bitplan::tree::__private::Observer::halted(__observer, 2usize);
                    }
                    _ => {}
                }
                (::bitplan::tree::__private::Order {
                    position: ::bitplan::tree::__private::Cell(9usize, 1usize),
                    length: 2usize,
                })
                    .clear(__state);
                ::bitplan::tree::__private::Observer::halted(__observer, 0usize);
            }
        }
        #[doc(hidden)]
        #[inline]
        #[allow(
            clippy::ptr_arg,
            clippy::no_effect_underscore_binding,
            clippy::diverging_sub_expression
        )]
        fn __ready(
            __state: &mut [::core::primitive::u8; <Idle as ::bitplan::tree::__private::Tree>::A_TREE_CANNOT_CONTAIN_ITSELF
                .size],
            __observer: &mut impl ::bitplan::tree::__private::Observer,
            __frame_time: ::core::time::Duration,
            #[allow(unused_variables, unused_mut)]
            npc: &mut Npc,
        ) -> ::core::primitive::bool {
            (::bitplan::tree::__private::condition(|| npc.is_bored) || true)
        }
    }
    impl ::bitplan::tree::__private::Tree for Idle {
        const A_TREE_CANNOT_CONTAIN_ITSELF: &'static ::bitplan::tree::__private::Shape = &::bitplan::tree::__private::Shape::new(
            "Idle",
            &[
                ::bitplan::tree::__private::Node {
                    label: "random_selector",
                    end: 3usize,
                    memory: ::bitplan::tree::__private::Memory::Order(
                        (::bitplan::tree::__private::Order {
                            position: ::bitplan::tree::__private::Cell(9usize, 1usize),
                            length: 2usize,
                        }),
                    ),
                },
                ::bitplan::tree::__private::Node {
                    label: "check(npc.is_bored)",
                    end: 2usize,
                    memory: ::bitplan::tree::__private::Memory::Instant,
                },
                ::bitplan::tree::__private::Node {
                    label: "wait(PAUSE)",
                    end: 3usize,
                    memory: ::bitplan::tree::__private::Memory::Timer(
                        ::bitplan::tree::__private::Cell(12usize, 8usize),
                    ),
                },
            ],
            &[],
            ::core::option::Option::Some(1usize),
            20usize,
            14480226229148337423u64,
        );
        #[inline]
        fn cool_down(
            __state: &mut [::core::primitive::u8],
            __elapsed: ::core::primitive::u64,
        ) {}
        #[inline]
        fn is_locked(__state: &[::core::primitive::u8]) -> ::core::primitive::bool {
            false
        }
        #[inline]
        fn fresh(__seed: ::core::primitive::u64) -> Self {
            Self::new(__seed)
        }
        #[inline]
        fn state(&mut self) -> &mut [::core::primitive::u8] {
            &mut self.state
        }
    }
    impl ::core::fmt::Debug for Idle {
        fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
            ::core::fmt::Debug::fmt(&self.running_path(), __out)
        }
    }
    ::bitplan::__tree_serde! {
        Idle
    }
};
