//! What a crowd tells the game, and what the game answers.

use super::Crowd;
use crate::crowd::{Games, Member, RawCrowd, RawRun};
use crate::engine::Time;
use crate::engine::{Engine, Game, Write};
use crate::level::RawInstance;
use crate::typed::actions::next_applicable;
use crate::typed::hooks::TypedGame;
use crate::typed::raw::typed;
use crate::{AgentId, AnsweredBy, Domain, Error, ErrorKind, Level, Status};
use alloc::format;
use core::{marker::PhantomData, time::Duration};
use smallvec::SmallVec;

/// One start of an action by one agent of a [`Crowd`]. The next start of the same action is another run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run<D: Domain> {
    /// Who does it.
    pub agent: AgentId,
    /// What is done.
    pub action: D::Action,
    number: u32,
}

/// What a [`Crowd`] tells the game to do.
///
/// Every run ends exactly once: by a report of success or failure, by `Halt`, or because the game has despawned, cancelled or
/// halted its agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order<D: Domain> {
    /// Begin an action. Its precondition holds, and it has its places.
    Start(Run<D>),
    /// Cut an action short.
    Halt(Run<D>),
}

impl<D: Domain> Run<D> {
    fn new(raw: &RawRun) -> Self {
        Self { agent: raw.agent, action: typed(&raw.action), number: raw.number }
    }
}

/// The game's hooks, made anew for each turn.
struct TypedGames<D, F>(F, PhantomData<D>);

impl<D: AnsweredBy<H>, H, F: FnMut(AgentId) -> H> Games for TypedGames<D, F> {
    fn lend(&mut self, id: AgentId, generations: &[u32], borrow: &mut dyn FnMut(&mut dyn Game)) {
        borrow(&mut TypedGame::<D, H>::new(&mut (self.0)(id)).with_generations(generations));
    }
}

impl<D: Domain> Crowd<D> {
    /// Thinks for all, within the budget, and says what to do. `frame_time` is the time since the last call.
    ///
    /// `hooks_of` gives one agent's hooks, and may be called any number of times. `|_| ()` gives the declared defaults.
    /// All halts come before all starts.
    pub fn tick<H>(&mut self, frame_time: Duration, hooks_of: impl FnMut(AgentId) -> H) -> &[Order<D>]
    where
        D: AnsweredBy<H>,
    {
        self.raw.tick(frame_time, &mut TypedGames::<D, _>(hooks_of, PhantomData), &mut |_| {});
        self.collect_orders()
    }

    fn collect_orders(&mut self) -> &[Order<D>] {
        if self.level.storage != self.raw.level {
            self.level = Level::new(self.raw.level.clone());
        }
        let order = |(is_start, run): &(bool, RawRun)| {
            if *is_start { Order::Start(Run::new(run)) } else { Order::Halt(Run::new(run)) }
        };
        self.orders.clear();
        self.orders.extend(self.raw.orders.iter().map(order));
        &self.orders
    }

    /// The action that an agent has started and not ended. A despawned one has none.
    pub fn run(&self, id: AgentId) -> Option<Run<D>> {
        let agent = &self.raw.members.get(id)?.agent;
        Some(Run { agent: id, action: typed(agent.action()?), number: agent.executor().starts() })
    }

    /// Tells how a run stands, in this frame or a later one. `Running` may be left unsaid, and a run that has ended is ignored.
    ///
    /// By the next tick after a success, the facts should show the action's effects. A failure bans the action for a
    /// [time](crate::Agent::with_ban_time). A report ends the action of a crew for all, and the next tick halts the others.
    pub fn report(&mut self, run: Run<D>, status: Status) {
        if let Some(member) =
            runner(&mut self.raw, run.agent, run.number).filter(|_| status != Status::Running)
        {
            member.agent.report(status);
            member.is_touched = true;
            if member.agent.call().is_some() {
                self.raw.muster_crews();
            }
        }
    }

    /// Writes the effects that a run's action has in the present state, and reports its success.
    ///
    /// For a crew it writes each member's own effects, and the shared ones once. What `pre:` says of the clock is not read again.
    ///
    /// # Errors
    ///
    /// The run has ended, and nothing is done. Or the action is not applicable by now, and its failure is reported.
    pub fn apply<H: ?Sized>(&mut self, run: Run<D>, hooks: &mut H) -> Result<(), Error>
    where
        D: AnsweredBy<H>,
    {
        let generations = self.raw.generations.clone();
        let game = &mut TypedGame::<D, H>::new(hooks).with_generations(generations.as_slice());
        apply(&mut self.raw, run.agent, run.number, game).map_err(|cause| {
            Error::new(
                ErrorKind::NotApplicable,
                format!("cannot apply `{}`: {cause}", self.level.display(run.action)),
            )
        })
    }
}

/// The member whose run this is, if that has not ended.
#[inline(never)]
fn runner(crowd: &mut RawCrowd, id: AgentId, number: u32) -> Option<&mut Member> {
    crowd
        .members
        .get_mut(id)
        .filter(|member| member.agent.action().is_some() && member.agent.executor().starts() == number)
}

fn apply(crowd: &mut RawCrowd, id: AgentId, number: u32, game: &mut dyn Game) -> Result<(), &'static str> {
    let action = runner(crowd, id, number)
        .and_then(|member| member.agent.action().cloned())
        .ok_or("that run has ended")?;
    let slot = id.index();
    let mates = if crowd.size_of_crew(&action) > 0 { crowd.crew_of(slot) } else { SmallVec::new() };
    let result = if !action.arguments.iter().all(|argument| crowd.has(*argument)) {
        Err("its object has been removed")
    } else if mates.iter().filter(|mate| crowd.members[**mate].agent.action() == Some(&action)).count()
        < crowd.size_of_crew(&action)
    {
        Err("one of its crew has gone")
    } else {
        write_effects(crowd, slot, &mates, &action, game).ok_or("it is not applicable by now")
    };
    let member = &mut crowd.members[slot];
    member.agent.report(result.is_ok().into());
    member.is_touched = true;
    if !mates.is_empty() {
        crowd.muster_crews();
    }
    result
}

/// Writes all the effects of a member's action, and the own effects of the rest of its crew. If one cannot act, none does.
fn write_effects(
    crowd: &mut RawCrowd,
    slot: usize,
    mates: &[usize],
    action: &RawInstance,
    game: &mut dyn Game,
) -> Option<()> {
    let RawCrowd { members, beliefs, level, .. } = crowd;
    let engine = &mut Engine::new(level.tables(), game, None).at(Time::Ignored);
    let mut writes = SmallVec::<[(usize, Write); 16]>::new();
    for actor in mates.iter().copied().filter(|mate| *mate != slot).chain([slot]) {
        beliefs.load(&members[actor].own);
        // The operator with which it began comes first, since that is the one for the time at which it did.
        let mut first = members[actor].agent.executor().ongoing_operator().map_or(0..0, |id| id.0..id.0 + 1);
        let mut rest = action.rows(&engine.operators.rows);
        let operator = next_applicable(engine, &mut first, beliefs.shared())
            .or_else(|| next_applicable(engine, &mut rest, beliefs.shared()))?;
        engine.writes(operator, beliefs.shared(), &mut |word, mask, bits| {
            let mask = if actor == slot { mask } else { mask & beliefs.own_mask()[word] };
            writes.push((actor, (word, mask, bits & mask)));
        });
    }
    for &(actor, (word, mask, bits)) in &writes {
        beliefs.write(Some(&mut members[actor].own), word, mask, bits);
    }
    Some(())
}

#[cfg(feature = "std")]
mod threads {
    use super::*;
    use crate::crowd::Workers;

    struct TypedWorkers<'a, D, F> {
        hooks_of: &'a F,
        on_each_thread: &'a dyn Fn(&(dyn Fn() + Sync)),
        domain: PhantomData<D>,
    }

    impl<D: AnsweredBy<H>, H, F: Fn(AgentId) -> H + Sync> Workers for TypedWorkers<'_, D, F> {
        fn broadcast(&self, work: &(dyn Fn(&mut dyn Games) + Sync)) {
            let hooks_of = self.hooks_of;
            (self.on_each_thread)(&|| work(&mut TypedGames::<D, _>(hooks_of, PhantomData)));
        }
    }

    impl<D: Domain> Crowd<D> {
        /// As [`tick`](Self::tick), with searches on several threads. It needs the feature `std`.
        ///
        /// `on_each_thread` is given some work. It calls that once on each thread that it can spare, and returns when all calls
        /// have. The play is the same as that of `tick`, on any number of threads, if the hooks' answers are.
        ///
        /// ```
        /// # bitplan::domain! { mod cook; var fed; verb eat { effect: fed; } goal dine { want: fed; } }
        /// # let mut crowd = bitplan::Crowd::new(&cook::DEFAULT);
        /// # for _ in 0..9 { crowd.spawn(bitplan::Agent::new()); }
        /// let two_threads = |work: &(dyn Fn() + Sync)| {
        ///     std::thread::scope(|scope| {
        ///         scope.spawn(work);
        ///         work();
        ///     });
        /// };
        /// assert_eq!(crowd.tick_parallel(core::time::Duration::ZERO, |_| (), two_threads).len(), 9);
        /// ```
        pub fn tick_parallel<H>(
            &mut self,
            frame_time: Duration,
            hooks_of: impl Fn(AgentId) -> H + Sync,
            on_each_thread: impl Fn(&(dyn Fn() + Sync)),
        ) -> &[Order<D>]
        where
            D: AnsweredBy<H>,
        {
            let workers = TypedWorkers::<D, _> {
                hooks_of: &hooks_of,
                on_each_thread: &on_each_thread,
                domain: PhantomData,
            };
            self.raw.tick(frame_time, &mut TypedGames::<D, _>(&hooks_of, PhantomData), &mut |crowd| {
                crowd.rehearse(&workers)
            });
            self.collect_orders()
        }
    }
}
