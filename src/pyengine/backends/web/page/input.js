// Queues the keyboard's, the pointer's and the pads' events, for backends/web/input_devices.py to take.

import * as pads from "./pads.js";
import * as screen from "./screen.js";
import * as typing from "./typing.js";

const BROWSERS_KEYS = /^(F11|F12)$/;
const BROWSERS_SHORTCUTS = /^[rltwn0=+-]$/i; // with Ctrl: reloading, the address, tabs and zoom
const NOTCH = 100; // pixels

const stage = document.getElementById("stage");
let queue = [];
let listeners = null;
let wantsCapture = false;
let last = null; // the pointer's place, in the game's pixels
let layout = {};
const scrolled = [0, 0]; // what is left of a touchpad's scrolling, in notches
const held = new Set();

readLayout();

export function open() {
  queue = [["layout", layout]];
  listeners = new AbortController();
  const on = (target, name, listener) =>
    target.addEventListener(name, listener, { signal: listeners.signal, passive: false });
  on(window, "keydown", onKeyDown);
  on(window, "keyup", onKeyUp);
  on(window, "blur", () => push("blur"));
  on(window, "focus", readLayout);
  for (const name of ["pointerdown", "pointermove", "pointerup"]) on(stage, name, onPointer);
  on(stage, "pointercancel", () => push("blur"));
  on(stage, "pointerleave", onLeave);
  on(stage, "wheel", onWheel);
  // No menu, no scrolling by the middle button, and no going back by a side button.
  for (const name of ["contextmenu", "mousedown", "mouseup"]) on(stage, name, (event) => event.preventDefault());
  on(document, "fullscreenchange", () => document.fullscreenElement || push("windowed"));
  typing.listen(on, push);
  pads.forget();
  window.focus(); // inside another site's frame, keys would otherwise wait for a click
}

export function close() {
  listeners?.abort();
  setModes(false, false, false);
}

/** The events since the last call, as JSON; or "" if there are none. */
export function take() {
  pads.poll(push);
  const text = queue.length ? JSON.stringify(queue) : "";
  queue.length = 0;
  return text;
}

export function setModes(isTyping, captured, hidden) {
  typing.setActive(isTyping);
  stage.style.cursor = hidden ? "none" : "";
  wantsCapture = captured;
  if (captured) retryCapture();
  else if (isCaptured()) document.exitPointerLock();
}

export const setCaret = typing.setCaret;

function push(...event) {
  queue.push(event);
}

/** Only some browsers tell it, and not inside another site's frame. */
function readLayout() {
  navigator.keyboard?.getLayoutMap().then((map) => push("layout", (layout = Object.fromEntries(map))), () => {});
}

function isCaptured() {
  return document.pointerLockElement === stage;
}

/** A browser allows it only just after a press, so the next click asks again. */
function retryCapture() {
  if (wantsCapture && !isCaptured() && navigator.userActivation.hasBeenActive) {
    stage.requestPointerLock?.()?.catch(() => {});
  }
}

function onKeyDown(event) {
  if (event.isComposing || event.keyCode === 229) return; // an input method has the key
  if (!event.repeat) {
    held.add(event.code);
    push("key", event.code, true);
    screen.retryFullscreen();
  }
  const isBrowsers =
    event.metaKey || BROWSERS_KEYS.test(event.code) || (event.ctrlKey && BROWSERS_SHORTCUTS.test(event.key));
  if (!typing.takesKey(event, push) && !isBrowsers) event.preventDefault();
}

function onKeyUp(event) {
  // macOS reports no release of a key while Command is down.
  for (const code of event.key === "Meta" ? [...held] : [event.code]) {
    held.delete(code);
    push("key", code, false);
  }
}

/** The first finger is the mouse, with its left button down. */
function onPointer(event) {
  if (!event.isPrimary) return;
  const place = screen.toFrame(event.clientX, event.clientY);
  const captured = isCaptured();
  push("pointer", ...place, event.buttons, captured);
  if (event.type === "pointermove") {
    if (captured) push("motion", event.movementX, event.movementY);
    // A game that wants the mouse captured hears no motion until it is, unless a finger drags.
    else if (last && (!wantsCapture || event.buttons)) push("motion", place[0] - last[0], place[1] - last[1]);
  } else if (event.type === "pointerdown") {
    window.focus(); // inside another site's frame
    if (!captured) stage.setPointerCapture(event.pointerId); // so that a release outside is heard
    if (event.pointerType === "mouse") retryCapture();
  } else {
    screen.retryFullscreen();
    typing.refocus();
  }
  last = place;
}

function onLeave(event) {
  last = null;
  if (event.pointerType === "mouse" && !isCaptured()) push("leave");
}

function onWheel(event) {
  event.preventDefault();
  const unit = [NOTCH, 3, 1][event.deltaMode]; // pixels, lines or pages
  const notches = [event.deltaX, event.deltaY].map((delta, axis) => {
    if (Math.abs(delta) >= unit / 2) return Math.sign(delta) * Math.round(Math.abs(delta) / unit);
    const whole = Math.trunc((scrolled[axis] += delta / unit));
    scrolled[axis] -= whole;
    return whole;
  });
  if (notches.some(Boolean)) push("wheel", ...notches);
}
