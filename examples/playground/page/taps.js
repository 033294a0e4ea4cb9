// Decides what a press on the map means.
//
// NPCs crowd the doorways, so a door or a bulb comes before any NPC that stands on it. To hold the press chooses that NPC.

const HOLD_MILLISECONDS = 500;
/** A pointer that moves further swipes or drags. */
const SLOP_PIXELS = 12;
/** Within `own` pixels a finger means a door or a bulb, and within `near` it does unless an NPC is nearer. */
const FINGER = { own: 18, near: 24 };
const MOUSE = { own: 0, near: 0 };
/** In the map's units. */
const NPC_REACH = 13;

function nearest(targets, [x, y]) {
  const measured = targets.map((target) => ({ ...target, gap: Math.hypot(target.spot[0] - x, target.spot[1] - y) }));
  return measured.reduce((best, target) => (target.gap < best.gap ? target : best), { gap: Infinity });
}

/** What a tap and a hold at a spot would do. Each target has a `spot` and an `act`, and a control has a `reach` too. */
function meaning(spot, pointer, unitsPerPixel, { controls, npcs, floorAt }) {
  const near = pointer.near * unitsPerPixel;
  const control = nearest(controls, spot);
  const npc = nearest(npcs, spot);
  const isOnNpc = npc.gap <= Math.max(NPC_REACH, near);
  const isOnControl = control.gap <= Math.max(control.reach, pointer.own * unitsPerPixel) || (control.gap <= near && control.gap < npc.gap);
  const tap = isOnControl ? control.act : isOnNpc ? npc.act : floorAt(spot);
  return { tap, hold: isOnNpc ? npc.act : tap };
}

/** A press is read when it begins, since NPCs walk on under the finger. It acts when it ends, unless it was a swipe. */
function catchTaps(svg, currentMap) {
  let press;
  const hasStrayed = (event) => Math.hypot(event.clientX - press.x, event.clientY - press.y) > SLOP_PIXELS;
  svg.addEventListener("pointerdown", (down) => {
    const map = currentMap();
    const pointer = down.pointerType === "mouse" ? MOUSE : FINGER;
    const acts = meaning(map.spotOf(down), pointer, 1 / svg.getScreenCTM().a, map.targets());
    // A second finger makes it a pinch.
    press = down.isPrimary && down.button === 0 ? { ...acts, x: down.clientX, y: down.clientY, start: down.timeStamp } : undefined;
  });
  svg.addEventListener("pointermove", (move) => {
    if (press && hasStrayed(move)) press = undefined;
  });
  svg.addEventListener("pointerup", (up) => {
    if (press && !hasStrayed(up)) (up.timeStamp - press.start < HOLD_MILLISECONDS ? press.tap : press.hold)?.();
    press = undefined;
  });
  // A browser cancels the pointer when it begins to scroll.
  for (const type of ["pointercancel", "pointerleave"]) svg.addEventListener(type, () => (press = undefined));
  svg.addEventListener("contextmenu", (menu) => press && menu.preventDefault());
}
