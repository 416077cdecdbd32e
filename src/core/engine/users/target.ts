import { SummarizerError } from "../../base/errors.js";
import { checkOptions, isText } from "../../base/options.js";
import type { Store } from "../../state/store.js";
import type { Engine } from "../engine.js";
import { eraseAll, eraseThread } from "./erase.js";
import { WHOSE_RULES } from "./ticket.js";

/** A user, a whole scope or one thread. A text is a scope. */
export type Erasure = { user: string; scope?: string } | { scope: string } | { thread: string } | string;

const WHAT = "erase takes { user }, { user, scope }, { scope } or { thread }, each with a text.";

export async function erase(engine: Engine, store: Store, target: Erasure): Promise<number> {
  if (typeof target === "string") {
    const count = await eraseAll(engine, store, target);
    if (count > 0 || !target || !(await store.load(target))) return count;
    const message = `A text names a scope, which was empty, and a thread has this id too. To delete it, pass { thread: ${JSON.stringify(target)} }.`;
    throw new SummarizerError("invalid_input", message, { setting: "scope" });
  }
  const given: { user?: string; scope?: string; thread?: string } = Object(target);
  const { user, scope, thread } = checkOptions(given, { ...WHOSE_RULES, thread: isText }, "erase");
  // A user that is undefined by mistake must not stand for the whole scope.
  const isClear = Object.hasOwn(given, "thread")
    ? thread && !user && !scope
    : Object.hasOwn(given, "user")
      ? user
      : scope !== undefined;
  if (!isClear) throw new SummarizerError("invalid_input", WHAT, { setting: "scope" });
  return thread ? Number(await eraseThread(engine, store, thread)) : eraseAll(engine, store, scope ?? "", user);
}
