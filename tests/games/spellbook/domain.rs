// An apprentice lifts curses. Stronger spells are learnt from scrolls, each after the one before, and a crystal deepens the mana.
bitplan::domain! {
    mod spellbook;
    type Place;
    type Spell;
    fixed road(Place, Place);
    fixed distance(Place, Place): 0..=200;
    fixed spring(Place);
    fixed scroll(Spell, Place);
    fixed follows(Spell, Spell);
    fixed force(Spell): 0..=8;
    fixed drain(Spell): 0..=8;
    var at: Place;
    var known(Spell);
    var crystal(Place);
    var curse(Place): -8..=500;
    var mana: 0..=900;
    var depth: 0..=900;

    verb walk(from: Place, to: Place) {
        pre: at == from, road(from, to);
        effect: at = to;
        cost: distance(from, to);
    }
    verb study(spell: Spell, basis: Spell, place: Place) {
        pre: at == place, scroll(spell, place), follows(spell, basis), known(basis), !known(spell);
        effect: known(spell);
        cost: 10;
    }
    verb cast(spell: Spell, place: Place) {
        pre: at == place, known(spell), curse(place) >= 1, mana >= drain(spell);
        effect: curse(place) -= force(spell), mana -= drain(spell);
        cost: 3;
    }
    verb meditate {
        pre: mana + 2 <= depth;
        effect: mana += 2;
        cost: 5;
    }
    verb bathe(place: Place) {
        pre: at == place, spring(place);
        effect: mana = depth;
        cost: 3;
    }
    verb absorb(place: Place) {
        pre: at == place, crystal(place);
        effect: !crystal(place), depth += 6;
        cost: 2;
    }
}
