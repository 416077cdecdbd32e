import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { startCli } from "../test/support/cli-process.js";
import {
  finished,
  giveAccess,
  openPage,
  press,
  sees,
  setAdvanced,
  summarizerOf,
  useBrowser,
  visit,
} from "../test/support/page.js";

useBrowser();

test("comes from `serve` with its settings, a strict policy and no tokenizer", async () => {
  const server = startCli(["serve", "--model", "extractive", "--port", "0", "--max-tokens", "3500"]);
  onTestFinished(() => void server.kill());
  server.stdout.resume();
  let said = "";
  server.stderr.on("data", (chunk) => (said += chunk));
  await expect.poll(() => said, { timeout: 120_000 }).toContain("Listening on");
  const url = /http:[\d/.]+:\d+/.exec(said)?.[0] ?? "";
  const page = await visit(url);
  await sees(page, ".code", "maxTokens: 3500");
  const policy = (await fetch(url)).headers.get("content-security-policy");
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toMatch(/unsafe|\*|http/);
  expect(readFileSync(new URL("../dist/web/page.js", import.meta.url)).length).toBeLessThan(250_000);
});

test("follows the browser's language, and remembers another that is chosen", async () => {
  const { page } = await openPage({}, { locale: "es-MX" });
  await press(page, "Ver el ejemplo");
  await sees(page, ".block.facts", "PED-48213");
  expect(await page.locator(".block.facts").innerText()).toContain("(excerpts):\nMon 2025-03-03\n- ");
  expect(await page.getAttribute("html", "lang")).toBe("es");
  await page.getByRole("radio", { name: "EN", exact: true }).check();
  await sees(page, "h2", "What the model received");
  await page.reload();
  await sees(page, "h1", "See what your agent remembers");
  expect(await page.getAttribute("html", "lang")).toBe("en");
});

test("puts each error beside its setting, in the page's language", async () => {
  const { page } = await openPage({}, { locale: "es" });
  await page.getByLabel("Default Final Prompt").fill("Resumen:");
  await sees(page, "#finalPrompt-note", "Debe contener {summary}.");
  expect(await page.getByLabel("Max Tokens").isVisible()).toBe(false);
  await setAdvanced(page, { "Initial Summarization Prompt": " ", "Max Tokens": "100" });
  await sees(page, "#initialSummarizationPrompt-note", "Escribe una instrucción.");
  await sees(page, "#maxSummaryTokens-note", "Debe ser menor que Max Tokens.");
  await setAdvanced(page, { "Max Tokens": "1.5", "Zona horaria": "Madrid" });
  await sees(page, "#timeZone-note", "como Europe/Madrid");
  await setAdvanced(page, { "Zona horaria": "" });
  await sees(page, "#maxTokens-note", "número entero");
  await page.getByLabel("Output Messages Key").selectOption("messages");
  await page.getByLabel("Recuperar pasajes").check();
  await sees(page, "#recall-note", "hace falta todo el historial");

  await press(page, "Restablecer");
  await setAdvanced(page, { "Max Tokens": "1000" });
  await page.getByText("Avanzado").click();
  await press(page, "Ver el ejemplo");
  await sees(page, "#maxTokens:focus + small", /no deja sitio a la conversación. Pon \d+ o más/);
  await setAdvanced(page, { "Max Tokens": /\d+/.exec(await page.innerText("#maxTokens-note"))?.[0] ?? "" });
  await press(page, "Reproducir con estos ajustes");
  await finished(page);
});

test("copies code that makes the same settings, whatever the prompts hold", async () => {
  const { page } = await openPage({}, { permissions: ["clipboard-read", "clipboard-write"] });
  const finalPrompt = `"Así" \\n \`\${1}\` </script> $&\n{summary}`;
  await setAdvanced(page, { "Default Final Prompt": finalPrompt, "Max Tokens": "2000" });
  await page.getByLabel("Keep notes, quotes, rows and values").uncheck();
  await press(page, "Copy");
  await sees(page, ".code button", "Copied");
  const code = await page.evaluate(() => navigator.clipboard.readText());
  expect((await summarizerOf(code)).settings).toMatchObject({
    model: "extractive",
    finalPrompt,
    maxTokens: 2000,
    facts: false,
  });
  expect(code).not.toContain("maxSummaryTokens");
});

async function tabTo(page: Page, selector: string) {
  for (let presses = 0; (await page.locator(`${selector}:focus`).count()) === 0; presses++) {
    expect(presses).toBeLessThan(40);
    await page.keyboard.press("Tab");
  }
}

test("works with the keyboard alone", async () => {
  const { page } = await openPage();
  await page.getByRole("button", { name: "Play the sample" }).waitFor();
  for (const key of ["Tab", "Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  await finished(page);
  await tabTo(page, "[type=range]");
  for (const key of ["Home", "ArrowRight"]) await page.keyboard.press(key);
  await sees(page, ".stepper", "Turn 2 of");
  await tabTo(page, ".received [type=radio]");
  await page.keyboard.press("ArrowRight");
  await sees(page, ".received .json", '"role": "system"');

  await page.getByRole("button", { name: "Access" }).press("Enter");
  await page.locator("dialog input:focus").waitFor();
  await page.keyboard.press("Escape");
  await sees(page, "button:focus", "Access");
});

test.each(["light", "dark"] as const)("fits a phone with no sideways scroll, in %s", async (colorScheme) => {
  const phone = { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true, locale: "es", colorScheme };
  const { page } = await openPage({}, phone);
  const fits = async () => {
    const wide = await page.evaluate(() =>
      [...document.querySelectorAll("html, .top, main, aside, .list, .pane > header, dialog")]
        .filter((element) => element.scrollWidth > Math.min(320, element.clientWidth))
        .map((element) => `${element.tagName}.${element.className}`),
    );
    expect(wide).toEqual([]);
  };
  await fits();
  await press(page, "Ver el ejemplo");
  await finished(page);
  for (const name of ["JSON", "Resúmenes", "Datos", "Entrada"]) {
    await page.getByRole("radio", { name }).tap();
    await fits();
  }
  await press(page, "Ajustes y conversaciones");
  await page.getByText("Avanzado").tap();
  await fits();
  await press(page, "Acceso");
  await fits();
  const red = await page.evaluate(() => /\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)?.[0]);
  expect(Number(red) < 128).toBe(colorScheme === "dark");
});

test("says so when the server has gone", async () => {
  const { page, close } = await openPage({}, { refusals: /ERR_CONNECTION/ });
  await page.getByRole("button", { name: "Play the sample" }).waitFor();
  await close();
  await press(page, "Play the sample");
  await sees(page, "[role=alert]", "The server does not answer");
});

test.each(["", "short", "sk-a-key-for-this-test-9f3c"])(
  "keeps the bar's buttons apart at 320 px, with key %j",
  async (key) => {
    const { page } = await openPage({}, { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true });
    await press(page, "Play the sample");
    await finished(page);
    await giveAccess(page, "key", key);
    await page.getByRole("radio", { name: "ES", exact: true }).check();
    await sees(page, ".access", key ? /Clave [#…]/ : "Sin clave");
    const boxes = await page
      .locator(".top button, .top .choice")
      .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
    for (const [at, { right }] of boxes.entries())
      expect(right).toBeLessThanOrEqual((boxes[at + 1]?.left ?? 320) + 0.1);
    expect(await page.locator(".access").evaluate((button) => button.scrollWidth - button.clientWidth)).toBe(0);
  },
);
