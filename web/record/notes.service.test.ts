import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { createSummarizer } from "../../src/index.js";
import { mockUpstream } from "../../test/support/mock-upstream.js";
import { openPage, press, rowsOf, sees, useBrowser } from "../../test/support/page.js";

useBrowser();

const SETTINGS = { maxTokens: 700, maxSummaryTokens: 60, background: false };
const [ORDER, ADDRESS, PROMISE, CALLS] = [
  "Order PED-48213: Cumbre boots too small",
  "Lives at 14 Almendro Street, ana@example.com",
  "Promised: larger boots sent free on 2026-03-13",
  "No calls in the morning",
];
const ANSWER = `<summary>Ana wants larger boots.</summary>
<notes>\n2026-03-02\n- ${ORDER}\n- ${ADDRESS}\n2026-03-04\n! ${PROMISE}\n! ${CALLS}\n</notes>`;

function on(day: string, texts: string[]) {
  return texts.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content, createdAt: `${day}T10:00:00Z` }));
}

/** A thread whose model wrote notes, and left two identifiers to code. */
async function openNotes(options: Parameters<typeof openPage>[1] = {}) {
  const { page, url, store } = await openPage({ settings: SETTINGS }, options);
  const thread = createSummarizer({ ...SETTINGS, model: () => ANSWER }).thread("t", { store });
  await thread.appendAll([
    ...on("2026-03-02", [
      "The Cumbre boots of order PED-48213 are too small. I live at 14 Almendro Street, and use ana@example.com.",
      "Noted.",
      "I also have invoice F-2026-0189, and my phone is +34 612 345 678.",
      "Thank you.",
    ]),
    ...on("2026-03-04", [
      "Do not call me in the morning.",
      "I will send larger boots free of charge on 2026-03-13.",
      ...Array.from({ length: 81 }, (_, at) => (at % 2 ? "There is no news yet." : "Is there any news?")),
    ]),
  ]);
  await thread.prepare();
  await page.goto(`${url}/#thread=t`);
  return { page, sent: async () => (await thread.prepare()).report };
}

const fact = (page: Page, text: string) => page.locator(".facts .fact").filter({ hasText: text });
const notesOf = (page: Page, heading: string) =>
  page
    .locator(".record .facts")
    .filter({ has: page.getByRole("heading", { name: heading }) })
    .locator("li > :first-child")
    .allTextContents();

test("shows notes under their days, and pins and removes them, and one value of a line", async () => {
  const { page, sent } = await openNotes();
  await sees(page, ".received .facts", ORDER);
  await press(page, "Record");
  await fact(page, ORDER).waitFor();
  expect(await notesOf(page, "Notes")).toEqual(["Mon 2026-03-02", ORDER, ADDRESS, "Wed 2026-03-04", PROMISE, CALLS]);

  for (const note of [CALLS, PROMISE]) {
    await fact(page, note).getByRole("button", { name: "Pin" }).click();
    await sees(page, ".pins .fact", note);
  }
  await press(page, "Unpin");
  await fact(page, PROMISE).waitFor();
  await fact(page, ADDRESS).getByRole("button", { name: "Remove" }).click();
  await press(page, "Remove for good");
  await fact(page, ADDRESS).waitFor({ state: "detached" });

  await fact(page, "F-2026-0189").getByRole("button", { name: "Remove" }).click();
  const choice = page.getByLabel("What to remove");
  expect(await choice.locator("option").allTextContents()).toEqual([
    "The whole line",
    "Only F-2026-0189",
    "Only +34 612 345 678",
  ]);
  await choice.selectOption("+34 612 345 678");
  await press(page, "Remove for good");
  await fact(page, "612 345").waitFor({ state: "detached" });

  const shown = await page.locator(".record .facts .fact p").allTextContents();
  expect(shown).toEqual([ORDER, PROMISE, "user: invoice F-2026-0189"]);
  const { facts, record } = await sent();
  expect(facts).toEqual([`pinned: ${CALLS}`, ...shown]);
  await press(page, "Close");
  expect(record).toContain(await page.locator(".received .facts p").textContent());
});

test("shows notes, and why a pin was refused, on a phone in Spanish", async () => {
  const phone = { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true, locale: "es" };
  const { page, sent } = await openNotes({ ...phone, refusals: /400/ });
  await press(page, "Memoria");
  await fact(page, "F-2026-0189").getByRole("button", { name: "Quitar" }).tap();
  expect(await notesOf(page, "Notas")).toEqual(["lun 2026-03-02", ORDER, ADDRESS, "mié 2026-03-04", PROMISE, CALLS]);
  expect(await page.locator(".record").evaluate((one) => one.scrollWidth - one.clientWidth)).toBe(0);

  const long = "No quiere vales, ni llamadas, ni cartas. ".repeat(45).trim();
  await page.locator(".pins textarea").fill(long);
  await page.locator(".pins .row button").tap();
  await sees(page, ".record [role=alert]", /Lo fijado ocuparía \d+ tokens y hay sitio para \d+/);
  // The reason stays in sight for a note that is pinned from far down the record.
  await page.locator(".record").evaluate((one) => one.scrollTo(0, one.scrollHeight));
  const [reason, record] = await Promise.all(
    [".record [role=alert]", ".record"].map((one) => page.locator(one).boundingBox()),
  );
  expect(reason?.y).toBeGreaterThanOrEqual(record?.y ?? Number.NaN);
  expect(await page.locator(".pins textarea").inputValue()).toBe(long);
  expect((await sent()).record).not.toContain("pinned");
});

test("shows a pin in each turn that sends it, before there is a summary", async () => {
  const reply = { choices: [{ index: 0, delta: { content: "On Monday." }, finish_reason: "stop" }] };
  const upstream = await mockUpstream((_, response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify(reply)}\n\n`),
  );
  const { page } = await openPage({ model: undefined, upstream: upstream.url });
  await page.locator("#upstreamModel").fill("scripted");
  await press(page, "New chat");
  async function say(text: string): Promise<[shown: string[], sent: string]> {
    const replies = await page.locator(".history .assistant").count();
    await page.locator(".composer textarea").fill(text);
    await page.keyboard.press("Enter");
    await page.locator(".history .assistant").nth(replies).waitFor();
    await page.locator(".composer [type=submit]").waitFor();
    return [await rowsOf(page, ".received"), String(upstream.received.at(-1)?.bytes)];
  }
  await say("Hello");
  await press(page, "Record");
  await sees(page, ".record", "What you pin is sent from the next turn.");
  await page.locator(".pins textarea").fill("No vouchers");
  await page.locator(".pins .row button").click();
  await sees(page, ".pins .fact", "No vouchers");
  await press(page, "Close");

  const [shown, sent] = await say("When?");
  expect(sent).toContain("- pinned: No vouchers");
  expect(shown.filter((row) => /pinned|Summary/.test(row))).toEqual([
    expect.stringMatching(/^Notes, quotes.*tokens- pinned: No vouchers$/),
  ]);
  await press(page, "Record");
  await press(page, "Unpin");
  await page.locator(".pins .fact").waitFor({ state: "detached" });
  await press(page, "Close");
  expect(JSON.stringify(await say("Sure?"))).not.toContain("No vouchers");
});
