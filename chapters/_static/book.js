// What the book's pages need of a script, apart from the widgets and the live boxes.

const { dataset } = document.documentElement;
// The theme logs an error without this. Its default_mode would do, but needs scripts for colours.
dataset.mode ||= "auto";

// Paper is white. This comes before the widgets' own listeners, which redraw in the theme's ink.
let theme;
addEventListener("beforeprint", () => {
  theme ??= dataset.theme;
  dataset.theme = "light";
});
addEventListener("afterprint", () => {
  dataset.theme = theme ?? dataset.theme;
  theme = undefined;
});

// A quiz gives its verdict only on Check, or Enter. The arrow keys pass through every option.
addEventListener("submit", (event) => {
  if (!event.target.matches(".quiz")) return;
  event.preventDefault();
  event.target.classList.add("checked");
});
addEventListener("change", ({ target }) => target.closest(".quiz")?.classList.remove("checked"));

// A phone shows no scroll bar, so say when a table or a figure goes on past the edge.
addEventListener("DOMContentLoaded", () => {
  const wide = ".nlc-wide, .nlc-table, article .pst-scrollable-table-container";
  for (const part of document.querySelectorAll(wide)) {
    const hint = document.createElement("span");
    hint.textContent = `Swipe to see the whole ${part.matches(".nlc-wide") ? "figure" : "table"}.`;
    part.after(hint);
    hint.hidden = true;
    hint.className = "nlc-swipe";
    new ResizeObserver(() =>
      requestAnimationFrame(() => {
        const padding = Number.parseFloat(getComputedStyle(part).paddingRight) || 8; // or a cell's
        hint.hidden = part.scrollWidth <= part.clientWidth + padding;
      }),
    ).observe(part);
  }
});

addEventListener("DOMContentLoaded", () => {
  const playground = document.querySelector(".nlc-playground");
  if (!playground) return;
  document.querySelector("#pst-primary-sidebar").classList.add("pst-sidebar-hidden");
  if (!location.search || location.hash) return;
  // The playground still grows as the sidebar leaves. The browser must not scroll to follow it.
  document.documentElement.style.overflowAnchor = "none";
  addEventListener("load", () => playground.scrollIntoView({ behavior: "instant" }));
});
