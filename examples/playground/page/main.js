// Wires the controls to the game, and runs the frames.

// After a stall or in a hidden tab, the game slows down rather than leaps.
const LONGEST_FRAME_MILLISECONDS = 50;
const FRAMES_AVERAGED = 60;

class Playground {
  chosen = 0;
  isPaused = false;
  #narrow = matchMedia("(max-width: 600px)");
  #frameTimes = [];

  constructor(game) {
    this.game = game;
    const on = (id, type, listener) => byId(id).addEventListener(type, listener);
    on("level", "submit", (event) => {
      event.preventDefault();
      this.newLevel();
    });
    on("shuffle", "click", () => {
      byId("seed").value = Math.floor(Math.random() * 10_000);
      this.newLevel();
    });
    on("crowd", "input", () => this.#setCrowd());
    on("roaming", "change", () => game.setRoaming(byId("roaming").checked));
    on("pause", "click", () => {
      this.isPaused = !this.isPaused;
      setText(byId("pause"), this.isPaused ? "Resume" : "Pause");
    });
    on("previous", "click", () => (this.chosen = (this.chosen + this.crowd - 1) % this.crowd));
    on("next", "click", () => (this.chosen = (this.chosen + 1) % this.crowd));
    catchTaps(byId("map"), () => this.map);
    this.#narrow.addEventListener("change", () => this.#newMap());
    // A browser may restore a half-typed seed on reload.
    if (!byId("level").checkValidity()) byId("level").reset();
    this.newLevel();
  }

  newLevel() {
    this.level = this.game.newLevel(byId("seed").valueAsNumber);
    this.stopwatch = new Stopwatch();
    this.#setCrowd();
    this.#newMap();
    setText(byId("level-actions"), this.level.actions.toLocaleString("en"));
    setText(byId("level-size"), `${Math.ceil(this.level.tableBytes / 1024)} KiB`);
  }

  #setCrowd() {
    this.crowd = byId("crowd").valueAsNumber;
    this.chosen = Math.min(this.chosen, this.crowd - 1);
    this.game.setCrowd(this.crowd);
    this.#frameTimes = [];
    setText(byId("crowd-size"), String(this.crowd));
  }

  #newMap() {
    const { toggleLock, toggleLight, movePlayer } = this.game;
    this.map = new LevelMap(byId("map"), this.level, this.#narrow.matches, {
      toggleLock,
      toggleLight,
      movePlayer: (spot) => movePlayer(...spot),
      choose: (npc) => (this.chosen = npc),
    });
  }

  /** Frames start at any phase of the clock, so its rounding averages out. */
  #advance(milliseconds) {
    const start = performance.now();
    this.game.advance(milliseconds);
    if (this.#frameTimes.push(performance.now() - start) < FRAMES_AVERAGED) return;
    const total = this.#frameTimes.splice(0).reduce((sum, time) => sum + time);
    setText(byId("frame-time"), total > 0 ? formatMicroseconds((1000 * total) / FRAMES_AVERAGED) : "Too short to time");
  }

  play(milliseconds) {
    const { game, chosen } = this;
    if (!this.isPaused) this.#advance(Math.min(milliseconds, LONGEST_FRAME_MILLISECONDS));
    const frame = game.frame(chosen);
    const timing = this.stopwatch.measure(`${chosen} ${frame.mind.searches}`, () => game.repeatSearch(chosen));
    this.map.draw(frame, chosen);
    drawPanel(frame, this.level, chosen, timing, this.isPaused);
    byId("roaming").checked = frame.player.roams;
    setText(byId("searches"), frame.searches.toLocaleString("en"));
  }
}

addEventListener("error", ({ message }) => {
  byId("failure").hidden = false;
  setText(byId("failure"), `The playground has stopped (${message}). Reload the page to start again.`);
});

drawLegend(byId("legend"));
// Global, for the browser's console and the tests.
const playground = (window.playground = new Playground(await loadGame(MODULE_BASE64)));
for (let last = await new Promise(requestAnimationFrame); ; ) {
  const now = await new Promise(requestAnimationFrame);
  playground.play(now - last);
  last = now;
}
