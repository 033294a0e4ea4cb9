//! The frames of the game: time passes, needs grow, and people act.

use super::account::Account;
use super::map::Walks;
use super::rules::town::{self, Action, DAY, Domain, Load, Place, Role, Seat, Shop, WORST};
use super::rules::{TRADES, TRAVELLERS, Trade};
use bitplan::{Agent, AgentId, Crowd, Error, Order, Run};
use std::collections::BTreeMap;
use std::time::Duration;

pub const FRAME_TIME: Duration = Duration::from_millis(250);
const FRAMES_PER_MINUTE: i32 = 4;
const DAWN: i32 = 4 * 60;
const HOMES: [Place; 3] = [Place::Hill, Place::Lane, Place::Row];
/// People know of their shift this long before it.
const NOTICE: i32 = 3 * 60;

pub struct Person {
    pub name: String,
    /// The frame in which the running action ends.
    busy_until: i32,
}

pub struct Game {
    pub crowd: Crowd<Domain>,
    pub walks: Walks,
    pub people: BTreeMap<AgentId, Person>,
    pub account: Account,
    thief: Option<AgentId>,
    frame: i32,
}

impl Game {
    pub fn new() -> Result<Self, Error> {
        let mut crowd = Crowd::new(&town::DEFAULT);
        for home in [Place::Inn, Place::Hill, Place::Lane, Place::Row] {
            crowd.set_places(home, 24);
        }
        crowd.set_places(Seat::Settle, 6);
        crowd.set_places(Seat::Bench, 10);
        let (walks, people, account) = Default::default();
        let mut game = Self { crowd, walks, people, account, thief: None, frame: 0 };
        for trade in &TRADES {
            for number in 1..=trade.people {
                let is_thief = trade.role == Role::Thief;
                let home = if is_thief { Place::Den } else { HOMES[game.people.len() % HOMES.len()] };
                let id = game.add(trade, number, home, home)?;
                game.thief = game.thief.or(is_thief.then_some(id));
            }
        }
        Ok(game)
    }

    fn add(&mut self, trade: &Trade, number: usize, at: Place, home: Place) -> Result<AgentId, Error> {
        let id = self.crowd.spawn(Agent::new());
        let (crowd, quirk) = (&mut self.crowd, self.people.len() as i32);
        crowd.set(id, town::role(), trade.role)?;
        crowd.set(id, town::at(), at)?;
        crowd.set(id, town::home(), home)?;
        crowd.set(id, town::post(), trade.post)?;
        crowd.set(id, town::due(), trade.hours[0] * 60)?;
        crowd.set(id, town::free_at(), trade.hours[1] * 60)?;
        crowd.set(id, town::hunger(), quirk * 7 % 40)?;
        crowd.set(id, town::loneliness(), quirk * 11 % 40)?;
        crowd.set(id, town::coins(), 20)?;
        crowd.set(id, town::meals(), 1)?;
        let name = format!("{} {number}", trade.name);
        self.people.insert(id, Person { name, busy_until: 0 });
        Ok(id)
    }

    /// The minutes since the first midnight.
    pub fn time(&self) -> i32 {
        DAWN + self.frame / FRAMES_PER_MINUTE
    }

    pub fn play_frame(&mut self) -> Result<(), Error> {
        if self.frame % FRAMES_PER_MINUTE == 0 {
            self.pass_minute()?;
        }
        for id in Vec::from_iter(self.crowd.ids()) {
            if let Some(run) = self.crowd.run(id).filter(|_| self.people[&id].busy_until <= self.frame) {
                self.finish(run)?;
            }
        }
        for order in self.crowd.tick(FRAME_TIME, |_| &self.walks).to_vec() {
            let Order::Start(run) = order else { continue };
            let minutes =
                self.crowd.state(run.agent).time_of(run.action, &mut &self.walks).unwrap_or(0) as i32;
            self.account.note_start(&self.crowd, run, minutes);
            if let Some(person) = self.people.get_mut(&run.agent) {
                person.busy_until = self.frame + minutes * FRAMES_PER_MINUTE;
            }
        }
        self.frame += 1;
        Ok(())
    }

    fn finish(&mut self, run: Run<Domain>) -> Result<(), Error> {
        // If the action no longer fits, the crowd takes that as its failure.
        if self.crowd.apply(run, &mut &self.walks).is_err() {
            return Ok(());
        }
        self.account.note_end(&self.crowd, run);
        let (time, here) = (self.time(), self.crowd.get(run.agent, town::at()));
        match run.action {
            Action::Carry { load } => self.crowd.remove(load)?,
            Action::Rob { shop } => {
                self.account.tell(time, format!("The thief robs the {shop}, and is seen."));
                self.crowd.set_shared(town::last_seen(), Some(here))?;
            }
            Action::Search => self.follow_trail(run.agent, here)?,
            _ => {}
        }
        Ok(())
    }

    /// A guard finds the thief, or hears where he has gone.
    fn follow_trail(&mut self, guard: AgentId, here: Place) -> Result<(), Error> {
        let Some(thief) = self.thief else { return Ok(()) };
        let (there, name) = (self.crowd.get(thief, town::at()), &self.people[&guard].name);
        if there == here {
            self.account.tell(self.time(), format!("{name} finds the thief at the {here}, and fines him."));
            self.crowd.set(thief, town::coins(), self.crowd.get(thief, town::coins()) * 3 / 4)
        } else {
            self.account.tell(self.time(), format!("{name} searches the {here}, and hears of the {there}."));
            self.crowd.set_shared(town::last_seen(), Some(there))
        }
    }

    fn pass_minute(&mut self) -> Result<(), Error> {
        let minute = self.time() % DAY;
        self.crowd.set_shared(town::minute(), minute)?;
        if minute == DAWN {
            for (shop, stock) in [(Shop::Bakery, 90), (Shop::Market, 90), (Shop::Tavern, 60)] {
                self.crowd.set_shared(town::stock(shop), stock)?;
            }
        }
        if minute == 11 * 60 {
            for number in 1..=TRAVELLERS.people {
                self.add(&TRAVELLERS, number, Place::Gate, Place::Inn)?;
            }
            self.account.tell(self.time(), "A coach brings travellers, and a barge brings loads.".into());
            while self.crowd.add::<Load>().is_ok() {}
        }
        for id in Vec::from_iter(self.crowd.ids()) {
            self.live(id, minute)?;
        }
        self.account.note_minute(&self.crowd);
        Ok(())
    }

    fn live(&mut self, id: AgentId, minute: i32) -> Result<(), Error> {
        let (time, crowd) = (self.time(), &mut self.crowd);
        let is_asleep = crowd.run(id).is_some_and(|run| run.action == Action::Sleep);
        for (need, period) in [(town::hunger(), 10), (town::tiredness(), 12), (town::loneliness(), 15)] {
            if !is_asleep && (minute + id.index() as i32) % period == 0 {
                crowd.set(id, need, WORST.min(crowd.get(id, need) + 1))?;
            }
        }
        if minute == 16 * 60 {
            crowd.set(id, town::thirsty(), true)?;
            crowd.set(id, town::has_stolen(), false)?;
        }
        let (due, free_at) = (crowd.get(id, town::due()), crowd.get(id, town::free_at()));
        if minute == free_at {
            crowd.set(id, town::on_duty(), false)?;
        }
        let until = |time: i32| (time - minute).rem_euclid(DAY);
        crowd.set(
            id,
            town::is_expected(),
            due != free_at && (until(due) <= NOTICE || (1..until(due)).contains(&until(free_at))),
        )?;
        if crowd.get(id, town::role()) == Role::Traveller
            && crowd.get(id, town::is_expected())
            && crowd.get(id, town::at()) == Place::Gate
        {
            crowd.despawn(id);
            if let Some(person) = self.people.remove(&id) {
                self.account.tell(time, format!("{} leaves.", person.name));
            }
        }
        Ok(())
    }
}
