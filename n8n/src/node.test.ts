import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AIMessage, HumanMessage, SystemMessage, ToolMessage } from "@langchain/core/messages";
import { afterAll, expect, it, vi } from "vitest";
import { createSummarizer } from "../../src/adapters/create-summarizer.js";
import { node, scripted, supply } from "../test/supply.js";
import { builtInStore, credentialStore, poolSettings } from "./stores.js";

// n8n is too large for the quick tests, and Node 20 has no node:sqlite. `npm run test:n8n` runs on both.
vi.mock("n8n-workflow", () => ({ NodeOperationError: class extends Error {} }));
vi.mock("./node-sqlite.js", async () => ({ NodeSqlite: (await import("libsql")).default }));

const folder = mkdtempSync(join(tmpdir(), "summarizer-n8n-"));
vi.stubEnv("N8N_USER_FOLDER", folder);
afterAll(() =>
  builtInStore()
    .close()
    .then(() => rmSync(folder, { recursive: true })),
);

const call = (...ids) =>
  new AIMessage({ content: [], tool_calls: ids.map((id) => ({ id, name: "pedido", args: {} })) });
const result = (id, content = "en reparto") => new ToolMessage({ content, tool_call_id: id, name: "pedido" });
const texts = (messages) => messages.map(({ text }) => text);

async function fill({ memory }, turns = 12) {
  await memory.saveContext({ input: "Mi pedido es PED-48213." }, { output: "Anotado." });
  for (let turn = 0; turn < turns; turn++) {
    const question = new HumanMessage("¿Cuándo llega lo que compré la semana pasada? ".repeat(8));
    await memory.chatHistory.addMessages([question, call(`c${turn}`), result(`c${turn}`), new AIMessage("Pronto.")]);
  }
}

it("shows the settings with their labels and defaults", () => {
  const { properties, inputs, outputs } = node.description;
  const shown = (list) => Object.fromEntries(list.map((one) => [one.displayName, one.default]));
  expect(shown(properties)).toMatchObject({
    "Initial Summarization Prompt": "Create a summary of the conversation above:",
    "Existing Summarization Prompt": expect.stringContaining("{existing_summary}"),
    "Default Final Prompt": "Summary of the conversation so far: {summary}",
  });
  expect(shown(properties.at(-1)?.options)).toMatchObject({
    "Output Messages Key": "llm_input_messages",
    "Max Tokens": 1024,
    "Max Summary Tokens": 256,
  });
  expect([inputs[0]?.displayName, outputs]).toEqual(["Model", ["ai_memory"]]);
});

it("gives the agent a summary with quotes, as LangChain messages, and keeps the whole history", async () => {
  const step = await supply({ finalPrompt: "Hasta ahora: {summary}" });
  await fill(step);
  const history = await step.load();
  expect(history[0]).toBeInstanceOf(HumanMessage);
  expect(history[0]?.text).toMatch(/^Hasta ahora: Quiere devolver algo\..*PED-48213/s);
  expect(step.log.outputs.at(-1).report.tokensAfter).toBeLessThanOrEqual(1024);
  expect(await step.memory.chatHistory.getMessages()).toHaveLength(50);
  expect(step.model.invoke).toHaveBeenCalledWith(expect.anything(), expect.objectContaining({ callbacks: [] }));
});

it.each([
  ["on top of the default", {}, true],
  ["inside a Max Tokens that was added and left at 1024", { maxTokens: 1024 }, false],
])("counts a stored system message %s", async (workflow, options, isOnTop) => {
  const step = await supply({ workflow, options });
  await step.memory.chatHistory.addMessage(new SystemMessage("Verifica al cliente con su correo. ".repeat(30)));
  await fill(step);
  await step.load();
  const { budget, sections } = step.log.outputs.at(-1).report;
  expect(sections.system).toBeGreaterThan(200);
  expect(budget).toBe(isOnTop ? 1024 + sections.system : 1024);
});

it("clears old results under the agent preset, whose prompts replace those that were left as they came", async () => {
  const step = await supply({ workflow: "preset", options: { preset: "agent", maxTokens: 3000 } });
  const work = (turn) => [
    new HumanMessage("Mira el pedido."),
    call(`c${turn}`),
    result(`c${turn}`, "en reparto ".repeat(200)),
    new AIMessage("Hecho."),
  ];
  for (let turn = 0; turn < 9; turn++) await step.memory.chatHistory.addMessages(work(turn));
  expect(texts(await step.load()).join()).toContain("[Cleared to save room: the result of pedido");
  expect(step.model.invoke).not.toHaveBeenCalled();
  await fill(step, 40);
  await step.load();
  expect(JSON.stringify(step.model.invoke.mock.calls[0])).toContain("## Constraints");
});

it("summarizes once however many steps load the memory", async () => {
  const first = await supply({ workflow: "steps" });
  await fill(first);
  const history = await first.load();
  const second = await supply({ workflow: "steps" });
  expect(texts(await second.load())).toEqual(texts(history));
  expect(second.model.invoke).not.toHaveBeenCalled();
});

it("calls each execution's own model when executions overlap", async () => {
  const names = ["Ana pregunta.", "Luis pregunta."];
  const steps = await Promise.all(
    names.map((name) => supply({ workflow: "overlap", input: { sessionId: name }, model: scripted(name) })),
  );
  for (const step of steps) await fill(step);
  const histories = await Promise.all(steps.map((step) => step.load()));
  expect(histories.map(([first]) => first?.text)).toEqual(names.map((name) => expect.stringContaining(name)));
});

it("warns of a model that hangs, and does not wait for it at the next step", async () => {
  const model = { invoke: vi.fn(() => new Promise(() => {})) };
  const settings = { workflow: "dead", model, options: { summaryTimeout: 20 } };
  const first = await supply(settings);
  await fill(first);
  expect((await first.load())[0]?.text).toContain("PED-48213");
  expect(first.log.hints.map(({ message }) => message).join()).toContain("raise Summary Timeout");
  await (await supply(settings)).load();
  expect(model.invoke).toHaveBeenCalledOnce();
});

it("sends smaller chunks when n8n has reworded the model's overflow error", async () => {
  const model = scripted();
  const description = "This model's maximum context length is 1024 tokens.";
  model.invoke.mockRejectedValueOnce(Object.assign(new Error("Bad request"), { description }));
  const step = await supply({ model });
  await fill(step);
  await step.load();
  expect(step.log.outputs.at(-1).report.summarySource).toBe("model");
});

it("keeps a provider's error text from becoming HTML in the editor", async () => {
  const step = await supply({ model: { invoke: () => Promise.reject(new Error("<b>no</b>")) } });
  await fill(step);
  await step.load();
  expect(step.log.hints[0].message).toContain("&#60;b&#62;no");
});

it("keeps workflows, nodes and sessions apart, and shares a defined key within one workflow", async () => {
  const keyed = { workflow: "apart", sessionIdType: "customKey", sessionKey: "s" };
  await (await supply({ workflow: "apart" })).memory.chatHistory.addUserMessage("by session");
  await (await supply(keyed)).memory.chatHistory.addAIMessage("by key");
  const seen = async (settings) => texts(await (await supply(settings)).load());
  expect(await seen({ workflow: "apart" })).toEqual(["by session"]);
  expect(await seen({ ...keyed, id: "other" })).toEqual(["by key"]);
  expect(await seen({ workflow: "other" })).toEqual([]);
  expect(await seen({ workflow: "apart", id: "other" })).toEqual([]);
  expect(await seen({ workflow: "apart", input: { sessionId: 0 } })).toEqual([]);
  expect(await seen({ ...keyed, workflow: "other" })).toEqual([]);
});

it("leaves out calls without results and results without calls, wherever they are", async () => {
  const { memory, load } = await supply();
  const thought = new AIMessage({ content: [{ type: "tool_use", id: "e", name: "pedido", input: {} }] });
  const whole = [new HumanMessage("dos"), call("c", "d"), result("c"), result("d"), thought, result("e")];
  await memory.chatHistory.addMessages([result("x"), new HumanMessage("uno"), call("a", "b"), result("a")]);
  await memory.chatHistory.addMessages([...whole, result("y"), call("z")]);
  expect((await load()).map(({ content }) => content)).toEqual(["uno", ...whole.map(({ content }) => content)]);
});

it("keeps the summary when the Chat Memory Manager rewrites a replaced history", async () => {
  const step = await supply({ options: { outputMessagesKey: "messages" } });
  await fill(step);
  await step.load();
  const { chatHistory } = step.memory;
  const messages = await chatHistory.getMessages();
  expect(messages.length).toBeLessThan(10);
  await chatHistory.clear();
  for (const message of messages.slice(0, -1)) await chatHistory.addMessage(message);
  await fill(step);
  const history = texts(await step.load()).join();
  expect(history.match(/Summary of the conversation/g)).toHaveLength(1);
  expect(JSON.stringify(step.model.invoke.mock.lastCall)).toContain("Quiere devolver algo.");
});

it("forgets messages and summary on clear", async () => {
  const step = await supply();
  await fill(step);
  await step.load();
  await step.memory.clear();
  expect([await step.load(), await step.memory.chatHistory.getMessages()]).toEqual([[], []]);
});

it("stores a structured reply as JSON, and no empty one", async () => {
  const { memory, load } = await supply();
  await memory.saveContext({ input: 42 }, { output: { talla: "M" } });
  await memory.saveContext({ input: "¿Hola?" }, { output: "" });
  expect(texts(await load())).toEqual(["42", '{"talla":"M"}', "¿Hola?"]);
});

it("stops with a cancelled execution, and logs the error", async () => {
  const step = await supply({ signal: AbortSignal.abort(new Error("cancelled")) });
  await expect(step.load()).rejects.toThrow("cancelled");
  expect(step.log.outputs).toEqual([expect.any(Error)]);
});

it.each([
  [{ finalPrompt: "Resumen" }, /Default Final Prompt.*\{summary\}/],
  [{ options: { maxTokens: 200 } }, /Max Summary Tokens \(256\) must be below Max Tokens \(200\)/],
  [{ input: {} }, /no sessionId/],
  [{ input: { sessionId: {} } }, /must be a number, or a text/],
  [{ input: { sessionId: "x".repeat(401) } }, /up to 400 characters/],
  [{ sessionIdType: "customKey" }, /Key is empty/],
  [{ workflow: "" }, /Save it/],
])("refuses bad settings in the form's words: %#", async (settings, message) => {
  await expect(supply(settings)).rejects.toThrow(message);
});

it("follows the Postgres credential's SSL settings, refuses its SSH tunnel, and reuses its pool", () => {
  expect(poolSettings({}).ssl).toBe(false);
  expect(poolSettings({ ssl: "require" }).ssl).toBe(true);
  expect(poolSettings({ allowUnauthorizedCerts: true }).ssl).toEqual({ rejectUnauthorized: false });
  expect(() => poolSettings({ sshTunnel: true })).toThrow("SSH tunnel");
  expect(credentialStore({ password: "a" })).toBe(credentialStore({ password: "a" }));
  expect(credentialStore({ password: "a" })).not.toBe(credentialStore({ password: "b" }));
});

it("gives the agent the model's notes under their day, and shows them in the log", async () => {
  const model = scripted("<summary>Espera un pedido.</summary>\n<notes>\n! Su pedido es PED-48213\n</notes>");
  const step = await supply({ model });
  await fill(step);
  const [record] = await step.load();
  expect(record.text).toMatch(/Espera un pedido\.\n\nNotes:\n\w{3} [\d-]{10}\n- Su pedido es PED-48213\n/);
  expect(step.log.outputs.at(-1).report.facts).toContain("Su pedido es PED-48213");
});

it("gives the agent a pin that the library made, before there is a summary", async () => {
  const step = await supply({ workflow: "pins" });
  await createSummarizer({ model: "extractive" }).thread("n8n/pins/node/s", { store: builtInStore() }).pin("Sin vales");
  expect(texts(await step.load())).toEqual([expect.stringContaining("- pinned: Sin vales")]);
  await step.memory.saveContext({ input: "Hola" }, { output: "Dime." });
  expect(texts(await step.load())).toEqual([expect.stringMatching(/- pinned: Sin vales\n.*Hola$/s), "Dime."]);
  expect(texts(await step.memory.chatHistory.getMessages())).toEqual(["Hola", "Dime."]);
  expect(step.model.invoke).not.toHaveBeenCalled();
});

/** A session of one workflow, in which users are remembered. */
const session = (workflow, sessionId, userId, given = {}) =>
  supply({ workflow, input: { sessionId }, userId, options: { rememberUsers: true }, ...given });
const complain = ({ memory }) => memory.saveContext({ input: "Mi pedido es PED-48213." }, { output: "Anotado." });

it("opens a user's new session with the notes of the last, before its first message is saved", async () => {
  await complain(await session("returning", "1", 7));
  const second = await session("returning", "2", "7");
  const opening = await second.load();
  expect(opening[0]).toBeInstanceOf(HumanMessage);
  expect(texts(opening).join()).toMatch(/earlier conversations.*PED-48213/s);
  await second.memory.saveContext({ input: "Hola" }, { output: "Dime." });
  expect(texts(await second.load()).join()).toMatch(/PED-48213.*Hola/s);
  expect(texts(await second.memory.chatHistory.getMessages())).toEqual(["Hola", "Dime."]);
  expect(second.model.invoke).toHaveBeenCalledTimes(1);
  for (const other of [
    await session("returning", "3", 8),
    await session("returning", "4", ""),
    await session("returning", "5", 7, { options: {} }),
    await session("another workflow", "1", 7),
  ])
    expect(await other.load()).toEqual([]);
});

it("erases all of a user's sessions, also one that the Chat Memory Manager has rewritten", async () => {
  for (const [id, user] of ["nuria", "nuria", "marta"].entries()) await complain(await session("erasing", id, user));
  const { chatHistory } = (await session("erasing", 0, "nuria")).memory;
  const [first] = await chatHistory.getMessages();
  await chatHistory.clear();
  await chatHistory.addMessage(first);
  const left = async () => (await builtInStore().list({ prefix: "n8n/erasing/" })).map(({ id }) => id.at(-1));
  const erase = async (user) => (await session("erasing", "x", user, { options: { eraseUser: true } })).memory.clear();
  await expect(erase("")).rejects.toThrow("User ID is empty");
  expect(await left()).toHaveLength(3);
  await erase("nuria");
  expect(await left()).toEqual(["2"]);
});

it("gives a session from before User ID to its user, and refuses another user or an object", async () => {
  await complain(await session("older", "1", undefined));
  const own = await session("older", "1", "nuria");
  expect(await own.load()).toHaveLength(2);
  await expect((await session("older", "1", "marta")).load()).rejects.toThrow("another user");
  await expect(session("older", "1", { id: 1 })).rejects.toThrow("A User ID must be");
});

it("keeps the newest result of a tool in Keep Tools", async () => {
  const step = await supply({ options: { preset: "agent", maxTokens: 3000, keepTools: "notas, plan" } });
  const plan = new AIMessage({ content: [], tool_calls: [{ id: "p", name: "plan", args: {} }] });
  const steps = "Primero las botas. ".repeat(40);
  const written = new ToolMessage({ content: steps, tool_call_id: "p", name: "plan" });
  await step.memory.chatHistory.addMessages([new HumanMessage("Planea."), plan, written, new AIMessage("Hecho.")]);
  await fill(step, 40);
  expect(texts(await step.load())).toContain(steps);
  expect(step.model.invoke).toHaveBeenCalled();
});

it("dates a message on a new day for the agent alone", async () => {
  const { memory, load } = await supply();
  for (const createdAt of ["2026-03-02T10:00:00Z", "2026-03-23T10:00:00Z"]) {
    const asked = new HumanMessage({ content: "¿Llega?", additional_kwargs: { createdAt } });
    await memory.chatHistory.addMessages([asked, new AIMessage("Mañana.")]);
  }
  expect((await load())[2].text).toBe("[Mon 2026-03-23, 21 days later]\n\n¿Llega?");
  expect((await memory.chatHistory.getMessages())[2].text).toBe("¿Llega?");
});
