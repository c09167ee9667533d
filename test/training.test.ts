import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { measure } from '../src/learn/evaluation/ranking-metrics.js';
import { perform } from '../src/learn/jobs/tasks.js';
import { train } from '../src/learn/jobs/train.js';
import { Engine } from '../src/serve/engine/engine.js';
import { running, semrec } from './support/cli.js';
import { importFiles, openEngine, scores, turtle } from './support/engine.js';
import { filesWith, scratch } from './support/folders.js';
import { community, graphFrom } from './support/graph.js';
import { clientOf, KEY, serve } from './support/http.js';

const FILES = { 'community.ttl': turtle(community({ users: 80, items: 96 }).join('\n')) };
const OPTIONS = { itemClasses: ['ex:Item'] };

async function importedFolder() {
  const data = scratch();
  await semrec('import', ...filesWith(FILES), '--data', data, '--item-class', 'ex:Item');
  return data;
}

describe('training', () => {
  it('hands no array from task to task that the thread in between would have to copy', async () => {
    const engine = await openEngine();
    await importFiles(engine, FILES, OPTIONS);
    const arraysIn = (value) =>
      ArrayBuffer.isView(value) ? [value] : value instanceof Object ? Object.values(value).flatMap(arraysIn) : [];
    const handed = [];
    await train(async (task) => {
      handed.push(...arraysIn(task.inputs).map(({ buffer }) => `${task.name} ${buffer.constructor.name}`));
      return perform(engine.graph, task);
    });
    expect(new Set(handed)).toEqual(new Set(['examplesOf SharedArrayBuffer', 'fitBlend SharedArrayBuffer']));
  });

  it('runs beside queries and writes, shows its progress, and swaps the model in', async () => {
    const engine = await openEngine();
    await importFiles(engine, FILES, OPTIONS);
    const { ask } = await serve(engine);
    const before = scores(engine, { user: '1' });
    expect((await ask('mutation { train { state done model { links } } }')).train).toEqual({
      state: 'RUNNING',
      done: 0,
      model: null,
    });
    expect(scores(engine, { user: '1' })).toEqual(before);
    await ask('mutation { upsertUsers(users: [{ id: "late" }]) { added } }');

    const { train } = await ask(
      'mutation { train(wait: true) { state changesSince model { hasBlend predicates { predicate } kinds { kind } } } }',
    );
    expect(train).toMatchObject({ state: 'READY', changesSince: 1, model: { hasBlend: true } });
    expect(train.model.predicates[0].predicate).toBe('https://example.org/maker');
    expect(scores(engine, { user: '1' })).not.toEqual(before);
  });

  it('keeps its model through a failed run and a restart, and does without a damaged one', async () => {
    const folder = scratch();
    const engine = await Engine.open(folder);
    await importFiles(engine, FILES, OPTIONS);
    const untrained = scores(engine, { user: '1' });
    await engine.trainer.train();
    const trained = scores(engine, { user: '1' });

    mkdirSync(join(folder, 'model.bin.new'));
    await expect(engine.trainer.train()).rejects.toMatchObject({ code: 'TRAINING_FAILED' });
    expect([engine.trainer.status.state, scores(engine, { user: '1' })]).toEqual(['FAILED', trained]);
    await engine.close();

    const reopened = await Engine.open(folder);
    expect(scores(reopened, { user: '1' })).toEqual(trained);
    await reopened.close();

    writeFileSync(join(folder, 'model.bin'), readFileSync(join(folder, 'model.bin')).fill(7, 500, 520));
    const damaged = await openEngine(folder);
    expect([damaged.trainer.status.error, scores(damaged, { user: '1' })]).toEqual([
      expect.stringContaining('damaged'),
      untrained,
    ]);
  });

  it('starts by itself in a server once enough has changed, unless told not to', async () => {
    const [eager, idle] = await Promise.all(
      ['true', 'false'].map(async (SEMREC_AUTO_TRAIN) =>
        clientOf(
          (await running(['serve', '--data', await importedFolder()], { SEMREC_ADMIN_KEY: KEY, SEMREC_AUTO_TRAIN }))
            .url,
        ),
      ),
    );
    const stateOf = async ({ ask }) => (await ask('{ training { state } }')).training.state;
    await expect.poll(() => stateOf(eager), { timeout: 90_000, interval: 200 }).toBe('READY');
    expect(await stateOf(idle)).toBe('UNTRAINED');

    const times = async () => (await eager.ask('{ training { model { trainedAt tunedAt } } }')).training.model;
    const first = await times();

    // One deletion is enough, since the model must forget it.
    await eager.ask('mutation { deleteUser(id: "1") { removed } }');
    const pending = async () => (await eager.ask('{ training { changesSince } }')).training.changesSince;
    expect(await pending()).toBeGreaterThan(0);
    await expect.poll(pending, { timeout: 90_000, interval: 200 }).toBe(0);
    const refreshed = await times();
    expect([refreshed.trainedAt > first.trainedAt, refreshed.tunedAt]).toEqual([true, first.tunedAt]);

    const feedback = Array.from({ length: 900 }, (_, n) => ({ user: `late${n % 60}`, item: `${n % 91}` }));
    await eager.ask('mutation ($feedback: [FeedbackInput!]!) { recordFeedback(feedback: $feedback) { added } }', {
      feedback,
    });
    await expect.poll(pending, { timeout: 90_000, interval: 200 }).toBe(0);
    expect((await times()).tunedAt > first.tunedAt).toBe(true);
  });

  it('forgets a source that is removed, however small', async () => {
    const engine = await openEngine();
    const lines = ['x', 'y', 'z'].flatMap((user) => [`${user},a`, `${user},b`]);
    await importFiles(
      engine,
      { ...FILES, 'small.csv': ['user,item', ...lines].join('\n') },
      { ...OPTIONS, force: true },
    );
    await engine.trainer.train();
    const { links } = engine.trainer.status.model;
    engine.trainer.retrainWhenDue(expect.fail);
    await engine.removeSource('small.csv');
    await expect.poll(() => engine.trainer.status.model.links, { timeout: 90_000 }).toBeLessThan(links);
  });

  it('refreshes to the model of a whole training, and lets no refresh stand in for one', async () => {
    const engine = await openEngine();
    const { trainer } = engine;
    await importFiles(engine, FILES, OPTIONS);
    await trainer.train({ refresh: true });
    const [{ tunedAt, hasBlend }, before] = [trainer.status.model, scores(engine, { user: '1' })];
    await trainer.train({ refresh: true });
    expect([hasBlend, trainer.status.model.tunedAt, scores(engine, { user: '1' })]).toEqual([true, tunedAt, before]);
    await Promise.all([trainer.train({ refresh: true }), trainer.train()]);
    expect(trainer.status.model.tunedAt > tunedAt).toBe(true);
  });

  describe('replaces a model of the last release unasked,', () => {
    async function outdatedFolder() {
      const data = await importedFolder();
      const body = serialize({ statements: 1, links: {}, report: { trainedAt: 1 } });
      const head = Buffer.alloc(8);
      head.writeUInt32LE(3);
      head.writeUInt32LE(crc32(body), 4);
      writeFileSync(join(data, 'model.bin'), Buffer.concat([head, body]));
      return data;
    }

    it('in a server that is told not to train', async () => {
      const env = { SEMREC_ADMIN_KEY: KEY, SEMREC_AUTO_TRAIN: 'false' };
      const { ask } = clientOf((await running(['serve', '--data', await outdatedFolder()], env)).url);
      expect((await ask('{ recommendations(user: "1") { nodes { score } } }')).recommendations.nodes).toHaveLength(10);
      await expect
        .poll(() => ask('{ training { state error model { hasBlend } } }'), { timeout: 90_000, interval: 200 })
        .toEqual({ training: { state: 'READY', error: null, model: { hasBlend: true } } });
    });

    it('before a command recommends', async () => {
      const data = await outdatedFolder();
      const { status, stdout } = await semrec('recommend', '1', '--first', '3', '--json', '--data', data);
      const engine = await openEngine(data);
      expect([status, engine.trainer.status.state]).toEqual([0, 'READY']);
      expect(JSON.parse(stdout).map(({ score }) => score)).toEqual(
        engine.recommend({ user: '1', first: 3 }).nodes.map(({ score }) => score),
      );
    });
  });

  it('says what it learned, from the command line, and copes with an empty knowledge base', async () => {
    expect((await semrec('train', '--data', await importedFolder())).stdout).toMatch(
      /^Trained in .*\nWhat counts: .*\nAmong facts: maker \d+%, colour/,
    );
    const data = scratch();
    await semrec('import', ...filesWith({ 'a.nt': '' }), '--data', data);
    expect((await semrec('train', '--data', data)).stdout).toContain('too few to fit the blend');
  });
});

describe('evaluation', () => {
  it('measures each strategy beside popularity on each split, through a running server, and stores nothing', async () => {
    const data = await importedFolder();
    const out = scratch();
    const { url } = await running(['serve', '--data', data], { SEMREC_ADMIN_KEY: KEY, SEMREC_AUTO_TRAIN: 'false' });
    const reports = ['--json', join(out, 'a.json'), '--html', join(out, 'a.html')];
    const { stdout } = await semrec(
      'evaluate',
      '--data',
      data,
      '--split',
      'random',
      'time',
      'new-user',
      'new-item',
      ...reports,
    );
    expect(stdout).toMatch(
      /^The random split: top 10 for \d+ users\nStrategy +NDCG +Recall +Precision +Coverage +Novelty +Diversity +Serendipity\nAUTO /,
    );

    const evaluations = JSON.parse(readFileSync(join(out, 'a.json'), 'utf8'));
    expect(evaluations).toHaveLength(4);
    for (const { split, results } of evaluations) {
      const by = Object.fromEntries(results.map((result) => [result.strategy, result]));
      expect(by.AUTO.ndcg).toBeGreaterThan(1.5 * by.POPULAR.ndcg);
      // Behaviour could reach a new item only if its hidden feedback had leaked.
      expect(by.COLLABORATIVE.coverage === 0).toBe(split === 'new-item');
    }
    expect(readFileSync(join(out, 'a.html'), 'utf8').match(/<svg/g)).toHaveLength(4 * 7);
    expect(await clientOf(url).ask('{ training { state } }')).toEqual({ training: { state: 'UNTRAINED' } });
  });

  it('refuses a split by time without times, and still reports the others', async () => {
    const data = scratch();
    const report = join(scratch(), 'a.json');
    const rows = Array.from({ length: 60 }, (_, n) => `${n % 6},${n % 11}`);
    await semrec('import', ...filesWith({ 'a.csv': ['user,item', ...rows].join('\n') }), '--data', data);
    const outcome = await semrec('evaluate', '--data', data, '--split', 'time', 'random', '--json', report);
    expect(outcome).toMatchObject({ status: 1, stderr: expect.stringContaining('needs feedback with times') });
    expect(JSON.parse(readFileSync(report, 'utf8')).map(({ split }) => split)).toEqual(['random']);
  });

  it('gives the figures worked out on paper', () => {
    const graph = graphFrom([
      'item:a a ex:Item ; ex:p true , ex:x . item:b a ex:Item ; ex:p ex:x . item:c a ex:Item ; ex:p ex:y .',
      'user:1 did:LIKE item:a . user:2 did:LIKE item:a . user:3 did:LIKE item:a , item:b .',
    ]);
    const [a, b, c] = graph.items.sorted;
    const lists = [
      { ranked: [a, b], relevant: new Set([b, c]), obvious: [a, b] },
      { ranked: [c, a], relevant: new Set([c]), obvious: [a, b] },
    ];
    const second = 1 / Math.log2(3);
    expect(measure(graph, lists, 2, 6)).toEqual({
      ndcg: expect.closeTo((second / (1 + second) + 1) / 2, 9),
      recall: 0.75,
      precision: 0.5,
      coverage: 0.5,
      novelty: 0.75,
      diversity: expect.closeTo(0.5, 9),
      serendipity: 0.25,
    });
  });
});
