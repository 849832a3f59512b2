// What the page asks of tickfit, and what it gets.

/**
 * @typedef {object} Question
 * @property {number} clip
 * @property {Record<string, string | null>} options
 * @property {string[]} ignore
 * @property {number | null} art
 * @property {[string, string][]} claims each a key of capture.toml, and what was typed
 *
 * @typedef {{name: string, length_ms: number | null, options: Question["options"], ignore: string[]}} Clip
 * @typedef {{from: number, to: number, path: [number, number[]][]}} Stretch
 * @typedef {{timing: string, region: number[], at: string, showing: number[] | null, stretches: Stretch[]}} Subject
 * @typedef {{from_ms: number, to_ms: number, region: number[], name: string | null}} OneShot
 * @typedef {{changes: {time_ms: number}[], one_shots: OneShot[]}} Recording
 *
 * @typedef {object} Answer
 * @property {{claims: {name: string, verdict: string, reason: string}[], recordings: Recording[]}} result
 * @property {string} label
 * @property {string | null} interval
 * @property {string} about
 * @property {string[][]} facts
 * @property {string[]} remarks
 * @property {string[]} poses
 * @property {Subject[]} subjects
 * @property {{name: string, points: number[][], allowed: number}[]} drifts
 * @property {number[] | null} times Only if they are more than the page has.
 * @property {string} command
 *
 * @typedef {{headline: string | null, about: string, remarks: string[], moments: number[][], command: string}} Comparison
 * @typedef {{before: number, time: number, after: number, pixels: VideoFrame}} Picture
 */

/**
 * @param {string} route
 * @param {RequestInit} [request]
 */
async function reply(route, request) {
  const response = await fetch(route, request).catch(() => Promise.reject(new Error("tickfit has stopped. Start it again with tickfit open.")));
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response;
}

/** @param {string} route */
export async function get(route) {
  return (await reply(route)).json();
}

/**
 * @param {string} route
 * @param {unknown} question
 */
export async function post(route, question) {
  return (await reply(route, { method: "POST", body: JSON.stringify(question) })).json();
}

/**
 * Gives the file's number.
 * @param {"clip" | "art"} kind
 * @param {File} file
 * @returns {Promise<number>}
 */
export async function send(kind, file) {
  return (await reply(`file/${encodeURIComponent(`${kind}:${file.name}`)}`, { method: "POST", body: file })).json();
}

/**
 * @param {number} clip
 * @param {number} at
 * @returns {Promise<Picture>}
 */
export async function picture(clip, at) {
  const bytes = await (await reply(`picture/${clip}/${at}`)).arrayBuffer();
  const [before, time, after, width, height] = new Float64Array(bytes, 0, 5);
  // BT.601, as in a report.
  /** @type {VideoColorSpaceInit} */
  const colorSpace = { matrix: "smpte170m", primaries: "bt709", transfer: "iec61966-2-1", fullRange: false };
  const pixels = new VideoFrame(new Uint8Array(bytes, 40), { format: "I420", codedWidth: width, codedHeight: height, timestamp: 0, colorSpace });
  return { before, time, after, pixels };
}
