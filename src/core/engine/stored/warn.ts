import { Log } from "../../base/events.js";
import type { Report } from "../../state/report.js";
import type { Engine } from "../engine.js";
import type { TurnOptions } from "../options.js";

const CHANGED = "Earlier messages have changed since the last request, so they were summarized anew.";
const SEND_ALL =
  "A client that drops old messages, or edits an early one, pays for that on every request: send the whole history, " +
  "and put what changes in the system prompt.";
const NAME_IT = "name the conversation with the header x-summarizer-conversation, or its customer with `user`";

const MESSAGES = {
  named: `${CHANGED} ${SEND_ALL}`,
  user: `${CHANGED} To keep pins and corrections, name the conversation with the header x-summarizer-conversation. ${SEND_ALL}`,
  chat: `${CHANGED} If the client blanks old tool results, ${NAME_IT}. ${SEND_ALL}`,
  list: `${CHANGED} If the host blanks old tool results, keep the state and pass it to prepare. ${SEND_ALL}`,
  lastMessage:
    "The last message of the request before has changed, so this one starts a new chat. If the client adds context to its " +
    `last message only, ${NAME_IT}.`,
  corrections:
    "This request parts from a chat that has pins or corrections. It may be another conversation, so it does not get them. " +
    "To keep them, send the header x-summarizer-conversation from the first request on.",
};

export function warnOfRewrite(kind: keyof typeof MESSAGES, report: Report, engine: Engine, options: TurnOptions): void {
  const log = new Log(engine.settings.onEvent, options.onEvent);
  log.warn("history_rewritten", MESSAGES[kind]);
  report.warnings.push(...log.warnings);
}
