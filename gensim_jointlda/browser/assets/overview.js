// The first view: every topic at a glance.

const hasCoherence = languages.some((language) => language.coherence);

/** The mean NPMI of a topic over the languages that have it, weighted by their shares; null if there is none. */
function topicCoherence(topic) {
  const measured = languages.filter(({ coherence }) => coherence && coherence[topic] !== null);
  const weight = sum(measured.map(({ shares }) => shares[topic]));
  return weight ? sum(measured.map(({ coherence, shares }) => coherence[topic] * shares[topic])) / weight : null;
}

const formatCoherence = (value) => (value === null ? "–" : value.toFixed(2).replace("-", "−"));

const ORDERS = {
  number: (topic) => -topic,
  size: (topic) => model.sizes[topic],
  languages: (topic) => languages[0].shares[topic],
  coherence: (topic) => topicCoherence(topic) ?? -2,
};

function topicTable(order) {
  const header = (label, key) => {
    const resort = () => {
      replaceUrl(url([], { sort: key }));
      const sorted = topicTable(key);
      element.replaceWith(sorted);
      sorted.querySelector("[aria-sort] button").focus();
    };
    return h(
      "th",
      { scope: "col", "aria-sort": key === order && (key === "number" ? "ascending" : "descending") },
      button(label, resort),
    );
  };
  const biggest = largest(model.sizes);
  const mostCoherent = largest(topics.map(topicCoherence));
  const row = (topic) =>
    h(
      "tr",
      {},
      h("td.title", {}, topicLink(topic), onlyTag(topic)),
      h("td.lines", {}, topicWordLines(topic)),
      h("td", { "data-label": "Size" }, meter(model.sizes[topic] / biggest, percent(model.sizes[topic]))),
      isMultilingual && h("td", { "data-label": "Languages" }, languageSplit(topic)),
      hasCoherence &&
        h(
          "td",
          { "data-label": "Coherence" },
          meter(Math.max(0, topicCoherence(topic)) / mostCoherent, formatCoherence(topicCoherence(topic))),
        ),
    );
  const headers = [
    header("Topic", "number"),
    "Words",
    header("Size", "size"),
    isMultilingual && header("Languages", "languages"),
    hasCoherence && header("Coherence", "coherence"),
  ];
  const element = table(".topics", headers.filter(Boolean), topics.toSorted(descending(ORDERS[order])).map(row));
  return element;
}

/** What one side discusses and the others do not. */
function leaningCard() {
  const lean = (language, topic) =>
    language.rates[topic] / largest(othersThan(language).map(({ rates }) => rates[topic]));
  const group = (language) => {
    const leaning = topics.filter((topic) => lean(language, topic) >= 1.05 || model.onlyIn[topic] === language.index);
    const room = Math.max(
      Math.ceil(10 / languages.length),
      leaning.filter((topic) => model.onlyIn[topic] === language.index).length,
    );
    const ownWords = (topic) =>
      (topicName(topic) || leadLanguage(topic) !== language) && h("p.note", {}, headPhrase(topic, language, 3));
    const item = (topic) =>
      h(
        "li",
        {},
        h("div", {}, topicLink(topic), ownWords(topic)),
        onlyTag(topic) || h("span.figure", {}, `${lean(language, topic).toFixed(1)}×`),
      );
    return [
      h("h3", {}, languageTag(language)),
      leaning.length
        ? h(
            "ul.leaning",
            {},
            leaning
              .sort(descending((topic) => lean(language, topic)))
              .slice(0, room)
              .map(item),
          )
        : note("No topic leans this way."),
    ];
  };
  return card(
    "Where the languages differ",
    note("How many times more of one language’s text a topic takes than of any other’s."),
    h("div.tall", {}, languages.map(group)),
  );
}

function languageStats(language) {
  const linked = isMultilingual && `, ${percent(language.linked, 0)} linked`;
  return stat(
    languageTag(language),
    plural(language.documents.total, "document"),
    h("small", {}, plural(language.tokens, "training token"), linked),
  );
}

function overviewView(options) {
  const order = Object.hasOwn(ORDERS, options.get("sort")) ? options.get("sort") : "size";
  const mapNote = isMultilingual
    ? " A ring shows the languages’ shares; a solid disc is a topic that only one language has."
    : "";
  return [
    h(
      "div.top",
      {},
      heading("Overview", plural(topics.length, "topic"), isMultilingual && ` in ${languages.length} languages`),
      h("dl.stats", {}, languages.map(languageStats)),
    ),
    h(
      "div.spread",
      {},
      card(
        "Map of topics",
        note("Topics with similar words lie close, and larger topics are larger.", mapNote),
        topicMap(),
      ),
      isMultilingual && leaningCard(),
    ),
    card(
      "All topics",
      note(
        hasCoherence
          ? "Coherence is the NPMI of a topic’s ten commonest words in the documents; higher is better."
          : "Coherence needs texts: build the page with the documents to see it.",
      ),
      topicTable(order),
    ),
    h(
      "footer",
      {},
      languages.map((language) => note(language.documents.summary)),
      h("a", { href: url(["documents"]) }, "See the documents"),
    ),
  ];
}
