import type { PageFailure, PageFile } from "../../src/server/page/protocol.js";
import type { ReadOptions } from "../../src/tools/files/common/conversation.js";

/** A file, the choices that it was read with, and what came of them. */
export interface OpenedFile {
  file: File;
  options: ReadOptions;
  read: PageFile;
  /** Why the latest choices could not be read. `read` is then of earlier ones. */
  failure?: PageFailure | undefined;
  /** The conversation that is chosen. */
  index: number;
}
