import { HumanMessage } from "@langchain/core/messages";
import { afterEach, expect, test, vi } from "vitest";
import { createSummarizer } from "../src/index.js";
import { assistant, scripted, user } from "./support/chat.js";
import { chatter, forgetful, play } from "./support/record.js";

afterEach(() => void vi.useRealTimers());

const promise = "Te las mando sin coste el viernes que viene.";
const request = "no me llaméis por la mañana";
const dayOver = (record, text) =>
  record
    .slice(0, record.indexOf(text))
    .match(/^(\w{3} \d{4}-\d\d-\d\d|Day unknown)$/gm)
    ?.at(-1);

test.each([
  [{ createdAt: "2026-03-02T23:30:00Z" }, undefined, "Mon 2026-03-02"],
  [{ createdAt: "2026-03-02T23:30:00Z" }, "Europe/Madrid", "Tue 2026-03-03"],
  [{ createdAt: "2026-03-03T02:00:00.000Z" }, "America/Mexico_City", "Mon 2026-03-02"],
  [{ createdAt: "2026-03-02T21:00:00-06:00" }, undefined, "Mon 2026-03-02"],
  [{ createdAt: "2026-03-02 23:30:00+00" }, "Europe/Madrid", "Tue 2026-03-03"],
  [{ createdAt: "2026-03-02 23:30" }, "Asia/Tokyo", "Mon 2026-03-02"],
  [{ createdAt: new Date("2026-03-02T10:00:00Z") }, undefined, "Mon 2026-03-02"],
  [{ timestamp: 1772445600 }, undefined, "Mon 2026-03-02"],
  [{ timestamp: "1772445600000" }, undefined, "Mon 2026-03-02"],
  [{ timestamp: "03/02/2026" }, undefined, undefined],
  [{ timestamp: 17 }, undefined, undefined],
  [{ createdAt: "2026-02-31" }, undefined, undefined],
  [{}, undefined, undefined],
])("%j in %s is on %s", async (time, timeZone, day) => {
  const model = scripted();
  const { report } = await play([{ ...user(request), ...time }, assistant("Bien.")], { model, timeZone });
  expect(dayOver(report.record, request)).toBe(day);
  expect(model.prompts[0].startsWith(`<transcript>\n${day ? `[${day}]\n` : ""}User`)).toBe(true);
  expect(model.requests[0].messages[0].content).toContain(day ? "Turn relative dates" : "Do not guess a date");
});

test("a LangChain message has its time in additional_kwargs", async () => {
  const first = new HumanMessage({ content: request, additional_kwargs: { createdAt: "2026-03-02T10:00:00Z" } });
  const { report } = await createSummarizer({ model: forgetful }).prepare([first, ...chatter(30), user("Hola")]);
  expect(dayOver(report.record, request)).toBe("Mon 2026-03-02");
});

test("a user's message with no time is not put on the day before it", async () => {
  const opening = [
    { ...user("Hola"), createdAt: "2026-03-02" },
    assistant(promise),
    user("Ya."),
    assistant("Dime."),
    user(request),
  ];
  const { report } = await play(opening);
  expect([dayOver(report.record, promise), dayOver(report.record, request)]).toEqual(["Mon 2026-03-02", "Day unknown"]);
});

test("a thread notes when a message was appended, leaves it as it was, and holds its prefix as days pass", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2026-03-02T10:00:00Z") });
  const thread = createSummarizer({ model: forgetful }).thread("t");
  await thread.append(user(request), assistant("Bien."));
  vi.setSystemTime("2026-03-04T10:00:00Z");
  await thread.append(user("¿Y las botas?"), assistant(promise), ...chatter(30), user("Hola"));
  const { messages, report } = await thread.prepare();
  expect([dayOver(report.record, request), dayOver(report.record, promise)]).toEqual([
    "Mon 2026-03-02",
    "Wed 2026-03-04",
  ]);
  expect((await thread.history())[0]).toEqual(user(request));

  vi.setSystemTime("2026-03-09T10:00:00Z");
  await thread.append(assistant("Dime."), user("Nada."));
  expect((await thread.prepare()).messages.slice(0, -2)).toEqual(messages);
});

test("a thread does not put today's date on an import that has times of its own", async () => {
  const thread = createSummarizer({ model: forgetful }).thread("t");
  await thread.append({ ...user("Hola"), createdAt: "2026-03-02" }, assistant(promise), ...chatter(30), user("Hola"));
  expect(dayOver((await thread.prepare()).report.record, promise)).toBe("Mon 2026-03-02");
});

test("a time zone that does not exist is refused", () => {
  expect(() => createSummarizer({ model: forgetful, timeZone: "Madrid" })).toThrow('such as "Europe/Madrid"');
});
