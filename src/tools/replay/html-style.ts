export const STYLE = `
:root { color-scheme: light dark; --page: #f6f6f4; --card: #fff; --ink: #1d2026; --soft: #5c6370; --line: #e1e2e4;
  --good: #0d6b4a; --good-back: #e3f5ec; --bad: #a8262f; --bad-back: #fdebec; --note: #fff5dc }
@media (prefers-color-scheme: dark) {
  :root { --page: #131519; --card: #1c1f25; --ink: #e7e9ed; --soft: #a0a7b4; --line: #31353e;
    --good: #7fdcb2; --good-back: #163126; --bad: #ff9ea4; --bad-back: #3b1f23; --note: #352d17;
    --series-1: #6ea8f7; --series-2: #f5a04f; --series-3: #4cc9a0; --series-4: #cf92e8; --series-5: #f282a0;
    --series-6: #c9c44a }
}
* { box-sizing: border-box }
body { margin: 0 auto; max-width: 62rem; padding: 2rem 1rem 3rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.7rem; letter-spacing: -0.01em }
h2 { margin: 0 0 0.75rem; font-size: 1.1rem }
h3 { margin: 1.25rem 0 0.4rem; font-size: 0.95rem }
p { margin: 0.4rem 0 }
small, header p, footer, th { color: var(--soft) }
header { margin-bottom: 1.5rem }
footer { margin-top: 1.5rem; font-size: 0.85rem }
section, .card { margin-top: 1rem; padding: 1.1rem 1.25rem; background: var(--card); border: 1px solid var(--line);
  border-radius: 10px }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(17rem, 1fr)); gap: 0 1rem }
.costs { display: flex; flex-wrap: wrap; gap: 0.25rem 0.9rem; margin-bottom: 0.75rem }
.card b { font-size: 1.3rem; font-weight: 650; line-height: 1.2 }
.notice { padding: 0.5rem 0.75rem; border-radius: 6px; background: var(--note) }
.scroll { max-height: 32rem; overflow: auto }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: 0.4rem 1rem 0.4rem 0; text-align: left; vertical-align: top; font-weight: 500 }
td { font-weight: 400 }
tbody tr { border-top: 1px solid var(--line) }
tbody th { color: inherit }
.figures tr > :not(:first-child) { padding: 0.4rem 0 0.4rem 1rem; text-align: right; white-space: nowrap }
details { padding: 0.5rem 0; border-top: 1px solid var(--line) }
details details { margin-left: 1rem }
summary { cursor: pointer }
ul { margin: 0.5rem 0; padding: 0; list-style: none }
li { margin: 2px 0; padding: 0.15rem 0.5rem 0.15rem 1.5rem; border-radius: 4px; text-indent: -1rem }
li::before { display: inline-block; width: 1rem; text-indent: 0; content: "" }
.added { color: var(--good); background: var(--good-back) }
.dropped { color: var(--bad); background: var(--bad-back) }
.added::before { content: "+" }
.dropped::before { content: "−" }
code { display: inline-block; margin: 2px 0; padding: 0 0.4rem; border-radius: 4px; color: var(--good);
  background: var(--good-back); font: 0.85rem/1.6 ui-monospace, monospace }
blockquote { margin: 0.5rem 0; padding-left: 0.9rem; border-left: 3px solid var(--line); white-space: pre-wrap }
svg { display: block; width: 100% }
.narrow { display: none }
@media (max-width: 40rem) { .narrow { display: block } .wide { display: none } section { padding: 0.9rem } }
`;
