import { isFields } from "../../base/fields.js";
import type { Conversation } from "../common/conversation.js";
import type { Item } from "../common/item.js";
import type { Reading } from "../common/reading.js";
import { aiStudio } from "./ai-studio.js";
import { chatGpt } from "./chatgpt.js";
import { claude } from "./claude.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { langfuse } from "./langfuse.js";
import { n8n } from "./n8n.js";
import { shareGpt } from "./sharegpt.js";
import { telegram } from "./telegram.js";
import { zendesk } from "./zendesk.js";

const APPS = [chatGpt, claude, aiStudio, claudeCode, codex, telegram, zendesk, langfuse, n8n, shareGpt];

/** Reads records as the export of the app that wrote them, if we know it. */
export function readAppExport(items: Item[], reading: Reading): Conversation[] | undefined {
  const { roleColumn, textColumn } = reading.options;
  if (roleColumn || textColumn) return undefined;
  const app = APPS.find(({ wrote }) => items.some(({ value }) => isFields(value) && wrote(value)));
  if (app) reading.app = app.name;
  return app?.read(items, reading);
}
