// Drives the page of `bitplan view`. `.ci/pages` makes the pages from `tests/examples/traces/` and a released trace, and runs this.

const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { after, afterEach, before, describe, it } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const { CHROMIUM, TRACES } = process.env;
let browser, page, faults;

const text = (selector) => page.locator(selector).textContent();
const texts = (selector) => page.locator(selector).allTextContents();
const seek = (frame) => page.fill("#scrubber", String(frame));
const choose = (name) => page.getByRole("button", { name, exact: true }).click();
const frame = () => page.inputValue("#frame");
const samplesOf = (name) => readFileSync(`${TRACES}/${name}.tsv`, "utf8").split("\n").slice(0, -1).map((line) => line.split("\t"));
const ANN = "<b>Ann</b> #1 & 100%";

/** As a link does. */
const goTo = (character, frame) => page.evaluate((parts) => new Promise((resolve) => {
  addEventListener("hashchange", resolve, { once: true });
  location.hash = new URLSearchParams(parts);
}), { character, frame });

async function open(name, viewport = { width: 1280, height: 800 }) {
  [page, faults] = [await browser.newPage({ viewport }), []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(`asked for ${request.url()}`));
  await page.goto(pathToFileURL(`${TRACES}/${name}.trace.html`).href);
  await page.waitForSelector("#names [aria-current]");
}

describe("the page of a trace", { timeout: 200_000 }, () => {
  before(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
  });

  after(() => browser?.close());

  afterEach(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });

  it("tells at each moment what a guard does and why", async () => {
    await open("story");
    await choose("<i>Guard</i> & </script>");
    assert.equal(await text("#name"), "<i>Guard</i> & </script>");
    assert.equal(await page.locator("i").count(), 0);
    await seek(5);
    assert.deepEqual([await text("#goal"), (await texts("#weights li"))[0]], ["No goal", "attackits when: is falsesince 0"]);
    await choose("Decision ›");
    assert.deepEqual([await frame(), await text("#moment")], ["10", "0.22 s"]);
    assert.match(await text("#work"), /^Work: [1-9]\d* of 50 units$/);
    await seek(22);
    assert.deepEqual(await texts("#plan li"), ["walk(Armory)", "take_spear", "walk(Yard)", "throw"]);
    assert.deepEqual([await texts("#plan .done"), await texts("#plan .running")], [["walk(Armory)"], ["take_spear"]]);
    await seek(60);
    assert.match(await text("#doing"), /^Stuck/);
    assert.deepEqual((await texts("#setbacks li")).slice(0, 3),
      ["attack: no plan exists since 25", "As of frame 25:", "the Yard is locked, and no action can change that."]);
    assert.match(await text("#events"), /25loses its plan at walk\(Yard\): locked\(Yard\) is true/);
    await page.fill("#find-fact", "lock");
    assert.deepEqual(await texts("#beliefs li:not(.faint)"), ["locked(Yard)true"]);
    await seek(101);
    assert.deepEqual([await text("#goal"), await texts("#setbacks li")], ["attack", []]);
    assert.deepEqual(await texts("#beliefs li:not(.faint)"), ["locked(Yard)false"]);
  });

  it("shows a tree and a decomposition, and that a character has left", async () => {
    await open("story", { width: 390, height: 720 });
    await choose("Recruit");
    await seek(12);
    assert.deepEqual(await texts("#tree .running"), ["selector", "sequence", "achieve(Goal::Parade)"]);
    assert.equal((await texts("#tree .failed")).length, 1);
    assert.match(await text("#methods"), /greet: fetch.*not `armed`.*take_spear +<- running/);
    await seek(49);
    assert.deepEqual(await texts("#tree .succeeded"), ["achieve(Goal::Parade)"]);
    await seek(50);
    assert.match(await text("#doing"), /^Not in the game/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    await choose("Play");
    await page.waitForFunction(() => document.getElementById("scrubber").value > 55);
  });

  it("gives the game's own reasons, and names who holds a claim", async () => {
    await open("inn");
    const reasons = samplesOf("inn").filter(([, , , line]) => line);
    assert.ok(reasons.length >= 8);
    for (const [frame, name, , ...lines] of reasons) {
      await goTo(name, frame);
      const shown = (await texts("#setbacks .line:not(.outdated)")).slice(0, lines.length);
      assert.deepEqual(shown, lines.map((line) => line.replaceAll("`", "")), `${name} in frame ${frame}`);
    }
    await goTo("Bob", 40);
    assert.deepEqual([await text("#doing"), await text("#waits")], ["Waits to start sleep(Cot) since 16, for 0.48 s", `Cot is held by ${ANN} since 16`]);
    await page.locator("#waits a").first().click();
    assert.deepEqual([await text("#name"), await frame(), await text("#doing")], [ANN, "40", "Does sleep(Cot)"]);
    await goTo("Cat", 20);
    assert.match(await text("#events"), /14loses its plan: another has taken over an amount that it needs; a change to apples is claimed by Dan/);
    assert.match(await text("#setbacks .holder"), /^a change to apples is claimed by Dan since 1[45]$/);
    const beliefs = await texts("#beliefs li");
    assert.deepEqual(beliefs.slice(beliefs.indexOf("Shared with others") + 1, -1).sort(), ["apples1", "stored(Flour)true", "stored(Salt)true"]);
    await goTo("Eve", 20);
    assert.deepEqual((await texts("#weights li")).slice(0, 2),
      ["guard90, and keptsince 0", "carouse10, but its plans would undo what a better goal keeps truesince 0"]);
    for (const [frame, jobs] of [[99, "none is to be done since 0"], [110, "1 taken by others since 100"], [150, "1 beyond it since 140"]]) {
      await goTo("Fay", frame);
      assert.equal(await text("#jobs"), `Jobs: ${jobs}`);
    }
    assert.match(await text("#weights"), /carouseits while: is false/);
  });

  it("says who waits for the clock or for a crew", async () => {
    await open("town");
    for (const [name, frame, selector, words] of [
      ["Miller", 20, "#setbacks", "shift: it is too early to set out since 0"],
      ["Miller", 20, "#waits", "It is too early to set out for a goal since 0"],
      ["Shopper", 20, "#doing", "Waits to start buy since 10, for 0.20 s"],
      ["Shopper", 20, "#waits", "That needs the clock to show 425 since 10"],
      ["Near", 20, "#jobs", "Jobs: 1 short of a crew since 0"],
      ["Near", 20, "#setbacks .line", "a plan could use carry(Beam), but too few others want to join its crew"],
      ["Far", 20, "#jobs", "Jobs: 1 whose conditions do not hold for it since 0"],
      ["Near", 35, "#waits", "It is in a crew with Far since 30"],
      ["Near", 42, "#waits", ""],
    ]) {
      await choose(name);
      await seek(frame);
      assert.equal(await text(selector), words);
    }
  });

  it("sorts characters by their time and work, and links to the worst frames", async () => {
    await open("inn");
    const rows = () => page.locator("#names button").evaluateAll((all) => all.map((row) => [row.ariaLabel, parseFloat(row.lastChild.textContent)]));
    const samples = samplesOf("inn");
    const names = [...new Set(samples.map(([, name]) => name))];
    for (const [order, activity] of [["idle", "Idle"], ["stuck", "Stuck"], ["waiting", "Waiting"]]) {
      await page.selectOption("#order", order);
      const seconds = (name) => samples.filter((sample) => sample[1] === name && sample[2] === activity).length / 50;
      assert.deepEqual(await rows(), names.map((name) => [name, seconds(name)]).sort((a, b) => b[1] - a[1]));
    }
    const work = readFileSync(`${TRACES}/inn.trace`, "utf8").match(/^frame .*/gm).map((line) => Number(line.split(" ")[3]));
    await page.selectOption("#order", "work");
    const totals = (await rows()).map(([, units]) => units);
    assert.deepEqual(totals, totals.toSorted((a, b) => b - a));
    const sum = (numbers) => numbers.reduce((sum, number) => sum + number);
    assert.ok(Math.abs(sum(totals) - sum(work)) <= work.filter(Boolean).length, "a frame's work is rounded up by under a unit");
    const worst = [...work.keys()].sort((a, b) => work[b] - work[a]).slice(0, 5);
    assert.deepEqual(await texts("#worst a"), worst.map(String));
    await page.locator("#worst a").nth(1).click();
    assert.deepEqual([await frame(), await text("#name")], [String(worst[1]), (await texts("#spenders a"))[0]]);
    await goTo("Bob", 2);
    assert.deepEqual(await texts("#spenders a"), [ANN]);
    await seek(0);
    await choose("3 others");
    assert.deepEqual((await rows()).slice(0, 3).map(([name]) => name), await texts("#spenders a"));
  });

  it("takes a typed frame and arrow keys, and keeps its place in the address", async () => {
    await open("inn");
    await page.fill("#frame", "9999");
    await page.press("#frame", "Enter");
    assert.equal(await frame(), "199");
    await page.fill("#frame", "50");
    assert.equal(await page.inputValue("#scrubber"), "50");
    for (const selector of ["#lanes", "#names button", "#zoom-in", "#scrubber", "#find", "#worst a", "#name"]) {
      await page.locator(selector).first().click();
      const before = Number(await frame());
      for (const key of ["Shift+ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
      assert.equal(Number(await frame()), before + 9, selector);
    }
    await choose("Bob");
    await seek(70);
    await page.keyboard.press("ArrowUp");
    await page.waitForURL(({ hash }) => hash === `#${new URLSearchParams({ frame: 70, character: ANN })}`);
    await page.reload();
    assert.deepEqual([await text("#name"), await frame()], [ANN, "70"]);
    await page.locator("#worst a").first().click();
    await page.goBack();
    await page.waitForFunction(() => document.getElementById("frame").value === "70");
    await goTo("Nobody", "x");
    assert.deepEqual([await text("#name"), await frame()], [ANN, "70"]);
  });

  it("has a legend that fits a phone, and gives no goal one of its colors", async () => {
    await open("inn", { width: 390, height: 720 });
    assert.deepEqual(await texts("#legend .key"), ["idle", "waits for a plan", "waits to start", "has no plan", "trouble"]);
    const keys = await page.locator("#legend .key").evaluateAll((all) => all.map((key) => ({
      right: key.getBoundingClientRect().right,
      color: getComputedStyle(key, "::before").backgroundColor,
    })));
    assert.ok(keys.every(({ right }) => right < 380));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    const colors = keys.map(({ color }) => color);
    for (const [name, frame] of [["Bob", 10], ["Dan", 20], [ANN, 105]]) {
      await goTo(name, frame);
      colors.push(await page.locator("#goal").evaluate((goal) => goal.style.color));
    }
    const painted = await page.evaluate((colors) => colors.map((fillStyle) => {
      const context = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { fillStyle });
      context.fillRect(0, 0, 1, 1);
      return [...context.getImageData(0, 0, 1, 1).data];
    }), colors.filter(Boolean));
    assert.ok(painted.length >= keys.length + 2);
    for (const goal of painted.slice(keys.length)) {
      for (const key of painted.slice(0, keys.length)) assert.ok(Math.hypot(...goal.map((part, place) => part - key[place])) > 80);
    }
  });

  it("opens a released trace", async () => {
    await open("released");
    await choose("porter");
    await seek(7);
    assert.deepEqual([await text("#goal"), await texts("#plan .running")], ["haul(silk)", ["lift(silk)"]]);
    assert.match(await text("#setbacks"), /^sail: no plan exists since \d+/);
    assert.match(await text("#spenders"), /version 1 does not tell/);
  });

  it("agrees with the game about 200 characters over 5,000 frames", async () => {
    await open("crowd");
    assert.match(await text("#summary"), /^200 characters over 5,000 frames/);
    const samples = samplesOf("crowd");
    assert.ok(samples.length >= 10);
    for (const [frame, name, goal, action, thirst] of samples) {
      await choose(name);
      await seek(frame);
      assert.deepEqual([await text("#goal"), await texts("#plan .running")], [goal, [action]]);
      assert.ok((await texts("#beliefs li")).includes(`thirst${thirst}`), `${name} in frame ${frame}`);
    }
    await page.fill("#find", "guard 150");
    await page.fill("#find", "");
    const [rows, row] = [await page.locator("#rows").boundingBox(), await page.locator("#names [aria-current]").boundingBox()];
    assert.equal(await text("#name"), "Guard 150");
    assert.ok(row.y >= rows.y && row.y + row.height <= rows.y + rows.height);
    await page.fill("#find", "guard 19");
    assert.deepEqual([await page.locator("#names button").count(), await text("#name")], [11, "Guard 19"]);
    const { width } = await page.locator("#lanes").boundingBox();
    await page.locator("#lanes").click({ position: { x: width / 2, y: 34 * 2.5 } });
    assert.equal(await text("#name"), "Guard 191");
    assert.ok(Math.abs((await page.inputValue("#scrubber")) - 2500) < 20);
    const picture = () => page.locator("#lanes").evaluate((canvas) => canvas.toDataURL());
    const whole = await picture();
    await choose("Zoom in");
    assert.notEqual(await picture(), whole);
    await choose("Zoom out");
    assert.equal(await picture(), whole);
  });
});
