// The table of a class: a row for each student, as in the gradebook. A mark opens its program.

// More cells than this are slow to lay out, so further rows wait for a click.
const MOST_STUDENT_CELLS = 20000;

class StudentTable {
  #body = html("tbody");
  #count = quiet("");
  #more = button("", () => this.showAll());
  #students = [];
  #open = null;

  /** `onOpen` is called just before any details open. */
  constructor(course, solutions, onOpen) {
    this.course = course;
    this.solutions = new Map(solutions.map((solution) => [solution.number, solution]));
    this.onOpen = onOpen;
    const table = html("table", {}, html("thead", {}, this.#headings()), this.#body);
    byId("students").append(
      html("h2", {}, "Students ", this.#count),
      html("div", { class: "scroller" }, table),
      this.#more,
    );
    byId("students").hidden = false;
  }

  show(students) {
    this.#students = students;
    this.#draw(Math.ceil(MOST_STUDENT_CELLS / (this.course.columns.length + 4)));
  }

  showAll() {
    if (!this.#more.hidden) this.#draw(this.#students.length);
  }

  close() {
    if (!this.#open) return;
    const { opener, row } = this.#open;
    if (row.contains(document.activeElement)) opener.focus();
    opener.setAttribute("aria-expanded", false);
    row.remove();
    this.#open = null;
  }

  #draw(most) {
    this.close();
    const { length } = this.#students;
    this.#body.replaceChildren(...this.#students.slice(0, most).map((each) => this.#row(each)));
    this.#count.textContent = `${grouped(length)} of ${grouped(this.course.students.length)}`;
    this.#more.hidden = length <= most;
    this.#more.textContent = `Show the other ${grouped(length - most)}`;
  }

  #headings() {
    const heading = (text, detail, title = "") =>
      html("th", { class: "figure", scope: "col", title }, text, html("br"), quiet(detail));
    return html(
      "tr",
      {},
      html("th", { class: "who", scope: "col" }, "Student"),
      html("th", { scope: "col" }, "Id"),
      heading("Total", `of ${this.course.points}`),
      this.course.columns.map(({ id, points, tally }) => heading(id, `of ${points}`, tally)),
      html("th", { scope: "col" }, "Notes"),
    );
  }

  #row({ name, id, marks, total, notes, programs }) {
    const cells = marks.split(",").map((mark, column) => {
      const content = this.#mark(mark, this.solutions.get(programs[column]));
      return html("td", { class: "figure" }, content);
    });
    return html(
      "tr",
      { class: "student" },
      html("th", { class: "who", scope: "row" }, name),
      html("td", { class: "quiet" }, id),
      html("td", { class: "figure total" }, total),
      cells,
      html("td", { class: "notes quiet" }, notes),
    );
  }

  #mark(mark, solution) {
    if (!solution) return mark || badge("warn", "?", "not marked");
    const opener = button([mark || "?", " ", verdictBadge(solution.verdict, solution)], () =>
      this.#toggle(opener, solution),
    );
    opener.setAttribute("aria-expanded", false);
    return opener;
  }

  #toggle(opener, solution) {
    const wasOpen = this.#open?.opener === opener;
    this.onOpen();
    if (wasOpen) return;
    const details = new Details(solution, { onCase: () => {}, onClose: () => this.close() });
    const above = opener.closest("tr");
    const cell = html("td", { colspan: above.cells.length }, details.element);
    this.#open = { opener, row: html("tr", { class: "details-row" }, cell) };
    above.after(this.#open.row);
    opener.setAttribute("aria-expanded", true);
    details.showCase(tellingCase(solution));
    details.element.scrollIntoView({ block: "nearest" });
    opener.scrollIntoView({ block: "nearest" });
  }
}
