import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { createSummarizer } from "../../src/index.js";
import { mockUpstream, SUMMARY, testServer } from "../../test/support/mock-upstream.js";
import {
  finished,
  giveAccess,
  inSight,
  openPage,
  orders,
  pick,
  press,
  rowsOf,
  sees,
  setAdvanced,
  useBrowser,
} from "../../test/support/page.js";

useBrowser();

const KEY = "sk-the-key-of-the-shop-app";
const PROMISE = "I will send the Cumbre boots free of charge next Friday.";
const ADDRESS = "My address is 14 Almendro Street, and my door code is 7731.";

function history(name: string) {
  const opening = [
    { role: "user", content: `I am ${name}. ${ADDRESS}` },
    { role: "assistant", content: "Noted." },
    { role: "user", content: "The Cumbre boots of order PED-48213 are too small." },
    { role: "assistant", content: PROMISE },
    { role: "user", content: "Thanks." },
  ];
  const waiting = Array.from({ length: 60 }, (_, at) =>
    at % 2 ? { role: "user", content: "Is there any news?" } : { role: "assistant", content: "There is no news yet." },
  );
  return [...opening, ...waiting].map((message) => ({ ...message, createdAt: "2026-03-02T10:00:00Z" })) as any[];
}

/** A server in front of a mock provider, and an app that uses it through OpenAI's client. */
async function liveApp(server = {}, options = {}) {
  const upstream = await mockUpstream();
  const settings = { maxTokens: 600, maxSummaryTokens: 60, background: false };
  const opened = await openPage({ model: undefined, upstream: upstream.url, settings, ...server }, options);
  const client = new OpenAI({ baseURL: `${opened.url}/v1`, apiKey: KEY });
  const ask = (messages: any[], user?: string) => client.chat.completions.create({ model: "shop-1", messages, user });
  const chats = async (): Promise<any[]> => ((await client.get("/chats")) as any).chats;
  return { ...opened, upstream, ask, chats };
}

const giveKey = (page: Page) => giveAccess(page, "key", KEY);

const fact = (page: Page, text: string) => page.locator(".facts .fact").filter({ hasText: text });

test("lists the proxy's conversations among the threads, newest first, each with its own address", async () => {
  const { page, url, ask, chats, upstream } = await liveApp({ inspect: true }, { refusals: /404/ });
  await ask(history("Ana"), "ana@example.com");
  const headers = { authorization: `Bearer ${KEY}` };
  await fetch(`${url}/v1/threads/ticket-7/messages`, {
    method: "POST",
    headers,
    body: JSON.stringify({ messages: orders(2) }),
  });
  await press(page, "See a live app");
  await sees(page, "aside", "To see an app's, give its key.");
  await giveKey(page);
  await sees(page, "aside .items", "ana@example.com");
  await new Anthropic({ baseURL: url, apiKey: KEY }).messages.create({
    model: "shop-2",
    max_tokens: 50,
    system: "You sell boots.",
    messages: [{ role: "user", content: "<b>Hola</b>" }],
    metadata: { user_id: "luis" },
  });
  await sees(page, "aside .items", "luis");
  expect(await page.locator("aside .items b").allInnerTexts()).toEqual(["luis", "ticket-7", "ana@example.com"]);

  await page.getByRole("link", { name: "luis" }).click();
  await sees(page, ".received", "<b>Hola</b>");
  expect(await rowsOf(page, ".received")).toEqual([
    expect.stringContaining("sent whole"),
    expect.stringContaining("You sell boots."),
    expect.stringContaining("<b>Hola</b>"),
  ]);

  await page.getByRole("searchbox").fill("ana@example.com");
  await page.getByRole("link", { name: "luis" }).waitFor({ state: "detached" });
  await page.getByRole("link", { name: "ana@" }).click();
  await sees(page, "h1", "Customer ana@example.com");
  const [, ana] = await chats();
  expect(page.url()).toBe(`${url}/#chat=${ana.id}`);
  await page.reload();
  await sees(page, ".record .summary", SUMMARY);
  await sees(page, ".received", `the record replaced its first ${ana.summarizedMessages} messages`);
  await page.getByRole("radio", { name: "JSON" }).check();
  await sees(page, ".json", SUMMARY);
  const shown = (await rowsOf(page, ".received")).filter((row) => row.startsWith("{")).map((row) => JSON.parse(row));
  expect(shown).toEqual(upstream.chats()[0].body.messages);
  await page.goBack();
  await sees(page, "h1", "Customer luis");
  await page.goto(`${url}/#chat=none`);
  await sees(page, "[role=alert]", "was deleted, or belongs to another API key");
});

test("corrects the summary, and removes and pins quotes, for the app's next request", async () => {
  const { page, url, ask, chats, upstream } = await liveApp({}, { refusals: /400/ });
  const messages = history("Ana");
  await ask(messages, "ana");
  await giveKey(page);
  await page.goto(`${url}/#chat=${(await chats())[0].id}`);
  await sees(page, ".received", "Start it with --inspect");

  await fact(page, PROMISE).getByRole("button", { name: "Pin" }).click();
  await sees(page, ".pins", /\(Mon 2026-03-02\) .*next Friday/);
  await fact(page, "Almendro").getByRole("button", { name: "Remove" }).click();
  await press(page, "Remove for good");
  await fact(page, "Almendro").waitFor({ state: "detached" });
  await press(page, "Correct");
  await page.getByLabel("Summary", { exact: true }).fill("Far too long. ".repeat(50));
  await press(page, "Save");
  await sees(page, ".record [role=alert]", "Shorten it");
  await page.getByLabel("Summary", { exact: true }).fill("Ana awaits larger boots.");
  await press(page, "Save");
  await sees(page, ".record .summary p", "Ana awaits larger boots.");
  for (const note of ["Never offer vouchers.", "A mistake"]) {
    await page.getByLabel("A note to keep").fill(note);
    await page.locator(".pins .row button").click();
    await sees(page, ".pins .fact", note);
  }
  await press(page, "Unpin");
  await page.getByText("A mistake").waitFor({ state: "detached" });

  await ask([...messages, { role: "assistant", content: "Done." }, { role: "user", content: "When?" }], "ana");
  const sent = String(upstream.chats().at(-1).bytes);
  expect(sent).toMatch(/Ana awaits larger boots\..*pinned: \(Mon 2026-03-02\).*pinned: Never offer vouchers/);
  expect(sent).not.toMatch(/Almendro|A mistake/);
  await sees(page, ".heading", "67 messages");
});

test("says why a message was dropped, and erases a conversation and a customer, on a phone in Spanish", async () => {
  const phone = { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true, locale: "es" };
  const { page, url, store, ask, chats } = await liveApp({}, phone);
  for (const name of ["Ana", "Ana María"]) await ask(history(name), "ana & co/ñ");
  await ask(history("Luis"), "luis");
  for (const [id, user] of Object.entries({ hers: "ana & co/ñ", his: "luis" })) {
    const [headers, body] = [{ authorization: `Bearer ${KEY}` }, JSON.stringify({ messages: orders(2), user })];
    await fetch(`${url}/v1/threads/${id}/messages`, { method: "POST", headers, body });
  }
  await ask([{ role: "user", content: "Quiero cambiar unas botas. ".repeat(400) }]);
  await giveKey(page);
  await press(page, "Ver una app en marcha");
  await page.getByRole("link", { name: /sin identificar.*aviso/ }).tap();
  await sees(page, ".warning", /Un mensaje se acortó.*el agente solo vio una parte/);
  expect(await page.getByRole("button", { name: "Borrar cliente" }).count()).toBe(0);
  await press(page, "Borrar");
  await page.getByRole("dialog").getByRole("button", { name: "Borrar" }).tap();
  await sees(page, "[role=status]", "Se ha borrado 1 conversación.");

  await press(page, "Ajustes y conversaciones");
  await page.getByRole("link", { name: "ana &" }).first().tap();
  await sees(page, ".record", PROMISE);
  const widths = await page.evaluate(() =>
    [...document.querySelectorAll("html, .top, main, .record")].map((one) => one.scrollWidth - one.clientWidth),
  );
  expect(widths).toEqual([0, 0, 0, 0]);
  await press(page, "Borrar cliente");
  await sees(page, "dialog", "También se eliminan los hilos a nombre de este cliente");
  await page.getByRole("dialog").getByRole("button", { name: "Borrar cliente" }).tap();
  await sees(page, "[role=status]", "Se han borrado 3 conversaciones.");
  expect(await store.list({ limit: 10 })).toMatchObject([{ id: expect.stringMatching(/\/his$/) }]);
  expect(await chats()).toMatchObject([{ user: "luis" }]);
});

test("does not show a refused request as sent, nor the form's settings as the app's", async () => {
  const { page, ask } = await liveApp({ inspect: true });
  const system = { role: "system", content: "Be kind. ".repeat(400) };
  await expect(ask([system, ...history("Ana")], "ana")).rejects.toThrow("maxTokens");
  await giveKey(page);
  await press(page, "See a live app");
  await page.getByRole("link", { name: /ana.*not sent/ }).click();
  await sees(page, ".received", "or it was refused");
  expect(await rowsOf(page, ".received")).toHaveLength(1);
  await page.getByRole("searchbox").fill("an");
  await sees(page, "aside", "Write a customer's id whole");
  await page.getByRole("radio", { name: "Settings" }).check();
  await sees(page, "aside", "The app runs with the server's own.");
});

test("corrects the record of a thread", async () => {
  const { page, url, store } = await openPage();
  const thread = createSummarizer({ model: () => SUMMARY, maxTokens: 600, maxSummaryTokens: 60 }).thread("t", {
    store,
  });
  await thread.appendAll(history("Ana"));
  expect((await thread.prepare()).report.record).toContain("Almendro");
  await page.goto(`${url}/#thread=t`);
  await press(page, "Record");
  await fact(page, "Almendro").getByRole("button", { name: "Remove" }).click();
  await press(page, "Remove for good");
  await fact(page, "Almendro").waitFor({ state: "detached" });
  await press(page, "Close");
  expect(await page.innerText(".received")).not.toContain("Almendro");
  expect((await thread.prepare()).report.record).not.toContain("Almendro");
});

test("says why a replay lost a value", async () => {
  const { page } = await openPage();
  await setAdvanced(page, { "Max Tokens": "400", "Max Summary Tokens": "40" });
  await pick(page, "orders.json", JSON.stringify(orders(200)));
  await finished(page);
  await page.getByRole("radio", { name: "Values" }).check();
  await sees(page, ".value .why", "the record had no room for every value");
  await page.getByLabel("Keep notes, quotes, rows and values").uncheck();
  await press(page, "Replay with these settings");
  await sees(page, "[role=status]", "Extractive");
  await page.getByRole("radio", { name: "Values" }).check();
  await sees(page, ".value .why", "keeping values is turned off");
});

test.each([
  ["failed", "the app got error 429", (response) => response.writeHead(429).end("{}")],
  ["failed", "the app got error 502", (response) => response.destroy()],
  ["unfinished", "did not finish", (response) => response.write("{", () => setTimeout(() => response.destroy(), 100))],
])("marks a request as %s, saying %s, until the next one is answered", async (badge, words, script) => {
  const scripts = [script];
  const upstream = await mockUpstream((_, response) => scripts.shift()?.(response));
  const { page, url } = await openPage({ model: undefined, upstream: upstream.url });
  const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: KEY, maxRetries: 0 });
  const ask = () => client.chat.completions.create({ model: "shop-1", messages: orders(1) as any[], user: "ana" });
  await expect(ask()).rejects.toThrow();
  await giveKey(page);
  await press(page, "See a live app");
  await page.getByRole("link", { name: new RegExp(`ana.*${badge}`) }).click();
  await sees(page, ".received .notice", words);
  await ask();
  await page.locator(".received .notice").waitFor({ state: "detached" });
  await page.locator("aside .dropped").waitFor({ state: "detached" });
});

test("measures a request against its own budget, not the one that the page loaded with", async () => {
  const { page, url, store, upstream } = await liveApp();
  await giveKey(page);
  const other = await testServer({ store, upstream: upstream.url, settings: { maxTokens: 4000 } });
  const body = { model: "shop-1", messages: history("Ana"), user: "ana" };
  const answer = await other.send("/v1/chat/completions", body, { authorization: `Bearer ${KEY}` });
  await page.goto(`${url}/#chat=${answer.headers.get("x-summarizer-chat")}`);
  await sees(page, ".meter", "of 4,000 tokens");
});

test("says in Spanish, and in sight on a phone, why a correction is refused", async () => {
  const phone = { viewport: { width: 320, height: 500 }, isMobile: true, hasTouch: true, locale: "es" };
  const { page, url, ask, chats } = await liveApp({}, { ...phone, refusals: /400/ });
  await ask(history("Ana"), "ana");
  await giveKey(page);
  await page.goto(`${url}/#chat=${(await chats())[0].id}`);
  async function pin(text: string, refusal: RegExp) {
    await page.locator(".pins textarea").fill(text);
    await page.locator(".pins .row button").evaluate((button) => button.scrollIntoView({ block: "start" }));
    await page.locator(".pins .row button").click();
    await sees(page, ".record [role=alert]", refusal);
    await inSight(page, ".record [role=alert]");
  }
  await pin("1 2 3 4 ".repeat(60), /^Lo fijado ocuparía \d+ tokens y hay sitio para \d+\./);
  await pin("Muy largo. ".repeat(1000), /^Un texto fijado puede tener \d\d+ caracteres/);
  await press(page, "Corregir");
  await page.locator(".summary textarea").fill("Muy largo. ".repeat(50));
  await press(page, "Guardar");
  await sees(page, ".record [role=alert]", /^El resumen ocupa \d+ tokens y el servidor admite 60\./);
  await inSight(page, ".record [role=alert]");

  await ask(orders(1));
  await page.goto(`${url}/#chat=${(await chats())[0].id}`);
  await sees(page, "h1", "sin identificar");
  await pin("Sin vales.", /aún no tiene cliente ni resumen/);
});
