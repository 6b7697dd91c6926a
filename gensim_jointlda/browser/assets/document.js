// One document, and lists of documents.

const PAGE_SIZE = 30;
const SNIPPET_CHARACTERS = 160;
const COLOURED_TOPICS = 6;

const documentUrl = (language, row) => url(["document", language.code, language.documents.positions[row] + 1]);
const separator = (language, row) => (language.documents.text.spaced[row] ? " " : "");

function documentTitle({ documents }, row) {
  const id = documents.ids[row];
  return documents.titles[row] || (/^\d*$/.test(id) ? `Document ${id}` : id);
}

function documentFacts({ documents }, row) {
  const { date, labels } = documents.facts[documents.factIds[row]];
  return [date && h("time", {}, date), labels.map((label) => h("bdi.tag", {}, label))];
}

/** The start of a document, or a word in its context. Laying out some scripts is slow, so it is kept short. */
function snippet(language, row, word) {
  const pieces = documentPieces(language, row);
  const start = Math.max(0, pieces.findIndex((piece) => piece.word === word) - 8);
  const element = native(language, "span.snippet", {}, start > 0 && "… ");
  let length = 0;
  for (const piece of pieces.slice(start)) {
    if (length > SNIPPET_CHARACTERS) {
      element.append("…");
      break;
    }
    element.append(piece.word === word ? h("mark", {}, piece.text) : piece.text, separator(language, row));
    length += piece.text.length;
  }
  element.normalize();
  return element;
}

/** Links to documents, from entries {row, share}. */
function documentList(language, entries, word) {
  const item = ({ row, share }) => {
    const isTitled = Boolean(language.documents.titles[row]);
    return h(
      "li",
      {},
      h(
        "a",
        { href: documentUrl(language, row), dir: language.direction },
        isTitled && native(language, "strong", {}, documentTitle(language, row)),
        snippet(language, row, word),
        h(
          "span.facts",
          {},
          share !== undefined && meter(share, percent(share, 0), language.colour),
          !isTitled && h("bdi", {}, documentTitle(language, row)),
          documentFacts(language, row),
        ),
      ),
    );
  };
  return entries.length ? h("ol.documents", {}, entries.map(item)) : note("None in this page.");
}

function documentView(options, code, position) {
  const language = languages.find((candidate) => candidate.code === code);
  const row = language?.documents.positions.indexOf(position - 1) ?? -1;
  if (row < 0) return missingView(`This page does not hold document ${position}. ${language?.documents.summary ?? ""}`);
  const { documents } = language;
  const shares = mixture(language, row);
  const pieces = documentPieces(language, row);
  const wordTopic = new Map(
    [...new Set(pieces.map(({ word }) => word))].map((word) => [
      word,
      word < 0 ? undefined : likeliestTopic(language, word, shares),
    ]),
  );
  // A small share that no word accounts for is only the prior.
  const used = new Set(wordTopic.values());
  const main = shares
    .filter(({ topic, share }) => used.has(topic) || share >= shares[0].share / 4)
    .slice(0, COLOURED_TOPICS);
  const places = new Map(main.map(({ topic }, place) => [topic, place]));
  const colour = (topic) => `var(--topic-${places.get(topic)})`;

  // The keyboard reaches the words through the mixture's lists, and not by a stop at each one.
  const piece = ({ text, word }) => {
    const topic = wordTopic.get(word);
    const attributes = places.has(topic) && { title: `Topic ${topic}`, class: `coloured place-${places.get(topic)}` };
    return [
      word < 0 ? text : h("a", { href: wordUrl(language, word), tabindex: -1, ...attributes }, text),
      separator(language, row),
    ];
  };
  const text = native(language, "p.text", {}, pieces.map(piece));
  const spotlight = (topic) => () => (text.dataset.spotlight = places.get(topic) ?? "");
  const entry = ({ topic, share }) => {
    const words = [...wordTopic].filter(([, own]) => own === topic).map(([word]) => word);
    words.sort(descending((word) => sparseCell(language.wordTopics, word, topic)));
    return h(
      "li",
      {
        "--colour": colour(topic),
        onmouseenter: spotlight(topic),
        onfocusin: spotlight(topic),
        onmouseleave: spotlight(),
        onfocusout: spotlight(),
      },
      topicLink(topic),
      meter(share, percent(share, 0), colour(topic)),
      h(
        "span.chips",
        {},
        words.slice(0, 5).map((word) => wordLink(language, word)),
      ),
    );
  };
  const rest = 1 - sum(main.map(({ share }) => share));
  const closest = (other) =>
    card(
      [languageTag(other), " documents closest to it"],
      documentList(other, closestDocuments(language, row, other, 5)),
    );
  const title = documents.titles[row]
    ? native(language, "bdi", {}, documents.titles[row])
    : h("bdi", {}, documentTitle(language, row));
  return [
    heading(
      [languageTag(language), documents.titles[row] && h("bdi", {}, documents.ids[row]), documentFacts(language, row)],
      title,
    ),
    h(
      "div.spread",
      {},
      card(
        "Text",
        pieces.length
          ? text
          : note(
              documents.hasTexts
                ? "This document is empty."
                : "A model holds no texts. Build the page with the documents to read them here.",
            ),
        documents.text.cut[row] > 0 &&
          note("The page holds only the start of this long document. Its mixture is that of the whole."),
      ),
      card(
        "Mixture",
        documents.weights[row] === 0 &&
          note("The model knows none of this document’s words, so these shares are only its prior."),
        h("ul.mixture", {}, main.map(entry)),
        rest >= 0.005 && note(`Other topics: ${percent(rest, 0)}.`),
      ),
    ),
    columns([...othersThan(language), language].map(closest)),
    note("Closeness weighs topics and translated words, among the documents in this page."),
  ];
}

/** The positions that the page lacks, counted from 1, as "3-7" or "9". */
function leftOutRanges({ positions, total }) {
  return [...positions, total].flatMap((position, place) => {
    const first = place ? positions[place - 1] + 2 : 1;
    return first > position ? [] : first === position ? `${first}` : `${first}-${position}`;
  });
}

function documentsView(options, code = languages[0].code) {
  const language = languages.find((candidate) => candidate.code === code);
  if (!language) return missingView(`The model has no language ${code}.`);
  const { documents } = language;
  const topic = topics.find((candidate) => String(candidate) === options.get("topic"));
  const filter = topic === undefined ? {} : { topic };
  const total = topic === undefined ? documents.ids.length : bestDocuments(language, topic, 1).total;
  const pages = Math.max(1, Math.ceil(total / PAGE_SIZE));
  const page = Math.min(pages, Math.max(1, Number.parseInt(options.get("page")) || 1));
  const [start, end] = [(page - 1) * PAGE_SIZE, Math.min(total, page * PAGE_SIZE)];
  const entries =
    topic === undefined
      ? range(end - start).map((offset) => ({ row: start + offset }))
      : bestDocuments(language, topic, end).best.slice(start);
  const turn = (to, label) =>
    to >= 1 && to <= pages && h("a.button", { href: url(["documents", code], { ...filter, page: to }) }, label);
  const tab = (other) =>
    h(
      "a.button",
      { href: url(["documents", other.code], filter), "aria-current": other === language && "page" },
      languageTag(other),
    );
  const listLeftOut = () => download(`left-out-${code}.txt`, leftOutRanges(documents).join("\n") + "\n");
  return [
    h(
      "div.top",
      {},
      heading("Documents", topic === undefined ? plural(total, "document") : topicLink(topic)),
      isMultilingual && h("div.actions", {}, languages.map(tab)),
    ),
    h(
      "div.actions.holdings",
      {},
      note(documents.summary),
      documents.ids.length < documents.total && button("List those left out, by position", listLeftOut),
    ),
    card(
      `Page ${number(page)} of ${number(pages)}`,
      documentList(language, entries),
      h("div.actions", {}, turn(page - 1, "← Previous"), turn(page + 1, "Next →")),
    ),
  ];
}
