// Shows one character at one moment. Names go in through `textContent`, never as markup.

const MOST_FACTS = 150;
const MOST_STEPS = 200;
const MOST_EVENTS = 10;

function drawPlan(track, frame) {
  const [steps, done, [action]] = [track.at("plan", frame), Number(track.at("done", frame)[0] ?? 0), track.at("action", frame)];
  const running = steps[done] === action || steps[done - 1] !== action ? done : done - 1;
  const first = Math.max(0, running - 3);
  const state = (place) => (place < running ? "done" : place === running && steps[place] === action ? "running" : "");
  const items = steps.slice(first, first + MOST_STEPS).map((step, place) => element("li", state(first + place), step));
  byId("plan").start = first + 1;
  fill("plan", running < steps.length ? [...items, ...more(steps.length - first - MOST_STEPS)] : [], true);
  fill("methods", track.at("methods", frame).map((line) => element("li", line.endsWith("<- running") ? "running" : "", line)), true);
}

function drawTrees(track, frame) {
  const marks = new Map([["r", "running"], ["s", "succeeded"], ["f", "failed"], ["h", "halted"]]);
  const item = ({ depth, label, mark }) => {
    const made = element("li", `node ${marks.get(mark) ?? ""}`, label);
    made.style.setProperty("--depth", depth);
    return made;
  };
  fill("tree", track.trees.flatMap((tree) => [element("li", "faint", tree.name), ...track.nodes(tree, frame).map(item)]), true);
}

function drawEvents(track, past) {
  fill("events", past.slice(-MOST_EVENTS).reverse().map((entry) => {
    const [kind, text = "", ...claims] = wordsOf(entry);
    const holders = claimSentences(groupsOf(2, claims), entry[0]).flatMap((parts) => ["; ", ...parts]);
    return element("li", kind === "trouble" ? "trouble" : "", link(entry[0], track, numberOf(entry[0])), element("span", "", text, ...holders));
  }), true);
}

function drawBeliefs(track, frame) {
  const world = worlds.get(track.at("world", frame)[0]);
  const wanted = byId("find-fact").value.trim().toLowerCase();
  const latest = (facts) => facts.filter(({ fact }) => fact.toLowerCase().includes(wanted)).sort((a, b) => b.changed - a.changed);
  const item = ({ fact, value, changed }) => element("li", changed === frame ? "running" : "", element("span", "", fact), element("span", "", value));
  const list = (facts) => [...facts.slice(0, MOST_FACTS).map(item), ...more(facts.length - MOST_FACTS)];
  const shared = world ? [element("li", "faint", "Shared with others"), ...list(latest(world.facts(frame, "shared-")))] : [];
  fill("beliefs", [...list(latest(track.facts(frame))), ...shared, element("li", "faint", "A flag that is not listed is false.")]);
  byId("beliefs").parentElement.hidden = !track.channels.facts;
}

function drawPanel(track, frame) {
  const isPresent = track?.isPresent(frame) ?? false;
  document.querySelector("aside").classList.toggle("absent", !isPresent);
  byId("name").textContent = track?.name ?? "No character was recorded";
  if (!isPresent) {
    byId("goal").textContent = "";
    byId("doing").textContent = track ? "Not in the game in this frame" : "";
    fill("waits", []);
    return;
  }
  const past = track.entries("event").slice(0, indexAt(track.entries("event"), frame) + 1);
  drawHeadline(track, frame);
  drawWhy(track, frame, past);
  drawPlan(track, frame);
  drawTrees(track, frame);
  drawEvents(track, past);
  drawBeliefs(track, frame);
}
