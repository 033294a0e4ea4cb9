// Drives the page of `bitplan view`. `.ci/pages` makes the pages from `tests/examples/traces.rs`, and runs this.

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
    assert.equal(await text("#name"), "<i>Guard</i> & </script>");
    assert.equal(await page.locator("i").count(), 0);
    await seek(5);
    assert.deepEqual([await text("#goal"), (await texts("#weights li"))[0]], ["No goal", "attackits when: is false"]);
    await choose("Decision ›");
    assert.match(await text("#moment"), /^Frame 10 /);
    assert.match(await text("#work"), /^Work: [1-9]\d* of 50 units$/);
    await seek(22);
    assert.deepEqual(await texts("#plan li"), ["walk(Armory)", "take_spear", "walk(Yard)", "throw"]);
    assert.deepEqual([await texts("#plan .done"), await texts("#plan .running")], [["walk(Armory)"], ["take_spear"]]);
    await seek(60);
    assert.match(await text("#doing"), /^Stuck/);
    assert.equal((await texts("#setbacks li"))[1], "the Yard is locked, and no action can change that.");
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

  it("agrees with the game about 200 characters over 5,000 frames", async () => {
    await open("crowd");
    assert.match(await text("#summary"), /^200 characters over 5,000 frames/);
    const samples = readFileSync(`${TRACES}/crowd.tsv`, "utf8").trim().split("\n").map((line) => line.split("\t"));
    assert.ok(samples.length >= 10);
    for (const [frame, name, goal, action, thirst] of samples) {
      await choose(name);
      await seek(frame);
      assert.deepEqual([await text("#goal"), await texts("#plan .running")], [goal, [action]]);
      assert.ok((await texts("#beliefs li")).includes(`thirst${thirst}`), `${name} in frame ${frame}`);
    }
    await page.fill("#find", "guard 19");
    assert.equal(await page.locator("#names button").count(), 11);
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
