import {printableYaml} from '../../model/printable-yaml.js';
import type {Finding, Report} from '../../model/report.js';
import {drawCounts} from '../counts.js';
import {PLAIN} from '../style.js';
import {isError, titleOfReasons} from '../verdict.js';
import {showCount, showElapsed, showRef} from '../../model/words.js';
import {markup, type Markup} from './markup.js';

type Cell = Markup | string | number | undefined;

const MOST_ROWS = 200;
const MOST_EVIDENCE = 8;

export function drawHeader(report: Report): Markup {
  const {verdict, subject, command, durationMs, seed, findings, reasons} = report;
  const facts = [`kubectl reconcile-${command}`, showCount(findings.length, 'finding'), showElapsed(durationMs)];
  if (seed !== undefined) facts.push(`seed ${seed}`);
  return markup`<header>
<h1><span class="verdict ${verdict}">${verdict.toUpperCase()}</span> ${subject}</h1>
<p class="muted">${facts.join(' · ')}</p></header>
${drawList(titleOfReasons(verdict), reasons)}`;
}

export function drawFinding(finding: Finding, index: number): Markup {
  const {rule, severity, allowed, object, message, details = [], steps = [], scenarios = []} = finding;
  const {advice, planFile, replay, reproduced, declaration, evidence} = finding;
  const yaml = declaration && printableYaml({intent: declaration}).trimEnd().split('\n');
  return markup`<details class="finding ${isError(finding) ? 'fail' : 'inconclusive'}" ${index === 0 && 'open'}>
<summary><strong>${rule}</strong> ${showRef(object, false)}
<span class="muted">${[allowed ? 'allowed' : severity, ...scenarios].join(' · ')}</span>
${drawLink(evidence[0], 'Show on the timeline')}<span class="message">${message}</span></summary>
${details.map((detail) => markup`<p>${detail}</p>`)}
${steps.length > 0 && markup`<ol>${steps.map((step) => markup`<li>${step}</li>`)}</ol>`}
${!!reproduced?.tries && markup`<p>Failed again in ${reproduced.failed} of ${showCount(reproduced.tries, 'try')}.</p>`}
${advice && markup`<p>${advice}</p>`}
${yaml && markup`<p>If this is intended, add to reconcile.yaml:</p><pre>${yaml.map((line) => markup`${line}\n`)}</pre>`}
${planFile && markup`<p>Saved plan: <code>${planFile}</code></p>`}
${replay && markup`<p>Replay:</p><pre class="command">${replay}</pre>`}
${evidence.length > 1 && markup`<p>Evidence: ${evidence.slice(0, MOST_EVIDENCE).map((seq) => drawLink(seq, `entry ${seq}`))}</p>`}
</details>`;
}

export function drawTimeline(omissions: string[]): Markup {
  return markup`<section id="timeline"><h2>Timeline</h2>
${omissions.map((text) => markup`<p class="omission">${text} The verdict covers the whole run.</p>`)}
<noscript><p>The timeline needs JavaScript.</p></noscript>
<div class="toolbar">
<label id="trials">Trial <select id="group"></select></label>
<button id="zoom-in">Zoom in</button><button id="zoom-out">Zoom out</button><button id="zoom-all">Show all</button>
<span id="range" class="muted"></span>
<span id="pager"><button id="earlier-lanes">Previous lanes</button><button id="later-lanes">Next lanes</button>
<span id="lanes" class="muted"></span></span>
</div>
<div class="panes"><div>
<div id="chart" tabindex="0" role="application" aria-label="Timeline" aria-describedby="keys"></div>
<ul id="legend"></ul>
<p id="keys" class="muted">← → marks · ↑ ↓ lanes · Home, End · + − 0 zoom · W the write that won · [ ] trials ·
Ctrl and the wheel zooms, and dragging pans</p>
</div><aside id="selection" aria-live="polite"></aside></div></section>`;
}

export function drawTables(report: Report): Markup {
  const {scenarios, objects, episodes, fields, masks, metrics, residue, limits} = report;
  return markup`${drawTable(
    'Scenarios',
    ['Scenario', 'Verdict', 'Trials', 'Faults that took effect', 'Note'],
    scenarios.map(({name, verdict, trials, faults, reason}) => [
      name,
      markup`<strong class="${verdict}">${verdict}</strong>`,
      trials,
      faults && `${faults.tookEffect} of ${faults.injected}`,
      reason,
    ]),
  )}${drawTable(
    'Objects',
    ['Object', 'Role', 'Changes', 'Bursts', 'State'],
    objects.map(({object, role, changes, bursts, state}) => [showRef(object, true), role, changes, bursts, state]),
  )}${drawList('Counts', drawCounts(report, {...PLAIN, width: Infinity}))}${drawTable(
    '409 episodes',
    ['Object', 'Client', '409s', 'Outcome', 'What happened'],
    episodes.map(({object, client, count, reason, outcome, summary, evidence}) => [
      `${object.resource} ${object.name ?? ''}`,
      client,
      drawLink(evidence[0], `${count} ${reason}`),
      outcome,
      summary,
    ]),
  )}${drawTable(
    "409s in the API server's metrics, cluster-wide",
    ['Resource', 'Subresource', 'Verb', '409s'],
    metrics.map(({resource, subresource, verb, count}) => [resource, subresource, verb, count]),
  )}${drawTable(
    'Fields',
    ['Field', 'Outcome', 'Values', 'Note'],
    fields.map(({field, outcome, values, reason}) => [field, outcome, values.join(', '), reason]),
  )}${drawTable(
    'Left out of comparisons',
    ['Object', 'Field', 'Why'],
    masks.map(({object, path, reason}) => [object, path, reason]),
  )}${drawList('Harmless differences (residue)', residue)}${drawList('Not covered', limits)}`;
}

function drawLink(seq: number | undefined, text: string): Markup | undefined {
  return seq === undefined ? undefined : markup`<a href="#entry-${seq}">${text}</a> `;
}

function drawList(title: string, items: string[]): Markup | false {
  return items.length > 0 && markup`<h2>${title}</h2><ul>${items.map((item) => markup`<li>${item}</li>`)}</ul>`;
}

function drawTable(title: string, head: string[], rows: Cell[][]): Markup | false {
  const body = rows.slice(0, MOST_ROWS).map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`);
  return (
    rows.length > 0 &&
    markup`<h2>${title}</h2><table><tr>${head.map((name) => markup`<th>${name}</th>`)}</tr>${body}</table>
${rows.length > MOST_ROWS && markup`<p class="muted">And ${rows.length - MOST_ROWS} more, which a JSON report lists.</p>`}`
  );
}
