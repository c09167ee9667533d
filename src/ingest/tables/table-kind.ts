import { badInput, quoted, type SemrecError } from '../../common/errors.js';
import { advised, remark, type Remark } from '../../common/remarks.js';
import type { FeedbackMapping, Mapping, TableMapping } from '../../knowledge/definitions/mapping.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { firstRowsOf, positionOf, type Table } from '../readers/table.js';
import type { EarlierMappings } from './earlier-mappings.js';
import { idCandidates } from './entity-mapping.js';
import { columnsFor, isFeedbackHeader, presentIn } from './feedback-columns.js';
import { hasTopics } from './interest-table.js';
import { isRoleName, labelAmong, signsOfOrders } from './names.js';
import type { ColumnNames, TableKind, TableOptions } from './options.js';
import { surveyOf } from './survey.js';

type Header = readonly string[];

export const fitsFeedback = (header: Header, { columns }: FeedbackMapping): boolean =>
  [columns.item, [...(columns.user ?? []), ...(columns.order ?? [])]].every(
    (names) => presentIn(header, names).length > 0,
  );

const fitsEntities = (header: Header, { columns }: Mapping) =>
  presentIn(header, Object.keys(columns)).length > 0.75 * header.filter(Boolean).length;

export function noHeader(header: Header, names: ColumnNames = {}): SemrecError {
  const lacking = (['user', 'item'] as const).filter((role) => columnsFor(role, header, names).length === 0);
  const columns = lacking.map((role) => (role === 'user' ? 'a user' : 'an item')).join(' and ');
  const options = lacking.map((role) => option(`columns.${role}`));
  const named = options.length > 1 ? remark`${options[0]} and ${options[1]}` : (options.at(0) ?? '');
  const cause = `no header names ${columns} column; the first line is ${quoted(header.join(','))}`;
  return badInput(
    advised(cause, remark`. Give ${named}, or for a catalogue ${option('itemClass')} and ${option('as')} items`),
  );
}

async function doubt(table: Table, what: string, advice: Remark): Promise<SemrecError> {
  const [row] = await firstRowsOf(table, 1);
  return badInput(
    advised(row ? `${what}, as in ${quoted(row.cells.filter(Boolean).join(', '))}` : what, remark`. ${advice}`),
  );
}

/** The listings of a marketplace name their seller, and so have a user and an item column too. */
async function isListing(table: Table, { columns = {} }: TableOptions): Promise<boolean> {
  const { header } = table;
  const has = (role: 'kind' | 'rating' | 'order' | 'value') => columnsFor(role, header, columns).length > 0;
  const [item, user] = (['item', 'user'] as const).map((role) =>
    positionOf(header, columnsFor(role, header, columns)[0]),
  );
  const isOfEvents = has('kind') || has('order') || ((has('value') || has('rating')) && user < item);
  if (!labelAmong(header) || columns.user || isOfEvents) return false;
  const items = (await firstRowsOf(table, 5000)).map(({ cells }) => cells[item]);
  return items.length > 1 && new Set(items).size === items.length;
}

/** What its rows are: as a flag says, or else a mapping that fits it, or else its header and its cells. */
export async function kindOf(
  table: Table,
  options: TableOptions,
  earlier: EarlierMappings,
  ready?: TableMapping,
): Promise<TableKind> {
  const { header } = table;
  const { as, columns = {}, itemClasses = [] } = options;
  if (as) return as;
  if (earlier.feedback && fitsFeedback(header, earlier.feedback)) return 'feedback';
  if (earlier.entities && fitsEntities(header, earlier.entities)) return earlier.entities.as;
  if (ready) return ready.as;
  const mayBeItems = itemClasses.length > 0 || earlier.entities?.as === 'items';

  if (isFeedbackHeader(header, columns)) {
    if (options.kind || !(await isListing(table, options))) return 'feedback';
    if (mayBeItems) return 'items';
    throw await doubt(
      table,
      'it could be a catalogue or feedback, since each row has a user and an item of its own',
      remark`Say which with ${option('as')} items or ${option('as')} feedback`,
    );
  }
  const [user] = columnsFor('user', header, columns);
  if (user && hasTopics(header)) return 'interests';
  const signs = signsOfOrders(header);
  if (signs.length > 0 && (mayBeItems || user))
    throw await doubt(
      table,
      `by ${signs.map(quoted).join(' and ')} it looks like orders`,
      remark`Give ${option('columns.item')} and ${option('columns.user')}, or say ${option('as')} items or ${option('as')} users`,
    );
  if (earlier.entities) return earlier.entities.as;

  const survey = user ? await surveyOf(table) : undefined;
  const isOfEvents = header.some((name) =>
    (['value', 'rating', 'kind'] as const).some((role) => isRoleName(role, name)),
  );
  if (survey && user === header[0] && survey.columns[0].distinct === survey.rows && !isOfEvents) return 'users';
  // Feedback with an unusual header must not become a catalogue.
  if (mayBeItems && (!survey || idCandidates(survey, 'items').length > 0)) return 'items';
  throw noHeader(header, columns);
}
