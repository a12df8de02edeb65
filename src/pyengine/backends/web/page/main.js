// Loads the game and plays it. The modules that it registers are what backends/web calls through `page()`.

import * as audio from "./audio.js";
import * as fonts from "./fonts.js";
import * as images from "./images.js";
import * as input from "./input.js";
import { GAME_FOLDER, download, load } from "./loading.js";
import * as panel from "./panel.js";
import * as screen from "./screen.js";
import { persist } from "./storage.js";
import * as webgl from "./webgl.js";

const game = await (await download("game.json")).json();
document.title = game.name;
panel.showProgress(game.name);

const pyodide = await load(game);
await persist(pyodide.FS, `pyengine/${game.name}`, [pyodide._module.ENV.HOME, GAME_FOLDER]);
webgl.attach(pyodide._module);
pyodide.registerJsModule("_pyengine_page", { audio, fonts, images, input, screen, webgl });

let problem;
try {
  const player = pyodide.pyimport("pyengine.tools.shipping.web_player");
  problem = await player.play.callPromising(`${GAME_FOLDER}/${game.script}`);
} catch (error) {
  problem = String(error); // Python itself has failed, as when the browser's stack or memory runs out
}
input.close();
screen.close();
screen.wantFullscreen(false);
if (problem) {
  console.error(problem);
  audio.silence();
}
panel.showEnd(problem ? "The game stopped with an error" : "The game has ended", problem);
