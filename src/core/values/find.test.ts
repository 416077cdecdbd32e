import { describe, expect, test } from "vitest";
import { maskSecrets } from "../secrets/mask.js";
import { createValueFinder, findValues, occursIn } from "./find.js";

const valuesOf = (text) => findValues(text).map(({ kind, value }) => `${kind} ${value}`);

describe("finds values as they were written", () => {
  test.each([
    ["Mi pedido es el PED-2026-48213.", ["id PED-2026-48213"]],
    ["el pedido 4812 no llegó, y el #77 tampoco", ["id 4812", "id #77"]],
    ["Booking QXRTZP, tracking 1Z999AA10123456784", ["id QXRTZP", "id 1Z999AA10123456784"]],
    ["Son 1.250,50 € o $1,350.99, con un 15% menos", ["amount 1.250,50 €", "amount $1,350.99", "amount 15%"]],
    ["te doy 15 euros, o MXN 300", ["amount 15 euros", "amount MXN 300"]],
    ["llega el 3 de marzo de 2026 o el 04/03/2026", ["date 3 de marzo de 2026", "date 04/03/2026"]],
    ["by March 3rd, 2026 (2026-03-03T10:00:00Z)", ["date March 3rd, 2026", "date 2026-03-03T10:00:00Z"]],
    ["escribe a ana.ruiz+tienda@example.com.", ["email ana.ruiz+tienda@example.com"]],
    ["llámame al +34 612 345 678 o al 912 345 678", ["phone +34 612 345 678", "phone 912 345 678"]],
    ["el 12\u00a0de\u00a0marzo, co\u0301digo ABCDE", ["date 12\u00a0de\u00a0marzo", "id ABCDE"]],
    ["mi orden es la 4812, folio (8841), guía nro. 4471", ["id 4812", "id 8841", "id 4471"]],
    ["el pedido de ayer es 4812. No, perdón, es el 4813", ["id 4812", "id 4813"]],
    ["factura F-2024.001, RUT 12.345.678-5", ["id F-2024.001", "id 12.345.678-5"]],
    ["id,total\n48213,15.50\nPED-48214,20,48215", ["id 48213", "id PED-48214", "id 48215"]],
    ["pesa 48213,5 y la cuenta es 250,000", []],
    ['order_id=4812 <id>4813</id> Result: {"orderId":4814}', ["id 4812", "id 4813", "id 4814"]],
    ["Total: 89.90\n{'importe': 1.250,50}", ["amount 89.90", "amount 1.250,50"]],
    ["call (415) 555-0132", ["phone (415) 555-0132"]],
    [
      "see https://example.com/a?b=1, then /var/log/app.log.",
      ["link https://example.com/a?b=1", "link /var/log/app.log"],
    ],
    ["edit src/index.ts or C:\\Users\\ana\\f.txt", ["link src/index.ts", "link C:\\Users\\ana\\f.txt"]],
    ["IBAN ES91 2100 0418 4502 0005 1332", ["id ES91 2100 0418 4502 0005 1332"]],
    [
      "订单号是DD20260301，退款68元，3月5日到账，电话010-67586489。",
      ["id DD20260301", "amount 68元", "date 3月5日", "id 010-67586489"],
    ],
  ])("%s", (text, expected) => expect(valuesOf(text)).toEqual(expected));

  test("leaves ordinary numbers and shouting alone", () => {
    expect(
      valuesOf("THANKS! The 2nd of 3 pairs, size 42, 128GB, open 24/7 since 1999, and/or a 30-day trial at 10:30"),
    ).toEqual([]);
  });

  test("a user's pattern goes before ours, and keeps no state", () => {
    const pattern = /lote [a-z]+ \d+/gy;
    for (const _ of [1, 2])
      expect(findValues("el lote azul 12345", [pattern])).toEqual([
        { kind: "custom", value: "lote azul 12345", start: 3 },
      ]);
  });
});

test("a value is not found inside a longer one", () => {
  expect(["A-123", "15 €", "4812"].map((value) => occursIn("A-1234, 115 €, 2,15 €, 48120", value))).toEqual([
    false,
    false,
    false,
  ]);
  expect(["A-123", "15 €", "#4812"].map((value) => occursIn('"A-123", de 15 €.\\n4812', value))).toEqual([
    true,
    true,
    true,
  ]);
});

test("an identifier is found in a row of cells", () => {
  expect(occursIn("7,48213,15.50", "48213")).toBe(true);
});

describe("secrets are masked", () => {
  test.each([
    ["my password is hunter2x!", "hunter2x"],
    ["la contraseña de mi cuenta es Verano2026", "Verano2026"],
    ["contraseña:\nHunter22x", "Hunter22x"],
    ["**Password:** Hunter22x", "Hunter22x"],
    ["dbPassword: Hunter22x", "Hunter22x"],
    ["Hunter22x es mi contraseña", "Hunter22x"],
    ["el código de verificación es 884213", "884213"],
    ["tarjeta 4111\u00a01111\u00a01111\u00a01111", "1111"],
    ["use eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl", "c2lnbmF0dXJl"],
    ["mi clave: abc12345", "abc12345"],
    ["我的密码是abc12345，订单A1234", "abc12345"],
    ["use sk-proj-abcdEFGH12345678", "abcdEFGH12345678"],
    ["card 4111 1111 1111 1111, thanks", "1111"],
    ["tarjeta 5555555555554444 CVV 737", "737"],
    ["postgres://ana:s3cret99@db.example.com/x", "s3cret99"],
    ["https://example.com/reset?token=abc123def456", "abc123def456"],
    ["Authorization: Bearer abcdef1234567890", "abcdef1234567890"],
  ])("%s", (text, secret) => expect(maskSecrets(text)).not.toContain(secret));

  test.each([
    "I forgot my password, and my order is A-12345",
    "Olvidé la contraseña y el pedido es PED-48213",
    "I need a password reset for order A-12345",
    "Your return authorization number is RMA-55512",
    "¿Cuál es mi clave?",
    "La clave de rastreo es MX123456789",
    "the card ending in 1111, order 4111111111111112",
  ])("but not in: %s", (text) => expect(maskSecrets(text)).toBe(text));
});

test("a long text is searched for many values as it is for one", () => {
  const text = `${"and so on ".repeat(2000)}\\nZX-77 PED-1001,ana@example.com,7,48213,15.50 A-1234 115 € "#4812" ñ`;
  const present = ["ZX-77", "PED-1001", "ana@example.com", "48213", "#4812", "115 €", "ñ"];
  const absent = ["PED-100", "na@example.com", "A-123", "15 €", "4821", "50"];
  expect([...present, ...absent].filter(createValueFinder(text))).toEqual(present);
  expect([...present, ...absent].filter((value) => occursIn(text, value))).toEqual(present);
});
