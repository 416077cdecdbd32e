import { describe, expect, test } from "vitest";
import { assistant, user } from "../../../test/support/chat.js";
import { chatter, lookup, play } from "../../../test/support/record.js";
import { runNow } from "../base/steps.js";
import { countO200k, createCounter } from "../messages/counter.js";
import { asTables, shorteningResult } from "../shorten/result.js";

const shortenResult = (text, tokens, counter) => runNow(shorteningResult(text, tokens, counter));
const counter = createCounter(countO200k, 765);
const items = [
  { articulo: "9534205511", nombre: "Botas Cumbre", talla: "41", precio: 119.9 },
  { articulo: "6243981804", nombre: "Calcetines Senda, lana", talla: "M", precio: 12.5 },
];
const order = { pedido: "PED-48213", estado: "entregado", items };

describe("a result as tables", () => {
  test.each([
    [
      order,
      'pedido PED-48213, estado entregado\nitems: articulo, nombre, talla, precio\n9534205511, Botas Cumbre, 41, 119.9\n6243981804, "Calcetines Senda, lana", M, 12.5',
    ],
    [
      [1, 2, 3].map((id) => ({ id, day: "2026-03-02", fare: { low: id, high: 9 - id } })),
      "(all: day 2026-03-02): id, fare.low, .high\n1, 1, 8\n2, 2, 7\n3, 3, 6",
    ],
    [{ card_1: { brand: "visa" }, card_2: { balance: 0 } }, "key, brand, balance\ncard_1, visa, \ncard_2, , 0"],
    [
      [
        { id: "A", lines: [{ n: 1 }, { n: 2 }] },
        { id: "B", lines: [{ n: 3 }] },
      ],
      "id\nA\nB\nlines: of, n\nA, 1\nA, 2\nB, 3",
    ],
    [[[{ leg: "a" }, { leg: "b" }], [{ leg: "c" }]], "of, leg\ngroup 1, a\ngroup 1, b\ngroup 2, c"],
    [{ text: JSON.stringify([{ a: 1 }, { a: 2 }]), tags: [], paid: false }, "tags [], paid false\ntext: a\n1\n2"],
  ])("%#", (json, tables) => expect(asTables(JSON.stringify(json))).toBe(tables));

  test("reads CSV with any delimiter, and leaves prose alone", () => {
    expect(asTables('id;nota\r\n1;"dos\nlíneas"\r\n2;15,50\r\n')).toBe('id, nota\n1, "dos\\nlíneas"\n2, 15,50');
    const prose = "Hello, Ana.\nYes, it left.\nThanks, bye.";
    expect(asTables(prose)).toBe(prose);
  });
});

describe("an oversized result", () => {
  const rows = Array.from({ length: 40 }, (_, at) => ({
    sku: `ZX-${1000 + at}`,
    name: `Trail shoe ${at}`,
    price: 20 + at,
  }));
  const lines = rows.map((row) => Object.values(row).join(", "));
  const csv = ["sku,name,price", ...rows.map((row) => Object.values(row).join(","))].join("\n");

  test("loses nothing if its table fits", () => {
    expect(shortenResult(JSON.stringify(rows), 600, counter).split("\n").slice(1)).toEqual([
      "sku, name, price",
      ...lines,
    ]);
  });

  test.each([JSON.stringify(rows), csv])("is cut between rows, and its identifiers come before rows: %#", (text) => {
    for (let tokens = 120; tokens < 480; tokens += 20) {
      const short = shortenResult(text, tokens, counter);
      const [heading, ...shown] = short.split("\n").slice(0, -1);
      expect(counter.text(short)).toBeLessThanOrEqual(tokens);
      expect(heading).toContain(`${Math.max(1, shown.length)} of 40 rows`);
      expect(shown).toEqual(lines.slice(0, shown.length));
      if (tokens >= 300) for (const { sku } of rows) expect(short).toContain(sku);
    }
  });

  test("that is one long text in JSON keeps its start and its end", () => {
    const text = JSON.stringify({ id: "DOC-12345", body: `Opening. ${"More words here. ".repeat(500)}Closing.` });
    expect(shortenResult(text, 200, counter)).toMatch(/Opening.*shortened from.*Closing/s);
  });
});

describe("the record", () => {
  const asked = (...messages) => [user("¿Qué compré?"), ...messages, assistant("Aquí está.")];

  test("keeps each identifier beside what tells it from its neighbours", async () => {
    const { report } = await play(asked(...lookup("buscar", order, { pedido: "PED-48213" })));
    expect(report.record).toContain(
      "- buscar PED-48213, estado entregado\n  items: articulo, nombre, talla, precio\n  9534205511, Botas Cumbre, 41, 119.9\n",
    );
  });

  test("shows first the rows that were spoken of, and says that there were more", async () => {
    const rows = Array.from({ length: 300 }, (_, at) => ({
      name: at === 250 ? "Niebla" : `Modelo ${at}`,
      stock: `talla ${at}`,
    }));
    const { facts } = await play(asked(...lookup("catalogo", rows), assistant("Te recomiendo la Niebla.")));
    expect(facts).toMatch(/\(\d+ of 300 rows\).*Niebla, talla 250/s);
  });

  test("shows what a later look-up says, and not what it replaced", async () => {
    const ask = (estado) => lookup("buscar", { ...order, estado }, { pedido: "PED-48213" });
    const { facts } = await play(asked(...ask("en reparto")), {}, [
      ...chatter(20),
      ...asked(...ask("devuelto")),
      ...chatter(20),
    ]);
    expect(facts).toContain("estado devuelto");
    expect(facts).not.toContain("en reparto");
  });

  test("does not show a call without its failure, or a result without a later change", async () => {
    const cancel = lookup("cancelar", { pedido: "PED-48213", error: "ya fue enviado" }, { pedido: "PED-48213" });
    const { facts } = await play(asked(...lookup("buscar", order), ...cancel));
    expect(facts).toMatch(/buscar PED-48213.*cancelar PED-48213, error ya fue enviado/s);
  });
});
