// Saves both themes, wide and narrow, in the folder that the argument names.

import { launch } from "./site.ts";

const site = await launch();
const visit = await site.visit();
for (const [shape, width, height] of [
  ["wide", 1500, 860],
  ["narrow", 390, 800],
] as const) {
  await visit.page.setViewportSize({ width, height });
  await visit.hover("22 * b", "return");
  await visit.see(".row.lit", "mul", visit.pane(1));
  await visit.page.locator(".sign").first().waitFor();
  for (const colorScheme of ["light", "dark"] as const) {
    await visit.page.emulateMedia({ colorScheme });
    await visit.page.screenshot({ path: `${process.argv[2] ?? "."}/${colorScheme}-${shape}.png`, fullPage: true });
  }
}
await site.close();
