// What must stay after a cut, and what must stay together.
import { describe, expect, test } from "vitest";
import { createSummarizer, memoryStore } from "../src/index.js";
import { assistant, calling, chat, codes, prose, result, scripted, system, text, user } from "./support/chat.js";

const create = (options = {}) => createSummarizer({ model: scripted(), maxTokens: 1500, facts: false, ...options });
const loop = (steps, between = (_step): any[] => []) =>
  Array.from({ length: steps }, (_, step) => [
    calling(`c${step}`),
    result(`c${step}`, prose(80)),
    ...between(step),
  ]).flat();
const later = (rounds = 30) => [assistant("Noted."), ...chat(rounds)];
const TASK = "Change the delivery to the side door, and do not ring the bell.";
const picture = { type: "image_url", image_url: { url: "https://example.com/screen.png" } };

/** Gives each turn its messages, and returns every result. */
async function play(host, turns: any[][], options = {}) {
  const summarizer = create({ ...options, ...(host.endsWith("replaced") && { outputMessagesKey: "messages" }) });
  const thread = summarizer.thread("t", { store: memoryStore() });
  const results: any[] = [];
  for (const added of turns) {
    const { history = [], state } = results.at(-1) ?? {};
    if (host.startsWith("thread")) await thread.appendAll(added);
    results.push(
      await (host.startsWith("thread") ? thread.prepare() : summarizer.prepare([...history, ...added], { state })),
    );
  }
  return results;
}
const inTurns = (messages, size = 8) =>
  Array.from({ length: Math.ceil(messages.length / size) }, (_, at) => messages.slice(at * size, (at + 1) * size));
const last = async (host, turns, options = {}) => (await play(host, turns, options)).at(-1);

describe.each(["list", "list, replaced", "thread", "thread, replaced"])("%s", (host) => {
  test("every user message with no reply stays through a long tool loop", async () => {
    const sent = await last(host, [[...chat(3), assistant("Yes."), user(TASK), user("thanks!")], ...inTurns(loop(60))]);
    expect(sent.report.summarizedMessages).toBeGreaterThan(60);
    expect(sent.messages[0].content).toMatch(/^Summary.*do not ring the bell\.$/s);
    expect(sent.messages[1]).toEqual(user("thanks!"));
    expect(text(sent.messages)).not.toContain("Question 2");
    expect(codes(sent)).toEqual([]);
  });

  test.each([
    ["a reminder", loop(40, () => [user("<system-reminder>Keep the list up to date.</system-reminder>")])],
    ["a screenshot", loop(40, () => [user([picture])])],
    ["a screenshot with a caption", loop(40, () => [user([{ type: "text", text: "The screen now:" }, picture])])],
    [
      "an observation",
      Array.from({ length: 40 }, () => [assistant("Action: look"), user(`Observation: ${prose(80)}`)]).flat(),
    ],
    ["a screenshot after words", Array.from({ length: 40 }, () => [assistant(prose(60)), user([picture])]).flat()],
  ])("%s in a user turn does not displace the task", async (_, steps) => {
    const sent = await last(host, [[user(TASK)], ...inTurns(steps, 6)], { mediaTokens: 85 });
    expect(sent.report.summarizedMessages).toBeGreaterThan(40);
    expect(text(sent.messages).split(TASK)).toHaveLength(2);
    expect(sent.messages[1].role).toBe("assistant");
    // A replaced history names each screenshot that it deletes.
    expect(codes(sent).filter((code) => code !== "deleted_unread")).toEqual([]);
  });

  test("an instruction in mid-conversation stays, once, between a user's turn and the reply", async () => {
    const rule = { role: "developer", content: "Never promise a refund." };
    const sent = await last(host, [
      [system("Be brief."), ...chat(2), rule, ...later(3), { ...rule }],
      later(),
      later(),
      later(),
    ]);
    expect(sent.messages.slice(0, 4).map(({ role }) => role)).toEqual(["system", "user", "developer", "assistant"]);
    expect(sent.messages.filter(({ role }) => role === "developer")).toEqual([rule]);
  });

  test.each([200, 1000])("a provider's compaction of %i blocks stays, before the record", async (size) => {
    const compaction = { type: "compaction", id: "cmp_1", encrypted_content: "gAAAA".repeat(size) };
    const sent = await last(host, [[user("hi"), compaction, ...chat(30)], later(), later()]);
    expect(sent.messages[0]).toEqual(compaction);
    expect(text(sent.messages.slice(1)).split("[End of record")).toHaveLength(2);
  });

  test.each([
    ["an empty message", assistant("")],
    ["reasoning", { type: "reasoning", id: "rs", summary: [], encrypted_content: "gAAA" }],
    ["a list of tools", { type: "mcp_list_tools", id: "m", server_label: "s", tools: [{ name: "refund" }] }],
  ])("%s is no reply", async (_, item) => {
    const sent = await last(host, [[user(TASK), item, user("Hello?")], ...inTurns(loop(40))]);
    expect(text(sent.messages)).toContain(TASK);
  });

  test("tool output in the block after its label does not displace the task", async () => {
    const output = user(["[read_file for 'a.ts'] Result:", prose(80)].map((text) => ({ type: "text", text })));
    const steps = Array.from({ length: 40 }, () => [assistant("I will read on."), output]).flat();
    expect(text((await last(host, [[user(TASK)], ...inTurns(steps)])).messages)).toContain(TASK);
  });

  test("a request for approval stays until it is answered", async () => {
    const request = { type: "mcp_approval_request", id: "p", name: "refund", arguments: "{}", server_label: "s" };
    const answer = { type: "mcp_approval_response", approval_request_id: "p", approve: true };
    const results = await play(host, [[user("Refund it."), request], later(), [answer], later(), later()]);
    expect(results[2].messages).toEqual(expect.arrayContaining([request, answer]));
    expect(results[4].messages).not.toContainEqual(request);
  });

  test("loaded tools stay", async () => {
    const loading = [
      { type: "tool_search_call", call_id: "s", execution: "client", arguments: { query: "refund" } },
      { type: "tool_search_output", call_id: "s", execution: "client", tools: [{ type: "function", name: "refund" }] },
    ];
    const sent = await last(host, [[user("Find a tool."), ...loading], later(), later()]);
    expect(sent.messages.slice(1, 3)).toEqual(loading);
  });

  test("a program stays with the calls that it makes", async () => {
    const program = { type: "program", id: "p", call_id: "call_p", code: "await sales()", fingerprint: "f" };
    const caller = { type: "program", caller_id: "call_p" };
    const steps = Array.from({ length: 10 }, (_, at) => [
      { type: "function_call", call_id: `c${at}`, name: "sales", arguments: "{}", caller },
      { type: "function_call_output", call_id: `c${at}`, output: prose(400), caller },
    ]);
    const results = await play(host, [[user("Total them."), program], ...steps]);
    expect(results.at(-1).report.summarizedMessages).toBeGreaterThan(10);
    for (const { messages } of results) expect(messages).toContainEqual(program);
  });

  test("a call that is still running stays until it ends", async () => {
    const call = assistant([{ type: "tool_use", id: "b", name: "build", input: {} }]);
    const answer = (status) => user([{ type: "tool_result", tool_use_id: "b", content: "…", status }]);
    const results = await play(host, [
      [user("Build."), call, answer("running")],
      later(),
      later(),
      [assistant("Waiting."), answer("completed")],
      later(),
      later(),
    ]);
    const holdsCall = results.map(({ messages }) => JSON.stringify(messages).includes('"tool_use"'));
    expect(holdsCall).toEqual([true, true, true, true, false, false]);
    expect(results.flatMap(codes)).toEqual([]);
  });

  test("a result that comes late gets its call back, or is sent as text if that was deleted", async () => {
    const job = { type: "function_call", call_id: "job", name: "render", arguments: "{}" };
    const output = (text) => ({ type: "function_call_output", call_id: "job", output: text });
    const sent = await last(host, [
      [user("Render it."), job, output("started")],
      later(),
      [assistant("Soon."), output("done")],
    ]);
    if (host.endsWith("replaced")) {
      expect(sent.messages.at(-1).content).toBe("Tool result (tool): done");
      expect(codes(sent)).toEqual(["call_summarized"]);
    } else {
      expect(sent.messages.filter(({ call_id }) => call_id)).toEqual([job, output("started"), output("done")]);
      expect(codes(sent)).toEqual([]);
    }
  });

  test("a cache mark moves to the record", async () => {
    const cache_control = { type: "ephemeral", ttl: "1h" };
    const results = await play(host, [
      [user([{ type: "text", text: prose(300), cache_control }])],
      later(),
      later(1),
      later(),
    ]);
    for (const { messages } of results.slice(1)) {
      expect(messages[0].content[0]).toMatchObject({ text: expect.stringContaining("[End of record"), cache_control });
    }
  });

  test("a citation whose source has left keeps its text, and points nowhere", async () => {
    const source = { type: "document", source: { type: "text", media_type: "text/plain", data: prose(600) } };
    const cited = assistant([
      { type: "text", text: "It says so.", citations: [{ type: "char_location", document_index: 0 }] },
    ]);
    const [before, after] = await play(host, [
      [user([source]), cited, user("Go on.")],
      [...later(), cited, user("Sure?")],
    ]);
    expect(before.messages[1]).toEqual(cited);
    expect(after.messages.at(-2).content).toEqual([{ type: "text", text: "It says so." }]);
  });
});

test("a cache mark that the host has moved on is not added to the record", async () => {
  const marked = user([{ type: "text", text: "Hello", cache_control: { type: "ephemeral" } }]);
  const { state } = await create().prepare([marked, ...later()]);
  const { messages, report } = await create().prepare([user("Hello"), ...later()], { state });
  expect(report.summarized).toBe(false);
  expect(JSON.stringify(messages)).not.toContain("cache_control");
});

test("unanswered messages that do not fit are reported, and the first and the last stay", async () => {
  const messages = Array.from({ length: 12 }, (_, at) => user(`Part ${at}. ${prose(200)}`));
  const sent = await create().prepare([...messages, ...loop(20)]);
  expect(text(sent.messages)).toMatch(/Part 0\..*Part 11\./s);
  expect(codes(sent)).toEqual(["request_summarized"]);
});

test("instructions that do not fit are reported on every call, and the oldest and newest stay", async () => {
  const notes = Array.from({ length: 12 }, (_, at) => [
    assistant("Yes."),
    user("And?"),
    system(`Rule ${at}. ${prose(100)}`),
  ]);
  const results = await play("list", [[user("Hi"), ...notes.flat(), ...later()], later(1)]);
  for (const sent of results) {
    expect(text(sent.messages)).toMatch(/Rule 0\..*Rule 11\./s);
    expect(codes(sent)).toEqual(["instruction_summarized"]);
  }
});

test("a note that expires at the next user message is not repeated", async () => {
  const sent = await create().prepare([
    user("Hi"),
    { ...system("Just this once."), clear_at: "next_user_message" },
    ...later(),
  ]);
  expect(text(sent.messages)).not.toContain("Just this once.");
});

test("a replaced thread still opens with a user turn after summaryRole changes", async () => {
  const store = memoryStore();
  const thread = (summaryRole) => create({ outputMessagesKey: "messages", summaryRole }).thread("t", { store });
  await thread("user").appendAll(chat(40));
  await thread("user").prepare();
  expect((await thread("system").prepare()).messages[0]).toMatchObject({
    role: "user",
    content: expect.stringContaining("Gist"),
  });
});

test("a file of unknown size is reported", async () => {
  const file = { type: "document", source: { type: "url", url: "https://example.com/terms.pdf" } };
  expect(codes(await create().prepare([user([file])]))).toEqual(["size_unknown"]);
});

test("a text attachment that does not fit is shortened as text, and the summary model reads it", async () => {
  const model = scripted();
  const data = Buffer.from(`${prose(2000)} Order PED-48213. ${prose(2000)}`).toString("base64");
  const asked = user([{ type: "file", mediaType: "text/plain", filename: "notes.txt", data }]);
  expect(text((await create({ model }).prepare([asked])).messages)).toMatch(/notes\.txt.*parcel.*PED-48213/s);
  await create({ model }).prepare([asked, ...later()]);
  expect(model.prompts.join()).toContain("Order PED-48213.");
});
