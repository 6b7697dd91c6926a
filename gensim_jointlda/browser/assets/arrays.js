// Small operations on arrays, sparse matrices and text.

const range = (length) => Array.from({ length }, (_, index) => index);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);
const descending = (key) => (a, b) => key(b) - key(a);
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

function median(values) {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function once(compute) {
  let value;
  return () => (value ??= compute());
}

/** The indexes of the `count` largest positive scores, best first. Of equal scores, the earlier wins. */
function bestIndexes(scores, count) {
  const trim = (indexes) => indexes.sort(descending((index) => scores[index])).slice(0, count);
  let [best, least] = [[], 0];
  for (let index = 0; index < scores.length; index++) {
    if (scores[index] > least && best.push(index) > 8 * count) {
      best = trim(best);
      least = scores[best.at(-1)];
    }
  }
  return trim(best);
}

/** The indexes below `length` that pass a test. */
function indexesWhere(length, test) {
  const found = [];
  for (let index = 0; index < length; index++) if (test(index)) found.push(index);
  return found;
}

function countPositive(scores) {
  let count = 0;
  for (let index = 0; index < scores.length; index++) if (scores[index] > 0) count++;
  return count;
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

/** Call `visit(column, value)` for each cell of some rows. */
function eachCell({ starts, columns, values }, rows, visit) {
  for (const row of rows) {
    for (let cell = starts[row]; cell < starts[row + 1]; cell++) visit(columns[cell], values[cell]);
  }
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

/** A sparse matrix from the rows, columns and values of its cells, in any order. */
function matrixOf(rows, columns, values, height) {
  const starts = new Uint32Array(rows.length + 1).map((_, cell) => cell);
  const turned = transpose({ starts, columns: new Uint32Array(rows), values: new Float64Array(values) }, height);
  return { ...turned, columns: turned.columns.map((cell) => columns[cell]) };
}

const UNSPACED = "\\p{sc=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const SPACE_IN_UNSPACED = new RegExp(`(?<=[${UNSPACED}]) (?=[${UNSPACED}])`, "gu");
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u");

/** Searching ignores case, accents, vowel points, punctuation and a segmenter's spaces. */
const searchKey = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\p{Cf}]/gu, "")
    .replace(/[\p{P}\s]+/gu, " ")
    .replace(SPACE_IN_UNSPACED, "")
    .trim();
