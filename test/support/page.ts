import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { memoryStore } from "../../src/adapters/stores/memory.js";
import { createSummarizer, type Summarizer } from "../../src/index.js";
import type { ServerOptions } from "../../src/server/common/options.js";
import { startServer } from "../../src/server/server.js";

let browser: Browser;

/** Builds the page, and keeps one Chromium for the tests of a file. */
export function useBrowser(): void {
  beforeAll(async () => {
    execFileSync(process.execPath, [fileURLToPath(new URL("../../web/build.mjs", import.meta.url))]);
    const executablePath = (process.env.PATH ?? "")
      .split(delimiter)
      .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
      .find(existsSync);
    if (!executablePath) throw new Error("These tests need Chromium on PATH.");
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  });
  afterAll(() => browser?.close());
}

/**
 * Opens the page. The test fails on any request to another origin, and on any error in the console but those of the
 * `refusals` that it expects, which Chromium logs there.
 */
export async function visit(url: string, { refusals, ...options }: BrowserContextOptions & { refusals?: RegExp } = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, locale: "en-GB", ...options });
  page.setDefaultTimeout(30_000);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("console", (entry) => refusals?.test(entry.text()) || faults.push(entry.text()));
  page.on("request", (request) => new URL(request.url()).origin === url || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

export async function openPage(server: Partial<ServerOptions> = {}, options: Parameters<typeof visit>[1] = {}) {
  const store = server.store ?? memoryStore();
  const { url, close } = await startServer({
    model: "extractive",
    port: 0,
    log() {},
    stopTimeout: 100,
    ...server,
    store,
  });
  onTestFinished(close);
  return { page: await visit(url, options), url, store, close };
}

export const press = (page: Page, name: string) => page.getByRole("button", { name }).last().click();
export const finished = (page: Page, timeout?: number) =>
  page.locator(".figures small:not(:empty)").waitFor({ timeout });
export const sees = (page: Page, selector: string, text: string | RegExp) =>
  page.locator(selector).filter({ hasText: text }).first().waitFor();

export async function pick(page: Page, name: string, content: string | Buffer, button = "Open a file"): Promise<void> {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, button)]);
  await chooser.setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
}

export async function setAdvanced(page: Page, values: Record<string, string>): Promise<void> {
  await page.locator("aside details").evaluate((details) => details.setAttribute("open", ""));
  for (const [label, value] of Object.entries(values)) await page.getByLabel(label, { exact: true }).fill(value);
}

/** The text of every row of a virtual list, read by scrolling through it. */
export function rowsOf(page: Page, pane: string): Promise<string[]> {
  return page.locator(`${pane} .list`).evaluate(async (list) => {
    const rows: string[] = [];
    const size = Number(list.querySelector("li")?.getAttribute("aria-setsize"));
    for (list.scrollTop = 0; rows.length < size; ) {
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      const next = () => list.querySelector(`[data-index="${rows.length}"]`);
      if (rows.length === 0 && !next()) list.scrollTop = 0;
      for (let row = next(); row; row = next()) rows.push(row.textContent ?? "");
      list.querySelector(`[data-index="${rows.length - 1}"]`)?.scrollIntoView();
    }
    return rows;
  });
}

export function orders(count: number) {
  return Array.from({ length: count }, (_, index) =>
    index % 2
      ? { role: "assistant", content: `Answer ${index}. It is on its way, and the courier will ring before arriving.` }
      : { role: "user", content: `Where is order ORD-${10_000 + index}? ${"I need it soon. ".repeat(index % 7)}` },
  );
}

/** Waits until the middle of the element is on screen, with nothing over it. */
export function inSight(page: Page, selector: string): Promise<void> {
  const isOnTop = (element: Element): boolean => {
    const { x, y, width, height } = element.getClientRects()[0] ?? new DOMRect(-1, -1);
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  return expect.poll(() => page.locator(selector).last().evaluate(isOnTop), { timeout: 10_000 }).toBe(true);
}

export async function giveAccess(page: Page, field: "key" | "token", secret: string): Promise<void> {
  if (field === "key") await page.locator(".access").click();
  await page.locator(`[name=${field}]`).fill(secret);
  await page.keyboard.press("Enter");
}

/** Runs the code that the page offers for a summarizer with no model. */
export function summarizerOf(code: string): Promise<Summarizer> {
  const body = `return (async () => { ${code.replace(/^import .*/m, "")}; return summarizer })()`;
  return new Function("createSummarizer", "console", body)(createSummarizer, { log() {} });
}
