// Topics' names: shown everywhere, kept by the browser between visits, and exported for the model.

const STORAGE_KEY = `jointlda-names-${model.fingerprint}`;

/** A sandboxed frame, or a browser set to keep nothing, refuses storage; names then last until the page closes. */
function withStorage(action) {
  try {
    return action(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

// An edit remembers the name that it replaced, so that it lapses once the model itself has a newer one.
const edits = JSON.parse(withStorage((storage) => storage.getItem(STORAGE_KEY)) ?? "{}");
const topicName = (topic) => (edits[topic]?.replaces === model.names[topic] ? edits[topic].name : model.names[topic]);

function rename(topic, name) {
  // Another tab of this page may have named other topics.
  Object.assign(edits, JSON.parse(withStorage((storage) => storage.getItem(STORAGE_KEY)) ?? "{}"));
  edits[topic] = { name: name.trim(), replaces: model.names[topic] };
  withStorage((storage) => storage.setItem(STORAGE_KEY, JSON.stringify(edits)));
}

const headWords = topics.map((topic) =>
  languages.map((language) => rankedWords(language, topic, DEFAULT_RELEVANCE, 7)),
);

/** A topic is titled in the first language, unless only another has it. */
const leadLanguage = (topic) => languages[model.onlyIn[topic] ?? 0];
const headText = (topic, language, count) =>
  headWords[topic][language.index].slice(0, count).map(({ word }) => language.words[word]);
const headPhrase = (topic, language, count) =>
  native(language, "bdi", {}, headText(topic, language, count).join(" · "));
const topicTitle = (topic) =>
  topicName(topic) ? h("bdi", {}, topicName(topic)) : headPhrase(topic, leadLanguage(topic), 3);

const topicLink = (topic) =>
  h("a.topic", { href: url(["topic", topic]) }, h("span.badge", {}, topic), topicTitle(topic));

function topicWordLines(topic) {
  return languages.map((language) => h("div.line", { "--colour": language.colour }, headPhrase(topic, language, 7)));
}

function nameInput(topic, afterwards) {
  return h("input.name", {
    type: "text",
    dir: "auto",
    value: topicName(topic),
    placeholder: "Name this topic",
    "aria-label": `Name of topic ${topic}`,
    oninput: ({ target }) => {
      rename(topic, target.value);
      afterwards?.();
    },
  });
}

function exportNames() {
  // A topic that never had a name here is left out, so that one given elsewhere survives.
  const named = topics.filter((topic) => topicName(topic) || model.names[topic]);
  const names = Object.fromEntries(named.map((topic) => [topic, topicName(topic) || null]));
  download("topic-names.json", JSON.stringify({ model: model.fingerprint, names }, null, 2) + "\n");
}

function namesView() {
  const row = (topic) =>
    h(
      "tr",
      {},
      h("td", {}, h("a.badge", { href: url(["topic", topic]), tabindex: -1 }, topic)),
      h("td", {}, nameInput(topic)),
      h("td.lines", {}, topicWordLines(topic)),
    );
  return [
    heading("Names", "Name the topics"),
    card(
      "Take the names back to the model",
      note(
        "Names show at once throughout this page, and stay in this browser. To keep them with the model, export them and run one of these.",
      ),
      h("pre", {}, 'jointlda name MODEL topic-names.json\nmodel.load_topic_names("topic-names.json")'),
      button("Export names", exportNames),
    ),
    card("Topics", table(".names", ["Topic", "Name", "Words"], topics.map(row))),
  ];
}
