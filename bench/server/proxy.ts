// The proxy's latency beside a bare forwarding proxy's, and its memory under load.
import assert from "node:assert/strict";
import { join } from "node:path";
import { type Answer, folder, metric, publish, send, startPeer, startServer, supportMessage } from "./harness.js";

const [MESSAGES, BUDGET, WARM_UP, ROUNDS] = [200, 4000, 3000, 3000];
const [CONVERSATIONS, CLIENTS, STAGES, STAGE_REQUESTS] = [20, 16, 6, 5000];

const upstream = await startPeer("instant");
const bare = await startPeer("bare", upstream.url);
const ours = await startServer({ upstream: upstream.url, store: join(folder, "threads.db"), "max-tokens": BUDGET });

/** A system prompt and the turns, ending on the user's. `ending` makes that last message one never seen before. */
function bodyOf(conversation: number, length: number, ending = ""): Buffer {
  const turns = Array.from({ length: length - 1 }, (_, position) => supportMessage(conversation, position));
  const last = turns.pop();
  const system = { role: "system", content: "Eres el agente de atención al cliente de una tienda de deportes." };
  const messages = [system, ...turns, { ...last, content: last?.content + ending }];
  return Buffer.from(JSON.stringify({ model: "scripted", messages }));
}

async function chat(url: string, body: Buffer, name = ""): Promise<Answer> {
  const answer = await send(`${url}/v1/chat/completions`, body, name ? { "x-summarizer-conversation": name } : {});
  assert.equal(answer.status, 200, answer.text);
  return answer;
}

/** Holds the conversation turn by turn, so that its checkpoints lie where a real one's would. */
async function grow(conversation: number, name?: string): Promise<void> {
  for (let length = 2; length <= MESSAGES; length += 2) await chat(ours.url, bodyOf(conversation, length), name);
}

/** One request at a time, to each in turn, in an order that rotates. */
async function measure(bodyFor: (round: number) => Buffer, rounds: number, name?: string): Promise<number[][]> {
  const targets = [upstream, bare, ours].map(({ url }) => ({ url, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    const body = bodyFor(round);
    for (const { url, times } of [...targets, ...targets].slice(round % 3, (round % 3) + 3)) {
      const started = performance.now();
      await chat(url, body, name);
      times.push(performance.now() - started);
    }
  }
  return targets.map(({ times }) => times.sort((a, b) => a - b));
}

await grow(0);
await grow(0, "ticket-0");
const whole = bodyOf(0, MESSAGES);
await measure((round) => bodyOf(0, MESSAGES, ` [${round}]`), WARM_UP, "ticket-0");
const calls = await metric(ours.url, "summary_calls_total");
const edited = (round: number): Buffer => bodyOf(0, MESSAGES, ` (${round})`);
const cases = {
  "A new last message each time, in a named conversation": await measure(edited, ROUNDS, "ticket-0"),
  // Each of these is a new chat, with its own copy of the state.
  "The same, with no conversation name": await measure(edited, ROUNDS),
  "One request again and again, with no name": await measure(() => whole, ROUNDS),
};
assert(
  calls > 0 && calls === (await metric(ours.url, "summary_calls_total")),
  "No summary may be written while timing.",
);
const { headers } = await chat(ours.url, whole);

const quantile = (times: number[] = [], share = 0.5): number => times[Math.floor(times.length * share)] ?? Number.NaN;
const rows = Object.entries(cases).map(([name, times]) => {
  const ratio = quantile(times[2]) / quantile(times[1]);
  const cells = times.map((one) => `${quantile(one).toFixed(2)} (${quantile(one, 0.99).toFixed(2)})`);
  return `| ${name} | ${cells.join(" | ")} | ${ratio.toFixed(2)}x |`;
});
console.error(`${rows.join("\n")}\nMeasuring memory under load…`);

/** The requests a second, and the resident memory after each stage. */
async function underLoad(nameOf: (conversation: number) => string): Promise<string[]> {
  for (let conversation = 1; conversation < CONVERSATIONS; conversation++)
    await grow(conversation, nameOf(conversation));
  const memory: string[] = [];
  const started = performance.now();
  for (let stage = 1, sent = 0; stage <= STAGES; stage++) {
    const client = async (): Promise<void> => {
      while (sent < stage * STAGE_REQUESTS) {
        const conversation = sent % CONVERSATIONS;
        await chat(ours.url, bodyOf(conversation, MESSAGES, ` {${sent++}}`), nameOf(conversation));
      }
    };
    await Promise.all(Array.from({ length: CLIENTS }, client));
    memory.push(((await metric(ours.url, "resident_memory_bytes")) / 2 ** 20).toFixed(0));
  }
  return [((STAGES * STAGE_REQUESTS) / ((performance.now() - started) / 1000)).toFixed(0), memory.join(", ")];
}

const named = await underLoad((conversation) => `ticket-${conversation}`);
const nameless = await underLoad(() => "");

publish("proxy", [
  `${MESSAGES} messages, ${Math.round(whole.length / 1000)} KB, ${headers["x-summarizer-tokens-before"]} tokens ` +
    `shortened to ${headers["x-summarizer-tokens-after"]}. Median (99th percentile) of ${ROUNDS} requests, in ms:`,
  "",
  "| Request | No proxy | Bare proxy | `serve` | Ratio to bare |",
  "| --- | --- | --- | --- | --- |",
  ...rows,
  "",
  `Then ${CLIENTS} clients, over ${CONVERSATIONS} such conversations, with a new last message each time:`,
  "",
  `| Conversations | Requests a second | Resident MB after each ${STAGE_REQUESTS.toLocaleString("en")} requests |`,
  "| --- | --- | --- |",
  `| Named | ${named.join(" | ")} |`,
  `| With no name | ${nameless.join(" | ")} |`,
]);
process.exit();
