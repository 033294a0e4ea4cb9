// Says what a character does, and why. Each reason has a link to the frame since which it has been so.

const DOINGS = new Map([
  ["Idle", ["Idle", ": no goal calls for a plan"]],
  ["Searching", ["Waits for a plan", ""]],
  ["Waiting", ["Waits", ""]],
  ["Stuck", ["Stuck", ": no unmet goal has a plan that it may use"]],
]);
const JOBS = new Map([
  ["absent", () => "none is to be done"],
  ["taken", (count) => `${count} taken by others`],
  ["beyond", (count) => `${count} beyond it`],
  ["blocked", (count) => `${count} held up by a claim, a ban or a kept goal`],
  ["no-crew", (count) => `${count} short of a crew`],
  ["not-yet", (count) => `${count} for which it is too early`],
  ["unsuited", (count) => `${count} whose conditions do not hold for it`],
  ["unseen", (count) => `${count} that it has yet to weigh`],
  ["declined", (count) => `${count} ruled out by utility or left to others' claims`],
]);

/** What is so in the first frame of a trace that has dropped earlier ones may be older. */
function since(track, frame) {
  const mayBeOlder = frame === 0 && frames[0][0] > 0;
  return element("small", "since", "since ", link(frame, track, numberOf(frame)), mayBeOlder ? " or before" : "");
}

const nameLink = (name, frame) => (charactersByName.has(name) ? link(frame, charactersByName.get(name), name) : name);

/** Makes sentences such as "Bed is held by Ann and the game" of pairs of their start and a holder. */
function claimSentences(claims, frame) {
  const holder = ([, name]) => [name ? nameLink(name, frame) : "the game"];
  const starts = [...new Set(claims.map(([start]) => start))];
  return starts.map((start) => [`${start} `, ...series(claims.filter(([other]) => other === start).map(holder))]);
}

/** The claims in the way of a goal. With an empty goal, those for which the next step waits. */
function holderItems(track, frame, goal, className) {
  const own = groupsOf(3, track.at("holders", frame)).filter(([other]) => other === goal);
  return [...new Set(own.map(([, start]) => start))].map((start) => {
    const claims = own.filter(([, other]) => other === start);
    const latest = Math.max(...claims.map((claim) => track.since("holders", frame, ...claim)));
    return element("li", className, ...claimSentences(claims.map((claim) => claim.slice(1)), frame)[0], " ", since(track, latest));
  });
}

/** For a wait on the clock or a crew. */
function waitItems(track, frame) {
  const [start, ...names] = track.at("wait", frame);
  if (!start) return [];
  const age = since(track, track.since("wait", frame, start, ...names));
  return [element("li", "", `${start} `, ...series(names.map((name) => [nameLink(name, frame)])), names.length > 0 ? " " : "", age)];
}

function drawHeadline(track, frame) {
  const [[goal], [action], [activity]] = ["goal", "action", "activity"].map((channel) => track.at(channel, frame));
  byId("goal").textContent = goal ?? (activity ? "No goal" : "");
  byId("goal").style.color = goal ? goalColor(goal) : "";
  const parts = [];
  if (DOINGS.has(activity)) {
    const [state, cause] = DOINGS.get(activity);
    const step = activity === "Waiting" ? track.at("plan", frame)[track.at("done", frame)[0]] : undefined;
    const first = track.since("activity", frame, activity);
    parts.push(`${state}${step ? ` to start ${step}` : ""}${cause} `, since(track, first), element("small", "", `, for ${duration(timeBetween(first, frame))}`));
  }
  if (action) parts.push(`${parts.length > 0 ? ". " : ""}Does ${action}`);
  fill("doing", parts);
  fill("waits", [...waitItems(track, frame), ...holderItems(track, frame, "", "")]);
}

function drawJobs(track, frame) {
  const counts = groupsOf(2, track.at("jobs", frame)).filter(([kind]) => JOBS.has(kind));
  if (counts.length === 0) return fill("jobs", []);
  const latest = Math.max(...counts.map((pair) => track.since("jobs", frame, ...pair)));
  fill("jobs", [element("b", "", "Jobs"), ": ", ...series(counts.map(([kind, count]) => [JOBS.get(kind)(count)])), " ", since(track, latest)]);
}

/** The lines that the game's `why_no_plan` gave, under the frame in which it did. */
function explanationItems(track, frame, goal, lines) {
  if (lines.length === 0) return [];
  const [, number, standing] = groupsOf(3, track.at("explained", frame)).find(([other]) => other === goal) ?? [];
  const found = number === undefined ? track.since("setbacks", frame, goal, lines[0]) : frameOf(Number(number));
  const className = standing === "outdated" ? "reason outdated" : "reason";
  const when = frames[found] ? link(found, track, numberOf(found)) : figure(Number(number));
  const age = element("small", "", "As of frame ", when, standing === "outdated" ? ", and things have changed since:" : ":");
  return [element("li", className, age), ...lines.map((line) => element("li", `${className} line`, ...sentence(line)))];
}

function drawSetbacks(track, frame) {
  const pairs = groupsOf(2, track.at("setbacks", frame));
  fill("setbacks", [...new Set(pairs.map(([goal]) => goal))].flatMap((goal) => {
    const [setback, ...lines] = pairs.filter(([other]) => other === goal).map(([, line]) => line);
    if (!setback) return [element("li", "faint", goal)];
    const age = since(track, track.since("setbacks", frame, goal, setback));
    return [
      element("li", "", element("b", "", goal), ": ", ...sentence(setback), " ", age),
      ...explanationItems(track, frame, goal, lines),
      ...holderItems(track, frame, goal, "reason holder"),
    ];
  }));
}

function drawVerdicts(track, frame) {
  const [current] = track.at("goal", frame);
  fill("weights", groupsOf(2, track.at("weights", frame)).map(([goal, verdict]) => {
    const age = verdict ? since(track, track.since("weights", frame, goal, verdict)) : "";
    return element("li", goal === current ? "running" : "", element("span", "", goal), element("span", "", ...sentence(verdict)), age);
  }));
}

function drawWhy(track, frame, past) {
  const change = past.findLast((entry) => texts[entry[1]] === "switch");
  fill("cause", change ? ["In frame ", link(change[0], track, numberOf(change[0])), ` it ${texts[change[2]]}.`] : []);
  drawJobs(track, frame);
  drawSetbacks(track, frame);
  drawVerdicts(track, frame);
  byId("cause").parentElement.hidden = !track.channels.activity;
}
