const all = (selector) => [...document.querySelectorAll(selector)];
const shown = () => all("td.loop").map((cell) => cell.textContent.split(":").at(-1)).join(" ");
const marked = () => `row ${all("tr.chosen .loop")[0].textContent.split(":").at(-1)}, ` +
  `line ${all(".line.chosen .text")[0].dataset.number}`;
const type = (text) => {
  document.getElementById("search").value = text;
  document.getElementById("search").dispatchEvent(new Event("input"));
};

say(`title: ${document.title}`);
say(`injected elements: ${all("img, i, td b, #source script").length}`);
say(`file: ${all("option")[0].textContent}`);
say(`count: ${all("#count")[0].textContent}`);
say(`line 6: ${all(".line")[5].textContent}`);
say(`at first: ${shown()}; ${marked()}`);
say(`copies are folded: ${all(".copy").length > 0 && !all(".copy")[0].checkVisibility()}`);
all("th button").find((button) => button.textContent === "Verdict").click();
say(`by verdict: ${shown()}`);
all("#rows tr")[0].click();
say(`a click on the table marks ${marked()}`);
all(".line")[5].click();
say(`a click on the source marks ${marked()}`);
type("READS sum[i");
say(`searching: ${shown()}`);
type("");
all("#filters .outcome0 input")[0].click();
say(`without scalar loops: ${shown()}`);
