import { isFields } from "../base/fields.js";

/** Tests one value of stored JSON. These run on every turn, where a schema library would cost more than the turn. */
export type Check = (value: unknown) => boolean;

export const text: Check = (value) => typeof value === "string";
export const number: Check = (value) => typeof value === "number";
export const count: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0;

export function optional(check: Check): Check {
  return (value) => value === undefined || check(value);
}

export function listOf(check: Check): Check {
  return (value) => Array.isArray(value) && value.every(check);
}

/** Other fields may be there too, so that a field can be added with no new format version. */
export function shape(fields: Record<string, Check>): Check {
  return (value) => {
    if (!isFields(value)) return false;
    for (const key in fields) if (!fields[key]?.(value[key])) return false;
    return true;
  };
}
