// What the summarizer adds to an input: the date of a new day, and a mark for a reply that was summarized.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { CLOSING } from "../src/core/state/record.js";
import { createSummarizer } from "../src/index.js";
import { turnPoints } from "../src/tools/replay/replay.js";
import { mockUpstream, sendEvents } from "../test/support/mock-upstream.js";
import { claim, form, NOTES } from "../test/support/notes.js";
import { finished, openPage, pick, press, rowsOf, sees, useBrowser } from "../test/support/page.js";

useBrowser();

const settings = { preset: "agent", summaryRole: "system", maxTokens: 1500, background: false } as const;
const QUESTION = "And the boots?";
const on = (day: string, messages: object[]) => messages.map((one) => ({ ...one, createdAt: `${day}T10:00:00Z` }));
const call = { id: "a", type: "function", function: { name: "read", arguments: '{"path":"RULES.md"}' } };
/** The reading of the rules is repeated after the cut, and with the record in the system prompt a user's message follows it. */
const FIRST_DAY = on("2020-03-11", [
  { role: "user", content: "Change my boots." },
  { role: "assistant", content: null, tool_calls: [call] },
  { role: "tool", tool_call_id: "a", content: "Never offer a voucher. ".repeat(12) },
  ...Array.from({ length: 61 }, (_, at) =>
    at % 2
      ? { role: "user", content: "Are you sure?" }
      : { role: "assistant", content: "They arrive tomorrow. ".repeat(10) },
  ),
]);

/** Checks that Input has these messages' texts, unmarked and with no warning. Returns what JSON shows. */
async function expectShown(page: Page, sent: any[], date: RegExp): Promise<any[]> {
  const mark = sent.findIndex(({ content }) => content === "…");
  expect([sent[mark - 1]?.role, sent.at(-1).content]).toEqual(["tool", expect.stringMatching(date)]);
  const rows = (await rowsOf(page, ".received")).slice(mark - sent.length);
  expect(rows.map((row) => row.replace(/#?\d+ tokens/, ": "))).toEqual(
    sent.slice(mark).map(({ role, content }) => `${role === "user" ? "User" : "Agent"}: ${content}`),
  );
  expect(await page.locator(".received :is(.warning, .message .badge)").allTextContents()).toEqual([]);
  await page.getByRole("radio", { name: "JSON" }).check();
  await sees(page, ".json", "role");
  const history = await rowsOf(page, ".history");
  expect(history).toContainEqual(expect.stringMatching(/^User#64\d+ tokensAnd the boots\?$/));
  return (await rowsOf(page, ".received")).map((row) => JSON.parse(row));
}

test("a replay shows both as they were sent", async () => {
  const { page } = await openPage({ settings });
  const messages = [...FIRST_DAY, ...on("2020-04-01", [{ role: "user", content: QUESTION }])];
  await pick(page, "boots.json", JSON.stringify(messages));
  await finished(page);
  const summarizer = createSummarizer({ ...settings, model: "extractive" });
  let sent = await summarizer.prepare(messages.slice(0, 1) as any[]);
  for (const at of turnPoints(messages))
    sent = await summarizer.prepare(messages.slice(0, at) as any[], { state: sent.state });
  const json = await expectShown(page, sent.messages, /^\[Wed 2020-04-01, 21 days later\]\s+And the boots\?$/);
  expect(json).toEqual(sent.messages);
});

test("a chat shows both as they were sent", async () => {
  const reply = { choices: [{ index: 0, delta: { content: "On Monday." }, finish_reason: "stop" }] };
  const upstream = await mockUpstream(({ summary }, response) => (summary ? undefined : sendEvents(response, [reply])));
  const { page, url, store } = await openPage({ model: undefined, upstream: upstream.url, settings });
  const [asked, , , ...rest] = FIRST_DAY;
  const tool = { toolCallId: "a", toolName: "read" };
  const output = { type: "text", value: "Never offer a voucher. ".repeat(12) };
  const reading = on("2020-03-11", [
    { role: "assistant", content: [{ type: "tool-call", ...tool, input: { path: "RULES.md" } }] },
    { role: "tool", content: [{ type: "tool-result", ...tool, output }] },
  ]);
  await createSummarizer({ model: "extractive" })
    .thread("t", { store })
    .appendAll([asked, ...reading, ...rest] as any[]);
  await page.locator("#upstreamModel").fill("scripted");
  await page.goto(`${url}/#thread=t`);
  await sees(page, ".history .assistant", "They arrive tomorrow.");
  await page.locator(".composer textarea").fill(QUESTION);
  await page.keyboard.press("Enter");
  await sees(page, ".history .assistant", "On Monday.");
  const sent = upstream.chats()[0]?.body.messages;
  const json = await expectShown(page, sent, /^\[\w{3} [\d-]{10}, \d+ days later\]\s+And the boots\?$/);
  // JSON has the AI SDK's messages, which its provider then writes in the upstream's format.
  const said = ({ role, content }: any) => [role, typeof content === "string" ? content : content?.[0].output?.value];
  expect(json.map(said)).toEqual(sent.map(said));
});

test("a chat shows earlier notes apart from the dated message that they were sent with", async () => {
  const reply = { choices: [{ index: 0, delta: { content: "On Monday." }, finish_reason: "stop" }] };
  const answer = JSON.stringify({ choices: [{ message: { content: form(NOTES) }, finish_reason: "stop" }] });
  const upstream = await mockUpstream(({ summary }, response) =>
    summary ? response.end(answer) : sendEvents(response, [reply]),
  );
  const { page, url } = await openPage({ model: undefined, upstream: upstream.url, settings: { rememberUsers: true } });
  const tickets = { first: on("2020-03-11", claim), t: on("2020-04-01", [{ role: "user", content: QUESTION }]) };
  for (const [id, messages] of Object.entries(tickets))
    await fetch(`${url}/v1/threads/${id}/messages`, {
      method: "POST",
      body: JSON.stringify({ messages, user: "nuria" }),
    });
  await page.locator("#upstreamModel").fill("scripted");
  await page.goto(`${url}/#thread=t`);
  await press(page, "Try again");
  await sees(page, ".history .assistant", "On Monday.");
  const [notes, ...others] = await page.locator(".received :is(.earlier, .message) p").allTextContents();
  expect(notes).toContain("PED-48213");
  expect(others).toEqual([`[Wed 2020-04-01, 21 days later]\n\n${QUESTION}`]);
  const sent = upstream.chats()[0]?.body.messages.map(({ content }: any) => content);
  expect(sent.join("\n\n")).toContain(`${notes}${CLOSING}\n\n${others[0]}`);
  expect(await page.locator(".received :is(.warning, .message .badge)").count()).toBe(0);
});
