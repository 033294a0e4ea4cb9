//! Writes a layout as a problem for the published domain.

use crate::Goal;
use crate::layout::{Door, Kind, Layout, Point};

const NAMES_PER_LINE: usize = 8;

pub fn write(name: &str, layout: &Layout, goal: Goal) -> String {
    let mut text = Text::default();
    text.init.push(format!("(npc-at area{}) (npc-not-close-to-point)", layout.start));
    text.init.push("(npc-uncovered) (npc-unaware) (npc-injured)".into());
    for (area, dark) in layout.dark.iter().enumerate() {
        text.objects.push(format!("area{area}"));
        text.init.push(format!("({} area{area})", if *dark { "dark" } else { "lighted" }));
        text.place(&format!("control-box{area}"), area, &["control-box"]);
    }
    text.place("player1", layout.player, &["player"]);
    layout.doors.iter().for_each(|door| text.door(door));
    layout.points.iter().enumerate().for_each(|(number, point)| text.point(number, point));

    let objects: Vec<_> = text.objects.chunks(NAMES_PER_LINE).map(|names| names.join(" ")).collect();
    let goal = match goal {
        Goal::Wound => "(player-wounded)",
        Goal::Cover => "(npc-covered)",
        Goal::Heal => "(npc-full-health)",
        Goal::All => "(player-wounded) (npc-covered) (npc-full-health)",
    };
    format!(
        "(define (problem {name})\n  (:domain SimpleFPS_PDDL)\n  (:objects\n    {})\n  (:init\n    {})\n  (:goal (and {goal})))\n",
        objects.join("\n    "),
        text.init.join("\n    "),
    )
}

#[derive(Default)]
struct Text {
    objects: Vec<String>,
    /// One entry a line.
    init: Vec<String>,
}

impl Text {
    /// Declares a point of interest, of which `predicates` are true.
    fn place(&mut self, name: &str, area: usize, predicates: &[&str]) {
        let facts: String = predicates.iter().map(|predicate| format!(" ({predicate} {name})")).collect();
        self.init.push(format!("(point-of-interest {name} area{area}){facts}"));
        self.objects.push(name.into());
    }

    fn door(&mut self, door: &Door) {
        let [low, high] = door.areas;
        let name = format!("door{low}-{high}");
        self.place(&name, low, &["waypoint", if door.keycard.is_some() { "closed" } else { "open" }]);
        self.init.push(format!("(point-of-interest {name} area{high})"));
        self.init
            .push(format!("(connected area{low} area{high} {name}) (connected area{high} area{low} {name})"));
        if let Some(area) = door.keycard {
            self.companion("keycard", &format!("keycard{low}-{high}"), area, &name);
        }
    }

    fn point(&mut self, number: usize, point: &Point) {
        match point.kind {
            Kind::Gun { night_vision, ammunition } => {
                let name = format!("gun{number}");
                let mut predicates =
                    vec!["item", "gun", if ammunition.is_some() { "unloaded" } else { "loaded" }];
                predicates.extend(night_vision.then_some("has-nightvision"));
                self.place(&name, point.area, &predicates);
                if let Some(area) = ammunition {
                    self.companion("ammo", &format!("ammo{number}"), area, &name);
                }
            }
            Kind::Knife => self.place(&format!("knife{number}"), point.area, &["item", "knife"]),
            Kind::Cover => self.place(&format!("cover{number}"), point.area, &["cover-point"]),
            Kind::Medikit => self.place(&format!("medikit{number}"), point.area, &["item", "medikit"]),
        }
    }

    /// Declares an item that belongs to a door or a gun.
    fn companion(&mut self, relation: &str, name: &str, area: usize, owner: &str) {
        self.place(name, area, &["item"]);
        self.init.push(format!("({relation} {name} {owner})"));
    }
}
