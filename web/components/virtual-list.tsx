// Held at 3.17 in package.json: the later lines add 20 kB to the page.
import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";

interface Props {
  label: string;
  count: number;
  row(index: number): ComponentChildren;
  /** Scrolls there whenever it is a new object. With `reveal`, so does the page, to what is marked in that row. */
  target?: { index: number; align: "start" | "center" | "end"; reveal?: boolean } | undefined;
}

/** The list goes on moving while it measures the rows on its way, so this waits until it is still. Returns a way to stop. */
function revealWhenStill(scroller: HTMLElement | null, index: number): () => void {
  let [top, stillFrames] = [-1, 0];
  let frame = requestAnimationFrame(function look() {
    stillFrames = scroller?.scrollTop === top ? stillFrames + 1 : 0;
    top = scroller?.scrollTop ?? top;
    const row = scroller?.querySelector(`[data-index="${index}"]`);
    if (stillFrames < 3) frame = requestAnimationFrame(look);
    else (row?.querySelector("mark") ?? row)?.scrollIntoView({ block: "center" });
  });
  return () => cancelAnimationFrame(frame);
}

/** A scrolling list of rows of any height, of which only those in sight are in the document. */
export function VirtualList({ label, count, row, target }: Props): VNode {
  const scroller = useRef<HTMLElement>(null);
  const [, redraw] = useReducer<number, void>((times) => times + 1, 0);
  const options = {
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => 76,
    overscan: 6,
    paddingStart: 8,
    paddingEnd: 8,
    scrollToFn: elementScroll,
    observeElementOffset,
    observeElementRect,
    onChange: () => redraw(),
  };
  const [list] = useState(() => new Virtualizer<HTMLElement, HTMLLIElement>(options));
  list.setOptions(options);
  useLayoutEffect(() => list._didMount(), []);
  useLayoutEffect(() => list._willUpdate());
  useLayoutEffect(() => {
    if (target && count > 0) list.scrollToIndex(Math.min(target.index, count - 1), { align: target.align });
    return target?.reveal ? revealWhenStill(scroller.current, target.index) : undefined;
  }, [target]);

  // The browser's own animated jump is cut short when the rows on its way are measured.
  function jump(event: KeyboardEvent): void {
    if (event.key !== "Home" && event.key !== "End") return;
    event.preventDefault();
    if (event.key === "Home") list.scrollToIndex(0, { align: "start" });
    else list.scrollToIndex(count - 1, { align: "end" });
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <section class="list" ref={scroller} tabIndex={0} aria-label={label} onKeyDown={jump}>
      <ol style={{ height: `${list.getTotalSize()}px` }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <li
            key={index}
            data-index={index}
            ref={list.measureElement}
            aria-posinset={index + 1}
            aria-setsize={count}
            style={{ transform: `translateY(${start}px)` }}
          >
            {row(index)}
          </li>
        ))}
      </ol>
    </section>
  );
}
