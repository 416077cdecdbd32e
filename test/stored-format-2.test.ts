// The fixture was written by the release of database format 2. Never regenerate it: users hold data just like it.
import { describe, expect, test } from "vitest";
import { createSummarizer } from "../src/index.js";
import { assistant, codes, prose, scripted, text, user } from "./support/chat.js";
import { jsonFixture, storeFixture } from "./support/fixtures.js";
import { bearer, testServer } from "./support/mock-upstream.js";

const { settings, key, chats, lists } = jsonFixture(2, "chats");
const { "blanked, unnamed": blanked, ...whole } = chats;
const next = (messages) => [...messages, assistant("Yes."), user("So?")];

async function serve() {
  const model = scripted(
    ({ messages }) => `${text(messages).match(/A person's summary of \w+\./) ?? ""} Written again.`,
  );
  const { json } = await testServer({ store: storeFixture(2, "chats"), model, settings });
  return {
    model,
    send: (messages, user) => json("/v1/prepare", { messages, user }, bearer(key)),
    get: (path) => json(`/v1/chats${path}`, undefined, bearer(key)),
    correct: (id, correction) => json(`/v1/chats/${id}/correct`, correction, bearer(key)),
    erase: (path) => json(`/v1/chats${path}`, undefined, bearer(key), { method: "DELETE" }),
  };
}

describe.each(Object.entries(whole))(
  "a chat of format 2 (%s)",
  (name, { id, user: who, messages, summary, correction }) => {
    const pins = correction?.pin ?? [];
    // A draft's messages are already those of the request that needs it.
    const following = name.startsWith("draft") ? messages : next(messages);
    const longer = [...following, ...Array(9).fill(assistant(prose(60))), user("And?")];

    test("goes on under its id with no summary call, and with its corrections", async () => {
      const { send, get, model } = await serve();
      // Another conversation has opened alike since the upgrade.
      await send(messages.slice(0, 1), who);
      const { chat: given, report } = await send(following, who);
      expect([given, report.summary, model.requests]).toEqual([id, summary, []]);
      expect(codes({ report })).not.toContain("history_rewritten");
      expect((await get(`/${id}`)).pins).toEqual(pins);

      const later = await send(longer, who);
      expect([later.chat, later.report.summarized]).toEqual([id, true]);
      for (const kept of [...pins, correction?.summary ?? ""]) expect(text(later.messages)).toContain(kept);
      for (const removed of correction?.remove ?? []) expect(text(later.messages)).not.toContain(removed);
    });

    test.each(["before", "after"])("is corrected and erased %s its next request", async (when) => {
      const { send, get, correct, erase } = await serve();
      if (when === "after") await send(following, who);
      const { error } = await correct(id, { pin: ["Owed 40 €"] });
      const hasSummary = summary && (when === "after" || !name.startsWith("draft"));
      expect(error?.code).toBe(who || hasSummary ? undefined : "invalid_input");
      expect(text((await send(longer, who)).messages).includes("Owed 40 €")).toBe(!error);

      const copy = when === "after" ? { send, get, erase } : await serve();
      expect((await copy.erase(who ? `?user=${who}` : `/${id}`)).deleted).toBe(who ? 1 : true);
      expect((await copy.get("?limit=99")).chats).toHaveLength(Object.keys(chats).length - 1);
      expect(text((await copy.send(longer, who)).messages)).not.toMatch(/Old summary|person's|after six|Owed/);
    });
  },
);

test("a user's corrections survive an edit five turns back, in the first request after the upgrade", async () => {
  const { user: who, messages, correction } = chats["corrected, with a user"];
  const { send } = await serve();
  const edited = await send([...messages.slice(0, -9), user("No, wait.")], who);
  for (const kept of [...correction.pin, correction.summary]) expect(text(edited.messages)).toContain(kept);
});

test("an unnamed chat of format 2 is not given to a request whose results are blank, but can be read and erased", async () => {
  const { send, get, erase } = await serve();
  const sent = await send(next(blanked.messages));
  expect(text(sent.messages)).not.toMatch(/Old summary|after six|-5000/);
  expect(codes(sent)).toContain("history_rewritten");
  expect(await get(`/${blanked.id}`)).toMatchObject({ summary: blanked.summary, pins: blanked.correction.pin });
  expect(await erase(`/${blanked.id}`)).toEqual({ deleted: true });
});

test.each(["results, unnamed", "file, unnamed"])("nor is one (%s) given to other results or files", async (name) => {
  const { send } = await serve();
  const messages = JSON.parse(JSON.stringify(chats[name].messages).replace(/-5000|\.png/, "-other"));
  const other = await send(next(messages));
  expect([other.chat === chats[name].id, text(other.messages).includes("Old summary")]).toEqual([false, false]);
});

describe.each(Object.entries(lists))(
  "a list's checkpoints of format 2 (%s)",
  (scope, { settings, messages, summary }) => {
    test.each([0, 2])("are found with no summary call, and are erased after %i requests", async (requests) => {
      const [store, model] = [storeFixture(2, "chats"), scripted(() => "Written again.")];
      const summarizer = createSummarizer({ ...settings, model });
      const summaryIn = async (scope) => (await summarizer.prepare(messages, { store, scope })).report.summary;
      for (let at = 0; at < requests; at++) expect([await summaryIn(scope), model.requests]).toEqual([summary, []]);
      expect(await summaryIn("another scope")).toBe("Written again.");
      expect(await summarizer.erase(scope, { store })).toBeGreaterThan(0);
      expect(await summaryIn(scope)).toBe("Written again.");
    });
  },
);
