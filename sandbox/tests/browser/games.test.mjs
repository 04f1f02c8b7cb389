// The sandbox's games in Chromium.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Picture, Tab, native, scratchFolder, sleep } from "./support.mjs";

const [FOCUSED_BUTTON, HEART] = [0xfbbf4b, 0xd9524c];
const focusAt = (tab, y) => tab.shows(240, y, FOCUSED_BUTTON);
const playing = (tab) => tab.shows(20, 20, HEART);

// Only walking changes nearly all of the picture.
async function scrolls(tab, walk) {
  const start = await tab.picture();
  await walk();
  await tab.until("the view scroll", async () => (await tab.picture()).differences(start) > 50_000);
}

// At the start of the level, nothing above the fox has the colour of its fur.
async function topOfFox(tab) {
  const picture = await tab.picture();
  for (let y = 40; y < 360; y += 2) {
    for (let x = 0; x < 320; x += 2) if (picture.at(x, y) === 0xf08945) return y;
  }
  return Infinity;
}

async function jumps(tab, press, release) {
  const standing = await topOfFox(tab);
  assert.ok(standing < 360);
  await tab.until("the fox in the air", async () => {
    await press();
    await sleep(200);
    const top = await topOfFox(tab);
    await release();
    return top < standing - 12;
  });
}

for (const backend of ["gl", "webgpu"]) {
  // Two rasterisers agree on pixel art, and round the edges of shapes differently.
  for (const [call, share] of [["play platformer --autoplay --frames 200", 0], ["lights --sprites 20 --frames 3", 0.01]]) {
    test(`${backend}: \`${call}\` looks as it does on Linux`, async (t) => {
      const [args, file] = [`${call} --size 640x360`, join(scratchFolder(t), "native.png")];
      const expected = native(`${args} --screenshot ${file}`);
      const tab = await Tab.open(t, `${args} --report=-`, { backend });
      const report = await tab.report();
      assert.match(report.adapter, new RegExp(`\\(${backend}\\)$`));
      assert.deepEqual([report.state_hash, report.draw_hash], [expected.state_hash, expected.draw_hash]);
      const wrong = (await tab.picture()).differences(new Picture(readFileSync(file)), 2);
      t.diagnostic(`${wrong} pixels differ`);
      assert.ok(wrong <= 640 * 360 * share, `${wrong} pixels differ`);
      assert.deepEqual(tab.errors, []);
    });
  }

  test(`${backend}: keys play the platformer in a frame, scroll nothing, and replay on Linux`, async (t) => {
    const tab = await Tab.open(t, "play platformer --record run.replay --report=-", { backend, framed: true });
    const { keyboard, mouse } = tab.page;
    await focusAt(tab, 142);
    await mouse.click(20, 200);
    await keyboard.press("Enter");
    await playing(tab);
    await jumps(tab, () => keyboard.down("Space"), () => keyboard.up("Space"));
    await scrolls(tab, () => keyboard.down("ArrowRight"));
    await keyboard.up("ArrowRight");
    await keyboard.press("ArrowDown");
    const download = tab.page.waitForEvent("download", { timeout: 300_000 });
    for (const [key, y] of [["Escape", 140], ["ArrowUp", 254], ["Enter", 142], ["ArrowUp", 218]]) {
      await keyboard.press(key);
      await focusAt(tab, y);
    }
    assert.equal(await tab.page.evaluate(() => scrollY), 0);
    await keyboard.press("Enter");
    const [report, file] = [await tab.report(), await (await download).path()];
    assert.equal(native(`play platformer --gpu null --replay ${file}`).state_hash, report.state_hash);
    assert.deepEqual(tab.errors, []);
  });

  test(`${backend}: fingers play the platformer`, async (t) => {
    const tab = await Tab.open(t, "play platformer", { backend, hasTouch: true });
    const [stick, jump] = [[72, 288], [580, 296]];
    await focusAt(tab, 142);
    await tab.tap(320, 142);
    await playing(tab);
    await jumps(tab, () => tab.touch("touchStart", stick, jump), () => tab.touch("touchEnd"));
    await tab.touch("touchStart", stick);
    await scrolls(tab, () => tab.touch("touchMove", [130, 288]));
    await tab.touch("touchEnd");
    await tab.tap(612, 68);
    await focusAt(tab, 140);
    assert.deepEqual(tab.errors, []);
  });

  test(`${backend}: a saved heist is there after a reload`, async (t) => {
    const tab = await Tab.open(t, "play heist", { backend });
    await focusAt(tab, 142);
    await tab.page.keyboard.press("Enter");
    await tab.shows(18, 16, HEART);
    await tab.page.keyboard.press("k");
    await tab.until("the save", () => tab.page.evaluate(() => localStorage.length));
    await tab.page.reload();
    // Only a title screen with a game to continue has a fourth button.
    await tab.until("the title", async () => (await tab.picture()).at(240, 141) === FOCUSED_BUTTON);
    await tab.page.keyboard.press("ArrowUp");
    await focusAt(tab, 255);
    await tab.page.keyboard.press("ArrowDown");
    await focusAt(tab, 141);
    await tab.page.keyboard.press("Enter");
    await tab.shows(18, 16, HEART);
    assert.deepEqual(tab.errors, []);
  });

  test(`${backend}: the statistics and the profiler open`, async (t) => {
    const tab = await Tab.open(t, "swarm --sprites 1 --moving 0", { backend, viewport: { width: 1280, height: 720 } });
    await tab.until("the sprite", async () => (await tab.picture()).at(725, 537) !== 0x161a26 && (await tab.picture()).at(9, 9) === 0);
    for (const [key, x, y] of [["F1", 1215, 100], ["F2", 900, 690]]) {
      await tab.page.keyboard.press(key);
      await tab.until(`the window of ${key}`, async () => (await tab.picture()).at(x, y) !== 0);
    }
    await sleep(2000);
    assert.deepEqual(tab.errors, []);
  });

  test(`${backend}: the game goes on with its textures when the graphics device is lost`, async (t) => {
    const before = () => {
      const request = globalThis.GPUAdapter?.prototype.requestDevice;
      if (request) GPUAdapter.prototype.requestDevice = async function (...all) { return (globalThis.device = await request.apply(this, all)); };
    };
    const tab = await Tab.open(t, "play platformer", { backend, before });
    await focusAt(tab, 142);
    await tab.page.evaluate(async () => {
      if (globalThis.device) return device.destroy();
      const context = document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context");
      context.loseContext();
      await new Promise((resolve) => setTimeout(resolve, 500));
      context.restoreContext();
    });
    await tab.hears("opening it again");
    await tab.page.keyboard.press("Enter");
    await playing(tab);
    assert.deepEqual(tab.errors, []);
  });
}

test("the music starts at the first key", async (t) => {
  const before = () => {
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (...all) {
      const isLoud = this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.02);
      if (isLoud) console.log(`sound while ${this.context.state}`);
      start.apply(this, all);
    };
  };
  const tab = await Tab.open(t, "play platformer", { before });
  await focusAt(tab, 142);
  await tab.page.keyboard.press("x");
  await tab.hears("sound while running");
  await sleep(3000);
  tab.lines = [];
  await tab.hears("sound while running");
  assert.deepEqual(tab.errors, []);
});

test("the front page leads to the games", async (t) => {
  const tab = await Tab.open(t, "");
  await tab.page.getByRole("link", { name: "play platformer" }).click();
  await focusAt(tab, 142);
  assert.deepEqual(tab.errors, []);
});
