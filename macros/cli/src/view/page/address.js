// The address keeps the frame and the character, so that a moment can be reloaded or sent to somebody.

/** Browsers refuse to change the address in every frame. */
const ADDRESS_DELAY_MILLISECONDS = 400;

function addressOf(frame, track) {
  return `#${new URLSearchParams({ frame: frames[frame][0], ...(track && { character: track.name }) })}`;
}

/** A part that is missing, or that names nothing in this trace, is `undefined`. */
function readAddress(hash) {
  const parts = new URLSearchParams(hash.slice(1));
  const number = parts.get("frame") ?? "";
  return { frame: /^\d+$/.test(number) ? frameOf(Number(number)) : undefined, track: charactersByName.get(parts.get("character")) };
}

class Address {
  #wanted;
  #timer;

  /** Writes it at once, unless it has just been written. */
  keep(frame, track) {
    this.#wanted = addressOf(frame, track);
    if (this.#timer === undefined) this.#write();
  }

  #write() {
    this.#timer = undefined;
    if (location.hash === this.#wanted) return;
    history.replaceState(null, "", this.#wanted);
    this.#timer = setTimeout(() => this.#write(), ADDRESS_DELAY_MILLISECONDS);
  }

  /** Goes to another address, from which Back returns to the present one. */
  push(hash) {
    history.replaceState(null, "", this.#wanted);
    if (hash !== this.#wanted) history.pushState(null, "", hash);
  }
}
