// Prints the script time of a frame in the sandbox and in PixiJS, run in turn in Chromium. `race` beside it sets the environment.
//
// Script time is the CPU time of the page's thread in JavaScript and WebAssembly. Both upload all that they would draw, but their draw
// calls are dropped, since rasterising on the CPU would take the cores from them.

import { readFileSync } from "node:fs";

import { Tab } from "../../../sandbox/tests/browser/support.mjs";

const [ROUNDS, WARM_UP, FRAMES] = [3, 120, 240];
const files = {
  "index.html": readFileSync(new URL("pixi.html", import.meta.url)),
  "pixi.mjs": readFileSync(`${process.env.TOOLS}/node_modules/pixi.js/dist/pixi.min.mjs`),
};
const median = (numbers) => [...numbers].sort((a, b) => a - b)[numbers.length >> 1];

// A frame is an animation frame in which there was a draw call.
function countFrames() {
  const context = WebGL2RenderingContext.prototype;
  let last;
  globalThis.drawnFrames = 0;
  for (const name of ["drawElements", "drawArraysInstanced"]) {
    context[name] = () => {
      if (last !== document.timeline.currentTime) [last, globalThis.drawnFrames] = [document.timeline.currentTime, drawnFrames + 1];
    };
  }
}

async function scriptTime(args, options) {
  const cleanUps = [];
  const tab = await Tab.open({ after: (work) => cleanUps.push(work) }, args, { viewport: { width: 1280, height: 720 }, before: countFrames, ...options });
  const devtools = await tab.page.context().newCDPSession(tab.page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const sample = async (least) => {
    await tab.until("the frames", () => tab.page.evaluate((least) => drawnFrames >= least, least), 40);
    const [frames, { metrics }] = await Promise.all([tab.page.evaluate(() => drawnFrames), devtools.send("Performance.getMetrics")]);
    return [frames, metrics.find(({ name }) => name === "ScriptDuration").value];
  };
  const [first, start] = await sample(WARM_UP);
  const [last, end] = await sample(first + FRAMES);
  for (const cleanUp of cleanUps) await cleanUp();
  return (end - start) * 1000 / (last - first);
}

for (const scene of ["swarm", "field"]) {
  const times = { quadrille: [], sprites: [], particles: [] };
  for (let round = 0; round < ROUNDS; round++) {
    times.quadrille.push(await scriptTime(`${scene} --frames 100000`));
    for (const kind of ["sprites", "particles"]) times[kind].push(await scriptTime(`${scene} ${kind}`, { files }));
  }
  for (const kind of ["sprites", "particles"]) {
    const ratios = times[kind].map((theirs, round) => theirs / times.quadrille[round]);
    const [ours, theirs] = [times.quadrille, times[kind]].map((own) => median(own).toFixed(2));
    console.log(`${scene}: ${median(ratios).toFixed(2)}x (${ratios.map((own) => own.toFixed(2))}): quadrille ${ours} ms, PixiJS's ${kind} ${theirs} ms`);
  }
}
