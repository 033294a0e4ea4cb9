//! What a player would notice.

use super::rules::town::{self, Action, DAY, Domain, Shop, WORST};
use bitplan::{AgentId, Crowd, Run};
use std::collections::BTreeMap;
use std::fmt;

#[derive(Debug, Default)]
pub struct Account {
    stories: Vec<String>,
    /// How often each verb was done.
    pub deeds: BTreeMap<String, u32>,
    pub shifts: u32,
    pub shifts_on_time: u32,
    /// Walks to a shop that is shut on arrival, or half an hour later, by somebody who means to buy there.
    pub wasted_walks: u32,
    /// The most minutes in which somebody had a need at its worst, could have eased it, and was not on the way to.
    pub longest_neglect: u32,
    neglect: BTreeMap<AgentId, u32>,
}

fn is_open(crowd: &Crowd<Domain>, shop: Shop, minute: i32) -> bool {
    (crowd.get_shared(town::opens(shop))..crowd.get_shared(town::shuts(shop))).contains(&(minute % DAY))
}

impl Account {
    pub fn tell(&mut self, time: i32, story: String) {
        self.stories.push(format!(
            "Day {}, {:02}:{:02}  {story}",
            time / DAY + 1,
            time % DAY / 60,
            time % 60
        ));
    }

    pub fn note_start(&mut self, crowd: &Crowd<Domain>, run: Run<Domain>, minutes: i32) {
        let arrival = crowd.get_shared(town::minute()) + minutes;
        if let (Action::Go { .. }, Some(Action::Buy { shop })) =
            (run.action, crowd.agent(run.agent).upcoming().next())
        {
            self.wasted_walks +=
                u32::from(!is_open(crowd, shop, arrival) && !is_open(crowd, shop, arrival + 30));
        }
    }

    pub fn note_end(&mut self, crowd: &Crowd<Domain>, run: Run<Domain>) {
        *self.deeds.entry(run.action.verb().to_string()).or_default() += 1;
        if run.action == Action::Report {
            let lateness =
                (crowd.get_shared(town::minute()) - crowd.get(run.agent, town::due())).rem_euclid(DAY);
            self.shifts_on_time += u32::from(lateness == 0 || lateness > DAY / 2);
        }
    }

    pub fn note_minute(&mut self, crowd: &Crowd<Domain>) {
        let minute = crowd.get_shared(town::minute());
        let is_worst = |id, need| crowd.get(id, need) == WORST;
        let lonely = crowd.ids().filter(|id| is_worst(*id, town::loneliness())).count();
        for id in crowd.ids() {
            let is_expected = crowd.get(id, town::is_expected());
            let works = crowd.get(id, town::role()) != town::Role::Traveller;
            self.shifts += u32::from(works && is_expected && minute == crowd.get(id, town::due()));
            let sells = |shop: Shop| {
                is_open(crowd, shop, minute + 30)
                    && crowd.get_shared(town::stock(shop)) > 0
                    && crowd.get_shared(town::price(shop)) <= crowd.get(id, town::coins())
            };
            let can_eat = crowd.get(id, town::meals()) > 0
                || [Shop::Bakery, Shop::Market, Shop::Tavern].into_iter().any(sells);
            let pursues = |goal| crowd.agent(id).goal().is_some_and(|aim| aim.is(goal));
            let is_neglected = is_worst(id, town::hunger()) && can_eat && !pursues(town::Goal::Dine)
                || is_worst(id, town::tiredness()) && !is_expected && !pursues(town::Goal::Rest)
                || is_worst(id, town::loneliness()) && lonely > 1 && crowd.run(id).is_none();
            let minutes = self.neglect.entry(id).or_default();
            *minutes = if is_neglected { *minutes + 1 } else { 0 };
            self.longest_neglect = self.longest_neglect.max(*minutes);
        }
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for story in &self.stories {
            writeln!(f, "{story}")?;
        }
        writeln!(f)?;
        for (verb, count) in &self.deeds {
            writeln!(f, "{count:>6} × {verb}")?;
        }
        writeln!(f, "\n{} of {} shifts began on time.", self.shifts_on_time, self.shifts)?;
        writeln!(f, "{} walks led to a shop that was shut.", self.wasted_walks)?;
        write!(f, "A need was left at its worst for {} minutes at most.", self.longest_neglect)
    }
}
