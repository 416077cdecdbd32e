import OpenAI from "openai";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { createSummarizer } from "../src/index.js";
import { mockUpstream } from "../test/support/mock-upstream.js";
import {
  finished,
  openPage,
  pick,
  press,
  rowsOf,
  sees,
  setAdvanced,
  summarizerOf,
  useBrowser,
} from "../test/support/page.js";

useBrowser();

const SYSTEM = { role: "system", content: "You port code." };
const TASK = "Port the parser, and keep the old flags.";

const filler = (times: number) => "The parser reads one flag at a time. ".repeat(times);

/** Each step reads a long file, and then a short one. The id is past the start, which a cleared line quotes. */
function run(steps: number) {
  const read = (id: string, content: string) => [
    {
      role: "assistant",
      tool_calls: [{ id, type: "function", function: { name: "read", arguments: `{"path":"src/${id}.ts"}` } }],
    },
    { role: "tool", tool_call_id: id, content },
  ];
  const work = (step: number) => [
    ...read(`long-${step}`, `${filler(3)}It fixes BUG-${7000 + step}. ${filler(37)}`),
    ...read(`short-${step}`, "Empty."),
  ];
  return [{ role: "user", content: TASK }, ...Array.from({ length: steps }, (_, step) => work(step)).flat()];
}

async function copiedSettings(page: Page) {
  return (await summarizerOf(await page.innerText(".code pre"))).settings;
}

test("replays under the agent preset, and marks exactly the messages that were cleared", async () => {
  const { page } = await openPage();
  await page.getByLabel("Preset").selectOption("agent");
  await setAdvanced(page, { "Max Tokens": "4800" });
  await sees(page, ".code pre", "4800");
  expect(await copiedSettings(page)).toEqual(
    createSummarizer({ model: "extractive", preset: "agent", maxTokens: 4800 }).settings,
  );
  await pick(page, "run.json", JSON.stringify([SYSTEM, ...run(14)]));
  await finished(page);

  const input = await rowsOf(page, ".received");
  const sent = input.filter((row) => row.includes("[Cleared to save room"));
  expect(sent.length).toBeGreaterThan(2);
  // The first reading of a run may be its rules, so it stays.
  expect(sent.join()).not.toContain("long-0");
  expect(input.filter((row) => row.startsWith("Toolcleared"))).toEqual(sent);
  expect(input.join()).toContain(`cleared in ${sent.length} messages`);
  const marked = (await rowsOf(page, ".history")).filter((row) => /^\w+#\d+cleared/.test(row));
  expect(marked.map((row) => /BUG-70(\d+)/.exec(row)?.[1]).map(Number)).toEqual(
    sent.map((row) => Number(/long-(\d+)/.exec(row)?.[1])),
  );
  await page.getByRole("radio", { name: "Values" }).check();
  await sees(page, ".value", /BUG-7001.*cleared to one line.*recall tool/);
});

test("starts from a server's preset, and can leave it", async () => {
  const { page } = await openPage({ settings: { preset: "agent", maxTokens: 2400 } });
  await sees(page, ".code pre", 'preset: "agent"');
  expect(await copiedSettings(page)).toMatchObject({ maxTokens: 2400, maxSummaryTokens: 256, recall: "tool" });
  await page.getByLabel("Preset").selectOption("none");
  await pick(page, "run.json", JSON.stringify(run(8)));
  await finished(page);
  expect(await copiedSettings(page)).toEqual(createSummarizer({ model: "extractive", maxTokens: 2400 }).settings);
  await sees(page, ".received .summary", "Stands for");
  expect((await rowsOf(page, ".received")).join()).not.toMatch(/cleared/i);
});

test("shows what a live agent's request had cleared, and its whole record", async () => {
  const upstream = await mockUpstream();
  const settings = { preset: "agent", maxTokens: 3000, background: false } as const;
  const { page, url } = await openPage({ model: undefined, upstream: upstream.url, inspect: true, settings });
  const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: "key" });
  const ask = (messages: any[]) => client.chat.completions.create({ model: "m", messages, user: "ana" });
  await ask(run(9));
  await page.locator(".access").click();
  await page.locator("[name=key]").fill("key");
  await page.keyboard.press("Enter");
  await press(page, "See a live app");
  await page.getByRole("link", { name: "ana" }).click();
  await sees(page, ".received .message.cleared", "src/long-1.ts");
  const count = String(upstream.chats()[0]?.bytes).match(/Cleared to save room/g)?.length;
  await sees(page, ".received", `cleared to one line in ${count} messages`);

  await ask([...run(60), { role: "assistant", content: "Done." }, { role: "user", content: "Now the tests." }]);
  await sees(page, ".record", TASK);
  const shown = await page.locator(".record .facts .fact p").allTextContents();
  const { chats }: any = await client.get("/chats");
  expect(shown).toEqual(((await client.get(`/chats/${chats[0].id}`)) as any).facts);
  expect(shown.join()).toContain("read: src/");
});
