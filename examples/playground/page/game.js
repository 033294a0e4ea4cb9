// The WebAssembly module, as plain functions. See game/src/exports.rs.

async function loadGame(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const { exports } = (await WebAssembly.instantiate(bytes)).instance;
  const decoder = new TextDecoder();
  const text = (length) => {
    const address = exports.playground_reply();
    return decoder.decode(new Uint8Array(exports.memory.buffer, address, length));
  };
  return {
    newLevel: (seed) => JSON.parse(text(exports.playground_new_level(seed))),
    frame: (chosen) => JSON.parse(text(exports.playground_frame(chosen))),
    transcript: (seed) => text(exports.playground_transcript(seed)),
    advance: (milliseconds) => exports.playground_advance(Math.round(milliseconds * 1000)),
    setCrowd: exports.playground_set_crowd,
    toggleLock: exports.playground_toggle_lock,
    toggleLight: exports.playground_toggle_light,
    movePlayer: exports.playground_move_player,
    setRoaming: exports.playground_set_roaming,
    repeatSearch: exports.playground_repeat_search,
  };
}
