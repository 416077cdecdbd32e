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
  "The refund was not approved by the billing team and sent to the customer today.",
  "There is no appointment at the clinic with Dr. Lee confirmed for Monday.",
  "We could not send the documents that you asked for, e.g. the invoice of March.",
  "tests/test_integration_payments.py::test_refund_to_original_card FAILED",
  "Failed. See above.",
])("quotes the ending %j from where it starts", (end) => {
  expect(edgesOf(`Run\n${middle}\n${end}`)).toBe(`"Run … ${end}"`);
  expect(edgesOf(`Run\n${middle}It is over. ${end}`)).toMatch(new RegExp(` … (It is over. )?${end}"$`));
});

test("quotes both ends of a long last statement", () => {
  expect(edgesOf(`Run\nError: could not read ${"this and that ".repeat(20)}at 1 250 000 bytes`)).toMatch(
    /^"Run … Error: could not read this [a-z ]+ … [a-z ]+ at 1 250 000 bytes"$/,
  );
});

test.each([
  JSON.stringify({ stdout: `${"compiling module\n".repeat(100)}Error: build failed\n` }),
  JSON.stringify({ notes: "word ".repeat(300), status: "failed", code: 5 }),
  `{'notes': '${"word ".repeat(300)}', 'status': 'failed'}`,
  `<run>${"<step>ok</step>".repeat(100)}<status>failed</status></run>`,
  `${"Uploading 10%\r".repeat(100)}Upload failed`,
  `{\n  "notes": "${"word ".repeat(300)}",\n  "status": "failed"\n}`,
])("shows a failure at the end of output in any shape (%#)", (output) => {
  expect(edgesOf(output)).toMatch(/ … .{0,60}failed/);
});
