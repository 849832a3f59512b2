// Dragging a box on a frame shows the command that measures it, in the recording's own pixels.

import { bindCopying } from "./transport.js";

/**
 * @param {HTMLElement} still the frame, whose data attributes give the recording's size
 * @param {HTMLElement} box
 * @param {HTMLOutputElement} output
 */
function offerRegion(still, box, output) {
  const width = Number(still.dataset.width);
  const height = Number(still.dataset.height);
  /** @type {ReturnType<typeof pixel> | undefined} */
  let start;

  /** @param {PointerEvent} event */
  function pixel(event) {
    const shown = still.getBoundingClientRect();
    const across = Math.min(Math.max((event.clientX - shown.left) / shown.width, 0), 1);
    const down = Math.min(Math.max((event.clientY - shown.top) / shown.height, 0), 1);
    return { x: Math.round(across * width), y: Math.round(down * height) };
  }

  /** @param {PointerEvent} event */
  function stretch(event) {
    const end = pixel(event);
    if (!start || end.x === start.x || end.y === start.y) {
      return;
    }
    const [x, y] = [Math.min(start.x, end.x), Math.min(start.y, end.y)];
    const [w, h] = [Math.abs(end.x - start.x), Math.abs(end.y - start.y)];
    box.style.left = `${(100 * x) / width}%`;
    box.style.top = `${(100 * y) / height}%`;
    box.style.width = `${(100 * w) / width}%`;
    box.style.height = `${(100 * h) / height}%`;
    box.hidden = false;
    output.value = `${output.dataset.command} --region ${x},${y},${w},${h}`;
  }

  still.addEventListener("pointerdown", (event) => {
    if (event.button === 0) {
      event.preventDefault();
      start = pixel(event);
      box.hidden = true;
      output.value = `${output.dataset.command} --at ${Math.min(start.x, width - 1)},${Math.min(start.y, height - 1)}`;
    }
  });
  window.addEventListener("pointermove", stretch);
  window.addEventListener("pointerup", (event) => {
    stretch(event);
    start = undefined;
  });
  window.addEventListener("pointercancel", () => {
    start = undefined;
  });
}

bindCopying(document);
for (const part of document.querySelectorAll(".pointing")) {
  const [still, box, output] = [".still", ".drawn", "output"].map((selector) => part.querySelector(selector));
  if (still instanceof HTMLElement && box instanceof HTMLElement && output instanceof HTMLOutputElement) {
    offerRegion(still, box, output);
  }
}
