import type { VNode } from "preact";
import { replay, stop } from "../actions.js";
import { backToChat } from "../chat/send.js";
import { chatTexts } from "../chat/texts.js";
import { FileNote } from "../files/note.js";
import { authorLine } from "../replay/author.js";
import type { Scene } from "../scene.js";
import { isStale } from "../settings.js";
import { number, texts } from "../texts/index.js";
import { History } from "./history.js";
import { Received } from "./received.js";
import { ThreadActions } from "./threads.js";
import { Timeline } from "./timeline.js";

function statusOf(scene: Scene): string {
  const t = texts.value;
  const { activity, turns, expected } = scene;
  if (activity) return t[activity];
  if (expected === 0) return t.noTurns;
  if (isStale(scene)) return t.changed;
  if (scene.kind === "replay" && expected === undefined) return t.unplayed;
  const written = authorLine(scene);
  return expected && turns.length < expected
    ? `${t.stopped(number(turns.length), number(expected))} ${written}`
    : written;
}

export function Workspace({ scene }: { scene: Scene }): VNode {
  const t = texts.value;
  const { kind, title, thread, file, needs, recording, lines, turns, expected, activity } = scene;
  return (
    <>
      <div class="row wrap">
        <div class="heading grow">
          <h1>{title}</h1>
          <small role="status">{statusOf(scene)}</small>
          {file && <FileNote file={file} />}
        </div>
        {activity && <progress aria-label={t[activity]} {...(expected && { max: expected, value: turns.length })} />}
        <div class="row wrap actions">
          {thread && kind === "replay" && (
            <button type="button" onClick={() => backToChat(thread)}>
              {chatTexts.value.back}
            </button>
          )}
          {thread && lines.length > 0 && <ThreadActions thread={thread} />}
          {kind === "replay" || (lines.length > 0 && !activity) ? (
            <button
              type="button"
              class={isStale(scene) && !activity ? "primary" : ""}
              onClick={activity ? stop : () => replay(title, recording, { thread, file, needs })}
            >
              {activity ? t.stop : isStale(scene) ? t.replayAgain : t.replay}
            </button>
          ) : undefined}
        </div>
      </div>
      {turns.length > 0 && <Timeline scene={scene} />}
      <div class={`panes ${kind}`} key={scene.kind + title}>
        <History scene={scene} />
        <Received scene={scene} />
      </div>
    </>
  );
}
