"use strict";
// Everything that comes from a report is set as text, never as markup.

const report = JSON.parse(document.getElementById("data").textContent);
const [search, count, filters, filePicker, notice, source, list, headings, table, more, details] =
  ["search", "count", "filters", "file", "notice", "source", "list", "headings", "rows", "more",
    "details"].map((id) => document.getElementById(id));

const LINE_HEIGHT = 20;
const LINES_IN_CHUNK = 200;
const ROWS_IN_BATCH = 100;
const FUNCTION = -1; // the outcome of a row that is no loop

const hasProfile = report.samples > 0;
const isLoop = (row) => row.outcome !== FUNCTION;
const outcomeName = (outcome) => report.outcomes[outcome] ?? "outside loops";
const verdictOf = (row) => row.verdict ?? outcomeName(row.outcome);
const percent = (samples) => (samples ? `${(100 * samples / report.samples).toFixed(1)}%` : "");
const placeOf = (row) => `${report.files[row.file].title}:${row.line}`;
const byPlace = (a, b) => a.file - b.file || a.line - b.line || a.depth - b.depth;
const hottest = report.rows.reduce((most, row) => Math.max(most, row.samples), 1);

const hiddenOutcomes = new Set();
let shownRows = [];
let lineElements = [];
let chosen;

function add(parent, tag, className, text) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  if (text !== undefined) element.textContent = text;
  return parent.appendChild(element);
}

function addHeat(parent, tag, samples, most) {
  const element = add(parent, tag, "heat", percent(samples));
  element.style.setProperty("--heat", samples / most);
  return element;
}

function mark(parent, element) {
  parent.querySelector(".chosen")?.classList.remove("chosen");
  element?.classList.add("chosen");
}

// The source

function showFile(index) {
  const file = report.files[index];
  filePicker.value = index;
  notice.hidden = !file.notice;
  notice.textContent = `${file.title} ${file.notice}.`;
  source.replaceChildren();
  const rowsOfLine = [];
  for (const row of report.rows) if (row.file === index) (rowsOfLine[row.line] ??= []).push(row);
  let chunk;
  lineElements = file.lines.map((text, i) => {
    if (i % LINES_IN_CHUNK === 0) {
      chunk = add(source, "div", "chunk");
      chunk.style.height = `${Math.min(LINES_IN_CHUNK, file.lines.length - i) * LINE_HEIGHT}px`;
    }
    const line = add(chunk, "div", "line");
    const rows = rowsOfLine[i + 1] ?? [];
    if (hasProfile) addHeat(line, "span", rows.reduce((sum, row) => sum + row.samples, 0), hottest);
    add(line, "span", "text", text).dataset.number = i + 1;
    if (rows.length > 0) linkLine(line, rows.findLast(isLoop) ?? rows[0]);
    return line;
  });
}

function linkLine(line, row) {
  line.classList.add(`outcome${row.outcome}`);
  line.title = verdictOf(row);
  line.role = "button";
  makeChoosable(line, () => {
    choose(row);
    revealInTable(row);
  });
}

function makeChoosable(element, action) {
  element.tabIndex = 0;
  element.addEventListener("click", action);
  element.addEventListener("keydown", (event) => event.key === "Enter" && action());
}

function revealInSource(row) {
  source.scrollTop = row.line * LINE_HEIGHT - source.clientHeight / 3;
}

// The chosen loop

function addCopy(parent, copy) {
  for (const tag of copy.tags) add(parent, "span", "tag", tag);
  for (const [number, kind, text] of copy.remarks) {
    const remark = add(parent, "div", `remark kind${kind}`, text);
    remark.dataset.number = number;
    remark.title = report.explanations[number] ?? "";
  }
  if (copy.assembly.length === 0) return;
  const assembly = add(parent, "details", "assembly");
  add(assembly, "summary", "", `Assembly, ${copy.assembly.length} instructions`);
  const most = copy.assembly.reduce((sofar, [, samples]) => Math.max(sofar, samples), 1);
  for (const [text, samples] of copy.assembly) {
    const instruction = add(assembly, "div");
    if (hasProfile) addHeat(instruction, "span", samples, most);
    instruction.append(text);
  }
}

function addFoldedCopies(copies) {
  const folded = add(details, "details", "copies");
  add(folded, "summary", "", `${copies.length} more ${copies.length > 1 ? "copies" : "copy"}`);
  for (const copy of copies) {
    const element = add(folded, "div", `copy outcome${copy.outcome}${copy.spare ? " spare" : ""}`);
    add(element, "b", "", `${outcomeName(copy.outcome)} ${percent(copy.samples)} `);
    addCopy(element, copy);
  }
}

function describe(row) {
  details.replaceChildren();
  const heading = add(details, "h2", `outcome${row.outcome}`);
  add(heading, "b", "", verdictOf(row));
  heading.append(`${placeOf(row)} in ${row.function}`);
  add(heading, "code", "", row.text);
  for (const [name, samples] of row.calls) {
    add(details, "p", "", `${percent(samples)} of the run is in ${name}`);
  }
  if (row.gain) {
    const where = row.adviceLine === row.line ? "" : `On the loop at line ${row.adviceLine}, `;
    add(details, "p", "advice", `${where}${row.advice}. ` +
      `The whole program would then run about ${row.gain.toFixed(2)} times as fast.`);
  }
  const unfolded = isLoop(row) ? 1 : row.copies.length;
  for (const copy of row.copies.slice(0, unfolded)) addCopy(add(details, "div"), copy);
  if (row.copies.length > unfolded) addFoldedCopies(row.copies.slice(unfolded));
}

function choose(row) {
  chosen = row;
  if (lineElements.length === 0 || Number(filePicker.value) !== row.file) showFile(row.file);
  mark(source, lineElements[row.line - 1]);
  mark(table, row.element);
  describe(row);
}

// The table. Rows are built a batch at a time, as its end comes near the screen.

const numeric = (title, value, text) =>
  ({ title, text, isNumeric: true, compare: (a, b) => (value(b) || 0) - (value(a) || 0) });
const spareShare = (row) => row.spare / row.samples;
const columns = [
  hasProfile && numeric("Time", (row) => row.samples),
  { title: "Loop", text: placeOf, compare: byPlace },
  { title: "Function", text: (row) => row.function,
    compare: (a, b) => a.function.localeCompare(b.function) },
  { title: "Verdict", text: (row) => verdictOf(row),
    compare: (a, b) => isLoop(b) - isLoop(a) || a.outcome - b.outcome },
  numeric("Lanes", (row) => Number(row.lanes), (row) => row.lanes ?? ""),
  hasProfile && numeric("Remainder", spareShare,
    (row) => (row.spare ? `${Math.round(100 * spareShare(row))}%` : "")),
  hasProfile && numeric("Gain", (row) => row.gain, (row) => row.gain?.toFixed(2) ?? ""),
].filter(Boolean);
let sortColumn = columns[0];
let sortSign = 1;

function addRow(row) {
  row.element = add(table, "tr", `outcome${row.outcome}${row === chosen ? " chosen" : ""}`);
  for (const { title, text, isNumeric } of columns) {
    const cell = text ? add(row.element, "td", isNumeric ? "number" : title.toLowerCase(), text(row))
      : addHeat(row.element, "td", row.samples, hottest);
    cell.title = cell.textContent;
  }
  if (sortColumn.compare === byPlace) row.element.style.setProperty("--depth", row.depth);
  makeChoosable(row.element, () => {
    choose(row);
    revealInSource(row);
  });
}

function addRowsThrough(index) {
  shownRows.slice(table.childElementCount, index + ROWS_IN_BATCH).forEach(addRow);
}

function revealInTable(row) {
  if (!shownRows.includes(row)) return;
  addRowsThrough(shownRows.indexOf(row));
  row.element.scrollIntoView({ block: "nearest" });
}

function wordsOf(row) {
  row.words ??= [placeOf(row), row.function, row.text, ...row.copies.flatMap((copy) =>
    [...copy.tags, ...copy.remarks.map(([number, , text]) => `#${number} ${text}`)])]
    .join("\n").toLowerCase();
  return row.words;
}

function showRows() {
  const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  shownRows = report.rows
    .filter((row) => !hiddenOutcomes.has(row.outcome) &&
      terms.every((term) => wordsOf(row).includes(term)))
    .sort((a, b) => sortSign * sortColumn.compare(a, b) || byPlace(a, b));
  for (const column of columns) {
    const direction = (sortSign > 0) === Boolean(column.isNumeric) ? "descending" : "ascending";
    column.heading.ariaSort = column === sortColumn ? direction : null;
  }
  table.replaceChildren();
  list.scrollTop = 0;
  addRowsThrough(0);
  const time = report.seconds > 0 ? `, ${report.seconds.toFixed(2)} s of CPU time` : "";
  count.textContent =
    `${shownRows.filter(isLoop).length} of ${report.rows.filter(isLoop).length} source loops${time}`;
}

function addHeading(column) {
  column.heading = add(headings, "th", column.isNumeric ? "number" : "");
  add(column.heading, "button", "", column.title).addEventListener("click", () => {
    sortSign = column === sortColumn ? -sortSign : 1;
    sortColumn = column;
    showRows();
  });
}

function addFilter(outcome) {
  const total = report.rows.filter((row) => row.outcome === outcome).length;
  if (total === 0) return;
  const label = add(filters, "label", `outcome${outcome}`);
  const box = Object.assign(add(label, "input"), { type: "checkbox", checked: true });
  label.append(outcome === FUNCTION ? outcomeName(outcome) : `${outcomeName(outcome)} (${total})`);
  box.addEventListener("change", () => {
    hiddenOutcomes[box.checked ? "delete" : "add"](outcome);
    showRows();
  });
}

report.files.forEach((file, index) => { add(filePicker, "option", "", file.title).value = index; });
[FUNCTION, ...report.outcomes.keys()].reverse().forEach(addFilter);
columns.forEach(addHeading);
search.addEventListener("input", showRows);
filePicker.addEventListener("change", () => showFile(Number(filePicker.value)));
new IntersectionObserver(() => addRowsThrough(table.childElementCount),
  { root: list, rootMargin: "100%" }).observe(more);

showRows();
const first = shownRows.find(isLoop) ?? shownRows[0];
if (first) {
  choose(first);
  revealInTable(first);
  revealInSource(first);
}
