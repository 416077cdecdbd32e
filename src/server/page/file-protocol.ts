import type { Conversation, UnknownSpeaker } from "../../files/conversation.js";
import type { PageFailure } from "./protocol.js";

export interface PageFile {
  conversations: Conversation[];
  /** The encoding that it was read in, unless that is UTF-8. */
  encoding?: string;
}

export interface FileFailure extends PageFailure {
  speaker?: UnknownSpeaker;
}
