import type { Settings } from "../state/settings.js";
import { MOST_PICKED } from "./shares.js";

/** What a preset changes in the plan. The settings that it changes are in `defaults.ts`. */
export interface Preset {
  /** Whether old results become lines before anything is summarized. */
  clears: boolean;
  /** Whether what tools return may be a rule or a plan, and so become a firm note. */
  toolsSteer: boolean;
  /** In a large budget, the share of the free room for facts, which then list the user's messages and the files. */
  listShare?: number;
  /** The share of the facts' room for notes. Without one, they take what rows and values leave. */
  notesShare?: number;
  /** In tokens: the most for rows, quotes and values. */
  mostPicked: number;
}

const PRESETS: Record<"chat" | "agent", Preset> = {
  chat: { clears: false, toolsSteer: false, mostPicked: MOST_PICKED },
  agent: { clears: true, toolsSteer: true, listShare: 0.35, notesShare: 0.3, mostPicked: 1200 },
};

export function presetOf({ preset }: Settings): Preset {
  return PRESETS[preset ?? "chat"];
}
