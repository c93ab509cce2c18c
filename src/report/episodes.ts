import type {Address} from '../model/write.js';
import type {Episode, Outcome, Report} from '../model/report.js';
import {atLeast} from './counts.js';
import {drawEpisodeTable} from './episode-table.js';
import {drawList, firstOf} from './list.js';
import type {Colour, Style} from './style.js';
import {wrap} from '../model/lines.js';
import {showCount, showList} from '../model/words.js';

const MOST_EPISODES = 4;
const MOST_RANKED = 3;
const MOST_METRICS = 5;
const INDENT = '    ';
const COLOURS: Record<Outcome, Colour> = {stuck: 'red', open: 'yellow', recovered: 'green', superseded: 'green'};

/** Shows the first few in full and counts the rest. The judge sorts the most important first. */
export function drawEpisodes(report: Report, style: Style): string[] {
  const {episodes} = report;
  if (episodes.length === 0) return [];
  const shown = isStressPass(report) ? [] : episodes.slice(0, MOST_EPISODES);
  const rest = episodes.slice(shown.length);
  if (shown.length === 0) return wrap(tally(rest), style.width, 'Episodes of 409s: ', INDENT);
  const more = `and ${showCount(rest.length, 'more episode')}: ${tally(rest)}; -o json lists them`;
  return [
    style.paint('bold', 'Episodes of 409s:'),
    ...shown.flatMap((episode) => drawEpisode(episode, report, style)),
    ...(rest.length > 0 ? wrap(more, style.width, '  ', INDENT) : []),
  ];
}

/** Stress causes its own 409s, so there the table would say nothing. */
export function drawLead(report: Report, style: Style): string[] {
  if (report.command === 'stress' || report.episodes.length === 0) return [];
  const shortName = ({object}: Episode): string =>
    nameOf({...object, resource: object.resource.replace(/\..*/, '')}, report);
  return drawEpisodeTable(report.episodes, shortName, style);
}

export function drawContended(report: Report, style: Style): string[] {
  if (isStressPass(report)) return [];
  const items = report.contended.slice(0, MOST_RANKED).map(({object, conflicts, alreadyExists, writers}) => {
    const amounts = [conflicts > 0 && `${conflicts} Conflict`, alreadyExists > 0 && `${alreadyExists} AlreadyExists`];
    const names = writers.map(({client, writes}) => `${client} ×${writes}`);
    const by = names.length > 0 ? `; written by ${showList(names)}` : '';
    return `${nameOf(object, report)}: ${atLeast(report)}${amounts.filter(Boolean).join(', ')}${by}`;
  });
  return drawList('Most contended', items, style);
}

export function drawWriters(report: Report, style: Style): string[] {
  if (isStressPass(report)) return [];
  const items = report.writers.slice(0, MOST_RANKED).map(({client, writes, rejected}) => {
    const refused = rejected > 0 ? `, ${rejected} got a 409` : '';
    return `${client}: ${atLeast(report)}${showCount(writes, 'write')}${refused}`;
  });
  return drawList('Busiest writers', items, style);
}

export function drawMetrics(report: Report, style: Style): string[] {
  if (isStressPass(report) && report.episodes.length > 0) return [];
  const items = report.metrics
    .toSorted((a, b) => b.count - a.count)
    .map(
      ({resource, subresource, verb, count}) => `${verb} ${resource}${subresource ? `/${subresource}` : ''}: ${count}`,
    );
  return drawList(
    "Cluster-wide 409s, from one API server's metrics (any client, any object)",
    firstOf(items, MOST_METRICS),
    style,
  );
}

/** Stress causes 409s on purpose, in copies that it has since deleted. After a pass, their details are not shown. */
function isStressPass({command, verdict}: Report): boolean {
  return command === 'stress' && verdict === 'pass';
}

function drawEpisode(episode: Episode, report: Report, style: Style): string[] {
  const {outcome, object, subresource, count, reason, cause, certainty, summary} = episode;
  const what = nameOf(object, report) + (subresource ? ` (${subresource})` : '');
  const why = certainty === 'inferred' && cause !== 'unknown' ? `likely ${cause}` : causeOf(episode);
  const lead = `  ${outcome}`;
  const heading = `${what}: ${atLeast(report)}${count} ${reason}, ${why}`;
  const [first = '', ...rest] = wrap(heading, style.width, `${lead}  `, INDENT);
  return [
    style.paint(COLOURS[outcome], lead) + first.slice(lead.length),
    ...rest,
    ...wrap(summary, style.width, INDENT),
  ];
}

function causeOf({cause}: Episode): string {
  return cause === 'unknown' ? 'cause unknown' : cause;
}

/** `1 quota (stuck), 3 stale-cache (recovered)`, in the judge's order. */
function tally(episodes: Episode[]): string {
  const counts = new Map<string, number>();
  for (const episode of episodes) {
    const kind = `${causeOf(episode)} (${episode.outcome})`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  return [...counts].map(([kind, count]) => `${count} ${kind}`).join(', ');
}

/** The namespace is left out where it adds nothing: a trial's temporary namespace, or the only one in a watch. */
function nameOf({resource, namespace, name = '(name unknown)'}: Address, report: Report): string {
  const objects = [...report.objects, ...report.episodes, ...report.contended];
  const plain =
    namespace === undefined ||
    report.command === 'stress' ||
    (report.command === 'watch' && objects.every(({object}) => (object.namespace ?? namespace) === namespace));
  return `${resource} ${plain ? '' : `${namespace}/`}${name}`;
}
