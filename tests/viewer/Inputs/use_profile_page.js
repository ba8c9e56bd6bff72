const texts = (selector, within = document) =>
  [...within.querySelectorAll(selector)].map((element) => element.textContent);

for (const row of document.querySelectorAll("#list tr")) say(texts("th, td", row).join(" | "));
say(`chosen: ${texts("h2")}; beside the source: ${texts(".line.chosen .heat")}`);
say(`advice: ${texts(".advice")}`);
const instructions = [...document.querySelectorAll(".assembly div")];
say(`instructions at first: ${instructions.filter((each) => each.checkVisibility()).length}`);
document.querySelector(".assembly summary").click();
say(`hottest: ${instructions.find((each) => each.checkVisibility() && each.firstChild.textContent).textContent}`);
