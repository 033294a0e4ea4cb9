// The list of characters: which are shown, and in what order.

const ROW = 34;

const byTime = (label, activity) => ({ label, measure: (track) => timeSpent(track, activity), show: duration });
const byWork = (label, measure) => ({ label, measure, show: (units) => counted(units, "unit"), needsWork: true });
const ORDERS = new Map([
  ["arrival", { label: "Sort: as recorded" }],
  ["idle", byTime("Most idle", "Idle")],
  ["stuck", byTime("Most without a plan", "Stuck")],
  ["waiting", byTime("Most waiting to start", "Waiting")],
  ["searching", byTime("Most waiting for a plan", "Searching")],
  ["work", byWork("Most work", totalWork)],
  ["frame", byWork("Most work in this frame", workIn)],
]);

class Roster {
  shown = characters;
  #sorted = characters;
  #wanted = "";
  #buttons = new Map();

  constructor(choose) {
    for (const track of characters) {
      const button = Object.assign(element("button", "", track.name, element("small", "")), { title: track.name, ariaLabel: track.name });
      button.addEventListener("click", () => choose(track));
      this.#buttons.set(track, button);
    }
    for (const [value, { label, needsWork }] of ORDERS) {
      if (hasSpenders || !needsWork) byId("order").append(new Option(label, value));
    }
    this.#list();
  }

  sort(order, frame) {
    const { measure, show } = ORDERS.get(order);
    const values = new Map(characters.map((track) => [track, measure?.(track, frame) ?? 0]));
    this.#sorted = characters.toSorted((a, b) => values.get(b) - values.get(a));
    for (const [track, button] of this.#buttons) {
      button.lastChild.textContent = button.ariaDescription = show?.(values.get(track)) ?? "";
    }
    this.#list();
  }

  /** Shows only the names that have a text in them, and gives the one that fits it best. */
  find(text) {
    const wanted = (this.#wanted = text.trim().toLowerCase());
    this.#list();
    if (!wanted) return undefined;
    // "Guard 19" means that guard, and not Guard 190.
    const rest = ({ name }) => name.length + (name.toLowerCase().startsWith(wanted) ? 0 : 1e6);
    return this.shown.toSorted((a, b) => rest(a) - rest(b))[0];
  }

  #list() {
    this.shown = this.#sorted.filter((track) => track.name.toLowerCase().includes(this.#wanted));
    const buttons = this.shown.map((track) => this.#buttons.get(track));
    fill("names", buttons.length === 0 && this.#wanted ? [element("p", "", "No such name")] : buttons);
  }

  mark(chosen) {
    this.#buttons.get(this.marked)?.removeAttribute("aria-current");
    this.#buttons.get((this.marked = chosen))?.setAttribute("aria-current", "true");
  }

  /** Scrolls a character's row to the middle, unless it is in view. */
  reveal(track) {
    const rows = byId("rows");
    const top = this.shown.indexOf(track) * ROW;
    const isHidden = top < rows.scrollTop || top + ROW > rows.scrollTop + rows.clientHeight;
    if (top >= 0 && isHidden) rows.scrollTop = top - (rows.clientHeight - ROW) / 2;
  }
}
