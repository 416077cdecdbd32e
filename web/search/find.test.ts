import { expect, test } from "vitest";
import { searchOf } from "./find.js";

const marked = (texts, query) =>
  searchOf(texts)(query).map(({ pieces }) => pieces.map((piece, at) => (at % 2 ? `[${piece}]` : piece)).join(""));

test.each([
  ["voucher", ["A Voucher?", "No vouchers.", "I vouch for it.", "Thanks."], ["A [Voucher]?", "No [vouchers]."]],
  ["deliveries", ["One delivery", "Delicious"], ["One [delivery]"]],
  ["vale", ["Un vale", "Equivale", "Valencia", "Dos vales"], ["Un [vale]", "Dos [vales]", "[Valencia]"]],
  ["¿devolucion?", ["La DEVOLUCIÓN", "devolucio\u0301n"], ["[devolución]", "La [DEVOLUCIÓN]"]],
  ["48213", ["PED-48213", "PED-482139", "48214"], ["PED-[48213]", "PED-[48213]9"]],
  ["39,90 €", ["Son 39,90 €.", "39,90", "39 90 €"], ["Son [39,90] [€]."]],
  ["red boots", ["Red boots", "The boots are red", "Red"], ["[Red] [boots]", "The [boots] are [red]"]],
  ["退款", ["我要退款了", "你好"], ["我要[退款]了"]],
  ["a(b[\\", ["İ 😀 a(b[\\", "ab"], ["İ 😀 [a(b][\\"]],
  ["(", ["Hello", "So ("], ["So [(]"]],
  [" ", ["Hello"], []],
])("finds %s", (query, texts, expected) => expect(marked(texts, query)).toEqual(expected));

test("shows the part of a long text that matches", () => {
  const [excerpt] = marked([`${"word ".repeat(5000)}voucher${" word".repeat(5000)}`], "voucher");
  expect(excerpt).toMatch(/^…(word ){5,20}\[voucher\].{100,240}…$/);
});
