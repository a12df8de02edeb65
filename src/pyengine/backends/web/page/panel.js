// What the page says to the player. Everything is set as text, never as markup.

const [panel, heading, progress, details, again, warning] =
  ["panel", "heading", "progress", "details", "again", "warning"].map((id) => document.getElementById(id));

again.addEventListener("click", () => location.reload());

/** With no share, the bar says only that work goes on. */
export function showProgress(title, share) {
  heading.textContent = title;
  if (share === undefined) progress.removeAttribute("value");
  else progress.value = share;
}

export function showEnd(title, text = "") {
  heading.textContent = title;
  details.textContent = text;
  details.hidden = !text;
  progress.hidden = true;
  panel.hidden = again.hidden = false;
  details.scrollTop = details.scrollHeight; // a traceback ends with its message
}

export function hide() {
  if (!panel.hidden) panel.hidden = true; // setting it again would restyle the page
}

/** A line under the game. An empty one takes it away. */
export function warn(text) {
  warning.textContent = text;
  warning.hidden = !text;
}
