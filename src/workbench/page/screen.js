// One clip's picture, with outlines over it, to click and drag on.

import { add } from "../../report/templates/transport.js";
import { picture } from "./server.js";

/** A pointer that moves fewer screen pixels than this has clicked. */
const CLICK = 5;

/** @typedef {{region: number[], kind: string}} Outline */

export class Screen {
  /** @type {import("./server.js").Picture | undefined} */
  shown;
  /** @type {number | undefined} */
  #wanted;
  #arrival = Promise.resolve();
  #zoom = 1;

  /**
   * @param {Element} parent
   * @param {number} clip
   * @param {{shown: () => void, click: (point: number[]) => void, drag: (region: number[]) => void}} on
   */
  constructor(parent, clip, on) {
    this.clip = clip;
    this.on = on;
    this.window = add(parent, "div", { class: "window" });
    this.stage = /** @type {HTMLElement} */ (add(this.window, "div", { class: "stage" }));
    this.canvas = /** @type {HTMLCanvasElement} */ (add(this.stage, "canvas"));
    this.overlay = add(this.stage, "svg", { preserveAspectRatio: "none" });
    this.outlines = add(this.overlay, "g");
    this.stage.addEventListener("pointerdown", (event) => event.button === 0 && this.#follow(event));
  }

  /**
   * Shows the picture on screen at a time. Any that are asked for while one is on its way are skipped, but for the last.
   * @param {number} time
   */
  seek(time) {
    this.#wanted = time;
    return this.#after(() => this.#wanted);
  }

  /**
   * No step is skipped.
   * @param {number} way
   */
  step(way) {
    return this.#after(() => (way > 0 ? this.shown?.after : this.shown?.before));
  }

  /** @param {() => number | undefined} when */
  #after(when) {
    const show = async () => {
      const time = when();
      this.#wanted = this.#wanted === time ? undefined : this.#wanted;
      if (time !== undefined) {
        this.#draw(await picture(this.clip, time));
      }
    };
    return (this.#arrival = this.#arrival.then(show, show));
  }

  /** @param {import("./server.js").Picture} shown */
  #draw(shown) {
    const { displayWidth: width, displayHeight: height } = shown.pixels;
    if (!this.shown) {
      Object.assign(this.canvas, { width, height });
      this.overlay.setAttribute("viewBox", `0 0 ${width} ${height}`);
      this.zoom(1);
    }
    this.canvas.getContext("2d", { alpha: false })?.drawImage(shown.pixels, 0, 0);
    shown.pixels.close();
    this.shown = shown;
    this.on.shown();
  }

  /**
   * About the middle of what is in view.
   * @param {number} factor
   */
  zoom(factor) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight, scrollWidth, scrollHeight } = this.window;
    this.#zoom = Math.min(Math.max(this.#zoom * factor, 1), 32);
    this.stage.style.width = `calc(${this.#zoom} * min(100%, ${(58 * this.canvas.width) / this.canvas.height}vh))`;
    this.window.scrollTo(
      ((scrollLeft + clientWidth / 2) / scrollWidth) * this.window.scrollWidth - this.window.clientWidth / 2,
      ((scrollTop + clientHeight / 2) / scrollHeight) * this.window.scrollHeight - this.window.clientHeight / 2,
    );
  }

  /** @param {Outline[]} all */
  outline(all) {
    this.outlines.replaceChildren();
    for (const { region: [x, y, width, height], kind } of all) {
      add(this.outlines, "rect", { x, y, width, height, class: kind });
    }
  }

  /** @param {PointerEvent} event */
  #pixel(event) {
    const shown = this.canvas.getBoundingClientRect();
    const along = (/** @type {number} */ share, /** @type {number} */ side) => Math.min(Math.max(Math.floor(share * side), 0), side - 1);
    return [along((event.clientX - shown.left) / shown.width, this.canvas.width), along((event.clientY - shown.top) / shown.height, this.canvas.height)];
  }

  /** @param {PointerEvent} down */
  #follow(down) {
    const [start, box, done] = [this.#pixel(down), add(this.overlay, "rect", { class: "drawn" }), new AbortController()];
    const region = (/** @type {PointerEvent} */ event) => {
      const end = this.#pixel(event);
      return [Math.min(start[0], end[0]), Math.min(start[1], end[1]), Math.abs(end[0] - start[0]) + 1, Math.abs(end[1] - start[1]) + 1];
    };
    const listen = (/** @type {"pointermove" | "pointerup" | "pointercancel"} */ type, /** @type {(event: PointerEvent) => void} */ act) =>
      window.addEventListener(type, act, { signal: done.signal });
    done.signal.addEventListener("abort", () => box.remove());
    listen("pointermove", (event) => region(event).forEach((value, nth) => box.setAttribute(["x", "y", "width", "height"][nth], String(value))));
    listen("pointercancel", () => done.abort());
    listen("pointerup", (event) => {
      done.abort();
      if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < CLICK) {
        this.on.click(start);
      } else {
        this.on.drag(region(event));
      }
    });
  }
}
