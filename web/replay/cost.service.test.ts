import { expect, test } from "vitest";
import { compare } from "../../src/replay/compare.js";
import { dollars, percent, times } from "../../src/replay/format.js";
import { findPrice } from "../../src/replay/prices.js";
import { scriptedProvider } from "../../test/support/cli-process.js";
import { finished, openPage, orders, pick, press, sees, useBrowser } from "../../test/support/page.js";

useBrowser();

const messages = orders(160).map((message, at) => ({ ...message, createdAt: Date.UTC(2026, 2, 2, 0, at * at) }));
const cellsOf = (page, label) =>
  page.locator(".budget-table tr", { hasText: label }).first().locator("td").allInnerTexts();

async function addBudget(page, budget) {
  await page.getByLabel("Another budget").fill(budget);
  await page.keyboard.press("Enter");
}

test("compares budgets side by side with the command line's figures, in dollars, and uses one", async () => {
  const model = await findPrice("claude-sonnet-4-5");
  const options = { model: "extractive" as const };
  const { budgets } = await compare([{ messages }], {
    options,
    budgets: [1024, 2500],
    prices: { agent: model, summary: model },
  });
  const { page } = await openPage({}, { refusals: /400/ });
  await pick(page, "chat.json", JSON.stringify(messages));
  await sees(page, ".figures dd", percent(budgets[0].tokensSaved, budgets[0].tokensWithout));
  await sees(page, ".cost", "It does not pay with a warm cache.");

  await press(page, "Prices and budgets");
  await addBudget(page, "2,5");
  await sees(page, "dialog .error", "Write a whole number");
  await addBudget(page, "2.500");
  await sees(page, ".verdicts", "With no cache, 1,024 is cheapest");
  await page.getByLabel("The agent's model").fill("claude-sonet");
  await sees(page, "dialog .error", "The price list does not have it");
  await page.getByLabel("The agent's model").fill("claude-sonnet-4-5");
  await sees(page, ".money", "$");
  for (const [cache, label] of [
    ["warm", "warm cache"],
    ["cold", "no cache"],
    ["timed", "by its times"],
  ]) {
    const cells = budgets.map(({ cost }) => `${times(cost.ratio[cache])}\n${dollars(cost.summarized[cache])}`);
    expect(await cellsOf(page, label)).toEqual([...cells, `1.00×\n${dollars(budgets[0].cost.whole[cache])}`]);
  }
  await addBudget(page, "400");
  await sees(page, ".budget-table td", /^ORD-\d+ .* and \d+ more$/);

  await addBudget(page, "100");
  await sees(page, ".budget-table .dearer", /must be below|Too small/);
  await press(page, "Remove 100");
  await press(page, "Use 2,500");
  await sees(page, ".cost > span", times(budgets[1].cost.ratio.warm));
  await sees(page, ".figures dd", percent(budgets[1].tokensSaved, budgets[1].tokensWithout));
});

test("keeps three budgets, the whole history and Close in sight on a phone", async () => {
  const { page } = await openPage({}, { viewport: { width: 390, height: 700 }, isMobile: true, hasTouch: true });
  await pick(page, "chat.json", JSON.stringify(messages));
  await press(page, "Prices and budgets");
  for (const budget of ["2000", "3000"]) {
    await addBudget(page, budget);
    await page.getByRole("button", { name: `Use ${budget[0]},000` }).waitFor();
  }
  expect(await page.locator(".budget-table").evaluate((table) => table.scrollWidth - table.clientWidth)).toBe(0);
  const close = await page.getByRole("button", { name: "Close" }).boundingBox();
  expect(close.y + close.height).toBeLessThan(700);
});

test("shows how many messages a budget cleared", async () => {
  const step = (id: string) => [
    { role: "assistant", tool_calls: [{ id, type: "function", function: { name: "read", arguments: "{}" } }] },
    { role: "tool", tool_call_id: id, content: "The parser reads one flag at a time. ".repeat(60) },
  ];
  const run = [{ role: "user", content: "Port the parser." }, ...[..."abcdefghij"].flatMap(step)];
  const { budgets } = await compare([{ messages: run }], {
    options: { model: "extractive", preset: "agent" },
    budgets: [4000],
  });
  const { page } = await openPage({ settings: { preset: "agent", maxTokens: 4000 } });
  await pick(page, "run.json", JSON.stringify(run));
  await press(page, "Prices and budgets");
  await sees(page, ".budget-table th", "Messages cleared");
  expect(await cellsOf(page, "Messages cleared")).toEqual([String(budgets[0].messagesCleared), "0"]);
});

test("shows in how many turns a budget cut a message short", async () => {
  const chat = [
    { role: "user", content: "The parser reads one flag at a time. ".repeat(300) },
    { role: "assistant", content: "Noted." },
  ];
  const { page } = await openPage({ settings: { maxTokens: 1024 } });
  await pick(page, "chat.json", JSON.stringify(chat));
  await press(page, "Prices and budgets");
  await addBudget(page, "8000");
  await page.getByRole("button", { name: "Use 8,000" }).waitFor();
  expect(await cellsOf(page, "cut short")).toEqual(["1", "0", "0"]);
});

test("does not name a model that failed as the author of the summaries", async () => {
  const provider = await scriptedProvider(() => 401);
  const { page } = await openPage({ model: undefined, upstream: provider.model.replace(/#.*/, "") });
  await pick(page, "chat.json", JSON.stringify(orders(100)));
  await finished(page);
  await page.getByLabel("Upstream model", { exact: true }).fill("scripted");
  await page.getByLabel("Model", { exact: true }).selectOption("server");
  await press(page, "Replay with these settings");
  await sees(page, "[role=status]", "scripted failed. Picked sentences stand in for its summaries.");
  expect(await page.locator("main").innerText()).not.toContain("Summaries: scripted");
});
