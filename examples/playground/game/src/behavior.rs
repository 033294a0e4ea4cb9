//! The tree that every NPC runs.

use crate::actions::Npc;
use bitplan_simplefps::Goal;
use std::time::Duration;

pub const WOUND_PLAYER: Goal = Goal::G1;
pub const TAKE_COVER: Goal = Goal::G2;
pub const HEAL: Goal = Goal::G3;
const BREATHER: Duration = Duration::from_millis(900);

bitplan::behavior! {
    /// Attacks, falls back and starts over. A wound comes before all that.
    pub tree Soldier(npc: &mut Npc<'_>) {
        priority {
            guard(npc.is_hurt()) { achieve(HEAL); }
            sequence {
                achieve(WOUND_PLAYER);
                random_sequence {
                    succeed { achieve(TAKE_COVER); }
                    succeed { achieve(npc.at_post()); }
                }
                wait(BREATHER);
                act(npc.start_over());
            }
            act(npc.pace(), start: npc.step_into_the_open());
        }
    }
}
