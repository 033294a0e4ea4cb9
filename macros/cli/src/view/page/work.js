// Says which frames took the most work, and who spent a frame's.

const WORST_FRAMES = 5;
const NAMED_SPENDERS = 3;

/** Each link also chooses whoever spent the most in its frame. */
function drawWorstFrames() {
  const item = (frame, place) => {
    const [{ track } = {}] = spenders(frame);
    const who = track && place === 0 ? `, the most by ${track.name}` : "";
    return [link(frame, track, numberOf(frame)), ` (${counted(frames[frame][2], "unit")}${who})`];
  };
  const items = worstFrames(WORST_FRAMES).map(item);
  fill("worst", items.length > 0 ? ["The worst frames: ", ...series(items)] : []);
}

function drawSpenders(frame, showAll) {
  const [, , spent, budget] = frames[frame];
  byId("work").textContent = `Work: ${figure(spent)}${budget === undefined ? "" : ` of ${figure(budget)}`} units`;
  if (!hasSpenders) return fill("spenders", ["A trace of version 1 does not tell who spent the work."]);
  const all = spenders(frame);
  const sum = (some) => some.reduce((sum, { units }) => sum + units, 0);
  const items = all.slice(0, NAMED_SPENDERS).map(({ track, units }) => [link(frame, track, track.name), ` (${figure(units)})`]);
  const others = all.slice(NAMED_SPENDERS);
  if (others.length > 0) {
    const button = element("button", "", counted(others.length, "other"));
    button.addEventListener("click", showAll);
    items.push([button, ` (${figure(sum(others))})`]);
  }
  // The frame's work is rounded to a unit, and each character's to a tenth.
  const rest = spent - sum(all);
  if (rest > 1 + all.length / 20) items.push([`no recorded character (${figure(rest)})`]);
  fill("spenders", items.length > 0 ? ["Spent by ", ...series(items)] : ["No character worked in this frame."]);
}
