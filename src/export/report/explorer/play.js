// The chosen position with its options, and a game against perfect play from it.
function makePlay({ onChange }) {
  const MOST_BUTTONS = 2000;
  const [position, verdict, buttons, history, hints] = ["position", "verdict", "options", "history", "hints"].map(byId);
  // `start` is the sum at which a game began, and null while the reader only looks.
  let sum, options, start = null, result = "";

  // A board is drawn as squares. Those that differ from the board `before` stand out.
  function picture(shown, before) {
    if (!page.isBoard) return nameOfSum(shown);
    const [board, signs, old] = [document.createElement("span"), nameOfSum(shown), nameOfSum(before)];
    board.className = "board";
    board.setAttribute("aria-label", signs);
    board.style.setProperty("--columns", signs.split("/")[0].length);
    [...signs].forEach((sign, at) => {
      const className = sign !== old[at] ? "taken" : sign === "x" ? "gone" : "";
      if (sign !== "/") board.append(Object.assign(document.createElement("i"), { className }));
    });
    return board;
  }

  function describe() {
    if (result) return result;
    if (start) return `Your move. Choose what to leave${hints.checked && loses(sum) ? "; no move wins" : ""}.`;
    const value = `${page.valueName[0].toUpperCase()}${page.valueName.slice(1)} ${valueOf(sum)}`;
    const fate = valueOf(sum) === "D" ? "play is drawn" : `the player to move ${loses(sum) ? "loses" : "wins"}`;
    if (!options) return `${value}: ${fate}.${stream.length ? " The page does not hold the moves of this position." : ""}`;
    const count = options.length === 1 ? "1 option" : `${options.length} options`;
    return `${value}: ${fate}. It has ${count}${options.some(loses) ? "; those that win are orange" : ""}.`;
  }

  function show(shown, before = shown) {
    [sum, options] = [shown, hasMoves(shown) ? optionsOf(shown) : null];
    position.replaceChildren(picture(sum, before));
    verdict.textContent = describe();
    byId("begin").hidden = byId("begin-second").hidden = Boolean(start) || !options?.length;
    byId("leave").hidden = byId("hint-label").hidden = !start;
    const marksWinning = !start || hints.checked;
    const listed = (options ?? []).filter((option, index) => index < MOST_BUTTONS || loses(option));
    buttons.replaceChildren(...listed.map((option) => {
      const button = Object.assign(document.createElement("button"), { className: marksWinning && loses(option) ? "winning" : "" });
      button.append(picture(option, sum));
      button.addEventListener("click", () => (start ? play(option) : show(option, sum)));
      return button;
    }));
    if (options?.length > listed.length) buttons.append(`and ${options.length - listed.length} more; type one above.`);
    onChange(sum, options, marksWinning);
  }

  function record(player, option) {
    history.append(Object.assign(document.createElement("li"), { textContent: `${player} ${nameOfSum(option)}` }));
  }

  // Ends the game if `mover` has no move from `shown`.
  function isOver(shown, mover) {
    if (optionsOf(shown).length) return false;
    const youWin = (mover === "You") === page.isMisere;
    result = `${mover} cannot move. ${youWin ? "You win" : "The page wins"}.`;
    return true;
  }

  // A lost game is put off with the move that leaves the reader the most options.
  function answer(shown) {
    if (isOver(shown, "The page")) return show(shown, sum);
    const all = optionsOf(shown);
    const hardest = () => all.slice(0, 50).map((it) => [optionsOf(it).length, it]).sort((a, b) => b[0] - a[0])[0][1];
    const reply = all.find(loses) ?? hardest();
    record("The page leaves", reply);
    isOver(reply, "You");
    show(reply, shown);
  }

  function play(option) {
    record("You leave", option);
    answer(option);
  }

  function reset(from) {
    [start, result] = [from, ""];
    history.replaceChildren();
  }

  byId("begin").addEventListener("click", () => (reset(sum), show(sum)));
  byId("begin-second").addEventListener("click", () => (reset(sum), answer(sum)));
  byId("leave").addEventListener("click", () => {
    const first = start;
    reset(null);
    show(first);
  });
  hints.addEventListener("change", () => show(sum));

  return {
    // Looks at `chosen`, or during a game moves there. False if that is no legal move.
    choose(chosen) {
      if (result) reset(null);
      if (!start) return show(chosen), true;
      const option = options.find((it) => it.join() === chosen.join());
      if (option) play(option);
      return Boolean(option);
    },
    isPlaying: () => Boolean(start) && !result,
  };
}
