/** A message or one of its parts, before its shape is known. */
export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const nothing: Fields = Object.freeze({});

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : nothing;
}

export function stringOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function jsonText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/** A copy with one field changed, or the same object when it already has that value. */
export function withField(fields: Fields, key: string, value: unknown): Fields {
  return fields[key] === value ? fields : { ...fields, [key]: value };
}

/** Maps a list of objects, dropping those that map to `undefined`. Returns the same list when nothing changes. */
export function mapList(list: unknown, label: string, map: (item: Fields) => Fields | undefined): unknown {
  if (list === undefined || list === null) return list;
  if (!Array.isArray(list)) throw new Error(`its ${label} must be a list, not ${kindOf(list)}`);
  let copy: Fields[] | undefined;
  for (let index = 0; index < list.length; index++) {
    const item: unknown = list[index];
    if (!isFields(item)) throw new Error(`its ${label}[${index}] must be an object, not ${kindOf(item)}`);
    const mapped = map(item);
    if (mapped !== item) copy ??= list.slice(0, index);
    if (mapped) copy?.push(mapped);
  }
  return copy ?? list;
}

export function kindOf(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "an object";
  return `a ${typeof value}`;
}

const opaqueKey = /^(encrypted_|cache_control$|provider(Options|Metadata)$|fingerprint$)|signature$/i;
const textKey = /^(text|content|stdout|stderr|logs)$/;
const payloadKey = /^(data|base64|bytes|blob|file_data)$/;

function isBytes(key: string, value: unknown): boolean {
  if (typeof value !== "string") return ArrayBuffer.isView(value) || value instanceof ArrayBuffer;
  const start = value.slice(0, 256);
  if (/^data:[^,\s]*;base64,/.test(start)) return true;
  if (start.length < 256) return payloadKey.test(key) && /^([A-Za-z\d+/=]{4})+$/.test(start);
  return !textKey.test(key) && /^[\w+/=\r\n-]+$/.test(start);
}

/** What a value of unknown shape says: its `text`, or else its JSON without bytes, signatures and cache marks. */
export function readableText(value: unknown): string {
  if (typeof value === "string") return value;
  const { text } = fieldsOf(value);
  if (typeof text === "string") return text;
  function omit(this: Fields, key: string, field: unknown): unknown {
    // `this[key]` is the value before `toJSON`, which turns a Buffer into a list of numbers.
    return opaqueKey.test(key) || (key === "id" && this === value) || isBytes(key, this[key]) ? undefined : field;
  }
  return JSON.stringify(value, omit) ?? "";
}
