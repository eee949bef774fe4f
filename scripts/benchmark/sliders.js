// Runs in the page.

/**
 * Drags a slider to each of the stops around its own, so that no step is a repeat, and times each from the input event
 * until the frame with the new picture has been painted.
 * @param {HTMLInputElement} slider
 * @returns {Promise<number[]>} milliseconds
 */
export async function timeDrag(slider) {
  const STEPS = 20;
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const answered = () =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => main.ariaBusy === "false" && resolve(observer.disconnect()));
      observer.observe(main, { attributeFilter: ["aria-busy"] });
    });

  const [home, last] = [slider.valueAsNumber, Number(slider.max)];
  const first = Math.max(0, Math.min(home - STEPS / 2, last - STEPS));
  const times = [];
  slider.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
  for (let stop = first; stop <= Math.min(last, first + STEPS); stop++) {
    if (stop === home) continue;
    const [start, before, answer] = [performance.now(), slider.ariaValueText, answered()];
    slider.valueAsNumber = stop;
    slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
    await new Promise((resolve) => setTimeout(resolve));
    if (slider.ariaValueText === before) continue;
    await answer;
    await painted();
    times.push(performance.now() - start);
  }
  slider.dispatchEvent(new PointerEvent("pointerup", { bubbles: true }));
  return times;
}
