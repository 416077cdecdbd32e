import { expect, test } from "vitest";
import { gate, mockUpstream } from "../../test/support/mock-upstream.js";
import { claim, form, NOTES, on } from "../../test/support/notes.js";
import { inSight, openPage, press, sees, useBrowser } from "../../test/support/page.js";

useBrowser();

const SUMMARY = "Nuria reclama unas <b>botas</b>.";
const ANSWER = JSON.stringify({ choices: [{ message: { content: form(NOTES, "", SUMMARY) }, finish_reason: "stop" }] });

async function openClaim(script: Parameters<typeof mockUpstream>[0], options: Parameters<typeof openPage>[1] = {}) {
  const upstream = await mockUpstream(script);
  const { page, url, store } = await openPage({ model: undefined, upstream: upstream.url }, options);
  await fetch(`${url}/v1/threads/t/messages`, { method: "POST", body: JSON.stringify({ messages: on(2, ...claim) }) });
  await page.goto(`${url}/#thread=t`);
  const name = async () => {
    const menu = page.locator(".menu:visible");
    if (await menu.count()) await menu.click();
    await page.locator("#upstreamModel").fill("shop-1");
    if (await menu.count()) await menu.click();
  };
  await sees(page, ".history", "PED-48213");
  return { page, store, upstream, name };
}

test("writes a brief with the chat's model and a focus, copies it, and stores nothing", async () => {
  const options = { permissions: ["clipboard-read", "clipboard-write"], refusals: /400/ };
  const { page, store, upstream, name } = await openClaim((_, response) => response.end(ANSWER), options);
  const before = await store.load("t");
  await press(page, "Brief");
  await press(page, "Write brief");
  await sees(page, "dialog [role=alert]", "Fill in Upstream model");
  await press(page, "Close");

  await name();
  await press(page, "Brief");
  await sees(page, "dialog", "Model: shop-1");
  await page.getByLabel("Focus").fill("la queja del vale");
  await page.keyboard.press("Enter");
  await sees(page, ".brief p", SUMMARY);
  expect(upstream.received.map(({ body }) => body.model)).toEqual(["shop-1"]);
  expect(String(upstream.received[0]?.bytes)).toContain("la queja del vale");
  await press(page, "Copy");
  await sees(page, ".brief button", "Copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toContain("\n- Rechazó un vale de 10 €\n");
  expect(await page.innerText(".brief p")).toBe(copied);
  expect(await page.locator("dialog [role=alert]").count()).toBe(0);
  await press(page, "Close");

  await page.getByLabel("Model", { exact: true }).selectOption("extractive");
  await press(page, "Brief");
  await press(page, "Write brief");
  await sees(page, ".brief p", "No quiero vales.");
  expect([upstream.received.length, await store.load("t")]).toEqual([1, before]);
});

test("says each time that the model failed and quotes stand in, on a phone in Spanish", async () => {
  const phone = { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true, locale: "es" };
  const answers = [ANSWER];
  const { page, name } = await openClaim(
    (_, response) => response.writeHead(answers[0] ? 200 : 401).end(answers.pop()),
    phone,
  );
  await name();
  await press(page, "Informe");
  await press(page, "Escribir informe");
  await sees(page, ".brief p", SUMMARY);
  for (const focus of ["el vale", "las botas", "el pedido", "la llamada", "todo"]) {
    await page.getByLabel("En qué centrarse").fill(focus);
    await Promise.all([page.waitForResponse(/page\/brief/), press(page, "Escribir informe")]);
    await sees(page, ".brief p", "No quiero vales.");
    expect([focus, await page.locator("dialog [role=alert]").allInnerTexts()]).toEqual([
      focus,
      [expect.stringMatching(/falló.*citas/)],
    ]);
  }
  await inSight(page, "dialog [role=alert]");
  const widths = await page.evaluate(() =>
    [...document.querySelectorAll("html, main, dialog")].map((one) => one.scrollWidth - one.clientWidth),
  );
  expect(widths).toEqual([0, 0, 0]);
});

test("stops the model's call when the dialog is closed", async () => {
  const [asked, stopped] = [gate(), gate()];
  const { page, name } = await openClaim((_, response) => {
    asked.open();
    return response.on("close", stopped.open);
  });
  await name();
  await press(page, "Brief");
  await press(page, "Write brief");
  await asked.opened;
  await press(page, "Close");
  await stopped.opened;
}, 30_000);
