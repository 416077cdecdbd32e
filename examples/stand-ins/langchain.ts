import { SimpleChatModel } from "@langchain/core/language_models/chat_models";
import type { BaseMessage } from "@langchain/core/messages";
import { scriptedReply } from "./script.js";

export class ScriptedModel extends SimpleChatModel {
  _llmType(): string {
    return "scripted";
  }

  override bindTools(): this {
    return this;
  }

  async _call(messages: BaseMessage[]): Promise<string> {
    return scriptedReply(messages.map(({ text }) => text));
  }
}
