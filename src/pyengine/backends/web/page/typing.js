// Text entry. An unseen field has the focus while the game is typing, so that input methods, a phone's keyboard
// and the clipboard work as they do on any page.

import * as screen from "./screen.js";

const FILLER = " "; // a phone's keyboard reports a backspace only if there is something to delete

const field = document.getElementById("typing");
let isActive = false;
let selection = "";

export function listen(on, push) {
  on(field, "beforeinput", (event) => {
    if (event.isComposing || event.inputType.includes("Composition")) return;
    event.preventDefault();
    if (event.inputType === "deleteContentBackward") push("backspace", false);
    else if (event.inputType === "insertText") push("text", event.data ?? "");
  });
  on(field, "compositionupdate", (event) => push("compose", event.data));
  on(field, "compositionend", (event) => {
    push("compose", "");
    push("text", event.data);
    field.value = FILLER;
  });
  on(field, "paste", (event) => {
    event.preventDefault();
    push("text", event.clipboardData.getData("text/plain"));
  });
  for (const name of ["copy", "cut"]) {
    on(field, name, (event) => {
      event.preventDefault();
      if (selection) event.clipboardData.setData("text/plain", selection);
      if (name === "cut") push("edit", "cut");
    });
  }
}

export function setActive(active) {
  if (active === isActive) return;
  isActive = active;
  field.value = FILLER;
  if (active) refocus();
  else field.blur();
}

/** A phone shows its keyboard only if the focus is asked for in a touch. */
export function refocus() {
  if (isActive) field.focus({ preventScroll: true });
}

export function setCaret(x, top, bottom, selected) {
  const [[left, upper], [, lower]] = [screen.fromFrame(x, top), screen.fromFrame(x, bottom)];
  Object.assign(field.style, { left: `${left}px`, top: `${upper}px`, height: `${lower - upper}px` });
  selection = selected;
}

/** Report what a key that goes down or repeats does to the text. True if the field must get the key too. */
export function takesKey(event, push) {
  if (!isActive) return false;
  // AltGr, which types characters, is Ctrl and Alt on Windows.
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (event.key === "Backspace") push("backspace", event.ctrlKey || event.altKey);
  else if (isShortcut && event.keyCode === 65) push("edit", "all");
  else if (event.repeat) push("repeat", event.code);
  if (isShortcut) return [67, 86, 88].includes(event.keyCode); // C, V and X, on any layout
  return [...event.key].length === 1 || ["Dead", "Insert", "Unidentified"].includes(event.key);
}
