import {
  button,
  copyLink,
  drag,
  editor,
  expect,
  field,
  panel,
  picture,
  settled,
  slider,
  test,
  type,
} from "./fixtures.js";

const SHARE = "Hot key 1 of orders.user_id, share";

test("a fresh browser shows the same numbers and view from a link with long SQL", async ({ lab, openFresh }) => {
  const comments = Array.from({ length: 150 }, (_, line) => `-- ${line}: 倾斜 #%&+ "${(line * 7919) ** 2}"`);
  const sql = `${comments.join("\n")}\n\n${await editor(lab).inputValue()}\n`;
  await editor(lab).fill(sql);
  await type(lab, SHARE, "37.5");
  await type(lab, "Executors", "17");
  await button(panel(lab, "Data"), "More").click();
  await button(lab, "New seed").click();
  await button(lab, "AQE off").click();
  await button(lab, "Rows").click();
  await button(lab, "Distribution").click();
  const link = await copyLink(lab);
  expect(lab.url()).toBe(link);

  const other = await openFresh(link);
  expect(await picture(other)).toBe(await picture(lab));
  await expect(editor(other)).toHaveValue(sql);
  await expect(field(other, SHARE)).toHaveValue("37.5%");
  await expect(button(other, "Distribution")).toHaveAttribute("aria-pressed", "true");
});

test("one drag is one step of Back and Forward", async ({ lab }) => {
  const entries = () => lab.evaluate(() => history.length);
  const [first, entriesBefore] = [await picture(lab), await entries()];
  let url = lab.url();
  // Each rest is long enough for the URL to follow, so the drag writes to the history several times.
  await drag(lab, slider(lab, SHARE), [0.1, 0.2, 0.05], async () => {
    await expect(lab).not.toHaveURL(url);
    url = lab.url();
  });
  const second = await picture(lab);
  await drag(lab, slider(lab, "Executors"), [0.2, 0.3, 0.9]);
  const third = await picture(lab);
  expect(new Set([first, second, third]).size).toBe(3);
  expect(await entries()).toBe(entriesBefore + 2);

  for (const [move, expected] of [
    ["goBack", second],
    ["goBack", first],
    ["goForward", second],
    ["goForward", third],
  ]) {
    await lab[move]();
    await expect.poll(() => picture(lab)).toBe(expected);
  }
  expect(await entries()).toBe(entriesBefore + 2);
});

test("a cut-off link says so and stays in the address bar and the history", async ({ lab, openFresh }) => {
  const cut = lab.url().slice(0, -40);
  const other = await openFresh(cut);
  await expect(other.getByRole("alert")).toContainText("cut off");
  await settled(other);
  expect(other.url()).toBe(cut);

  await type(other, "Executors", "5");
  await expect(other).not.toHaveURL(cut);
  await other.goBack();
  await expect(other).toHaveURL(cut);
  await expect(field(other, "Executors")).toHaveValue("5");
});
