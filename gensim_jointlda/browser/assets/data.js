// The model, as browser/page.py wrote it, and the indexes built from it.

const range = (length) => Array.from({ length }, (_, index) => index);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);
const descending = (key) => (a, b) => key(b) - key(a);

function once(compute) {
  let value;
  return () => (value ??= compute());
}

/** The indexes of the `count` largest positive scores, best first. */
function bestIndexes(scores, count) {
  const best = [];
  for (let index = 0; index < scores.length; index++) {
    const score = scores[index];
    if (score <= (best.length < count ? 0 : scores[best[count - 1]])) continue;
    let place = best.length;
    while (place && scores[best[place - 1]] < score) place--;
    best.splice(place, 0, index);
    if (best.length > count) best.pop();
  }
  return best;
}

/** Turn each {typedArray, base64} inside `node` into a typed array. */
function decodeArrays(node) {
  if (node?.typedArray) {
    const text = atob(node.base64);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return new globalThis[node.typedArray](bytes.buffer);
  }
  if (node && typeof node === "object" && typeof node[0] !== "string") {
    for (const key of Object.keys(node)) node[key] = decodeArrays(node[key]);
  }
  return node;
}

// A sparse matrix is {starts, columns, values}, row by row.

function sparseRow({ starts, columns, values }, row) {
  return range(starts[row + 1] - starts[row]).map((offset) => ({
    column: columns[starts[row] + offset],
    value: values[starts[row] + offset],
  }));
}

function sparseCell({ starts, columns, values }, row, column) {
  for (let cell = starts[row]; cell < starts[row + 1]; cell++) if (columns[cell] === column) return values[cell];
  return 0;
}

function transpose({ starts, columns, values }, width) {
  const turned = {
    starts: new Uint32Array(width + 1),
    columns: new Uint32Array(columns.length),
    values: new values.constructor(values.length),
  };
  for (const column of columns) turned.starts[column + 1]++;
  for (let column = 0; column < width; column++) turned.starts[column + 1] += turned.starts[column];
  const next = turned.starts.slice();
  for (let row = 0; row + 1 < starts.length; row++) {
    for (let cell = starts[row]; cell < starts[row + 1]; cell++) {
      const place = next[columns[cell]]++;
      turned.columns[place] = row;
      turned.values[place] = values[cell];
    }
  }
  return turned;
}

/** Each document's distinct words, with the words' inverse document frequencies and the documents' norms. */
function indexDocuments({ words, documents: { ids, text } }) {
  const starts = new Uint32Array(ids.length + 1);
  const members = new Uint32Array(text.sequence.length);
  const lastSeen = new Int32Array(words.length).fill(-1);
  const frequency = new Float32Array(words.length);
  let size = 0;
  for (let row = 0; row < ids.length; row++) {
    for (let place = text.starts[row]; place < text.starts[row + 1]; place++) {
      const word = text.words[text.sequence[place]];
      if (word < 0 || lastSeen[word] === row) continue;
      lastSeen[word] = row;
      frequency[word]++;
      members[size++] = word;
    }
    starts[row + 1] = size;
  }
  const idf = frequency.map((count) => Math.log((ids.length + 1) / (count + 0.5)));
  const norms = new Float32Array(ids.length);
  for (let row = 0; row < ids.length; row++) {
    let squares = 0;
    for (let place = starts[row]; place < starts[row + 1]; place++) squares += idf[members[place]] ** 2;
    norms[row] = Math.sqrt(squares) || 1;
  }
  return { starts, members, idf, norms };
}

/** Searching ignores case, accents, vowel points and a closing syllable mark. */
const searchKey = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]|\u0f0b$/g, "");

const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
const STACKED = /[\p{sc=Tibetan}\p{sc=Myanmar}\p{sc=Khmer}]/u; // These need taller lines and larger type.
const WHOLE = 10000; // A document's topic shares are stored in ten-thousandths.

const [model, holdings] = decodeArrays(JSON.parse(document.getElementById("data").textContent));
const { languages } = model;
const topics = range(model.sizes.length);
const isMultilingual = languages.length > 1;

languages.forEach((language, index) => {
  const [{ words }, documents] = [language, holdings[index]];
  const commonWords = words.slice(0, 200);
  const isWrittenIn = (script) => commonWords.filter((word) => script.test(word)).length > commonWords.length / 2;
  Object.assign(language, {
    index,
    documents,
    colour: `var(--colour-${index % 8})`,
    direction: isWrittenIn(RIGHT_TO_LEFT) ? "rtl" : "ltr",
    isStacked: isWrittenIn(STACKED),
    topicWords: transpose(language.wordTopics, topics.length),
    links: [],
    topicDocuments: once(() => transpose(documents.mixtures, topics.length)),
    documentWords: once(() => indexDocuments(language)),
    wordKeys: once(() => words.map(searchKey)),
    formKeys: once(() =>
      documents.text.pieces.map((piece, id) => (documents.text.words[id] < 0 ? "" : searchKey(piece))),
    ),
    titleKeys: once(() => documents.titles.map(searchKey)),
  });
});

// language.links[other] holds each word's translations. A negative weight marks an entry that the model learned.
for (const { source, target, matrix } of model.links) {
  languages[source].links[target] = matrix;
  languages[target].links[source] = transpose(matrix, languages[target].words.length);
}
