// Shows one character at one moment. Names go in through `textContent`, never as markup.

const MOST_FACTS = 150;
const MOST_STEPS = 200;
const MOST_EVENTS = 10;
const DOINGS = new Map([["Idle", "Idle: every goal is met or ruled out"], ["Searching", "Waits for a plan"], ["Stuck", "Stuck: no goal has a plan"]]);

const numberOf = (frame) => frames[frame][0].toLocaleString("en");

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** Explanations quote the domain in backticks. */
const sentence = (text) => text.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));

/** Fills a list, and hides its section if `isOptional` and it is empty. */
function fill(id, items, isOptional = false) {
  byId(id).replaceChildren(...items);
  if (isOptional) byId(id).parentElement.hidden = items.length === 0;
}

const more = (count) => (count > 0 ? [element("li", "faint", `and ${count.toLocaleString("en")} more`)] : []);

function drawHeadline(track, frame) {
  const [[goal], [action], [activity]] = ["goal", "action", "activity"].map((channel) => track.at(channel, frame));
  byId("goal").textContent = goal ?? (activity ? "No goal" : "");
  byId("goal").style.color = goal ? goalColor(goal) : "";
  byId("doing").textContent = [DOINGS.get(activity), action && `Does ${action}`].filter(Boolean).join(". ");
}

function drawWhy(track, frame, past) {
  const change = past.findLast((entry) => texts[entry[1]] === "switch");
  byId("cause").textContent = change ? `In frame ${numberOf(change[0])} it ${texts[change[2]]}.` : "";
  const setbacks = pairsOf(track.at("setbacks", frame));
  fill("setbacks", setbacks.map(([goal, line], place) =>
    goal === setbacks[place - 1]?.[0] ? element("li", "reason", ...sentence(line)) : element("li", "", element("b", "", goal), ": ", ...sentence(line))));
  const [current] = track.at("goal", frame);
  fill("weights", pairsOf(track.at("weights", frame)).map(([goal, verdict]) =>
    element("li", goal === current ? "running" : "", element("span", "", goal), element("span", "", ...sentence(verdict)))));
  byId("cause").parentElement.hidden = !track.channels.activity;
}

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

function drawEvents(past, seek) {
  fill("events", past.slice(-MOST_EVENTS).reverse().map(([frame, kind, text]) => {
    const button = element("button", "", numberOf(frame));
    button.addEventListener("click", () => seek(frame));
    return element("li", texts[kind] === "trouble" ? "trouble" : "", button, element("span", "", texts[text] ?? ""));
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

function drawPanel(track, frame, seek) {
  const isPresent = track?.isPresent(frame) ?? false;
  document.querySelector("aside").classList.toggle("absent", !isPresent);
  byId("name").textContent = track?.name ?? "No character was recorded";
  if (!isPresent) {
    [byId("goal").textContent, byId("doing").textContent] = ["", track ? "Not in the game in this frame" : ""];
    return;
  }
  const past = track.entries("event").slice(0, indexAt(track.entries("event"), frame) + 1);
  drawHeadline(track, frame);
  drawWhy(track, frame, past);
  drawPlan(track, frame);
  drawTrees(track, frame);
  drawEvents(past, seek);
  drawBeliefs(track, frame);
}
