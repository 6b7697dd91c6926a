// One topic: its words in every language, its course, its labels and its documents.

function wordTable(topic, relevance, count) {
  const rows = wordRows(topic, relevance, count);
  const peak = largest(rows.flat().map((cell) => cell?.probability ?? 0));
  const cell = (entry) =>
    entry
      ? h(
          "td",
          { "--fraction": entry.probability / peak, "--colour": entry.language.colour },
          h(
            "div.weighed",
            {},
            translationLink(entry),
            entry.probability >= 0.0005 && h("span.figure", {}, percent(entry.probability)),
          ),
        )
      : h("td.none", {}, "–");
  return table(
    ".words",
    languages.map(languageTag),
    rows.map((row) => h("tr", {}, row.map(cell))),
  );
}

function wordsCard(topic, options) {
  const asked = Number.parseFloat(options.get("relevance"));
  const relevance = asked >= 0 && asked <= 1 ? asked : DEFAULT_RELEVANCE;
  let count = 15;
  const holder = h("div");
  const shown = h("output");
  const draw = () => {
    shown.textContent = `λ = ${slider.valueAsNumber.toFixed(2)}`;
    holder.replaceChildren(wordTable(topic, slider.valueAsNumber, count));
  };
  const slider = h("input", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.05,
    value: relevance,
    "aria-label": "Relevance",
    oninput: draw,
    onchange: () => replaceUrl(url(["topic", topic], { relevance: slider.value })),
  });
  const more = button("More words", () => {
    count = count === 15 ? 50 : 15;
    more.textContent = count === 15 ? "More words" : "Fewer words";
    draw();
  });
  draw();
  const only = languages[model.onlyIn[topic]];
  return card(
    "Words",
    h("div.slider", {}, h("span", {}, "Distinctive"), slider, h("span", {}, "Frequent"), shown),
    holder,
    h(
      "div.actions",
      {},
      more,
      isMultilingual && note("A row holds translations. ", learnedMark(), " marks one that the dictionary lacks."),
    ),
    only &&
      note(
        "Hardly any text but the ",
        h("bdi", {}, only.name),
        " has this topic, so the other words come mostly from the dictionary.",
      ),
  );
}

function bestDocumentsCard(language, topic) {
  const { best, total } = bestDocuments(language, topic, 6);
  return card(
    [languageTag(language), " documents"],
    documentList(language, best),
    total > best.length &&
      h("a.more", { href: url(["documents", language.code], { topic }) }, `All ${number(total)} with this topic`),
  );
}

function topicView(options, id) {
  const topic = topics.find((candidate) => String(candidate) === id);
  if (topic === undefined) return missingView(`There is no topic ${id}.`);
  const title = h("span", {}, topicTitle(topic));
  const step = (by, label) =>
    h("a.button", { href: url(["topic", (topic + by + topics.length) % topics.length], options) }, label);
  const byLanguage = (figure) =>
    h(
      "small",
      {},
      isMultilingual && languages.map((language) => h("span", {}, h("bdi", {}, language.name), ` ${figure(language)}`)),
    );
  const similar = model.map.nearest[topic];
  return [
    h(
      "div.top",
      {},
      heading([`Topic ${topic}`, onlyTag(topic)], title),
      h(
        "div.actions",
        {},
        nameInput(topic, () => title.replaceChildren(topicTitle(topic))),
        step(-1, "← Previous"),
        step(1, "Next →"),
      ),
    ),
    h(
      "div.spread",
      {},
      wordsCard(topic, options),
      h(
        "div.stack",
        {},
        h(
          "dl.card.stats",
          {},
          stat(
            "Size",
            percent(model.sizes[topic]),
            byLanguage(({ rates }) => percent(rates[topic])),
          ),
          hasCoherence &&
            stat(
              "Coherence",
              formatCoherence(topicCoherence(topic)),
              byLanguage(({ coherence }) => formatCoherence(coherence?.[topic] ?? null)),
            ),
          isMultilingual &&
            stat(
              "Languages",
              languageSplit(topic),
              byLanguage(({ shares }) => percent(shares[topic], 0)),
            ),
        ),
        model.periods.length > 1 && card("Over time", note("The topic’s mean share of a document."), timeChart(topic)),
        model.labels.length > 0 &&
          card("By label", note("The labels whose documents have most of this topic."), labelChart(topic, 6)),
        similar.length > 0 &&
          card(
            "Similar topics",
            h(
              "ul.leaning",
              {},
              similar.map((other) => h("li", {}, topicLink(other), onlyTag(other))),
            ),
          ),
      ),
    ),
    columns(languages.map((language) => bestDocumentsCard(language, topic))),
    note("Documents are ranked by their share of the topic, with short ones counting for less."),
  ];
}
