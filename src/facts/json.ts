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
  const words = key.replace(/([a-z])([A-Z])/g, "$1_$2");
  if (/^-?\d+(\.\d+)?$/.test(value) && MONEY_KEY.test(words)) return "amount";
  const [found] = findValues(value, patterns);
  if (found?.value === value) return found.kind;
  if (ID_KEY.test(words) && /^[\w#./-]{1,64}$/.test(value) && /\d|^[^a-z]{4,}$/.test(value)) return "id";
  return /^(?=.*[A-Z]{3})[A-Z]{5,12}$/.test(value) && /^\d*$/.test(key) ? "id" : undefined;
}

/** The values in a JSON document, each with its key. Returns `undefined` for any other text. */
export function jsonMentions(text: string, patterns: RegExp[]): Mention[] | undefined {
  const root = parse(text);
  if (root === undefined) return undefined;
  const mentions: Mention[] = [];
  let subject: string | undefined;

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
      const weight = kind === "date" ? (node.includes("T") ? 0.4 : 2.5) : kind === "amount" ? 0.6 : KIND_WEIGHTS[kind];
      mentions.push({ value: node, text: node, key: label, row, subject, weight, ...(loose && { loose }) });
    } else if (Array.isArray(node) && depth < DEEPEST) {
      for (const child of node) walk(child, key, parent, row, depth + 1);
    } else if (typeof node === "object" && node !== null && depth < DEEPEST) {
      const fields = Object.entries(node).filter(([name]) => !isSecretKey(name));
      const own = fields.find(([name, value]) => typeof value === "string" && kindOf(value, name, patterns) === "id");
      if (depth === 0) subject = own?.[1];
      for (const [name, value] of fields) {
        // An object may be keyed by identifiers, which are values and not labels.
        const keyed = typeof value === "object" && findValues(name)[0]?.value === name;
        if (keyed) walk(name, key, parent, name, depth + 1);
        if (keyed) walk(value, key, parent, name, depth + 1);
        else walk(value, name.replace(/\s+/g, " ").slice(0, 60), key, own?.[1] ?? row, depth + 1);
      }
    }
  };
  walk(root, "", "", undefined, 0);
  return mentions;
}
