// Drives the playground as a visitor does. `.ci/pages` runs it, and sets the variables that it reads.

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { createInterface } = require("node:readline");
const { after, afterEach, before, beforeEach, describe, it } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const { CHROMIUM, NATIVE_TRANSCRIPT, PAGE_FILE, SEEDS, SERVER } = process.env;
let server, address, browser, page, faults;

const text = (selector) => page.locator(selector).textContent();
const texts = (selector) => page.locator(selector).allTextContents();
const count = (selector) => page.locator(selector).count();
const button = (name) => page.getByRole("button", { name, exact: true });
const level = () => page.evaluate(() => playground.level);
const frame = () => page.evaluate(() => playground.game.frame(playground.chosen));

/** Plays the paused game on without waiting for the clock, so every run sees the same frames. */
const play = (seconds) => page.evaluate((frames) => {
  for (let played = 0; played < frames; played += 1) playground.game.advance(50);
  playground.play(0);
}, seconds * 20);

async function open(device) {
  await page?.close();
  page = await browser.newPage(device);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(`asked for ${request.url()}`));
  await page.goto(address);
  await page.waitForSelector(".npc");
}

async function build(seed) {
  await page.fill("#seed", String(seed));
  await button("Build").click();
  await play(0);
}

/** Clicks a room's floor beside its name, where nothing else stands. */
async function movePlayer(area) {
  await page.locator(".room text").nth(area).evaluate((name) => name.scrollIntoView({ block: "center" }));
  await page.locator(".room text").nth(area).click();
  await play(0.25);
}

/** By the keyboard. */
async function setDoorsLocked(area, wanted) {
  const [{ doors }, { locked }] = [await level(), await frame()];
  for (const [index, door] of doors.entries()) {
    if (door.areas.includes(area) && locked[index] !== wanted) await button(`Lock ${door.name}`).press("Enter");
  }
}

/** Leaves NPC 1 alone in the level, and gives an empty area that no keycard opens. */
async function findHideout() {
  await page.fill("#crowd", "1");
  const [{ rooms, doors }, { npcs }] = [await level(), await frame()];
  const isSafe = (area) => area !== npcs[0].area && !doors.some((door) => door.hasKeycard && door.areas.includes(area));
  return [...rooms.keys()].find(isSafe);
}

async function playUntil(isReached) {
  for (let step = 0; step < 240 && !(await isReached()); step += 1) await play(0.25);
  assert.ok(await isReached(), `a minute of play did not bring ${isReached}`);
}

/** Opens the running game on a phone. What the map asks of the game is noted and not done, since NPCs open doors too. */
async function openOnPhone(crowd) {
  await open({ viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true });
  await page.fill("#crowd", String(crowd));
  await page.evaluate(() => {
    window.commands = [];
    for (const name of ["toggleLock", "toggleLight", "movePlayer"]) playground.map.commands[name] = (what) => commands.push([name, what]);
    const { choose } = playground.map.commands;
    playground.map.commands.choose = (npc) => commands.push(["choose", choose(npc)]);
    document.getElementById("map").scrollIntoView({ block: "start" });
  });
  const session = await page.context().newCDPSession(page);
  // Each event has its time, so that a slow machine makes no hold of a tap.
  const send = (type, touchPoints, timestamp) => session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
  return async ([first, ...path], milliseconds = 80, meanwhile = async () => {}) => {
    const start = Date.now() / 1000;
    await send("touchStart", [first], start);
    for (const point of path) await send("touchMove", [point], start + milliseconds / 2000);
    await meanwhile();
    await send("touchEnd", [], start + milliseconds / 1000);
    return page.evaluate(() => commands.splice(0));
  };
}

const middles = (selector) => page.locator(selector).evaluateAll((all) => all.map((one) => {
  const { x, y, width, height } = one.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}));

describe("the playground", { timeout: 400_000 }, () => {
  before(async () => {
    server = spawn(SERVER, ["--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
    const { value: greeting } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    [address] = greeting.match(/http:\/\/127\.0\.0\.1:\d+\//);
    browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
  });

  after(async () => {
    server?.kill();
    await browser?.close();
  });

  beforeEach(async ({ name }) => {
    faults = [];
    if (name.startsWith("on a phone")) return;
    await open({ viewport: { width: 1280, height: 800 } });
    await button("Pause").click();
    await build(1);
  });

  afterEach(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });

  it("gives the same levels, plans, tree orders and play as native code", async () => {
    const seeds = SEEDS.split(" ").map(Number);
    const lines = (await page.evaluate((seeds) => seeds.map(playground.game.transcript).join(""), seeds)).split("\n");
    assert.deepEqual(lines, readFileSync(NATIVE_TRANSCRIPT, "utf8").split("\n"));
    for (const search of ["Fast", "Cheapest", "Anytime"]) {
      const found = new RegExp(`^plan \\S+ ${search} g\\d: Ok`);
      assert.equal(lines.filter((line) => found.test(line)).length, 6 * seeds.length);
    }
    for (const start of ["(define ", "map ", "orders ", "frame "]) {
      assert.equal(new Set(lines.filter((line) => line.startsWith(start))).size, seeds.length);
    }
  });

  it("shows a goal, a plan, the running nodes and a search time", async () => {
    await playUntil(async () => (await text("#goal")) === "Wound the player");
    assert.match((await texts("#plan li")).at(-1), /^(stab|shoot)\(\w+, area\d\)$/);
    assert.equal(await count("#plan .running"), 1);
    assert.deepEqual(await texts("#tree .running"), ["priority", "sequence", "achieve(WoundPlayer, npc.agent())"]);
    assert.match(await text("#search-time"), /^(?!0\.0 )[\d.]+ [µm]s$/);
    await playUntil(async () => (await texts("#tree .succeeded")).includes("achieve(WoundPlayer, npc.agent())"));
  });

  it("stands still while paused, and runs by itself from a file", async () => {
    const spot = () => page.locator(".marker").getAttribute("transform");
    const pausedAt = await spot();
    await page.waitForTimeout(300);
    assert.equal(await spot(), pausedAt);
    const hasLeft = (spot) => document.querySelector(".marker").getAttribute("transform") !== spot;
    await button("Resume").click();
    await page.waitForFunction(hasLeft, pausedAt);
    await page.goto(pathToFileURL(PAGE_FILE).href);
    await page.waitForFunction(hasLeft, await spot());
  });

  it("locks a door and switches a light at a click", async () => {
    await page.fill("#crowd", "1");
    await play(0);
    for (const [selector, field] of [[".door", "locked"], ["#map .switch", "lit"]]) {
      const was = (await frame())[field][0];
      for (const expected of [!was, was]) {
        await page.locator(selector).first().click();
        await play(0);
        assert.equal((await frame())[field][0], expected);
        assert.equal(await page.locator(selector).first().getAttribute("aria-pressed"), String(expected));
      }
    }
  });

  it("plans for where the player is put, and for the dark", async () => {
    const area = await findHideout();
    await movePlayer(area);
    assert.equal((await frame()).player.area, area);
    assert.equal(await page.isChecked("#roaming"), false);
    if ((await frame()).lit[area]) await button(`Light area${area}`).click();
    const isPlanned = (pattern) => async () => (await texts("#plan li")).some((step) => pattern.test(step));
    await playUntil(isPlanned(new RegExp(`^switch_on\\(switch${area}|^shoot.*area${area}`)));
    await button(`Light area${area}`).click();
    await playUntil(isPlanned(new RegExp(`^(stab|shoot).*area${area}`)));
    await page.check("#roaming");
    await playUntil(async () => (await frame()).player.area !== area);
  });

  it("says why there is no plan, and finds one when the doors open", async () => {
    const area = await findHideout();
    await movePlayer(area);
    await setDoorsLocked(area, true);
    await playUntil(async () => (await count("#why li")) > 0);
    assert.equal(await text("#plan-title"), "Why there is no plan");
    assert.match((await texts("#why li"))[0], new RegExp(`^door(${area}-\\d|\\d-${area}) is locked, and `));
    assert.doesNotMatch(await text("#why"), /keycard\d/);
    assert.ok((await texts("#tree .failed")).includes("achieve(WoundPlayer, npc.agent())"));
    const named = new Set((await text("#why")).match(/door\d-\d/g));
    assert.deepEqual(new Set(await page.locator(".door text:visible").allTextContents()), named);
    assert.equal(await count(".door circle.blame:visible"), named.size);
    await setDoorsLocked(area, false);
    await playUntil(async () => (await count("#why li")) === 0 && (await count("#plan li")) > 0);
    assert.equal(await count(".door .blame:visible"), 0);
  });

  it("makes a level from a seed, and refuses a bad one", async () => {
    const first = await level();
    await build(4294967295);
    const second = await level();
    assert.notDeepEqual(second, first);
    assert.deepEqual([await count(".door"), await count(".thing")], [second.doors.length, second.things.length]);
    for (const seed of ["", -1, 1.5, 4294967296]) {
      await build(seed);
      assert.deepEqual(await level(), second);
    }
    await button("Random level").click();
    assert.notDeepEqual(await level(), second);
    await build(1);
    assert.deepEqual(await level(), first);
  });

  it("runs a crowd of 100, and lets any be chosen", async () => {
    await page.fill("#crowd", "100");
    await play(0);
    assert.equal(await count(".npc"), 100);
    const start = (await frame()).npcs;
    await play(3);
    (await frame()).npcs.forEach((npc, index) => assert.notDeepEqual(npc.spot, start[index].spot));
    const last = page.locator(".npc").last();
    for (const [target, name] of [[last, "NPC 100"], [button("Next NPC"), "NPC 1"], [button("Previous NPC"), "NPC 100"]]) {
      await target.click({ force: true });
      await play(0);
      assert.equal(await text("#npc-name"), name);
    }
    await page.fill("#crowd", "3");
    await play(0);
    assert.deepEqual([await count(".npc"), await text("#npc-name")], [3, "NPC 3"]);
  });

  it("fits a narrow screen", async () => {
    await page.setViewportSize({ width: 340, height: 700 });
    await page.waitForFunction(() => document.getElementById("map").viewBox.baseVal.height > 1000);
    await movePlayer(await findHideout());
    assert.equal((await frame()).player.area, await findHideout());
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
  });

  it("keeps the level at Enter, shows the focus, and says when it is stale", async () => {
    await play(2);
    const { npcs } = await frame();
    for (const control of ["#crowd", "#roaming"]) await page.press(control, "Enter");
    assert.deepEqual((await frame()).npcs, npcs);
    const ring = () => page.locator(".door .focus").first().evaluate((ring) => getComputedStyle(ring).stroke);
    assert.equal(await ring(), "none");
    await page.locator(".room").last().press("Tab");
    assert.notEqual(await ring(), "none");
    assert.match(await text("#legend"), /locked, has a keycard.*locked for good/);
    assert.ok(await page.isVisible("#stale"));
    await button("Resume").click();
    await page.waitForSelector("#stale", { state: "hidden" });
  });

  it("on a phone, lets a finger hit doors and bulbs in a running crowd of 100", async () => {
    const touch = await openOnPhone(100);
    const { doors, things } = await level();
    const bulbs = things.filter(({ kind }) => kind === "switch");
    // A finger is 12 pixels off, each time to another side.
    const beside = ({ x, y }, turn) => ({ x: x + 12 * Math.cos(turn), y: y + 12 * Math.sin(turn) });
    let crowded = 0;
    for (const [door, point] of (await middles(".door .reach")).entries()) {
      // Leaps to a moment with an NPC in the doorway, if one comes soon. The game is then left to run under the finger.
      crowded += await page.evaluate(({ ends }) => {
        const isInDoorway = ({ spot }) => Math.hypot(...spot.map((value, axis) => value - (ends[0][axis] + ends[1][axis]) / 2)) < 12;
        const isCrowded = () => playground.game.frame(0).npcs.some(isInDoorway);
        for (let tries = 0; tries < 40 && !isCrowded(); tries += 1) playground.game.advance(50);
        playground.isPaused = true;
        addEventListener("pointerdown", () => (playground.isPaused = false), { once: true, capture: true });
        playground.play(0);
        return isCrowded();
      }, doors[door]);
      assert.deepEqual(await touch([beside(point, door)]), [["toggleLock", door]]);
    }
    assert.ok(crowded >= 4, `only ${crowded} doorways had an NPC in them`);
    for (const [bulb, point] of (await middles("#map .switch .reach")).slice(0, 3).entries()) {
      assert.deepEqual(await touch([beside(point, bulb)]), [["toggleLight", bulbs[bulb].area]]);
    }
  });

  it("on a phone, takes a swipe for nothing but a scroll", async () => {
    const touch = await openOnPhone(100);
    for (const selector of [".npc", ".door .reach"]) {
      const top = await page.evaluate(() => scrollY);
      const { x, y } = (await middles(selector)).find(({ y }) => y > 150 && y < 600);
      assert.deepEqual(await touch([0, 20, 40, 60].map((up) => ({ x, y: y - up })), 2000), []);
      await page.waitForFunction((top) => scrollY > top, top);
    }
  });

  it("on a phone, lets a tap choose a walking NPC and nothing else, and a hold one in a doorway", async () => {
    const touch = await openOnPhone(2);
    for (const [npc, inDoorway] of [[1, true], [0, false], [1, false], [0, true]]) {
      // Leaps to such a moment. The game is then left to run under the finger.
      const point = await page.evaluate(([npc, inDoorway]) => {
        const { game, level } = playground;
        const gap = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
        const doors = level.doors.map(({ ends }) => [0, 1].map((axis) => (ends[0][axis] + ends[1][axis]) / 2));
        for (let before = game.frame(0).npcs, tries = 0; tries < 9000; tries += 1) {
          game.advance(20);
          const { npcs } = game.frame(0);
          const [{ spot }, other, stride] = [npcs[npc], npcs[1 - npc], gap(npcs[npc].spot, before[npc].spot)];
          const door = Math.min(...doors.map((door) => gap(door, spot)));
          if (stride > 1.5 && gap(spot, other.spot) > 120 && (inDoorway ? door < 14 : door > 80)) break;
          before = npcs;
        }
        playground.isPaused = true;
        addEventListener("pointerdown", () => (playground.isPaused = false), { once: true, capture: true });
        playground.play(0);
        const figure = document.querySelectorAll(".npc")[npc];
        figure.scrollIntoView({ block: "center" });
        const { x, y, width, height } = figure.getBoundingClientRect();
        return { x: x + width / 2 + 4, y: y + height / 2 - 4 };
      }, [npc, inDoorway]);
      const commands = await touch([point], inDoorway ? 600 : 250, () => page.waitForTimeout(250));
      assert.deepEqual(commands, [["choose", npc]]);
      assert.deepEqual(await page.evaluate(() => [playground.chosen, playground.isPaused]), [npc, false]);
      await play(0);
      assert.match(await text("#glance-goal"), new RegExp(`^NPC ${npc + 1}: \\w`));
      const { y, height } = await page.locator("#glance-step").boundingBox();
      assert.ok(y > 0 && y + height <= 720 && (await text("#glance-step")) !== "");
    }
    await page.evaluate(() => (playground.isPaused = true));
    const { rooms } = await level();
    const { npcs } = await frame();
    await page.locator(".room text").nth([...rooms.keys()].find((area) => npcs.every((npc) => npc.area !== area))).tap();
    assert.deepEqual(await page.evaluate(() => commands.map(([name]) => name)), ["movePlayer"]);
  });

  it("writes names as text", async () => {
    const name = "<i>Tom & Jerry</i>";
    await page.evaluate((name) => {
      const { game } = playground;
      const rename = (call) => (argument) => JSON.parse(JSON.stringify(call(argument)).replace(/(area|door|gun)\d|Heal/g, name));
      Object.assign(game, { newLevel: rename(game.newLevel), frame: rename(game.frame) });
    }, name);
    await build(1);
    await play(0.25);
    for (const part of ["#map", "#npc-status", "#plan", "#tree"]) assert.ok((await text(part)).includes(name), part);
    assert.equal(await count("i"), 0);
  });
});
