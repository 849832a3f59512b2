// Joins the page's parts: the clips on screen, their clock, the question and its answer.

import { add, bindControls, bindCopying, everyFrame, neighbour } from "../../report/templates/transport.js";
import { showAnswer, showChips, showComparison } from "./answer.js";
import { Plots } from "./plots.js";
import { get, post, send } from "./server.js";
import { Side } from "./side.js";

const MOST_LANES = 6;
/** Of the files chosen as art, one with such a name is the one to read. It names or implies the others. */
const ART = [/\.(act|json|tres|tscn|tsx)$/i, /./];

/** Every control has a value, and the page has each one that is asked for. */
const part = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {import("./server.js").Clip[]} */
let clips = [];
/** @type {Side[]} The clip, and its port if there is one. */
let sides = [];
/** @type {import("./server.js").Comparison | undefined} */
let comparison;
/** @type {Plots | undefined} */
let plots;
/** @type {Record<string, number[]>} For the start and the end: the time of the picture before, and of the one marked. */
let marks = {};
/** @type {number | undefined} Where the clock is, while it runs. */
let playing;
let [artName, waiting] = ["", 0];

/** Does some work, and says why if it fails. */
async function tried(/** @type {() => Promise<unknown>} */ work) {
  try {
    await work();
  } catch (error) {
    Object.assign(part("message"), { hidden: false, textContent: error instanceof Error ? error.message : String(error) });
  }
}

function on(/** @type {string} */ id, /** @type {string} */ type, /** @type {() => unknown} */ act) {
  part(id).addEventListener(type, (event) => {
    event.preventDefault();
    part("message").hidden = true;
    tried(async () => act());
  });
}

/** Where the port is when the original is at a time: at the same moment, or as long after their first shared one. */
function inThePort(/** @type {number} */ time) {
  const moments = comparison?.moments ?? [];
  const moment = part("locked").checked ? (moments.find((each) => each[0] >= time) ?? moments.at(-1)) : moments.at(0);
  return time + (moment?.[1] ?? 0);
}

function shown() {
  const [{ time, times, length, screen }] = sides;
  const frame = times.indexOf(time);
  part("clock").value = `${frame < 0 ? "" : `frame ${frame} · `}${(time / 1000).toFixed(3)} s`;
  Object.assign(part("scrubber"), { max: length, value: time });
  plots?.show(time);
  tried(async () => sides[1]?.screen.seek(inThePort(time) + 1));
  if (screen.shown?.after === time) {
    play(false);
  }
}

function play(/** @type {boolean} */ plays) {
  playing = plays ? (sides[0].screen.shown?.after === sides[0].time ? 0 : sides[0].time) : undefined;
  part("play").textContent = plays ? "Pause" : "Play";
}

function seek(/** @type {number} */ time) {
  play(false);
  tried(() => sides[0].screen.seek(time));
}

function drawPlots() {
  const [{ answer, length, time }] = sides;
  plots = new Plots(part("plots"), length, seek);
  const moments = comparison?.moments ?? [];
  plots.lines("How far the port is behind", [{ name: "", points: moments.map(([at, behind]) => [at, behind - moments[0][1]]) }], 1000 / 60);
  const loops = (answer?.subjects ?? []).slice(0, MOST_LANES).map(({ timing, stretches }) => ({ name: timing.split(";")[0], spans: stretches.map(({ from, to }) => [from, to]) }));
  const once = { name: "plays once", spans: (answer?.result.recordings[0].one_shots ?? []).map((each) => [each.from_ms, each.to_ms]) };
  plots.timeline([...loops, once].filter(({ spans }) => spans.length > 0));
  plots.lines("Observed minus predicted", answer?.drifts ?? [], answer?.drifts.at(0)?.allowed ?? 0);
  plots.show(time);
}

async function ask() {
  const asked = sides;
  showChips(part("chips"), sides[0].question, artName, changed);
  waiting++;
  part("answer").classList.add("busy");
  try {
    const areCurrent = await Promise.all(asked.map((side) => side.ask()));
    const compared = asked.length === 2 ? await post("compare", asked.map((side) => side.question)) : undefined;
    if (asked === sides && !areCurrent.includes(false) && sides[0].answer) {
      comparison = compared;
      showAnswer(part("answer"), sides[0].answer);
      part("comparison").hidden = !comparison;
      if (comparison) {
        showComparison(part("comparison"), comparison);
      }
      part("command").textContent = (comparison ?? sides[0].answer).command;
      drawPlots();
      shown();
    }
  } finally {
    part("answer").classList.toggle("busy", --waiting > 0);
  }
}

function changed() {
  part("message").hidden = true;
  part("kept").textContent = "";
  tried(ask);
}

function open() {
  const numbers = [part("clip").value, part("port").value].filter((number) => number !== "").map(Number);
  [comparison, plots, marks, playing] = [undefined, undefined, {}, undefined];
  ["screens", "plots", "marks", "command"].forEach((id) => part(id).replaceChildren());
  part("answer").textContent = "Scanning the clip. You can look through it meanwhile.";
  part("comparison").hidden = part("between").hidden = true;
  part("locking").hidden = numbers.length < 2;
  const isMasking = () => document.querySelector("[name=tool][value=mask]:checked") !== null;
  sides = numbers.map((number, nth) => new Side(part("screens"), number, clips[number], { shown: nth === 0 ? shown : () => {}, changed, isMasking }));
  part("ticks").value = sides[0].question.options.ticks ?? "";
  // The first picture goes before the scan, which would starve it.
  tried(() => sides[0].screen.seek(0).then(ask));
}

/** Lists the clips, and opens those with these numbers. */
async function list(/** @type {(count: number) => (number | undefined)[]} */ chosen) {
  clips = await get("clips");
  ["clip", "port"].forEach((id, side) => {
    part(id).replaceChildren();
    const options = [...(side ? [["", "nothing"]] : []), ...clips.map(({ name }, nth) => [String(nth), name])];
    options.forEach(([value, name]) => (add(part(id), "option", { value }).textContent = name));
    part(id).value = String(chosen(clips.length)[side] ?? "");
  });
  part("empty").hidden = clips.length > 0;
  document.querySelectorAll("main, header select, header label:not(.button)").forEach((each) => each.toggleAttribute("hidden", clips.length === 0));
  if (clips.length > 0) {
    open();
  }
}

async function mark(/** @type {string} */ which) {
  const { before = 0, time = 0 } = sides[0].screen.shown ?? {};
  marks[which] = [before, time];
  const isWhole = "start" in marks && "end" in marks && marks.end[1] > marks.start[1];
  const times = ["start", "end"].filter((end) => end in marks).map((end) => `${end} ${(marks[end][1] / 1000).toFixed(3)} s`);
  part("marks").textContent = times.join(", ") + (isWhole ? `: ${(await post("marks", [marks.start, marks.end])).words}` : "");
  part("between").hidden = !isWhole;
}

on("clip", "change", open);
on("port", "change", open);
on("locked", "change", shown);
on("scrubber", "input", () => seek(part("scrubber").valueAsNumber));
on("start", "click", () => mark("start"));
on("end", "click", () => mark("end"));
on("in", "click", () => sides.forEach(({ screen }) => screen.zoom(2)));
on("out", "click", () => sides.forEach(({ screen }) => screen.zoom(0.5)));
on("between", "click", () => {
  Object.assign(sides[0].question.options, { from: (Math.floor(marks.start[1]) / 1000).toFixed(3), to: (Math.ceil(marks.end[1]) / 1000).toFixed(3) });
  changed();
});
on("question", "submit", () => {
  const { question } = sides[0];
  question.options.ticks = part("ticks").value;
  question.art = part("ticks").value.trim() ? null : question.art;
  if (part("claim").value.trim()) {
    question.claims.push([part("kind").value, part("claim").value.trim()]);
  }
  part("claim").value = "";
  changed();
});
on("open", "change", async () => {
  const [file] = part("open").files ?? [];
  const number = file && (await send("clip", file).finally(() => (part("open").value = "")));
  await list(() => [number ?? Number(part("clip").value)]);
});
on("art", "change", async () => {
  const files = [...(part("art").files ?? [])];
  const numbers = await Promise.all(files.map((file) => send("art", file)));
  const main = ART.map((pattern) => files.findIndex(({ name }) => pattern.test(name))).find((nth) => nth >= 0);
  if (main !== undefined) {
    [sides[0].question.art, sides[0].question.options.ticks, artName] = [numbers[main], null, files[main].name];
    part("ticks").value = part("art").value = "";
    changed();
  }
});
on("save", "click", async () => (part("kept").textContent = await post("save", sides[0].question)));
on("report", "click", async () => (part("kept").textContent = await post("report", sides.map((side) => side.question))));
on("quit", "click", async () => {
  await post("quit", null);
  [waiting, playing, document.body.textContent] = [0, undefined, "tickfit has stopped. You can close this page."];
});

bindCopying(document);
bindControls(part("transport"), document.body, {
  toggle: () => play(playing === undefined),
  frame: (way) => {
    play(false);
    tried(() => sides[0].screen.step(way));
  },
  pose: (way) => {
    const { changes = [], one_shots: plays = [] } = sides[0].answer?.result.recordings[0] ?? {};
    const times = [...changes.map((change) => change.time_ms), ...plays.flatMap((each) => [each.from_ms, each.to_ms])];
    seek(neighbour(times.sort((a, b) => a - b), sides[0].time, way));
  },
  end: (way) => seek(way > 0 ? sides[0].length : 0),
});
document.body.addEventListener("keydown", (event) => {
  const id = { i: "start", o: "end", "+": "in", "=": "in", "-": "out" }[event.key];
  if (id && !event.ctrlKey && !event.metaKey && !(event.target instanceof Element && event.target.matches("input[type=text], select"))) {
    part(id).click();
  }
});
window.addEventListener("resize", () => plots && drawPlots());
everyFrame((elapsed) => playing !== undefined && tried(() => sides[0].screen.seek((playing = (playing ?? 0) + elapsed))));
setInterval(async () => {
  /** @type {number[]} */
  const shares = waiting > 0 ? Object.values(await get("progress").catch(() => ({}))) : [];
  Object.assign(part("progress") ?? {}, { hidden: shares.length === 0, value: Math.min(...shares, 1) });
}, 250);
tried(() => list((count) => [0, count === 2 ? 1 : undefined]));
