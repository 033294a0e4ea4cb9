//! The names by which `#[allow(..)]` silences a check.

/// A goal needs something that no verb, level or sensor provides. An error unless it is allowed.
pub const IMPOSSIBLE_GOAL: &str = "impossible_goal";
/// One level cannot reach a goal.
pub const UNREACHABLE_GOAL: &str = "unreachable_goal";
/// A verb can run in no level.
pub const UNUSABLE_VERB: &str = "unusable_verb";
/// Nothing reads a fact.
pub const UNREAD_FACT: &str = "unread_fact";
/// A method can never be chosen.
pub const UNUSABLE_METHOD: &str = "unusable_method";
/// No goal comes to a task.
pub const UNUSED_TASK: &str = "unused_task";
/// A method's utility has nothing to rank.
pub const UNUSED_UTILITY: &str = "unused_utility";

/// Every lint.
pub const ALL: [&str; 7] = [
    IMPOSSIBLE_GOAL,
    UNREACHABLE_GOAL,
    UNUSABLE_VERB,
    UNREAD_FACT,
    UNUSABLE_METHOD,
    UNUSED_TASK,
    UNUSED_UTILITY,
];

/// The lints that allowing one of rustc's also allows.
pub fn covered_by(rustc_lint: &str) -> &'static [&'static str] {
    match rustc_lint {
        "warnings" | "deprecated" => {
            &[UNREACHABLE_GOAL, UNUSABLE_VERB, UNREAD_FACT, UNUSABLE_METHOD, UNUSED_TASK, UNUSED_UTILITY]
        }
        "unused" | "dead_code" => &[UNUSABLE_VERB, UNREAD_FACT, UNUSABLE_METHOD, UNUSED_TASK, UNUSED_UTILITY],
        _ => &[],
    }
}
