// One word, and the search that leads to it.

function translationCell(language, word, other, topic) {
  const options = translations(language, word, other, topic);
  const total = sum(options.map(({ score }) => score));
  const likely = options.filter(({ score }) => score >= options[0].score / 10).slice(0, 4);
  const chip = (option) =>
    h("span.chip", {}, translationLink(option), h("span.figure", {}, percent(option.score / total, 0)));
  return likely.length ? h("span.chips", {}, likely.map(chip)) : h("span.none", {}, "–");
}

function wordView(options, code, text) {
  const language = languages.find((candidate) => candidate.code === code);
  const word = language?.words.indexOf(text) ?? -1;
  if (word < 0) return missingView(`This page does not hold the word “${text}”.`);
  const others = othersThan(language);
  const shares = wordTopics(language, word).filter(({ share }, place) => place === 0 || share >= 0.02);
  const row = ({ topic, share }) =>
    h(
      "tr",
      {},
      h("td.title", {}, topicLink(topic)),
      h("td", {}, meter(share, percent(share, 0), language.colour)),
      others.map((other) => h("td", { "data-label": other.name }, translationCell(language, word, other, topic))),
    );
  const { best, total } = documentsWithWord(language, word, 8);
  return [
    h(
      "div.top",
      {},
      heading(
        [languageTag(language), `${plural(language.counts[word], "time")} in training`],
        native(language, "bdi", {}, text),
      ),
      h(
        "dl.stats",
        {},
        others.map((other) => stat(languageTag(other), translationCell(language, word, other))),
      ),
    ),
    card(
      isMultilingual ? "Its topics, and its translations in each" : "Its topics",
      table(".senses", ["Topic", "Share of its uses", ...others.map(languageTag)], shares.map(row)),
    ),
    language.documents.hasTexts &&
      card(`In ${plural(total, "document")} of this page`, documentList(language, best, word)),
  ];
}

function searchView(options) {
  const query = (options.get("q") ?? "").trim();
  if (!query) return [heading("Search", "Type a word, a topic’s name, or a document’s title or id")];
  const named = topics.filter((topic) => searchKey(topicName(topic)).includes(searchKey(query)));
  const results = (language) => {
    const words = searchWords(language, query, 12);
    const found = searchDocuments(language, query, 5);
    const item = (word) => h("li", {}, wordLink(language, word), h("span.figure", {}, number(language.counts[word])));
    return (
      words.length + found.length > 0 &&
      card(
        languageTag(language),
        h("ul.leaning.results", {}, words.map(item)),
        found.length > 0 && [h("h3", {}, "Documents"), documentList(language, found)],
      )
    );
  };
  const cards = [
    named.length > 0 &&
      card(
        "Topics",
        h(
          "ul.leaning",
          {},
          named.map((topic) => h("li", {}, topicLink(topic))),
        ),
      ),
    ...languages.map(results),
  ].filter(Boolean);
  const partial = languages.filter(({ words, vocabulary }) => words.length < vocabulary);
  return [
    heading("Search", h("bdi", {}, query)),
    cards.length ? columns(cards) : note("Nothing matches. The model leaves out stop words and very rare words."),
    partial.map(({ name, words, vocabulary }) =>
      note(
        h("bdi", {}, name),
        `: this page holds the ${number(words.length)} most used of ${plural(vocabulary, "word")}.`,
      ),
    ),
  ];
}
