import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { Rates } from '../src/serve/access/rates.js';
import { range } from './support/property.js';

const from = (remoteAddress) => ({ headers: {}, socket: { remoteAddress } });

/** Sends so many queries at once, each of which says that it took this long. */
async function burst(rates, count, milliseconds, address = '10.0.0.1') {
  const seen = { running: 0, most: 0 };
  async function query() {
    seen.most = Math.max(seen.most, ++seen.running);
    await nextTurn();
    seen.running--;
    return { milliseconds };
  }
  const lanes = await Promise.all(range(count).map(() => rates.admit(from(address), { role: 'public' })));
  const outcomes = await Promise.allSettled(lanes.map((inLane) => inLane(query)));
  return { atOnce: seen.most, answered: outcomes.filter(({ status }) => status === 'fulfilled').length };
}

it('runs a caller’s quick queries side by side', async () => {
  const { atOnce, answered } = await burst(new Rates({}), 100, 1);
  expect(answered).toBe(100);
  expect(atOnce).toBeGreaterThan(16);
});

it('runs slow ones one at a time, and only until they have used up the allowance', async () => {
  const rates = new Rates({});
  expect(await burst(rates, 100, 2000)).toEqual({ atOnce: 1, answered: 7 });
  await expect(burst(rates, 1, 1)).rejects.toMatchObject({ code: 'RATE_LIMITED' });
  expect(await burst(rates, 1, 1, '10.0.0.2')).toEqual({ atOnce: 1, answered: 1 });
});
