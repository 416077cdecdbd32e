import type { Survey } from "../../tools/files/read-conversations.js";

/** The answer to a file. It comes with status 200 even if it has a `problem`, since the rest helps to settle that. */
export interface PageFile extends Survey {
  /** The encoding that it was read in, unless that is UTF-8. */
  encoding?: string;
}
