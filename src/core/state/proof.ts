// Whether a saved checkpoint or draft was made of these messages.
import { areSameOrBlank } from "../messages/results.js";
import { type Draft, endOf, type Saved } from "./checkpoint.js";
import type { MessageList } from "./conversation.js";
import { type Memory, mapSaved } from "./stored.js";

/** How many messages it was made of. One that only clears results stands for all that there were then. */
export function lengthOf(saved: Saved): number {
  return saved.kind === "checkpoint" && saved.digest.firstKept === 0 ? saved.view.fixedAt : endOf(saved.digest);
}

/** Whether their words, calls and results are the same. That is enough for a caller's own state. */
export function matches(saved: Saved, list: MessageList): boolean {
  const end = endOf(saved.digest);
  const fixedAt = saved.kind === "checkpoint" ? saved.view.fixedAt : undefined;
  return end <= list.length && list.canCutAt(saved.digest.firstKept, fixedAt) && list.hash(end) === saved.digest.hash;
}

/** Whether their files and times are the same too. What a store holds is used only then. */
export function matchesExactly(saved: Saved, list: MessageList): boolean {
  const length = lengthOf(saved);
  return matches(saved, list) && length <= list.length && saved.proof?.exact === list.exact(length);
}

export function withProof<One extends Saved>(saved: One, list: MessageList): One {
  if (saved.proof) return saved;
  const end = endOf(saved.digest);
  const fixedAt = saved.kind === "checkpoint" ? Math.min(saved.view.fixedAt, list.length) : end;
  const results = list.marks(Math.max(end, fixedAt));
  const outlineOf = results.length > 0 ? list.outline : list.hash;
  const exact = list.exact(Math.min(lengthOf(saved), list.length));
  return { ...saved, proof: { exact, outline: outlineOf(end), viewOutline: outlineOf(fixedAt), results } };
}

export function withProofs(memory: Memory, list: MessageList): Memory {
  return mapSaved(memory, (saved) => (matches(saved, list) ? withProof(saved, list) : saved));
}

/** For a conversation that is named: what no longer `fits`, only because results were blanked, is bound to them anew. */
export function pastBlanks(memory: Memory, list: MessageList, fits: typeof matches): Memory {
  let { beforeBlanks } = memory;
  const next = mapSaved(memory, (saved) => {
    const { digest, proof } = saved;
    if (!proof) return saved;
    if (fits(saved, list)) {
      // It may tell of a file that has since been replaced, so what is built on it must not be shared either.
      if (digest.messages > 0 && !matchesExactly(saved, list)) beforeBlanks ??= proof.exact;
      return saved;
    }
    const holds = (length: number, outline: string): boolean =>
      length <= list.length && list.outline(length) === outline && areSameOrBlank(list.slice(0, length), proof.results);
    if (!holds(endOf(digest), proof.outline)) return saved;

    beforeBlanks ??= proof.exact;
    const draft: Draft = { kind: "draft", digest: { ...digest, hash: list.hash(endOf(digest)) } };
    if (saved.kind === "draft") return withProof(draft, list);
    const { fixedAt } = saved.view;
    const view = holds(fixedAt, proof.viewOutline) ? { ...saved.view, hash: list.hash(fixedAt) } : saved.view;
    return withProof({ kind: "checkpoint", digest: draft.digest, view }, list);
  });
  return { ...next, beforeBlanks };
}
