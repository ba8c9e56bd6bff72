const all = (selector) => [...document.querySelectorAll(selector)];
const shown = () => [...new Set(all(".loop").filter((loop) => loop.checkVisibility())
  .map((loop) => loop.querySelector("summary span").textContent.slice("line ".length)))].join(" ");
const type = (text) => {
  document.getElementById("search").value = text;
  document.getElementById("search").dispatchEvent(new Event("input"));
};

say(`title: ${document.title}`);
say(`injected elements: ${all("img, i, h2 b, #source script").length}`);
say(`file: ${all("option")[0].textContent}`);
say(`first function: ${all("h2")[0].firstChild.textContent}`);
say(`line 6: ${all(".line")[5].textContent}`);
say(`at first: ${shown()}`);
type("READS sum[i");
say(`searching: ${shown()}`);
type("");
all("#filters .outcome0 input")[0].click();
say(`without scalar loops: ${shown()}`);
all("summary code")[0].click();
say(`a click on the tree marks source line ${all(".line.chosen")[0].dataset.number}`);
all(".line")[10].click();
say(`a click on the source marks ${all("summary.chosen span")[0].textContent}`);
