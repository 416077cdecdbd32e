import { expect, test } from "vitest";
import { giveAccess, inSight, openPage, orders, pick, press, sees, useBrowser } from "../../test/support/page.js";

useBrowser();

const PHONE = { viewport: { width: 320, height: 568 }, isMobile: true, hasTouch: true, locale: "es" };

test("words a failure in the page's language, and shows it on a phone whose menu is open", async () => {
  const { page, url } = await openPage({}, { ...PHONE, refusals: /40[04]|413|502|503/ });
  await pick(page, "chat.json", JSON.stringify(orders(4)), "Abrir un archivo");
  await sees(page, ".history", "ORD-10000");
  for (const [answer, words] of [
    [{ status: 502, body: "<h1>Bad Gateway</h1>" }, /^La respuesta no vino de este servidor/],
    [{ status: 413, body: "<h1>Too large</h1>" }, /^Supera lo que admite/],
    [{ status: 200, body: "<h1>Sign in</h1>" }, /^La respuesta no vino de este servidor/],
    [{ status: 503, json: { error: { code: "store_failed", message: "The store" } } }, /^El almacén del servidor/],
    [{ status: 400, json: { error: { code: "new", message: "No." } } }, /^El servidor lo rechazó.*en inglés: No\.$/],
  ] as const) {
    await page.route("**/page/sample*", (route) => route.fulfill(answer), { times: 1 });
    await press(page, "Ajustes y conversaciones");
    await press(page, "Ver el ejemplo");
    await sees(page, "[role=alert]", words);
    await inSight(page, "[role=alert]");
  }
  await page.goto(`${url}/#thread=key:x`);
  await sees(page, "[role=alert]", "Ningún hilo puede tener este id");
  await page.getByRole("radio", { name: "EN", exact: true }).check();
  await sees(page, "[role=alert]", "No thread can have this id");
});

test("opens the thread that was asked for once the right token is given", async () => {
  const accessToken = "a-long-access-token-for-tests";
  const { page, url } = await openPage({ accessToken }, { refusals: /401/ });
  const body = JSON.stringify({ messages: orders(2) });
  await fetch(`${url}/v1/threads/t/messages`, { method: "POST", headers: { "x-summarizer-token": accessToken }, body });
  await giveAccess(page, "token", accessToken);
  await page.getByRole("button", { name: "Play the sample" }).waitFor();
  // As when the server has been restarted with another token.
  await press(page, "Access");
  await giveAccess(page, "token", "an-earlier-token");
  await sees(page, "dialog", "did not accept");
  await page.goto(`${url}/#thread=t`);
  await sees(page, "[role=alert]", "asks for its access token");
  await giveAccess(page, "token", accessToken);
  await sees(page, ".history", "ORD-10000");
  expect(await page.locator("[role=alert]").count()).toBe(0);
});
