import { join } from 'node:path';
import { inBatches } from '../dist/src/common/collections.js';
import { participantHash } from '../dist/src/knowledge/definitions/participants.js';
import { analyse, MEASURES } from '../dist/src/learn/experiments/analysis.js';
import { Engine } from '../dist/src/serve/engine/engine.js';
import { seeded } from './generate.js';
import { median, milliseconds } from './product.js';

const RUNS = 2000;
const DAYS = 28;

/** The control comes first. `lift` is on the chance to buy in the last variant, and `spread` is that of log spending. */
const CELLS = {
  'Two halves of 40,000, 5% buy': { users: [20_000, 20_000], buyers: 0.05 },
  'The same, with returning customers': { users: [20_000, 20_000], buyers: 0.05, regulars: 0.1 },
  '500 held out against 9,500, 2% buy': { users: [500, 9500], buyers: 0.02 },
  '200 held out against 1,800, 2% buy': { users: [200, 1800], buyers: 0.02 },
  '2,000 held out against 38,000, 2% buy, very skewed': { users: [2000, 38_000], buyers: 0.02, spread: 2 },
  'Four variants of 10,000, 2% buy': { users: [10_000, 10_000, 10_000, 10_000], buyers: 0.02 },
  'Four variants and a 5% holdout, 2% buy': { users: [2000, 9500, 9500, 9500, 9500], buyers: 0.02 },
  'Two halves of 40,000, 5% against 6%': { users: [20_000, 20_000], buyers: 0.05, lift: 1.2 },
};

const CLICKERS = 0.1;
/** Somebody who has bought before is this many times as likely to buy. */
const LOYALTY = 8;

/** Whether any measure of any variant got a verdict of better or worse on any day, and whether the lift was found. */
function run(random, { users, buyers, lift = 1, spread = 1, regulars = 0 }) {
  const spending = () =>
    50 * Math.exp(spread * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()));
  const all = users.reduce((a, b) => a + b);
  const cohorts = users.map((size) => ({ share: size / all, users: 0, conduct: [] }));
  const found = { verdict: false, mismatch: false, lift: false };
  for (let day = 1, come = 0; day <= DAYS; day++) {
    for (; come < (all * day) / DAYS; come++) {
      let lot = random();
      const cohort = cohorts.find(({ share }) => (lot -= share) < 0) ?? cohorts[0];
      cohort.users++;
      const isRegular = regulars > 0 && random() < regulars;
      const chance = (buyers * (isRegular ? LOYALTY : 1)) / (1 + regulars * (LOYALTY - 1));
      const purchases = Number(random() < chance * (cohort === cohorts.at(-1) ? lift : 1));
      const clicks = Number(random() < CLICKERS);
      if (clicks || purchases || isRegular) {
        const [revenue, earlierRevenue] = [purchases, isRegular].map((has) => (has ? spending() : 0));
        cohort.conduct.push({ clicks, purchases, revenue, earlierPurchases: Number(isRegular), earlierRevenue });
      }
    }
    const { measures, mismatched } = analyse(cohorts, 0);
    found.verdict ||= measures.some((one) => MEASURES.some((name) => /BETTER|WORSE/.test(one[name].verdict)));
    found.mismatch ||= mismatched.length > 0;
    found.lift ||= measures.at(-1).purchaseRate.verdict === 'BETTER';
  }
  return found;
}

/** How often a report that is read every day finds a difference. */
export function verdicts() {
  const rows = Object.entries(CELLS).map(([name, cell], n) => {
    const random = seeded(n + 1);
    const runs = Array.from({ length: RUNS }, () => run(random, cell));
    const shareOf = (key) => `${((100 * runs.filter((found) => found[key]).length) / RUNS).toFixed(1)}%`;
    return [name, cell.lift ? '' : shareOf('verdict'), shareOf('mismatch'), cell.lift ? shareOf('lift') : ''];
  });
  return [['Experiment', 'False verdict', 'False mismatch', 'Lift found'], ...rows];
}

const REPORT = { users: 1_000_000, clickers: 0.3, buyers: 0.05, items: 1000 };

/** The time of a report on a million people, and what is stored of them. */
export async function report(folder) {
  const engine = await Engine.open(join(folder, 'data'), { snapshotFrom: Infinity });
  const random = seeded(1);
  const scenario = { name: 'home', holdout: 0, arguments: {}, variants: [{ name: 'b', share: 0.5, arguments: {} }] };
  await engine.setScenario(scenario);
  const phase = engine.graph.experiments.runningPhaseOf(scenario).id;
  for (const users of inBatches(Array(REPORT.users).keys(), 50_000)) {
    const exposedAt = Date.now();
    const newcomers = users.map((user) => {
      const hash = participantHash(`urn:semrec:user:${user}`);
      return { scenario: 'home', phase, variant: random() < 0.5 ? 'b' : 'default', hash, marker: '', exposedAt };
    });
    await engine.execute({ type: 'countLists', counts: [], newcomers });
    const eventsOf = (user) => {
      const event = { user: String(user), item: String(Math.floor(REPORT.items * random())) };
      return [
        ...(random() < REPORT.clickers ? [{ ...event, kind: 'VIEW', id: `click ${user}` }] : []),
        ...(random() < REPORT.buyers
          ? [{ ...event, kind: 'CONSUME', order: String(user), amount: 99 * random() }]
          : []),
      ];
    };
    await engine.execute({ type: 'recordFeedback', feedback: users.flatMap(eventsOf) });
  }
  engine.warmUp();
  const times = [];
  let counted;
  while (times.length < 5)
    times.push(await milliseconds(async () => (counted = await engine.outcomes.experiment({ scenario: 'home' }))));
  const stored = [...engine.graph.tables.bookkeeping.section('participants').values()];
  await engine.close();
  return [
    ['People', 'First report', 'Median of five', 'Stored of them'],
    [
      counted.variants.reduce((all, { users }) => all + users, 0).toLocaleString('en'),
      ...[times[0], median(times)].map((time) => `${time.toFixed(0)} ms`),
      `${(stored.reduce((bytes, { length }) => bytes + length, 0) / 1e6).toFixed(0)} MB`,
    ],
  ];
}
