export const CHAT_HELP = `  /summary          the summary, its notes and other facts
  /context          what the model receives
  /compact [FOCUS]  summarize now
  /exit             leave, as Ctrl-D does. Ctrl-C stops a reply.`;
