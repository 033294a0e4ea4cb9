//! The tree that every NPC runs.

use crate::actions::Npc;
use crate::rules::arena::Goal::{Heal, TakeCover, WoundPlayer};
use std::time::Duration;

const BREATHER: Duration = Duration::from_millis(900);

bitplan::behavior! {
    /// Attacks, falls back and starts over. A wound comes before all that.
    pub tree Soldier(npc: &mut Npc<'_>) {
        priority {
            guard(npc.is_hurt()) { achieve(Heal, npc.agent()); }
            sequence {
                achieve(WoundPlayer, npc.agent());
                random_sequence {
                    succeed { achieve(TakeCover, npc.agent()); }
                    succeed { achieve(npc.at_post(), npc.agent()); }
                }
                wait(BREATHER);
                act(npc.start_over());
            }
            act(npc.pace(), start: npc.step_into_the_open());
        }
    }
}
