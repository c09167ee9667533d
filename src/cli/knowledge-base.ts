import { setTimeout as sleep } from 'node:timers/promises';
import { badInput, codeOf, messageOf, SemrecError } from '../common/errors.js';
import type { WebOptions } from '../ingest/linked-data/options.js';
import { hasRecord } from '../knowledge/store/level.js';
import { ADMIN } from '../serve/access/caller.js';
import { Engine, type EngineOptions } from '../serve/engine/engine.js';
import type { Executor } from '../serve/graphql/executor.js';
import { readNotice, removeNotice } from '../serve/http/notice.js';
import { dataOf, RemoteKnowledgeBase, type Answer, type KnowledgeBase } from './remote.js';

const PATIENCE_MS = 10_000;

/** Whoever gets the folder knows that any notice in it was left by a server that died. */
export async function openEngine(folder: string, options?: EngineOptions): Promise<Engine> {
  const engine = await Engine.open(folder, options);
  await removeNotice(folder);
  return engine;
}

function local(engine: Engine): KnowledgeBase {
  let executor: Executor | undefined;
  return {
    import: (parts, options) => engine.import(parts, options),
    planImport: (parts, options) => engine.planImport(parts, options),
    export: (source) => engine.export(source),
    backup: () => engine.backup(),
    lists: (request) => engine.lists(request),
    evaluate: (options) => engine.evaluate(options),
    mappingOf: (source, family) => Promise.resolve(engine.mappingOf(source, family)),
    async query<T>(query: string, variables: Record<string, unknown>) {
      executor ??= new (await import('../serve/graphql/executor.js')).Executor();
      const { json } = await executor.run(executor.operations.of({ source: query }), variables, {
        engine,
        caller: ADMIN,
      });
      return dataOf(JSON.parse(json) as Answer<T>);
    },
    close: () => engine.close(),
  };
}

/** LevelDB admits one process, so where a server holds the folder, commands go through it. */
async function reach(folder: string, web: WebOptions, ranks: boolean): Promise<KnowledgeBase> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      const engine = await openEngine(folder, { ...web, spareCores: 0 });
      if (ranks) await engine.trainer.replaceOutdated().catch((error: unknown) => console.error(messageOf(error)));
      return local(engine);
    } catch (error) {
      if (codeOf(error) !== 'STORE_LOCKED') throw error;
      const notice = await readNotice(folder);
      const remote = notice && new RemoteKnowledgeBase(notice);
      if (remote && (await remote.answers())) {
        if (web.publicFetch === false && notice.publicFetch !== false)
          throw badInput('A server holds this folder, and does the fetching. Start it with --no-public-fetch instead.');
        if (web.allowFetch) console.error('A server holds this folder, so its own --allow-fetch applies.');
        return remote;
      }
      // The holder is a server that is still starting, or another command.
      if (Date.now() > deadline) throw error;
      await sleep(200);
    }
  }
}

export async function withKnowledgeBase<T>(
  folder: string,
  { create, web = {}, ranks = false }: { create: boolean; web?: WebOptions; ranks?: boolean },
  work: (base: KnowledgeBase) => Promise<T>,
): Promise<T> {
  if (!create && !hasRecord(folder)) {
    throw new SemrecError(
      'NOT_FOUND',
      `There is no knowledge base in ${folder}. Name its folder with --data, or import something first.`,
    );
  }
  const base = await reach(folder, web, ranks);
  try {
    return await work(base);
  } finally {
    await base.close();
  }
}
