// Choose and order the solutions, as the form above the grids says.

const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });
// Unicode does not take these for a plain letter with a mark.
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };
const ORDERS = {
  unexpected: (a, b) => a.asExpected - b.asExpected,
  name: (a, b) => NATURAL_ORDER.compare(a.name, b.name),
  score: (a, b) => b.score - a.score,
  time: (a, b) => b.peakMs - a.peakMs,
  memory: (a, b) => b.peakKib - a.peakKib,
};

function offerChoices(form, solutions) {
  const offer = (select, choiceOf) => {
    for (const choice of new Set(solutions.map(choiceOf))) select.add(new Option(choice, choice));
  };
  offer(form.elements.problem, (solution) => solution.problem.id);
  offer(form.elements.verdict, (solution) => solution.verdict);
}

/** Each problem's solutions stay together. */
function filtered(form, solutions) {
  const { words, problem, verdict, cause, unexpected, order } = form.elements;
  const wanted = folded(words.value).split(/\s+/).filter(Boolean);
  const chosen = solutions.filter(
    (solution) =>
      (!problem.value || solution.problem.id === problem.value) &&
      (!verdict.value || solution.verdict === verdict.value) &&
      (!cause.value || `${solution.cause}` === cause.value) &&
      !(unexpected.checked && solution.asExpected) &&
      wanted.every((word) => searchText(solution).includes(word)),
  );
  const troubled = new Set(chosen.filter((each) => !each.asExpected).map((each) => each.problem));
  const isUrgent = (solution) => order.value === "unexpected" && troubled.has(solution.problem);
  const compare = ORDERS[order.value];
  return chosen.sort(
    (a, b) => isUrgent(b) - isUrgent(a) || a.problemRank - b.problemRank || compare(a, b),
  );
}

function searchText(solution) {
  solution.searchText ??= folded(searchedParts(solution).join(" "));
  return solution.searchText;
}

/** Not what was expected: that would make every wrong solution a match for "AC". */
function searchedParts(solution) {
  const { problem, path, language, verdict, message, causeTitle, codes } = solution;
  const failed = [...codes.matchAll(new RegExp(FAILURE_CODE, "g"))].map(({ index }) => index);
  const kinds = [kindOf(verdict), ...failed.map((index) => CASE_KINDS[codes[index]])];
  return [
    ...[problem.id, path, language, message, causeTitle, problem.cases[failed[0]]],
    ...new Set(kinds.map((kind) => `${kind.verdict} ${kind.meaning}`)),
    ...new Set(Object.keys(solution.notes).map((index) => solution.noteOn(index).message)),
  ];
}

/** In lower case, and without accents. */
function folded(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/\p{Mn}/gu, "");
  return bare.replace(/\P{ASCII}/gu, (letter) => PLAIN_LETTERS[letter] ?? letter);
}
