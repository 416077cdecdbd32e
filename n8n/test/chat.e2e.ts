import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { postgresStore } from "../../src/adapters/stores/postgres.js";
import { createSummarizer } from "../../src/index.js";
import { type Postgres, startPostgres } from "../../test/support/postgres.js";
import { type N8n, startN8n } from "./host.js";
import { REPLY, type Sent, startScriptedOpenAi, textOf } from "./scripted-openai.js";
import { publishShop } from "./shop.js";

let n8n: N8n;
let model: Awaited<ReturnType<typeof startScriptedOpenAi>>;
let postgres: Postgres;
let openAi: string;

beforeAll(async () => {
  model = await startScriptedOpenAi();
  postgres = await startPostgres();
  n8n = await startN8n();
  openAi = await credential("openAiApi", { apiKey: "scripted", url: model.url });
});
afterAll(() => Promise.all([n8n?.stop(), model?.stop(), postgres?.stop()]));

const credential = async (type, data) => (await n8n.rest("credentials", { name: type, type, data })).id;

function postgresCredential(changes = {}) {
  const { hostname: host, port, username: user, password } = new URL(postgres.url);
  return credential("postgres", { host, port: Number(port), user, password, database: "postgres", ...changes });
}

/** The history in the agent's latest request: all between its system message and the turn in progress. */
function lastHistory(): Sent[] {
  const sent: Sent[] = model.agent.at(-1);
  return sent.slice(
    1,
    sent.findLastIndex(({ role }) => role === "user"),
  );
}

async function lastExecution(shop) {
  const filter = encodeURIComponent(JSON.stringify({ workflowId: shop.id }));
  const { data } = await vi.waitFor(async () => {
    const [latest] = (await n8n.rest(`executions?filter=${filter}&limit=1`)).results;
    expect(latest.status).toMatch(/success|error/);
    return n8n.rest(`executions/${latest.id}`);
  }, 30_000);
  return createRequire(`${process.env.SUMMARIZER_N8N_HOST}/`)("flatted").parse(data).resultData;
}

const measure = createSummarizer({ model: "extractive", maxTokens: 1_000_000 });

/** One turn, with the checks that hold for every turn. */
async function turn(shop, session: string, text: string) {
  expect(await shop.say(session, text)).toBe(REPLY);
  const history = lastHistory();
  expect((await measure.prepare(history)).report.tokensBefore).toBeLessThanOrEqual(1024);
  expect(history[0]?.role ?? "user").toBe("user");
  let open: unknown[] = [];
  for (const { role, tool_calls = [], tool_call_id } of model.agent.at(-1)) {
    if (role === "tool") expect(open.shift()).toBe(tool_call_id);
    else expect(open).toEqual([]);
    if (role !== "tool") open = tool_calls.map(({ id }) => id);
  }
  expect(history.filter((message) => textOf(message).includes("Resumen de la conversación")).length).toBeLessThan(2);
  return history.map(textOf).join("\n");
}

const OPENING = "Hola, mi correo es lucia@example.com. ¿Dónde está mi pedido PED-48213?";
const LATER = [
  "¿Y qué hay de PED-51907 y PED-60342? Los necesito para una travesía por los Pirineos con unos amigos.",
  "Otra duda: si la chaqueta me queda grande, ¿puedo cambiarla en la tienda o tengo que enviarla por mensajero?",
];

/** Chats until `count` more summaries have been written. */
async function chatThrough(count: number, shop, session: string) {
  const goal = model.summaries.length + count;
  let history = "";
  for (let index = 0; model.summaries.length < goal; index++) {
    expect(index).toBeLessThan(12 * count);
    history = await turn(shop, session, LATER[index % 2]);
  }
  return history;
}

describe.each(["built-in storage", "PostgreSQL"])("the shipped workflow on %s", (storage) => {
  it("keeps a chat with tool calls through several summaries and a restart", async () => {
    const onPostgres = storage === "PostgreSQL";
    const shop = await publishShop(n8n, { openAi, postgres: onPostgres ? await postgresCredential() : undefined });
    expect(await turn(shop, "lucia", OPENING)).toBe("");
    expect(await turn(shop, "lucia", "Gracias.")).toContain("ES7730219945");
    expect(lastHistory().map(({ role }) => role)).toEqual(["user", "assistant", "tool", "assistant"]);
    await chatThrough(2, shop, "lucia");

    const written = model.summaries.length;
    await n8n.restart();
    const resumed = await turn(shop, "lucia", "Sigo aquí.");
    // The summary from before the restart is either shown or extended.
    expect(resumed + JSON.stringify(model.summaries.slice(written))).toContain(`Resumen número ${written}:`);
    expect(JSON.stringify(model.summaries.slice(written))).not.toContain(OPENING);

    const history = await chatThrough(1, shop, "lucia");
    const latest = model.summaries.length;
    expect(history).toContain(`Resumen de la conversación hasta ahora: Resumen número ${latest}:`);
    expect(JSON.stringify(model.summaries.at(-1))).toContain(`anterior:\\nResumen número ${latest - 1}:`);
    for (const value of ["lucia@example.com", "PED-48213", "ES7730219945"]) expect(history).toContain(value);
    expect((await shop.previousSession("lucia"))[0].kwargs.content).toBe(OPENING);
    expect(await turn(shop, "another customer", "Hola.")).toBe("");

    const store = postgresStore(postgres.url);
    onTestFinished(() => store.close());
    expect(await store.list({ prefix: `n8n/${shop.id}/` })).toHaveLength(onPostgres ? 2 : 0);
    if (!onPostgres) expect(existsSync(join(n8n.folder, ".n8n/summarizer/conversations.db"))).toBe(true);
  });
});

it.each([
  { agentVersion: 3.1, streaming: true },
  { agentVersion: 2.2, streaming: true },
  { agentVersion: 2.2, streaming: false },
])("shows the customer nothing of a summary: agent $agentVersion, streaming $streaming", async (variant) => {
  const shop = await publishShop(n8n, { openAi, ...variant });
  // Other workflows have a session of this name.
  expect(await turn(shop, "lucia", OPENING)).toBe("");
  const history = await chatThrough(2, shop, "lucia");
  expect(history).toContain(`Resumen número ${model.summaries.length}:`);
  expect(history).toContain("lucia@example.com");
});

it("replaces the stored history when Output Messages Key is messages", async () => {
  const shop = await publishShop(n8n, { openAi, options: { outputMessagesKey: "messages" } });
  await turn(shop, "lucia", OPENING);
  await chatThrough(1, shop, "lucia");
  const stored = (await shop.previousSession("lucia")).map(({ kwargs }) => kwargs.content);
  expect(stored[0]).toContain(`Resumen número ${model.summaries.length}:`);
  expect(stored).not.toContain(OPENING);
});

it("finds the Chat Trigger's session when a node in between drops it", async () => {
  const shop = await publishShop(n8n, { openAi, dropSessionId: true });
  await turn(shop, "lucia", OPENING);
  expect(await turn(shop, "lucia", "Gracias.")).toContain(OPENING);
  expect(await turn(shop, "another customer", "Hola.")).toBe("");
});

it("answers the Chat Memory Manager, and hides a call whose result it deleted", async () => {
  const shop = await publishShop(n8n, { openAi });
  await turn(shop, "lucia", OPENING);
  expect((await shop.manage("load", "lucia")).messages[0].human).toBe(OPENING);
  await shop.manage("deleteTwo", "lucia");
  await shop.manage("insert", "lucia");
  expect(await turn(shop, "lucia", "Hola.")).toBe(`${OPENING}\nSoy socio del club.`);
  await shop.manage("deleteAll", "lucia");
  expect(await turn(shop, "lucia", "Hola.")).toBe("");
});

it.each(["built-in storage", "PostgreSQL"])(
  "remembers a user's last session, and erases them, on %s",
  async (storage) => {
    const shop = await publishShop(n8n, {
      openAi,
      postgres: storage === "PostgreSQL" ? await postgresCredential() : undefined,
      userId: '={{ $json.sessionId.split("-")[0] }}',
      options: { rememberUsers: true, keepTools: "consultar_pedido" },
    });
    expect(await turn(shop, "lucia-1", OPENING)).toBe("");
    expect(await turn(shop, "marta-1", "Soy Marta.")).toBe("");
    expect(await turn(shop, "lucia-2", "Hola.")).toMatch(/earlier conversations.*PED-48213/s);
    await shop.manage("deleteAll", "lucia-9");
    for (const session of ["lucia-1", "lucia-2"]) expect((await shop.manage("load", session)).messages).toEqual([]);
    expect(await turn(shop, "lucia-3", "Hola.")).toBe("");
    expect(await turn(shop, "marta-1", "Sigo aquí.")).toContain("Soy Marta.");
  },
);

it("goes on when the summary model fails, with its input, output and warning in the execution's log", async () => {
  const shop = await publishShop(n8n, { openAi, options: { maxTokens: 400, maxSummaryTokens: 100 } });
  model.refuseSummaries = true;
  onTestFinished(() => {
    model.refuseSummaries = false;
  });
  await turn(shop, "lucia", OPENING);
  for (const text of [...LATER, "Gracias."]) await turn(shop, "lucia", text);
  expect(JSON.stringify(lastHistory())).toContain("PED-48213");
  const [load, save] = (await lastExecution(shop)).runData["Summarizer node"];
  expect(load.data.ai_memory[0][0].json.report.summarySource).toBe("stand-in");
  expect(load.hints[0].type).toBe("warning");
  expect(save.inputOverride.ai_memory[0][0].json.messages[0].kwargs.content).toBe("Gracias.");
});

it.each([
  ["an SSH tunnel", { sshTunnel: true }, "cannot open an SSH tunnel"],
  ["SSL that the server lacks", { ssl: "require" }, "does not support SSL"],
])("refuses a Postgres credential with %s", async (_name, changes, message) => {
  const shop = await publishShop(n8n, { openAi, postgres: await postgresCredential(changes) });
  await expect(shop.say("lucia", "Hola.")).rejects.toThrow("500");
  expect((await lastExecution(shop)).error.message).toContain(message);
});
