/** The number of groups that a class shows on screen until the reader expands it. */
export const MAX_COLLAPSED_GROUPS = 6;

const overflowGroups = `li:nth-child(n + ${MAX_COLLAPSED_GROUPS + 1} of :not([hidden]))`;

/** Each state has a symbol as well as a colour. Rules that hide or clip content apply only to `screen`. */
export const style = `
:root { --page: #fff; --text: #1c2128; --faint: #59636e; --line: #d5dbe1; --used: #dcebff; --bar: #2f6fd0;
  --good: #17692f; --bad: #ffdedb; --bad-text: #9c1420; --notice: #fff3c4 }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --page: #11151a; --text: #e4e9ee; --faint: #9aa5b1; --line: #333b45; --used: #17335a;
    --bar: #5c9bf5; --good: #62cf7f; --bad: #551c20; --bad-text: #ffc2bd; --notice: #463a0e }
}
* { box-sizing: border-box }
[hidden] { display: none !important }
body { max-width: 84rem; margin: 0 auto; padding: 0 1.5rem 2rem; background: var(--page); color: var(--text);
  font: 14px/1.4 system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: break-word }
h1 { margin: .8em 0 0; font-size: 1.5em }
h2 { margin: 1.2em 0 .2em; font-size: 1.2em; break-after: avoid }
h3, h4 { margin: 0; font-size: 1em; overflow-wrap: anywhere }
p { margin: 0 0 .4em; break-after: avoid }
ol, ul { margin: 0; padding: 0; list-style: none }
ul { display: flex; flex-wrap: wrap; gap: .3em }
small { font-size: .9em; font-weight: normal }
.faint, .denied, .expand, small { color: var(--faint) }
.allowed, .partly { color: var(--good) }
.used { background: var(--used) }
.violated { background: var(--bad) }
.violated, .violating { color: var(--bad-text) }

search { display: block; padding: .5em 0; background: var(--page); border-bottom: 1px solid var(--line) }
.controls { display: flex; flex-wrap: wrap; gap: .5em 1em; align-items: end }
select, button, #search { height: 2.2em; padding: 0 .5em; border: 1px solid var(--faint); border-radius: 6px;
  background: var(--page); color: inherit; font: inherit }
#group, #class, #search { width: 12em }
#status { margin: 0 }
#status:not(:empty) { margin-top: .5em; padding: .2em .6em; border-radius: 4px; background: var(--notice) }
.no-match { display: none; color: var(--faint) }
[hidden] + .no-match { display: block }

#priorities ol > li { display: grid; grid-template-columns: 8.5em minmax(0, 1fr); gap: 0 1em;
  border-top: 1px solid var(--faint) }
#priorities h3 { padding: .4em 0 }
#priorities h3 small { display: block }
article { display: grid; grid-template-columns: 12em 20em minmax(0, 1fr); gap: .2em 1em; padding: .4em 0 }
article:not([hidden]) ~ article { border-top: 1px dotted var(--line) }
.groups li { padding: .1em .5em; border-radius: 4px; font-size: .9em; overflow-wrap: anywhere; break-inside: avoid }
.expand { display: none; padding-top: .2em; font-size: .9em; cursor: pointer }
.bar { height: 6px; min-width: 2px; margin-top: 2px; border-radius: 3px; background: var(--bar) }

.legend { gap: .3em 1em; margin: .4em 0 .6em; color: var(--faint); break-after: avoid }
.legend i { display: inline-block; min-width: 2.6em; height: 1.5em; border: 1px solid var(--line); font-style: normal;
  text-align: center; vertical-align: bottom }
.legend .used { color: var(--text) }
.scroll { margin-bottom: .6em; border: 1px solid var(--line) }
table { min-width: 100%; border-spacing: 0 }
tr { break-inside: avoid }
th, td { padding: .2em .5em; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top }
.grid td, .grid tr > * + th { border-left: 1px solid var(--line); text-align: center }
.grid td { white-space: nowrap }
.grid td.total { text-align: right }
.grid thead th { font-size: .9em; vertical-align: bottom }
.grid thead span { display: inline-block; height: max-content; max-height: 13em; writing-mode: vertical-rl;
  rotate: 180deg; text-align: left; vertical-align: bottom; overflow-wrap: anywhere }
.grid tr > :first-child { width: 14em; min-width: 9em; border-left: 0; overflow-wrap: anywhere }
.list td { max-width: 18em }
.matrix { width: fit-content; max-width: 100%; break-inside: avoid }
.matrix td { min-width: 3em }
.heat { background: color-mix(in srgb, var(--bar) var(--share), transparent) }
#quotas td:has(.meter) { white-space: nowrap }
.meter { display: inline-block; width: 7em; height: .7em; border-radius: 3px; background: var(--line) }
.meter i { display: block; height: 100%; border-radius: 3px; background: var(--bar) }
.violating .meter i { background: currentColor }
#violations td:last-child { width: 40%; max-width: 36em }

@media screen {
  .groups:not(:has(:checked)) ${overflowGroups} { display: none }
  .groups:has(${overflowGroups}) .expand { display: block; width: fit-content }
  .scroll { overflow: auto }
  .scroll:not(.matrix) { max-height: 75vh }
  :is(#quotas, #preemptions) .scroll:not(.matrix) { max-height: min(75vh, 22em) }
  thead { position: sticky; top: 0; z-index: 2; background: var(--page) }
  .grid tr > :first-child { position: sticky; left: 0; z-index: 1; background: var(--page) }
}
@media screen and (min-width: 70rem) and (min-height: 40rem) {
  html { scroll-padding-top: 7rem }
  search { position: sticky; top: 0; z-index: 3 }
  #status { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
}
@media screen and (max-height: 30rem) { thead { position: static } }
@media print, (max-width: 70rem) {
  article { grid-template-columns: minmax(0, 1fr) minmax(0, 2fr) }
  .groups { grid-column: 1 / -1 }
}
@media screen and (max-width: 40rem) {
  body { padding: 0 .75rem 2rem }
  .controls > label { flex: 1 1 40%; min-width: 0 }
  .controls > label > *, #group, #class, #search { width: 100%; font-size: 16px }
  #priorities ol > li, article { grid-template-columns: minmax(0, 1fr) }
  #priorities h3 { padding-bottom: 0 }
  #priorities h3 small { display: inline }
  .total, #violations thead { display: none }
  #violations tr { display: flex; flex-wrap: wrap; gap: 0 .8em; padding: .4em .5em; border-bottom: 1px solid var(--line) }
  #violations td { padding: 0; border: 0; overflow-wrap: anywhere }
  #violations td:first-child { font-weight: bold }
  #violations td:last-child { width: 100%; color: var(--faint) }
}
@page { margin: 12mm; font: 8px system-ui, sans-serif;
  @bottom-left { content: var(--status, "") }
  @bottom-right { content: counter(page) " / " counter(pages) }
}
@media print {
  body { max-width: none; padding: 0; font-size: 9px; print-color-adjust: exact }
  .controls { display: none }
  #status:not(:empty) { border: 1px solid; font-weight: bold }
  .list td { min-width: 8em; overflow-wrap: anywhere }
  #violations td:nth-child(3) { min-width: 13em }
  .grid { font-size: 8px }
  .grid th, .grid td { padding: .2em .25em }
}
`;
