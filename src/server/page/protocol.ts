// What the page and its routes say to each other. It holds only types, and is no public API.
import type { readInfo } from "./info.js";
import type { listChats, readChat, readChatInput } from "./live.js";
import type { readFile } from "./read-file.js";
import type { readPrice } from "./replay.js";
import type { listThreads, readThread } from "./threads.js";

export type { ModelSource } from "./info.js";
export type { Line, PageTurn } from "./lines.js";
export type { PageSettings } from "./settings.js";
export type { PageEvent, PageFailure } from "./stream.js";

type AnswerOf<Route extends (exchange: never) => unknown> = Awaited<ReturnType<Route>>;

export type PageInfo = AnswerOf<typeof readInfo>;
export type PageFile = AnswerOf<typeof readFile>;
export type PageThreads = AnswerOf<typeof listThreads>;
export type PageThread = AnswerOf<typeof readThread>;
export type PageChats = AnswerOf<typeof listChats>;
export type PageChat = AnswerOf<typeof readChat>;
export type PageInput = AnswerOf<typeof readChatInput>;
export type PagePrice = AnswerOf<typeof readPrice>;
