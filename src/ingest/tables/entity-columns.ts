import { memo } from '../../common/collections.js';
import { at, quoted } from '../../common/errors.js';
import { remark, type Remark } from '../../common/remarks.js';
import type { ColumnMapping } from '../../knowledge/definitions/mapping.js';
import { SEE_DRY_RUN } from '../../knowledge/definitions/remedies.js';
import type { PropertyRole } from '../../knowledge/definitions/roles.js';
import { usualRole } from '../../knowledge/index/features/roles.js';
import { plainIri } from '../../knowledge/rdf/ids.js';
import type { Value } from '../../knowledge/rdf/term.js';
import { positionOf } from '../readers/table.js';
import { cellReader, type Cell } from './cells.js';
import type { Drafted } from './entity-mapping.js';
import type { ColumnSurvey } from './survey.js';

const MISFITS_SHOWN = 3;

/** Reads one column of a table of items or users, and keeps what there is to remark of it. */
export class EntityColumn {
  readonly position: number;
  readonly #survey: ColumnSurvey;
  readonly #isName: boolean;
  readonly #role: PropertyRole;
  readonly #read: (cell: string) => Cell;
  readonly #spellings: ReadonlyMap<string, string>;
  readonly #misfits = new Map<string, { count: number; line: number }>();

  constructor(
    readonly name: string,
    readonly mapping: ColumnMapping,
    { table, survey, mapping: whole }: Drafted,
  ) {
    this.#role = mapping.role ?? usualRole(plainIri('property', mapping.property ?? name));
    this.position = positionOf(table.header, name);
    this.#survey = survey.columns[this.position];
    this.#isName = name === whole.label || Boolean(whole.id?.includes(name));
    // A column that leaves its decimal mark open has that of the others.
    const marks = new Set(Object.values(whole.columns).flatMap(({ decimalMark }) => decimalMark ?? []));
    this.#read = cellReader(mapping, {
      separator: table.separator,
      unit: mapping.type === 'number' ? this.#survey.unit : undefined,
      dateOrder: mapping.dateOrder,
      decimalMark: mapping.decimalMark ?? (marks.size === 1 ? [...marks][0] : undefined),
    });
    const isFeature = mapping.type === 'text' && this.#role === 'FEATURE' && !this.#isName;
    this.#spellings = isFeature ? this.#survey.commonestSpellings(mapping.split) : new Map();
  }

  get isLeftOut(): boolean {
    return this.mapping.type === 'ignore' && this.#survey.filled > 0;
  }

  read(cells: readonly string[]): Cell {
    return at(this.name, () => this.#read(cells[this.position] ?? ''));
  }

  /** The values of a cell that goes into the import. */
  take({ values, misfits }: Cell, line: number): readonly Value[] {
    for (const text of misfits) memo(this.#misfits, text, () => ({ count: 0, line })).count++;
    return this.#spellings.size > 0 ? values.map((value) => this.#spellings.get(String(value)) ?? value) : values;
  }

  /** Once every row has been read. */
  *notes(isReady: boolean): Generator<Remark | string> {
    const name = quoted(this.name);
    const { type, split } = this.mapping;
    for (const [rare, usual] of [...this.#spellings].slice(0, 1))
      yield `${name} has values in several letter cases, which are read as the commonest: ${quoted(rare)} as ${quoted(usual)}`;
    const mayBeList = type === 'text' && split === undefined && this.#role !== 'DISPLAY' && !this.#isName && !isReady;
    const separator = mayBeList && this.#survey.listSeparator;
    if (separator)
      yield remark`${name} looks like a list; "split": "${separator}" in the mapping${SEE_DRY_RUN} reads it so`;
    const { size } = this.#misfits;
    if (size === 0) return;
    const shown = [...this.#misfits]
      .sort(([, a], [, b]) => b.count - a.count)
      .slice(0, MISFITS_SHOWN)
      .map(([text, { count, line }]) => `${quoted(text)} (${count > 1 ? `${count} times from ` : ''}line ${line})`);
    yield `${name} holds ${type}s, so these are left absent: ${shown.join(', ')}${size > MISFITS_SHOWN ? ` and ${size - MISFITS_SHOWN} others` : ''}`;
  }
}
