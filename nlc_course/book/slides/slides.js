// Start a deck. Its slides are small and scaled up, so that the explorers' text is large.
window.MathJax = { options: { enableMenu: false } };

Reveal.initialize({
  width: 960,
  height: 540,
  margin: 0.02,
  maxScale: 5,
  center: false,
  hash: true,
  slideNumber: "c/t",
  transition: "none",
  controls: false,
  pdfSeparateFragments: false,
  pdfMaxPagesPerSlide: 1,
  plugins: [RevealNotes],
  // Space and Enter belong to an explorer's button while that has the focus.
  keyboardCondition: ({ key, target }) =>
    !(target.closest?.("button, select") && key.trim().length < 1),
});

// A control that was moved with the pointer gives the keys back, so that a clicker turns the slide.
addEventListener("pointerup", ({ target }) => {
  if (target.matches?.("input[type=range], input[type=checkbox], button"))
    setTimeout(() => target.blur());
});
