import { badInput, quoted } from '../../common/errors.js';
import { advised, remark, type Remark } from '../../common/remarks.js';
import type { ColumnMapping, Mapping } from '../../knowledge/definitions/mapping.js';
import { option, SEE_DRY_RUN } from '../../knowledge/definitions/remedies.js';
import { usualRole } from '../../knowledge/index/features/roles.js';
import { holdingTexts } from '../../knowledge/naming/holds.js';
import { foldedName, plainIri } from '../../knowledge/rdf/ids.js';
import { parseNumber } from '../../knowledge/rdf/term.js';
import { positionOf, type Table } from '../readers/table.js';
import {
  isLinkName,
  isNestedName,
  isOwnIdName,
  isProductIdName,
  isPublicIdName,
  isRoleName,
  isSecondIdName,
  isSurelyId,
  labelAmong,
  propertyOfNested,
} from './names.js';
import type { TableOptions } from './options.js';
import { columnFor } from './patterns.js';
import { exploded, filledIn, pivoted } from './reshaping.js';
import { surveyOf, type ColumnSurvey, type Survey } from './survey.js';

/** Every column that could identify the rows. */
export function idCandidates({ rows, columns }: Survey, as: Mapping['as']): string[] {
  const named = columns.filter(
    ({ name }) => !isNestedName(name) && (isOwnIdName(name) || (as === 'users' && isRoleName('user', name))),
  );
  const unique = named.filter(
    ({ name, filled, distinct }) => (filled === rows && distinct >= 0.9 * rows) || foldedName(name) === 'id',
  );
  const usual = named.filter(({ name }) => isSurelyId(name) || isRoleName(as === 'users' ? 'user' : 'item', name));
  const all = (unique.length > 0 ? unique : usual).map(({ name }) => name);
  const hasOwn = usual.some(({ name }) => all.includes(name) && !isPublicIdName(name));
  const own = all.filter((name) => !isSecondIdName(name) && !(hasOwn && isPublicIdName(name)));
  return own.length > 0 ? own : all;
}

export const idDoubt = (survey: Survey, as: Mapping['as']): Remark =>
  advised(
    `${idCandidates(survey, as).map(quoted).join(', ')} could each be the id`,
    remark`; choose with ${option(as === 'items' ? 'columns.item' : 'columns.user')} or in the mapping`,
  );

/** What a mapping says of a column, and where it gives no type, what the column looks like. */
function draftColumn(survey: ColumnSurvey, isName: boolean, known?: ColumnMapping): ColumnMapping {
  const { name } = survey;
  if (known?.type) return known;
  if (!known && isLinkName(name))
    return { type: 'resource', property: 'schema:sameAs', prefix: /wikidata/i.test(name) ? 'wd:' : undefined };
  const property = known?.property ?? (isNestedName(name) ? propertyOfNested(name) : undefined);
  const role = known?.role ?? usualRole(plainIri('property', property ?? name));
  // An empty column has not shown its type yet.
  const type = survey.filled > 0 ? survey.type : undefined;
  return {
    ...known,
    type,
    property,
    role,
    unit: known?.unit ?? (type === 'number' ? survey.unit : undefined),
    split: known?.split ?? (role === 'DISPLAY' || isName ? undefined : survey.split),
  };
}

/** A flag decides, then what this file shows, and then what the last one did. */
function withSpelling(column: ColumnMapping, survey: ColumnSurvey, flags: TableOptions): ColumnMapping {
  if (column.type === 'date') return { ...column, dateOrder: flags.dateOrder ?? survey.dateOrder ?? column.dateOrder };
  if (column.type !== 'number') return column;
  return { ...column, decimalMark: flags.decimalMark ?? survey.decimalMark ?? column.decimalMark };
}

function checkHeader(header: readonly string[]): void {
  const names = header.filter(Boolean);
  if (names.filter((name) => parseNumber(name) !== undefined).length * 2 > header.length)
    throw badInput('it seems to have no header; add a line that names its columns');
  const twice = names.find((name, n) => positionOf(names, name) < n);
  if (twice) throw badInput(`two columns are called ${quoted(twice)}; rename one`);
}

function checkDates({ name, serialDate }: ColumnSurvey): void {
  if (serialDate)
    throw badInput(
      remark`${quoted(name)} has numbers such as ${serialDate}, which is how a spreadsheet counts days; format the column as dates, or give it the type number in the mapping${SEE_DRY_RUN}`,
    );
}

function idColumnsOf(
  header: readonly string[],
  survey: Survey,
  { as, id, fallbackIds }: Mapping,
  { columns = {} }: TableOptions,
) {
  const named = columns[as === 'items' ? 'item' : 'user'];
  const given = positionOf(header, named) >= 0 ? named : columns.id;
  const candidates = idCandidates(survey, as);
  const chosen = given === undefined ? (id ?? (candidates.length > 1 ? null : candidates)) : [given].filter(Boolean);
  const asInFile = (name: string) => {
    if (positionOf(header, name) < 0 && !fallbackIds)
      throw badInput(`there is no column ${quoted(name)} among ${header.filter(Boolean).join(', ')}`);
    return header[positionOf(header, name)] ?? name;
  };
  return chosen?.map(asInFile) ?? null;
}

/**
 * A column that is stored holds its drafts back itself, and leaving it unread must not put them on offer. An empty list
 * is the admin's word against that, and a layout knows its own columns.
 */
function hidingConditions(
  { as, hidden, layout }: Mapping,
  columns: readonly (readonly [string, ColumnMapping])[],
): Mapping['hidden'] {
  if (as !== 'items' || hidden?.length === 0 || layout) return hidden;
  const tested = hidden?.flatMap(Object.keys) ?? [];
  const added = columns
    .filter(([name, { type }]) => type === 'ignore' && positionOf(tested, name) < 0 && holdingTexts(name).length > 0)
    .map(([name]) => ({ [name]: holdingTexts(name) }));
  return added.length > 0 ? [...(hidden ?? []), ...added] : hidden;
}

export interface Drafted {
  /** With a row for each thing, and a column for each attribute. */
  readonly table: Table;
  readonly survey: Survey;
  readonly mapping: Mapping;
}

/** What the flags say, then the earlier mapping, then the ready one, and for the rest what the table looks like. */
export async function entityMapping(
  given: Table,
  as: Mapping['as'],
  options: TableOptions,
  { earlier, ready }: { earlier?: Mapping; ready?: Mapping },
): Promise<Drafted> {
  const { itemClasses = [], dryRun } = options;
  checkHeader(given.header);
  const known: Mapping = { columns: {}, ...ready, ...earlier, as, id: earlier?.id ?? ready?.id ?? null };
  if (as === 'items' && itemClasses.length > 1 && !known.class)
    throw badInput(
      advised(
        `its rows could be of ${itemClasses.join(' or ')}`,
        remark`; import it apart, with one ${option('itemClass')}`,
      ),
    );
  const knownColumn = (name: string) =>
    columnFor(earlier?.columns ?? {}, name) ?? columnFor(ready?.columns ?? {}, name);

  const isGuessed = as === 'items' && !known.id;
  const variantOf = known.variantOf ?? (isGuessed ? given.header.find(isProductIdName) : undefined);
  const ofProduct = given.header.filter((name) => knownColumn(name)?.of === 'product');
  const filled = await filledIn(exploded(given, known.each), variantOf, ofProduct);
  const { table, columns: attributes } = await pivoted(filled, known.attributes);
  const { header } = table;
  const survey = await surveyOf(table);

  const id = idColumnsOf(header, survey, known, options);
  if (as === 'users' && id?.length === 0)
    throw badInput(advised('no column holds the ids of the users', remark`; name it with ${option('columns.user')}`));
  if (id === null && !dryRun) throw badInput(idDoubt(survey, as));
  const label = known.label ?? labelAmong(header);
  const drafted = survey.columns
    .filter(({ name }) => name !== '')
    .map((one) => {
      const { name } = one;
      const stated = Object.hasOwn(attributes, name) ? (earlier?.columns[name] ?? attributes[name]) : knownColumn(name);
      if (!stated?.type && !dryRun) checkDates(one);
      return [
        name,
        withSpelling(draftColumn(one, name === label || Boolean(id?.includes(name)), stated), one, options),
      ] as const;
    });
  if (as === 'items' && drafted.some(([name, { role }]) => name === label && role === 'PRIVATE'))
    throw badInput(
      `the column ${quoted(label ?? '')} is PRIVATE and gives the labels, which are public; choose another label`,
    );
  const elsewhere = Object.entries(earlier?.columns ?? {}).filter(([name]) => positionOf(header, name) < 0);
  const mapping = {
    ...known,
    class: as === 'items' && itemClasses.length === 1 ? itemClasses[0] : known.class,
    id,
    idPrefix: (as === 'items' ? options.itemPrefix : undefined) ?? known.idPrefix,
    label,
    variantOf,
    hidden: hidingConditions(known, drafted),
    columns: Object.fromEntries([...drafted, ...elsewhere]),
  };
  return { table, survey, mapping };
}
