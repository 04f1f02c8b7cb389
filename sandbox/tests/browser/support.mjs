// A static server, and Chromium with a page open on it. `scripts/check-platforms` sets the environment.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const { chromium } = createRequire(join(process.env.TOOLS, "index.js"))("playwright-core");

const OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const WEBGL2 = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
export const FLAGS = {
  gl: WEBGL2,
  webgpu: [...WEBGL2, "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--enable-features=Vulkan", "--use-vulkan=swiftshader"],
  neither: ["--disable-3d-apis"],
};
const TYPES = { ".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".svg": "image/svg+xml" };

export { sleep };

export async function until(what, holds, seconds = 90) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(100)) {
    const found = await holds();
    if (found) return found;
  }
  throw new Error(`never saw ${what}`);
}

export function scratchFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "quadrille-"));
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

// Runs the Linux sandbox offscreen, and returns its report.
export function native(args) {
  return JSON.parse(execFileSync(process.env.SANDBOX, [...args.split(" "), "--headless", "--report=-"]));
}

export class Picture {
  constructor(png) {
    this.width = png.readUInt32BE(16);
    this.bytes = execFileSync("convert", ["png:-", "-depth", "8", "rgb:-"], { input: png, maxBuffer: 1 << 26 });
  }

  at(x, y) {
    return this.bytes.readUIntBE((y * this.width + x) * 3, 3);
  }

  // How many pixels are further than `tolerance` from the other's, in any channel.
  differences(other, tolerance = 0) {
    let count = 0;
    for (let at = 0; at < this.bytes.length; at += 3) {
      count += [0, 1, 2].some((channel) => !(Math.abs(this.bytes[at + channel] - other.bytes[at + channel]) <= tolerance));
    }
    return count;
  }
}

// It sends no header but a type. `extra` has files that are not in the folder, and null for one that is to be missing.
async function serve(test, folder, extra) {
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname.slice(1));
    try {
      const bytes = Buffer.from(path in extra ? extra[path] : readFileSync(join(folder, path)));
      response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  test.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return server.address().port;
}

// A long page with the game in a frame from another origin, as on itch.io.
const framePage = (address) => `<!doctype html><link rel="icon" href="data:,"><body style="margin: 0; height: 4000px">
  <iframe src="${address}" width="640" height="360" style="border: 0" allow="autoplay; fullscreen *; gamepad"></iframe>`;

export class Tab {
  lines = [];
  errors = [];

  // `before` is a function that runs in the page ahead of its own scripts. The other options are those of Playwright's pages.
  static async open(test, args, { backend = "gl", site = process.env.SITE, files = {}, framed = false, before, ...options } = {}) {
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: [...OFFLINE, ...FLAGS[backend]] });
    test.after(() => browser.close());
    const tab = new Tab();
    const page = (tab.page = await browser.newPage({ viewport: { width: 640, height: 360 }, ...options }));
    page.on("console", (message) => (message.type() === "error" ? tab.errors : tab.lines).push(message.text()));
    page.on("pageerror", (error) => tab.errors.push(String(error)));
    if (before) await page.addInitScript(before);
    const port = await serve(test, site, files);
    const address = `http://127.0.0.1:${port}/index.html?${new URLSearchParams({ args })}`;
    files["frame.html"] = framePage(address);
    await page.goto(framed ? `http://localhost:${port}/frame.html` : address);
    return tab;
  }

  // Waits for a line in the console that has `words`, and takes it out.
  async hears(words, seconds) {
    const index = () => this.lines.findIndex((line) => line.includes(words));
    await this.until(`"${words}"`, () => index() >= 0, seconds);
    return this.lines.splice(index(), 1)[0];
  }

  async report() {
    return JSON.parse(await this.hears('"state_hash"', 600));
  }

  async picture() {
    return new Picture(await this.page.screenshot({ timeout: 90_000 }));
  }

  shows(x, y, color) {
    // Chromium refuses a screenshot until the page has been painted once.
    const colorNow = () => this.picture().then((picture) => picture.at(x, y), () => null);
    return this.until(`${color.toString(16)} at ${x}, ${y}`, async () => (await colorNow()) === color);
  }

  async alert() {
    return this.page.getByRole("alert").innerText({ timeout: 90_000 });
  }

  // An error in the console ends the wait.
  until(what, holds, seconds) {
    const check = () => {
      if (this.errors.length) throw new Error(`while waiting for ${what}: ${this.errors.join("\n")}`);
      return holds();
    };
    return until(what, check, seconds);
  }

  // Puts these fingers on the screen, each as [x, y]. With none, it lifts them all.
  async touch(type, ...points) {
    this.devtools ??= await this.page.context().newCDPSession(this.page);
    await this.devtools.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  }

  async tap(x, y) {
    await this.touch("touchStart", [x, y]);
    await this.touch("touchEnd");
  }
}
