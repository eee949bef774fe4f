import { button, csv, editor, expect, panel, picture, settled, test, type, upload } from "./fixtures.js";

/** Makes the page's worker spin for ever on its next request, as a runaway query would. */
function hang(page) {
  return page.workers()[0].evaluate(() => {
    self.postMessage = () => {
      for (;;);
    };
  });
}

test("a run that does not end can be cancelled, and run again", async ({ lab }) => {
  const before = await picture(lab);
  await hang(lab);
  await type(lab, "Executors", "7");
  await button(lab, "Cancel").click();
  await expect(lab.getByText("You cancelled the run")).toBeVisible();
  await expect(lab.getByRole("main")).toHaveClass("stale");
  expect(await lab.getByRole("main").innerText()).toBe(before);

  await button(lab, "Run again").click();
  expect(await picture(lab)).not.toBe(before);
});

test("a newer scenario replaces a run that does not end", async ({ lab }) => {
  await hang(lab);
  await type(lab, "Executors", "7");
  await type(lab, "Salt values", "9");
  await settled(lab);
  await expect(panel(lab, "Lanes")).toContainText("×9");
});

test("a worker that dies is replaced, and the new one gets the uploads", async ({ lab }) => {
  await upload(lab, csv("visits.csv", ["town", "a", "b", "a"]));
  await expect(editor(lab)).toHaveValue(/FROM visits/);
  await settled(lab);
  await lab.workers()[0].evaluate(() => {
    setTimeout(() => {
      throw new Error("out of memory");
    });
  });
  await expect(lab.getByRole("alert")).toContainText(/restarted.*out of memory/);

  await editor(lab).fill("SELECT count(*) AS n FROM visits");
  await button(lab, "Rows").click();
  await expect(lab.getByRole("table", { name: "Result rows" }).getByRole("cell")).toHaveText(["3"]);
  await expect(lab.getByRole("alert")).toBeHidden();
});

test("a worker that cannot start says so and waits to be asked again", async ({ page, site }) => {
  let attempts = 0;
  await page.context().route("**/worker_bg.wasm", (route) => (++attempts === 1 ? route.abort() : route.continue()));
  await page.goto(site);
  await expect(page.getByRole("alert")).toContainText("did not start");
  expect(attempts).toBe(1);
  await button(page, "Run again").click();
  await settled(page);
  expect(attempts).toBe(2);
});
