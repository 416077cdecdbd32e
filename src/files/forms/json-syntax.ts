import { type JSONPath, printParseErrorCode, visit } from "jsonc-parser";
import { type Item, parseJson } from "../common/item.js";
import { fail } from "../common/problem.js";

/** The value of a JSON text, or those of JSON Lines. */
export function parseItems(text: string): Item[] {
  const whole = parseJson(text);
  if (whole !== undefined) return [{ value: whole, source: text, line: 1, path: [] }];
  const lines = text
    .split("\n")
    .map((source, index) => ({ source, line: index + 1 }))
    .filter(({ source }) => source.trim());
  if (parseJson(lines[0]?.source ?? "") === undefined) failSyntax(text, 1);
  return lines.map(({ source, line }) => {
    const value = parseJson(source);
    return value === undefined ? failSyntax(source, line) : { value, source, line, path: [] };
  });
}

/** JSON.parse does not always say where it stopped, so a second parser finds the place. */
function failSyntax(source: string, firstLine: number): never {
  const limitDepth = (_offset: number, _length: number, line: number, _column: number, path: () => JSONPath) => {
    if (path().length > 200) fail("tooDeep", [], { line: firstLine + line });
  };
  const onError = (code: number, _offset: number, _length: number, line: number) => {
    const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
    fail("badJson", [cause.toLowerCase()], { line: firstLine + line });
  };
  visit(source, { onError, onArrayBegin: limitDepth, onObjectBegin: limitDepth }, { disallowComments: true });
  return fail("badJson", ["unexpected character"], { line: firstLine });
}
