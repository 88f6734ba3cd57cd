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

  /** The open details stay open, if their solution is still among the chosen. */
  applyFilters(open = this.#openDetails) {
    this.#chosen = filtered(this.form, this.solutions);
    rememberFilters(this.form);
    for (const each of causeButtons()) {
      each.setAttribute("aria-pressed", each.value === this.form.elements.cause.value);
    }
    byId("overview").replaceChildren(...scatterPlot(this.#chosen, (each) => this.reveal(each)));
    this.#showPage(this.#pageOf(open?.solution));
    this.#gridOf(open?.solution)?.open(open.solution, open.index);
  }

  /** A second choice of the same cause shows every solution again. */
  chooseCause(number) {
    const { cause, order } = this.form.elements;
    const kept = { cause: cause.value === number ? "" : number, order: order.value };
    // Other filters would hide some of the solutions that the button counts.
    restoreFilters(this.form, new URLSearchParams(kept));
    this.applyFilters();
    if (!this.#openDetails) this.openFirstUnexpected();
  }

  /** Show what the address describes. */
  restore(state) {
    restoreFilters(this.form, state);
    const { cause } = this.form.elements;
    if (!causeButtons().some((each) => each.value === cause.value)) cause.value = "";
    const solution = this.solutions.find(
      (each) => each.problem.id === state.get("of") && each.path === state.get("open"),
    );
    const index = solution?.problem.cases.indexOf(state.get("case"));
    this.applyFilters(solution ? { solution, index: index >= 0 ? index : undefined } : null);
    if (this.#openDetails) return this.#gridOf(solution).scrollToDetails();
    const page = Number.parseInt(state.get("page")) - 1;
    if (page > 0 && page * ROWS_PER_PAGE < this.#chosen.length) this.#showPage(page);
    if (!state.has("closed")) this.openFirstUnexpected();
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
    const open = this.#openDetails?.solution;
    const order = step > 0 ? this.#chosen : this.#chosen.toReversed();
    const ahead = order.slice(order.indexOf(open) + 1);
    const found = [...ahead, ...order].find((each) => !each.asExpected);
    if (found) this.reveal(found);
  }

  reveal(solution) {
    const page = this.#pageOf(solution);
    if (page !== this.#page) this.#showPage(page);
    this.#gridOf(solution).reveal(solution);
  }

  closeDetails() {
    for (const grid of this.#grids) grid.close();
  }

  get #openDetails() {
    return this.#grids.find((grid) => grid.details)?.details;
  }

  #pageOf(solution) {
    return Math.floor(Math.max(0, this.#chosen.indexOf(solution)) / ROWS_PER_PAGE);
  }

  #gridOf(solution) {
    return this.#grids.find((grid) => grid.solutions.includes(solution));
  }

  #showPage(page) {
    this.closeDetails();
    this.#page = page;
    remember({ page: page ? page + 1 : "" });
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

function causeButtons() {
  return [...document.querySelectorAll("#causes button")];
}

function offerThemes() {
  const choice = byId("theme");
  const apply = () => (document.documentElement.style.colorScheme = choice.value);
  byId("theme-choice").hidden = false;
  setField(choice, addressState().get("theme"));
  apply();
  choice.addEventListener("change", () => {
    apply();
    remember({ theme: choice.selectedIndex ? choice.value : "" });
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
  for (const each of causeButtons()) {
    each.addEventListener("click", () => view.chooseCause(each.value));
  }
  window.addEventListener("hashchange", () => view.restore(addressState()));
  listenForShortcuts({
    "/": () => form.elements.words.focus(),
    n: () => view.stepToUnexpected(1),
    p: () => view.stepToUnexpected(-1),
    Escape: () => view.closeDetails(),
  });
  byId("legend").append(...gridLegend());
  byId("overview").hidden = !solutions.some(isPlottable);
  // Nothing can be scrolled into view while it is hidden.
  document.querySelector("main").hidden = false;
  view.restore(addressState());
}

function start() {
  offerThemes();
  const solutions = readSolutions(byId("data").textContent);
  if (solutions.length > 0) showSolutions(solutions);
}

start();
