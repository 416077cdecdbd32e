import { expect, test } from "vitest";
import { resolveModel } from "../../src/cli/common/models.js";
import { compare } from "../../src/tools/replay/compare.js";
import { dollars, percent, times } from "../../src/tools/replay/format.js";
import { findPrice } from "../../src/tools/replay/prices.js";
import { scriptedProvider } from "../../test/support/cli-process.js";
import { mockUpstream } from "../../test/support/mock-upstream.js";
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

test("says that a model is paused, not that it failed, in a replay that did not call it", async () => {
  const upstream = await mockUpstream((_, response) => response.writeHead(429, { "retry-after": "600" }).end("{}"));
  const { page } = await openPage({ model: undefined, upstream: upstream.url });
  await page.getByLabel("Upstream model", { exact: true }).fill("scripted");
  await page.getByLabel("Model", { exact: true }).selectOption("server");
  await pick(page, "chat.json", JSON.stringify(orders(100)));
  await sees(page, "[role=status]", "scripted failed.");
  const calls = upstream.received.length;
  await press(page, "Replay");
  await sees(page, "[role=status]", "scripted was not called: it is paused");
  expect(upstream.received).toHaveLength(calls);
  await press(page, "Prices and budgets");
  await sees(page, ".verdicts", "At 1,024: scripted was not called");
});

test("prices a known summary model at its own rates, and the cache by the agent's own rules", async () => {
  const provider = await scriptedProvider(() => "The customer awaits parcels.");
  const env = { OPENAI_API_KEY: "k3y", OPENAI_BASE_URL: provider.model.replace(/#.*/, "") };
  const { model } = await resolveModel("openai:gpt-4.1-mini", { env, log() {} });
  const prices = { agent: await findPrice("claude-opus-4-5"), summary: await findPrice("gpt-4.1-mini") };
  const [{ cost }] = (await compare([{ messages }], { options: { model }, prices })).budgets;
  const { page } = await openPage({ model });
  await page.getByLabel("Model", { exact: true }).selectOption("server");
  await pick(page, "chat.json", JSON.stringify(messages));
  await press(page, "Prices and budgets");
  await page.getByLabel("The agent's model").fill("claude-opus-4-5");
  await sees(page, "dialog", "holds nothing under 4,096 tokens");
  await sees(page, ".price-fields .field:last-child", "openai:gpt-4.1-mini: $0.40");
  expect((await cellsOf(page, "warm cache"))[0]).toBe(`${times(cost.ratio.warm)}\n${dollars(cost.summarized.warm)}`);
});

test("uses the very column that was compared, with no new calls, though the form has changed", async () => {
  const provider = await scriptedProvider(() => "The customer awaits parcels.");
  const { page } = await openPage({ model: undefined, upstream: provider.model.replace(/#.*/, "") });
  await page.getByLabel("Upstream model", { exact: true }).fill("scripted");
  await page.getByLabel("Model", { exact: true }).selectOption("server");
  await pick(page, "chat.json", JSON.stringify(messages));
  await finished(page);
  await page.getByLabel("Upstream model", { exact: true }).fill("another");
  await page.getByLabel("Default Final Prompt").fill("So far: {summary}");
  await press(page, "Prices and budgets");
  await sees(page, "dialog", "without the changes that you have made since");
  await addBudget(page, "2000");
  await page.getByRole("button", { name: "Use 2,000" }).waitFor();
  const [before, calls] = [await cellsOf(page, "warm cache"), provider.requests.length];
  await press(page, "Use 2,000");
  await sees(page, ".meter", "of 2,000 tokens");
  await sees(page, ".cost > span", before[1].trim());
  await sees(page, "[role=status]", "The settings have changed");

  await page.getByLabel("Upstream model", { exact: true }).fill("scripted");
  await press(page, "Prices and budgets");
  expect(await cellsOf(page, "warm cache")).toEqual(before);
  await press(page, "Use 1,024");
  await sees(page, ".meter", "of 1,024 tokens");
  expect(await page.innerText(".code pre")).not.toContain("maxTokens");
  expect(provider.requests.map(({ model }) => model)).toEqual(Array(calls).fill("scripted"));
});
