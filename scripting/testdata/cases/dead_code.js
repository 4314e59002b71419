// A break or a continue that can never run changes nothing.
function visit(list) {
  const seen = [];
  outer: for (const x of list) {
    let twice = x * 2;
    if (false) { seen.push('a', 'b', 'c'); continue; }
    if (true) seen.push(twice);
    else { seen.push('d', twice, twice, twice); break; }
    if (0 && x) { seen.push(1, 2, 3, 4, 5, 6, 7, 8, 9); break; }
    while (false) { seen.push('e', 'f'); continue outer; }
    for (; !1;) { seen.push('g'); break outer; }
  }
  return seen;
}
same(visit([1, 2, 3]), [2, 4, 6]);
