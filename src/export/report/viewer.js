// Draws only the cells in sight, each at least a few pixels wide, so that none is ever hidden.
(() => {
  "use strict";
  const LEAST_CELL = 3, LARGEST_CELL = 40, LEAST_FOR_TEXT = 16, TALLEST_SHEET = 8e6, HEIGHT = 560;
  const byId = (id) => document.getElementById(id);
  const [slider, field, changes, hover, view, sheet, canvas] =
    ["slider", "width", "changes", "hover", "window", "sheet", "cells"].map(byId);
  const data = JSON.parse(byId("wrap-data").textContent);
  const values = data.values.split(",");
  const first = BigInt(data.first);
  const { zero, outcomes, ramp } = data.colours;
  const holdsOutcomes = data.valueName === "outcome";

  // A saltus would drown the stripes in a gradient, so it is taken out.
  const base = data.rise ? BigInt(values[0]) : 0n;
  const levels = Float64Array.from(values, (value, rank) =>
    data.rise ? Number(BigInt(value) - base) - data.rise * rank : holdsOutcomes ? "PND".indexOf(value) : +value);
  let least = Infinity, largest = -Infinity;
  levels.forEach((level, rank) => {
    if (values[rank] !== "0") [least, largest] = [Math.min(least, level), Math.max(largest, level)];
  });

  // The colour of a cell and that of text on it.
  function colours(rank) {
    if (holdsOutcomes) return outcomes[levels[rank]];
    if (values[rank] === "0") return zero;
    return ramp[Math.round(((levels[rank] - least) / (largest - least || 1)) * (ramp.length - 1))];
  }

  // Rows begin at multiples of the width, so `skip` cells of the first are empty.
  let width, skip, cellWidth, cellHeight, pointer;

  function setWidth(wanted) {
    width = Math.min(Math.max(Math.round(wanted) || 1, 1), values.length);
    slider.max = Math.max(+slider.max, width);
    slider.value = width;
    if (+field.value !== width) field.value = width;
    skip = (Number(first % BigInt(width)) + width) % width;
    const rows = Math.ceil((skip + values.length) / width);
    const within = (side) => Math.min(Math.max(Math.floor(side), LEAST_CELL), LARGEST_CELL);
    cellWidth = within((view.offsetWidth - 20) / width);
    const readable = rows <= 100 ? Math.min(cellWidth, LEAST_FOR_TEXT) : 0;
    cellHeight = within(Math.min(Math.max(HEIGHT / rows, readable), TALLEST_SHEET / rows));
    sheet.style.width = `${width * cellWidth}px`;
    sheet.style.height = `${rows * cellHeight}px`;
    draw();
  }

  function draw() {
    const wide = Math.min(view.clientWidth, sheet.offsetWidth);
    const high = Math.min(view.clientHeight, sheet.offsetHeight);
    const zoom = Math.ceil(devicePixelRatio);
    [canvas.width, canvas.height] = [wide * zoom, high * zoom];
    [canvas.style.width, canvas.style.height] = [`${wide}px`, `${high}px`];
    const [left, top] = [Math.round(view.scrollLeft), Math.round(view.scrollTop)];
    const pen = canvas.getContext("2d");
    pen.scale(zoom, zoom);
    const side = Math.min(cellWidth, cellHeight), gap = side >= 9 ? 1 : 0;
    const size = Math.min(cellHeight - 4, 15);
    Object.assign(pen, { font: `${size}px sans-serif`, textAlign: "center", textBaseline: "middle" });
    const end = Math.min(width, (left + wide) / cellWidth);
    for (let row = Math.floor(top / cellHeight); row * cellHeight < top + high; row++) {
      for (let column = Math.floor(left / cellWidth); column < end; column++) {
        const rank = row * width + column - skip;
        if (rank < 0 || rank >= values.length) continue;
        const [x, y] = [column * cellWidth - left, row * cellHeight - top];
        const [ground, ink] = colours(rank);
        pen.globalAlpha = changes.checked && Math.abs(levels[rank] - levels[rank - width]) < 1e-6 ? 0.15 : 1;
        pen.fillStyle = ground;
        pen.fillRect(x, y, cellWidth - gap, cellHeight - gap);
        if (side >= LEAST_FOR_TEXT && values[rank].length * size * 0.6 < cellWidth) {
          pen.fillStyle = ink;
          pen.fillText(values[rank], x + cellWidth / 2, y + cellHeight / 2);
        }
      }
    }
    describe();
  }

  function describe() {
    if (!pointer) return;
    const corner = sheet.getBoundingClientRect();
    const column = Math.floor((pointer.clientX - corner.left) / cellWidth);
    const rank = Math.floor((pointer.clientY - corner.top) / cellHeight) * width + column - skip;
    if (column < 0 || column >= width || rank < 0 || rank >= values.length) {
      hover.textContent = "No position here.";
      return;
    }
    const position = data.positions ? data.positions[rank] : `${data.index} = ${first + BigInt(rank)}`;
    hover.textContent = `${position}: ${data.valueName} ${values[rank]}`;
  }

  function explain(grounds, words) {
    const swatch = document.createElement("span");
    swatch.className = grounds.length > 1 ? "swatch ramp" : "swatch";
    swatch.style.background = `linear-gradient(to right, ${grounds[0][0]}, ${grounds.map((it) => it[0])})`;
    byId("key").append(swatch, words);
  }

  if (holdsOutcomes) {
    ["P (player to move loses)", "N (player to move wins)", "D (draw)"]
      .slice(0, Math.max(2, largest + 1))
      .forEach((words, index) => explain([outcomes[index]], words));
  } else {
    explain([zero], "0 (player to move loses)");
    if (least <= largest) explain(ramp, data.rise ? "low to high, less the saltus" : `${least} to ${largest}`);
  }

  slider.max = Math.min(values.length, Math.max(100, 2 * data.width));
  field.max = values.length;
  slider.addEventListener("input", () => setWidth(+slider.value));
  field.addEventListener("input", () => field.value && setWidth(+field.value));
  changes.addEventListener("change", draw);
  view.addEventListener("scroll", draw);
  addEventListener("resize", () => setWidth(width));
  canvas.addEventListener("pointerleave", () => (pointer = null));
  for (const kind of ["pointermove", "pointerdown"]) {
    canvas.addEventListener(kind, (event) => {
      pointer = event;
      describe();
    });
  }
  addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    // The field needs these keys for its cursor, and the browser needs Alt with them.
    if (!step || event.target === field || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    setWidth(width + step * (event.shiftKey ? 10 : 1));
  });
  setWidth(data.width);
})();
