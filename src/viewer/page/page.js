"use strict";
// Everything that comes from a report is set as text, never as markup.

const report = JSON.parse(document.getElementById("data").textContent);
const [search, count, filters, filePicker, notice, source, tree] =
  ["search", "count", "filters", "file", "notice", "source", "tree"]
    .map((id) => document.getElementById(id));

const LINE_HEIGHT = 20;
const LINES_IN_CHUNK = 200;
const ITEMS_IN_BATCH = 40;

const batches = [];
const allLoops = [];
const shownOutcomes = new Set(report.outcomes.keys());
let showsSpares = true;
let lineElements = [];
let chosen = [];

function add(parent, tag, className, text) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  if (text !== undefined) element.textContent = text;
  return parent.appendChild(element);
}

// The source

function showFile(index) {
  const file = report.files[index];
  filePicker.value = index;
  notice.hidden = !file.notice;
  notice.textContent = `${file.title} ${file.notice}.`;
  source.replaceChildren();
  let chunk;
  lineElements = file.lines.map((text, i) => {
    if (i % LINES_IN_CHUNK === 0) {
      chunk = add(source, "div", "chunk");
      chunk.style.height = `${Math.min(LINES_IN_CHUNK, file.lines.length - i) * LINE_HEIGHT}px`;
    }
    const line = add(chunk, "div", "line", text);
    line.dataset.number = i + 1;
    return line;
  });
  for (const [number, outcome] of file.loops) {
    const line = lineElements[number - 1];
    if (!line) continue;
    line.className = `line outcome${outcome}`;
    line.title = report.outcomes[outcome];
    line.role = "button";
    line.tabIndex = 0;
  }
}

// Marks a line of source, and every copy of the loop that starts on it.
function choose(file, line) {
  if (Number(filePicker.value) !== file) showFile(file);
  const copies = allLoops.filter((loop) => loop.file === file && loop.line === line);
  for (const loop of copies) fill(loop.batch);
  for (const element of chosen) element.classList.remove("chosen");
  chosen = [lineElements[line - 1], ...copies.map((loop) => loop.heading)].filter(Boolean);
  for (const element of chosen) element.classList.add("chosen");
  return copies;
}

function goToLoops(event) {
  if (event.target.role !== "button") return;
  const copies = choose(Number(filePicker.value), Number(event.target.dataset.number));
  const first = copies.find((loop) => loop.isShown);
  first?.heading.scrollIntoView({ block: "center" });
}

function goToSource(event, loop) {
  // The triangle folds the loop. The rest of its heading leads to the source.
  if (event.target !== loop.heading) event.preventDefault();
  choose(loop.file, loop.line);
  source.scrollTop = loop.line * LINE_HEIGHT - source.clientHeight / 3;
}

// The tree

function addRemarks(parent, remarks) {
  for (const [number, kind, text] of remarks) {
    const remark = add(parent, "div", `remark kind${kind}`, text);
    remark.dataset.number = number;
    remark.title = report.explanations[number] ?? "";
  }
}

function addLoop(parent, loop) {
  const element = add(parent, "details", `loop outcome${loop.outcome}${loop.spare ? " spare" : ""}`);
  element.open = true;
  element.hidden = !loop.isShown;
  loop.element = element;
  loop.heading = add(element, "summary");
  add(loop.heading, "b", "", report.outcomes[loop.outcome] ?? "region");
  add(loop.heading, "span", "", `line ${loop.line}`);
  add(loop.heading, "code", "", loop.text);
  loop.heading.addEventListener("click", (event) => goToSource(event, loop));
  for (const tag of loop.tags) add(element, "span", "tag", tag);
  addRemarks(element, loop.remarks);
  for (const inner of loop.loops) addLoop(element, inner);
}

function addHeading(parent, each) {
  each.element = add(parent, "div");
  each.element.hidden = !each.isShown;
  const others = each.instances ? `, and ${each.instances} identical` : "";
  add(add(each.element, "h2", "", each.name), "small", "", each.fileTitle + others);
  addRemarks(each.element, each.remarks);
}

// The tree is cut into batches of headings and nests, each built when it comes near the screen.

function fill(batch) {
  if (batch.isFilled) return;
  batch.isFilled = true;
  batch.element.classList.remove("pending");
  for (const item of batch.items) (item.name === undefined ? addLoop : addHeading)(batch.element, item);
}

const approach = new IntersectionObserver((entries) => {
  for (const entry of entries) if (entry.isIntersecting) fill(batches[entry.target.dataset.index]);
}, { root: tree, rootMargin: "100%" });

function enlist(item) {
  if (batches.length === 0 || batches.at(-1).items.length >= ITEMS_IN_BATCH) {
    const element = add(tree, "div", "batch pending");
    element.dataset.index = batches.length;
    approach.observe(element);
    batches.push({ element, items: [] });
  }
  batches.at(-1).items.push(item);
  return batches.at(-1);
}

function indexLoop(loop, each, batch) {
  loop.batch = batch;
  loop.words = [each.name, report.files[loop.file].title, loop.text, ...loop.tags,
    ...loop.remarks.map(([number, , text]) => `#${number} ${text}`)].join("\n").toLowerCase();
  allLoops.push(loop);
  for (const inner of loop.loops) indexLoop(inner, each, batch);
}

function indexFunction(file, each) {
  each.fileTitle = file.title;
  each.words = [each.name, file.title, ...each.remarks.map((remark) => remark[2])]
    .join("\n").toLowerCase();
  enlist(each);
  for (const loop of each.loops) indexLoop(loop, each, enlist(loop));
}

// Filters. A loop that does not match stays if it leads to one that does.

function setShown(item, isShown) {
  item.isShown = isShown;
  if (item.element) item.element.hidden = !isShown;
}

function filterLoops(loops, matches) {
  let found = 0;
  for (const loop of loops) {
    const within = filterLoops(loop.loops, matches) + (matches(loop) ? 1 : 0);
    setShown(loop, within > 0);
    found += within;
  }
  return found;
}

function applyFilters() {
  const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const hasTerms = (item) => terms.every((term) => item.words.includes(term));
  const showsAll = shownOutcomes.size === report.outcomes.length;
  const matches = (loop) => (showsAll || shownOutcomes.has(loop.outcome)) &&
    (showsSpares || !loop.spare) && hasTerms(loop);
  let found = 0;
  for (const each of report.files.flatMap((file) => file.functions)) {
    const within = filterLoops(each.loops, matches);
    setShown(each, within > 0 || (showsAll && each.remarks.length > 0 && hasTerms(each)));
    found += within;
  }
  for (const batch of batches) batch.element.hidden = !batch.items.some((item) => item.isShown);
  batches.filter((batch) => !batch.element.hidden).slice(0, 2).forEach(fill);
  count.textContent = `${found} of ${allLoops.length} generated loops`;
}

function addFilter(className, text, change) {
  const label = add(filters, "label", className);
  const box = Object.assign(add(label, "input"), { type: "checkbox", checked: true });
  label.append(text);
  box.addEventListener("change", () => {
    change(box.checked);
    applyFilters();
  });
}

report.files.forEach((file, index) => {
  add(filePicker, "option", "", file.title).value = index;
  for (const each of file.functions) indexFunction(file, each);
});
for (const outcome of [...report.outcomes.keys()].reverse()) {
  const total = allLoops.filter((loop) => loop.outcome === outcome).length;
  if (total === 0) continue;
  addFilter(`outcome${outcome}`, `${report.outcomes[outcome]} (${total})`,
    (isOn) => (isOn ? shownOutcomes.add(outcome) : shownOutcomes.delete(outcome)));
}
addFilter("spare", "remainders and fallbacks", (isOn) => { showsSpares = isOn; });

search.addEventListener("input", applyFilters);
filePicker.addEventListener("change", () => showFile(Number(filePicker.value)));
source.addEventListener("click", goToLoops);
source.addEventListener("keydown", (event) => event.key === "Enter" && goToLoops(event));
if (report.files.length > 0) showFile(0);
applyFilters();
