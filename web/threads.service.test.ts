import { text } from "node:stream/consumers";
import { MockLanguageModelV3 } from "ai/test";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { createSummarizer, memoryStore } from "../src/index.js";
import { sportsShop } from "../src/tools/samples/index.js";
import { scriptedProvider } from "../test/support/cli-process.js";
import { finished, openPage, orders, press, rowsOf, sees, useBrowser } from "../test/support/page.js";

useBrowser();

async function say(page: Page, message: string) {
  await page.getByLabel("Message to the agent").fill(message);
  await page.keyboard.press("Enter");
}

async function chatThrough(reply: Parameters<typeof scriptedProvider>[0], settings = {}) {
  const provider = await scriptedProvider(reply);
  const opened = await openPage({ model: undefined, upstream: provider.model.replace(/#.*/, ""), settings });
  await opened.page.getByLabel("Upstream model").fill("scripted");
  await press(opened.page, "New chat");
  return { ...opened, requests: provider.requests };
}

test("streams a reply as it is written, and stores the chat as a thread", async () => {
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  const { page, store } = await openPage({ model: new MockLanguageModelV3({ doStream: { stream: readable } }) });
  await press(page, "New chat");
  await say(page, "Where is my order?");
  void writer.write({ type: "text-start", id: "0" });
  void writer.write({ type: "text-delta", id: "0", delta: "It left " });
  await sees(page, ".history .assistant", "It left");
  await sees(page, ".received", "Where is my order?");
  void writer.write({ type: "text-delta", id: "0", delta: "yesterday." });
  void writer.write({ type: "text-end", id: "0" });
  void writer.write({
    type: "finish",
    finishReason: { unified: "stop" },
    usage: { inputTokens: {}, outputTokens: {} },
  });
  void writer.close();
  await finished(page);
  expect(await rowsOf(page, ".history")).toEqual([
    expect.stringMatching(/^User#0.*Where is my order\?$/),
    expect.stringMatching(/^Agent#1.*It left yesterday\.$/),
  ]);
  expect(await store.list()).toMatchObject([{ id: await page.locator("h1").innerText(), length: 2 }]);
});

test.each(["llm_input_messages", "messages"])("shows what the provider received in a chat, with %s", async (key) => {
  const settings = { maxTokens: 200, maxSummaryTokens: 40, outputMessagesKey: key };
  const { page, requests } = await chatThrough(() => "It is on its way, and will be with you on Monday.", settings);
  for (let turn = 1; turn <= 7; turn++) {
    await say(page, `Where is order ORD-4821${turn}? I paid for it last week, and I have heard nothing since then.`);
    await sees(page, ".stepper", `of ${turn}`);
    await finished(page);
  }
  await sees(page, ".block.summary", "Stands for");
  expect((await rowsOf(page, ".history"))[0]).toContain(key === "messages" ? "replaced by the summary" : "summarized");
  await page.getByRole("radio", { name: "JSON" }).check();
  await page.getByRole("slider").fill("6");
  const shown = (await rowsOf(page, ".received")).map((row) => JSON.parse(row));
  const plain = shown.map(({ role, content }) => ({ role, content: content[0].text ?? content }));
  expect(plain).toEqual(requests.filter(({ stream }) => stream)[5].messages);
});

test("starts a chat on the server's model, whose summary is stored, and its replay on extractive", async () => {
  const reply = ({ stream }) => (stream ? "It is on its way." : "The customer awaits a parcel.");
  const { page, store, requests } = await chatThrough(reply, { maxTokens: 200, maxSummaryTokens: 40 });
  for (let turn = 1; turn <= 3; turn++) {
    await say(page, "I paid for it last week, and I have heard nothing since then. ".repeat(5));
    await sees(page, ".stepper", `of ${turn}`);
    await finished(page);
  }
  expect((await store.list())[0]?.state).toContain("The customer awaits a parcel.");

  const before = requests.length;
  await press(page, "Replay");
  await sees(page, "[role=status]", "Extractive");
  expect(requests).toHaveLength(before);
});

test("names the author of each summary when the model is changed in a chat", async () => {
  const reply = ({ stream }) => (stream ? "It is on its way." : "The customer awaits a parcel.");
  const { page } = await chatThrough(reply, { maxTokens: 200, maxSummaryTokens: 40 });
  let turn = 0;
  async function talk(times: number) {
    for (const end = turn + times; turn < end; ) {
      await say(page, "I paid for it last week, and I have heard nothing since then. ".repeat(5));
      await sees(page, ".stepper", `of ${++turn}`);
      await finished(page);
    }
    return page.innerText(".heading [role=status]");
  }
  await page.getByLabel("Model", { exact: true }).selectOption("extractive");
  expect(await talk(3)).toBe("Summaries: Extractive (no model)");
  await page.getByLabel("Model", { exact: true }).selectOption("server");
  expect(await talk(3)).toBe("Summaries: Extractive (no model) · Summaries: scripted");
});

test("says why the model failed, and goes on afterwards", async () => {
  const { page, requests } = await chatThrough(() => (requests.length === 1 ? 401 : "Here I am."));
  await say(page, "Hello");
  await sees(page, "[role=alert]", "The model did not reply: Refused");
  await say(page, "Anyone?");
  await sees(page, ".history .assistant", "Here I am.");
  await finished(page);
  expect(await rowsOf(page, ".history")).toHaveLength(3);
});

test("gives a message back when it could not be sent", async () => {
  const { page, store } = await openPage(
    { upstream: (await scriptedProvider(() => "")).model.replace(/#.*/, "") },
    { refusals: /400/ },
  );
  await press(page, "New chat");
  await say(page, "Do not lose this");
  await sees(page, "#upstreamModel-note", "one of the upstream's models");
  await expect.poll(() => page.getByLabel("Message to the agent").inputValue()).toBe("Do not lose this");
  expect(await store.list()).toEqual([]);
});

test("finds, opens, searches, exports, replays and deletes a stored thread", async () => {
  const store = memoryStore();
  const summarizer = createSummarizer({ model: "extractive" });
  for (let at = 100; at < 160; at++) await summarizer.thread(`a-${at}`, { store }).append(...orders(2));
  const id = "ticket/48 ñ?<b>";
  const thread = summarizer.thread(id, { store });
  await thread.appendAll(orders(300));
  const { report } = await thread.prepare();

  const { page } = await openPage({ store });
  await page.getByRole("radio", { name: "Conversations" }).check();
  await press(page, "Show more");
  await sees(page, "aside .items", "a-100");
  await page.getByRole("searchbox").fill(id);
  await page.getByText("a-100").waitFor({ state: "detached" });
  await page.getByRole("link", { name: id }).click();
  await sees(page, ".block.summary", `Stands for ${report.summarizedMessages} messages`);
  await sees(page, ".history", "Answer 299.");

  await press(page, "Search");
  await page.keyboard.type("ORD-10042");
  await sees(page, "dialog", "1 message");
  expect(await page.locator(".results mark").allInnerTexts()).toEqual(["ORD-10042"]);
  await press(page, "#42 ");
  await sees(page, ".history .summarized[aria-current=true]", "ORD-10042");

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export")]);
  expect(JSON.parse(await text(await download.createReadStream()))).toMatchObject({ id, messages: orders(300) });

  const before = await store.load(id);
  await press(page, "Replay");
  await sees(page, ".stepper", "Turn 150 of 150");
  await press(page, "Delete");
  await press(page, "Cancel");
  expect(await store.load(id)).toEqual(before);
  await press(page, "Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await sees(page, "aside", "Nothing matches.");
  expect(await store.load(id)).toBeUndefined();
});

test("does not offer to write to a thread that the agent cannot read", async () => {
  const { page, store, url } = await openPage({ model: new MockLanguageModelV3() });
  await createSummarizer({ model: "extractive" }).thread("shop", { store }).appendAll(sportsShop("en"));
  await page.getByRole("radio", { name: "Conversations" }).check();
  await page.getByRole("link", { name: "shop" }).click();
  await sees(page, ".composer", "cannot continue");

  const before = await store.load("shop");
  const { settings } = await (await fetch(`${url}/page/info`)).json();
  const body = JSON.stringify({ settings, thread: "shop", text: "Hello", turn: 1, from: 0 });
  expect(await (await fetch(`${url}/page/chat`, { method: "POST", body })).text()).toContain("Nothing was stored");
  expect(await store.load("shop")).toEqual(before);
});

test("asks for the access token, keeps it for the tab, and shows a key only its own threads", async () => {
  const accessToken = "a-long-access-token-for-tests";
  const { page, url } = await openPage({ accessToken }, { refusals: /401/ });
  for (const [id, key] of [
    ["open", accessToken],
    ["mine", `${accessToken}:my-key`],
  ]) {
    const body = JSON.stringify({ messages: orders(2) });
    await fetch(`${url}/v1/threads/${id}/messages`, {
      method: "POST",
      headers: { authorization: `Bearer ${key}` },
      body,
    });
  }
  for (const path of ["info", "threads?prefix=&limit=5", "thread?id=open"]) {
    expect((await fetch(`${url}/page/${path}`)).status).toBe(401);
  }
  await page.getByLabel("Access token").fill("wrong");
  await page.keyboard.press("Enter");
  await sees(page, "dialog", "did not accept");
  await page.getByLabel("Access token").fill(accessToken);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Play the sample" }).waitFor();

  await page.reload();
  await page.getByRole("radio", { name: "Conversations" }).check();
  await sees(page, "aside .items", "2 messages");
  expect(await page.locator("aside .items b").allInnerTexts()).toEqual(["open"]);
  await page.getByRole("searchbox").fill("k");
  await sees(page, "aside", "Nothing matches.");
  await page.getByRole("searchbox").fill("");
  await press(page, "Access");
  await page.getByLabel("API key").fill("my-key");
  await page.keyboard.press("Enter");
  await sees(page, "aside .items", "mine");
  expect(await page.locator("aside .items b").allInnerTexts()).toEqual(["mine"]);
  expect(await page.evaluate(() => JSON.stringify([localStorage, document.cookie, location.href]))).not.toContain(
    "my-key",
  );
});
