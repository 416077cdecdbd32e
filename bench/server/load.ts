// Two servers on one PostgreSQL, under load, while the database crashes once and a server is killed.
import { setTimeout } from "node:timers/promises";
import { startPostgres } from "../../test/support/postgres.js";
import { countMessages } from "./count.js";
import { publish, send, startPeer, startServer, supportMessage } from "./harness.js";

const [THREADS, TURNS, CLIENTS, BUDGET] = [1000, 5, 32, 300];
const PATIENCE = 120_000;

type Message = ReturnType<typeof supportMessage>;

async function run(postgres: Awaited<ReturnType<typeof startPostgres>>): Promise<boolean> {
  const upstream = await startPeer("counting");
  const flags = { upstream: upstream.url, store: postgres.url, "max-tokens": BUDGET, "max-summary-tokens": 60 };
  const servers = await Promise.all([startServer(flags), startServer(flags)]);
  const seen = { requests: 0, unavailable: 0, busy: 0, broken: 0, repeated: 0, calls: 0, shortened: 0, over: 0 };

  /** Like a client behind a load balancer: any server, and another try after a 429, a 503 or a broken connection. */
  async function call<Result>(path: string, body?: object, headers?: Record<string, string>): Promise<Result> {
    for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; ) {
      const server = servers[seen.requests++ % servers.length];
      const answer = await send(server?.url + path, body && JSON.stringify(body), headers).catch(() => undefined);
      if (answer?.status === 200) return JSON.parse(answer.text);
      if (answer && answer.status !== 429 && answer.status !== 503) throw new Error(`${path}: ${answer.text}`);
      seen[!answer ? "broken" : answer.status === 429 ? "busy" : "unavailable"]++;
      await setTimeout(100);
    }
    throw new Error(`${path} had no answer in ${PATIENCE} ms.`);
  }
  function judge(sent: number, history: Message[]): void {
    seen.calls++;
    if (countMessages(history) > BUDGET) seen.shortened++;
    if (sent > BUDGET) seen.over++;
  }

  const acknowledged: Message[][] = Array.from({ length: THREADS }, () => []);
  let done = 0;
  let restarted: Promise<void> | undefined;
  async function converse(history: Message[], thread: number): Promise<void> {
    for (let turn = 0; turn < TURNS; turn++) {
      const positions = turn === 0 ? [0] : [2 * turn - 1, 2 * turn];
      const messages = positions.map((position) => supportMessage(thread, position));
      const [path, key] = [`/v1/threads/${thread}`, { "idempotency-key": `turn-${turn}` }];
      if ((await call<{ repeated: boolean }>(`${path}/messages`, { messages }, key)).repeated) seen.repeated++;
      history.push(...messages);
      const prepared = await call<{ messages: Message[] }>(`${path}/prepare`, { model: "scripted" });
      judge(countMessages(prepared.messages), history);
      const chat = { model: "scripted", messages: history };
      judge(
        (await call<{ usage: { prompt_tokens: number } }>("/v1/chat/completions", chat)).usage.prompt_tokens,
        history,
      );

      if (++done === (THREADS * TURNS) / 4) restarted = postgres.restart();
      if (done === (THREADS * TURNS) / 2) {
        servers[1].child.kill("SIGKILL");
        // The balancer takes a moment to notice.
        void setTimeout(1000).then(() => servers.pop());
      }
    }
  }
  async function forEachThread(work: (history: Message[], thread: number) => Promise<void>): Promise<void> {
    const waiting = acknowledged.entries();
    const client = async (): Promise<void> => {
      for (const [thread, history] of waiting) await work(history, thread);
    };
    await Promise.all(Array.from({ length: CLIENTS }, client));
  }

  const started = performance.now();
  await forEachThread(converse);
  await restarted;
  const seconds = (performance.now() - started) / 1000;
  const { requests } = seen;

  const faults = { lost: 0, duplicated: 0, disordered: 0 };
  await forEachThread(async (history, thread) => {
    const { messages } = await call<{ messages: Message[] }>(`/v1/threads/${thread}/export`);
    const stored = messages.map(({ content }) => content);
    faults.lost += history.filter(({ content }) => !stored.includes(content)).length;
    faults.duplicated += stored.length - new Set(stored).size;
    if (JSON.stringify(messages) !== JSON.stringify(history)) faults.disordered++;
  });

  const figures = {
    "Messages acknowledged": acknowledged.flat().length,
    "**Lost**": faults.lost,
    "**Duplicated**": faults.duplicated,
    "Threads that differ from what was sent": faults.disordered,
    "Model inputs counted (prepared threads and proxied calls)": seen.calls,
    [`Of those, with a history over the budget of ${BUDGET}`]: seen.shortened,
    "**Over budget**": seen.over,
    "Tried again after a 503": seen.unavailable,
    "Tried again after a 429": seen.busy,
    "Tried again after a broken connection": seen.broken,
    "Retried appends that had already been stored": seen.repeated,
    "Requests a second": Math.round(requests / seconds),
  };
  publish("load", [
    `| ${THREADS.toLocaleString("en")} threads, ${CLIENTS} clients, ${seconds.toFixed(0)} s | Count |`,
    "| --- | --- |",
    ...Object.entries(figures).map(([name, count]) => `| ${name} | ${count.toLocaleString("en")} |`),
  ]);
  return faults.disordered + seen.over === 0;
}

const postgres = await startPostgres();
process.exit((await run(postgres).finally(postgres.stop)) ? 0 : 1);
