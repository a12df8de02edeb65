// Game pads. A browser has no events for their buttons, and hides a pad until one has been pressed.

const BUTTONS = 16;
const AXES = 4;

let hasSeenOne = false; // and so may ask; in a frame that is denied pads, asking throws
const reported = new Map(); // each pad's last state, by its index

addEventListener("gamepadconnected", () => (hasSeenOne = true));

/** Report every pad again, for a new game. */
export function forget() {
  reported.clear();
}

export function poll(push) {
  if (!hasSeenOne) return;
  const pads = navigator.getGamepads();
  for (const index of reported.keys()) {
    if (!pads[index]?.connected) {
      reported.delete(index);
      push("unplug", index);
    }
  }
  for (const pad of pads) {
    if (!pad?.connected) continue;
    const buttons = Array.from({ length: BUTTONS }, (_, at) => pad.buttons[at]?.value || 0);
    const sticks = Array.from({ length: AXES }, (_, at) => pad.axes[at] || 0);
    const state = String([buttons, sticks]);
    if (state !== reported.get(pad.index)) push("pad", pad.index, pad.id, buttons, sticks);
    reported.set(pad.index, state);
  }
}
