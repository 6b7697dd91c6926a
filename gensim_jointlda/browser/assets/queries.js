// Questions that the views ask of the model. Nothing here touches the page.

const DEFAULT_RELEVANCE = 0.6;
const othersThan = (language) => languages.filter((other) => other !== language);

/** A topic's words by relevance (Sievert and Shirley, 2014): 1 ranks by p(word | topic), 0 by lift. */
function rankedWords(language, topic, relevance, count) {
  const { starts, columns, values } = language.topicWords;
  const [words, probabilities] = [columns, values].map((array) => array.subarray(starts[topic], starts[topic + 1]));
  const scores = Float64Array.from(
    probabilities,
    (p, place) => p / language.marginals[words[place]] ** (1 - relevance),
  );
  return bestIndexes(scores, count).map((place) => ({
    language,
    word: words[place],
    probability: probabilities[place],
    score: scores[place],
  }));
}

/** A word's links into a language, as {column, value}. Two languages with no links of their own meet through a third. */
function linksOf(language, word, other) {
  const direct = language.links[other.index];
  if (direct.columns.length) return sparseRow(direct, word);
  const weights = new Map();
  for (const pivot of othersThan(language).filter((candidate) => candidate !== other)) {
    for (const first of sparseRow(language.links[pivot.index], word)) {
      for (const { column, value } of sparseRow(pivot.links[other.index], first.column)) {
        weights.set(column, Math.max(weights.get(column) ?? 0, Math.abs(first.value * value)));
      }
    }
  }
  return [...weights].map(([column, value]) => ({ column, value }));
}

/** A word's translations, best first: those that a topic uses, or all of them if it uses none or none is given. */
function translations(language, word, other, topic) {
  const options = linksOf(language, word, other).map(({ column, value }) => ({
    language: other,
    word: column,
    probability: sparseCell(other.wordTopics, column, topic),
    isLearned: value < 0,
    score: Math.abs(value),
  }));
  const used = options.filter(({ probability }) => probability > 0);
  for (const option of used) option.score *= option.probability / other.marginals[option.word];
  return (used.length ? used : options).sort(descending(({ score }) => score));
}

/** Rows of a topic's words, one cell per language. The languages that use the topic most lead. */
function wordRows(topic, relevance, count) {
  const leaders = languages
    .flatMap((language) => rankedWords(language, topic, relevance, 2 * count))
    .sort(descending(({ language, score }) => score * language.rates[topic]));
  const shown = languages.map(() => new Set());
  const isNew = ({ language, word }) => !shown[language.index].has(word);
  const prominence = ({ language, word, score }) => score * language.marginals[word];
  const rows = [];
  for (const leader of leaders) {
    if (rows.length === count) break;
    if (!isNew(leader)) continue;
    const row = languages.map((language) => (language === leader.language ? leader : undefined));
    // Each word that is found may in its turn fill a cell that is still empty.
    const found = [leader];
    for (const { language, word } of found) {
      for (const other of languages.filter(({ index }) => !row[index])) {
        const options = translations(language, word, other, topic).sort(descending(prominence));
        // A word is repeated only when the alternatives are much worse.
        row[other.index] =
          options.find((option) => isNew(option) && prominence(option) > prominence(options[0]) / 3) ?? options[0];
        if (row[other.index]) found.push(row[other.index]);
      }
    }
    for (const { language, word } of found) shown[language.index].add(word);
    rows.push(row);
  }
  return rows;
}

/** p(topic | word), largest first. */
function wordTopics(language, word) {
  return sparseRow(language.wordTopics, word)
    .map(({ column, value }) => ({ topic: column, share: (value * language.rates[column]) / language.marginals[word] }))
    .sort(descending(({ share }) => share));
}

function mixture(language, row) {
  return sparseRow(language.documents.mixtures, row)
    .map(({ column, value }) => ({ topic: column, share: value / WHOLE }))
    .sort(descending(({ share }) => share));
}

function bestDocuments(language, topic, count) {
  const { starts, columns, values } = language.topicDocuments();
  const [rows, shares] = [columns, values].map((array) => array.subarray(starts[topic], starts[topic + 1]));
  const scores = new Float32Array(rows.length);
  for (let place = 0; place < rows.length; place++)
    scores[place] = shares[place] * language.documents.weights[rows[place]];
  const best = bestIndexes(scores, count).map((place) => ({ row: rows[place], share: shares[place] / WHOLE }));
  return { best, total: rows.length };
}

/** A document's text as pieces {text, word}; `word` is negative where the model does not count the piece. */
function documentPieces(language, row) {
  const { starts, sequence, pieces, words } = language.documents.text;
  const ids = sequence.subarray(starts[row], starts[row + 1]);
  return Array.from(ids, (id) => ({ text: pieces[id], word: words[id] }));
}

/** Which of a document's topics most probably produced a word, if any did. */
function likeliestTopic(language, word, shares) {
  const scores = shares.map(({ topic, share }) => share * sparseCell(language.wordTopics, word, topic));
  return shares[bestIndexes(scores, 1)[0]]?.topic;
}

/** The documents of `other` that are most like one document: by topics, and by words through the dictionary. */
function closestDocuments(language, row, other, count) {
  const [source, target] = [language.documentWords(), other.documentWords()];
  const wanted = new Float32Array(other.words.length);
  for (const word of source.members.subarray(source.starts[row], source.starts[row + 1])) {
    const options = other === language ? [{ word, score: 1 }] : translations(language, word, other);
    for (const option of options) {
      const weight = (source.idf[word] / source.norms[row]) * (option.score / options[0].score);
      wanted[option.word] = Math.max(wanted[option.word], weight * target.idf[option.word]);
    }
  }
  const scores = new Float32Array(other.documents.ids.length);
  for (let candidate = 0; candidate < scores.length; candidate++) {
    let overlap = 0;
    for (let place = target.starts[candidate]; place < target.starts[candidate + 1]; place++)
      overlap += wanted[target.members[place]];
    scores[candidate] = Math.min(1, overlap / target.norms[candidate]);
  }
  const topicWeight = scores.some(Boolean) ? 0.3 : 1;
  for (let candidate = 0; candidate < scores.length; candidate++) scores[candidate] *= 1 - topicWeight;
  const { starts, columns, values } = other.topicDocuments();
  for (const { topic, share } of mixture(language, row)) {
    for (let cell = starts[topic]; cell < starts[topic + 1]; cell++) {
      scores[columns[cell]] += topicWeight * Math.sqrt((share * values[cell]) / WHOLE);
    }
  }
  if (other === language) scores[row] = 0;
  return bestIndexes(scores, count).map((candidate) => ({ row: candidate, share: scores[candidate] }));
}

/** The documents that use a word, those in which it stands out most first. */
function documentsWithWord(language, word, count) {
  const { starts, members, norms } = language.documentWords();
  const scores = new Float32Array(norms.length);
  let total = 0;
  for (let row = 0; row < norms.length; row++) {
    for (let place = starts[row]; place < starts[row + 1]; place++) {
      if (members[place] !== word) continue;
      scores[row] = language.documents.weights[row] / Math.sqrt(norms[row]);
      total++;
    }
  }
  return { best: bestIndexes(scores, count).map((row) => ({ row })), total };
}

/** Words that match a query, as they are or in a form that the documents use: whole, then by their start, then anywhere. */
function searchWords(language, query, count) {
  const key = searchKey(query).replaceAll("_", " ");
  const scores = new Float64Array(language.words.length);
  const consider = (candidate, word) => {
    const place = candidate.replaceAll("_", " ").indexOf(key);
    if (place < 0) return;
    const quality = language.words[word] === query ? 4 : candidate.length === key.length ? 3 : place === 0 ? 2 : 1;
    scores[word] = Math.max(scores[word], quality + language.marginals[word]);
  };
  language.wordKeys().forEach(consider);
  language.formKeys().forEach((form, id) => form && consider(form, language.documents.text.words[id]));
  return bestIndexes(scores, count);
}

/** Documents whose id is the query, or whose title holds it. */
function searchDocuments(language, query, count) {
  const key = searchKey(query);
  const scores = new Uint8Array(language.documents.ids.length);
  language.titleKeys().forEach((title, row) => {
    scores[row] = language.documents.ids[row] === query ? 2 : title.includes(key);
  });
  return bestIndexes(scores, count).map((row) => ({ row }));
}
