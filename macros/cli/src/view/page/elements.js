// Makes the elements of the page. Names go in as text, never as markup.

const byId = (id) => document.getElementById(id);
const figure = (number) => number.toLocaleString("en", { maximumFractionDigits: 1 });
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const duration = (time) => (hasClock ? `${time.toFixed(2)} s` : counted(time, "frame"));
const numberOf = (frame) => figure(frames[frame][0]);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** A link to a character in a frame. Without a character, the chosen one stays. */
const link = (frame, track, text) => Object.assign(element("a", "", text), { href: addressOf(frame, track) });

/** Explanations quote the domain in backticks. */
const sentence = (text) => text.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));

/** Joins lists of parts, as in "a, b and c". */
const series = (items) => items.flatMap((parts, place) => [place === 0 ? "" : place === items.length - 1 ? " and " : ", ", ...parts]);

/** Fills a list, and hides its section if `isOptional` and it is empty. */
function fill(id, items, isOptional = false) {
  byId(id).replaceChildren(...items);
  if (isOptional) byId(id).parentElement.hidden = items.length === 0;
}

const more = (count) => (count > 0 ? [element("li", "faint", `and ${figure(count)} more`)] : []);
