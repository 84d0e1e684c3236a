// The positions and the moves that the page holds. A position is a number, and a sum is an array of them.
const byId = (id) => document.getElementById(id);

async function unpack(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent), (sign) => sign.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const [page, table, moves] = await Promise.all(["options-data", "positions-data", "moves-data"].map(unpack));
const holdsOutcomes = page.valueName === "outcome";
const tableValues = table.values.split(",");
const cellCount = tableValues.length;
const values = tableValues.concat(moves.values.map((value) => (holdsOutcomes ? "PN"[value] : value)));

// The names of a run differ only in one number, which counts up from `first`.
const runs = [];
for (const run of table.names.concat(moves.names)) {
  const [before, first, after, count] = typeof run === "string" ? [run, null, "", 1] : run;
  const start = runs.length ? runs.at(-1).start + runs.at(-1).count : 0;
  runs.push({ before, first: first === null ? null : BigInt(first), after, count, start });
}

function nameOf(position) {
  let [low, high] = [0, runs.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (runs[middle].start <= position) low = middle;
    else high = middle;
  }
  const { before, first, after, start } = runs[low];
  return first === null ? before : before + (first + BigInt(position - start)) + after;
}

function positionNamed(name) {
  for (const { before, first, after, count, start } of runs) {
    if (first === null && before === name) return start;
    if (first === null || !name.startsWith(before) || !name.endsWith(after)) continue;
    const number = name.slice(before.length, name.length - after.length);
    const offset = /^-?\d+$/.test(number) ? Number(BigInt(number) - first) : -1;
    if (offset >= 0 && offset < count) return start + offset;
  }
}

// Options are written as differences of keys, which are the positions themselves unless the page has others.
let lastKey = 0;
const keys = moves.keySteps?.map((step) => (lastKey += step));
const positionOfKey = keys && new Map(keys.map((key, position) => [key, position]));

// Where the options of each position begin in the stream, or 0 if the page does not hold them.
const stream = moves.stream;
const optionsAt = new Uint32Array(values.length);
for (let at = 0, position = 0; at < stream.length; at++) {
  position += stream[at++];
  optionsAt[position] = at;
  while (stream[at]) at += stream[at] > 0 ? stream[at] : -2 * stream[at];
}

function* optionsOfPart(position) {
  const own = keys ? keys[position] : position;
  const part = (offset) => (keys ? positionOfKey.get(own + offset) : own + offset);
  for (let at = optionsAt[position]; stream[at]; ) {
    const size = Math.abs(stream[at]) - 1, isRun = stream[at++] < 0;
    const count = isRun ? stream[at++] : 1;
    const first = stream.slice(at, (at += size)), steps = isRun ? stream.slice(at, (at += size)) : first;
    for (let index = 0; index < count; index++) yield first.map((offset, place) => part(offset + index * steps[place]));
  }
}

const hasMoves = (sum) => sum.every((position) => optionsAt[position] > 0);
const nameOfSum = (sum) => (sum.length ? sum.map(nameOf).join("+") : "nothing");

const withoutPairs = (sorted) => sorted.reduce((kept, part) => (kept.at(-1) === part ? kept.slice(0, -1) : [...kept, part]), []);

// The different sums that one move leaves of `sum`.
function optionsOf(sum) {
  const found = new Map();
  sum.forEach((position, index) => {
    if (sum.indexOf(position) < index) return;
    for (const left of optionsOfPart(position)) {
      let option = [...sum.slice(0, index), ...left, ...sum.slice(index + 1)].sort((a, b) => a - b);
      if (page.cancelsPairs) option = withoutPairs(option);
      found.set(option.join(), option);
    }
  });
  return [...found.values()];
}

// With outcomes a sum has one part at most, since each sum is then a position of its own.
function valueOf(sum) {
  if (holdsOutcomes) return sum.length ? values[sum[0]] : page.isMisere ? "N" : "P";
  return String(sum.reduce((total, position) => total ^ BigInt(values[position]), 0n));
}

const loses = (sum) => ["0", "P"].includes(valueOf(sum));
