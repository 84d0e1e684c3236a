// Joins the grid, the search field and the game.
const MOST_NAMED = 4;
let chosenMarks = [];

// The parts of a sum, and the parts of its options that are not among those.
function marksOf(sum, options, marksWinning) {
  const of = (option, kind) => option.filter((part) => !sum.includes(part)).map((part) => [part, kind]);
  const winning = marksWinning ? (options ?? []).filter(loses) : [];
  const marks = [...(options ?? []).flatMap((it) => of(it, "option")), ...winning.flatMap((it) => of(it, "winning"))];
  return [...marks, ...sum.map((part) => [part, "own"])];
}

function point(cell) {
  if (cell === undefined) return grid.mark(chosenMarks);
  const options = hasMoves([cell]) && !game.isPlaying() ? optionsOf([cell]) : null;
  const winning = (options ?? []).filter(loses);
  const named = winning.slice(0, MOST_NAMED).map(nameOfSum).join(" or ") + (winning.length > MOST_NAMED ? " or …" : "");
  const count = options ? `; ${options.length} option${options.length === 1 ? "" : "s"}` : "";
  const name = (page.index ? `${page.index} = ` : "") + nameOf(cell);
  byId("hover").textContent = `${name}: ${page.valueName} ${values[cell]}${count}${named && `; to win, leave ${named}`}`;
  grid.mark(game.isPlaying() ? chosenMarks : marksOf([cell], options, true));
}

function choose(cell) {
  if (game.choose([cell])) point(cell);
  else byId("hover").textContent = `No move leaves just ${nameOf(cell)}.`;
}

const grid = page.hasGrid ? makeGrid({ onPoint: point, onChoose: choose }) : null;
const game = makePlay({ onChange: (...shown) => grid?.mark((chosenMarks = marksOf(...shown))) });
if (grid && stream.length) byId("key").append(". Dots mark the options, and rings the winning moves.");

// The sum that was `typed`, with `undefined` for each part that the page lacks.
function sumNamed(typed) {
  if (positionNamed(typed) !== undefined) return [positionNamed(typed)];
  const tidy = typed.replace(/(?<=\d)\s+(?=\d)/g, ",").replace(/\s/g, "");
  const names = tidy.split(page.index ? /[+,]/ : "+").map((name) => name.replace(/^[([](.+)[)\]]$/, "$1"));
  // Only nimbers add, so with outcomes a sum must be one of the page's positions.
  if (holdsOutcomes) return [positionNamed(names.sort(new Intl.Collator("en", { numeric: true }).compare).join("+"))];
  const sum = names.map(positionNamed).sort((a, b) => a - b);
  return page.cancelsPairs && !sum.includes(undefined) ? withoutPairs(sum) : sum;
}

const sought = byId("sought");
sought.placeholder = nameOf(page.start);
sought.addEventListener("input", () => sought.setCustomValidity(""));
byId("find").addEventListener("submit", (event) => {
  event.preventDefault();
  const sum = sumNamed(sought.value.trim() || sought.placeholder);
  if (sum.includes(undefined)) sought.setCustomValidity(`The page has no such position. Write one as ${sought.placeholder}.`);
  else if (!game.choose(sum)) sought.setCustomValidity("No move leaves this position.");
  else if (sum[0] < cellCount) grid?.show(sum[0]);
  sought.reportValidity();
});
game.choose([page.start]);
