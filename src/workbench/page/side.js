// One clip on screen, with what is asked of it and the latest answer.

import { Screen } from "./screen.js";
import { post } from "./server.js";

/** @typedef {import("./server.js").Subject} Subject */

/** A subject is outlined for so many ms round its changes. */
const MARGIN = 100;
/** One that is first seen within so many ms is picked with no --from. */
const OPENING = 1000;

/**
 * Where a subject is at a time, if it is in view.
 * @param {Subject} subject
 * @param {number} time
 */
function placeAt({ region, stretches }, time) {
  const stretch = stretches.find(({ from, to }) => from - MARGIN <= time && time <= to + MARGIN);
  if (!stretches.some(({ path }) => path.length > 0)) {
    return region;
  }
  const path = stretch?.path ?? [];
  const next = path.findIndex((point) => point[0] > time);
  const [before, after] = [path.at(next < 0 ? -1 : Math.max(next - 1, 0)), path.at(next)];
  if (!before || !after) {
    return undefined;
  }
  const share = after[0] > before[0] ? (time - before[0]) / (after[0] - before[0]) : 0;
  const [x, y] = [0, 1].map((axis) => before[1][axis] + share * (after[1][axis] - before[1][axis]) - region[axis + 2] / 2);
  return [x, y, region[2], region[3]];
}

export class Side {
  /** @type {import("./server.js").Answer | undefined} */
  answer;
  /** @type {number[]} The times of the whole clip's pictures, once it has been scanned. */
  times = [];
  #asked = 0;

  /**
   * @param {Element} parent
   * @param {number} number
   * @param {import("./server.js").Clip} clip
   * @param {{shown: () => void, changed: () => void, isMasking: () => boolean}} on
   */
  constructor(parent, number, clip, on) {
    this.clip = clip;
    /** @type {import("./server.js").Question} */
    this.question = { clip: number, options: { ...clip.options }, ignore: [...clip.ignore], art: null, claims: [] };
    const change = (/** @type {Record<string, string | null>} */ options) => {
      Object.assign(this.question.options, options);
      on.changed();
    };
    this.screen = new Screen(parent, number, {
      shown: () => {
        this.#outline();
        on.shown();
      },
      click: (point) => change({ region: null, ...this.#picking(point) }),
      drag: (region) => {
        if (on.isMasking()) {
          this.question.ignore.push(region.join());
        }
        change(on.isMasking() ? {} : { at: null, region: region.join() });
      },
    });
  }

  get time() {
    return this.screen.shown?.time ?? 0;
  }

  /** Until the clip has been scanned, its own word for it, or as far as has been seen. */
  get length() {
    return this.times.at(-1) ?? this.clip.length_ms ?? Math.max(2 * this.time, 1000);
  }

  /** Gives whether its answer is still the one wanted. */
  async ask() {
    const turn = ++this.#asked;
    /** @type {import("./server.js").Answer} */
    const answer = await post("ask", { ...this.question, known_times: this.times.length });
    if (answer.times?.[0] === 0 && answer.times.length > this.times.length) {
      this.times = answer.times;
    }
    if (turn === this.#asked) {
      this.answer = answer;
      this.#outline();
    }
    return turn === this.#asked;
  }

  /**
   * What moves is picked where it was first seen, and in the part of the clip in which it was.
   * @param {number[]} point
   * @returns {Record<string, string | null>}
   */
  #picking([x, y]) {
    const holds = (/** @type {number[] | undefined} */ place) => place && x >= place[0] && x < place[0] + place[2] && y >= place[1] && y < place[1] + place[3];
    const under = (this.answer?.subjects ?? []).filter((subject) => holds(placeAt(subject, this.time)));
    const subject = under.find((each) => each.stretches.some(({ path }) => path.length > 0));
    if (!subject) {
      return { at: `${x},${y}` };
    }
    const start = Number(this.question.options.from ?? 0) * 1000;
    const isLate = subject.showing && subject.showing[0] - start > OPENING;
    return isLate && subject.showing ? { at: subject.at, from: (subject.showing[0] / 1000).toFixed(2), to: null } : { at: subject.at };
  }

  #outline() {
    const numbers = (/** @type {string} */ typed) => typed.split(",").map(Number);
    const subjects = (this.answer?.subjects ?? []).map((subject, nth) => ({ region: placeAt(subject, this.time) ?? [], kind: nth === 0 ? "picked" : "" }));
    const playing = (this.answer?.result.recordings[0].one_shots ?? []).filter((play) => play.from_ms <= this.time && this.time < play.to_ms);
    const drawn = [this.question.options.region].flatMap((region) => (region ? [{ region: numbers(region), kind: "drawn" }] : []));
    const masks = this.question.ignore.map((mask) => ({ region: numbers(mask), kind: "mask" }));
    this.screen.outline([...subjects.filter(({ region }) => region.length > 0), ...playing.map(({ region }) => ({ region, kind: "" })), ...drawn, ...masks]);
  }
}
