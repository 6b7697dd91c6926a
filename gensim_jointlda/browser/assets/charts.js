// Bars, the map of topics and the time line.

const bar = (fraction, colour) => h("span.bar", { "--fraction": Math.min(1, fraction) || 0, "--colour": colour });
const meter = (fraction, text, colour) => h("span.meter", {}, bar(fraction, colour), h("span.figure", {}, text));
const describeShares = (topic) =>
  languages.map(({ name, shares }) => `${name} ${percent(shares[topic], 0)}`).join(", ");

function languageSplit(topic) {
  const label = describeShares(topic);
  const part = ({ shares, colour }) =>
    h("span", { "--fraction": shares[topic], "--colour": colour }, shares[topic] >= 0.2 && percent(shares[topic], 0));
  return h("span.split", { role: "img", "aria-label": label, title: label }, languages.map(part));
}

function onlyTag(topic) {
  const language = languages[model.onlyIn[topic]];
  return language && h("span.only", { "--colour": language.colour }, h("bdi", {}, language.name), " only");
}

function topicBubble(topic) {
  const [x, y, radius] = model.map.circles[topic];
  const only = languages[model.onlyIn[topic]];
  const ring = Math.max(3, radius / 4);
  let turned = 0;
  const arc = ({ shares, colour }) => {
    turned += shares[topic];
    return svg("circle", {
      class: "arc",
      r: radius - ring / 2,
      pathLength: 1,
      "stroke-width": ring,
      "stroke-dasharray": `${shares[topic] * 1.01} 1`,
      "stroke-dashoffset": shares[topic] - turned,
      "--colour": colour,
    });
  };
  const words = headText(topic, leadLanguage(topic), 5);
  const label = [...new Intl.Segmenter().segment(topicName(topic) || (words[0] ?? ""))].map(({ segment }) => segment);
  return svg(
    "a",
    {
      href: url(["topic", topic]),
      class: only ? "bubble alone" : "bubble",
      transform: `translate(${x} ${y})`,
      tabindex: -1,
      "--colour": only?.colour,
    },
    svg(
      "title",
      {},
      `${topic}. ${topicName(topic) || words.join(", ")}\n${percent(model.sizes[topic])} of the text; ${describeShares(topic)}`,
    ),
    svg("circle", { class: "disc", r: radius }),
    !only && languages.map(arc),
    svg("text", { class: "number", "font-size": Math.min(20, 0.5 * radius + 4) }, topic),
    svg(
      "text",
      { class: "label", y: radius + 14 },
      label.length > 14 ? `${label.slice(0, 13).join("")}…` : label.join(""),
    ),
  );
}

/** The table below it holds the same links, so the keyboard skips the map. */
function topicMap() {
  const { width, height } = model.map;
  const attributes = {
    class: "map",
    viewBox: `0 0 ${width} ${height}`,
    role: "group",
    "aria-label": "Map of topics",
    "--width": `${width}px`,
  };
  return h("div.scroller", {}, svg("svg", attributes, topics.map(topicBubble)));
}

/** A topic's mean share in each group of a language's documents; null for an empty group. */
function groupShares({ counts, shares }, topic) {
  return Array.from(counts, (count, group) => (count ? shares[group * topics.length + topic] : null));
}

function timeChart(topic) {
  const { periods } = model;
  const series = languages
    .filter((language) => language.periods.counts.some(Boolean))
    .map((language) => ({ language, shares: groupShares(language.periods, topic) }));
  const top = Math.max(0.01, Math.ceil(100 * largest(series.flatMap(({ shares }) => shares))) / 100);
  const points = (shares) =>
    shares.flatMap((share, period) =>
      share === null ? [] : { period, share, x: period / (periods.length - 1), y: 1 - share / top },
    );
  const line = ({ language, shares }) =>
    svg("polyline", {
      points: points(shares)
        .map(({ x, y }) => `${x},${y}`)
        .join(" "),
      "--colour": language.colour,
    });
  const dots = ({ language, shares }) =>
    points(shares).map(({ period, share, x, y }) => {
      const label = `${language.name}, ${periods[period]}: ${percent(share)} of ${plural(language.periods.counts[period], "document")}`;
      return h("span.dot", {
        "--x": x,
        "--y": y,
        "--colour": language.colour,
        title: label,
        role: "img",
        "aria-label": label,
      });
    });
  const ticks = periods.length % 2 ? [0, periods.length >> 1, periods.length - 1] : [0, periods.length - 1];
  return h(
    "div.timeline",
    {},
    h("div.scale", {}, h("span", {}, percent(top, 0)), h("span", {}, "0")),
    h(
      "div.plot",
      {},
      svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, series.map(line)),
      series.map(dots),
    ),
    h(
      "div.ticks",
      {},
      ticks.map((period) => h("span", {}, periods[period])),
    ),
  );
}

function labelChart(topic, count) {
  const shares = languages.map((language) => groupShares(language.labels, topic));
  const peaks = model.labels.map((_, label) => largest(shares.map((own) => own[label])));
  const bars = (label) =>
    languages.map(
      ({ index, colour }) =>
        shares[index][label] !== null &&
        meter(shares[index][label] / largest(peaks), percent(shares[index][label]), colour),
    );
  return h(
    "ul.ranking.labels",
    {},
    bestIndexes(peaks, count).map((label) => h("li", {}, h("bdi", {}, model.labels[label]), h("div", {}, bars(label)))),
  );
}
