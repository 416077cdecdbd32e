import { type Fields, fieldsOf, isFields } from "../../base/fields.js";

/** The objects in a list, or the one object. */
export function objectsIn(value: unknown): Fields[] {
  if (Array.isArray(value)) return value.filter(isFields);
  return isFields(value) ? [value] : [];
}

/** The AI SDK's options of a message or part, for each provider. Users may name their providers as they like. */
export function optionsOf(block: Fields): Fields[] {
  return block.providerOptions ? Object.values(fieldsOf(block.providerOptions)).filter(isFields) : [];
}

function childrenOf(block: Fields): Fields[] {
  switch (block.type) {
    // LangChain and the Agents SDK wrap a provider's blocks and items in these.
    case "non_standard":
      return objectsIn(block.value);
    case "hosted_tool_call":
      return [{ type: block.name, id: block.id, ...fieldsOf(block.providerData) }];
    case "unknown":
      return objectsIn(block.providerData);
    case "tool-result":
      return objectsIn(block.output);
    case "content":
      return objectsIn(block.value);
    default:
      return [
        ...objectsIn(block.content ?? (Array.isArray(block.output) ? block.output : undefined)),
        ...objectsIn(fieldsOf(block.additional_kwargs).tool_outputs),
      ];
  }
}

/** A message or block, then every block inside it. A call's arguments and a tool's JSON are not entered. */
export function blocksOf(block: Fields, found: Fields[] = []): Fields[] {
  found.push(block);
  for (const child of childrenOf(block)) blocksOf(child, found);
  return found;
}
