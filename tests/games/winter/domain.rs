// A trapper takes firewood to snowed-in cabins. Each trek costs warmth, which a fire gives back and a coat spares.
bitplan::domain! {
    mod winter;
    type Place;
    fixed distance(Place, Place): 0..=200;
    fixed grove(Place);
    fixed furrier(Place);
    var at: Place;
    var fire(Place);
    var snare(Place);
    var coat;
    var sled;
    var wanted(Place): 0..=250;
    var warmth: 0..=60;
    var logs: 0..=8;
    var pelts: 0..=200;

    verb trek(from: Place, to: Place) {
        pre: at == from, from != to, !coat, warmth >= 2 * distance(from, to);
        effect: at = to, warmth -= 2 * distance(from, to);
        cost: distance(from, to);
    }
    verb stroll(from: Place, to: Place) {
        pre: at == from, from != to, coat, warmth >= distance(from, to);
        effect: at = to, warmth -= distance(from, to);
        cost: distance(from, to);
    }
    verb kindle(place: Place) {
        pre: at == place, !fire(place);
        effect: fire(place);
        cost: 12;
    }
    verb thaw(place: Place) {
        pre: at == place, fire(place);
        effect: warmth = 60;
        cost: 6;
    }
    verb shoulder_log(place: Place) {
        pre: at == place, grove(place), !sled, logs < 2;
        effect: logs += 1;
        cost: 2;
    }
    verb load_log(place: Place) {
        pre: at == place, grove(place), sled, logs < 8;
        effect: logs += 1;
        cost: 2;
    }
    verb build_sled {
        pre: !sled, logs >= 2, pelts >= 1;
        effect: sled, logs -= 2, pelts -= 1;
        cost: 8;
    }
    verb empty_snare(place: Place) {
        pre: at == place, snare(place);
        effect: !snare(place), pelts += 1;
        cost: 2;
    }
    verb sew(place: Place) {
        pre: at == place, furrier(place), !coat, pelts >= 1;
        effect: coat, pelts -= 1;
        cost: 5;
    }
    verb stack(cabin: Place) {
        pre: at == cabin, wanted(cabin) >= 1, logs >= 1;
        effect: wanted(cabin) -= 1, logs -= 1;
        cost: 1;
    }
}
