import OpenAI from "openai";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { createSummarizer } from "../../src/index.js";
import { mockUpstream } from "../../test/support/mock-upstream.js";
import { claim, form, NOTES, on } from "../../test/support/notes.js";
import { giveAccess, openPage, press, sees, useBrowser } from "../../test/support/page.js";

useBrowser();

const settings = { rememberUsers: true, background: false };
const [ORDER, VOUCHER, CALLS] = NOTES.split("\n").map((line) => line.slice(2)) as [string, string, string];
const HELLO = on(9, { role: "user", content: "Hola, sigo sin las botas." });

const fact = (page: Page, text: string) => page.locator(".facts .fact").filter({ hasText: text });
const linesUnder = (page: Page, heading: string) =>
  page.locator(".record .facts").filter({ hasText: heading }).locator("li > :first-child").allTextContents();

async function removeAndPin(page: Page, [remove, forGood, pin]: [string, string, string]): Promise<void> {
  await fact(page, VOUCHER).getByRole("button", { name: remove }).click();
  await press(page, forGood);
  await fact(page, VOUCHER).waitFor({ state: "detached" });
  await fact(page, CALLS).getByRole("button", { name: pin }).click();
  await sees(page, ".pins .fact", CALLS);
  await fact(page, CALLS).waitFor({ state: "detached" });
}

test("shows, removes and pins a thread's earlier notes before anything is summarized", async () => {
  const { page, url, store } = await openPage({ settings });
  const summarizer = createSummarizer({ ...settings, model: () => form(NOTES) });
  await summarizer.thread("first", { store, user: "nuria" }).appendAll(on(2, ...claim));
  const thread = summarizer.thread("t", { store, user: "nuria" });
  await thread.appendAll(HELLO);
  await thread.prepare();
  await page.goto(`${url}/#thread=t`);
  await sees(page, ".received .earlier", /^From the user's earlier conversations.*PED-48213/s);
  await press(page, "Record");
  await fact(page, ORDER).waitFor();
  expect(await linesUnder(page, "From the user's earlier conversations")).toEqual(
    expect.arrayContaining(["Mon 2026-03-02", ORDER, VOUCHER, CALLS]),
  );
  await removeAndPin(page, ["Remove", "Remove for good", "Pin"]);
  await press(page, "Close");

  const { record, summarizedMessages } = (await thread.prepare()).report;
  expect(summarizedMessages).toBe(0);
  expect(record).toContain(`- pinned: ${CALLS}`);
  expect(record).not.toContain(VOUCHER);
  const shown = await page.locator(".received .facts p").allTextContents();
  expect(shown).toHaveLength(2);
  expect(record).toContain(`${shown.join("\n\n")}\n[End of record`);
});

test("does the same for an app's conversation, in Spanish", async () => {
  const answer = { choices: [{ message: { content: form(NOTES) }, finish_reason: "stop" }] };
  const upstream = await mockUpstream(({ summary }, response) =>
    summary ? response.end(JSON.stringify(answer)) : undefined,
  );
  const { page, url } = await openPage({ model: undefined, upstream: upstream.url, settings }, { locale: "es" });
  const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: "key" });
  const ask = (messages: any[]) =>
    client.chat.completions.create({ model: "m", messages, user: "nuria" }).withResponse();
  await ask(on(2, ...claim.slice(0, 3)));
  const { response } = await ask(HELLO);
  await giveAccess(page, "key", "key");
  await page.goto(`${url}/#chat=${response.headers.get("x-summarizer-chat")}`);
  await fact(page, ORDER).waitFor();
  expect(await linesUnder(page, "De conversaciones anteriores del usuario")).toEqual(
    expect.arrayContaining(["lun 2026-03-02", ORDER, VOUCHER, CALLS]),
  );
  await removeAndPin(page, ["Quitar", "Quitar para siempre", "Fijar"]);
  await ask([...HELLO, { role: "assistant", content: "Done." }, { role: "user", content: "¿Y bien?" }]);
  const sent = String(upstream.chats().at(-1)?.bytes);
  expect(sent).toMatch(/pinned: No llamarla.*earlier conversations.*PED-48213/);
  expect(sent).not.toContain(VOUCHER);
});
