import { expect, test } from "vitest";
import { createSummarizer } from "../src/index.js";
import { sportsShop } from "../src/tools/samples/index.js";
import { scriptedProvider } from "../test/support/cli-process.js";
import {
  finished,
  openPage,
  orders,
  pick,
  press,
  rowsOf,
  sees,
  setAdvanced,
  useBrowser,
} from "../test/support/page.js";

useBrowser();

test("plays the sample, and shows each part of the input with tokens that add up", async () => {
  const { page } = await openPage();
  await press(page, "Play the sample");
  await finished(page);
  await sees(page, "[role=status]", "Summaries: Extractive (no model)");
  const rows = await rowsOf(page, ".received");
  const blocks = rows.filter((row) =>
    /^(System prompt|Summary|Notes, quotes, rows and values|Recent messages)/.test(row),
  );
  const tokens = blocks.map((row) => Number(/([\d,]+) tokens/.exec(row)?.[1].replace(",", "")));
  expect(blocks).toHaveLength(4);
  expect(blocks.join()).toContain("ORD-48213");
  await sees(page, ".meter b", tokens.reduce((a, b) => a + b).toLocaleString("en"));
  expect(rows.at(-1)).toContain(sportsShop("en").at(-1)?.content);
  expect(rows.join()).not.toContain("End of record");

  const covered = Number(/Stands for (\d+) messages/.exec(blocks[1])?.[1]);
  const marked = (await rowsOf(page, ".history")).flatMap((row, at) => (/^\w+#\d+summarized/.test(row) ? [at] : []));
  expect(marked).toEqual(Array.from({ length: covered }, (_, at) => at + 1));
});

test.each([false, "auto"] as const)(
  "shows exactly what the library sends at a turn, with recall %s",
  async (recall) => {
    const messages = [...orders(60), { role: "user", content: "And order ORD-10004?" }, ...orders(10).slice(1)];
    const settings = { maxTokens: 400, maxSummaryTokens: 60, recall };
    const summarizer = createSummarizer({ ...settings, model: "extractive" });
    let prepared;
    for (let at = 1; at <= 61; at += 2)
      prepared = await summarizer.prepare(messages.slice(0, at), { state: prepared?.state });

    const { page } = await openPage({ settings });
    await pick(page, "chat.json", JSON.stringify(messages));
    await finished(page);
    await page.getByRole("slider").fill("31");
    await sees(page, ".history .later", "Answer 1.");
    const parts = await rowsOf(page, ".received");
    expect(parts.some((row) => /^Recalled passages.*#4 .*ORD-10004/s.test(row))).toBe(recall === "auto");
    expect(parts.at(-1)).toMatch(/tokensAnd order ORD-10004\?$/);
    await page.getByRole("radio", { name: "JSON" }).check();
    for (const more of await page.getByRole("button", { name: "Show all" }).all()) await more.click();
    expect((await rowsOf(page, ".received")).map((row) => JSON.parse(row))).toEqual(prepared?.messages);
  },
);

test("goes to the turn that is clicked on the chart, and lists what summaries added, dropped and lost", async () => {
  const { page } = await openPage({ settings: { maxTokens: 300, maxSummaryTokens: 50 } });
  await pick(page, "chat.json", JSON.stringify(orders(201)));
  await finished(page);
  const { left, right } = await page.locator(".chart svg").evaluate((svg) => ({ ...svg.dataset }));
  await page.locator(".chart").click({ position: { x: (Number(left) + Number(right)) / 2, y: 100 } });
  await sees(page, ".stepper", "Turn 51 of 101");
  await sees(page, ".history", "ORD-10100");
  await page.getByRole("radio", { name: "Summaries" }).check();
  await sees(page, ".difference.added", /ORD-10\d+/);
  await sees(page, ".difference.dropped", /ORD-10\d+/);
  await page.getByRole("radio", { name: "Values" }).check();
  await sees(page, ".value", /lost at turn \d+/);
  const value = await page.locator(".value button").first().innerText();
  await press(page, value);
  await sees(page, ".history [aria-current=true]", value);
});

test("calls the server's model only when it is chosen, shows progress and stops", async () => {
  let release = (_: string) => {};
  const provider = await scriptedProvider(() =>
    provider.requests.length === 1
      ? "The customer asked after several orders."
      : new Promise((done) => (release = done)),
  );
  const { page } = await openPage({ model: undefined, upstream: provider.model.replace(/#.*/, "") });
  await pick(page, "chat.json", JSON.stringify(orders(200)));
  await finished(page);
  expect(provider.requests).toEqual([]);

  await page.getByLabel("Upstream model", { exact: true }).fill("scripted");
  await page.getByLabel("Model", { exact: true }).selectOption("server");
  await sees(page, "aside", "billed on a paid one");
  await press(page, "Replay with these settings");
  await sees(page, ".block.summary", "The customer asked after several orders.");
  await sees(page, "[role=status]", "Writing a summary…");
  await expect.poll(() => provider.requests.length, { timeout: 30_000 }).toBe(2);
  expect(Number(await page.getByRole("progressbar").getAttribute("value"))).toBeGreaterThan(10);
  await press(page, "Stop");
  await sees(page, "[role=status]", /Stopped after \d+ of 100 turns. Summaries: scripted/);
  await finished(page);
  release("Too late.");
  await press(page, "Summarizer node");
  await page.waitForLoadState("networkidle");
  expect(provider.requests).toHaveLength(2);
});

test("shows markup in messages, summaries and file names as text", async () => {
  const markup = '<img src="x" onerror="document.title=1"><b id="bold">ORD-77123</b></svg><script>alert(1)</script>';
  const { page } = await openPage();
  await setAdvanced(page, { "Max Tokens": "300", "Max Summary Tokens": "100" });
  await pick(page, "<i id=bold>.json", JSON.stringify(orders(21).map(({ role }) => ({ role, content: markup }))));
  await finished(page);
  await sees(page, "h1", "<i id=bold>.json");
  await sees(page, ".history .message", markup);
  for (const name of ["JSON", "Summaries", "Values", "Input"]) {
    await page.getByRole("radio", { name }).check();
    await sees(page, ".received", "ORD-77123");
    expect(await page.locator("main :is(img, script, #bold)").count()).toBe(0);
  }
});

test.each([1024, 200_000])("keeps the document small at 10,000 messages and a budget of %i", async (maxTokens) => {
  const { page } = await openPage({ settings: { maxTokens } });
  const small = async () => expect(await page.locator("*").count()).toBeLessThan(1500);
  await pick(page, "long.json", JSON.stringify(orders(10_000)));
  await finished(page, 300_000);
  await sees(page, ".history", "ORD-19998");
  await small();
  await page.getByRole("slider").fill("2500");
  await sees(page, ".history", "ORD-14998");
  await page.locator(".history .list").press("Home");
  await sees(page, ".history", "ORD-10000");
  await page.keyboard.press("End");
  await sees(page, ".history", "Answer 9999.");
  for (const name of ["JSON", "Summaries", "Values"]) {
    await page.getByRole("radio", { name }).check();
    await page.locator(".received li").first().waitFor();
    await small();
  }
});
