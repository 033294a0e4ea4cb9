// Wires the controls to the timeline and the panel.

const on = (id, type, listener, options) => byId(id).addEventListener(type, listener, options);

let frame = 0;
let chosen = characters[0];
let isPlaying = false;
const address = new Address();
const roster = new Roster(choose);
const timeline = new Timeline(roster);

function redraw() {
  timeline.draw(chosen);
  timeline.placeCursor(frame);
}

function seek(wanted) {
  frame = Math.max(0, Math.min(frames.length - 1, wanted));
  const [number, microseconds] = frames[frame];
  byId("scrubber").value = frame;
  if (byId("frame").valueAsNumber !== number) byId("frame").value = number;
  byId("moment").textContent = `${(microseconds / 1e6).toFixed(2)} s`;
  const isSortedByFrame = byId("order").value === "frame";
  if (isSortedByFrame) roster.sort("frame", frame);
  if (timeline.follow(frame) || isSortedByFrame) timeline.draw(chosen);
  timeline.placeCursor(frame);
  drawSpenders(frame, () => sortBy("frame"));
  drawPanel(chosen, frame);
  address.keep(frame, chosen);
}

function choose(track, wanted = frame) {
  chosen = track;
  roster.mark(chosen);
  seek(wanted);
  redraw();
}

/** Also scrolls to the character, which the search box may be hiding. */
function goTo({ frame: wanted = frame, track = chosen }) {
  if (!roster.shown.includes(track)) {
    byId("find").value = "";
    roster.find("");
  }
  choose(track, wanted);
  roster.reveal(track);
}

function sortBy(order) {
  byId("order").value = order;
  roster.sort(order, frame);
  byId("rows").scrollTop = 0;
  redraw();
}

/** The frames in which the chosen character decides something, or its tree moves on. */
const decisions = () => (chosen?.channels.event ?? chosen?.entries("marks") ?? []).map(([at]) => at);

async function togglePlay() {
  isPlaying = !isPlaying && Symbol();
  byId("play").textContent = isPlaying ? "Pause" : "Play";
  if (isPlaying && frame === frames.length - 1) seek(0);
  for (const own = isPlaying; own && own === isPlaying; await new Promise(requestAnimationFrame)) {
    if (frame === frames.length - 1) togglePlay();
    else seek(frame + 1);
  }
}

function zoom(factor, around) {
  timeline.zoom(factor, around);
  redraw();
}

/** A box that has text in it keeps the keys for its caret, and a list or a number those for its value. */
function takeArrow(press) {
  const { key, target } = press;
  if (press.altKey || press.ctrlKey || press.metaKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const rows = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (step && !(target.matches("[type=search], [type=number]") && target.value)) {
    seek(frame + step * (press.shiftKey ? 10 : 1));
  } else if (rows && !target.matches("select, [type=number]")) {
    const track = roster.shown[roster.shown.indexOf(chosen) + rows];
    if (track) goTo({ track });
  } else {
    return;
  }
  press.preventDefault();
}

on("play", "click", togglePlay);
on("earlier", "click", () => seek(decisions().findLast((at) => at < frame) ?? frame));
on("later", "click", () => seek(decisions().find((at) => at > frame) ?? frame));
on("scrubber", "input", () => seek(byId("scrubber").valueAsNumber));
on("frame", "input", () => byId("frame").checkValidity() && seek(frameOf(byId("frame").valueAsNumber)));
on("frame", "change", () => {
  const typed = Math.round(byId("frame").valueAsNumber);
  seek(Number.isNaN(typed) ? frame : frameOf(typed));
});
on("zoom-in", "click", () => zoom(2, frame));
on("zoom-out", "click", () => zoom(0.5, frame));
on("rows", "scroll", redraw);
on("order", "change", () => sortBy(byId("order").value));
on("find-fact", "input", () => seek(frame));
on("find", "input", () => {
  choose(roster.find(byId("find").value) ?? chosen);
  roster.reveal(chosen);
});
// Enter hands the arrow keys back.
for (const id of ["find", "find-fact", "frame"]) on(id, "keydown", ({ key, target }) => key === "Enter" && target.blur());
for (const id of ["budget", "ruler", "lanes"]) {
  on(id, "click", (click) => {
    const { frame, track = chosen } = timeline.locate(click);
    choose(track, frame);
  });
  on(id, "pointermove", (move) => move.buttons === 1 && move.pointerType === "mouse" && seek(timeline.locate(move).frame));
  on(id, "wheel", (wheel) => {
    if (wheel.ctrlKey) timeline.zoom(wheel.deltaY < 0 ? 1.25 : 0.8, timeline.locate(wheel).frame);
    else if (Math.abs(wheel.deltaX) > Math.abs(wheel.deltaY)) timeline.pan((wheel.deltaX * timeline.span) / 500);
    else return;
    wheel.preventDefault();
    redraw();
  }, { passive: false });
}
addEventListener("keydown", takeArrow);
addEventListener("hashchange", () => goTo(readAddress(location.hash)));
addEventListener("click", (click) => {
  const { hash } = click.target.closest("a") ?? {};
  if (!hash || click.ctrlKey || click.metaKey || click.shiftKey) return;
  click.preventDefault();
  address.push(hash);
  goTo(readAddress(hash));
});
new ResizeObserver(redraw).observe(byId("rows"));

byId("title").textContent = document.title = title;
byId("summary").textContent = `${counted(characters.length, "character")} over ${counted(frames.length, "frame")}`;
byId("scrubber").max = frames.length - 1;
Object.assign(byId("frame"), { min: frames[0][0], max: frames.at(-1)[0] });
drawWorstFrames();
drawLegend();
goTo(readAddress(location.hash));
