import type { Fields } from "../base/fields.js";

export function fromVersion2(state: Fields): Fields {
  return { ...state, version: 3 };
}
