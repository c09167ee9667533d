import { badInput, quoted } from '../../common/errors.js';
import { checkWeight } from '../../knowledge/writing/interests.js';
import type { Table, TableRow } from '../readers/table.js';
import { isNoQuantity } from './cells.js';
import { columnsFor } from './feedback-columns.js';
import { INTEREST_NAMES, squeezed } from './names.js';
import { readNumber } from './numbers.js';
import type { TableOptions } from './options.js';
import { inParts, noteOf, type Parts } from './parts.js';

const positionOf = (header: readonly string[], name: RegExp) => header.findIndex((cell) => name.test(squeezed(cell)));

export const hasTopics = (header: readonly string[]): boolean => positionOf(header, INTEREST_NAMES.topic) >= 0;

/** A row for each user and topic. */
export async function* readInterests(table: Table, { columns = {}, decimalMark }: TableOptions): Parts {
  const { header, separator } = table;
  const users = columnsFor('user', header, columns).map((name) => header.indexOf(name));
  const chosen = { topic: columns.item, weight: columns.value, context: columns.context };
  const [topic, weight, context] = (['topic', 'weight', 'context'] as const).map((role) =>
    chosen[role] === undefined
      ? positionOf(header, INTEREST_NAMES[role])
      : header.findIndex((name) => name && name === chosen[role]),
  );
  if (users.length !== 1 || topic < 0)
    throw badInput('a table of interests has one column "user" and one "topic", and may have "weight" and "context"');
  const unused = header.filter((name, n) => name !== '' && ![users[0], topic, weight, context].includes(n));
  if (unused.length > 0) yield noteOf(`did not read the columns ${unused.map(quoted).join(', ')}`);

  const read = ({ cells }: TableRow) => {
    if (!cells[users[0]] || !cells[topic]) throw badInput(`the ${cells[topic] ? 'user' : 'topic'} is missing`);
    const stated = isNoQuantity(cells[weight] ?? '') ? 1 : readNumber(cells[weight], separator, decimalMark);
    return [
      { user: cells[users[0]], topic: cells[topic], weight: checkWeight(stated), context: cells[context] || undefined },
    ];
  };
  yield* inParts(table, read, (interests) => ({ type: 'interests', interests }));
}
