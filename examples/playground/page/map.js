// Draws the level in SVG. Names go in through `textContent` and attributes, never as markup.

function shape(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

/** A group that answers to Enter or Space, and to a click that no pointer made. `catchTaps` serves pointers. */
function control(parent, className, label, act) {
  const group = shape(parent, "g", { class: className, role: "button", tabindex: 0, "aria-label": label });
  group.addEventListener("click", (click) => click.detail === 0 && act());
  group.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    act();
  });
  return group;
}

function drawPadlock(parent) {
  const padlock = shape(parent, "g", { class: "padlock" });
  shape(padlock, "circle", { r: 12 });
  shape(padlock, "use", { href: "#lock" });
}

const middle = (one, other) => one.map((value, axis) => (value + other[axis]) / 2);

class LevelMap {
  #controls = [];
  #npcs = [];
  #spots = [];

  /** An `upright` map has its axes swapped, to suit a narrow screen. */
  constructor(svg, level, upright, commands) {
    Object.assign(this, { svg, level, commands });
    this.turn = ([x, y]) => (upright ? [y, x] : [x, y]);
    svg.replaceChildren();
    svg.setAttribute("viewBox", `0 0 ${this.turn(level.size).join(" ")}`);
    const [cx, cy] = this.turn([0.88, 0.12]);
    for (const [name, value] of Object.entries({ cx, cy })) byId("lamplight").setAttribute(name, value);
    this.rooms = level.rooms.map((room) => this.#room(room));
    for (const door of level.doors) this.#corridor(door);
    this.route = shape(svg, "polyline", { class: "route" });
    const items = shape(svg, "g");
    this.shots = shape(svg, "path", { class: "shots" });
    this.crowd = shape(svg, "g");
    // Doors and bulbs lie above the crowd, as they come first for a tap.
    this.doors = level.doors.map((door, index) => this.#door(door, index));
    this.things = level.things.map((thing) => (thing.kind === "switch" ? this.#bulb(thing) : this.#item(items, thing)));
    this.player = shape(svg, "g", { class: "player" });
    shape(this.player, "circle", { r: 19 });
    shape(this.player, "use", { href: "#player" });
    shape(this.player, "text", { y: 35 }, "Player");
    this.marker = shape(svg, "g", { class: "marker" });
    shape(this.marker, "circle", { class: "ring", r: 15 });
    shape(this.marker, "circle", { class: "body", r: 9 });
    this.markerName = shape(this.marker, "text", { y: -22 });
  }

  #place(element, spot) {
    element.setAttribute("transform", `translate(${this.turn(spot)})`);
    return element;
  }

  #room({ name, low, high }) {
    const group = control(this.svg, "room", `Move the player to ${name}`, () => this.commands.movePlayer(middle(low, high)));
    const [[x, y], [right, bottom]] = [this.turn(low), this.turn(high)];
    for (const layer of ["floor", "glow", "tiles"]) {
      shape(group, "rect", { class: layer, x, y, width: right - x, height: bottom - y, rx: 10 });
    }
    shape(group, "text", { x: x + 14, y: y + 25 }, name);
    return group;
  }

  spotOf({ clientX, clientY }) {
    const point = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return this.turn([point.x, point.y]);
  }

  /** What a pointer can mean, where it is drawn now. */
  targets() {
    const isInRoom = (spot) => this.level.rooms.some(({ low, high }) => spot.every((value, axis) => low[axis] <= value && value <= high[axis]));
    return {
      controls: this.#controls,
      npcs: this.#spots.map((spot, npc) => ({ spot, act: () => this.commands.choose(npc) })),
      floorAt: (spot) => (isInRoom(spot) ? () => this.commands.movePlayer(spot) : undefined),
    };
  }

  #control(className, label, spot, reach, act) {
    const group = this.#place(control(this.svg, className, label, act), spot);
    shape(group, "circle", { class: "reach", r: reach });
    this.#controls.push({ spot, reach, act });
    return group;
  }

  /** A group whose x axis runs through a door, and half the length of its corridor. */
  #passage(parent, ends) {
    const [across, down] = this.turn(ends[0].map((end, axis) => Math.abs(end - ends[1][axis])));
    return [shape(parent, "g", { transform: `rotate(${across > down ? 0 : 90})` }), Math.max(across, down) / 2];
  }

  #corridor({ ends }) {
    const [passage, half] = this.#passage(this.#place(shape(this.svg, "g"), middle(...ends)), ends);
    shape(passage, "path", { class: "corridor-wall", d: `M${-half} 0H${half}` });
    shape(passage, "path", { class: "corridor", d: `M${-half - 2} 0H${half + 2}` });
  }

  #door({ name, ends, hasKeycard }, index) {
    const group = this.#control(`door ${hasKeycard ? "keyed" : ""}`, `Lock ${name}`, middle(...ends), 30, () => this.commands.toggleLock(index));
    shape(group, "title", {}, `${name}, which has ${hasKeycard ? "a" : "no"} keycard`);
    shape(this.#passage(group, ends)[0], "path", { class: "bar", d: "M0-21V21" });
    drawPadlock(group);
    shape(group, "circle", { class: "blame", r: 29 });
    shape(group, "text", { class: "blame", y: -37 }, name);
    shape(group, "circle", { class: "focus", r: 30 });
    return group;
  }

  #bulb(bulb) {
    const label = `Light ${this.level.rooms[bulb.area].name}`;
    return this.#picture(this.#control("thing switch", label, bulb.spot, 22, () => this.commands.toggleLight(bulb.area)), bulb);
  }

  #item(parent, item) {
    return this.#picture(this.#place(shape(parent, "g", { class: `thing ${item.kind}` }), item.spot), item);
  }

  #picture(group, { name, kind }) {
    shape(group, "title", {}, name);
    shape(group, "use", { href: `#${kind}`, transform: "scale(1.15)" });
    return group;
  }

  #resizeCrowd(size) {
    for (const gone of this.#npcs.splice(size)) gone.remove();
    for (let index = this.#npcs.length; index < size; index += 1) {
      const npc = shape(this.crowd, "g", { class: "npc", cursor: "pointer" });
      shape(npc, "circle", { class: "reach", r: NPC_REACH });
      shape(npc, "circle", { class: "body", r: 7.5 });
      this.#npcs.push(npc);
    }
  }

  draw({ locked, lit, player, npcs, mind }, chosen) {
    const show = (element, name, isOn) => {
      element.classList.toggle(name, isOn);
      if (element.matches(".door, .switch")) element.setAttribute("aria-pressed", isOn);
    };
    this.rooms.forEach((room, area) => show(room, "lit", lit[area]));
    const wordsOfReason = new Set(mind.why?.match(/[\w-]+/g));
    this.doors.forEach((door, index) => {
      show(door, "locked", locked[index]);
      door.classList.toggle("blamed", wordsOfReason.has(this.level.doors[index].name));
    });
    this.things.forEach((thing, index) => show(thing, "lit", lit[this.level.things[index].area]));
    this.#place(this.player, player.spot);
    this.#resizeCrowd(npcs.length);
    this.#spots = npcs.map((npc) => npc.spot);
    npcs.forEach(({ spot, mood }, index) => setMood(this.#place(this.#npcs[index], spot), mood));
    const shots = npcs.filter((npc) => npc.shoots).map((npc) => `M${this.turn(npc.spot)}L${this.turn(player.spot)}`);
    this.shots.setAttribute("d", shots.join(""));
    // Drawn from its far end, so that the dots stand still while the NPC walks.
    this.route.setAttribute("points", mind.route.map(this.turn).reverse().join(" "));
    for (const element of [this.route, this.#place(this.marker, npcs[chosen].spot)]) setMood(element, npcs[chosen].mood);
    setText(this.markerName, `NPC ${chosen + 1}`);
  }
}

function drawLegend(legend) {
  const entry = (text, attributes) => {
    const span = legend.appendChild(document.createElement("span"));
    const picture = shape(span, "svg", { viewBox: "-12 -12 24 24", ...attributes });
    span.append(text);
    return picture;
  };
  const moods = { attack: "attacks", heal: "heals", retreat: "falls back", rest: "rests", stuck: "no plan" };
  for (const [mood, text] of Object.entries(moods)) {
    shape(entry(text, { "data-mood": mood }), "circle", { class: "body", r: 9 });
  }
  drawPadlock(entry("locked, has a keycard", { class: "locked keyed" }));
  drawPadlock(entry("locked for good", { class: "locked" }));
  shape(entry("named in the reason", { class: "blamed" }), "circle", { class: "blame", r: 9 });
  for (const kind of ["gun", "ammo", "knife", "medikit", "cover", "keycard"]) {
    shape(entry(kind, { class: kind }), "use", { href: `#${kind}` });
  }
}
