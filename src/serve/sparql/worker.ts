import { badInput, messageOf, SemrecError } from '../../common/errors.js';
import { outcomeOf, type Outcome } from '../../common/scheduling/outcome.js';
import { QueryEngine } from './comunica.js';
import { IndexSource } from './index-source.js';
import type { SparqlAnswer, SparqlTask } from './messages.js';
import { bindingsAnswer, booleanAnswer, graphAnswer } from './results.js';

const engine = new QueryEngine();

/** A list that was cut short would pass for the whole answer. */
async function all<T>(
  stream: { toArray(options: { limit: number }): Promise<T[]>; destroy(): void },
  maxRows: number,
): Promise<T[]> {
  const rows = await stream.toArray({ limit: maxRows + 1 });
  stream.destroy();
  if (rows.length > maxRows)
    throw new SemrecError('LIMIT_EXCEEDED', `The answer has over ${maxRows} rows. Use LIMIT and OFFSET.`);
  return rows;
}

async function answer({ query, maxRows, port }: SparqlTask): Promise<SparqlAnswer> {
  const result = await engine.query(query, {
    sources: [new IndexSource(port)],
    readOnly: true,
    fetch: () => Promise.reject(new Error('nothing is fetched')),
  });
  switch (result.resultType) {
    case 'bindings': {
      const { variables } = await result.metadata();
      return bindingsAnswer(
        variables.map(({ value }) => value),
        await all(await result.execute(), maxRows),
      );
    }
    case 'quads':
      return graphAnswer(await all(await result.execute(), maxRows));
    case 'boolean':
      return booleanAnswer(await result.execute());
    case 'void':
      throw badInput('This endpoint is read-only.');
  }
}

export default (task: SparqlTask): Promise<Outcome<SparqlAnswer>> =>
  outcomeOf(() =>
    answer(task).catch((error: unknown) => {
      if (error instanceof SemrecError) throw error;
      const isUnsupported = /none of the configured actors|read-only/i.test(messageOf(error));
      throw badInput(
        isUnsupported
          ? 'The query cannot be run: this endpoint is read-only, and has no SERVICE and no functions beyond the standard ones.'
          : `The query cannot be run: ${messageOf(error)
              // The line that it quotes begins with the prefixes that we added.
              .replace(/\n.*\n-*\^\n?/, ': ')
              .replace(/Expecting:[^]*but found/, 'unexpected')
              .slice(0, 500)}`,
      );
    }),
  );
