// The words that two groups use differently within a topic. These are the functions of study/words.py, which explains
// them, on the texts that the page holds. The tests hold the two to the same figures.

const { fewestTokens, negligibleTokens, allocationSteps, wellMeasured, habitError, sureSupport, linkError } =
  model.contrast;
const LEAST_PART = 1e-3; // Most links get next to none of their words' tokens, and are skipped.
const NORMAL_QUARTILE = 0.6745;

function columnSums({ starts, columns, values }, rows, width) {
  const sums = new Float64Array(width);
  for (const row of rows)
    for (let cell = starts[row]; cell < starts[row + 1]; cell++) sums[columns[cell]] += values[cell];
  return sums;
}

/** The expected tokens of each word in a topic, as a sparse matrix of which only `rows` are filled. */
function topicTokens(language, allRows, topic) {
  const [bags, likelihoods, { mixtures, whole }] = [language.bags(), language.likelihoods(), language.documents];
  const shares = new Float32Array(mixtures.starts.length);
  eachCell(language.topicDocuments(), [topic], (row, share) => (shares[row] = share));
  const { words, wordTopics } = language;
  const inTopic = new Float32Array(words.length).map((_, word) => sparseCell(wordTopics, word, topic));
  const [{ starts, columns, values: counts }, values, rows] = [bags, new Float32Array(bags.values.length), []];
  for (const row of allRows) {
    const share = shares[row];
    if (!share || share * census.lengths[censusRow(language, row)] <= negligibleTokens * whole) continue;
    rows.push(row);
    for (let cell = starts[row]; cell < starts[row + 1]; cell++) {
      values[cell] = (counts[cell] * share * inTopic[columns[cell]]) / likelihoods[cell];
    }
  }
  return { matrix: { starts, columns, values }, rows };
}

/** Each column's tokens, and the sum of its squared residuals. The sparse `spread` divides words among columns. */
function tally({ matrix: { starts, columns, values }, rows }, width, spread) {
  const [counts, squares, products, own] = range(4).map(() => new Float64Array(width));
  const [{ starts: firstParts, columns: targets, values: parts }, touched] = [spread, new Uint32Array(width)];
  let squaredLengths = 0;
  for (const row of rows) {
    let [size, length] = [0, 0];
    for (let cell = starts[row]; cell < starts[row + 1]; cell++) {
      if (!(values[cell] > 0)) continue;
      for (let part = firstParts[columns[cell]]; part < firstParts[columns[cell] + 1]; part++) {
        const tokens = values[cell] * parts[part];
        if (!own[targets[part]]) touched[size++] = targets[part];
        own[targets[part]] += tokens;
        length += tokens;
      }
    }
    for (let place = 0; place < size; place++) {
      const column = touched[place];
      counts[column] += own[column];
      squares[column] += own[column] ** 2;
      products[column] += own[column] * length;
      own[column] = 0;
    }
    squaredLengths += length ** 2;
  }
  const total = sum(counts);
  const residuals = counts.map(
    (count, column) => squares[column] - (2 * count * products[column]) / total + (count / total) ** 2 * squaredLengths,
  );
  return { counts, total, residuals };
}

/** {column, score, rates} for each column that two tallies have enough of. `habits` are for translated columns. */
function contrastColumns(sides, habits) {
  const [first, second] = sides;
  if (!first.total || !second.total) return [];
  const compare = (column) => {
    const counts = sides.map((side) => side.counts[column]);
    const [tokens, rates] = [sum(counts), counts.map((count, side) => count / sides[side].total)];
    const exposures = [first.total * Math.exp(habits?.[column].logRatio ?? 0), second.total];
    const expected = exposures.map((exposure) => (tokens * exposure) / sum(exposures));
    const entropy = sum(counts.map((count, side) => count && count * Math.log(count / expected[side])));
    const deviance = (2 * entropy) / Math.max(1 - tokens / (first.total + second.total), 1e-9);
    const spread = Math.max(sum(counts.map((count, side) => count * (1 - rates[side]))), 1e-9);
    const dispersion = Math.max((first.residuals[column] + second.residuals[column]) / spread, 1);
    const score = Math.sign(counts[0] - expected[0]) * Math.sqrt(Math.max(deviance, 0) / dispersion);
    return { column, score, rates, tokens, information: 1 / (1 / expected[0] + 1 / expected[1]) / dispersion };
  };
  const found = indexesWhere(
    first.counts.length,
    (column) => first.counts[column] + second.counts[column] >= fewestTokens,
  ).map(compare);
  if (!habits) return found;
  const errors = found
    .filter(({ tokens }) => tokens >= wellMeasured)
    .map(({ score, information }) => ((score / NORMAL_QUARTILE) ** 2 - 1) / information);
  const noise = errors.length < wellMeasured ? 0 : Math.max(median(errors), 0);
  for (const own of found) own.score /= Math.sqrt(1 + (noise + habits[own.column].variance) * own.information);
  return found;
}

/** Divide each word's tokens among its links, so that the languages agree as far as they can. */
function allocate(ends, counts) {
  const tokens = new Float64Array(ends[0].length).map((_, link) =>
    Math.sqrt((counts[0][ends[0][link]] + 1e-6) * (counts[1][ends[1][link]] + 1e-6)),
  );
  const parts = ends.map((own) => new Float64Array(own.length));
  for (let step = 0; step < allocationSteps; step++) {
    const totals = ends.map((words, side) => {
      const [byWord, part, count] = [new Float64Array(counts[side].length), parts[side], counts[side]];
      let total = 1e-30;
      for (let link = 0; link < words.length; link++) byWord[words[link]] += tokens[link];
      for (let link = 0; link < words.length; link++) {
        part[link] = tokens[link] / byWord[words[link]];
        total += count[words[link]] * part[link];
      }
      return total;
    });
    tokens.fill(1e-30);
    ends.forEach((words, side) => {
      const [part, count, total] = [parts[side], counts[side], totals[side]];
      for (let link = 0; link < words.length; link++) tokens[link] += (count[words[link]] * part[link]) / total;
    });
  }
  return { tokens, parts };
}

/** For each concept, the log ratio of the languages' rates that is due to their vocabularies, and its variance. */
function habitsOf(concepts) {
  const logRatios = (key) => {
    const totals = [0, 1].map((side) => sum(concepts.map((concept) => concept[key][side])) + 1);
    const logRate = (concept, side) => Math.log(concept[key][side] / totals[side] + 1 / sum(totals));
    return concepts.map((concept) => logRate(concept, 0) - logRate(concept, 1));
  };
  const [here, there] = [logRatios("inside"), logRatios("outside")];
  const measured = here.filter((_, place) => sum(concepts[place].inside) >= wellMeasured);
  const typical = measured.length >= wellMeasured ? median(measured) : 0;
  return concepts.map(({ inside, outside, tokens, doubt }, place) => {
    const habit = (sum(outside) / Math.max(sum(outside) + sum(inside), 1e-9)) * (there[place] - typical);
    const seen = here[place] - typical;
    const logRatio = typical + clamp(habit, Math.min(seen, 0), Math.max(seen, 0));
    return { logRatio, variance: (habitError * habit) ** 2 + ((linkError * doubt) / tokens) ** 2 };
  });
}

/** Compare two sides {language, rows} by concept. Each result has the two words that name its concept. */
function contrastConcepts(sides, topic) {
  const within = sides.map(({ language, rows }) => topicTokens(language, rows, topic));
  const widths = sides.map(({ language }) => language.words.length);
  const counts = within.map(({ matrix, rows }, side) => columnSums(matrix, rows, widths[side]));
  const frequencies = sides.map(({ language, rows }, side) => columnSums(language.bags(), rows, widths[side]));
  const links = sides[0].language.links[sides[1].language.index];
  const [ends, support] = [[[], []], []];
  for (let word = 0; word < widths[0]; word++) {
    for (let cell = links.starts[word]; cell < links.starts[word + 1]; cell++) {
      if (counts[0][word] + counts[1][links.columns[cell]] < negligibleTokens) continue;
      ends[0].push(word);
      ends[1].push(links.columns[cell]);
      support.push(links.support[links.values[cell]]);
    }
  }
  const { tokens, parts } = allocate(
    ends.map((own) => Uint32Array.from(own)),
    counts,
  );
  const byMainWord = new Map();
  const spreads = widths.map(() => ({ words: [], columns: [], parts: [] }));
  tokens.forEach((own, link) => {
    const main = parts[0][link] <= parts[1][link] ? ends[0][link] : widths[0] + ends[1][link];
    if (!byMainWord.has(main)) {
      byMainWord.set(main, { column: byMainWord.size, link, inside: [0, 0], outside: [0, 0], tokens: 0, doubt: 0 });
    }
    const concept = byMainWord.get(main);
    if (own > tokens[concept.link]) concept.link = link;
    concept.tokens += own;
    concept.doubt += own * Math.max(0, 1 - support[link] / sureSupport);
    for (let side = 0; side < 2; side++) {
      const [word, part] = [ends[side][link], parts[side][link]];
      concept.inside[side] += counts[side][word] * part;
      concept.outside[side] += Math.max(0, frequencies[side][word] - counts[side][word]) * part;
      if (part <= LEAST_PART) continue;
      spreads[side].words.push(word);
      spreads[side].columns.push(concept.column);
      spreads[side].parts.push(part);
    }
  });
  const concepts = [...byMainWord.values()];
  const tallies = spreads.map(({ words, columns, parts }, side) =>
    tally(within[side], concepts.length, matrixOf(words, columns, parts, widths[side])),
  );
  return contrastColumns(tallies, habitsOf(concepts)).map((found) => ({
    ...found,
    words: sides.map(({ language }, side) => ({ language, word: ends[side][concepts[found.column].link] })),
  }));
}

/**
 * {words, score, rates} for two selections of the census, with a word for each side. They are compared within each
 * language that both have, and if there is none, their main languages are compared by concept.
 */
function contrast(selections, topic) {
  const sides = selections.map((chosen) =>
    languages.map((language) => {
      const rows = indexesWhere(language.documents.ids.length, (row) => chosen[censusRow(language, row)]);
      return { language, rows, tokens: sum(rows.map((row) => census.lengths[censusRow(language, row)])) };
    }),
  );
  const common = languages.filter(({ index }) => sides.every((side) => side[index].tokens));
  if (!common.length) {
    const main = sides.map((side) => side.toSorted(descending(({ tokens }) => tokens))[0]);
    return main.every(({ language, tokens }) => tokens && language.has[topic]) ? contrastConcepts(main, topic) : [];
  }
  return common
    .filter(({ has }) => has[topic])
    .flatMap((language) => {
      const words = range(language.words.length);
      const same = matrixOf(words, words, new Float64Array(words.length).fill(1), words.length);
      const tallies = sides.map((side) =>
        tally(topicTokens(language, side[language.index].rows, topic), words.length, same),
      );
      const named = (found) => ({ ...found, words: sides.map(() => ({ language, word: found.column })) });
      return contrastColumns(tallies).map(named);
    });
}
