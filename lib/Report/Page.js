// The script of the HTML report. PrintHtml.cpp writes its data. Names come from
// the binary, so they enter the page only as text nodes and attribute values.
"use strict";

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const pooled = (index) => (index === null ? null : data.pool[index]);

const ROW_HEIGHT = 26;
// Browsers cap an element's height, so beyond this the scroll bar is scaled.
const MAX_EXTENT = 8e6;

const kernels = data.kernels.map(
  ([object, name, vgprs, agprs, sgprs, lds, scratch, vgprSpills, sgprSpills,
    dynamicStack, dynamicLds, hidden, occupancy, code]) => ({
    object, name, vgprs, agprs, sgprs, lds, scratch, vgprSpills, sgprSpills,
    dynamicStack, dynamicLds, hidden, occupancy: pooled(occupancy), code: pooled(code),
  }));
const briefName = (index) => data.names[index][2];
const targetOf = (k) => data.objects[k.object][1];
const show = (value) => (value === null || value === undefined ? "?" : String(value));

/// Returns a function that gives each string's place in alphabetical order.
function ranks(strings) {
  let rank;
  return (index) => {
    if (!rank) {
      const sorted = [...new Set(strings())].sort();
      const place = new Map(sorted.map((text, i) => [text, i]));
      rank = strings().map((text) => place.get(text));
    }
    return rank[index];
  };
}
const nameRank = ranks(() => data.names.map((name) => name[2]));
const targetRank = ranks(() => data.objects.map((object) => object[1]));

// A first click sorts the worst to the top.
const columns = [
  { title: "Kernel", key: (k) => nameRank(k.name), text: (k) => briefName(k.name), rising: true },
  { title: "Target", key: (k) => targetRank(k.object), text: targetOf, rising: true },
  { title: "VGPR", key: (k) => k.vgprs, hint: "With AGPRs where they share one file" },
  { title: "AGPR", key: (k) => k.agprs, text: (k) => k.agprs ?? "\u2013" },
  { title: "SGPR", key: (k) => k.sgprs },
  { title: "LDS", key: (k) => k.lds, text: (k) => show(k.lds) + (k.dynamicLds ? "+" : ""),
    hint: "Bytes per workgroup; + if the launch adds more" },
  { title: "Scratch", key: (k) => k.scratch, text: (k) => show(k.scratch) + (k.dynamicStack ? "+" : ""),
    hint: "Bytes per lane; + if the stack is dynamic" },
  { title: "Spills", key: (k) => k.vgprSpills + k.sgprSpills,
    text: (k) => `${show(k.vgprSpills)}/${show(k.sgprSpills)}`, hint: "VGPRs/SGPRs" },
  { title: "WG", key: (k) => k.occupancy?.size, hint: "The workgroup size that is assumed" },
  { title: "Waves", key: (k) => k.occupancy?.waves, rising: true, hint: "Per SIMD, of the most it holds",
    text: (k) => (k.occupancy ? `${k.occupancy.waves}/${k.occupancy.max}` : "?") },
  { title: "Limit", key: (k) => k.occupancy?.limit, text: (k) => k.occupancy?.limit ?? "?" },
];

const state = { sorted: kernels, shown: [], column: null, rising: true, waves: null, chosen: null };

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const rowsInView = () => Math.max(1, Math.floor($("viewport").clientHeight / ROW_HEIGHT));
const rowsOutOfView = () => Math.max(0, state.shown.length - rowsInView());
const scrollRange = () => Math.max(1, $("viewport").scrollHeight - $("viewport").clientHeight);
const firstRow = () => Math.round(($("viewport").scrollTop / scrollRange()) * rowsOutOfView());

function drawRows() {
  const first = firstRow();
  $("rows").replaceChildren(...state.shown.slice(first, first + rowsInView()).map((k) =>
    html("div", { class: "row", role: "row", "aria-selected": k === state.chosen, click: () => choose(k) },
      ...columns.map((column) => {
        const text = column.text ? column.text(k) : show(column.key(k));
        if (column !== columns[0]) return html("span", { role: "gridcell", title: text }, text);
        // The last template arguments often tell two instances apart, so they stay in view.
        const name = text.length > 32 ? text.replace(/(\(anonymous namespace\)|\b\w+)::/g, "") : text;
        const cut = Math.max(0, name.search(/.{0,12}$/su));
        return html("span", { role: "gridcell", title: text, class: "name" },
          html("span", {}, name.slice(0, cut)), html("span", {}, name.slice(cut)));
      }))));
}

function drawHistogram(counts) {
  const most = Math.max(1, ...counts);
  const first = counts[0] ? 0 : 1;
  const step = 400 / Math.max(1, counts.length - first);
  const bars = counts.slice(first).map((count, i) => {
    const waves = i + first;
    const height = count ? Math.max(1, (90 * count) / most) : 0;
    const label = count >= 1000 && step < 40 ? `${Math.round(count / 1000)}k` : count || "";
    const toggle = () => {
      state.waves = state.waves === waves ? null : waves;
      applyFilters();
    };
    const isDim = state.waves !== null && state.waves !== waves;
    return svg("g", { class: isDim ? "bar dim" : "bar", "data-waves": waves, "data-count": count, click: toggle },
      svg("title", {}, `${count} kernels with ${waves} waves; click to filter`),
      svg("rect", { class: "reach", x: i * step, y: 0, width: step, height: 124 }),
      svg("rect", { x: i * step + 2, y: 106 - height, width: step - 4, height }),
      svg("text", { x: (i + 0.5) * step, y: 102 - height }, label),
      svg("text", { x: (i + 0.5) * step, y: 120 }, waves));
  });
  $("histogram").replaceChildren(
    svg("svg", { viewBox: "0 0 400 124", role: "img", "aria-label": "Histogram of occupancy" },
      svg("line", { class: "axis", x1: 0, x2: 400, y1: 106, y2: 106 }), ...bars));
}

function drawCurve(occupancy) {
  const steps = data.pool[occupancy.curve];
  const most = Math.max(steps.at(-1)[0], occupancy.vgprs);
  const x = (vgprs) => 30 + (355 * vgprs) / most;
  const y = (waves) => 160 - (140 * waves) / occupancy.max;
  const parts = [];
  for (let waves = 0; waves <= occupancy.max; waves += occupancy.max > 10 ? 4 : 2)
    parts.push(svg("line", { class: "axis", x1: x(0), x2: x(most), y1: y(waves), y2: y(waves) }),
      svg("text", { x: 16, y: y(waves) + 4 }, waves));
  for (let vgprs = 0; vgprs <= most; vgprs += most > 512 ? 128 : most > 256 ? 64 : 32)
    parts.push(svg("text", { x: x(vgprs), y: 175 }, vgprs));
  const path = steps.map(([vgprs, waves]) => `V${y(waves)}H${x(vgprs)}`).join("");
  parts.push(svg("path", { class: "curve", d: `M${x(0)} ${y(steps[0][1])}${path}` }),
    svg("text", { x: 208, y: 191 }, "VGPRs"));
  const mark = (kind, vgprs, waves, rise, label = vgprs) => parts.push(
    svg("circle", { class: kind, cx: x(vgprs), cy: y(waves), r: 4.5, "data-vgprs": vgprs, "data-waves": waves }),
    svg("text", { class: kind, x: Math.min(x(vgprs) + 8, 390 - 6.5 * `${kind}: ${label}`.length), y: y(waves) + rise }, `${kind}: ${label}`));
  if (occupancy.next) {
    const [vgprs, waves] = occupancy.next;
    mark("next", vgprs, waves, -9, vgprs < occupancy.vgprs ? vgprs : "not by VGPRs");
  }
  mark("now", occupancy.vgprs, occupancy.waves, -5);
  return svg("svg", { viewBox: "0 0 400 196", role: "img", "aria-label": "Waves per SIMD against VGPRs" }, ...parts);
}

function drawChains(k) {
  if (!k.code) return [html("p", { class: "faint" }, "Its code could not be read.")];
  return k.code.flatMap(([label, need, isExact, omitted, ...links]) => {
    const isFlag = label === "dynamic stack";
    const amount = isFlag ? "" : `: ${isExact ? "" : "at least "}${need}`;
    const title = html("p", {}, html("b", {}, label + amount));
    if (!links.length) return [fill(title, {}, [html("span", { class: "faint" }, " in the kernel itself")])];
    const items = links.map(([name, own]) =>
      html("li", {}, briefName(name), isFlag ? "" : html("span", { class: "faint" }, ` ${show(own)}`)));
    if (omitted) items.splice(items.length / 2, 0, html("li", { class: "faint" }, `${omitted} more calls`));
    return [title, html("ol", { class: "chain" }, ...items)];
  });
}

function drawDetail() {
  const k = state.chosen;
  if (!k) return $("detail").replaceChildren(html("p", { class: "faint" }, "No kernel is shown."));
  const [mangled, demangled, brief] = data.names[k.name];
  const parts = [html("h2", {}, brief), html("p", { class: "faint" }, data.objects[k.object].join(", "))];
  if (k.occupancy) {
    parts.push(html("p", {}, data.pool[k.occupancy.text]));
    if (k.occupancy.next) parts.push(html("p", { class: "gain" }, data.pool[k.occupancy.next[2]]));
    parts.push(html("h2", {}, "Waves per SIMD against VGPRs"), drawCurve(k.occupancy));
  } else {
    parts.push(html("p", {}, "Its occupancy is unknown."));
  }
  parts.push(html("h2", {}, "Needs, and the calls that set them"), ...drawChains(k));
  if (data.pool[k.hidden]) parts.push(html("h2", {}, "Asks the runtime for"), html("p", {}, data.pool[k.hidden]));
  parts.push(html("h2", {}, "Symbol"), ...[...new Set([demangled, mangled])].map((text) => html("p", { class: "faint" }, text)));
  $("detail").replaceChildren(...parts);
}

function choose(k) {
  state.chosen = k;
  drawRows();
  drawDetail();
}

let searchable;

/// Each word must occur in the kernel's name, or in its file's name or target.
function matchWords() {
  const words = $("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return () => true;
  searchable ??= [data.names, data.objects].map((list) => list.map((item) => item.join(" ").toLowerCase()));
  const hits = words.map((word) => searchable.map((list) => list.map((text) => text.includes(word))));
  return (k) => hits.every(([inName, inObject]) => inName[k.name] || inObject[k.object]);
}

function applyFilters() {
  const hasWords = matchWords();
  const [target, limit] = [$("target").value, $("limit").value];
  const [spills, scratch] = [$("spills").checked, $("scratch").checked];
  const counts = [0];
  state.shown = state.sorted.filter((k) => {
    if ((target && targetOf(k) !== target) || (limit && !k.occupancy?.limit.includes(limit)) ||
        (spills && !k.vgprSpills && !k.sgprSpills) || (scratch && !k.scratch && !k.dynamicStack) || !hasWords(k))
      return false;
    if (k.occupancy) {
      while (counts.length <= k.occupancy.max) counts.push(0);
      ++counts[k.occupancy.waves];
    }
    return state.waves === null || k.occupancy?.waves === state.waves;
  });
  while (counts.length <= state.waves) counts.push(0);
  $("count").textContent = `${state.shown.length.toLocaleString("en")} of ${kernels.length.toLocaleString("en")} kernels`;
  $("extent").style.height = `${Math.min(MAX_EXTENT, state.shown.length * ROW_HEIGHT)}px`;
  $("viewport").scrollTop = 0;
  drawHistogram(counts);
  choose(state.shown.includes(state.chosen) ? state.chosen : state.shown[0]);
}

function sortBy(column) {
  state.rising = state.column === column ? !state.rising : Boolean(column.rising);
  state.column = column;
  const sign = state.rising ? 1 : -1;
  const keys = kernels.map(column.key);
  const order = [...keys.keys()];
  const known = order.filter((i) => keys[i] != null);
  known.sort((a, b) => sign * ((keys[a] > keys[b]) - (keys[a] < keys[b])));
  state.sorted = known.concat(order.filter((i) => keys[i] == null)).map((i) => kernels[i]);
  columns.forEach((other, i) => $("titles").children[i].setAttribute("aria-sort",
    other !== column ? "none" : state.rising ? "ascending" : "descending"));
  applyFilters();
}

function moveByKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: rowsInView(), PageUp: -rowsInView() }[event.key];
  if (!step || !state.shown.length) return;
  event.preventDefault();
  const row = Math.max(0, Math.min(state.shown.length - 1, state.shown.indexOf(state.chosen) + step));
  const first = Math.max(row - rowsInView() + 1, Math.min(row, firstRow()));
  $("viewport").scrollTop = (first / Math.max(1, rowsOutOfView())) * scrollRange();
  choose(state.shown[row]);
}

$("titles").append(...columns.map((column) => html("span", { role: "columnheader" },
  html("button", { title: column.hint ?? column.title, click: () => sortBy(column) }, column.title))));
for (const target of [...new Set(data.objects.map((object) => object[1]))].sort())
  $("target").append(html("option", {}, target));
if (data.problems.length) {
  $("problems").hidden = false;
  $("problems").firstChild.textContent = `Parts of the input that were not read in full: ${data.problems.length}`;
  for (const text of data.problems) $("problems").lastChild.append(html("li", {}, text));
}
for (const id of ["search", "target", "limit", "spills", "scratch"]) $(id).addEventListener("input", applyFilters);
$("viewport").addEventListener("scroll", drawRows);
$("viewport").addEventListener("keydown", moveByKey);
window.addEventListener("resize", drawRows);
applyFilters();
