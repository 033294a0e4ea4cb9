use std::hint::black_box;

fn main() {
    let mut tree = black_box(outside::Knock::new(0));
    black_box(tree.tick(&mut black_box(0), black_box(Default::default())));
    // It has no tables.
    println!("{}", black_box(0));
}
