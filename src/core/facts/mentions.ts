import { groupBy } from "../base/group-by.js";
import { sliceWhole } from "../messages/clip.js";
import { holdsMask, maskSecrets } from "../secrets/mask.js";
import type { Table } from "../tables/read.js";
import { findValues, type Kind } from "../values/find.js";

/** An exact value where it was found. */
export interface Mention {
  kind: Kind;
  value: string;
  /** Its key, or the word before it. */
  label: string;
}

const ID_KEY =
  /(^|[_\s.-])(ids?|key|number|no|code|ref|reference|sku|tracking|order|booking|reservation|ticket|invoice|c[óo]digo|n[úu]mero|referencia|seguimiento|pedido|orden|folio|gu[íi]a|rastreo|reserva|factura|localizador)s?$|^(id|n[úu]m(ero)?|c[óo]digo)[_\s-]|号$/i;
const MONEY_KEY =
  /amount|price|total$|cost|fee|balance|refund|discount|importe|precio|monto|saldo|reembolso|descuento|金额|价/i;
/** Keys that say little without the name of what holds them. */
const BARE_KEY = /^(id|key|number|code|value)$/i;
/** A word of four letters or more, maybe as the end of "orden de servicio", and then up to two short ones: "ref. is". */
const NOUN_BEFORE =
  /(?<![\p{L}\p{N}_])((?:\p{L}{4,} \p{L}{2} )?[\p{L}_]{4,}(?: (?:\p{L}{1,3}\.?|N\.º)){0,2})["'*]{0,2}[:= ]{1,2}["'*]{0,2}$/u;
const LONGEST_LABEL = 40;

/** Whether a value means something with no sentence around it. An amount or a day may have been offered or refused. */
export function isIdentifier({ kind }: { kind: Kind }): boolean {
  return kind !== "amount" && kind !== "date";
}

export function mentionsInProse(given: string, patterns: RegExp[], found = findValues(given, patterns)): Mention[] {
  if (found.length === 0) return [];
  const text = maskSecrets(given);
  const values = text === given ? found : findValues(text, patterns).filter(({ value }) => !holdsMask(value));
  return values.map(({ kind, value, start }) => ({
    kind,
    value,
    label: nounBefore(sliceWhole(text, start - LONGEST_LABEL, start)),
  }));
}

/** "folio" or "orden de servicio", when such words stand right before a value. */
function nounBefore(text: string): string {
  return NOUN_BEFORE.exec(text)?.[1] ?? "";
}

/** Makes a reader of the values in the rows of one table, each with its key. */
export function rowReader(
  { name, columns }: Pick<Table, "name" | "columns">,
  patterns: RegExp[],
): (row: string[]) => Mention[] {
  const keys = columns.map((column) => {
    const words = column.replace(/([a-z])([A-Z])/g, "$1_$2");
    const label = BARE_KEY.test(column) && name ? `${name.split(".").at(-1)}.${column}` : column;
    const isId = ID_KEY.test(words);
    return {
      label: label.replace(/\s+/g, " ").slice(0, LONGEST_LABEL),
      isId,
      isMoney: !isId && MONEY_KEY.test(`${name}.${words}`),
    };
  });
  const inCell = (cell: string, { label, isId, isMoney }: (typeof keys)[number]): Mention[] => {
    if (/^-?\d{1,12}(\.\d+)?$/.test(cell) && patterns.length === 0) {
      if (isMoney) return [{ kind: "amount", value: cell, label }];
      return isId || /^\d{6,}$/.test(cell) ? [{ kind: "id", value: cell, label }] : [];
    }
    const found = findValues(cell, patterns).filter(({ value }) => !holdsMask(value));
    const isCode = isId && /^[\w#./-]{1,64}$/.test(cell) && /\d|^[^a-z]{4,}$|[a-z].*[A-Z]{2}/.test(cell);
    if (isCode && found[0]?.value !== cell) return [{ kind: "id", value: cell, label }];
    return found.map(({ kind, value }) => ({ kind, value, label }));
  };
  return (row) =>
    keys.flatMap((key, at) => {
      const cell = row[at] ?? "";
      const isList = cell.startsWith("[") && cell.endsWith("]");
      return isList
        ? cell
            .slice(1, -1)
            .split("; ")
            .flatMap((item) => inCell(item, key))
        : inCell(cell, key);
    });
}

/** `pedido A-1, A-2; email ana@example.com` */
export function writeMentions(mentions: Pick<Mention, "label" | "value">[]): string {
  const groups = groupBy(mentions, ({ label }) => label);
  return Array.from(groups, ([label, own]) => `${label} ${own.map(({ value }) => value).join(", ")}`.trim()).join("; ");
}
