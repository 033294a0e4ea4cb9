// Draws the level in SVG. Names go in through `textContent` and attributes, never as markup.

function shape(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

/** A group that answers to a click, and to Enter or Space. */
function control(parent, className, label, act) {
  const group = shape(parent, "g", { class: className, role: "button", tabindex: 0, "aria-label": label });
  group.addEventListener("click", act);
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

/** A press on an NPC chooses it. The NPC may walk on before the click that follows, so that is kept from what lies below. */
function catchTaps(svg, npcAt, choose) {
  let npc;
  svg.addEventListener("pointerdown", (press) => {
    npc = npcAt(press);
    if (npc !== undefined) choose(npc);
  });
  svg.addEventListener("click", (click) => npc !== undefined && click.stopPropagation(), { capture: true });
}

class LevelMap {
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
    this.doors = level.doors.map((door, index) => this.#door(door, index));
    this.route = shape(svg, "polyline", { class: "route" });
    this.things = level.things.map((thing) => this.#thing(thing));
    this.shots = shape(svg, "path", { class: "shots" });
    this.crowd = shape(svg, "g");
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
    const group = control(this.svg, "room", `Move the player to ${name}`, (click) => {
      this.commands.movePlayer(click ? this.#spotOf(click) : middle(low, high));
    });
    const [[x, y], [right, bottom]] = [this.turn(low), this.turn(high)];
    for (const layer of ["floor", "glow", "tiles"]) {
      shape(group, "rect", { class: layer, x, y, width: right - x, height: bottom - y, rx: 10 });
    }
    shape(group, "text", { x: x + 14, y: y + 25 }, name);
    return group;
  }

  #spotOf(click) {
    const point = new DOMPoint(click.clientX, click.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return this.turn([point.x, point.y]);
  }

  /** The NPC under a pointer. A finger may be further off, though less so on a door or a bulb. */
  npcAt(press) {
    const [x, y] = this.#spotOf(press);
    const pixels = press.pointerType === "mouse" ? 0 : press.target.closest(".door, .switch") ? 12 : 20;
    const gaps = this.#spots.map((spot) => Math.hypot(spot[0] - x, spot[1] - y));
    const nearest = Math.min(...gaps);
    return nearest <= Math.max(13, pixels / this.svg.getScreenCTM().a) ? gaps.indexOf(nearest) : undefined;
  }

  #door({ name, ends, hasKeycard }, index) {
    const group = control(this.svg, `door ${hasKeycard ? "keyed" : ""}`, `Lock ${name}`, () => this.commands.toggleLock(index));
    shape(group, "title", {}, `${name}, which has ${hasKeycard ? "a" : "no"} keycard`);
    this.#place(group, middle(...ends));
    const [across, down] = this.turn(ends[0].map((end, axis) => Math.abs(end - ends[1][axis])));
    const passage = shape(group, "g", { transform: `rotate(${across > down ? 0 : 90})` });
    const half = Math.max(across, down) / 2;
    shape(passage, "circle", { class: "reach", r: 34 });
    shape(passage, "path", { class: "corridor-wall", d: `M${-half} 0H${half}` });
    shape(passage, "path", { class: "corridor", d: `M${-half - 2} 0H${half + 2}` });
    shape(passage, "path", { class: "bar", d: "M0-21V21" });
    drawPadlock(group);
    shape(group, "circle", { class: "focus", r: 30 });
    return group;
  }

  #thing({ name, kind, area, spot }) {
    const room = this.level.rooms[area];
    const group = kind === "switch"
      ? control(this.svg, "thing switch", `Light ${room.name}`, () => this.commands.toggleLight(area))
      : shape(this.svg, "g", { class: `thing ${kind}` });
    if (kind !== "switch") group.addEventListener("click", () => this.commands.movePlayer(spot));
    shape(group, "title", {}, name);
    shape(group, "circle", { class: "reach", r: kind === "switch" ? 22 : 12 });
    shape(group, "use", { href: `#${kind}`, transform: "scale(1.15)" });
    return this.#place(group, spot);
  }

  #resizeCrowd(size) {
    for (const gone of this.#npcs.splice(size)) gone.remove();
    for (let index = this.#npcs.length; index < size; index += 1) {
      const npc = shape(this.crowd, "g", { class: "npc", cursor: "pointer" });
      shape(npc, "circle", { class: "reach", r: 13 });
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
    this.doors.forEach((door, index) => show(door, "locked", locked[index]));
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
  for (const kind of ["gun", "ammo", "knife", "medikit", "cover", "keycard"]) {
    shape(entry(kind, { class: kind }), "use", { href: `#${kind}` });
  }
}
