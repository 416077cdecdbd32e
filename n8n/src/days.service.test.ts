import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HumanMessage } from "@langchain/core/messages";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { decodeStored, encodeMessage } from "../../src/core/messages/formats/codec.js";
import { type Postgres, startPostgres } from "../../test/support/postgres.js";
import { supply } from "../test/supply.js";
import { builtInStore, credentialStore } from "./stores.js";

vi.mock("n8n-workflow", () => ({ NodeOperationError: class extends Error {} }));
vi.mock("./node-sqlite.js", async () => ({ NodeSqlite: (await import("libsql")).default }));

const folder = mkdtempSync(join(tmpdir(), "summarizer-n8n-"));
vi.stubEnv("N8N_USER_FOLDER", folder);
let postgres: Postgres;
let credential: object;

beforeAll(async () => {
  postgres = await startPostgres();
  const { hostname: host, port, username: user, password } = new URL(postgres.url);
  credential = { host, port: Number(port), user, password, database: "postgres" };
});
afterEach(() => vi.useRealTimers());
afterAll(async () => {
  await Promise.all([builtInStore().close(), credentialStore(credential).close()]);
  await postgres.stop();
  rmSync(folder, { recursive: true });
});

const [MONDAY, TUESDAY, THURSDAY, FRIDAY] = ["02", "03", "05", "06"].map((day) => `2026-03-${day}T23:30:00.000Z`);

describe.each(["builtIn", "postgres"])("on %s storage", (storage) => {
  function conversation(settings = {}) {
    const workflow = crypto.randomUUID();
    const id = `n8n/${workflow}/node/s`;
    const store = storage === "postgres" ? credentialStore(credential) : builtInStore();
    function stepAt(time) {
      vi.setSystemTime(time);
      return supply({ workflow, storage, credential, ...settings });
    }
    const say = async (time, input) => (await stepAt(time)).memory.saveContext({ input }, { output: "Anotado." });
    async function times() {
      const rows = await store.read(id, [[0, 100]]);
      return (await decodeStored(rows.map(({ json }) => json))).map(({ appendedAt }) => appendedAt);
    }
    /** What the Chat Memory Manager does to delete the last messages, or to override them all. */
    async function rewrite(change) {
      const { chatHistory } = (await stepAt(Date.parse(FRIDAY) - 1000)).memory;
      const messages = change(await chatHistory.getMessages());
      await chatHistory.clear();
      // The clock stands still here, and what begins in the millisecond of a deletion is refused.
      vi.setSystemTime(Date.now() + 1);
      for (const message of messages) await chatHistory.addMessage(message);
    }
    async function overflow() {
      await say(MONDAY, "Mi pedido es PED-48213.");
      for (let turn = 0; turn < 12; turn++) await say(TUESDAY, "¿Cuándo llega lo que compré hace poco? ".repeat(10));
      const step = await stepAt(FRIDAY);
      return { ...step, history: await step.load() };
    }
    return { id, store, say, times, rewrite, overflow };
  }

  it.each([
    ["America/Mexico_City", "Mon 2026-03-02", 0],
    ["Europe/Madrid", "Tue 2026-03-03", 0],
    ["Madrid", "Mon 2026-03-02", 1],
  ])("dates a quote in the time zone %s", async (timeZone, day, warnings) => {
    const { history, model, log } = await conversation({ timeZone }).overflow();
    expect(history[0]?.text.match(/\w{3} 2026-\d\d-\d\d/)?.[0]).toBe(day);
    expect(history[0]?.text).toContain("Mi pedido es PED-48213.");
    expect(JSON.stringify(model.invoke.mock.calls[0])).toContain(day);
    expect(JSON.stringify(history.slice(1))).not.toContain("2026");
    expect(log.hints.filter(({ message }) => message.includes("time zone"))).toHaveLength(warnings);
  });

  it("keeps each time, and the lack of one, when the last message is deleted", async () => {
    const { id, store, say, times, rewrite } = conversation();
    await store.append(id, [encodeMessage(new HumanMessage("Hola."))]);
    await say(MONDAY, "Hola.");
    await say(TUESDAY, "Hola.");
    await rewrite((messages) => messages.slice(0, -1));
    await say(FRIDAY, "Hola.");
    expect(await times()).toEqual([undefined, MONDAY, MONDAY, TUESDAY, FRIDAY, FRIDAY]);
  });

  it("keeps the times of a replaced history, and gives its summary none", async () => {
    const { overflow, say, times, rewrite } = conversation({ options: { outputMessagesKey: "messages" } });
    await overflow();
    await say(THURSDAY, "Sigo esperando.");
    await rewrite((messages) => messages.slice(0, -1));
    const [summary, ...rest] = await times();
    expect([summary, new Set(rest)]).toEqual([undefined, new Set([TUESDAY, THURSDAY])]);
  });

  it("gives no time to messages that override the history", async () => {
    const { say, times, rewrite } = conversation();
    await say(MONDAY, "Hola.");
    await rewrite(() => [new HumanMessage("Hola.")]);
    expect(await times()).toEqual([undefined]);
  });
});
