// An answer, in the cards beside the player.

import { add } from "../../report/templates/transport.js";

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {string} text
 * @param {string} [kind]
 */
function say(parent, tag, text, kind = "") {
  add(parent, tag, { class: kind }).textContent = text;
}

/**
 * @param {Element} card
 * @param {string[]} remarks
 */
function showRemarks(card, remarks) {
  if (remarks.length > 0) {
    const list = add(card, "ul", { class: "remarks" });
    remarks.forEach((remark) => say(list, "li", remark));
  }
}

/**
 * @param {Element} card
 * @param {import("./server.js").Answer} answer
 */
export function showAnswer(card, { label, interval, about, result, poses, facts, remarks }) {
  card.replaceChildren();
  say(card, "p", label, "label");
  say(card, "p", interval ?? "Nothing timed", "answer");
  say(card, "p", about);
  const strip = add(card, "div", { class: "poses" });
  poses.forEach((src, nth) => add(strip, "img", { src, alt: `pose ${nth}` }));
  const claims = add(card, "ul", { class: "claims" });
  for (const { name, verdict, reason } of result.claims) {
    const item = add(claims, "li");
    say(item, "span", verdict, `verdict ${verdict}`);
    say(item, "strong", name);
    say(item, "p", reason);
  }
  const table = add(card, "dl");
  for (const [term, value] of facts) {
    say(table, "dt", term);
    say(table, "dd", value);
  }
  if (remarks.length > 0) {
    const more = add(card, "details", { class: "share" });
    say(more, "summary", "How to read this");
    showRemarks(more, remarks);
  }
}

/**
 * @param {Element} card
 * @param {import("./server.js").Comparison} comparison
 */
export function showComparison(card, { headline, about, remarks }) {
  card.replaceChildren();
  say(card, "p", "The port", "label");
  say(card, "p", headline ?? "No result", "answer");
  say(card, "p", about);
  showRemarks(card, remarks);
}

/**
 * What has been asked so far, each part to be taken away by a click.
 * @param {Element} parent
 * @param {import("./server.js").Question} question
 * @param {string} art its file's name
 * @param {() => void} changed
 */
export function showChips(parent, question, art, changed) {
  parent.replaceChildren();
  const chip = (/** @type {string} */ text, /** @type {() => unknown} */ remove) => {
    const button = add(parent, "button", { type: "button", title: "Take this away" });
    button.textContent = `${text} ×`;
    button.addEventListener("click", () => {
      remove();
      changed();
    });
  };
  for (const [key, typed] of Object.entries(question.options).filter((option) => option[1] && option[0] !== "ticks")) {
    chip(`${key} ${typed}`, () => (question.options[key] = null));
  }
  question.ignore.forEach((mask, nth) => chip(`mask ${mask}`, () => question.ignore.splice(nth, 1)));
  question.claims.forEach(([key, typed], nth) => chip(`${key.split("_")[0]} ${typed}`, () => question.claims.splice(nth, 1)));
  if (question.art !== null) {
    chip(art, () => (question.art = null));
  }
}
