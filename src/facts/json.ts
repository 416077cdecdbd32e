import type { Mention } from "./fact.js";
import { KIND_WEIGHTS, proseMentions } from "./prose.js";
import { holdsMask, isSecretKey, maskSecrets } from "./secrets.js";
import { findValues, type Kind } from "./values.js";

const ID_KEY =
  /(^|[_\s-])(ids?|number|no|code|ref|reference|sku|tracking|order|booking|reservation|ticket|invoice|c[óo]digo|n[úu]mero|referencia|seguimiento|pedido|reserva|factura|localizador)s?$|^(id|n[úu]m(ero)?|c[óo]digo)[_\s-]|号$/i;
const MONEY_KEY =
  /amount|price|total$|cost|fee|balance|refund|discount|importe|precio|monto|saldo|cost[eo]|reembolso|descuento|金额|价/i;
/** Keys that say little without the name of what holds them. */
const BARE_KEY = /^(id|number|code|value)$/i;
const NUMBER = /"(?:[^"\\]+|\\.){0,5000}"|(-?\d[\d.eE+-]*)/g;
const DEEPEST = 32;

/** Reads numbers as the text that they were written in: parsing would round a long id, and turn 15.50 into 15.5. */
function parse(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return JSON.parse(text.replace(NUMBER, (all, number) => (number ? `"${number}"` : all)));
  } catch {
    return undefined;
  }
}

function kindOf(value: string, key: string, patterns: RegExp[]): Kind | undefined {
  if (!value || value.length > 500 || holdsMask(maskSecrets(value))) return undefined;
  const words = spaced(key);
  if (/^-?\d+(\.\d+)?$/.test(value) && MONEY_KEY.test(words)) return "amount";
  const [found] = findValues(value, patterns);
  if (found?.value === value) return found.kind;
  if (ID_KEY.test(words) && /^[\w#./-]{1,64}$/.test(value) && /\d|^[^a-z]{4,}$/.test(value)) return "id";
  return /^(?=.*[A-Z]{3})[A-Z]{5,12}$/.test(value) && /^\d*$/.test(key) ? "id" : undefined;
}

/** Tools list prices, timestamps and bare numbers by the dozen, and few are ever asked for again. */
function weightOf(kind: Kind, value: string, key: string, depth: number): number {
  if (kind === "date") return value.includes("T") ? 0.4 : 3.5;
  if (kind === "amount") return depth <= 1 || /refund|discount|reembolso|descuento|total/i.test(key) ? 3 : 0.6;
  return kind === "id" && /^\d{1,5}$/.test(value) && !ID_KEY.test(spaced(key)) ? 1 : KIND_WEIGHTS[kind];
}

function spaced(key: string): string {
  return key.replace(/([a-z])([A-Z])/g, "$1_$2");
}

/** The values in a JSON document, each with its key. Returns `undefined` for any other text. */
export function jsonMentions(text: string, patterns: RegExp[]): Mention[] | undefined {
  const root = parse(text);
  if (root === undefined) return undefined;
  const mentions: Mention[] = [];
  const fieldsOf = (node: unknown): [string, unknown][] =>
    typeof node === "object" && node ? Object.entries(node).filter(([name]) => !isSecretKey(name)) : [];
  const idOf = (node: unknown): string | undefined =>
    fieldsOf(Array.isArray(node) ? undefined : node).find(
      (field): field is [string, string] =>
        typeof field[1] === "string" && kindOf(field[1], field[0], patterns) === "id",
    )?.[1];
  const subject = idOf(root);

  const walk = (node: unknown, key: string, parent: string, row: string | undefined, depth: number): void => {
    if (typeof node === "string") {
      const kind = kindOf(node, `${MONEY_KEY.test(parent) ? `${parent}_` : ""}${key}`, patterns);
      const label =
        (BARE_KEY.test(key) || (kind === "amount" && !MONEY_KEY.test(key))) && parent ? `${parent}.${key}` : key;
      if (!kind) {
        const inner = depth < 4 ? jsonMentions(node, patterns) : undefined;
        for (const mention of inner ?? proseMentions(node, patterns))
          mentions.push({ key: label, ...mention, row, subject });
        return;
      }
      const loose = kind === "amount" || kind === "date";
      const weight = weightOf(kind, node, key, depth);
      mentions.push({ value: node, text: node, key: label, row, subject, weight, ...(loose && { loose }) });
    } else if (Array.isArray(node) && depth < DEEPEST) {
      for (const child of node) walk(child, key, parent, idOf(child) ?? row, depth + 1);
    } else if (depth < DEEPEST) {
      for (const [name, value] of fieldsOf(node)) {
        // An object may be keyed by identifiers, which are values and not labels.
        const keyed = typeof value === "object" && findValues(name)[0]?.value === name;
        if (keyed) walk(name, key, parent, name, depth + 1);
        if (keyed) walk(value, key, parent, name, depth + 1);
        else walk(value, name.replace(/\s+/g, " ").slice(0, 60), key, row, depth + 1);
      }
    }
  };
  walk(root, "", "", subject, 0);
  return mentions;
}
