import type { ServerResponse } from "node:http";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { gate, mockUpstream } from "../../test/support/mock-upstream.js";
import { finished, giveAccess, openPage, press, rowsOf, sees, useBrowser } from "../../test/support/page.js";

useBrowser();

type Script = (response: ServerResponse) => unknown;
const chunk = (delta: object, finish_reason?: string) => ({ choices: [{ index: 0, delta, finish_reason }] });
const lines = (chunks: object[]) => chunks.map((one) => `data: ${JSON.stringify(one)}\n\n`).join("");
const begins =
  (...chunks: object[]): Script =>
  (response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).write(lines(chunks));
const streams =
  (...chunks: object[]): Script =>
  (response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).end(lines(chunks));
const REPLY = streams(chunk({ content: "On Monday." }, "stop"));

/** A new chat whose model follows the scripts, and then replies. */
async function openChat(scripts: Script[], options: Parameters<typeof openPage>[1] = {}) {
  const { url, received } = await mockUpstream(async (_, response) => {
    await (scripts.shift() ?? REPLY)(response);
    return true;
  });
  const opened = await openPage({ model: undefined, upstream: url }, options);
  await opened.page.locator("#upstreamModel").waitFor({ state: "attached" });
  if (options.isMobile) await opened.page.locator(".menu").click();
  await opened.page.locator("#upstreamModel").fill("scripted");
  if (options.isMobile) await opened.page.locator(".menu").click();
  await opened.page.getByRole("button", { name: /^(New chat|Nuevo chat)/ }).click();
  const stored = async () => {
    const [thread] = await opened.store.list();
    const rows = thread ? await opened.store.read(thread.id, [[0, thread.length]]) : [];
    return rows.map(({ json }) => JSON.parse(json)[1].role).join(" ");
  };
  return { ...opened, received, stored };
}

async function say(page: Page, message: string) {
  await page.locator(".composer textarea").fill(message);
  await page.locator(".composer textarea").press("Enter");
}

async function isAnswered(page: Page) {
  await sees(page, ".history .assistant", /#\d.*On Monday\./);
  await page.locator(".composer [type=submit]").waitFor();
  expect(await page.locator(".outcome").count()).toBe(0);
}

test.each<[string, Script]>([
  [
    "The model did not reply: No credit",
    (response) => response.writeHead(402).end('{"error":{"message":"No credit"}}'),
  ],
  ["The model's reply was empty.", streams(chunk({ content: "" }, "stop"))],
  ["content filter blocked the reply", streams(chunk({}, "content_filter"))],
  ["limit of output tokens before it wrote", streams(chunk({ reasoning_content: "Hmm" }, "length"))],
  ["was not stored: Overloaded", streams(chunk({ content: "On " }), { error: { message: "Overloaded" } })],
  ["was not stored: Response stream ended", streams(chunk({ content: "On " }))],
])("says %s, and answers the stored message on another try", async (words, script) => {
  const { page, stored, received } = await openChat([script]);
  await say(page, "When?");
  await sees(page, ".composer [role=alert]", words);
  expect(await stored()).toBe("user");
  await press(page, "Try again");
  await isAnswered(page);
  expect(await stored()).toBe("user assistant");
  expect(received.at(-1)?.body.messages).toEqual([{ role: "user", content: "When?" }]);
});

test.each([
  ["length", "Esta respuesta se cortó"],
  ["content_filter", "El filtro de contenido del proveedor cortó"],
  ["aborted", "puede estar incompleta"],
])("keeps a reply that ended with %s, and says that it is not whole", async (reason, words) => {
  const { page, stored } = await openChat([streams(chunk({ content: "El lu" }, reason))], { locale: "es" });
  await say(page, "¿Cuándo?");
  await sees(page, ".composer [role=alert]", words);
  expect(await stored()).toBe("user assistant");
  expect(await page.locator(".outcome button").count()).toBe(0);
});

test("says that a reply has stalled, and can stop it, reload and try again", async () => {
  const { page, stored } = await openChat([begins(chunk({ content: "On " })), begins(chunk({ content: "Well, " }))]);
  await page.clock.install();
  await say(page, "When?");
  await sees(page, ".history .assistant", "On");
  await expect
    .poll(() => page.clock.fastForward(21_000).then(() => page.locator(".outcome").allInnerTexts()), {
      timeout: 30_000,
    })
    .toEqual([expect.stringContaining("Nothing has come for over 20 seconds")]);
  await press(page, "Try again");
  await sees(page, ".history .assistant", "Well,");
  await press(page, "Stop");
  await sees(page, ".outcome", "You stopped the reply");
  await page.reload();
  await sees(page, ".outcome", "The last message has no reply.");
  await press(page, "Try again");
  await isAnswered(page);
  expect(await stored()).toBe("user assistant");
});

test.each([
  ["Try again", true],
  ["Send", true],
  ["Try again", false],
])("stores a message once after a lost response, with %s (arrived: %s)", async (button, arrives) => {
  const { page, stored, received } = await openChat([], { refusals: /ERR_/ });
  await page.route(
    "**/page/chat",
    async (route) => {
      if (arrives) await (await route.fetch()).body();
      await route.abort();
    },
    { times: 1 },
  );
  await say(page, "When?");
  await sees(page, ".outcome", "The connection to the server was lost");
  expect(await stored()).toBe(arrives ? "user assistant" : "");
  await press(page, button);
  await isAnswered(page);
  expect([await stored(), received.length]).toEqual(["user assistant", 1]);
  expect(await rowsOf(page, ".history")).toHaveLength(2);
  expect(await page.locator(".composer textarea").inputValue()).toBe("");

  await say(page, "When?");
  await expect.poll(stored, { timeout: 30_000 }).toBe("user assistant user assistant");
});

test("stores a message once when it is stopped before the page hears of it, and the thread is reopened", async () => {
  const { page, stored, received } = await openChat([], { refusals: /ERR_/ });
  const arrived = gate();
  await page.route("**/page/chat", async (route) => (await route.fetch()).body().then(arrived.open), { times: 1 });
  await say(page, "When?");
  await arrived.opened;
  await press(page, "Stop");
  expect(await page.innerText(".outcome p")).toContain("may have been stored");
  await page.getByRole("radio", { name: "Conversations" }).check();
  await page.getByRole("link", { name: "chat-" }).click();
  await sees(page, ".history .assistant", "On Monday.");
  expect(await page.innerText(".outcome p")).toContain("may have been stored");
  await press(page, "Try again");
  await expect.poll(() => page.locator(".outcome, .composer [type=button]").count(), { timeout: 30_000 }).toBe(0);
  expect([await stored(), received.length]).toEqual(["user assistant", 1]);
});

test("keeps what was typed in a new chat when a key is given", async () => {
  const { page, store } = await openChat([]);
  await page.locator(".composer textarea").fill("When?");
  await press(page, "Access");
  await page.getByLabel("API key").fill("sk-a-key-for-this-test-9f3c");
  await page.keyboard.press("Enter");
  await sees(page, ".access", "Key …9f3c");
  expect(await page.locator(".composer textarea").inputValue()).toBe("When?");
  await press(page, "Send");
  await isAnswered(page);
  expect(await store.list()).toMatchObject([{ id: expect.stringMatching(/^key:/), length: 2 }]);
});

test.each(["before the message", "during the reply"])("does not bring back a thread deleted %s", async (when) => {
  const [asked, deleted] = [gate(), gate()];
  const late: Script = async (response) => {
    asked.open();
    await deleted.opened;
    REPLY(response);
  };
  const { page, store, stored } = await openChat(when === "during the reply" ? [REPLY, late] : []);
  await say(page, "When?");
  await isAnswered(page);
  const remove = async () => store.delete(await page.innerText("h1"));
  if (when === "before the message") await remove();
  await say(page, "Are you sure?");
  if (when === "during the reply") await asked.opened.then(remove).then(deleted.open);
  await sees(page, ".outcome", "This thread was deleted elsewhere");
  expect(await store.list()).toEqual([]);
  await press(page, "Go on in a new chat");
  await expect.poll(() => page.locator(".composer textarea").inputValue()).toBe("Are you sure?");
  await press(page, "Send");
  await isAnswered(page);
  expect(await stored()).toBe("user assistant");
});

test("returns from a replay to its chat, and keeps the key and the thread over a reload", async () => {
  const { page, store, received } = await openChat([], { refusals: /404/ });
  const useKey = async (key: string) => {
    await press(page, "Access");
    await page.getByLabel("API key").fill(key);
    await page.keyboard.press("Enter");
  };
  await sees(page, ".composer", "anyone who uses this server without one");
  await sees(page, ".access", "No key");
  await useKey("sk-a-key-for-this-test-9f3c");
  await sees(page, ".access", "Key …9f3c");
  await say(page, "When?");
  await isAnswered(page);
  await page.locator(".composer textarea").fill("Half a thought");
  await press(page, "Replay");
  await finished(page);
  await press(page, "Back to the chat");
  await sees(page, ".stepper", "Turn 1 of 1");
  expect(await page.locator(".composer textarea").inputValue()).toBe("Half a thought");

  await page.reload();
  await sees(page, ".history", "On Monday.");
  await sees(page, ".access", "Key …9f3c");
  await say(page, "Sure?");
  await sees(page, ".history .assistant", "#3");
  expect(received.at(-1)?.headers.authorization).toBe("Bearer sk-a-key-for-this-test-9f3c");
  expect(await store.list()).toMatchObject([{ id: expect.stringMatching(/^key:/), length: 4 }]);

  await useKey("");
  await sees(page, "[role=alert]", "belongs to another API key");
  await useKey("sk-a-key-for-this-test-9f3c");
  await sees(page, ".history", "Sure?");
  await press(page, "Summarizer node");
  await sees(page, "h1", "See what your agent remembers");
  await page.goBack();
  await sees(page, ".history", "Sure?");
});

test("keeps the reply, the error and the box in sight on a phone", async () => {
  const phone = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true, locale: "es" };
  const long = streams(chunk({ content: `${"Llega el lunes. ".repeat(20)}Hasta pronto.` }, "stop"));
  const { page } = await openChat([long, long, streams(chunk({}, "content_filter"))], phone);
  const inSight = (selector: string) =>
    expect
      .poll(
        () =>
          page
            .locator(selector)
            .last()
            .evaluate((element) => {
              const { x, width, bottom } = element.getBoundingClientRect();
              return element.contains(document.elementFromPoint(x + width / 2, bottom - 4));
            }),
        { timeout: 10_000 },
      )
      .toBe(true);
  for (const position of ["#1", "#3"]) {
    await page.locator(".composer").evaluate((box) => box.scrollIntoView({ block: "start" }));
    await say(page, "¿Cuándo llega?");
    await sees(page, ".history .assistant", position);
    await finished(page);
    for (const selector of [".history .assistant", ".composer textarea"]) await inSight(selector);
  }
  await say(page, "¿Seguro?");
  await sees(page, ".outcome", "bloqueó la respuesta");
  for (const selector of [".history .user", ".outcome button", ".composer textarea"]) await inSight(selector);
  await press(page, "Reintentar");
  await isAnswered(page);
  await page.locator(".timeline").scrollIntoViewIfNeeded();
  await press(page, "Ver el ejemplo");
  await sees(page, "h1", "Ejemplo");
  await inSight("h1");
});

test("asks for the upstream's model in the page's language, and then sends the message", async () => {
  const { page, stored } = await openChat([], { locale: "es", refusals: /400/ });
  await page.locator("#upstreamModel").clear();
  await say(page, "¿Cuándo?");
  await sees(page, ".outcome", "Falta el modelo");
  await page.locator("#upstreamModel:focus").fill("scripted");
  await press(page, "Reintentar");
  await isAnswered(page);
  expect(await stored()).toBe("user assistant");
});

test.each([
  ["21 Elm Street", ["21 Elm Street"], ""],
  ["12 Elm Street, flat 3", ["12 Elm Street, flat 3"], ""],
  ["12 Elm Street\nAnd when?", ["12 Elm Street"], "And when?"],
])("tries again with what the box holds once it reads %j", async (edited, sent, left) => {
  const { page, received } = await openChat([], { refusals: /ERR_/ });
  await page.route("**/page/chat", (route) => route.abort(), { times: 1 });
  await say(page, "12 Elm Street");
  await sees(page, ".outcome", "The connection to the server was lost");
  await page.locator(".composer textarea").clear();
  await page.getByRole("button", { name: "Try again" }).waitFor({ state: "detached" });
  await page.locator(".composer textarea").fill(edited);
  await press(page, "Try again");
  await isAnswered(page);
  expect(received.at(-1)?.body.messages.map(({ content }) => content)).toEqual(sent);
  expect(await page.locator(".composer textarea").inputValue()).toBe(left);
});

test("does not say that a message may be stored when a wrong setting kept it in the box", async () => {
  const { page } = await openChat([]);
  await page.getByLabel("Default Final Prompt").fill("So far:");
  await say(page, "12 Elm Street");
  await sees(page, "[role=alert]", "Correct the marked setting");
  await page.locator(".composer textarea").fill("21 Elm Street");
  expect(await page.locator(".outcome").count()).toBe(0);
});

test("keeps what was not sent with the key under which it was typed", async () => {
  const { page, url } = await openChat([], { refusals: /ERR_/ });
  const box = page.locator(".composer textarea");
  await giveAccess(page, "key", "one");
  await box.fill("For the first shop");
  await giveAccess(page, "key", "other");
  await expect.poll(() => box.inputValue()).toBe("");

  for (const key of ["one", "other"]) {
    const body = JSON.stringify({ messages: [{ role: "assistant", content: `Shop ${key}` }] });
    await fetch(`${url}/v1/threads/t/messages`, { method: "POST", headers: { authorization: `Bearer ${key}` }, body });
  }
  await page.goto(`${url}/#thread=t`);
  await sees(page, ".history", "Shop other");
  await page.route("**/page/chat", (route) => route.abort(), { times: 1 });
  await say(page, "12 Elm Street");
  await sees(page, ".outcome", "The connection to the server was lost");
  await giveAccess(page, "key", "one");
  await sees(page, ".history", "Shop one");
  expect([await box.inputValue(), await page.locator(".outcome").count()]).toEqual(["", 0]);
  await giveAccess(page, "key", "other");
  await sees(page, ".history", "Shop other");
  expect(await box.inputValue()).toBe("12 Elm Street");
});
