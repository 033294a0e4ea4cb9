//! The trooper as a recursive decomposition in plain Rust, with the same full backtracking and no allocation.

use crate::trooper::trooper::Action::{self, *};
use crate::trooper::trooper::Foe;
use Step::*;

pub const FOES: [Foe; 3] = [Foe::Scout, Foe::Gunner, Foe::Sniper];

#[derive(Clone, Copy, Debug, Default)]
pub struct World {
    pub seen: [bool; 3],
    pub near: [bool; 3],
    pub grenade_near: bool,
    pub wounded: bool,
    pub has_medkit: bool,
    pub medic_near: bool,
    pub cover_near: bool,
    pub covered: bool,
    pub has_smoke: bool,
    pub has_grenade: bool,
    pub has_knife: bool,
    pub crate_near: bool,
    pub heard_noise: bool,
    pub has_radio: bool,
    pub dark: bool,
    pub has_torch: bool,
    pub loaded: bool,
    pub clips: u8,
    pub noticed: bool,
}

#[derive(Clone, Copy)]
enum Step {
    Do(Action),
    Act,
    EscapeBlast,
    Recover,
    GetMedic,
    Hide,
    Engage(Foe),
    CloseIn(Foe),
    Shoot(Foe),
    Arm,
    See,
    Report,
}

/// Steps, and what is left after them.
struct Agenda<'a>(&'a [Step], Option<&'a Agenda<'a>>);

pub fn plan(world: World, plan: &mut Vec<Action>) -> bool {
    plan.clear();
    decompose(&Agenda(&[Act], None), &world, plan)
}

fn decompose(agenda: &Agenda<'_>, w: &World, plan: &mut Vec<Action>) -> bool {
    let Some((step, later)) = agenda.0.split_first() else {
        return agenda.1.is_none_or(|outer| decompose(outer, w, plan));
    };
    let rest = &Agenda(later, agenda.1);
    let mut by = |steps: &[Step]| decompose(&Agenda(steps, Some(rest)), w, plan);
    match *step {
        Act => {
            let seen = || FOES.into_iter().filter(|foe| w.seen[*foe as usize]);
            w.grenade_near && by(&[EscapeBlast, Recover])
                || seen().any(|foe| by(&[Recover, Engage(foe), Report]))
                || seen().any(|_| by(&[Do(Retreat), Report]))
                || w.heard_noise && by(&[See, Do(LookAround), Report])
                || by(&[Recover, Arm, Do(WalkBack)])
                || by(&[])
        }
        EscapeBlast => !w.wounded && by(&[Do(KickBack)]) || by(&[Do(Dive), Hide]),
        Recover => {
            !w.wounded && by(&[])
                || w.has_medkit && by(&[Hide, Do(Bandage)])
                || by(&[GetMedic, Do(BeTreated)])
        }
        GetMedic => w.medic_near && by(&[]) || by(&[Hide, Do(CallMedic)]),
        Hide => {
            w.covered && by(&[])
                || w.cover_near && by(&[Do(RunToCover)])
                || by(&[Do(ThrowSmoke)])
                || by(&[Do(Crawl), Do(RunToCover)])
        }
        Engage(foe) => {
            w.has_knife && by(&[CloseIn(foe), Do(Stab { foe })])
                || by(&[Arm, Hide, Shoot(foe)])
                || by(&[Hide, Do(Lob { foe })])
        }
        CloseIn(foe) => w.near[foe as usize] && by(&[]) || by(&[Do(SneakUp { foe })]),
        Shoot(foe) => by(&[See, Do(Aim { foe }), Do(Fire { foe })]),
        Arm => w.loaded && by(&[]) || by(&[Do(Reload)]) || by(&[Do(Loot), Do(Reload)]),
        See => !w.dark && by(&[]) || by(&[Do(LightTorch)]),
        Report => w.has_radio && by(&[Do(RadioIn)]) || by(&[Do(WalkBack)]),
        Do(action) => {
            let Some(after) = apply(action, *w) else { return false };
            plan.push(action);
            let is_found = decompose(rest, &after, plan);
            plan.truncate(plan.len() - usize::from(!is_found));
            is_found
        }
    }
}

fn apply(action: Action, mut w: World) -> Option<World> {
    match action {
        Dive => (w.grenade_near, w.covered) = (false, false),
        KickBack if !w.wounded => (w.grenade_near, w.noticed) = (false, true),
        RunToCover if w.cover_near => w.covered = true,
        ThrowSmoke if w.has_smoke => (w.has_smoke, w.covered) = (false, true),
        Crawl => w.cover_near = true,
        Bandage if w.has_medkit && w.covered => (w.has_medkit, w.wounded) = (false, false),
        CallMedic if w.has_radio => (w.medic_near, w.noticed) = (true, true),
        BeTreated if w.medic_near => w.wounded = false,
        Reload if w.clips > 0 => (w.loaded, w.clips) = (true, w.clips - 1),
        Loot if w.crate_near => (w.crate_near, w.clips, w.covered) = (false, 3, false),
        SneakUp { foe } if !w.noticed => (w.near[foe as usize], w.covered) = (true, false),
        Stab { foe } if w.near[foe as usize] && w.has_knife => w.seen[foe as usize] = false,
        Lob { foe } if w.has_grenade && !w.near[foe as usize] => {
            (w.has_grenade, w.seen[foe as usize], w.noticed) = (false, false, true)
        }
        Aim { .. } if !w.dark => {}
        Fire { foe } if w.loaded => (w.loaded, w.seen[foe as usize], w.noticed) = (false, false, true),
        LightTorch if w.has_torch => (w.dark, w.noticed) = (false, true),
        LookAround => w.heard_noise = false,
        RadioIn if w.has_radio => {}
        WalkBack | Retreat => {}
        _ => return None,
    }
    Some(w)
}
