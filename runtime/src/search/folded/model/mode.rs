//! Finds the flag that says how the first mover travels, and the steps that switch it.

use super::{Model, Recipe, Role};
use crate::search::folded::{Map, NONE};

impl Model {
    /// The mode is the flag that guards the most moves, of those that some step does nothing but switch.
    pub(super) fn find_mode(&mut self, map: &mut Map) {
        let stocks = |key: usize| [key, key ^ 1].map(|key| self.stock_of[key]);
        let guarded = |key: usize| -> u32 {
            stocks(key)
                .iter()
                .filter_map(|stock| self.stocks.get(*stock as usize))
                .map(|stock| stock.guarded_moves)
                .sum()
        };
        let switched = self.recipes.iter().filter_map(|recipe| self.switched_by(map, recipe));
        let Some(flag) =
            switched.max_by_key(|flag| guarded(flag.key())).filter(|flag| guarded(flag.key()) > 0)
        else {
            return;
        };
        let [set, clear] = stocks(flag.key());
        map.mode = flag.literal;
        for index in 0..self.recipes.len() {
            let recipe = self.recipes[index];
            if let (Role::Step(operator), true) = (recipe.role, self.switched_by(map, &recipe) == Some(flag))
            {
                map.add_switch(operator, recipe.places.of(&self.places).first().copied().unwrap_or(NONE));
            }
            let need = recipe.needs.of(&self.needs).iter().find(|need| [set, clear].contains(&need.stock));
            self.recipes[index].mode = need.map(|need| need.stock == set);
        }
        for stock in [set, clear].into_iter().filter(|stock| *stock != NONE) {
            self.stocks[stock as usize].is_restored = true;
        }
    }

    /// The flag that a step turns over, if that is all it does and it needs no other mover.
    fn switched_by(&self, map: &Map, recipe: &Recipe) -> Option<super::Term> {
        let (Role::Step(operator), [change]) = (recipe.role, recipe.changes.of(&self.changes)) else {
            return None;
        };
        let is_own = recipe.places.of(&self.places).iter().all(|place| map.mover_of(*place) == 0);
        (change.variable.is_flag() && is_own && !map.is_move(operator)).then_some(change.variable)
    }
}
