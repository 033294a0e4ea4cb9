//! Sets a search up: where it starts, and what it may not use.

use crate::agent::inquiry::{Inquiry, Question};
use crate::agent::{Context, RawAgent, RawAim, refill};
use crate::effort;
use crate::search::Search;
use bitplan_tables::OperatorId;

impl RawAgent {
    pub(super) fn begin(&mut self, context: &mut Context<'_>, goal: &RawAim, question: Question) {
        let is_scripted = context.scratch.target.script.is_some();
        let is_current = self.goals.is_current(goal);
        self.pose_problem(context, question, is_current && !is_scripted);
        let Context { engine, scratch, inquiry, searcher, schema, mandate, state, .. } = context;
        engine.effort += effort::thought::SEARCH + effort::thought::SEARCH_PER_WORD * state.len() as u64;
        self.decision.has_search = true;
        self.decision.is_seeking |= question != Question::Cheaper;
        // Near the end of the allowance, a search that ran ahead of its turn might have paused in its turn.
        let is_known = inquiry.is_rehearsed
            && inquiry.goal.as_ref() == Some(goal)
            && inquiry.next == inquiry.problem
            && inquiry.result().is_some()
            && inquiry.work + 2 < mandate.allowance;
        if is_known {
            mandate.allowance -= inquiry.work;
            mandate.rehearsed += inquiry.work;
            inquiry.is_rehearsed = false;
        } else {
            core::mem::swap(&mut inquiry.problem, &mut inquiry.next);
            inquiry.goal = Some(goal.clone());
            inquiry.limit = self.rules().search_limit;
            inquiry.target.clone_from(&scratch.target);
            inquiry.target.kept.clone_from(&inquiry.problem.kept);
            inquiry.target.gate.copy_from(&inquiry.problem.gate);
            inquiry.restart(schema);
            let mut settings = (schema.link)(context.settings);
            if self.rules().search.is_some() {
                settings.optimizer = self.rules().optimizer;
            }
            settings.improves &= question != Question::Blocker;
            settings.search = match self.rules().search.unwrap_or(settings.search) {
                // Any plan shows that there is one.
                _ if question == Question::Blocker => Search::Fast,
                search if is_scripted && search == Search::Anytime => Search::Fast,
                search => search,
            };
            searcher.start(&inquiry.problem.start, settings).clone_from(&inquiry.target);
        }
        if let Some(scripts) = context.scripts() {
            (scripts.prime)(self, context, goal, question != Question::Blocker);
        }
    }

    /// Works out where the next search starts, and what it may not use.
    pub(in crate::agent) fn pose_problem(
        &mut self,
        context: &mut Context<'_>,
        question: Question,
        may_follow_action: bool,
    ) {
        let Context { engine, scratch, inquiry, society, state, .. } = context;
        let Inquiry { next, attempt, real, follows_action, kept, set_aside, .. } = &mut **inquiry;
        let rows = engine.operators.rows;
        next.question = question;
        next.is_doubted = false;
        next.restrictions.clear();
        next.kept.clear();
        next.gate.clear();
        next.restrictions.forbidden.extend(self.rules().forbidden.ones().map(|verb| rows.of(verb as u32)));
        refill(real, state);
        refill(&mut next.start, state);
        if question == Question::Blocker {
            *follows_action = false;
            next.wants_evidence = true;
            return;
        }
        *follows_action = may_follow_action
            && self.executor.is_past_its_start(engine, state, &mut scratch.spare_mask)
            && self.executor.project(engine, state, &mut next.start);
        refill(kept, &scratch.kept);
        if attempt.is_guarded {
            refill(&mut next.kept, kept);
        }
        refill(set_aside, &attempt.closed);
        if let Some(rules) = context.schema.keeping {
            kept.iter().for_each(|row| (rules.list_undoers)(engine, *row, set_aside));
        }
        next.restrictions.closed.extend(&*set_aside);
        for operators in self.banned_operators(&rows) {
            next.restrictions.closed.extend(operators.map(OperatorId));
        }
        if let Some(society) = society {
            society.prepare(engine, state, attempt, &scratch.target, &mut next.start, &mut next.restrictions);
        }
        next.wants_evidence = question == Question::Plan && !attempt.is_hopeful && !*follows_action;
        next.is_doubted = next.wants_evidence && attempt.stance.arrival == u64::MAX;
        if let Some(rules) = context.schema.teamwork {
            (rules.restrict)(self, context);
        }
        context.inquiry.next.restrictions.sort();
    }
}
