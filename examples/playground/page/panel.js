// Shows the chosen NPC's mind. Names go in through `textContent`, never as markup.

const byId = (id) => document.getElementById(id);

// Writing only what has changed spares the layout, and lets the visitor select text.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function setMood(element, mood) {
  if (element.dataset.mood !== mood) element.dataset.mood = mood;
}

const listed = new WeakMap();

/** Fills a list anew if its entries have changed, and says whether they have. */
function setList(list, entries, makeItem) {
  const key = JSON.stringify(entries);
  if (listed.get(list) === key) return false;
  listed.set(list, key);
  list.replaceChildren(...entries.map(makeItem));
  return true;
}

function textElement(tag, textContent) {
  return Object.assign(document.createElement(tag), { textContent });
}

/** A step or a node, with its name set off from its arguments. */
function callItem({ label, status, depth = 0 }) {
  const item = Object.assign(document.createElement("li"), { className: status, title: label });
  const [name] = label.split("(");
  item.append(textElement("b", name), label.slice(name.length));
  item.style.setProperty("--depth", depth);
  return item;
}

/** A sentence of an explanation, which quotes the domain in backticks. */
function reasonItem(sentence) {
  const item = document.createElement("li");
  item.append(...sentence.split("`").map((part, index) => (index % 2 ? textElement("code", part) : part)));
  return item;
}

function drawPlan({ done, ahead, why }) {
  const steps = why ? [] : [
    ...done.map((label) => ({ label, status: "done" })),
    ...ahead.map((label, index) => ({ label, status: index === 0 ? "running" : "waiting" })),
  ];
  const list = byId("plan");
  if (setList(list, steps, callItem)) {
    list.scrollTop = (list.querySelector(".running")?.offsetTop ?? 0) - list.clientHeight / 3;
  }
  setList(byId("why"), why?.split("\n") ?? [], reasonItem);
  setText(byId("plan-title"), why ? "Why there is no plan" : "Plan");
  setText(byId("plan-progress"), why || ahead.length === 0 ? "" : `step ${done.length + 1} of ${steps.length}`);
}

/** On a narrow screen the panel is below the fold, so its gist stays at the bottom edge. */
function drawGlance({ goal, ahead, why }, chosen, isPaused) {
  setText(byId("glance-goal"), `NPC ${chosen + 1}: ${goal}${isPaused ? " (paused, so stale)" : ""}`);
  setText(byId("glance-step"), why?.split("\n")[0].replaceAll("`", "") ?? (ahead.slice(0, 2).join(", then ") || "No step ahead"));
}

function drawPanel({ mind, npcs }, level, chosen, timing, isPaused) {
  const { area, mood } = npcs[chosen];
  for (const element of [document.querySelector("aside"), byId("glance")]) setMood(element, mood);
  byId("stale").hidden = !isPaused;
  drawGlance(mind, chosen, isPaused);
  setText(byId("npc-name"), `NPC ${chosen + 1}`);
  setText(byId("npc-status"), `${mind.hurt ? "hurt, " : ""}in ${level.rooms[area].name}`);
  setText(byId("goal"), mind.goal);
  setText(byId("holding"), `Holds ${mind.holding.join(", ") || "nothing"}`);
  setText(byId("search-time"), timing ? formatMicroseconds(timing.microseconds) : "");
  setText(byId("search-method"), timing ? `per search, over ${timing.runs.toLocaleString("en")} runs` : "no search yet");
  drawPlan(mind);
  setList(byId("tree"), mind.tree, callItem);
}
