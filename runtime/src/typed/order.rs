//! From a typed plan to its partial order.

use crate::PartialOrder;
use crate::engine::Engine;
use crate::{AnsweredBy, Domain, Error, ErrorKind, Objective, Plan, State};
use alloc::format;

impl<D: Domain> Plan<'_, D> {
    /// Works out which steps must precede which, when the plan is carried out from `state` for `goal`.
    ///
    /// If the plan stops short of the goal, every allowed order ends in the state that the plan ends in.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::NotApplicable`] if the plan cannot be carried out from `state`.
    pub fn partial_order<H: ?Sized>(
        &self,
        state: &State<D>,
        goal: impl Objective<D>,
        hooks: &mut H,
    ) -> Result<PartialOrder, Error>
    where
        D: AnsweredBy<H>,
    {
        let mut order = PartialOrder::new();
        order.update(self, state, goal, hooks).map(|()| order)
    }
}

impl PartialOrder {
    /// As [`Plan::partial_order`], in place. It allocates nothing once it has ordered a plan as large.
    ///
    /// # Errors
    ///
    /// Those of `partial_order`. The order is then empty.
    pub fn update<D: AnsweredBy<H>, H: ?Sized>(
        &mut self,
        plan: &Plan<'_, D>,
        state: &State<D>,
        goal: impl Objective<D>,
        hooks: &mut H,
    ) -> Result<(), Error> {
        let refuse = |message| Error::new(ErrorKind::NotApplicable, message);
        if plan.level != state.level {
            *self = Self::new();
            return Err(refuse("the plan and the state belong to different levels".into()));
        }
        let (tables, mut target) = (state.level.tables(), core::mem::take(&mut self.target));
        goal.wanted().aim(tables, &state.generations, &mut target);
        let game = &mut state.game(hooks);
        let result =
            self.analyze(&mut Engine::new(tables, game, None), &state.words, &plan.operators, &target);
        self.target = target;
        result.map_err(|step| {
            let action = plan.iter().skip(step).map(|action| state.level.display(action)).next();
            let action = action.map(|action| format!(", `{action}`,")).unwrap_or_default();
            refuse(format!("step {}{action} is not applicable when the plan starts in this state", step + 1))
        })
    }
}
