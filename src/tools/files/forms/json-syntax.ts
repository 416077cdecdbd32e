import { findNodeAtLocation, type JSONPath, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { fail, lineAt, type Problem } from "../common/problem.js";
import type { Source } from "../common/reading.js";
import { parseJson } from "../common/values.js";

const DEEPEST = 200;
/** Finding a line in a longer text takes seconds. */
const LONGEST_SEARCHED = 4_000_000;

/** The value of a JSON text, or those of JSON Lines. */
export function parseSources(text: string): Source[] {
  const whole = parseJson(text);
  if (whole !== undefined) return [{ value: whole, text, line: 1 }];
  const lines = text.split("\n").map((text, index) => ({ value: parseJson(text), text, line: index + 1 }));
  const sources = lines.filter(({ text }) => text.trim());
  const broken = sources.find(({ value }) => value === undefined);
  if (broken) failSyntax(broken === sources[0] ? { text, line: 1 } : broken);
  return sources;
}

/** JSON.parse does not always say where it stopped, so a second parser finds the place. */
function failSyntax({ text, line: first }: Omit<Source, "value">): never {
  const limitDepth = (_offset: number, _length: number, line: number, _column: number, path: () => JSONPath) => {
    if (path().length > DEEPEST) fail("tooDeep", [], { line: first + line });
  };
  const onError = (code: number, _offset: number, _length: number, line: number) => {
    const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
    fail("badJson", [cause.toLowerCase()], { line: first + line });
  };
  visit(text, { onError, onArrayBegin: limitDepth, onObjectBegin: limitDepth }, { disallowComments: true });
  return fail("badJson", ["unexpected character"], { line: first });
}

/** Replaces the record that a problem is about with its line, and its number in a list. */
export function locate({ record, ...problem }: Problem, sources: Source[]): Problem {
  for (const { value, text, line } of record ? sources : []) {
    const path = pathTo(record, value, DEEPEST);
    if (!path) continue;
    const last = path.at(-1);
    const item = typeof last === "number" ? last + 1 : undefined;
    return { ...problem, item, line: text.includes("\n") ? lineOf(path, text) : line };
  }
  return problem;
}

function pathTo(wanted: unknown, value: unknown, depth: number): JSONPath | undefined {
  if (value === wanted) return [];
  for (const [key, inner] of depth > 0 && typeof value === "object" ? Object.entries(value ?? {}) : []) {
    const path = pathTo(wanted, inner, depth - 1);
    if (path) return [Array.isArray(value) ? Number(key) : key, ...path];
  }
  return undefined;
}

function lineOf(path: JSONPath, text: string): number | undefined {
  try {
    const tree = text.length > LONGEST_SEARCHED ? undefined : parseTree(text);
    return tree && lineAt(text, findNodeAtLocation(tree, path)?.offset ?? 0);
  } catch {
    return undefined; // Nested too deeply for this parser. The item's number still places the error.
  }
}
