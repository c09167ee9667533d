import { setTimeout as sleep } from 'node:timers/promises';
import { SingleBar } from 'cli-progress';
import { Command } from 'commander';
import { SemrecError } from '../common/errors.js';
import { localName } from '../knowledge/rdf/ids.js';
import type { TrainingStatus } from '../serve/engine/trainer.js';
import { withKnowledgeBase } from './knowledge-base.js';
import type { KnowledgeBase } from './remote.js';
import { counted, dataOption, print } from './terminal.js';

const STATUS = `state stage done error
  model { seconds links validationCases hasBlend halfLifeDays paceMinutes kinds { kind share } predicates { predicate share } }`;

const percent = (share: number) => `${Math.round(100 * share)}%`;

const spanOf = (minutes: number) =>
  minutes < 2 * 1440 ? counted(Math.ceil(minutes), 'minute') : counted(Math.round(minutes / 1440), 'day');

function reportLines({
  seconds,
  links,
  validationCases,
  hasBlend,
  halfLifeDays,
  paceMinutes,
  kinds,
  predicates,
}: NonNullable<TrainingStatus['model']>): string[] {
  const lines = [
    `Trained in ${seconds.toFixed(1)} s: ${counted(links, 'link')} between items, ${counted(validationCases, 'validation case')}.`,
  ];
  if (!hasBlend) return [...lines, 'That is too few to fit the blend, so the usual one stays.'];
  lines.push(`What counts: ${kinds.map(({ kind, share }) => `${kind} ${percent(share)}`).join(', ')}.`);
  const named = predicates
    .slice(0, 5)
    .map(({ predicate, share }) => `${predicate.split(' ').map(localName).join('/')} ${percent(share)}`);
  if (named.length > 0) lines.push(`Among facts: ${named.join(', ')}.`);
  if (halfLifeDays) lines.push(`Feedback counts half after ${halfLifeDays.toPrecision(3)} days.`);
  if (paceMinutes) lines.push(`What is popular changes: the last ${spanOf(paceMinutes)} count most.`);
  return lines;
}

async function run(base: KnowledgeBase, refresh: boolean): Promise<void> {
  const bar = new SingleBar({ format: '{stage} {bar} {percentage}%', clearOnComplete: true });
  let { status } = await base.query<{ status: TrainingStatus }>(
    `mutation { status: train(refresh: ${refresh}) { ${STATUS} } }`,
    {},
  );
  bar.start(1, 0, status);
  try {
    while (status.state === 'RUNNING') {
      bar.update(status.done ?? 0, status);
      await sleep(100);
      ({ status } = await base.query<{ status: TrainingStatus }>(`{ status: training { ${STATUS} } }`, {}));
    }
  } finally {
    bar.stop();
  }
  if (status.state !== 'READY' || !status.model)
    throw new SemrecError('TRAINING_FAILED', status.error ?? 'Training failed.');
  print(reportLines(status.model));
}

export const trainCommand = (): Command =>
  new Command('train')
    .description('Learn links between items, and how much each kind of path should count. It needs no settings.')
    .addOption(dataOption())
    .option('--refresh', 'fit only the links and factors, and keep the blend, which is much quicker', false)
    .action(({ data, refresh }: { data: string; refresh: boolean }) =>
      withKnowledgeBase(data, { create: false }, (base) => run(base, refresh)),
    );
