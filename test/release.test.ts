import { cpSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { openEngine, ranked, sentences } from './support/engine.js';
import { scratch } from './support/folders.js';
import { serve } from './support/http.js';

// The folder was written by release 0.2.0, and answers.json has what that release said of it.
const RELEASE = 'test/formats/release-0.2.0';

function opened() {
  const data = scratch();
  cpSync(RELEASE, data, { recursive: true });
  return openEngine(data);
}

it('has the orders, the variants, the experiment and the model of release 0.2.0', async () => {
  const { query, data } = JSON.parse(readFileSync(`${RELEASE}/answers.json`, 'utf8'));
  expect(await (await serve(await opened())).ask(query)).toEqual(data);
});

it('serves a scenario that release 0.2.0 saved, and that would now be refused', async () => {
  const engine = await opened();
  expect(ranked(engine, { scenario: 'slips' }).sort()).toEqual(['boot', 'pegs', 'sock', 'tent']);
  expect(sentences(engine, 'pegs', { scenario: 'slips' })).not.toContain('Featured.');
  await expect(engine.setScenario(engine.scenarios[1])).rejects.toThrow('place 20 is beyond the end');
});

it('keeps the figures of release 0.2.0 as a phase of their own, once new lists are served', async () => {
  const engine = await opened();
  const { query, data } = JSON.parse(readFileSync(`${RELEASE}/answers.json`, 'utf8'));
  const [, scenario] = /experiment\(scenario: "(\w+)"/.exec(query);
  engine.recommend({ user: 'newcomer', scenario }).listId();
  const current = await engine.outcomes.experiment({ scenario });
  expect(current.phases.map(({ number }) => number)).toEqual([0, 1]);
  expect(current.variants.map(({ users }) => users).sort()).toEqual([0, 0, 1]);
  expect(await engine.outcomes.experiment({ scenario, phase: 0 })).toMatchObject(data.experiment);
});
