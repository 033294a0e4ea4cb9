// The trace, by track and channel. An entry of a channel is the index of a frame, and then the numbers of texts.

const { title, version, texts, frames, tracks: rawTracks } = JSON.parse(document.getElementById("trace").textContent);

/** The index of the last entry that is no later than a frame, or -1. */
function indexAt(entries, frame) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle][0] <= frame) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const wordsOf = (entry) => entry?.slice(1).map((text) => texts[text]) ?? [];
const groupsOf = (size, words) =>
  Array.from({ length: Math.floor(words.length / size) }, (_, group) => words.slice(size * group, size * (group + 1)));

/** The index of the frame with a number. A full recorder has dropped its first frames. */
const frameOf = (number) => number - frames[0][0];

class Track {
  #lanes;

  constructor({ name, channels }) {
    Object.assign(this, { name: texts[name], channels });
    this.trees = [...new Set(this.entries("nodes").map((entry) => entry[1]))].map((tree) => {
      const own = (channel) => this.entries(channel).filter((entry) => entry[1] === tree);
      return { name: texts[tree], nodes: own("nodes"), marks: own("marks") };
    });
    // Each absence lasts until the track's next entry.
    this.absences = this.entries("gone").map(([frame, ago]) => {
      const next = (channel) => this.entries(channel)[indexAt(this.entries(channel), frame) + 1]?.[0] ?? frames.length;
      return [frame - Number(texts[ago]) + 1, Math.min(next("activity"), next("marks"))];
    });
    this.arrival = Math.min(...["activity", "marks"].map((channel) => this.entries(channel)[0]?.[0] ?? Infinity));
  }

  entries(channel) {
    return this.channels[channel] ?? [];
  }

  at(channel, frame) {
    return wordsOf(this.entries(channel)[indexAt(this.entries(channel), frame)]);
  }

  isPresent(frame) {
    return frame >= this.arrival && !this.absences.some(([from, to]) => from <= frame && frame < to);
  }

  /** The frame since which a channel has had some words, side by side, without a break. */
  since(channel, frame, ...words) {
    const entries = this.entries(channel);
    const hasWords = (entry) =>
      entry.some((_, place) => place > 0 && words.every((word, offset) => texts[entry[place + offset]] === word));
    let first = indexAt(entries, frame);
    while (first > 0 && hasWords(entries[first - 1])) first -= 1;
    const comeback = this.absences.findLast(([, to]) => to <= frame)?.[1] ?? 0;
    return Math.max(entries[first]?.[0] ?? frame, comeback);
  }

  /** Each fact with its value, and the frame of its last change if that is known. */
  facts(frame, prefix = "") {
    const [all, changes] = [this.entries(`${prefix}facts`), this.entries(`${prefix}changes`)];
    const start = all[indexAt(all, frame)];
    const facts = new Map();
    const take = (entry, changed) => {
      for (let place = 1; place + 1 < entry.length; place += 2) facts.set(entry[place], [entry[place + 1], changed]);
    };
    if (!start) return [];
    take(start, -1);
    for (const entry of changes.slice(indexAt(changes, start[0] - 1) + 1, indexAt(changes, frame) + 1)) take(entry, entry[0]);
    return [...facts].map(([fact, [value, changed]]) => ({ fact: texts[fact], value: texts[value], changed }));
  }

  nodes({ nodes, marks }, frame) {
    const letters = wordsOf(marks[indexAt(marks, frame)])[1] ?? "";
    const pairs = groupsOf(2, wordsOf(nodes[indexAt(nodes, frame)]).slice(1));
    return pairs.map(([depth, label], place) => ({ depth: Number(depth), label, mark: letters[place] }));
  }

  /** What the timeline draws: lists of a first frame and a label, if there is one from then on. */
  get lanes() {
    const lane = (entries, label, isRepeat = () => false) => entries.reduce((spans, entry) => {
      if (spans.at(-1)?.[1] !== label(entry) || isRepeat(entry)) spans.push([entry[0], label(entry)]);
      return spans;
    }, []);
    const first = (entry) => texts[entry[1]];
    const isComeback = ([frame]) => this.absences.some(([, to]) => to === frame);
    const [tree] = this.trees;
    const running = ([frame]) => this.nodes(tree, frame).findLast((node) => node.mark === "r")?.label;
    return (this.#lanes ??= {
      goal: lane(this.entries("goal"), first),
      // An agent that waits for a new plan may go on with the old one, and then does not stand still.
      activity: lane(this.entries("action"), (entry) => (first(entry) ? undefined : this.at("activity", entry[0])[0]), isComeback),
      action: this.channels.action || !tree ? lane(this.entries("action"), first, (entry) => entry.length > 2) : lane(tree.marks, running),
      trouble: this.entries("event").filter((entry) => first(entry) === "trouble"),
    });
  }
}

const allTracks = rawTracks.map((raw) => new Track(raw));
const characters = allTracks.filter((track) => track.arrival < Infinity);
const charactersByName = new Map(characters.map((track) => [track.name, track]));
const worlds = new Map(allTracks.map((track) => [track.name, track]));
