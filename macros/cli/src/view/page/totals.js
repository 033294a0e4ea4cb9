// Adds up each character's time and work.

const lastFrameTime = frames.at(-1)[1] - (frames.at(-2)?.[1] ?? 0);
const hasSpenders = version >= 2;
/** A game may pass no time to the recorder. Frames are then all that there is to count. */
const hasClock = frames.at(-1)[1] > 0;

/** The seconds from one frame's index to another's, which may be one past the last. */
function timeBetween(from, to) {
  const clock = (frame) => frames[frame]?.[1] ?? frames.at(-1)[1] + lastFrameTime;
  return hasClock ? (clock(to) - clock(from)) / 1e6 : to - from;
}

/** Adds up `measure(value, from, to)` over pairs of a first frame and a value, while the character is in the game. */
function total(track, spans, measure) {
  return spans.reduce((sum, [from, value], index) => {
    const next = spans[index + 1]?.[0] ?? frames.length;
    const leaves = track.absences.find(([, to]) => to > from)?.[0] ?? next;
    return sum + measure(value, from, Math.max(from, Math.min(next, leaves)));
  }, 0);
}

const timeSpent = (track, activity) => total(track, track.lanes.activity, (value, from, to) => (value === activity ? timeBetween(from, to) : 0));
const totalWork = (track) => total(track, track.entries("work"), (units, from, to) => (texts[units] ?? 0) * (to - from));
const workIn = (track, frame) => Number(track.at("work", frame)[0] ?? 0);

/** Those who have worked in a frame, with their units, the most first. */
function spenders(frame) {
  const all = characters.map((track) => ({ track, units: workIn(track, frame) }));
  return all.filter(({ units }) => units > 0).sort((a, b) => b.units - a.units);
}

/** The indexes of the frames with the most work. Of equals, the earlier comes first. */
function worstFrames(count) {
  return [...frames.keys()].filter((frame) => frames[frame][2] > 0).sort((a, b) => frames[b][2] - frames[a][2]).slice(0, count);
}
