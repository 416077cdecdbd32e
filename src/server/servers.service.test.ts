import pg from "pg";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { gate, longChat, mockUpstream, testServer } from "../../test/support/mock-upstream.js";
import { type Postgres, startPostgres } from "../../test/support/postgres.js";
import { postgresStore } from "../adapters/stores/postgres.js";

let postgres: Postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres.stop());

test("two servers that race on a thread leave one summary, and hold no connection while the model writes", async () => {
  const release = gate();
  let written = 0;
  const upstream = await mockUpstream(async (_, response) => {
    const content = `This is version ${++written} of what the customer asked.`;
    await release.opened;
    return response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }] }));
  });
  const pools = [1, 2].map(() => new pg.Pool({ connectionString: postgres.url, max: 1 }));
  onTestFinished(async () => void (await Promise.all(pools.map((pool) => pool.end()))));
  const servers = await Promise.all(
    pools.map((pool) => testServer({ upstream: upstream.url, store: postgresStore(pool) })),
  );
  await servers[0].send("/v1/threads/a/messages", { messages: longChat(20) });

  const racing = servers.map(({ json }) => json("/v1/threads/a/prepare", { model: "m" }));
  await vi.waitFor(() => expect(written).toBe(2), 30_000);
  expect(pools.map((pool) => pool.totalCount - pool.idleCount)).toEqual([0, 0]);
  const held = await pools[0].query(`
    SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()
    AND (state <> 'idle' OR pid IN (SELECT pid FROM pg_locks))`);
  expect(held.rows).toEqual([]);
  const late = { role: "assistant", content: "Appended while both were writing." };
  await servers[1].send("/v1/threads/a/messages", { messages: [late] });
  release.open();

  const [first, second] = await Promise.all(racing);
  const stored = await servers[1].json("/v1/threads/a/export");
  expect(stored.summary).toMatch(/version [12]/);
  expect([first.report.summary, second.report.summary, written]).toEqual([stored.summary, stored.summary, 2]);
  expect(stored.messages).toEqual([...longChat(20), late]);
});

test("a database that is down gives 503, and the same server answers once it is back", async () => {
  const { send, json } = await testServer({ model: "extractive", store: postgresStore(postgres.url) });
  const body = { messages: longChat(1) };
  await send("/v1/threads/b/messages", body);
  await postgres.restart(async () => {
    for (const request of [["/healthz"], ["/v1/threads/b/messages", body], ["/v1/chat/completions", body]]) {
      expect((await send(...request)).status).toBe(503);
    }
  });
  expect([await json("/healthz"), (await json("/v1/threads/b")).length]).toEqual([{ status: "ok" }, 1]);
});
