// Choose and order the solutions, as the form above the grids says.

const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });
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
  const { words, problem, verdict, unexpected, order } = form.elements;
  const wanted = words.value.toLowerCase().split(/\s+/);
  const chosen = solutions.filter(
    (solution) =>
      (!problem.value || solution.problem.id === problem.value) &&
      (!verdict.value || solution.verdict === verdict.value) &&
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

function searchText({ problem, path, language, headline }) {
  return `${problem.id} ${path} ${language} ${headline}`.toLowerCase();
}
