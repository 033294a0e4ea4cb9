//! Plays a scenario, and watches how long its characters wait. Budgets count work, so these figures are the same on any machine.

use crate::scenario::{Goal, Scenario};
use bitplan::{Activity, AgentId, Error, Planner};

/// The first frames, in which all plan at once.
pub const OPENING: usize = 200;

/// A delay counts ticks: it is 1 if the first tick after an incident answers it. One that is never answered counts to the end.
#[derive(Clone, Copy, Debug, Default)]
pub struct Waits {
    /// Frames of characters: in all, standing for want of a plan, in line for a place, and with nothing that they can do.
    pub lived: usize,
    pub stood: usize,
    pub queued: usize,
    pub idled: usize,
    pub longest_stand: usize,
    /// The longest delay until an action for the urgent goal runs.
    pub alarm: usize,
    /// The longest delays until the object of a rush job can be planned with, and until a character has a plan for that job.
    pub object: usize,
    pub rush: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Figures {
    pub whole: Waits,
    pub after_opening: Waits,
}

struct Meter<S: Scenario> {
    figures: Figures,
    frame: usize,
    planner: Planner,
    /// For how many frames each character has stood.
    stands: Vec<usize>,
    /// What has yet to be answered, each with the frame in which it came up.
    alarms: Vec<(AgentId, usize)>,
    objects: Vec<(Goal<S>, usize)>,
    rushes: Vec<(Goal<S>, usize)>,
}

pub fn watch<S: Scenario>(scenario: &mut S, frames: usize) -> Result<Figures, Error> {
    let mut meter = Meter::<S> {
        figures: Figures::default(),
        frame: 0,
        planner: Planner::new(),
        stands: vec![0; scenario.crowd().ids().count()],
        alarms: Vec::new(),
        objects: Vec::new(),
        rushes: Vec::new(),
    };
    for frame in 0..frames {
        meter.frame = frame;
        let incidents = scenario.sense()?;
        meter.alarms.extend(incidents.alarms.iter().map(|id| (*id, frame)));
        meter.objects.extend(incidents.rush.map(|job| (job, frame)));
        meter.rushes.extend(incidents.rush.map(|job| (job, frame)));
        meter.try_objects(scenario);
        let orders = scenario.think(1);
        meter.note_activities(scenario);
        meter.note_answers(scenario);
        scenario.act(&orders)?;
    }
    Ok(meter.figures)
}

impl Figures {
    /// Counts something that began in the frame `since`.
    fn note(&mut self, since: usize, count: impl Fn(&mut Waits)) {
        count(&mut self.whole);
        if since >= OPENING {
            count(&mut self.after_opening);
        }
    }
}

impl<S: Scenario> Meter<S> {
    /// Searches from the states that the coming tick will see.
    fn try_objects(&mut self, scenario: &S) {
        self.objects.retain(|&(job, since)| {
            self.figures.note(since, |waits| waits.object = waits.object.max(self.frame + 1 - since));
            !scenario.crowd().ids().any(|id| scenario.has_plan(&mut self.planner, id, job))
        });
    }

    fn note_activities(&mut self, scenario: &S) {
        let crowd = scenario.crowd();
        for (id, stand) in crowd.ids().zip(&mut self.stands) {
            let activity = crowd.agent(id).activity();
            let is_standing = activity == Activity::Searching && crowd.run(id).is_none();
            *stand = if is_standing { *stand + 1 } else { 0 };
            self.figures.note(self.frame, |waits| {
                waits.lived += 1;
                waits.stood += usize::from(is_standing);
                waits.queued += usize::from(activity == Activity::Waiting);
                waits.idled += usize::from(matches!(activity, Activity::Idle | Activity::Stuck));
                waits.longest_stand = waits.longest_stand.max(*stand);
            });
        }
    }

    fn note_answers(&mut self, scenario: &S) {
        let crowd = scenario.crowd();
        let acts_on = |id: AgentId, goal: Goal<S>| {
            let agent = crowd.agent(id);
            agent.goal().and_then(|aim| aim.declared()) == Some(goal)
                && agent.activity() == Activity::Acting
                && agent.action().is_some()
        };
        self.alarms.retain(|&(id, since)| {
            self.figures.note(since, |waits| waits.alarm = waits.alarm.max(self.frame + 1 - since));
            !acts_on(id, S::URGENT)
        });
        self.rushes.retain(|&(job, since)| {
            self.figures.note(since, |waits| waits.rush = waits.rush.max(self.frame + 1 - since));
            !crowd.ids().any(|id| acts_on(id, job))
        });
    }
}
