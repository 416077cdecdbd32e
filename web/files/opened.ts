import type { ReadOptions } from "../../src/files/common/conversation.js";
import type { PageFile } from "../../src/server/page/file-protocol.js";

/** A file, the choices that it was read with, and what came of them. */
export interface OpenedFile {
  file: File;
  options: ReadOptions;
  read: PageFile;
  /** The conversation that is chosen. */
  index: number;
}
