//! Which goals the compiler has solved, for `bitplan check`.

use crate::output::counted;
use bitplan::__private::tables::{PlanList, Tables};

/// A line for each goal that can hold in the level.
pub fn report(tables: Tables<'_>) -> String {
    let rows = tables.goals().rows;
    let mut text = String::new();
    for (goal, name) in (0..).zip(tables.names().goals.iter()).filter(|(goal, _)| !rows.of(*goal).is_empty())
    {
        let lists: Vec<_> = rows.of(goal).filter_map(|row| tables.solutions().list(row)).collect();
        let is_whole = lists.len() == rows.of(goal).len() && lists.iter().all(|list| list.bound().is_none());
        let bytes = counted(lists.iter().map(PlanList::bytes).sum(), "byte");
        text += &match (is_whole, lists.is_empty()) {
            (true, _) => format!("  goal {name}: solved, in {bytes}\n"),
            (false, false) => format!("  goal {name}: solved in part, in {bytes}\n"),
            (false, true) => format!("  goal {name}: left to the search\n"),
        };
    }
    text
}
