// OpenAI's configuration updates, as Responses items and as the AI SDK's empty system messages. Each setting holds until a
// later update replaces it, and two updates in a row are refused.
import { type Fields, fieldsOf } from "../../base/fields.js";
import { optionsOf } from "./blocks.js";

export function isUpdateItem(item: Fields): boolean {
  return item.type === "configuration_update";
}

/** The names of the settings that a message changes. */
export function settingsIn(message: Fields): string[] {
  const [holders, names] = isUpdateItem(message)
    ? [[message], ["reasoning", "text"]]
    : [message.role === "system" ? optionsOf(message) : [], ["reasoningEffortUpdate", "textFormatUpdate"]];
  return names.filter((name) => holders.some((holder) => holder[name]));
}

export function mergeUpdates(earlier: Fields, later: Fields): Fields {
  const merge = (first: unknown, second: unknown): Fields => {
    const fields = [first, second].flatMap((one) => Object.entries(fieldsOf(one)));
    return Object.fromEntries(fields.filter(([name, value]) => value && name !== "id"));
  };
  if (isUpdateItem(later)) return merge(earlier, later);
  const [before, after] = [fieldsOf(earlier.providerOptions), fieldsOf(later.providerOptions)];
  const providers = Object.keys({ ...before, ...after }).map((name) => [name, merge(before[name], after[name])]);
  return { ...later, providerOptions: Object.fromEntries(providers) };
}
