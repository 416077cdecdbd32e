// Resolves Mastra from this folder's own install.
export { Agent } from "@mastra/core/agent";
export { InMemoryStore } from "@mastra/core/storage";
export { createTool } from "@mastra/core/tools";
export { Memory } from "@mastra/memory";
