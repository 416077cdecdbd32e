// A prompt that Google AI Studio saved to Drive. Each chunk is a text, a thought or a file, and becomes a Gemini content.
import { type Fields, fieldsOf, stringOf } from "../../base/fields.js";
import { systemText } from "../common/envelope.js";
import { entriesOf, placeOf } from "../common/item.js";
import { stamp } from "../common/reading.js";
import { attachment, conversationsApp, heading, objectsIn } from "./app.js";

const GEMINI_PARTS = ["executableCode", "codeExecutionResult", "functionCall", "functionResponse", "inlineData"];

export const aiStudio = conversationsApp(
  "AI Studio",
  ({ chunkedPrompt }) => chunkedPrompt !== undefined,
  (prompt, reading) => {
    const messages = entriesOf(prompt, "chunkedPrompt", "chunks").flatMap((item) => {
      const chunk = fieldsOf(item.value);
      const parts = chunk.isThought ? [] : partsOf(chunk);
      const message = { role: chunk.role === "model" ? "model" : "user", parts };
      return parts.length > 0 ? stamp(reading, message, chunk.createTime, placeOf(item)) : [];
    });
    return { ...heading({ system: systemText(fieldsOf(prompt.value).systemInstruction) }), messages };
  },
);

function partsOf(chunk: Fields): Fields[] {
  // `parts` repeats the text as it was streamed.
  const streamed = objectsIn(chunk.parts).filter(({ thought }) => !thought);
  const text = stringOf(chunk.text) || streamed.map((part) => stringOf(part.text)).join("");
  const own = Object.entries(chunk).flatMap(([key, value]): Fields[] => {
    if (GEMINI_PARTS.includes(key)) return [{ [key]: value }];
    if (/^inline[A-Z]/.test(key)) return [{ inlineData: value }];
    const [, kind] = /^(?:drive|youtube)([A-Z]\w+)$/.exec(key) ?? [];
    return kind ? [{ text: attachment(fieldsOf(value).name ?? fieldsOf(value).id, kind.toLowerCase()) }] : [];
  });
  const others = own.length > 0 ? own : streamed.filter((part) => GEMINI_PARTS.some((key) => key in part));
  return text ? [{ text }, ...others] : others;
}
