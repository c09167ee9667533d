import { expect, it } from 'vitest';
import { seeded } from '../src/common/linalg/random.js';
import { participantHash } from '../src/knowledge/definitions/participants.js';
import { analyse, MEASURES } from '../src/learn/experiments/analysis.js';
import { range, SEED } from './support/property.js';

const buyer = (revenue, earlierRevenue = 0) => ({
  clicks: 0,
  purchases: Number(revenue > 0),
  revenue,
  earlierPurchases: Number(earlierRevenue > 0),
  earlierRevenue,
});
const half = (users, buyers) => ({ share: 0.5, users, conduct: range(buyers).map(() => buyer(10)) });
const compared = (control, variant) => analyse([control, variant], 0).measures[1];

it('says what there is too little of, and gives no interval until it would hold', () => {
  expect(compared(half(50, 2), half(50, 40)).purchaseRate).toEqual({
    value: 0.8,
    difference: 0.76,
    lift: 19,
    verdict: 'TOO_EARLY',
    shortage: { of: 'users', factor: 2 },
  });
  expect(compared(half(500, 0), half(500, 0)).purchaseRate.shortage).toEqual({ of: 'doers' });
  expect(compared(half(100_000, 20_000), half(100_000, 20_000)).purchaseRate.verdict).toBe('NO_DIFFERENCE');
});

it('foretells about how many users settle a difference', () => {
  const verdictAt = (factor) => {
    const [control, variant] = [100, 120].map((buyers) => half(Math.round(2000 * factor), Math.round(buyers * factor)));
    return compared(control, variant).purchaseRate;
  };
  const { factor } = verdictAt(1).shortage;
  expect([0.85, 1.05].map((share) => verdictAt(share * factor).verdict)).toEqual(['TOO_EARLY', 'BETTER']);
});

it('narrows the interval by earlier spending, and takes a chance lead in that out of the difference', () => {
  const regulars = (count, isKnown) => ({
    share: 0.5,
    users: 5000,
    conduct: range(count).map((n) => buyer(40 + (n % 20), isKnown ? 50 : 0)),
  });
  const [plain, adjusted] = [false, true].map(
    (isKnown) => compared(regulars(500, isKnown), regulars(560, isKnown)).revenuePerUser,
  );
  expect(adjusted.high - adjusted.low).toBeLessThan(0.2 * (plain.high - plain.low));
  expect([plain.difference, adjusted.difference]).toEqual([expect.closeTo(0.594), expect.closeTo(0)]);
});

it.each([
  [[500, 9500], 0.02],
  [[200, 1800], 0.02],
  [[1500, 1500, 1500, 1500], 0.05],
])('calls equal variants of %j users different in at most 1 run of 20, with 28 looks', (sizes, buyers) => {
  const random = seeded(`verdicts ${SEED} ${sizes}`);
  const spending = () => 50 * Math.exp(Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()));
  const isFooled = () => {
    const cohorts = sizes.map((size) => ({ share: size / sizes.reduce((a, b) => a + b), users: 0, conduct: [] }));
    return range(28).some((day) => {
      for (const [n, cohort] of cohorts.entries())
        for (; cohort.users < (sizes[n] * (day + 1)) / 28; cohort.users++)
          if (random() < buyers) cohort.conduct.push(buyer(spending()));
      return analyse(cohorts, 0).measures.some((one) =>
        MEASURES.some((name) => /BETTER|WORSE/.test(one[name].verdict)),
      );
    });
  };
  expect(range(300).filter(isFooled).length).toBeLessThanOrEqual(15);
});

it('knows people by a hash that is stored, and that spreads numbered ids evenly', () => {
  expect(participantHash('urn:semrec:user:ada')).toMatchInlineSnapshot(`847553276274448`);
  const hashes = range(200_000).map((n) => participantHash(`urn:semrec:user:${n}`));
  const sizes = range(64).map(() => 0);
  for (const hash of hashes) sizes[Math.floor(hash / 2 ** 46)]++;
  expect(new Set(hashes).size).toBe(200_000);
  expect(Math.max(...sizes) / Math.min(...sizes)).toBeLessThan(1.15);
});
