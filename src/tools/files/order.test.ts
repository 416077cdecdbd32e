import { expect, test } from "vitest";
import { readFile } from "../../../test/support/read-file.js";

const table = (...times) => ["rol;texto;fecha", ...times.map((time, at) => `cliente;${at};${time}`)].join("\n");
const orderOf = ({ said }) => said.map((texts) => texts.map((text) => text.slice(6)).join(""));

test.each([
  ["times", ["2026-03-02 10:05", "2026-03-02 10:01", "2026-03-01 18:00"]],
  ["days, some the same", ["2026-03-02", "2026-03-02", "2026-03-01"]],
  ["hours alone", ["10:05", "10:03", "9:58"]],
  ["hours of a day in doubt", ["03/04/2026 10:05", "03/04/2026 10:03", "03/04/2026 10:01"]],
])("turns round a file whose %s run backwards", (_name, times) => {
  const file = readFile(table(...times));
  expect(orderOf(file)).toEqual(["210"]);
  expect(file.notices).toContainEqual(expect.stringContaining("times run backwards"));
  expect(orderOf(readFile(table(...times), { timeColumn: "" }))).toEqual(["012"]);
});

test("turns round a ticket of one minute along with the rest of its file", () => {
  const rows = ["2;cliente;0;10:09", "2;cliente;1;10:08", "1;cliente;2;10:01", "1;cliente;3;10:01"];
  expect(orderOf(readFile(["ticket;rol;texto;hora", ...rows].join("\n")))).toEqual(["10", "32"]);
});

test("keeps a file that mostly runs forward, and names the step back", () => {
  const file = readFile(table(...["02:50", "02:58", "02:01", "02:07"].map((hour) => `2026-10-25 ${hour}`)));
  expect(orderOf(file)).toEqual(["0123"]);
  expect(file.notices).toEqual([expect.stringMatching(/^Line 4: messages are dated before/)]);
});

test("takes a day for neither before nor after its own hours", () => {
  const file = readFile(table("2026-03-02 10:05", "2026-03-02"));
  expect([orderOf(file), file.notices]).toEqual([["01"], []]);
});

test("trusts an app's own tree above its times", () => {
  const node = (parent, text, create_time) => ({
    parent,
    message: { author: { role: "user" }, content: { parts: [text] }, create_time },
  });
  const mapping = { a: node(null, "0", 1772447529), b: node("a", "1", 1772447520) };
  expect(orderOf(readFile({ mapping }))).toEqual(["01"]);
});

test.each([
  ["crosses midnight", ["23:59", "00:01"]],
  ["crosses noon on a clock of twelve", ["12:58", "12:58", "1:01"]],
])("keeps a chat with no days that %s", (_name, times) => {
  const file = readFile(table(...times));
  expect([orderOf(file), file.notices]).toEqual([["012".slice(0, times.length)], []]);
});

test("does not call a shuffled file newest first", () => {
  const file = readFile(table(...["10:10", "10:00", "10:15", "10:05"].map((hour) => `2026-03-02 ${hour}`)));
  expect([orderOf(file), file.notices]).toEqual([
    ["0123"],
    [expect.stringContaining("dated before the one above (2)")],
  ]);
});

test("keeps a log whose questions were saved just after their answers", () => {
  const file = readFile(table(...["00:05", "00:04", "03:09", "03:08"].map((time) => `2026-03-02 10:${time}`)));
  expect([orderOf(file), file.notices]).toEqual([["0123"], []]);
});

test("keeps a ticket with one step back in a file that runs forward", () => {
  const rows = ["1;cliente;0;10:00:05", "1;cliente;1;10:00:03", "2;cliente;2;10:01", "2;cliente;3;10:02"];
  expect(orderOf(readFile(["ticket;rol;texto;hora", ...rows].join("\n")))).toEqual(["01", "23"]);
});
