// Made-up exports of orders, as a tool would return them.
const SIZE = 2_000_000;

function order(index: number) {
  return {
    pedido: `PED-${100_000 + index}`,
    fecha: `2026-0${1 + (index % 9)}-${10 + (index % 19)}`,
    correo: `cliente${(index * 7919) % 1_000_000}@example.com`,
    importe: `${index % 900}.${10 + (index % 89)} €`,
    estado: index % 3 === 0 ? "entregado" : "en reparto",
  };
}

function fill(write: (fields: ReturnType<typeof order>) => string, separator: string): string {
  const rows: string[] = [];
  for (let size = 0; size < SIZE; ) {
    const row = write(order(rows.length));
    rows.push(row);
    size += row.length + separator.length;
  }
  return rows.join(separator);
}

const THAI_WORDS = "ลูกค้า ต้องการ คืน สินค้า เพราะ รองเท้า เล็ก เกินไป และ ขอ เปลี่ยน วันนี้ ราคา จัดส่ง".split(" ");

/** With no spaces, and in an order that does not repeat, so that no cache can serve a later part. */
function thai(characters: number): string {
  let text = "";
  for (let seed = 1; text.length < characters; seed = (seed * 48_271) % 2_147_483_647) {
    text += THAI_WORDS[seed % THAI_WORDS.length];
  }
  return text;
}

export const LARGE_RESULTS = {
  CSV: `${Object.keys(order(0))}\n${fill((fields) => Object.values(fields).join(), "\n")}`,
  JSON: `[${fill(JSON.stringify, ",")}]`,
  Text: fill(
    ({ pedido, fecha, importe, estado }) =>
      `El cliente hizo el pedido ${pedido} el ${fecha} y pagó ${importe}. Según el transportista, figura como ${estado}.`,
    " ",
  ),
  Thai: thai(450_000),
  "Short-Thai": thai(190_000),
};
