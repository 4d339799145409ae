// Filters and sorts the table of models. The filter stands in the address after "#", so that a view can be passed on.
"use strict";
(() => {
  const table = document.getElementById("models");
  if (!table) return;
  const body = table.tBodies[0];
  const search = document.getElementById("search");
  const buttons = [...document.querySelectorAll("#filters button")];
  const headings = [...table.tHead.rows[0].cells];
  const rows = [...body.rows].map((row) => ({
    row,
    text: [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase(),
  }));
  const collator = new Intl.Collator(undefined, { numeric: true });
  let verdict = "";

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    let shown = 0;
    for (const { row, text } of rows) {
      const wanted = (!verdict || row.dataset.verdict === verdict) && words.every((word) => text.includes(word));
      if (row.hidden === wanted) row.hidden = !wanted;
      if (wanted) shown++;
    }
    for (const button of buttons) button.setAttribute("aria-pressed", button.dataset.verdict === verdict);
    document.getElementById("shown").textContent = shown < rows.length ? `${shown} of ${rows.length} shown` : "";
  }

  function choose(chosen) {
    verdict = chosen;
    filter();
    history.replaceState(null, "", "#" + new URLSearchParams({ search: search.value, verdict }));
  }

  function sort(heading) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    for (const entry of rows) {
      const cell = entry.row.cells[heading.cellIndex];
      entry.key = "key" in cell.dataset ? Number(cell.dataset.key) : cell.textContent;
    }
    rows.sort((a, b) => sign * (typeof a.key === "number" ? a.key - b.key : collator.compare(a.key, b.key)));
    body.textContent = "";
    for (const { row } of rows) body.append(row);
  }

  const asked = new URLSearchParams(location.hash.slice(1));
  search.value = asked.get("search") || "";
  verdict = asked.get("verdict") || "";
  search.addEventListener("input", () => choose(verdict));
  for (const button of buttons) button.addEventListener("click", () => choose(button.dataset.verdict));
  for (const heading of headings) heading.addEventListener("click", () => sort(heading));
  document.getElementById("filters").hidden = false;
  filter();
})();
