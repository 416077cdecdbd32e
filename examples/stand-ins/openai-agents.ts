import { assistantMessage, modelResponder, ScriptedModel } from "@openai/agents/testing";
import { questions, scriptedReply } from "./script.js";

export const scriptedModel = new ScriptedModel(
  questions.map(() => modelResponder(({ request }) => [assistantMessage(scriptedReply(request.input))])),
);
