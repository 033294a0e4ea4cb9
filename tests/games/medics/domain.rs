// Two medics share the wounded. They dress wounds in the field, or carry a soldier to the surgeon's tent.
bitplan::domain! {
    mod medics;
    type Place;
    type Medic;
    type Soldier;
    fixed distance(Place, Place): 0..=200;
    fixed tent(Place);
    fixed supplies(Place);
    fixed surgeon(Medic);
    var at(Medic): Place;
    var lies(Soldier, Place);
    var carries(Medic, Soldier);
    var laden(Medic);
    var wounds(Soldier): 0..=9;
    var dressings(Medic): 0..=4;

    verb run(medic: Medic, from: Place, to: Place) {
        pre: at(medic) == from, from != to, !laden(medic);
        effect: at(medic) = to;
        cost: distance(from, to);
    }
    verb trudge(medic: Medic, from: Place, to: Place) {
        pre: at(medic) == from, from != to, laden(medic);
        effect: at(medic) = to;
        cost: 2 * distance(from, to);
    }
    verb restock(medic: Medic, place: Place) {
        pre: at(medic) == place, supplies(place);
        effect: dressings(medic) = 4;
        cost: 2;
    }
    verb dress(medic: Medic, soldier: Soldier, place: Place) {
        pre: at(medic) == place, lies(soldier, place), wounds(soldier) >= 1, dressings(medic) >= 1;
        effect: wounds(soldier) -= 1, dressings(medic) -= 1;
        cost: 4;
    }
    verb shoulder(medic: Medic, soldier: Soldier, place: Place) {
        pre: at(medic) == place, lies(soldier, place), !laden(medic), wounds(soldier) >= 1;
        effect: !lies(soldier, place), carries(medic, soldier), laden(medic);
        cost: 2;
    }
    verb admit(medic: Medic, soldier: Soldier, place: Place) {
        pre: at(medic) == place, tent(place), carries(medic, soldier);
        effect: lies(soldier, place), !carries(medic, soldier), !laden(medic);
        cost: 1;
    }
    verb operate(medic: Medic, soldier: Soldier, place: Place) {
        pre: at(medic) == place, tent(place), surgeon(medic), lies(soldier, place);
        effect: wounds(soldier) = 0;
        cost: 7;
    }
}
