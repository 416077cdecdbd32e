import { describe, expect, test, vi } from "vitest";
import { sqliteStore } from "../../adapters/stores/sqlite.js";
import { createSummarizer, memoryStore, recallTool } from "../../index.js";
import { termsOf } from "./terms.js";

const model = async () => "They talked about several things.";
const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const chatter = (turns) =>
  Array.from({ length: turns }, (_, turn) => [
    user(`Cuéntame algo sobre zapatillas de montaña, parte ${turn}.`),
    assistant(`Busca una suela con buen agarre y una membrana ligera, consejo ${turn}.`),
  ]).flat();
const SYSTEM = { role: "system", content: "Atiendes una tienda." };
const SAID = "Mi hija Inés es alérgica al látex de los guantes.";
const history = [SYSTEM, ...chatter(30), user(SAID), assistant("Lo tendré en cuenta."), ...chatter(60)];

test.each([
  ["devolución", "devolver", "devuelvo", "DEVOLVIERON"],
  ["ofrezco", "ofreció", "ofrecisteis", "ofrecido"],
  ["pagué", "pago", "pagaron"],
  ["talla", "tallas"],
  ["painting", "painted", "paints"],
  ["昆泰嘉华酒店的电话", "嘉华酒店"],
])("forms of %s find one another", (first, ...others) => {
  const terms = termsOf(first);
  for (const other of others)
    expect(
      [...termsOf(other).keys()].some((term) => terms.has(term)),
      other,
    ).toBe(true);
});

describe('recall: "auto"', () => {
  test("puts the passage, whole and attributed, with the request and inside the budget", async () => {
    const question = "¿A qué era alergica Ines?";
    const {
      messages,
      report,
      history: stored,
    } = await createSummarizer({ model, recall: "auto" }).prepare([...history, user(question)]);
    expect(messages.at(-1).content).toContain(`User: ${SAID}\n`);
    expect(messages.at(-1).content.endsWith(question)).toBe(true);
    expect(report.recalled).toContainEqual({ index: 61, role: "user", text: `User: ${SAID}`, whole: true });
    expect(report.tokensAfter).toBeLessThanOrEqual(1024);
    expect(stored.at(-1)).toEqual(user(question));
  });

  test("adds nothing when nothing matches", async () => {
    const request = user("Thanks!");
    const { messages } = await createSummarizer({ model, recall: "auto" }).prepare([...history, request]);
    expect(messages.at(-1)).toBe(request);
  });

  test("does not bring back what an edit removed", async () => {
    const summarizer = createSummarizer({ model, recall: "auto" });
    const { state } = await summarizer.prepare([...history, user("¿látex?")]);
    const { report } = await summarizer.prepare(
      [...history.with(61, user("Prefiero el nitrilo.")), user("¿látex o nitrilo?")],
      { state },
    );
    expect(JSON.stringify(report.recalled)).toContain("nitrilo");
    expect(JSON.stringify(report.recalled)).not.toContain("látex");
  });
});

describe.each([
  ["memory", () => memoryStore()],
  ["SQLite", () => sqliteStore(":memory:")],
])("a thread in %s", (_, open) => {
  test("finds what a list finds, and indexes each message once", async () => {
    const store = open();
    const index = vi.spyOn(store, "index");
    const summarizer = createSummarizer({ model });
    const thread = summarizer.thread("t", { store });
    const dated = history.map((message) => ({ ...message, createdAt: "2026-03-02T10:00:00Z" }));
    await thread.appendAll(dated);
    expect(await thread.search("guantes")).toEqual(await summarizer.search(dated, "guantes"));
    expect((await thread.search("guantes")).text).toContain("in order:]\n[Mon 2026-03-02]\n");
    await thread.append(user("Vivo en Cádiz."));
    expect((await thread.search("cadiz")).text).toContain("User: Vivo en Cádiz.");
    expect(index.mock.calls.map(([, terms]) => terms.length)).toEqual([history.length, 1]);
    await store.close();
  });
});

test("a result too large to show gives the part that matches", async () => {
  const rows = Array.from(
    { length: 3000 },
    (_, row) => `row ${row} in stock${row === 1700 ? " with a crimson carabiner" : ""}`,
  );
  const call = {
    role: "assistant",
    tool_calls: [{ id: "c", type: "function", function: { name: "stock", arguments: "{}" } }],
  };
  const messages = [user("Hi"), call, { role: "tool", tool_call_id: "c", content: rows.join("\n") }];
  const { passages } = await createSummarizer({ model }).search(messages, "carabiner in stock");
  expect(passages.at(-1)).toMatchObject({
    whole: false,
    text: expect.stringContaining("row 1700 in stock with a crimson carabiner"),
  });
});

test("the tool's own call is not a match", async () => {
  const call = { id: "c", type: "function", function: { name: recallTool.name, arguments: '{"query":"unicornio"}' } };
  const { passages, text } = await createSummarizer({ model }).search(
    [...history, user("Busca."), { role: "assistant", tool_calls: [call] }],
    "unicornio",
  );
  expect([passages, text]).toEqual([[], expect.stringContaining("No earlier message")]);
});

test("asking for recall where history is replaced is a clear error", async () => {
  expect(() => createSummarizer({ model, recall: "auto", outputMessagesKey: "messages" })).toThrow(
    /recall.*outputMessagesKey/,
  );
  const thread = createSummarizer({ model, outputMessagesKey: "messages" }).thread("t");
  await expect(thread.search("x")).rejects.toThrow(/deletes them/);
});
