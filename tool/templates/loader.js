// Fetches the game and its files behind a progress bar, and starts it.
(async () => {
  const MODULE = "game_bg.wasm";
  const AT_ONCE = 8;
  const base = document.currentScript.src;

  const cover = (document.getElementById("quadrille") ?? document.body).appendChild(document.createElement("div"));
  cover.style.cssText = "display: grid; place-content: center; height: 100%; padding: 0 1em; color: #e8e6e3; font: 16px system-ui, sans-serif";
  const bar = cover.appendChild(Object.assign(document.createElement("progress"), { ariaLabel: "Loading" }));
  bar.style.cssText = "width: min(20em, 60vw)";

  async function fetchFile({ path, size }) {
    try {
      const address = new URL(path.split("/").map(encodeURIComponent).join("/"), base);
      if (address.origin !== new URL(base).origin) throw new Error("it is on another site");
      const response = await fetch(address, { cache: "no-cache" });
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      const [reader, parts] = [response.body.getReader(), []];
      for (let part; (part = (await reader.read()).value); ) {
        parts.push(part);
        if (size) bar.value += part.length;
      }
      // A Blob would be shorter to write, but a private window has little room for those.
      const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
      parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
      // Some hosts answer with a page of their own for a file that they lack.
      if (bytes.length !== (size ?? bytes.length)) throw new Error(`it has ${bytes.length} bytes, and not ${size}`);
      return bytes;
    } catch (cause) {
      throw new Error(`${path} could not be fetched: ${cause.message}.`);
    }
  }

  try {
    if (location.protocol === "file:") throw new Error("It must come from a web server, such as `cargo quadrille web --serve`.");
    const { version, files } = JSON.parse(new TextDecoder().decode(await fetchFile({ path: "files.json" })));
    bar.max = files.reduce((sum, file) => sum + file.size, 0);
    const replay = new URLSearchParams(location.search).get("args")?.match(/(?:^| )--replay[ =](\S+)/);
    if (replay) files.push({ path: replay[1] });

    const fetched = (globalThis.quadrilleFiles = new Map());
    const fetchRest = async () => {
      for (let file; (file = files.pop()); ) fetched.set(file.path, await fetchFile(file));
    };
    const [game] = await Promise.all([import(new URL(`game.js?${version}`, base)), ...Array.from({ length: AT_ONCE }, fetchRest)]);
    const module = await WebAssembly.compile(fetched.get(MODULE));
    fetched.delete(MODULE);
    await game.default({ module_or_path: module });
    cover.remove();
  } catch (error) {
    cover.role = "alert";
    cover.textContent = `The game could not start. ${error.message}`;
    console.error(error);
  }
})();
