import { anthropicMessages } from "./anthropic-messages.js";
import { openAiChat } from "./openai-chat.js";
import { openAiResponses } from "./openai-responses.js";
import type { ProviderApi } from "./provider-api.js";

/** The proxy has a route for each. */
export const PROVIDER_APIS: readonly ProviderApi[] = [openAiChat, openAiResponses, anthropicMessages];

/** Writes the summaries of the REST API and the page, whose requests belong to no provider's API. */
export const DEFAULT_API = openAiChat;
