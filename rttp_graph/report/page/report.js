const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const NARROW = 560;
const SAVED_WIDTH = 1000;

function unpack(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

function sortBy(heading) {
  const table = heading.closest("table");
  const first = heading.matches(".number:not(:first-child)") ? "descending" : "ascending";
  const order = { ascending: "descending", descending: "ascending" }[heading.ariaSort] ?? first;
  for (const other of all("th", table)) other.ariaSort = other === heading ? order : null;
  const compare = (a, b) =>
    "value" in a.dataset ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent);
  const cells = all("tbody tr", table).map((row) => row.cells[heading.cellIndex]);
  cells.sort((a, b) => (order === "ascending" ? compare(a, b) : compare(b, a)));
  table.tBodies[0].append(...cells.map((cell) => cell.parentElement));
}

function filterTopics() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const rows = all("#topics tbody tr");
  for (const row of rows) row.hidden = !words.every((word) => row.dataset.words.toLowerCase().includes(word));
  byId("no-match").hidden = rows.some((row) => !row.hidden);
}

function showTopic(id) {
  for (const article of all("article")) article.hidden = article.id !== id;
  byId("chosen").value = id;
}

function followLink(hash) {
  if (!byId(hash.slice(1))?.matches("article")) return;
  showTopic(hash.slice(1));
  byId("detail").scrollIntoView();
}

for (const button of all(".sortable th button")) button.onclick = () => sortBy(button.parentElement);
for (const link of all('a[href^="#topic-"]')) link.onclick = () => showTopic(link.hash.slice(1));
byId("search").oninput = filterTopics;
byId("chosen").onchange = (event) => showTopic(event.target.value);
window.onhashchange = () => followLink(location.hash);
showTopic((all(".mover p a")[0] ?? all("#topics tbody a")[0]).hash.slice(1));
followLink(location.hash);

const [plotly, figures] = await Promise.all([unpack("plotly"), unpack("figures").then(JSON.parse)]);
document.head.append(Object.assign(document.createElement("script"), { textContent: plotly }));

// The page sets each title as HTML, which wraps on a phone; a saved figure keeps its own.
function draw(plot) {
  const { data, layout } = structuredClone(figures[plot.closest("figure").dataset.chart]);
  const width = plot.clientWidth;
  const margin = { l: 0, r: 4, b: 4, t: layout.margin.t - document.body.dataset.titleHeight };
  const fitted = { ...layout, title: {}, margin, width, height: plot.clientHeight };
  if (width < NARROW) {
    fitted.font.size = 10;
    fitted.yaxis.ticktext = layout.meta.narrow_rows;
    for (const trace of data) if (trace.colorbar) trace.colorbar.thickness = 5;
  }
  return Plotly.newPlot(plot, data, fitted, { displayModeBar: false }).then(() =>
    plot.on("plotly_click", ({ points }) => {
      if (points[0].customdata) followLink((location.hash = `#topic-${points[0].customdata}`));
    }),
  );
}

// This also draws each chart for the first time, when its topic is first shown.
const resized = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.clientWidth && target.clientWidth !== target.layout?.width) draw(target);
  }
});
for (const plot of all(".plot")) resized.observe(plot);

for (const button of all(".save button")) {
  button.onclick = () => {
    const name = button.closest("figure").dataset.chart;
    const { format } = button.dataset;
    Plotly.downloadImage(structuredClone(figures[name]), {
      format,
      filename: `${document.body.dataset.domain}-${name}`.replace(/[^\p{L}\p{N}]+/gu, "-"),
      width: SAVED_WIDTH,
      height: figures[name].layout.height,
      scale: format === "png" ? 2 : 1,
    });
  };
}
