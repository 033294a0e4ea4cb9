// Draws the work in each frame, and each character's goals and actions. Only the rows in view are drawn.

const FEWEST_FRAMES = 20;
const INK = { faint: "#8590a8", work: "#62b2ff", over: "#ff9652", text: "#0b0e15", light: "#c3cbdd", action: "#93a0bd", trouble: "#ff5470" };
const ACTIVITIES = new Map([
  ["Idle", { color: "#39435a", ink: INK.light, label: "idle" }],
  ["Searching", { color: "#f5d442", label: "waits for a plan" }],
  ["Waiting", { color: "#ff8a3d", label: "waits to start" }],
  ["Stuck", { color: "#d08bff", label: "has no plan" }],
]);

// Goals of one name share a color, whatever their arguments. Their hues run from green to blue, which no activity has, and
// the golden ratio keeps them apart.
const goalColors = new Map();
function goalColor(goal) {
  const [name] = goal.split("(");
  const { size } = goalColors;
  if (!goalColors.has(name)) goalColors.set(name, `oklch(${[80, 70, 89, 64][size % 4]}% 0.12 ${135 + 115 * ((0.2 + 0.618 * size) % 1)})`);
  return goalColors.get(name);
}

function drawLegend() {
  for (const { color, label } of [...ACTIVITIES.values(), { color: INK.trouble, label: "trouble" }]) {
    byId("legend").appendChild(element("span", "key", label)).style.setProperty("--key", color);
  }
}

/** Clears a canvas, and gives its context in CSS pixels. */
function begin(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { font: "11px system-ui, sans-serif", textBaseline: "middle" });
  return { context, width, height };
}

class Timeline {
  /** The frames in view. */
  first = 0;
  span = frames.length;

  constructor(roster) {
    this.roster = roster;
  }

  #x(frame, width) {
    return ((frame - this.first) / this.span) * width;
  }

  /** The frame and the character under a pointer. */
  locate({ clientX, clientY, target }) {
    const { left, top, width } = byId("lanes").getBoundingClientRect();
    const row = Math.floor((clientY - top + byId("rows").scrollTop) / ROW);
    return { frame: Math.floor(this.first + ((clientX - left) / width) * this.span), track: target.id === "lanes" ? this.roster.shown[row] : undefined };
  }

  zoom(factor, frame) {
    const span = Math.min(frames.length, Math.max(FEWEST_FRAMES, Math.round(this.span / factor)));
    [this.first, this.span] = [frame - ((frame - this.first) * span) / this.span, span];
    this.pan(0);
  }

  pan(by) {
    this.first = Math.max(0, Math.min(frames.length - this.span, Math.round(this.first + by)));
  }

  /** Brings a frame into view, and says whether that has moved the view. */
  follow(frame) {
    const isOutside = frame < this.first || frame >= this.first + this.span;
    if (isOutside) this.pan(frame - this.first - this.span / 2);
    return isOutside;
  }

  placeCursor(frame) {
    const { offsetLeft, clientWidth } = byId("ruler");
    byId("cursor").style.left = `${offsetLeft + this.#x(frame + 0.5, clientWidth)}px`;
    byId("cursor").hidden = frame < this.first || frame >= this.first + this.span;
  }

  draw(chosen) {
    const { scrollTop, clientHeight } = byId("rows");
    byId("lanes").style.height = `${Math.min(clientHeight, this.roster.shown.length * ROW)}px`;
    for (const id of ["budget", "ruler"]) byId(id).style.width = `${byId("lanes").clientWidth}px`;
    this.#drawWork();
    this.#drawRuler();
    const { context, width, height } = begin(byId("lanes"));
    for (let row = Math.floor(scrollTop / ROW); row < this.roster.shown.length && row * ROW < scrollTop + height; row += 1) {
      context.save();
      context.translate(0, row * ROW - scrollTop);
      this.#drawRow(context, width, this.roster.shown[row], this.roster.shown[row] === chosen);
      context.restore();
    }
  }

  #drawRow(context, width, track, isChosen) {
    const fill = (color, from, to, y, height) => {
      context.fillStyle = color;
      const [left, right] = [Math.max(0, this.#x(from, width)), Math.min(width, this.#x(to, width))];
      context.fillRect(left, y, Math.max(0.5, right - left - (right - left > 3 ? 1 : 0)), height);
      return [left, right - left];
    };
    const lane = (spans, y, height, styleOf) => {
      for (let index = Math.max(0, indexAt(spans, this.first)); spans[index]?.[0] < this.first + this.span; index += 1) {
        const [from, value] = spans[index];
        const { color, label = value, ink = INK.text } = (value !== undefined && styleOf(value)) || {};
        if (!color) continue;
        const [left, room] = fill(color, from, spans[index + 1]?.[0] ?? frames.length, y, height);
        if (room < 30) continue;
        context.fillStyle = ink;
        context.fillText(label.slice(0, Math.floor((room - 6) / 6)), left + 3, y + height / 2 + 0.5, room - 6);
      }
    };
    const { goal, activity, action, trouble } = track.lanes;
    const background = isChosen ? "#252f44" : "#0e121b";
    fill(background, 0, frames.length, 0, ROW);
    lane(goal, 3, 14, (name) => ({ color: goalColor(name) }));
    lane(activity, 18, 13, (name) => ACTIVITIES.get(name));
    lane(action, 18, 13, () => ({ color: INK.action }));
    for (const [from, to] of track.absences) if (to > this.first) fill(background, from, to, 0, ROW);
    context.fillStyle = INK.trouble;
    for (const [frame] of trouble.slice(indexAt(trouble, this.first - 1) + 1, indexAt(trouble, this.first + this.span) + 1)) {
      context.fillRect(this.#x(frame, width) - 1, 0, 2, 8);
    }
  }

  /** Each column of pixels shows the worst of its frames. */
  #drawWork() {
    const { context, width, height } = begin(byId("budget"));
    const inView = frames.slice(this.first, this.first + this.span);
    const top = inView.reduce((most, [, , spent, budget = 0]) => Math.max(most, spent, Math.min(budget, 1e9)), 1);
    const columns = Math.max(1, Math.min(Math.floor(width), inView.length));
    for (let column = 0; column < columns; column += 1) {
      const own = inView.slice(...[column, column + 1].map((edge) => Math.floor((edge * inView.length) / columns)));
      const [, , spent, budget] = own.reduce((worst, frame) => (frame[2] > worst[2] ? frame : worst));
      const [x, wide, y] = [(column * width) / columns, width / columns, (units) => height - 1 - ((height - 4) * units) / top];
      context.fillStyle = spent > budget ? INK.over : INK.work;
      context.fillRect(x, y(spent), wide > 3 ? wide - 1 : wide, height);
      context.fillStyle = "#fff";
      if (budget !== undefined) context.fillRect(x, y(budget), wide, 1);
    }
  }

  #drawRuler() {
    const { context, width, height } = begin(byId("ruler"));
    const least = Math.max(1, (this.span * 70) / width);
    const step = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(least))).find((step) => step >= least);
    const [[offset]] = frames;
    context.fillStyle = INK.faint;
    for (let number = Math.ceil((offset + this.first) / step) * step; number - offset < this.first + this.span; number += step) {
      const x = this.#x(number - offset, width);
      context.fillRect(x, height - 7, 1, 7);
      context.fillText(number.toLocaleString("en"), x + 4, height / 2);
    }
  }
}
