use std::hint::black_box;

fn main() {
    let mut tree = black_box(outside::Knock::new(0));
    println!("{:?}", tree.tick(&mut black_box(0), black_box(Default::default())));
}
