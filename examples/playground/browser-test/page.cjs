// Drives the playground as a visitor does. `.ci/playground` runs it, and sets the variables that it reads.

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

async function build(seed) {
  await page.fill("#seed", String(seed));
  await button("Build").click();
  await play(0);
}

/** Clicks a room's floor beside its name, where nothing else stands. */
async function movePlayer(area) {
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

  beforeEach(async () => {
    [page, faults] = [await browser.newPage({ viewport: { width: 1280, height: 800 } }), []];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || faults.push(`asked for ${request.url()}`));
    await page.goto(address);
    await page.waitForSelector(".npc");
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
    assert.match((await texts("#plan li")).at(-1), /^(attack_\w+|sneak_kill)\(area\d, \w+, player\)$/);
    assert.equal(await count("#plan .running"), 1);
    assert.deepEqual(await texts("#tree .running"), ["priority", "sequence", "achieve(WOUND_PLAYER)"]);
    assert.match(await text("#search-time"), /^(?!0\.0 )[\d.]+ [µm]s$/);
    await playUntil(async () => (await texts("#tree .succeeded")).includes("achieve(WOUND_PLAYER)"));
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
    await page.fill("#crowd", "100");
    await play(3);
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
    await playUntil(isPlanned(new RegExp(`^(turn_on_lights|sneak_kill)\\(area${area},`)));
    await button(`Light area${area}`).click();
    await playUntil(isPlanned(new RegExp(`^attack_\\w+\\(area${area},`)));
    await page.check("#roaming");
    await playUntil(async () => (await frame()).player.area !== area);
  });

  it("says why there is no plan, and finds one when the doors open", async () => {
    const area = await findHideout();
    await movePlayer(area);
    await setDoorsLocked(area, true);
    await playUntil(async () => (await count("#why li")) > 0);
    assert.equal(await text("#plan-title"), "Why there is no plan");
    assert.match(await text("#why"), /player_wounded.*open\(door/s);
    assert.ok((await texts("#tree .failed")).includes("achieve(WOUND_PLAYER)"));
    await setDoorsLocked(area, false);
    await playUntil(async () => (await count("#why li")) === 0 && (await count("#plan li")) > 0);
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
    await playUntil(async () => (await last.getAttribute("class")) === "npc");
    for (const [target, name] of [[last, "NPC 100"], [button("Next NPC"), "NPC 1"], [button("Previous NPC"), "NPC 100"]]) {
      await target.click();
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

  it("writes names as text", async () => {
    const name = "<i>Tom & Jerry</i>";
    await page.evaluate((name) => {
      const { game } = playground;
      const rename = (call) => (argument) => JSON.parse(JSON.stringify(call(argument)).replace(/(area|door|gun)\d|HEAL/g, name));
      Object.assign(game, { newLevel: rename(game.newLevel), frame: rename(game.frame) });
    }, name);
    await build(1);
    await play(0.25);
    for (const part of ["#map", "#npc-status", "#plan", "#tree"]) assert.ok((await text(part)).includes(name), part);
    assert.equal(await count("i"), 0);
  });
});
