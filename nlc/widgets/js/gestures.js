// Tell a press that means something from a right click, or a finger that only scrolls the page.

const SLOP = 8; // pixels that a finger may move before its direction counts

/**
 * Call `act` for a press and for its drag. A finger acts when it lifts or has moved sideways.
 * The target needs `touch-action: pan-y`, so that the browser takes a swipe up or down away.
 * @param {HTMLElement} target @param {(event: PointerEvent, first: boolean) => void} act
 */
export function onDrag(target, act) {
  /** @type {PointerEvent | null} */
  let waiting = null;
  let dragging = false;
  const begin = () => {
    if (waiting) act(waiting, true);
    [waiting, dragging] = [null, true];
  };
  const end = () => {
    [waiting, dragging] = [null, false];
  };
  target.addEventListener("pointerdown", (event) => {
    if (event.button || event.ctrlKey) return;
    waiting = event;
    if (event.pointerType !== "touch") begin();
  });
  target.addEventListener("pointermove", (event) => {
    if (!event.buttons) end(); // it was let go elsewhere
    if (waiting) {
      const across = Math.abs(event.clientX - waiting.clientX);
      if (across > Math.max(SLOP, Math.abs(event.clientY - waiting.clientY))) begin();
    }
    if (dragging) act(event, false);
  });
  target.addEventListener("pointerup", () => {
    begin();
    end();
  });
  target.addEventListener("pointercancel", end);
}

/**
 * Call `move` when a slider is moved, and `restore` when a scrolling finger has only brushed it.
 * @param {HTMLInputElement} slider @param {() => void} move @param {() => void} restore
 */
export function onSlide(slider, move, restore) {
  let unsure = false; // a finger is down, and has not shown what it means
  let value = "";
  onDrag(slider, (_, first) => {
    if (!first || !unsure) return;
    unsure = false;
    if (value) slider.value = value;
    move();
  });
  slider.addEventListener("pointerdown", (event) => {
    [unsure, value] = [event.pointerType === "touch", ""];
  });
  for (const name of ["touchend", "touchcancel"]) {
    slider.addEventListener(name, () => {
      unsure = false;
    });
  }
  slider.addEventListener("input", () => {
    if (!unsure) return move();
    value = slider.value;
    restore();
  });
}
