// Plots over the clip's time, under the player. A click or a drag on one goes to that time.

import { add } from "../../report/templates/transport.js";

const LANE = 20;
const HEIGHT = 130;

export class Plots {
  /** @type {Element[]} */
  #cursors = [];

  /**
   * @param {Element} parent
   * @param {number} length of the clip
   * @param {(time: number) => void} seek
   */
  constructor(parent, length, seek) {
    parent.replaceChildren();
    this.parent = parent;
    this.length = Math.max(length, 1);
    this.seek = seek;
  }

  /** @param {number} time */
  #across(time) {
    return (this.parent.clientWidth * time) / this.length;
  }

  /**
   * @param {string} title
   * @param {number} height
   */
  #add(title, height) {
    const plot = add(this.parent, "div", { class: "plot" });
    const heading = add(plot, "small");
    heading.textContent = title;
    const svg = add(plot, "svg", { height, role: "img", "aria-label": title });
    const point = (/** @type {Event} */ event) => {
      const shown = svg.getBoundingClientRect();
      if (event instanceof PointerEvent && event.buttons === 1) {
        this.seek((this.length * (event.clientX - shown.left)) / shown.width);
      }
    };
    svg.addEventListener("pointerdown", point);
    svg.addEventListener("pointermove", point);
    const marks = add(svg, "g");
    this.#cursors.push(add(svg, "line", { y2: height }));
    return { heading, marks };
  }

  /** @param {{name: string, spans: number[][]}[]} lanes */
  timeline(lanes) {
    if (lanes.length > 0) {
      const { marks } = this.#add("What plays when", LANE * lanes.length + 4);
      lanes.forEach(({ name, spans }, nth) => {
        for (const [from, to] of spans) {
          add(marks, "rect", { class: `series-${nth % 4}`, x: this.#across(from), y: LANE * nth + 3, width: Math.max(this.#across(to - from), 1), height: LANE - 2 });
        }
        add(marks, "text", { x: 6, y: LANE * nth + 16 }).textContent = name;
      });
    }
  }

  /**
   * @param {string} title
   * @param {{name: string, points: number[][]}[]} series each point a time and so many ms
   * @param {number} allowed either side of zero
   */
  lines(title, series, allowed) {
    const values = series.flatMap(({ points }) => points.map((point) => point[1]));
    if (values.length === 0) {
      return;
    }
    const [low, high] = [values.reduce((a, b) => Math.min(a, b), -2 * allowed), values.reduce((a, b) => Math.max(a, b), 2 * allowed)];
    const down = (/** @type {number} */ value) => 6 + ((HEIGHT - 12) * (high - value)) / (high - low);
    const { heading, marks } = this.#add(title, HEIGHT);
    add(marks, "rect", { class: "band", y: down(allowed), width: "100%", height: down(-allowed) - down(allowed) });
    series.forEach(({ name, points }, nth) => {
      add(heading, "span", { class: `series-${nth % 4}` }).textContent = name;
      add(marks, "polyline", { class: `series-${nth % 4}`, points: points.map(([time, value]) => `${this.#across(time)},${down(value)}`).join(" ") });
    });
    add(marks, "text", { x: 6, y: 16, class: "scale" }).textContent = `${Math.round(high)} ms`;
    add(marks, "text", { x: 6, y: HEIGHT - 6, class: "scale" }).textContent = `${Math.round(low)} ms`;
  }

  /** @param {number} time */
  show(time) {
    this.#cursors.forEach((cursor) => cursor.setAttribute("transform", `translate(${this.#across(time)})`));
  }
}
