// A search is often shorter than one tick of a browser's clock, so it is timed in batches.

const BATCH_MILLISECONDS = 2;
const BATCHES = 5;

/** Repeats `run` from one tick of the clock to a later one, which leaves no rounding at either end. */
function timeBatch(run) {
  const before = performance.now();
  let start, end, runs = 0;
  do start = performance.now(); while (start === before);
  do {
    run();
    runs += 1;
    end = performance.now();
  } while (end - start < BATCH_MILLISECONDS);
  return { runs, microseconds: (1000 * (end - start)) / runs };
}

/** Times one search at a time, a batch in each frame, so that the page stays smooth. */
class Stopwatch {
  #subject;
  #batches = [];

  /** The median of the batches so far, or nothing if `run` says that there is no search. */
  measure(subject, run) {
    if (subject !== this.#subject) [this.#subject, this.#batches] = [subject, []];
    if (this.#batches.length < BATCHES && run()) this.#batches.push(timeBatch(run));
    if (this.#batches.length === 0) return undefined;
    const times = this.#batches.map((batch) => batch.microseconds).sort((a, b) => a - b);
    return { microseconds: times[times.length >> 1], runs: this.#batches.reduce((sum, batch) => sum + batch.runs, 0) };
  }
}

function formatMicroseconds(time) {
  return time >= 1000 ? `${(time / 1000).toFixed(1)} ms` : `${time.toFixed(time < 10 ? 1 : 0)} µs`;
}
