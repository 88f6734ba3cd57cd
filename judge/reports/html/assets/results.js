// Read the data that payload.py packed, and word its figures.

const CASE_KINDS = {
  A: { verdict: "AC", glyph: "✓", meaning: "accepted" },
  "~": { verdict: "AC", glyph: "~", meaning: "part of the points" },
  W: { verdict: "WA", glyph: "W", meaning: "wrong answer" },
  T: { verdict: "TLE", glyph: "T", meaning: "time limit" },
  M: { verdict: "MLE", glyph: "M", meaning: "memory limit" },
  O: { verdict: "OLE", glyph: "O", meaning: "output limit" },
  R: { verdict: "RE", glyph: "R", meaning: "runtime error" },
  C: { verdict: "CE", glyph: "C", meaning: "compile error" },
  J: { verdict: "JE", glyph: "J", meaning: "judge error" },
  ".": { verdict: "SKIP", glyph: "·", meaning: "not run" },
};
const FAILURE_CODE = /[^A~.]/;
const RAN_CODE = /[^.]/;

/** Every solution of the report, each linked to its problem and with its peak figures. */
function readSolutions(json) {
  const { problems, notes } = JSON.parse(json);
  return problems.flatMap((problem, problemRank) =>
    problem.solutions.map((solution) => ({
      ...solution,
      problem,
      problemRank,
      hasRun: RAN_CODE.test(solution.codes),
      peakMs: largest(solution.cpuMs),
      peakKib: largest(solution.memoryKib),
      noteOn: (index) => notes[solution.notes[index]] ?? {},
    })),
  );
}

function largest(numbers) {
  return numbers.reduce((most, number) => Math.max(most, number), 0);
}

/** The case that says most about a range: a failure, or else lost points, or else one that ran. */
function tellingCase(solution, start = 0, end = solution.codes.length) {
  const codes = solution.codes.slice(start, end);
  const found = [FAILURE_CODE, /~/, RAN_CODE].map((pattern) => codes.search(pattern));
  return start + (found.find((index) => index >= 0) ?? 0);
}

/** The next failed case after `index`, going round to the first; -1 if none failed. */
function nextFailure(solution, index) {
  const ahead = solution.codes.slice(index + 1).search(FAILURE_CODE);
  return ahead >= 0 ? index + 1 + ahead : solution.codes.search(FAILURE_CODE);
}

function verdictTone(verdict, solution) {
  if (verdict === "AC") return "good";
  if (verdict === "SKIP") return "idle";
  return solution.asExpected ? "warn" : "bad";
}

function caseTone(code, solution) {
  return code === "~" ? "warn" : verdictTone(CASE_KINDS[code].verdict, solution);
}

function verdictBadge(verdict, solution) {
  const kind = Object.values(CASE_KINDS).find((each) => each.verdict === verdict);
  return badge(verdictTone(verdict, solution), verdict, kind.meaning);
}

function duration(ms) {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(2))} s`;
}

function size(kib) {
  return kib < 1024 ? `${Math.round(kib)} KiB` : `${Number((kib / 1024).toFixed(1))} MiB`;
}

function grouped(number) {
  return number.toLocaleString("en");
}
