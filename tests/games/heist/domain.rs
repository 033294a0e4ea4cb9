// A burglar must keep the noise down. The mains open some shutters and close others, and picks break.
bitplan::domain! {
    mod heist;
    type Place;
    fixed road(Place, Place);
    fixed distance(Place, Place): 0..=200;
    fixed opens_with_power(Place, Place);
    fixed shuts_with_power(Place, Place);
    fixed fuse_box(Place);
    fixed closet(Place);
    var at: Place;
    var power;
    var locked(Place);
    var gems(Place): 0..=120;
    var bag: 0..=500;
    var picks: 0..=3;
    var noise: 0..=6;

    verb sneak(from: Place, to: Place) {
        pre: at == from, road(from, to), !locked(to);
        pre: !opens_with_power(from, to) || power, !shuts_with_power(from, to) || !power;
        effect: at = to;
        cost: distance(from, to);
    }
    verb cut_power(room: Place) {
        pre: at == room, fuse_box(room), power;
        effect: !power;
        cost: 2;
    }
    verb restore_power(room: Place) {
        pre: at == room, fuse_box(room), !power;
        effect: power;
        cost: 2;
    }
    verb pick(from: Place, to: Place) {
        pre: at == from, road(from, to), locked(to), picks >= 1;
        effect: !locked(to), picks -= 1;
        cost: 3;
    }
    verb force(from: Place, to: Place) {
        pre: at == from, road(from, to), locked(to), noise <= 1;
        effect: !locked(to), noise += 5;
        cost: 2;
    }
    verb pocket(room: Place) {
        pre: at == room, gems(room) >= 1, noise <= 4;
        effect: gems(room) -= 1, bag += 1, noise += 2;
        cost: 2;
    }
    verb freeze {
        pre: noise >= 1;
        effect: noise -= 1;
        cost: 5;
    }
    verb hide(room: Place) {
        pre: at == room, closet(room);
        effect: noise = 0;
        cost: 4;
    }
}
