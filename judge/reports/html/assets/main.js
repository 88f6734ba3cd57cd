// Show a page of the chosen solutions, and connect the controls.

const ROWS_PER_PAGE = 50;

class ReportView {
  #chosen = [];
  #grids = [];
  #page = 0;

  constructor(form, solutions) {
    this.form = form;
    this.solutions = solutions;
  }

  applyFilters() {
    this.#chosen = filtered(this.form, this.solutions);
    byId("overview").replaceChildren(...scatterPlot(this.#chosen, (each) => this.reveal(each)));
    this.#showPage(0);
  }

  /** Past the last page comes the first. */
  turnPage(step) {
    const count = Math.ceil(this.#chosen.length / ROWS_PER_PAGE);
    this.#showPage((this.#page + step + count) % count);
    if (byId("problems").getBoundingClientRect().top < 0) byId("problems").scrollIntoView();
  }

  openFirstUnexpected() {
    const solution = this.#chosen.find((each) => !each.asExpected);
    this.#gridOf(solution)?.open(solution);
  }

  /** Go on (1) or back (-1) from the open solution to an unexpected one, round the ends. */
  stepToUnexpected(step) {
    const open = this.#grids.find((grid) => grid.openSolution)?.openSolution;
    const order = step > 0 ? this.#chosen : this.#chosen.toReversed();
    const ahead = order.slice(order.indexOf(open) + 1);
    const found = [...ahead, ...order].find((each) => !each.asExpected);
    if (found) this.reveal(found);
  }

  reveal(solution) {
    const page = Math.floor(this.#chosen.indexOf(solution) / ROWS_PER_PAGE);
    if (page !== this.#page) this.#showPage(page);
    this.#gridOf(solution).reveal(solution);
  }

  closeDetails() {
    for (const grid of this.#grids) grid.close();
  }

  #gridOf(solution) {
    return this.#grids.find((grid) => grid.solutions.includes(solution));
  }

  #showPage(page) {
    this.#page = page;
    const total = this.#chosen.length;
    const start = page * ROWS_PER_PAGE;
    const shown = this.#chosen.slice(start, start + ROWS_PER_PAGE);
    this.#grids = [...new Set(shown.map((each) => each.problem))].map((problem) => {
      const solutions = shown.filter((each) => each.problem === problem);
      return new Grid(problem, solutions, () => this.closeDetails());
    });
    const cards = this.#grids.map((grid) => grid.element);
    const nothing = html("p", { class: "card quiet" }, "No solution matches the filters.");
    byId("problems").replaceChildren(...(total ? cards : [nothing]));

    const isPaged = total > ROWS_PER_PAGE;
    byId("previous-page").hidden = byId("next-page").hidden = !isPaged;
    byId("count").textContent = isPaged
      ? `${grouped(start + 1)}–${grouped(start + shown.length)} of ${grouped(total)}`
      : `${total} of ${grouped(this.solutions.length)} shown`;
  }
}

function offerThemes() {
  byId("theme-choice").hidden = false;
  byId("theme").addEventListener("change", (event) => {
    document.documentElement.style.colorScheme = event.target.value;
  });
}

function showSolutions(solutions) {
  const form = byId("filters");
  const view = new ReportView(form, solutions);
  offerChoices(form, solutions);
  form.addEventListener("input", () => view.applyFilters());
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("previous-page").addEventListener("click", () => view.turnPage(-1));
  byId("next-page").addEventListener("click", () => view.turnPage(1));
  listenForShortcuts({
    "/": () => form.elements.words.focus(),
    n: () => view.stepToUnexpected(1),
    p: () => view.stepToUnexpected(-1),
    Escape: () => view.closeDetails(),
  });
  byId("legend").append(...gridLegend());
  byId("overview").hidden = !solutions.some(isPlottable);
  view.applyFilters();
  view.openFirstUnexpected();
  document.querySelector("main").hidden = false;
}

function start() {
  offerThemes();
  const solutions = readSolutions(byId("data").textContent);
  if (solutions.length > 0) showSolutions(solutions);
}

start();
