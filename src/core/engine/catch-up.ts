import { MESSAGE_TOKENS } from "../messages/counter.js";
import type { PlanContext } from "../plan/budget.js";
import { nextCut } from "../plan/cut.js";
import { type Digest, hasBacklog } from "../state/checkpoint.js";
import { extendDigest, type Work } from "./summarize.js";

/** In messages. */
const SLICE = 2000;

/** Summarizes most of a very long import a slice at a time, so that it is never in memory all at once. */
export async function catchUp(start: Digest, work: Work & PlanContext): Promise<Digest> {
  const { conversation, budget } = work;
  const leastLeft = SLICE + Math.max(SLICE, budget.room / MESSAGE_TOKENS);
  let digest = start;
  while (conversation.length - digest.firstKept > leastLeft && !hasBacklog(digest)) {
    const tail = await conversation.read([[digest.firstKept, digest.firstKept + SLICE]]);
    const firstKept = nextCut({ digest, tail }, 0, work, true);
    if (firstKept <= digest.firstKept) break;
    digest = await extendDigest(digest, { firstKept, readUpTo: firstKept, tail }, work);
  }
  return digest;
}
