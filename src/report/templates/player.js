// Plays the recorded subject, alone at the top of the page and beside its rivals under a scrubber.

import { add, bindControls, everyFrame, neighbour } from "./transport.js";

/**
 * @typedef {object} Reel
 * @property {string} name
 * @property {string} colour
 * @property {number} pictures
 * @property {number[][]} poses
 * @property {number[][]} behind
 * @property {boolean} has_other_poses
 */

/**
 * @typedef {object} Show
 * @property {string[][]} pictures
 * @property {Reel[]} reels
 * @property {number} allowed
 * @property {number} frame
 */

const PLOT = { width: 1000, height: 150 };

/**
 * The value that holds at a time.
 * @param {number[][]} steps each a time and a value, in order
 * @param {number} time
 */
function valueAt(steps, time) {
  const next = steps.findIndex((step) => step[0] > time);
  return steps.at(next < 0 ? -1 : Math.max(next - 1, 0))?.[1] ?? 0;
}

/**
 * Gives a function that shows the reel's pose at a time: its picture, or failing that its number.
 * @param {Element} screen
 * @param {Show} show
 * @param {Reel} reel
 */
function projector(screen, show, reel) {
  const pictures = show.pictures[reel.pictures].map((src) => add(screen, "img", { src, alt: "" }));
  const number = add(screen, "b");
  return (/** @type {number} */ time) => {
    const pose = valueAt(reel.poses, time);
    pictures.forEach((picture, nth) => picture.toggleAttribute("hidden", nth !== pose));
    number.textContent = pose < pictures.length ? "" : String(pose);
    screen.setAttribute("data-pose", String(pose));
  };
}

/** @param {Show} show */
function extent(show) {
  const poses = show.reels[0].poses;
  return [poses[0][0], poses[poses.length - 1][0]];
}

/**
 * @param {Element} screen
 * @param {Show} show
 */
function playSubject(screen, show) {
  const [start, end] = extent(show);
  const project = projector(screen, show, show.reels[0]);
  let played = 0;
  project(start);
  if (!matchMedia("(prefers-reduced-motion)").matches) {
    everyFrame((elapsed) => project(start + ((played += elapsed) % (end - start))));
  }
}

/**
 * Draws how far behind each rival is, and gives a function that moves the cursor.
 * @param {SVGElement} plot
 * @param {Show} show
 */
function drawGaps(plot, show) {
  const [start, end] = extent(show);
  const gaps = show.reels.flatMap((reel) => reel.behind.map((point) => point[1]));
  const [low, high] = [Math.min(-2 * show.allowed, ...gaps), Math.max(2 * show.allowed, ...gaps)];
  const x = (/** @type {number} */ time) => (PLOT.width * (time - start)) / (end - start);
  const y = (/** @type {number} */ gap) => 6 + ((PLOT.height - 12) * (high - gap)) / (high - low);
  add(plot, "rect", { y: y(show.allowed), width: PLOT.width, height: y(-show.allowed) - y(show.allowed) });
  for (const reel of show.reels) {
    add(plot, "polyline", { stroke: reel.colour, points: reel.behind.map(([time, gap]) => `${x(time)},${y(gap)}`).join(" ") });
  }
  const cursor = add(plot, "line", { y2: PLOT.height });
  return (/** @type {number} */ time) => cursor.setAttribute("transform", `translate(${x(time)})`);
}

/**
 * @param {Element} player
 * @param {Show} show
 */
function playSideBySide(player, show) {
  const [reels, plot, scrubber, button, clock] = [".reels", "svg", "input", ".play", "time"].map((part) => player.querySelector(part));
  if (!(reels && plot instanceof SVGElement && scrubber instanceof HTMLInputElement && button && clock)) {
    return;
  }
  const [start, end] = extent(show);
  const showReel = (/** @type {Reel} */ reel) => {
    const figure = add(reels, "div", { style: `color: ${reel.colour}` });
    const project = projector(add(figure, "div", { class: "screen" }), show, reel);
    add(figure, "strong").textContent = reel.name;
    const status = add(figure, "small");
    return (/** @type {number} */ time) => {
      const gap = valueAt(reel.behind, time);
      project(time);
      // A model can be on time and have other poses.
      const onTime = reel.has_other_poses ? "on time, but not in these poses" : "in step";
      status.textContent = reel.behind.length === 0 ? "" : Math.abs(gap) <= show.allowed ? onTime : `${Math.abs(gap)} ms ${gap > 0 ? "behind" : "ahead"}`;
    };
  };
  const parts = [...show.reels.map(showReel), drawGaps(plot, show)];
  let [time, playing] = [start, false];
  const seek = (/** @type {number} */ to, /** @type {boolean} */ play) => {
    [time, playing] = [Math.min(Math.max(to, start), end), play && to < end];
    parts.forEach((part) => part(time));
    scrubber.valueAsNumber = time;
    clock.textContent = `${(time / 1000).toFixed(3)} s`;
    button.textContent = playing ? "Pause" : "Play";
  };
  const point = (/** @type {PointerEvent} */ event) => {
    const shown = plot.getBoundingClientRect();
    if (event.buttons === 1) {
      seek(start + ((end - start) * (event.clientX - shown.left)) / shown.width, false);
    }
  };
  [scrubber.min, scrubber.max] = [String(start), String(end)];
  scrubber.addEventListener("input", () => seek(scrubber.valueAsNumber, false));
  bindControls(player, /** @type {HTMLElement} */ (player), {
    toggle: () => seek(time < end ? time : start, !playing),
    frame: (way) => seek(time + way * show.frame, false),
    pose: (way) => seek(neighbour(show.reels[0].poses.map((change) => change[0]), time, way), false),
    end: (way) => seek(way > 0 ? end : start, false),
  });
  plot.addEventListener("pointerdown", point);
  plot.addEventListener("pointermove", point);
  seek(start, false);
  everyFrame((elapsed) => playing && seek(time + elapsed, true));
}

const data = document.querySelector("[data-show]")?.getAttribute("data-show");
if (data) {
  /** @type {Show} */
  const show = JSON.parse(data);
  document.querySelectorAll(".subject .screen").forEach((screen) => playSubject(screen, show));
  document.querySelectorAll(".player").forEach((player) => playSideBySide(player, show));
}
