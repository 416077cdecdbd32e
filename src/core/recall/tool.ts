/** The definition of a tool that searches the summarized messages. Answer its calls with the `text` of a search. */
export const recallTool = {
  name: "recall_conversation",
  description:
    "Searches the earlier messages of this conversation, which you now see only as a summary. " +
    "Use it when you need exact words, numbers or details that the summary lacks. " +
    "Given a reference such as cleared:12-3fa9c, it returns what was cleared; add 0-4000 for a range of characters.",
  parameters: {
    type: "object" as const,
    properties: {
      query: {
        type: "string" as const,
        description: "Words or identifiers to look for, in the conversation's language.",
      },
    },
    required: ["query" as const],
    additionalProperties: false as const,
  },
};

export const NOTHING_FOUND = "No earlier message matches. Try other words.";
