import { describe, expect, it, onTestFinished, vi } from "vitest";
import {
  assistant,
  calling,
  chat,
  codes,
  gated,
  prose,
  result,
  scripted,
  text,
  user,
} from "../../../test/support/chat.js";
import { createSummarizer, memoryStore } from "../../index.js";
import { describeChat } from "./describe.js";

const scope = "key";

function setUp(settings = {}, model = scripted()) {
  const store = memoryStore();
  const summarizer = createSummarizer({ model, ...settings });
  const chats = summarizer.chats(store);
  return {
    store,
    model,
    summarizer,
    chats,
    send: (messages, options = {}) => chats.prepare(messages, { scope, ...options }),
    list: () => store.chats.list({ scope }, { limit: 1000 }),
    show: async (id) => describeChat(await store.chats.load(id)),
  };
}

/** Rounds of a request, a call, its result and a reply. It ends with a result. */
function toolChat(rounds, say = (round) => `Result ${round}. ${prose(60)}`, id = (round) => `c${round}`) {
  const all = Array.from({ length: rounds }, (_, round) => [
    user(`Question ${round}. ${prose(20)}`),
    calling(id(round)),
    result(id(round), say(round)),
    assistant(`Answer ${round}. ${prose(20)}`),
  ]);
  return all.flat().slice(0, -1);
}

/** Plays 40 turns, each as the client reshapes it. */
async function play(conversation, reshape, settings = {}) {
  const { send, model, list, summarizer } = setUp(settings);
  const turns = [];
  for (let round = 1; round <= 40; round++) {
    turns.push(await send(reshape(conversation(round), round)));
    await summarizer.idle();
  }
  return { calls: model.requests.length, chats: (await list()).length, warnings: new Set(turns.flatMap(codes)), turns };
}

describe.each([false, true])("with background %s", (background) => {
  it("gives a growing conversation one chat, and the inputs that a list with state gets", async () => {
    const { turns, chats } = await play(chat, (messages) => messages, { background });
    const alone = createSummarizer({ model: scripted(), background });
    const store = memoryStore();
    for (const [at, turn] of turns.entries()) {
      expect(turn.messages).toEqual((await alone.prepare(chat(at + 1), { store })).messages);
      await alone.idle();
    }
    expect([chats, new Set(turns.map(({ id }) => id)).size]).toEqual([1, 1]);
  });

  it.each([
    ["a note in brackets", () => "[Old tool result content cleared]", undefined],
    ["nothing", () => "", undefined],
    [
      "its start, under a provider's id",
      (content) => content.slice(0, 30),
      (round) => `call_8fKq2LmN0pQrStUvWxYz${round}`,
    ],
  ])("keeps the summary of a client that replaces old results with %s", async (_, blank, id) => {
    const conversation = (rounds) => toolChat(rounds, undefined, id);
    const steady = await play(conversation, (messages) => messages, { background });
    const blanking = (messages) =>
      messages.map((one, at) =>
        one.role === "tool" && at < messages.length - 8 ? { ...one, content: blank(one.content) } : one,
      );
    const { calls, chats, warnings } = await play(conversation, blanking, { background });
    expect(calls).toBeGreaterThan(1);
    expect(calls).toBeLessThanOrEqual(steady.calls);
    expect([chats, warnings.has("history_rewritten")]).toEqual([1, false]);
  });

  it("keeps the summary of a client that adds context to its last message only", async () => {
    const steady = await play(chat, (messages) => messages, { background });
    const withContext = (messages, round) => messages.with(-1, user(`At 10:${round}. ${messages.at(-1).content}`));
    const { calls, chats, warnings } = await play(chat, withContext, { background });
    expect(calls).toBeLessThanOrEqual(steady.calls + 1);
    expect(chats).toBeLessThanOrEqual(3);
    expect(warnings.has("history_rewritten")).toBe(false);
  });

  it.each([
    ["a sliding window", (messages) => messages.slice(-41)],
    ["a changing first message", (messages, round) => messages.with(0, user(`At 10:${round}. Hello.`))],
  ])("warns of %s, and does not make a chat for each request", async (_, reshape) => {
    // On a fast machine, several requests share a millisecond.
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const { turns, chats } = await play(chat, reshape, { background });
    expect(turns.at(-1).report.warnings.find(({ code }) => code === "history_rewritten").message).toContain(
      "Send the whole history",
    );
    expect(chats).toBeLessThanOrEqual(6);
  });
});

describe("no conversation gets another's summary", () => {
  const echo = () => scripted(({ messages }) => `Seen: ${[...new Set(JSON.stringify(messages).match(/Ana|Luis/g))]}.`);
  const of = (name, rounds, blanked = false) =>
    toolChat(rounds, (round) =>
      round > 0 ? prose(60) : blanked ? "[cleared]" : `The customer is ${name}. ${prose(40)}`,
    );

  it("when only a result differs", async () => {
    const { send } = setUp({}, echo());
    const ana = await send(of("Ana", 12));
    const luis = await send(of("Luis", 12));
    expect(text(ana.messages)).toContain("Ana");
    expect(text(luis.messages)).not.toContain("Ana");
    expect((await send(of("Ana", 13))).id).toBe(ana.id);
    expect((await send(of("Luis", 13))).id).toBe(luis.id);
  });

  it.each(["[]", "Not found", '["none"]', "[404]"])("when the other's result is just %s", async (short) => {
    const { send } = setUp({}, echo());
    await send(of("Ana", 12));
    expect(text((await send(of("Ana", 12).with(2, result("c0", short)))).messages)).not.toContain("Ana");
  });

  it.each(["<customer>Luis</customer>", "[LUIS-9922]"])("when the other goes on, with the result %s", async (own) => {
    const { send } = setUp({}, echo());
    await send(of("Ana", 12));
    expect(text((await send(of("Ana", 13).with(2, result("c0", own)))).messages)).not.toContain("Ana");
  });

  it.each(["", "Error: access denied"])("when the other's results are all %j", async (same) => {
    const { send } = setUp({}, echo());
    await send(of("Ana", 12));
    expect(text((await send(toolChat(12, () => same))).messages)).not.toContain("Ana");
  });

  it.each([
    [null, null],
    ["ana", "luis"],
  ])("when %s and %s go on from one opening at once", async (...users) => {
    const { send, list, show } = setUp({}, echo());
    await send(of("", 1).slice(0, 1));
    const both = ["Ana", "Luis"].map((name, at) =>
      send(of(name, 12).concat(assistant("More?"), user(`No ${at}.`)), { user: users[at] }),
    );
    const [ana, luis] = (await Promise.all(both)).map(({ messages }) => text(messages));
    expect([ana.match(/Seen: .*?\./)[0], luis.match(/Seen: .*?\./)[0]]).toEqual(["Seen: Ana.", "Seen: Luis."]);
    for (const { id, user } of (await list()).filter(({ user }) => user))
      expect((await show(id)).summary.toLowerCase()).toBe(`seen: ${user}.`);
  });

  it("when they part at a result, and again in their last words", async () => {
    const { send } = setUp({}, echo());
    const [ana, luis] = ["Ana", "Luis"].map((name, at) => [
      ...chat(2),
      assistant("Yes."),
      ...of(name, 12),
      assistant(`Bye ${at}.`),
      user("Bye."),
    ]);
    await send(chat(1));
    await send(chat(2));
    await send(ana);
    expect(text((await send(luis)).messages)).not.toContain("Ana");
  });

  const file = (name) => ({
    type: "document",
    source: { type: "text", media_type: "text/plain", data: `For ${name}.` },
  });
  const photo = (name) => ({ type: "image", source: { type: "url", url: `https://example.com/${name}.png` } });
  const returned = (content) => [
    user("Open the ticket."),
    assistant([{ type: "tool_use", id: "c0", name: "open", input: {} }]),
    user([{ type: "tool_result", tool_use_id: "c0", content: [{ type: "text", text: "Here." }, ...content] }]),
  ];
  it.each([
    ["attached", (name) => [user([file(name), { type: "text", text: "Read this." }])]],
    ["returned by a tool", (name) => returned([photo(name)])],
    ["named by a query", (name) => returned([photo(`download?file=${name}`)])],
    ["named by a signed query", (name) => returned([photo(`get?id=${name}&X-Amz-Signature=1`)])],
    ["named by a token", (name) => returned([photo(`get?sig=${name}`)])],
  ])("when only a file differs, %s", async (_, start) => {
    const { send } = setUp({}, echo());
    const [ana, luis] = ["Ana", "Luis"].map((name) => [...start(name), ...chat(20).slice(1)]);
    expect(text((await send(ana)).messages)).toContain("Ana");
    expect(text((await send(luis)).messages)).not.toContain("Ana");
  });

  it("but a client that drops a tool's old files keeps its own", async () => {
    const { send } = setUp({}, echo());
    const { id } = await send([...returned([photo("Ana")]), ...chat(20).slice(1)]);
    for (const _ of ["next", "repeated"]) expect((await send([...returned([]), ...chat(21).slice(1)])).id).toBe(id);
  });

  it.each([
    "X-Amz-Date=#&X-Amz-Signature=#",
    "X-Goog-Date=#&X-Goog-Signature=#",
    "sv=2022-11-02&se=#&sig=#",
    "AWSAccessKeyId=#&Signature=#&Expires=#",
    "GoogleAccessId=a&Expires=#&Signature=#",
  ])("and so does one that signs a file's URL again, with %s", async (query) => {
    const { send } = setUp({}, echo());
    const signed = (at) => [user([photo(`Ana.png?${query.replaceAll("#", at)}&v=`)]), ...chat(20 + at).slice(1)];
    expect((await send(signed(0))).id).toBe((await send(signed(1))).id);
  });

  it("nor a correction that was made on an opening", async () => {
    const { send, chats } = setUp();
    const { id } = await send(chat(1));
    await expect(chats.correct({ scope, id }, { pin: ["Ana is owed 40 €"] })).rejects.toThrow("opens alike");
    await send(chat(2));
    expect(await chats.correct({ scope, id }, { pin: ["Ana is owed 40 €"] })).toBe(true);
  });

  it("when the result that told them apart is blanked", async () => {
    const { send } = setUp({}, echo());
    await send(of("Ana", 12));
    await send(of("Luis", 12));
    expect(text((await send(of("", 13, true))).messages)).not.toMatch(/Ana|Luis/);
  });

  it("when they are the same for other users or keys", async () => {
    const { send, chats } = setUp();
    const ana = await send(chat(20), { user: "ana" });
    await chats.correct({ scope, id: ana.id }, { pin: ["Ana is owed 40 €"] });
    for (const other of [{ user: "luis" }, {}, { user: "ana", scope: "other key" }]) {
      const { id, messages } = await send(chat(21), other);
      expect([id === ana.id, text(messages).includes("40 €")]).toEqual([false, false]);
    }
    expect(text((await send(chat(21), { user: "ana" })).messages)).toContain("40 €");
  });

  it("when they share a long opening, whose summary is paid for once", async () => {
    const { send, list, model, chats } = setUp();
    const opened = (name) => [...chat(20), assistant("Who is this?"), user(`I am ${name}.`)];
    const ana = await send(opened("Ana"));
    await send(opened("Luis"));
    expect([model.requests.length, (await list()).length]).toEqual([1, 2]);
    await chats.correct({ scope, id: ana.id }, { pin: ["Ana is owed 40 €"] });
    await chats.erase({ scope, id: (await list()).find(({ id }) => id !== ana.id).id });
    expect(text((await send(opened("Eva"))).messages)).not.toContain("40 €");
  });
});

describe("edits", () => {
  it("keep the chat and its corrections", async () => {
    const { send, chats, show } = setUp();
    await send(chat(19));
    const { id } = await send(chat(20));
    await chats.correct({ scope, id }, { summary: "Corrected." });
    await send(chat(21));
    const edited = await send(chat(21).with(-1, user("No, wait.")));
    expect([edited.id, edited.report.summary, (await show(id)).summary]).toEqual([id, "Corrected.", "Corrected."]);
  });

  it("give two branches that go on a chat each", async () => {
    const { send, model } = setUp();
    for (let rounds = 1; rounds <= 20; rounds++) await send(chat(rounds));
    const branch = (name, rounds) => [
      ...chat(20),
      ...chat(rounds + 1)
        .slice(1)
        .map((one) => ({ ...one, content: `${name} ${one.role}` })),
    ];
    const ids = [];
    const calls = model.requests.length;
    for (let rounds = 1; rounds <= 6; rounds++)
      ids.push([(await send(branch("a", rounds))).id, (await send(branch("b", rounds))).id]);
    expect(ids.at(-1)).toEqual(ids.at(-2));
    expect(new Set(ids.at(-1)).size).toBe(2);
    expect(model.requests.length - calls).toBeLessThanOrEqual(2);
  });
});

describe("what is stored", () => {
  it("holds no words of a message that is not in the record, recalled or quoted in an error", async () => {
    const { send, store, model } = setUp({ recall: "auto", facts: false });
    const messages = [user("The zeppelin is mauve."), ...chat(20).slice(1, -1), user("Which zeppelin was mauve?")];
    const { id, report } = await send(messages);
    expect(report.recalled[0].text).toContain("zeppelin");
    model.answer = () => Promise.reject(new Error("Cannot read: The zeppelin is mauve."));
    expect(codes(await send([...messages, ...chat(20).slice(1)]))).toContain("model_failed");
    expect(JSON.stringify(await store.chats.load(id))).not.toContain("zeppelin");
  });

  it("takes over the checkpoints that were saved with no chat, with no call", async () => {
    const { send, store, summarizer, model } = setUp();
    let before;
    for (let rounds = 1; rounds <= 15; rounds++) before = await summarizer.prepare(toolChat(rounds), { store, scope });
    const calls = model.requests.length;
    expect((await send(toolChat(15))).messages).toEqual(before.messages);
    expect([model.requests.length, await summarizer.erase(scope, { store })]).toEqual([calls, 0]);
  });

  it("is shown with its record and last report", async () => {
    const { send, show } = setUp();
    const { id, report } = await send(chat(20), { user: "ana", model: "gpt" });
    const { record, summary, tokensAfter } = report;
    expect(await show(id)).toMatchObject({
      id,
      user: "ana",
      model: "gpt",
      length: 39,
      record,
      summary,
      report: { tokensAfter },
    });
  });
});

describe("erasure", () => {
  it("outlasts a summary that a request is waiting for", async () => {
    const { model, started, release } = gated();
    const { send, chats, list } = setUp({}, model);
    const pending = send(chat(20), { user: "ana" });
    await started;
    expect(await chats.erase({ scope, user: "ana" })).toHaveLength(1);
    release();
    expect((await pending).report.summary).toBe("Gist 1.");
    expect(await list()).toEqual([]);
    expect((await send(chat(20), { user: "ana" })).report.summary).toBe("Gist 2.");
  });

  it("stops a summary in the background, whichever summarizer is asked", async () => {
    const { model, release } = gated();
    const { send, store, list, summarizer } = setUp({ background: true }, model);
    let id;
    for (let rounds = 1; model.requests.length === 0; rounds++) ({ id } = await send(chat(rounds)));
    await createSummarizer({ model: "extractive" }).chats(store).erase({ scope, id });
    expect(model.requests[0].signal.aborted).toBe(true);
    release();
    await summarizer.idle();
    expect(await list()).toEqual([]);
  });

  it("and corrections reach only the scope's own chats", async () => {
    const { send, chats, list } = setUp();
    const { id } = await send(chat(20));
    expect(await chats.correct({ scope: "other key", id }, { pin: ["x"] })).toBe(false);
    expect(await chats.erase({ scope: "other key", id })).toEqual([]);
    expect(await list()).toHaveLength(1);
  });
});
