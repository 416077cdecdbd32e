import { sportsShop } from "../../tools/samples/index.js";
import type { Route } from "../common/exchange.js";
import { readInfo } from "./info.js";
import { listChats, readChat, readChatInput } from "./live.js";
import { readFile } from "./read-file.js";
import { readPrice, runReplay } from "./replay.js";
import { briefThread, listThreads, readThread } from "./threads.js";

const sample: Route = ({ context }) => ({ messages: sportsShop(context.req.query("language") === "es" ? "es" : "en") });

/** What the page needs beyond the REST API. These routes are the page's own, and may change with it. */
export const PAGE_ROUTES: [method: "get" | "post", path: string, route: Route][] = [
  ["get", "/page/info", readInfo],
  ["get", "/page/sample", sample],
  ["post", "/page/file", readFile],
  ["get", "/page/threads", listThreads],
  ["get", "/page/thread", readThread],
  ["post", "/page/brief", briefThread],
  ["get", "/page/chats", listChats],
  ["get", "/page/live", readChat],
  ["get", "/page/live/input", readChatInput],
  ["get", "/page/price", readPrice],
  ["post", "/page/replay", runReplay],
  ["post", "/page/chat", async (exchange) => (await import("./chat.js")).runChat(exchange)],
];
