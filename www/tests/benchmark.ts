// Measures the time from an edit of a 100-line program until both panes show its new stages.

import { launch } from "./site.ts";

const GOAL_MS = 300;
const EDITS = 15;

const kernel = (number: number) => `def score${number}(values, limit):
    total = 0
    for index, value in enumerate(values):
        if value % ${number + 2} == 0 and index < limit:
            total += value * index
        else:
            total -= value // 3
    return total

print("score", score${number}([n * n for n in range(50)], 40))
`;

const site = await launch();
const visit = await site.visit();
await visit.run(
  Array.from({ length: 10 }, (_, number) => kernel(number))
    .join("")
    .trimEnd(),
);
const times = [];
const cpuBefore = await site.cpuMilliseconds();
for (let edit = 0; edit < EDITS; edit++) {
  const watch = await visit.page.evaluateHandle(() => ({
    time: new Promise<number>((resolve) => {
      let start = 0;
      addEventListener("keydown", () => (start = performance.now()), { once: true, capture: true });
      new MutationObserver((_, observer) => {
        if (start === 0 || document.querySelector(".viewer[aria-busy=true]")) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now() - start));
      }).observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });
    }),
  }));
  await visit.page.keyboard.press(edit % 2 ? "Backspace" : " ");
  times.push(Math.round(await watch.evaluate((watch) => watch.time)));
}
const cpu = Math.round(((await site.cpuMilliseconds()) - cpuBefore) / EDITS);
const median = times.toSorted((a, b) => a - b)[EDITS >> 1];
console.log(`From an edit to its stages: median ${median} ms, of ${times.join(", ")}. The goal is ${GOAL_MS} ms.`);
console.log(`The browser used ${cpu} ms of CPU for each edit, on all its threads.`);
console.log(await visit.page.getByRole("status").textContent());
await site.close();
