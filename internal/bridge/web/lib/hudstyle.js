// A sheet that is made in script needs no file of its own, and passes any content security policy.
// A page keeps the hud clear of its own furniture with --hud-top and --hud-bottom.
export const hudStyle = new CSSStyleSheet();
hudStyle.replaceSync(`
.hud {
  --hud-color: #ffd23f; --hud-panel: #0d1118d9;
  position: absolute; inset: 0; box-sizing: border-box; overflow: hidden; isolation: isolate; container-type: size; pointer-events: none;
  display: grid; gap: 8px; padding: var(--hud-top, 12px) 12px var(--hud-bottom, 10px);
  grid-template: "tl t tr" auto "c c c" minmax(0, 1fr) "bl b br" auto "help help help" auto / 1fr auto 1fr;
  color: #f4f6fa; font: 600 15px / 1.25 system-ui, sans-serif; font-variant-numeric: tabular-nums; user-select: none;
}
.hud * { box-sizing: border-box; margin: 0; min-width: 0; unicode-bidi: isolate; overflow-wrap: anywhere; }
.hud [hidden], .hud :is(span:not(.hud-bar), p, dl):empty { display: none !important; }

.hud-place { z-index: 1; display: flex; flex-direction: column; align-items: center; gap: 6px; }
.hud-top-left { grid-area: tl; align-items: start; }
.hud-top { grid-area: t; flex-flow: row wrap; justify-content: center; align-items: start; align-content: start; max-width: 64cqw; }
.hud-top-right { grid-area: tr; align-items: end; }
.hud-center { position: absolute; inset: 24% 12px auto; }
.hud-bottom-left { grid-area: bl; align-items: start; justify-content: end; }
.hud-bottom { grid-area: b; justify-content: end; max-width: 56cqw; }
.hud-bottom-right { grid-area: br; align-items: end; justify-content: end; }

.hud-part {
  display: flex; flex-wrap: wrap; align-items: center; gap: 4px 9px; max-width: 100%; padding: 6px 12px; overflow: hidden;
  border-radius: 8px; background: var(--hud-panel); box-shadow: 0 0 0 1px #ffffff1f, 0 2px 8px #0005;
}
.hud-tinted { border-left: 5px solid var(--hud-color); padding-left: 9px; }
.hud-label { color: #c3ccd9; font-size: 12px; letter-spacing: 0.07em; text-transform: uppercase; }
.hud-text { font-size: 20px; font-weight: 800; }
.hud-mark { padding: 1px 6px; border-radius: 4px; background: #fff; color: #0d1118; font-size: 11px; font-weight: 800; text-transform: uppercase; }
.hud-bar { width: 120px; height: 11px; border-radius: 6px; background: linear-gradient(90deg, var(--hud-color) var(--hud-fill), #ffffff2e 0); }
.hud-center .hud-part { flex-direction: column; padding: 10px 24px; text-align: center; }
.hud-center .hud-text { font-size: 26px; }
.hud-bottom .hud-text { font-size: 16px; }

.hud-over { position: absolute; inset: 0; z-index: 0; }
.hud-over .hud-part { position: absolute; top: 0; left: 0; visibility: hidden; flex-flow: column; gap: 2px; padding: 1px; border: 0; background: none; box-shadow: none; }
.hud-over :is(.hud-label, .hud-text) { padding: 1px 6px; border-radius: 4px; background: var(--hud-panel); color: #fff; font-size: 11px; }
.hud-over .hud-tinted .hud-text { box-shadow: inset 0 -2px var(--hud-color); }
.hud-over .hud-mark { font-size: 10px; box-shadow: 0 0 0 1px #0d1118; }
.hud-over .hud-bar { width: 38px; height: 6px; background-color: #0d1118; box-shadow: 0 0 0 1px #0d1118; }

.hud-help { grid-area: help; z-index: 1; justify-self: center; display: flex; flex-wrap: wrap; justify-content: center; align-items: center; gap: 3px 18px;
  padding: 5px 12px; border-radius: 8px; background: var(--hud-panel); font-size: 12px; text-align: center; }
.hud-help:not(:has(dt, p:not(:empty))) { display: none; }
.hud-controls { display: flex; flex-wrap: wrap; justify-content: center; gap: 3px 12px; color: #c3ccd9; font-weight: 400; }
.hud-controls div { display: flex; align-items: center; gap: 5px; }
.hud-controls dt { padding: 0 6px; border: 1px solid #6b7788; border-bottom-width: 2px; border-radius: 5px; color: #fff; font-weight: 600; }

.hud-card {
  position: absolute; z-index: 2; top: 50%; left: 50%; translate: -50% -50%; width: min(440px, 100cqw); max-height: 100cqh; overflow: auto;
  display: grid; justify-items: center; gap: 12px; padding: 26px 28px 18px; border-top: 5px solid var(--hud-color); border-radius: 14px; outline: 0;
  background: #0d1118f0; box-shadow: 0 0 0 1px #ffffff24, 0 0 0 100vmax #0006; text-align: center; pointer-events: auto;
}
.hud-card[data-kind=win] { --hud-color: #5fe08d; }
.hud-card[data-kind=lose] { --hud-color: #ff8080; }
.hud:has(.hud-card[data-kind]) :is(.hud-center, .hud-help), .hud:has([data-kind=start]) .hud-place { visibility: hidden; }
.hud .hud-heading { display: block; padding: 0; color: var(--hud-color); font-size: 36px; font-weight: 800; line-height: 1.1; }
.hud-detail { font-size: 16px; font-weight: 400; line-height: 1.4; }
.hud-card .hud-controls { display: grid; grid-template-columns: auto auto; gap: 7px 12px; padding: 4px 0 8px; font-size: 14px; text-align: left; }
.hud-card .hud-controls div { display: contents; }
.hud-card dt { justify-self: end; align-self: start; }
.hud .hud-button { height: auto; min-height: 44px; padding: 0 34px; border: 0; border-radius: 9px; background: var(--hud-color); color: #0d1118; font: inherit; font-size: 17px; font-weight: 800; cursor: pointer; }
.hud .hud-button:focus-visible { outline: 2px solid #fff; outline-offset: 3px; }
.hud-hint, .hud-note { color: #aab3c0; font-size: 12px; font-weight: 400; }
.hud-note { font-size: 14px; }

@container (width < 1000px) {
  .hud-part { gap: 2px 6px; padding: 4px 8px; }
  .hud-label { font-size: 11px; }
  .hud-text { font-size: 15px; }
  .hud-bar { width: 80px; height: 9px; }
}
@container (width < 700px) or (height < 400px) {
  .hud-part { gap: 2px 6px; padding: 4px 8px; }
  .hud-label, .hud-mark { font-size: 10px; }
  .hud-text, .hud-bottom .hud-text { font-size: 14px; }
  .hud-center .hud-text { font-size: 18px; }
  .hud-bar { width: 64px; height: 8px; }
  .hud-top, .hud-bottom { max-width: 40cqw; }
  .hud-help { font-size: 11px; }
  .hud-card { gap: 8px; padding: 16px 16px 12px; }
  .hud .hud-heading { font-size: 26px; }
}
@media (hover: none) { .hud-hint { display: none; } }
@media (forced-colors: active) { .hud-bar { forced-color-adjust: none; } }
`);
