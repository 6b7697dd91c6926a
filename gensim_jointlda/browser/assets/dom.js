// Building blocks of the views. Text only ever enters the page as text nodes and attribute values, never as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

/** An element from "tag.class.class", attributes (with `on…` listeners and `--…` CSS variables) and children. */
function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, attributes, children);
}

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const number = new Intl.NumberFormat("en").format;
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share, digits = share < 0.0995 ? 1 : 0) => `${(100 * share).toFixed(digits)}%`;

function url(parts, options = {}) {
  const query = new URLSearchParams(options).toString();
  return `#/${parts.map(encodeURIComponent).join("/")}${query && "?"}${query}`;
}

/** Change the view's address without adding a step for the back button. */
const replaceUrl = (hash, state = history.state) => history.replaceState(state, "", location.href.split("#")[0] + hash);

/** Text of a language, with its direction and typography, isolated from what surrounds it. */
function native(language, selector, attributes, ...children) {
  const classes = language.isStacked ? ".native.stacked" : ".native";
  return h(selector + classes, { lang: language.code, dir: language.direction, ...attributes }, children);
}

const languageTag = (language) => h("span.language", { "--colour": language.colour }, h("bdi", {}, language.name));
const note = (...children) => h("p.note", {}, children);
const card = (title, ...children) => h("section.card", {}, h("h2", {}, title), children);
const columns = (...children) => h("div.columns", {}, children);
const stat = (label, ...value) => h("div", {}, h("dt", {}, label), h("dd", {}, value));
const heading = (eyebrow, ...title) => h("header.heading", {}, h("p.eyebrow", {}, eyebrow), h("h1", {}, title));
const button = (label, onclick) => h("button", { type: "button", onclick }, label);

const wordUrl = (language, word) => url(["word", language.code, language.words[word]]);
const wordLink = (language, word) =>
  native(language, "a.word", { href: wordUrl(language, word) }, language.words[word]);
const learnedMark = () =>
  h("span.learned", { title: "The model learned this translation; the dictionary lacks it" }, "learned");
const translationLink = ({ language, word, isLearned }) =>
  h("span.translation", {}, wordLink(language, word), isLearned && learnedMark());

function table(selector, headers, rows) {
  const head = h(
    "tr",
    {},
    headers.map((header) => (header.tagName === "TH" ? header : h("th", { scope: "col" }, header))),
  );
  return h("div.scroller", {}, h(`table${selector}`, {}, h("thead", {}, head), h("tbody", {}, rows)));
}

function download(filename, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: filename }).click();
}
