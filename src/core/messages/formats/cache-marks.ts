import { type Fields, fieldsOf, isFields, stringOf } from "../../base/fields.js";
import { isText } from "./parts.js";

/** Anthropic's, OpenAI's and Bedrock's marks, as their APIs and the SDKs spell them. */
const markKeys = ["cache_control", "cacheControl", "prompt_cache_breakpoint", "promptCacheBreakpoint", "cachePoint"];

function marksIn(holder: Fields): Fields | undefined {
  const key = markKeys.find((key) => isFields(holder[key]));
  return key ? { [key]: { ...fieldsOf(holder[key]) } } : undefined;
}

/** A block's cache mark, as the fields of a text block that has the same mark. */
export function cacheMarkOf(block: Fields): Fields | undefined {
  const type = /^input_(text|image|file)$|^audio$/.test(stringOf(block.type)) ? "input_text" : "text";
  // `cachePoint` on its own is a block of Bedrock's, and not a field of a text block.
  const own = block.cachePoint ? undefined : marksIn(block);
  if (own) return { type, ...own };
  const providers = Object.entries(fieldsOf(block.providerOptions)).flatMap(([provider, options]) => {
    const marks = marksIn(fieldsOf(options));
    return marks ? [[provider, marks]] : [];
  });
  return providers.length > 0 ? { type, providerOptions: Object.fromEntries(providers) } : undefined;
}

function withOptions(holder: Fields, added: Fields): Fields {
  const providerOptions = { ...fieldsOf(holder.providerOptions) };
  for (const [provider, options] of Object.entries(added)) {
    providerOptions[provider] = { ...fieldsOf(providerOptions[provider]), ...fieldsOf(options) };
  }
  return { ...holder, providerOptions };
}

/** The content as a list whose first block is `text` and no more. */
function splitAfter(content: unknown, text: string, type: unknown): [Fields, ...unknown[]] | undefined {
  if (Array.isArray(content)) {
    const [first, ...rest] = content;
    return isText(first) && first.text === text ? [first, ...rest] : undefined;
  }
  if (content === text) return [{ type, text }];
  if (!stringOf(content).startsWith(`${text}\n\n`)) return undefined;
  const rest = stringOf(content).slice(text.length + 2);
  return rest.trim()
    ? [
        { type, text },
        { type, text: rest },
      ]
    : undefined;
}

/** Returns the same message where a mark would not be valid. */
export function markCache(message: Fields, text: string, mark: Fields): Fields {
  const { type = "text", providerOptions, ...fields } = mark;
  const options = fieldsOf(providerOptions);
  // The AI SDK's system messages are strings, and its Bedrock provider reads marks from messages.
  const onMessage = message.role === "system" || Object.values(options).some((marks) => fieldsOf(marks).cachePoint);
  if (providerOptions && onMessage) return withOptions(message, options);
  // Responses has no mark for an assistant's text, and the Agents SDK's system messages are strings.
  if (type === "input_text" && message.role === "assistant") return message;
  if (fields.promptCacheBreakpoint && message.role === "system") return message;
  const blocks = splitAfter(message.content, text, type);
  if (!blocks) return message;
  const [first, ...rest] = blocks;
  return { ...message, content: [providerOptions ? withOptions(first, options) : { ...first, ...fields }, ...rest] };
}

export function markEnd(message: Fields, mark: Fields): Fields {
  const { type = "text", providerOptions, ...fields } = mark;
  const options = fieldsOf(providerOptions);
  if (Object.values(options).some((marks) => fieldsOf(marks).cachePoint)) return withOptions(message, options);
  if (type === "input_text" && message.role !== "user") return message;
  const { content } = message;
  const blocks: unknown[] = Array.isArray(content) ? content : stringOf(content) ? [{ type, text: content }] : [];
  const last = blocks.at(-1);
  if (!isText(last) || !last.text) return message;
  return {
    ...message,
    content: blocks.with(-1, providerOptions ? withOptions(last, options) : { ...last, ...fields }),
  };
}

export function unmark(holder: Fields): Fields {
  const without = (fields: Fields): Fields =>
    Object.fromEntries(Object.entries(fields).filter(([key]) => !markKeys.includes(key)));
  const { content, providerOptions } = holder;
  const options = Object.entries(fieldsOf(providerOptions)).map(([provider, own]) => [
    provider,
    without(fieldsOf(own)),
  ]);
  return {
    ...without(holder),
    ...(Array.isArray(content) && { content: content.map((block) => (isFields(block) ? unmark(block) : block)) }),
    ...(options.length > 0 && { providerOptions: Object.fromEntries(options) }),
  };
}
