/**
 * A read-only account of one message, the same for every format. It is used to count, group and transcribe, and is
 * never written back: what the model receives are the caller's own objects.
 */
export interface Entry {
  /**
   * `developer` reads as `system`. A message that returns results or answers an approval reads as `tool`. Tools that the
   * provider runs itself have their call and result in one `assistant` entry.
   */
  role: "system" | "user" | "assistant" | "tool";
  /** In the message's own order. Empty text is left out. */
  parts: Part[];
  /**
   * What it says beside its parts, such as a document's context or a citation. The summary model reads these. They are
   * not counted, and `canonical` leaves them out.
   */
  asides?: string[];
  /** The speaker's `name` field, on a message that is not a tool's. */
  name?: string;
  /** An item that is only a piece of an assistant turn, such as a Responses reasoning or call item. */
  fragment?: boolean;
  /** When it was sent, in ISO 8601, if that is known. */
  time?: string;
  /**
   * What it sets up for the rest of the conversation, beside what any system message does: tools that it adds, removes or
   * loads, or a provider's own compaction of all before it.
   */
  standing?: "tools" | "compaction";
  /** A system message that the provider no longer shows to the model once a user message follows it. */
  expires?: true;
  /** The provider's settings that a configuration update changes. It takes no text. */
  sets?: string[];
  /** Its requests for a person's approval, which later messages refer to. */
  approvals?: Approval[];
  /** The ids of the requests for approval that it denies. */
  denies?: string[];
  /** Ids of earlier things that it is invalid without, other than the calls of its results: a program, an approval request. */
  refersTo?: string[];
  /** Whether it has citations that point at a source by its place in the request, and whether it holds such a source. */
  cites?: boolean;
  citable?: boolean;
  /** Its mark for the provider's cache, as plain JSON that the same format's `markCache` takes. */
  cacheMark?: object;
}

/** A request has either the id of its call, or the call's name and arguments. The rest is empty. */
export interface Approval {
  id: string;
  callId: string;
  name: string;
  text: string;
}

/** A result without one is of a call that worked, as far as its format says. */
export type ResultStatus = "failed" | "denied" | "running";

/** The size of what a part holds beside its `text`. Media that has neither `tokens` nor `contents` counts as `mediaTokens`. */
export interface FileSize {
  /** The text of an attached text file, or the first megabyte of it. */
  contents?: string;
  /** The text after that megabyte. Only the summary model reads it: `tokens` counts for it. */
  rest?: string;
  /** An estimate for what cannot be counted as text: a PDF, an encrypted compaction, the rest of a long text file. */
  tokens?: number;
  /** It is not an image, and the message does not show its size: it has only a URL or file id, or is of an unknown kind. */
  sizeUnknown?: true;
}

export type Part =
  | { type: "text"; text: string }
  /** `text` holds the arguments as they are sent, usually JSON. */
  | { type: "call"; text: string; name: string; id?: string }
  /** `text` holds all the text of the result. Its images and files follow as `media` parts. */
  | ({ type: "result"; text: string; name?: string; id?: string; status?: ResultStatus } & FileSize)
  /** `bound` marks Anthropic's signed thinking, which is valid only after the prefix that it was made under. */
  | { type: "reasoning"; text: string; bound?: boolean }
  /** `text` is a file name or empty, never the bytes. `address` is its URL or file id. */
  | ({ type: "media"; text: string; kind: "image" | "audio" | "file"; address?: string } & FileSize)
  /** A request for approval, its answer, or a part that we do not know. `text` is what it says, without bytes. */
  | ({ type: "other"; text: string } & FileSize);

/**
 * What to do with a part: `undefined` keeps it, `null` removes it, and a string replaces its text. Text, results and
 * call arguments take a string (for arguments, a JSON object). Media takes one too, and becomes that text. Only bound
 * reasoning is removed. A change that the format cannot make validly, such as to a signed part, is not made.
 */
export type PartEdit = (part: Part) => string | null | undefined;

/** One way of writing messages. No method mutates its argument, and copies keep every field that they do not change. */
export interface Format {
  name: "openai-chat" | "openai-responses" | "anthropic" | "ai-sdk" | "langchain" | "bedrock" | "gemini";
  /** Throws an Error whose message is the reason when the message is malformed. */
  read(message: object): Entry;
  /** Returns the same object when nothing changes, and `undefined` when nothing is left of it. */
  edit(message: object, change: PartEdit): object | undefined;
  /** Joins text to a user or system message: to a string after a blank line, or to a list as a text part of its own. */
  addText(message: object, text: string, side: "start" | "end"): object;
  /** Undoes `addText`, given the same text. Returns `undefined` when that text was the whole message. */
  removeText(message: object, text: string, side: "start" | "end"): object | undefined;
  /** Puts a cache mark right after a text that `create` or `addText` has put at the start of a message. */
  markCache?(message: object, text: string, mark: object): object;
  /** Puts a cache mark at the end of a message. Returns the same message where that would not be valid. */
  markEnd?(message: object, mark: object): object;
  /** Takes out the marks of a user's message. */
  unmark?(message: object): object;
  /** Takes out the citations that `cites` stands for, and keeps their text. */
  dropCitations?(message: object): object;
  /** A new message. */
  create(role: "user" | "system" | "assistant", text: string): object;
}
