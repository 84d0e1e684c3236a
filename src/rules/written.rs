//! The pieces from which a built-in game writes its moves as a rule file.

/// One move, with its newline.
pub(crate) fn line(position: &str, option: &str, clauses: &[String]) -> String {
    match clauses {
        [] => format!("{position} -> {option}\n"),
        _ => format!("{position} -> {option}  {}\n", clauses.join(" ")),
    }
}

/// A rule file must state a move, so a heap game without `moves` gets one that never applies.
pub(crate) fn or_no_move(moves: String) -> String {
    if moves.is_empty() { "(n) -> 0  if n < 0\n".to_owned() } else { moves }
}

/// The position with these coordinates, such as `(a, b - k)`.
pub(crate) fn position(coordinates: &[String]) -> String {
    format!("({})", coordinates.join(", "))
}

/// The sum of positions that have one coordinate each, or the finished game if there are none.
pub(crate) fn sum_of(heaps: &[String]) -> String {
    if heaps.is_empty() { "0".to_owned() } else { format!("({})", heaps.join(") + (")) }
}

/// `amount` less a constant, which is left out if it is 0.
pub(crate) fn minus(amount: &str, less: usize) -> String {
    if less == 0 { amount.to_owned() } else { format!("{amount} - {less}") }
}

/// A move for each coordinate, which lowers that one to any `k` from `floor(index)` on.
pub(crate) fn lowering_each(names: &[String], floor: impl Fn(usize) -> String) -> String {
    let lowering = |(index, name): (usize, &String)| {
        let mut option = names.to_vec();
        option[index] = "k".to_owned();
        let clause = format!("for k in {}..{name} - 1", floor(index));
        line(&position(names), &position(&option), &[clause])
    };
    names.iter().enumerate().map(lowering).collect()
}

/// `name`, with as many underscores after it as make it differ from all that are `taken`.
pub(crate) fn unused_name(name: &str, taken: &[String]) -> String {
    let mut name = name.to_owned();
    while taken.contains(&name) {
        name.push('_');
    }
    name
}
