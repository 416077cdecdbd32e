// Chats through the real server and a scripted upstream, on any store.
import { once } from "node:events";
import { request } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Store } from "../../src/core/state/store.js";
import type { ServerOptions } from "../../src/server/common/options.js";
import * as schemas from "../../src/server/rest/schemas.js";
import { bearer, gate, longChat, mockUpstream, SUMMARY, testServer } from "./mock-upstream.js";

export interface Database {
  /** Each call gives a connection of its own. */
  open(): Store;
  /** All that it holds, as text. */
  search(): Promise<string>;
}

const DELETE = { method: "DELETE" };
const KEY = bearer("shop");
const ANA = "ana+1@example.com";
const BY_ANA = `/v1/chats?user=${encodeURIComponent(ANA)}`;

export function chatRoutes(name: string, create: () => Promise<Database>): void {
  async function start(options: Partial<ServerOptions> = {}, script?: Parameters<typeof mockUpstream>[0]) {
    const [database, upstream] = [await create(), await mockUpstream(script)];
    async function serve() {
      const server = await testServer({ upstream: upstream.url, store: database.open(), ...options });
      return {
        ...server,
        say: (user: string | undefined, messages: object[], key = KEY) =>
          server.send("/v1/chat/completions", { model: "m", user, messages }, key),
        get: (path: string, key = KEY) => server.json(path, undefined, key),
        erase: (path: string, key = KEY) => server.json(path, undefined, key, DELETE),
      };
    }
    return { ...(await serve()), serve, upstream, search: database.search };
  }

  describe(`chats on ${name}`, () => {
    test("are listed newest first, by user and in pages, with their summary, record and report", async () => {
      const { say, get } = await start();
      await say(ANA, longChat(20, "ANA"));
      await say("luis", longChat(1, "LUIS"));
      await say(undefined, longChat(2, "ANON"));
      await say(ANA, longChat(21, "ANA"));

      const { chats, next } = schemas.chats.parse(await get("/v1/chats"));
      expect([chats.map(({ user }) => user), next]).toEqual([[ANA, null, "luis"], null]);
      expect(chats[0]).toMatchObject({ model: "m", length: 41, summary: SUMMARY, report: { warnings: [] } });
      expect(chats[0]?.record).toContain("ANA-7000");
      expect(chats[2]).toMatchObject({ length: 1, summary: null, record: null, facts: [] });
      expect(await get(BY_ANA)).toEqual({ chats: [chats[0]], next: null });
      expect(await get(`/v1/chats/${chats[0]?.id}`)).toEqual({ ...chats[0], input: null });

      const first = await get("/v1/chats?limit=2");
      const second = await get(`/v1/chats?limit=2&after=${first.next}`);
      expect([[...first.chats, ...second.chats], second.next]).toEqual([chats, null]);
    });

    test("a correction reaches the model with the next request, through any server", async () => {
      const { say, get, json, serve, upstream } = await start();
      await say(ANA, longChat(20, "ANA"));
      const [before] = (await get("/v1/chats")).chats;
      const path = `/v1/chats/${before.id}/correct`;
      const refused = await json(path, { summary: "New.", remove: ["never said"] }, KEY);
      expect([refused.error.code, (await get("/v1/chats")).chats]).toEqual(["invalid_input", [before]]);

      const correction = { summary: "Ana wants a refund.", remove: ["ANA-7000"], pin: ["Call after six."] };
      const after = await (await serve()).json(path, correction, KEY);
      expect(after).toMatchObject({ id: before.id, summary: correction.summary, pins: correction.pin });
      await say(ANA, longChat(21, "ANA"));
      const sent = String(upstream.received.at(-1)?.bytes);
      expect(sent).toContain("Call after six.");
      expect(sent).not.toContain("ANA-7000");
      expect(String(upstream.received.at(2)?.bytes)).toContain("Ana wants a refund.");
    });

    test("erasing a user leaves nothing of their chats, and keeps the others", async () => {
      const { say, get, erase, search, upstream } = await start({ inspect: true });
      for (let turns = 10; turns < 24; turns += 2) {
        for (const order of ["ANA", "ALSO"]) await say(ANA, longChat(turns, order));
        await say("luis", longChat(turns, "LUIS"));
      }
      const ids = (await get(BY_ANA)).chats.map(({ id }: { id: string }) => id);
      const traces = [ANA, "ANA-70", "ALSO-70", "LUIS-70"];
      const left = async () => search().then((data) => traces.filter((trace) => data.includes(trace)));
      expect(await left()).toEqual(traces);

      expect([await erase(BY_ANA), await erase(BY_ANA)]).toEqual([{ deleted: 2 }, { deleted: 0 }]);
      expect(await left()).toEqual(["LUIS-70"]);
      for (const id of ids) expect((await get(`/v1/chats/${id}`)).error.code).toBe("chat_not_found");
      expect((await get("/v1/chats")).chats).toMatchObject([{ user: "luis" }]);

      const paid = upstream.summaries().length;
      await say("luis", longChat(22, "LUIS"));
      expect(upstream.summaries()).toHaveLength(paid);
      await say(ANA, longChat(22, "ANA"));
      expect(String(upstream.summaries()[paid]?.bytes)).toContain("ANA-7000");
      expect(ids).not.toContain((await get(BY_ANA)).chats[0].id);
    });

    test.each([
      ["that a request waits for", false, "the same server"],
      ["that a request waits for", false, "another server"],
      ["in the background", true, "the same server"],
      ["in the background", true, "another server"],
    ])("a summary %s (%s) does not bring back a chat that %s erased", async (_, background, where) => {
      const release = gate();
      onTestFinished(release.open);
      const first = await start({ inspect: true, settings: { background } }, async ({ summary }) => {
        if (summary) await release.opened;
      });
      const other = await first.serve();
      // The shorter one fits, and is near enough to the budget for a summary to be started ahead.
      const request = first.say(ANA, longChat(background ? 8 : 20, "ANA"));
      if (background) await request;
      await vi.waitFor(() => expect(first.upstream.summaries()).not.toEqual([]), 20_000);

      const [{ id }] = (await other.get(BY_ANA)).chats;
      const eraser = where === "the same server" ? first : other;
      expect(await eraser.erase(`/v1/chats/${id}`)).toEqual({ deleted: true });
      release.open();
      expect((await request).status).toBe(200);
      await first.close();
      expect(await other.get("/v1/chats")).toEqual({ chats: [], next: null });
      expect((await first.search()).match(new RegExp(`ANA-70|example.com|${SUMMARY}`))).toBeNull();
    });

    const NAMED = { "x-summarizer-conversation": "ticket-1" };
    describe.each([
      ["by user", ANA, {}, true],
      ["by id, with a user", ANA, {}, false],
      ["by id, with a name", undefined, NAMED, false],
      ["by user, with a name", ANA, NAMED, true],
      ["by id, with nobody named", undefined, {}, false],
    ])("an erasure %s through another server", (_, user, named, isByUser) => {
      const headers = { ...KEY, ...named };
      async function begin(script?: Parameters<typeof start>[1]) {
        const first = await start({}, script);
        const other = await first.serve();
        const id = (await first.say(user, longChat(2, "ANA"), headers)).headers.get("x-summarizer-chat");
        const erase = () => other.erase(isByUser ? BY_ANA : `/v1/chats/${id}`);
        const left = async () => (await first.search()).match(new RegExp(`ANA-70|${SUMMARY}`));
        return { first, other, erase, left };
      }

      test("holds against a request whose body is still on its way", async () => {
        const { first, other, erase, left } = await begin();
        // The slow request must not settle in a chat that only opened as it did.
        if (named !== NAMED) await first.say(user, longChat(1, "ANA"), headers);
        const slow = request(`${first.url}/v1/chat/completions`, {
          method: "POST",
          headers: { ...headers, expect: "100-continue" },
        });
        await once(slow, "continue");
        await erase();
        slow.end(JSON.stringify({ model: "m", user, messages: longChat(20, "ANA") }));
        const [response] = await once(slow, "response");
        expect([response.resume().statusCode, await left()]).toEqual([200, null]);
        await other.say(user, longChat(20, "ANA"), headers);
        expect(await left()).not.toBeNull();
      });

      test("holds against a request and its twins on both servers", async () => {
        const release = gate();
        onTestFinished(release.open);
        const { first, other, erase, left } = await begin(
          async ({ summary }) => void (summary && (await release.opened)),
        );
        const [question, reply] = longChat(2, "ANA");
        const nextTurn = [...longChat(2, "ANA"), ...Array(30).fill(reply), question];
        const twins = [first, first, other, other].map((server) => server.say(user, nextTurn, headers));
        await vi.waitFor(() => expect(first.upstream.summaries().length).toBeGreaterThan(1), 20_000);
        await erase();
        release.open();
        expect((await Promise.all(twins)).map(({ status }) => status)).toEqual([200, 200, 200, 200]);
        expect([(await other.get("/v1/chats")).chats, await left()]).toEqual([[], null]);
      });
    });

    test.each([false, true])("only summarized messages leave any text in the store (inspect: %s)", async (inspect) => {
      const { say, get, search, upstream } = await start({ inspect, settings: { recall: "auto", maxTokens: 700 } });
      await say("luis", [{ role: "system", content: "You work for Zafiro Sports." }, ...longChat(1, "SHORT")]);
      await say(ANA, [...longChat(30, "ANA"), { role: "user", content: "And ANA-7002, the turquoise one?" }]);
      const [{ id, report }] = (await get(BY_ANA)).chats;
      expect(report.recalled).not.toEqual([]);
      expect(String(upstream.chats().at(-1)?.bytes)).toContain("ANA-7002? I have been waiting");

      const data = await search();
      expect(data).toContain(SUMMARY);
      const said = ["Zafiro", "SHORT-7000", "turquoise", "ANA-7058"];
      expect(said.filter((text) => data.includes(text))).toEqual([]);
      // The facts keep single sentences. The recalled message has two.
      expect(data.includes("ANA-7002? I have been waiting")).toBe(false);
      const { messages } = upstream.chats().at(-1)?.body ?? {};
      expect((await get(`/v1/chats/${id}`)).input).toEqual(inspect ? { messages } : null);
    });

    test("another key neither sees, corrects nor erases them", async () => {
      const { say, get, json, erase } = await start({ inspect: true });
      await say(ANA, longChat(20, "ANA"));
      const before = await get("/v1/chats");
      const path = `/v1/chats/${before.chats[0].id}`;
      for (const key of [bearer("rival"), bearer("")]) {
        for (const list of ["/v1/chats", BY_ANA]) expect(await get(list, key)).toEqual({ chats: [], next: null });
        expect((await get(path, key)).error.code).toBe("chat_not_found");
        expect((await json(`${path}/correct`, { summary: "Wrong." }, key)).error.code).toBe("chat_not_found");
        await say(ANA, longChat(20, "ANA"), key);
        expect([await erase(path, key), await erase(BY_ANA, key)]).toEqual([{ deleted: false }, { deleted: 1 }]);
      }
      expect(await get("/v1/chats")).toEqual(before);
    });

    test("/v1/prepare makes a chat too", async () => {
      const { json, get, erase, search } = await start();
      const { chat } = await json("/v1/prepare", { model: "m", user: ANA, messages: longChat(20, "ANA") }, KEY);
      expect((await get(BY_ANA)).chats).toMatchObject([{ id: chat, summary: SUMMARY }]);
      expect(await erase(`/v1/chats/${chat}`)).toEqual({ deleted: true });
      expect((await search()).includes("ANA-70")).toBe(false);
    });

    test("an id or a user that no chat could have finds nothing", async () => {
      const { get, erase } = await start();
      for (const text of ["a%00b", "key:1", "%27%25", "x".repeat(1000)]) {
        expect((await get(`/v1/chats/${text}`)).error.code).toBe("chat_not_found");
        expect(await erase(`/v1/chats/${text}`)).toEqual({ deleted: false });
        expect(await erase(`/v1/chats?user=${text}`)).toEqual({ deleted: 0 });
      }
    });
  });
}
