import { expect, test } from "vitest";
import { edgesOf } from "./edges.js";

const middle = "Nothing of note happened here. ".repeat(20);

test.each([
  [
    "El saldo pendiente de la cuenta del cliente asciende a 1 250 000 EUR.",
    "El saldo pendiente de la cuenta del cliente asciende a",
  ],
  [
    "The courier said that the parcel would be with you at 10:30:15 sharp.",
    "The courier said that the parcel would be with you at",
  ],
  [
    "La factura del cliente pendiente de pago es la del próximo año.",
    "La factura del cliente pendiente de pago es la del próximo",
  ],
  [`查询成功，${"的".repeat(50)}余额为一万二千五百元`, "查询成功，"],
  ["HTTP 500\n404 more lines", "HTTP 500"],
])("shows no word or number of %j in part", (start, shown) => {
  expect(edgesOf(`${start} ${middle}\nexit 1`)).toBe(`"${shown} … exit 1"`);
});

test.each([
  [
    "The refund was not approved by the billing team and sent to the customer today.",
    "The refund was not approved by the billing team and sent to …",
  ],
  [
    "\nError: ENOENT: no such file or directory, open '/srv/app/releases/current/a.json'",
    "Error: ENOENT: no such file or directory, open ' …",
  ],
  [`${"word ".repeat(20)}","status":"failed","code":5}`, '"status":"failed","code":5}'],
  ["\nFailed. See above.", "Failed. See above."],
  ["x".repeat(2000), ""],
])("quotes the ending %j from where a statement starts", (end, shown) => {
  expect(edgesOf(`Run\n${middle.repeat(2)}${end}`)).toBe(`"Run … ${shown}"`);
});
