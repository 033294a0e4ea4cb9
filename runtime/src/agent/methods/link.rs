//! The way into the code for goals with `do:`. Only a domain that has one names it, so other games do not link it.

use crate::agent::{Context, Fault, RawAgent, RawAim};
use crate::engine::Engine;
use crate::search::Searcher;
use alloc::vec::Vec;
use bitplan_tables::{NodeId, Tables};

/// The methods of the same names in `pursuit`, `snapshot` and the searcher.
#[allow(clippy::type_complexity, reason = "these are the signatures of those methods")]
pub(crate) struct Scripts {
    pub prime: fn(&mut RawAgent, &mut Context<'_>, &RawAim, bool),
    pub fit_script: fn(&mut RawAgent, &mut Context<'_>, &RawAim) -> Option<bool>,
    pub take_script: fn(&mut RawAgent, &mut Context<'_>, &RawAim, bool),
    pub check_script: fn(&mut RawAgent, &mut Context<'_>, bool) -> Result<(), Fault>,
    pub end_script: fn(&mut RawAgent, &mut Context<'_>),
    pub leave_lapsed_method: fn(&mut RawAgent, &mut Engine<'_>, &[u64]) -> Option<NodeId>,
    pub mark_script_reads: fn(&mut RawAgent, &mut Engine<'_>, &mut [u64]) -> bool,
    pub pass_scripted_action: fn(&mut RawAgent),
    pub suspend_script: fn(&mut RawAgent, &RawAim),
    pub forget_passed_scripts: fn(&mut RawAgent, &mut Context<'_>),
    pub reasons: fn(&Searcher, &mut Engine<'_>, &mut Vec<u64>) -> bool,
    pub forget_suspended: fn(&mut RawAgent, &dyn Fn(&RawAim) -> bool),
    pub relocate_methods: fn(&mut RawAgent, Tables<'_>, Tables<'_>),
}

impl Scripts {
    pub const LINKED: Self = Self {
        prime: RawAgent::prime,
        fit_script: RawAgent::fit_script,
        take_script: RawAgent::take_script,
        check_script: RawAgent::check_script,
        end_script: RawAgent::end_script,
        leave_lapsed_method: RawAgent::leave_lapsed_method,
        mark_script_reads: RawAgent::mark_script_reads,
        pass_scripted_action: RawAgent::pass_scripted_action,
        suspend_script: RawAgent::suspend_script,
        forget_passed_scripts: RawAgent::forget_passed_scripts,
        reasons: Searcher::reasons,
        forget_suspended: RawAgent::forget_suspended,
        relocate_methods: RawAgent::relocate_methods,
    };
}

impl RawAgent {
    /// That code, once it has taken up a goal with `do:`.
    #[inline]
    pub(in crate::agent) fn scripts(&self) -> Option<&'static Scripts> {
        self.extras.get()?.scripts
    }
}

impl Context<'_> {
    /// That code, if the goal in hand has a `do:`.
    #[inline]
    pub(in crate::agent) fn scripts(&self) -> Option<&'static Scripts> {
        self.scratch.target.script.and(self.schema.scripts)
    }
}
