// Wires the controls to the timeline and the panel.

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const on = (id, type, listener, options) => byId(id).addEventListener(type, listener, options);

let [frame, chosen, isPlaying] = [0, characters[0], false];
const timeline = new Timeline(choose);

function redraw() {
  timeline.draw(chosen);
  timeline.placeCursor(frame);
}

function seek(wanted) {
  frame = Math.max(0, Math.min(frames.length - 1, wanted));
  const [, microseconds, spent, budget] = frames[frame];
  byId("scrubber").value = frame;
  byId("moment").textContent = `Frame ${numberOf(frame)} · ${(microseconds / 1e6).toFixed(2)} s`;
  byId("work").textContent = `Work: ${spent.toLocaleString("en")}${budget === undefined ? "" : ` of ${budget.toLocaleString("en")}`} units`;
  if (timeline.follow(frame)) timeline.draw(chosen);
  timeline.placeCursor(frame);
  drawPanel(chosen, frame, seek);
}

function choose(track) {
  timeline.buttons.get(chosen)?.removeAttribute("aria-current");
  chosen = track;
  timeline.buttons.get(chosen)?.setAttribute("aria-current", "true");
  redraw();
  seek(frame);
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

on("play", "click", togglePlay);
on("earlier", "click", () => seek(decisions().findLast((at) => at < frame) ?? frame));
on("later", "click", () => seek(decisions().find((at) => at > frame) ?? frame));
on("scrubber", "input", () => seek(byId("scrubber").valueAsNumber));
on("zoom-in", "click", () => zoom(2, frame));
on("zoom-out", "click", () => zoom(0.5, frame));
on("rows", "scroll", redraw);
on("find-fact", "input", () => seek(frame));
on("find", "input", () => {
  timeline.filter(byId("find").value);
  redraw();
});
for (const id of ["budget", "ruler", "lanes"]) {
  on(id, "click", (click) => {
    const { frame, track } = timeline.locate(click);
    if (track) choose(track);
    seek(frame);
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
new ResizeObserver(redraw).observe(byId("rows"));

byId("title").textContent = document.title = title;
const worst = frames.reduce((most, [, , spent]) => Math.max(most, spent), 0);
byId("summary").textContent = `${counted(characters.length, "character")} over ${counted(frames.length, "frame")}. The worst frame took ${counted(worst, "unit")} of work.`;
byId("scrubber").max = frames.length - 1;
choose(chosen);
