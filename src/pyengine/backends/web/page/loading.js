// Downloads Pyodide, the engine and the game side by side, and unpacks them.

import * as panel from "./panel.js";

export const GAME_FOLDER = "/game";

const FETCHED = ["pyodide/pyodide.asm.wasm", "pyodide/python_stdlib.zip", "engine.zip", "game.zip"];

/** A server is asked whether each file has changed, or a cache could mix two releases of the game. */
export async function download(name) {
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${name}.`);
  return response;
}

/** Returns Pyodide, ready to run the game. `game` is the content of game.json. */
export async function load(game) {
  const total = FETCHED.reduce((sum, name) => sum + game.sizes[name], 0);
  let arrived = 0;
  const responses = await Promise.all(FETCHED.map(download));
  const counted = responses.map(async (response) => {
    const reader = response.clone().body.getReader();
    for (let chunk; !(chunk = await reader.read()).done; ) {
      panel.showProgress(game.name, (arrived += chunk.value.length) / total);
    }
  });
  const [wasm, library, engine, files] = responses;
  const [pyodide] = await Promise.all([startPyodide(wasm, library), ...counted]);
  panel.showProgress(game.name);
  pyodide.unpackArchive(await engine.arrayBuffer(), "zip", { extractDir: pyodide._api.sitePackages });
  pyodide.unpackArchive(await files.arrayBuffer(), "zip", { extractDir: GAME_FOLDER });
  return pyodide;
}

/** Pyodide takes no responses and reports no progress, so its two large fetches are answered from here. */
async function startPyodide(wasm, library) {
  const { loadPyodide } = await import("./pyodide/pyodide.js");
  const type = "application/wasm"; // which a browser insists on, and not every server knows
  const typed = wasm.headers.get("Content-Type") === type ? wasm : new Response(wasm.body, { headers: { "Content-Type": type } });
  const ready = { "pyodide.asm.wasm": typed, "python_stdlib.zip": library };
  const usualFetch = window.fetch;
  window.fetch = async (address, options) => ready[String(address).split("/").pop()] ?? usualFetch(address, options);
  try {
    return await loadPyodide({ indexURL: new URL("pyodide/", import.meta.url).href });
  } finally {
    window.fetch = usualFetch;
  }
}
