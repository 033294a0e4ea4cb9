//! Game domains with distances and counts, and seeded problems for them.
//!
//! Each folder of `tests/games` holds one game as a `domain!` and as numeric PDDL. Both take the same problems.

mod dijkstra;
mod draft;
mod levels;
mod unseen;

pub use dijkstra::least_cost;

use crate::problem::Problem;
use draft::Draft;
use std::path::Path;
use std::{fs, io};

/// The file that lists the [`suite`], with the least cost known for each task.
pub const BEST_KNOWN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/games/best_known.tsv");

/// A domain in both languages, and its generator.
#[derive(Clone, Copy, Debug)]
pub struct Game {
    /// Its folder, module and PDDL domain.
    pub name: &'static str,
    /// A Rust file with its `domain!`.
    pub rust: &'static str,
    /// The same domain in PDDL.
    pub pddl: &'static str,
    /// Whether the search has been tuned on it. Only the others say how it does in a new game.
    pub is_tuned: bool,
    fill: fn(&mut Draft),
}

macro_rules! games {
    ($($module:ident::$name:ident),*) => {
        &[$(Game {
            name: stringify!($name),
            rust: include_str!(concat!("../../games/", stringify!($name), "/domain.rs")),
            pddl: include_str!(concat!("../../games/", stringify!($name), "/domain.pddl")),
            is_tuned: matches!(stringify!($module).as_bytes(), b"levels"),
            fill: $module::$name,
        }),*]
    };
}

/// All the games.
pub const GAMES: &[Game] = games![
    levels::conquest,
    levels::farm,
    levels::freighter,
    levels::heist,
    levels::medics,
    levels::pilgrim,
    levels::salvage,
    levels::tavern,
    levels::wildfire,
    unseen::intrigue,
    unseen::ranch,
    unseen::rescue,
    unseen::spellbook,
    unseen::winter
];

/// How large a problem is. The domains' ranges hold up to 150 places and 30 jobs.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// Places on the map: three or more.
    pub places: u32,
    /// How much there is to do, such as fires or orders. A plan's length grows with it.
    pub jobs: u32,
}

impl Size {
    /// The sizes of the suite, from 1 up.
    pub fn step(step: u32) -> Self {
        Self { places: 3 + 4 * step, jobs: 1 + step }
    }
}

impl Game {
    /// A PDDL problem that has a plan.
    pub fn problem(&self, size: Size, seed: u64) -> String {
        // The name goes into the seed, so that the games do not share their maps.
        let mixed =
            self.name.bytes().fold(seed, |seed, byte| seed.wrapping_mul(131).wrapping_add(byte.into()));
        let mut draft = Draft::new(size, mixed.wrapping_add(u64::from(size.places) << 32));
        (self.fill)(&mut draft);
        draft.finish(&format!("{}-{}-{}-{seed}", self.name, size.places, size.jobs), self.name)
    }

    /// A problem, compiled for the `domain!`.
    pub fn compile(&self, problem: &str) -> Problem {
        Problem::read(self.rust, problem).unwrap_or_else(|messages| panic!("{messages}"))
    }
}

/// One problem of the suite.
#[derive(Clone, Debug)]
pub struct Task {
    /// Its domain.
    pub game: &'static Game,
    /// See [`Size::step`].
    pub step: u32,
    /// The generator's seed.
    pub seed: u64,
    /// The cost of the cheapest plan that any planner has found.
    pub best_known: u64,
    /// Whether no plan costs less.
    pub proved: bool,
}

impl Task {
    /// Its game and its file's stem.
    pub fn name(&self) -> String {
        format!("{}/size{}-{}", self.game.name, self.step, self.seed)
    }

    /// Its text.
    pub fn problem(&self) -> String {
        self.game.problem(Size::step(self.step), self.seed)
    }

    fn parse(row: &str) -> Option<Self> {
        let [name, step, seed, cost, proved] = row.split('\t').collect::<Vec<_>>()[..] else { return None };
        Some(Self {
            game: GAMES.iter().find(|game| game.name == name)?,
            step: step.parse().ok()?,
            seed: seed.parse().ok()?,
            best_known: cost.parse().ok()?,
            proved: proved.parse().ok()?,
        })
    }
}

/// The tasks in [`BEST_KNOWN`].
pub fn suite() -> Vec<Task> {
    let table = fs::read_to_string(BEST_KNOWN).expect("the table of best known costs");
    let rows = table.lines().filter(|row| !row.starts_with('#'));
    rows.map(|row| Task::parse(row).unwrap_or_else(|| panic!("{BEST_KNOWN}: cannot read `{row}`"))).collect()
}

/// Replaces [`BEST_KNOWN`].
///
/// # Errors
/// The file cannot be written.
pub fn record(tasks: &[Task]) -> io::Result<()> {
    let rows = tasks.iter().map(|Task { game, step, seed, best_known, proved }| {
        format!("{}\t{step}\t{seed}\t{best_known}\t{proved}\n", game.name)
    });
    fs::write(
        BEST_KNOWN,
        format!("# game\tsize\tseed\tbest known cost\tproved least\n{}", rows.collect::<String>()),
    )
}

/// Writes the domains, the problems and a `suite.tsv` that lists them, for tools that run the command.
///
/// # Errors
/// A file cannot be written.
pub fn write_suite(folder: &Path) -> io::Result<()> {
    let mut table = String::from("# domain\tproblem\texpected\tbest known\n");
    for task in suite() {
        let (game, name, best) = (task.game.name, task.name(), task.best_known);
        fs::create_dir_all(folder.join(game))?;
        fs::write(folder.join(game).join("domain.rs"), task.game.rust)?;
        fs::write(folder.join(game).join("domain.pddl"), task.game.pddl)?;
        fs::write(folder.join(format!("{name}.pddl")), task.problem())?;
        let expected = if task.proved { best.to_string() } else { "solvable".into() };
        table += &format!("{game}/domain.pddl\t{name}.pddl\t{expected}\t{best}\n");
    }
    fs::write(folder.join("suite.tsv"), table)
}
