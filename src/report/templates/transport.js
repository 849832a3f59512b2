// What every player shares, in a report and in the workbench: its clock, its keys, and building its parts.

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function add(parent, tag, attributes = {}) {
  const child = document.createElementNS(tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) {
    child.setAttribute(name, String(value));
  }
  return parent.appendChild(child);
}

/**
 * Calls `advance` with the ms gone by, at every frame from now on.
 * @param {(elapsed: number) => void} advance
 */
export function everyFrame(advance) {
  let last = performance.now();
  const frame = (/** @type {number} */ now) => {
    advance(Math.min(Math.max(now - last, 0), 100));
    last = now;
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

/**
 * The time of the next of `times` from `now`, or with a `way` of -1 of the one before.
 * @param {number[]} times in order
 * @param {number} now
 * @param {number} way
 */
export function neighbour(times, now, way) {
  const beyond = times.filter((time) => way * (time - now) > 0.01);
  return beyond.at(way > 0 ? 0 : -1) ?? now;
}

/**
 * @typedef {object} Controls
 * @property {() => void} toggle plays or pauses
 * @property {(way: number) => void} frame steps by one
 * @property {(way: number) => void} pose steps to a change
 * @property {(way: number) => void} end goes to the first or the last picture
 */

/**
 * Binds the buttons in `player` that have a data-press, and the keys that are pressed within `scope`.
 * @param {Element} player
 * @param {HTMLElement} scope
 * @param {Controls} controls
 */
export function bindControls(player, scope, controls) {
  /** @type {Record<string, () => void>} */
  const actions = {
    " ": controls.toggle,
    ArrowLeft: () => controls.frame(-1),
    ArrowRight: () => controls.frame(1),
    ",": () => controls.frame(-1),
    ".": () => controls.frame(1),
    "[": () => controls.pose(-1),
    "]": () => controls.pose(1),
    Home: () => controls.end(-1),
    End: () => controls.end(1),
  };
  for (const button of player.querySelectorAll("[data-press]")) {
    button.addEventListener("click", actions[button.getAttribute("data-press") ?? ""]);
  }
  scope.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input[type=text], select");
    if (event.key in actions && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      actions[event.key]();
    }
  });
}

/**
 * Makes each button with a data-copy copy the text of what that selects.
 * @param {ParentNode} page
 */
export function bindCopying(page) {
  for (const button of page.querySelectorAll("[data-copy]")) {
    button.addEventListener("click", async () => {
      const label = button.textContent;
      await navigator.clipboard.writeText(page.querySelector(button.getAttribute("data-copy") ?? "")?.textContent ?? "");
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), 1200);
    });
  }
}
