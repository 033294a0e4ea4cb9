//! Describes the game to the page, in JSON.

use crate::actions::destination;
use crate::floor::SIZE;
use crate::game::{Game, Member};
use crate::geometry::Spot;
use crate::npc::{Character, SEARCH_LIMIT};
use crate::rules::arena::{self, Action, Domain, Goal, Item, State};
use crate::world::{Toggle, World};
use bitplan::explain::Diagnosis;
use bitplan::tree::EventKind;
use bitplan::{Aim, Crowd};
use serde_json::{Value, json};

impl Game {
    /// What never changes in the level.
    pub fn map(&self) -> Value {
        let site = &self.world.site;
        let rooms = site.areas.iter().zip(&site.floor.rooms);
        let rooms =
            rooms.map(|(area, room)| json!({ "name": site.name(*area), "low": room.low, "high": room.high }));
        let doors = site.layout.doors.iter().zip(&site.doors).zip(&site.floor.doors).map(|((door, id), spot)| {
            let ends = door.areas.map(|area| site.floor.rooms[area].clamp(*spot));
            json!({ "name": site.name(*id), "areas": door.areas, "ends": ends, "hasKeycard": door.keycard.is_some() })
        });
        let things = site.things.iter().filter(|thing| thing.kind != "doorstep").map(|thing| {
            json!({ "name": site.name(thing.place), "kind": thing.kind, "area": thing.area, "spot": thing.spot })
        });
        json!({
            "size": SIZE,
            "rooms": Value::from_iter(rooms),
            "doors": Value::from_iter(doors),
            "things": Value::from_iter(things),
            "actions": site.level.operator_count(),
            "tableBytes": site.level.table_bytes(),
        })
    }

    /// The present moment, with the mind of the NPC at `chosen`.
    pub fn frame(&mut self, chosen: usize) -> Value {
        let World { locks, lights, player, .. } = &self.world;
        let states = |toggles: &[Toggle]| Value::from_iter(toggles.iter().map(|toggle| toggle.is_on));
        let crowd = &self.crowd;
        json!({
            "locked": states(locks),
            "lit": states(lights),
            "player": { "spot": player.spot, "area": player.area, "roams": player.roams },
            "searches": crowd.ids().map(|id| u64::from(crowd.agent(id).searches())).sum::<u64>(),
            "npcs": Value::from_iter(self.members.iter().map(|member| figure(crowd, &member.character))),
            "mind": self.members.get_mut(chosen).map(|member| mind(&self.world, crowd, member)),
        })
    }
}

/// The goal that it pursues, or has no plan for.
fn goal<'a>(crowd: &'a Crowd<Domain>, character: &'a Character) -> Option<&'a Aim<Domain>> {
    character.record.blocked.as_ref().or(crowd.agent(character.id).goal())
}

fn mood(crowd: &Crowd<Domain>, character: &Character) -> &'static str {
    match goal(crowd, character).map(Aim::declared) {
        _ if character.record.blocked.is_some() => "stuck",
        Some(Some(Goal::WoundPlayer)) => "attack",
        Some(Some(Goal::Heal)) => "heal",
        Some(_) => "retreat",
        None => "rest",
    }
}

fn figure(crowd: &Crowd<Domain>, character: &Character) -> Value {
    let is_shooting = matches!(crowd.agent(character.id).action(), Some(Action::Shoot { .. }));
    json!({ "spot": character.spot, "area": character.area, "mood": mood(crowd, character), "shoots": is_shooting })
}

fn mind(world: &World, crowd: &Crowd<Domain>, member: &mut Member) -> Value {
    let agent = crowd.agent(member.character.id);
    let state = crowd.state(member.character.id);
    let why = explain(&mut member.character, &state);
    let (character, level) = (&member.character, &world.site.level);
    let ahead = || agent.action().into_iter().chain(agent.upcoming());
    let text = |action| level.display(action).to_string();
    let held = level.objects::<Item>().filter(|item| state.get(arena::holds(*item)));
    json!({
        "goal": goal(crowd, character).map_or_else(|| "Catch a breath".into(), |goal| title(world, character, goal)),
        "why": why,
        "done": Value::from_iter(character.record.done.iter().copied().map(text)),
        "ahead": Value::from_iter(ahead().map(text)),
        "route": route(world, character, ahead()),
        "holding": Value::from_iter(held.map(|item| world.site.name(item))),
        "hurt": state.get(arena::hurt()),
        "searches": character.record.searches,
        "tree": tree(member),
    })
}

fn title(world: &World, character: &Character, goal: &Aim<Domain>) -> String {
    match goal.declared() {
        Some(Goal::WoundPlayer) => "Wound the player".into(),
        Some(Goal::TakeCover) => "Take cover".into(),
        Some(Goal::Heal) => "Heal".into(),
        _ => format!("Fall back to {}", world.site.name(world.site.areas[character.post])),
    }
}

/// Why it has no plan. An explanation takes searches of its own, so it is kept until something changes.
fn explain(character: &mut Character, state: &State) -> Option<String> {
    let goal = character.record.blocked.as_ref()?;
    let ask = || match state.diagnose(goal, &mut (), SEARCH_LIMIT) {
        Diagnosis::HasPlan => "Its last search found no plan, but there is one now.".into(),
        diagnosis => diagnosis.to_string(),
    };
    Some(character.record.explanation.get_or_insert_with(ask).clone())
}

/// The line along which the actions will take it.
fn route(world: &World, character: &Character, actions: impl Iterator<Item = Action>) -> Vec<Spot> {
    let floor = &world.site.floor;
    let mut route = vec![character.spot];
    let is_entering = floor.area_at(character.spot).is_none();
    for action in actions {
        let Some(spot) = destination(world, character, action) else { continue };
        match action {
            Action::Enter { room, .. } => route.push(floor.doorstep(world.site.area_index(room), spot)),
            _ if is_entering && route.len() == 1 => {
                route.extend([floor.doorstep(character.area, route[0]), spot])
            }
            _ => route.push(spot),
        }
    }
    route
}

fn tree(member: &Member) -> Value {
    Value::from_iter(member.tree.outline().map(|node| {
        let status = match member.events[node.id] {
            _ if node.is_running => "running",
            Some(EventKind::Succeeded) => "succeeded",
            Some(EventKind::Failed) => "failed",
            Some(EventKind::Halted) => "halted",
            _ => "idle",
        };
        json!({ "label": node.label, "depth": node.depth, "status": status })
    }))
}
