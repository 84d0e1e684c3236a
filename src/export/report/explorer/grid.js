// The table as cells on a canvas, which the reader pans and zooms.
function makeGrid({ onPoint, onChoose }) {
  const LARGEST_CELL = 64, FITTED_CELL = 44, LEAST_FOR_TEXT = 16, LEAST_FOR_GAP = 9, MOST_PLACES = 2 ** 24;
  const TOP = 20, DRAG = 5, FONT = "12px sans-serif";
  const [canvas, slider, field, changes] = ["cells", "slider", "width", "changes"].map(byId);
  const pen = canvas.getContext("2d");
  const { zero, outcomes, ramp } = page.colours;
  const clamp = (number, least, most) => Math.min(Math.max(number, least), most);

  // A saltus would drown the stripes in a gradient, so it is taken out.
  const rise = page.wrap?.rise ?? 0, base = rise ? BigInt(values[0]) : 0n;
  const levels = Float64Array.from(tableValues, (value, cell) =>
    rise ? Number(BigInt(value) - base) - rise * cell : holdsOutcomes ? "PND".indexOf(value) : +value);
  const isZero = Uint8Array.from(tableValues, (value) => value === "0" || value === "P");
  let least = Infinity, largest = -Infinity;
  levels.forEach((level, cell) => {
    if (!isZero[cell]) [least, largest] = [Math.min(least, level), Math.max(largest, level)];
  });
  const palette = holdsOutcomes ? outcomes : [zero, ...ramp];
  const shades = Uint8Array.from(levels, (level, cell) =>
    holdsOutcomes ? level : isZero[cell] ? 0 : 1 + Math.round(((level - least) / (largest - least || 1)) * (ramp.length - 1)));
  // Where cells share a pixel, scarce zeros are shown in preference, so that a ray stays whole.
  const zerosFirst = 10 * isZero.reduce((count, it) => count + it, 0) < cellCount;
  const pixelsOf = (opacity) =>
    new Uint32Array(Uint8Array.from(palette.flatMap(([ground]) => [...ground.match(/\d+/g), opacity])).buffer);
  const [solid, faded] = [pixelsOf(255), pixelsOf(40)];

  // A layout says which cell stands where. Wrapped rows begin at multiples of the width.
  function wrapped(columns) {
    const skip = (Number(BigInt(page.wrap.first) % BigInt(columns)) + columns) % columns;
    return {
      columns,
      rows: Math.ceil((skip + cellCount) / columns),
      cellAt: (column, row) => row * columns + column - skip,
      placeOf: (cell) => [(cell + skip) % columns, Math.floor((cell + skip) / columns)],
      rowName: (row) => nameOf(Math.max(row * columns - skip, 0)),
      columnName: (column) => `+${column}`,
    };
  }

  // A row has the positions that differ only in their last number.
  function inRows() {
    const own = runs.filter((run) => run.start < cellCount);
    const origin = own.reduce((low, { first }) => (low === null || (first !== null && first < low) ? first : low), null) ?? 0n;
    const [names, places] = [[], new Float64Array(2 * cellCount)];
    let columns = 1;
    for (const { before, first, after, count, start } of own) {
      const [name, column] = first === null ? [before, 0] : [`${before}…${after}`, Number(first - origin)];
      if (names.at(-1) !== name) names.push(name);
      for (let at = 0; at < count; at++) places.set([column + at, names.length - 1], 2 * (start + at));
      columns = Math.max(columns, column + count);
    }
    if (columns * names.length > MOST_PLACES) return null;
    const cells = new Int32Array(columns * names.length).fill(-1);
    for (let cell = 0; cell < cellCount; cell++) cells[places[2 * cell + 1] * columns + places[2 * cell]] = cell;
    return {
      columns,
      rows: names.length,
      cellAt: (column, row) => cells[row * columns + column],
      placeOf: (cell) => places.subarray(2 * cell, 2 * cell + 2),
      rowName: (row) => names[row],
      columnName: (column) => String(origin + BigInt(column)),
    };
  }

  let layout = page.wrap ? wrapped(page.wrap.width) : inRows();
  if (!layout) return null;
  byId("grid").hidden = byId("zoom-controls").hidden = false;

  // `corner` is the column and the row at the top left of the `area`. A side of a cell is `zoom` pixels, but
  // no less than its `fitted` size, at which the whole table shows.
  let left, area, fitted, zoom, corner = [0, 0], marks = [], isDue = false;
  const cellSize = () => fitted.map((side) => Math.max(side, zoom));
  const counts = () => [layout.columns, layout.rows];

  function fit() {
    pen.font = FONT;
    const named = [0, layout.rows >> 1, layout.rows - 1].map((row) => pen.measureText(layout.rowName(row)).width);
    left = Math.ceil(Math.min(Math.max(...named) + 10, canvas.clientWidth / 3));
    const room = [canvas.clientWidth - left, Math.min(560, 0.55 * innerHeight)];
    fitted = counts().map((count, axis) => Math.min(room[axis] / count, FITTED_CELL));
    zoom = Math.min(...fitted);
    // Square cells, unless the table is long and thin.
    if (Math.max(...fitted) < 4 * zoom) fitted = [zoom, zoom];
    area = [room[0], Math.ceil(Math.max(fitted[1] * layout.rows, Math.min(...room, layout.rows * LARGEST_CELL)))];
    canvas.style.height = `${TOP + area[1]}px`;
    moveTo([0, 0]);
  }

  function moveTo(wanted) {
    const size = cellSize();
    corner = wanted.map((at, axis) => clamp(at, 0, Math.max(counts()[axis] - area[axis] / size[axis], 0)));
    // Until it is zoomed, a finger on the table scrolls the page.
    canvas.style.touchAction = zoom > Math.min(...fitted) ? "none" : "pan-y";
    redraw();
  }

  // Keeps the cell at the `pixel` where it is.
  function zoomBy(factor, pixel = area.map((side) => side / 2)) {
    const fixed = cellSize().map((side, axis) => corner[axis] + pixel[axis] / side);
    zoom = clamp(zoom * factor, Math.min(...fitted), LARGEST_CELL);
    moveTo(cellSize().map((side, axis) => fixed[axis] - pixel[axis] / side));
  }

  function redraw() {
    if (!isDue) requestAnimationFrame(draw);
    isDue = true;
  }

  function draw() {
    isDue = false;
    const ratio = Math.min(Math.ceil(devicePixelRatio), 2), size = cellSize(), side = Math.min(...size);
    [canvas.width, canvas.height] = [(left + area[0]) * ratio, (TOP + area[1]) * ratio];
    const [columns, rows] = [0, 1].map((axis) =>
      [Math.floor(corner[axis]), Math.min(Math.ceil(corner[axis] + area[axis] / size[axis]), counts()[axis])]);
    const edge = (index, axis) => (index - corner[axis]) * size[axis];
    const forEachCell = (visit) => {
      for (let row = rows[0]; row < rows[1]; row++) {
        for (let column = columns[0]; column < columns[1]; column++) {
          const cell = layout.cellAt(column, row);
          if (cell >= 0 && cell < cellCount) visit(cell, edge(column, 0), edge(row, 1));
        }
      }
    };
    const image = pen.createImageData(area[0] * ratio, area[1] * ratio), pixels = new Uint32Array(image.data.buffer);
    const gap = side >= LEAST_FOR_GAP ? 1 : 0, fades = changes.checked;
    const paint = (cell, x, y) => {
      const repeats = fades && Math.abs(levels[cell] - levels[cell - layout.columns]) < 1e-6;
      const from = Math.max(Math.floor(x * ratio), 0), top = Math.max(Math.floor(y * ratio), 0);
      const end = (at, start, limit) => Math.min(gap ? Math.floor(at * ratio) : Math.max(Math.floor(at * ratio), start + 1), limit);
      const to = Math.max(end(x + size[0] - gap, from, image.width), 0), bottom = end(y + size[1] - gap, top, image.height);
      const colour = (repeats ? faded : solid)[shades[cell]];
      for (let line = top; line < bottom; line++) {
        for (let at = from; at < to; at++) pixels[line * image.width + at] = colour;
      }
    };
    forEachCell(paint);
    if (zerosFirst && side * ratio < 1) forEachCell((cell, x, y) => isZero[cell] && paint(cell, x, y));
    pen.putImageData(image, left * ratio, TOP * ratio);
    pen.setTransform(ratio, 0, 0, ratio, left * ratio, TOP * ratio);
    const letter = Math.min(size[1] - 4, 15);
    Object.assign(pen, { font: `${letter}px sans-serif`, textAlign: "center", textBaseline: "middle" });
    if (side >= LEAST_FOR_TEXT) {
      forEachCell((cell, x, y) => {
        pen.fillStyle = palette[shades[cell]][1];
        if (values[cell].length * letter * 0.6 < size[0]) pen.fillText(values[cell], x + size[0] / 2, y + size[1] / 2);
      });
    }
    for (const [cell, kind] of marks) drawMark(kind, ...[0, 1].map((axis) => edge(layout.placeOf(cell)[axis], axis)), size);
    drawAxes(columns, rows, size, edge);
  }

  function drawMark(kind, x, y, [wide, high]) {
    const side = Math.min(wide, high);
    pen.beginPath();
    if (kind === "winning") pen.arc(x + wide / 2, y + high / 2, Math.max(side / 2, 5), 0, 2 * Math.PI);
    else if (kind === "own") pen.rect(x - 1, y - 1, Math.max(wide, 3) + 1, Math.max(high, 3) + 1);
    else if (side >= LEAST_FOR_TEXT) pen.rect(x + 3, y + 3, 3, 3);
    else pen.rect(x + wide / 2 - side / 6, y + high / 2 - side / 6, Math.max(side / 3, 1), Math.max(side / 3, 1));
    const lines = kind !== "option" ? [["#fff", 5], ["#000", 2.5]] : side >= LEAST_FOR_GAP ? [["#fff", 2]] : [];
    for (const [strokeStyle, lineWidth] of lines) Object.assign(pen, { strokeStyle, lineWidth }).stroke();
    if (kind === "option") Object.assign(pen, { fillStyle: "#000" }).fill();
  }

  function drawAxes(columns, rows, size, edge) {
    pen.clearRect(-left, -TOP, left, TOP + area[1]);
    pen.clearRect(-left, -TOP, left + area[0], TOP);
    Object.assign(pen, { font: FONT, fillStyle: "#555" });
    // Names stand at round multiples that lie at least `room` pixels apart.
    const forEachTick = ([from, to], axis, room, visit) => {
      const power = 10 ** Math.max(Math.floor(Math.log10(room / size[axis])), 0);
      const step = power * [1, 2, 5, 10].find((factor) => factor * power * size[axis] >= room);
      for (let index = Math.ceil(from / step) * step; index < to; index += step) {
        const middle = edge(index + 0.5, axis);
        if (middle >= 0) visit(index, middle);
      }
    };
    const room = pen.measureText(layout.columnName(layout.columns - 1)).width + 8;
    forEachTick(columns, 0, room, (column, x) => pen.fillText(layout.columnName(column), x, -TOP / 2));
    pen.textAlign = "right";
    forEachTick(rows, 1, 16, (row, y) => pen.fillText(layout.rowName(row), -5, y));
  }

  function pixelOf(event) {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left - left, event.clientY - box.top - TOP];
  }

  function cellUnder(pixel) {
    const place = cellSize().map((side, axis) => Math.floor(corner[axis] + pixel[axis] / side));
    const isInside = place.every((index, axis) => pixel[axis] >= 0 && index < counts()[axis]);
    const cell = isInside ? layout.cellAt(...place) : -1;
    return cell >= 0 && cell < cellCount ? cell : undefined;
  }

  // The pointers that are down, and how far they have moved. A short way is a click.
  const pointers = new Map();
  let travelled = 0;
  canvas.addEventListener("pointerdown", (event) => {
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, pixelOf(event));
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), pixelOf(event)];
    if (!from) return onPoint(cellUnder(to));
    const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, to);
    travelled += distance(from, to);
    if (other) zoomBy((distance(to, other) + 1) / (distance(from, other) + 1), other);
    else moveTo(cellSize().map((side, axis) => corner[axis] - (to[axis] - from[axis]) / side));
  });
  canvas.addEventListener("pointerup", (event) => {
    const cell = cellUnder(pixelOf(event));
    if (pointers.delete(event.pointerId) && travelled < DRAG && cell !== undefined) onChoose(cell);
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => onPoint(undefined));
  canvas.addEventListener("dblclick", (event) => zoomBy(4, pixelOf(event)));
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(2 ** clamp(-event.deltaY / 100, -1, 1), pixelOf(event));
  }, { passive: false });
  byId("zoom-in").addEventListener("click", () => zoomBy(2));
  byId("zoom-out").addEventListener("click", () => zoomBy(1 / 2));
  byId("zoom-fit").addEventListener("click", fit);
  // A phone also resizes the window when it hides its address bar, which should not undo a zoom.
  addEventListener("resize", () => canvas.clientWidth !== left + area[0] && fit());

  function setWidth(wanted) {
    const width = clamp(Math.round(wanted) || 1, 1, cellCount);
    slider.max = Math.max(+slider.max, width);
    slider.value = width;
    if (+field.value !== width) field.value = width;
    layout = wrapped(width);
    fit();
  }

  if (page.wrap) {
    byId("wrap-controls").hidden = false;
    [slider.max, field.max] = [Math.min(cellCount, Math.max(100, 2 * page.wrap.width)), cellCount];
    slider.addEventListener("input", () => setWidth(+slider.value));
    field.addEventListener("input", () => field.value && setWidth(+field.value));
    changes.addEventListener("change", redraw);
    addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      // A field needs these keys for its cursor, and the browser needs Alt with them.
      if (!step || [field, byId("sought")].includes(event.target) || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      setWidth(layout.columns + step * (event.shiftKey ? 10 : 1));
    });
    setWidth(page.wrap.width);
  } else fit();

  function explain(grounds, words) {
    const swatch = Object.assign(document.createElement("span"), { className: grounds.length > 1 ? "swatch ramp" : "swatch" });
    swatch.style.background = `linear-gradient(to right, ${grounds[0][0]}, ${grounds.map((it) => it[0])})`;
    byId("key").append(swatch, words);
  }

  if (holdsOutcomes) {
    ["P (player to move loses)", "N (player to move wins)", "D (draw)"]
      .slice(0, Math.max(2, largest + 1))
      .forEach((words, index) => explain([outcomes[index]], words));
  } else {
    explain([zero], "0 (player to move loses)");
    if (least <= largest) explain(ramp, rise ? "low to high, less the saltus" : `${least} to ${largest}`);
  }

  return {
    // Each mark is a position and its kind: "own", "option" or "winning".
    mark(all) {
      marks = all.filter(([position]) => position < cellCount);
      redraw();
    },
    // Zooms until values can be read, with `cell` as near the middle as the edges allow.
    show(cell) {
      zoom = Math.max(zoom, FITTED_CELL);
      moveTo(cellSize().map((side, axis) => layout.placeOf(cell)[axis] + 0.5 - area[axis] / side / 2));
    },
  };
}
