import { memo, sum } from '../../common/collections.js';
import { pathOf } from '../../knowledge/definitions/category.js';
import type { ColumnType, DateOrder, DecimalMark } from '../../knowledge/definitions/mapping.js';
import { isFullIri, withoutFraction } from '../../knowledge/rdf/ids.js';
import type { Table } from '../readers/table.js';
import { booleanIn, isAbsent, isNoQuantity, measureIn, unitKey, valuesIn, type Measure } from './cells.js';
import {
  isAmountName,
  isCodeName,
  isDateName,
  isIdName,
  isListName,
  isModelName,
  isProseName,
  isTimeName,
} from './names.js';
import { readingsOf } from './numbers.js';
import { isSumRow } from './parts.js';
import { dateOrdersOf } from './times.js';

/** Past this many different cells, more would not change what a column is taken for. */
const DISTINCT_CELLS = 20_000;
const LONGEST_KEPT = 300;
const SURE_SEPARATORS = ['|', ';', ','];
const LIST_SEPARATORS = [...SURE_SEPARATORS, '/'];

const onlyOne = <T>(found: readonly T[]) => (new Set(found).size === 1 ? found[0] : undefined);

/** What one column holds, from a first reading of its file. */
export class ColumnSurvey {
  /** How many cells have something in them. */
  filled = 0;
  /** Whether each is like `101.0`, as ids are after a data frame has held them. */
  isAllFloats = true;
  readonly #counts = new Map<string, number>();
  readonly #room: number;
  #measures?: { cell: string; count: number; measure?: Measure }[];

  constructor(readonly name: string) {
    this.#room = isIdName(name) ? Infinity : DISTINCT_CELLS;
  }

  get distinct(): number {
    return this.#counts.size;
  }

  add(cell: string): void {
    if (isAbsent(cell)) return;
    this.filled++;
    this.isAllFloats &&= withoutFraction(cell) !== cell;
    for (const value of valuesIn(cell)) {
      const key = value.slice(0, LONGEST_KEPT);
      if (this.#counts.size < this.#room || this.#counts.has(key))
        this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1);
    }
  }

  get #cells() {
    return (this.#measures ??= [...this.#counts]
      .filter(([cell]) => !isNoQuantity(cell))
      .map(([cell, count]) => ({ cell, count, measure: measureIn(cell) })));
  }

  /** For each text that differs from a commoner one only in letter case, that one. Otherwise NIKE would share nothing with Nike. */
  commonestSpellings(split?: string): Map<string, string> {
    const counts = new Map<string, number>();
    for (const [cell, count] of this.#counts)
      for (const text of valuesIn(cell, split)) counts.set(text, (counts.get(text) ?? 0) + count);
    const usual = new Map<string, string>();
    const spellings = [...counts]
      .sort(([, few], [, more]) => more - few)
      .map(([text]) => [text, memo(usual, text.normalize().toLowerCase(), () => text)] as const);
    return new Map(spellings.filter(([text, commonest]) => text !== commonest));
  }

  /** The column's decimal mark, where its numbers leave no doubt. */
  get decimalMark(): DecimalMark | undefined {
    const readings = this.#cells.flatMap(({ measure }) => (measure ? [[...readingsOf(measure.digits).keys()]] : []));
    return onlyOne(readings.filter(({ length }) => length === 1).flat());
  }

  get dateOrder(): DateOrder | undefined {
    return onlyOne(
      this.#cells
        .map(({ cell }) => dateOrdersOf(cell))
        .filter(({ length }) => length === 1)
        .flat(),
    );
  }

  /** One of its cells, where it is named as a date and all of them are numbers of days since 1900, from 1970 to 2064. */
  get serialDate(): string | undefined {
    const isSerial = ({ cell }: { cell: string }) => Number(cell) > 25_568 && Number(cell) < 60_000;
    return isDateName(this.name) && this.#cells.every(isSerial) ? this.#cells.at(0)?.cell : undefined;
  }

  /** The commonest. */
  get unit(): string | undefined {
    const units = new Map<string, { unit: string; count: number }>();
    for (const { measure, count } of this.#cells)
      if (measure?.unit) memo(units, unitKey(measure.unit), () => ({ unit: measure.unit, count: 0 })).count += count;
    const [commonest] = [...units.values()].sort((a, b) => b.count - a.count);
    // One "7 Up" among plain numbers is no unit.
    return commonest && (commonest.count > 1 || this.#cells.length === 1 || commonest.unit.length < 3)
      ? commonest.unit
      : undefined;
  }

  get type(): ColumnType {
    const { name } = this;
    const isCode = ({ measure }: { measure?: Measure }) => /^(0\d+|\d{16,}|\+\d{7,})$/.test(measure?.digits ?? '');
    if (this.#cells.length === 0 || isIdName(name) || isCodeName(name) || this.#cells.some(isCode)) return 'text';
    if (
      this.#cells.every(({ cell }) => booleanIn(cell) !== undefined) &&
      this.#cells.some(({ cell }) => cell.length > 1)
    )
      return 'boolean';
    if (
      this.#mostly(
        ({ cell }) =>
          (isTimeName(name) || !/^[\d.]+$/.test(cell) || /\..*\./.test(cell)) && dateOrdersOf(cell).length > 0,
        isTimeName(name),
      )
    )
      return 'date';
    if (
      this.#cells.filter(({ cell }) => /\p{L} > \p{L}/u.test(cell)).length * 2 >= this.#cells.length &&
      !isProseName(name)
    )
      return 'category';
    const unit = unitKey(this.unit ?? '');
    return this.#mostly(
      ({ measure }) => measure !== undefined && (!measure.unit || unitKey(measure.unit) === unit),
      isAmountName(name),
    )
      ? 'number'
      : 'text';
  }

  /** A few stray cells, or one word such as "POA" however often, leave a column its type. Many different ones are text. */
  #mostly(fits: (entry: { cell: string; measure?: Measure }) => boolean, isExpected: boolean): boolean {
    const misfits = this.#cells.filter((entry) => !fits(entry));
    const share = sum(misfits.map(({ count }) => count)) / sum(this.#cells.map(({ count }) => count));
    const isStray = misfits.length <= Math.min(3, (this.#cells.length - misfits.length) / 2) && !isModelName(this.name);
    return share <= 0.02 || (share <= 0.5 && (isExpected || isStray));
  }

  /** Between the values of a cell, where its name or its cells leave no doubt that it holds several. */
  get split(): string | undefined {
    const { type, name } = this;
    const cells = [...this.#counts.keys()];
    if (type === 'category') {
      // The name of one category may have a comma in it, but what follows that is no top category.
      const tops = new Set(cells.flatMap((cell) => (cell.includes('>') ? pathOf(cell)[0] : [])));
      const goesOn = (part: string) => part.includes('>') && tops.has(pathOf(part)[0]);
      const splits = (mark: string) => (cell: string) =>
        mark === '|' || isListName(name) ? cell.includes(mark) : cell.split(mark).slice(1).some(goesOn);
      return SURE_SEPARATORS.find((mark) => cells.some(splits(mark)));
    }
    if (type !== 'text') return undefined;
    if (isListName(name)) return SURE_SEPARATORS.find((mark) => cells.some((cell) => cell.includes(mark)));
    // "Oak shelf | Fell" is a title, unless its parts turn up again and again.
    const parts = cells.flatMap((cell) => valuesIn(cell, '|'));
    const recur = new Set(parts).size <= parts.length / 2;
    return this.listSeparator === '|' && (recur || cells.every((cell) => !cell.includes(' | '))) ? '|' : undefined;
  }

  /** The separator of a column of lists. The parts of lists turn up alone or in other places of other cells. */
  get listSeparator(): string | undefined {
    const cells = [...this.#counts.keys()].filter((cell) => cell.length < LONGEST_KEPT && !isFullIri(cell));
    return LIST_SEPARATORS.find((separator) => {
      const lists = cells.map((cell) => cell.split(separator).map((part) => part.trim()));
      const firsts = new Set(lists.map(([first]) => first));
      const long = lists.filter(({ length }) => length > 1);
      const recurring = long.filter(
        (parts) =>
          separator === '|' ||
          (separator !== '/' && this.#counts.has(parts[0])) ||
          parts.slice(1).some((part) => part !== parts[0] && firsts.has(part)),
      );
      return (
        long.length > 0.05 * cells.length &&
        recurring.length >= 0.3 * long.length &&
        (separator !== '/' || long.length < 0.9 * cells.length)
      );
    });
  }
}

export interface Survey {
  readonly rows: number;
  readonly columns: readonly ColumnSurvey[];
}

export async function surveyOf(table: Table): Promise<Survey> {
  const columns = table.header.map((name) => new ColumnSurvey(name));
  let count = 0;
  for await (const rows of table.batches()) {
    for (const { cells } of rows.filter((row) => !row.fault && !isSumRow(row))) {
      if (!cells.every(isAbsent)) count++;
      columns.forEach((column, n) => column.add(cells[n] ?? ''));
    }
  }
  return { rows: count, columns };
}
