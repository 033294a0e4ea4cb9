//! Behavior trees that are too many, or too large, to write out.

use fastrand::Rng;

const TREES: usize = 80;
const LEAVES: &[&str] = &["act", "act", "act", "act", "act", "check", "wait", "subtree"];
const COMPOSITES: &[&str] = &[
    "sequence",
    "selector",
    "random_sequence",
    "random_selector",
    "parallel_sequence",
    "parallel_selector",
    "priority",
    "priority",
    "utility",
    "reactive_selector",
    "reactive_selector",
    "reactive_selector",
    "parallel",
];
const DECORATORS: &[&str] = &[
    "guard",
    "guard",
    "uninterruptible",
    "uninterruptible",
    "every",
    "invert",
    "succeed",
    "repeat",
    "retry",
    "until_fail",
    "forever",
    "limit",
    "timeout",
    "cooldown",
];

/// A node as `behavior!` reads it, and as the tests' interpreter does.
struct Written {
    source: String,
    model: String,
}

/// Random trees of every kind of node, and a function that checks each against its model.
pub fn random() -> String {
    let mut writer = Writer { rng: Rng::with_seed(5), nodes: 0, tree: 0 };
    let (mut items, mut calls) = (String::new(), String::new());
    for tree in 0..TREES {
        writer.tree = tree;
        let Written { source, model } = writer.node(1 + tree % 4, true);
        items += &format!("bitplan::behavior! {{ tree Tree{tree}(world: &mut World) {{ {source} }} }}\n");
        items += &format!("fn model{tree}() -> Node {{ {model} }}\n");
        calls += &format!("compare!(Tree{tree}, model{tree});\n");
    }
    format!("{items}fn compare_all() {{\n{calls}}}\n")
}

struct Writer {
    rng: Rng,
    nodes: usize,
    tree: usize,
}

impl Writer {
    fn node(&mut self, depth: usize, is_root: bool) -> Written {
        let kinds = match self.rng.usize(usize::from(is_root)..7) {
            _ if depth == 0 => LEAVES,
            0 => LEAVES,
            1..=3 => COMPOSITES,
            _ => DECORATORS,
        };
        let kind = kinds[self.rng.usize(..kinds.len())];
        self.of_kind(if kind == "subtree" && self.tree == 0 { "act" } else { kind }, depth)
    }

    fn of_kind(&mut self, kind: &str, depth: usize) -> Written {
        self.nodes += 1;
        let id = self.nodes;
        let count = if COMPOSITES.contains(&kind) {
            self.rng.usize(1..=4)
        } else {
            usize::from(!LEAVES.contains(&kind))
        };
        // Whether it takes the second of its two forms.
        let is_variant = self.rng.usize(..3) == 0;
        let children: Vec<Written> = (0..count).map(|_| self.child(kind, is_variant, depth - 1)).collect();
        let mut models: Vec<String> = children.iter().map(|child| child.model.clone()).collect();
        let mut literal = None;
        let arguments = match kind {
            "act" => format!("(world.act({id}), start: world.start({id}), halt: world.halt({id}))"),
            "check" => format!("(world.check({id}))"),
            "guard" if is_variant => format!("(world.holds({id}), until: world.is_over({id}))"),
            "weight" => format!("(world.weight({id}))"),
            "reactive_selector" if !is_variant => format!("(world.duration({id}))"),
            "parallel" if is_variant => format!("(world.count({id}))"),
            "parallel" => format!("({})", literal.insert(self.rng.u64(1..=count as u64))),
            "guard" => format!("(world.holds({id}))"),
            "score" => format!("(world.score({id}))"),
            "wait" | "timeout" | "cooldown" | "every" => format!("(world.duration({id}))"),
            "repeat" | "retry" | "limit" if self.rng.bool() => format!("(world.count({id}))"),
            "repeat" | "retry" | "limit" => format!("({})", literal.insert(self.rng.u64(1..5))),
            "subtree" => {
                let used = self.rng.usize(..self.tree);
                models.push(format!("model{used}()"));
                format!(
                    "(Tree{used}, {})",
                    if is_variant { format!("world.find({id})") } else { "world".into() }
                )
            }
            _ => String::new(),
        };
        let body: String = children.iter().map(|child| child.source.as_str()).collect();
        Written {
            source: format!(
                "{kind}{arguments}{}",
                if count == 0 { ";".to_owned() } else { format!("{{ {body} }}") }
            ),
            model: format!(
                "Node::new({kind:?}, {id}, {is_variant}, {literal:?}, vec![{}])",
                models.join(", ")
            ),
        }
    }

    fn child(&mut self, parent: &str, is_variant: bool, depth: usize) -> Written {
        match parent {
            "utility" => self.of_kind("score", depth + 1),
            "random_selector" if !is_variant => self.of_kind("weight", depth + 1),
            "reactive_selector" if self.rng.bool() => self.of_kind("guard", depth + 1),
            "sequence" if self.rng.usize(..3) == 0 => self.of_kind("check", depth),
            "priority" if self.rng.usize(..4) > 0 => self.of_kind("guard", depth + 1),
            _ => self.node(depth, false),
        }
    }
}

/// Composites with more children than a byte can count, and trees at the limit of nesting.
pub fn large() -> String {
    let wide = |name: &str, kind: &str, child: &dyn Fn(usize) -> String| {
        let children: String = (0..300).map(child).collect();
        format!("tree {name}(visits: &mut Visits) {{ {kind} {{ {children} }} }}\n")
    };
    let visit = |child| format!("act(visits.visit({child}));");
    let wrappers = [
        "sequence",
        "succeed",
        "random_selector",
        "parallel_sequence",
        "retry(2)",
        "priority",
        "guard(true)",
    ];
    let opening: String = wrappers.iter().cycle().take(127).map(|kind| format!("{kind} {{")).collect();
    let chain = (1..=30).rev().map(|link| {
        format!("tree Chain{link}(visits: &mut Visits) {{ subtree(Chain{}, visits); }}\n", link - 1)
    });
    let trees = [
        wide("WideSequence", "sequence", &visit),
        wide("WideRandom", "random_sequence", &visit),
        wide("WideParallel", "parallel_sequence", &visit),
        wide("WideUtility", "utility", &|child| {
            format!("score({child}.0) {{ invert {{ {} }} }}", visit(child))
        }),
        wide("WidePriority", "priority", &|child| {
            format!("guard(visits.opens({child})) {{ {} }}", visit(child))
        }),
        format!(
            "tree Chain0(visits: &mut Visits) {{ {opening} act(visits.visit(0), halt: visits.halts += 1); {} }}",
            "}".repeat(127)
        ),
        chain.collect(),
    ];
    format!("bitplan::behavior! {{\n{}}}\n", trees.concat())
}
