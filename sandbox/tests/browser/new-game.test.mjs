// The site of a game that `cargo quadrille new` made, or of the README's program. Both show a slime that the arrows move.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Tab } from "./support.mjs";

for (const backend of ["gl", "webgpu"]) {
  test(`${backend}: the slime is drawn, and moves`, async (t) => {
    const tab = await Tab.open(t, "", { backend });
    const isInTheMiddle = async () => {
      const picture = await tab.picture();
      return picture.at(320, 190) !== picture.at(9, 9) && await tab.page.locator("progress").count() === 0;
    };
    await tab.until("the slime", isInTheMiddle);
    await tab.page.keyboard.down("ArrowRight");
    await tab.until("the slime go", async () => !await isInTheMiddle());
    assert.deepEqual(tab.errors, []);
  });
}
