import { createHash } from 'node:crypto';
import { badInput, quoted } from '../../common/errors.js';
import { advised, remark, type Remark } from '../../common/remarks.js';
import type { MappedRow, Mapping } from '../../knowledge/definitions/mapping.js';
import { option, SEE_DRY_RUN } from '../../knowledge/definitions/remedies.js';
import { foldedName, withoutFraction } from '../../knowledge/rdf/ids.js';
import { positionOf, type TableRow } from '../readers/table.js';
import { checkId, isAbsent, rewritten, type Cell } from './cells.js';
import { EntityColumn } from './entity-columns.js';
import { idDoubt, type Drafted } from './entity-mapping.js';
import { isSumLabel } from './names.js';
import { inParts, noteOf, type Parts } from './parts.js';
import { applicable, columnFor, conditionTest, templateReader, wildcardIn } from './patterns.js';

type Cells = readonly string[];
type Reader<T> = (cells: Cells) => T;

const digestOf = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** Reads the rows of a table of items or users by a mapping. A row may give a product as well as its variant. */
class EntityReader {
  /** With the columns and the conditions that this file has. */
  readonly mapping: Mapping;
  readonly #columns: EntityColumn[];
  readonly #hasProductColumns: boolean;
  readonly #isLabelOfProduct: boolean;
  readonly #idParts: Reader<string>[];
  readonly #fallbackIds: Reader<string>[];
  readonly #label: Reader<string>;
  readonly #otherId: Reader<string>;
  readonly #productId: Reader<string>;
  readonly #isHidden: Reader<boolean>;
  readonly #isHiddenProduct: Reader<boolean>;
  readonly #isSoldOut: Reader<boolean>;
  readonly #seen = new Map<string, { line: number; content: string; product: string }>();
  readonly #products = new Set<string>();
  readonly #counts = { repeats: 0, variants: 0, hidden: 0 };
  #sharedId?: string;

  constructor(private readonly drafted: Drafted) {
    const { table, survey, mapping } = drafted;
    const { header } = table;
    const inFile = (name?: string) => header[positionOf(header, name)] as string | undefined;
    const present = Object.entries(mapping.columns).filter(([name]) => inFile(name));
    const isOfProduct = (name = '') => columnFor(mapping.columns, name)?.of === 'product';
    const textOf = (name = ''): Reader<string> => {
      const position = positionOf(header, name);
      const column = columnFor(mapping.columns, name) ?? {};
      return (cells) => rewritten(cells[position] ?? '', column);
    };
    const idIn = (name = ''): Reader<string> => {
      const read = textOf(name);
      const isFloat = survey.columns[positionOf(header, name)]?.isAllFloats;
      return (cells) => checkId(isFloat ? withoutFraction(read(cells)) : read(cells)).normalize();
    };
    const hidden = applicable(header, mapping.hidden);
    const soldOut = applicable(header, mapping.soldOut);
    const hidingProducts = hidden.filter((condition) => isOfProduct(Object.keys(condition)[0]));

    this.#columns = present.map(([name, column]) => new EntityColumn(name, column, drafted));
    this.#hasProductColumns = present.some(([name]) => isOfProduct(name));
    this.#isLabelOfProduct = isOfProduct(mapping.label);
    this.#idParts = mapping.id?.map(idIn) ?? [];
    this.#fallbackIds = mapping.fallbackIds?.map((template) => templateReader(template, textOf)) ?? [];
    this.#label = textOf(mapping.label);
    this.#otherId = idIn(mapping.otherId);
    this.#productId = idIn(mapping.variantOf);
    this.#isHidden = conditionTest(
      header,
      hidden.filter((condition) => !hidingProducts.includes(condition)),
    );
    this.#isHiddenProduct = conditionTest(header, hidingProducts);
    this.#isSoldOut = conditionTest(header, soldOut);
    this.mapping = {
      ...mapping,
      label: inFile(mapping.label),
      otherId: inFile(mapping.otherId),
      variantOf: inFile(mapping.variantOf),
      hidden: hidden.length > 0 ? hidden : undefined,
      soldOut: soldOut.length > 0 ? soldOut : undefined,
      columns: Object.fromEntries(present),
    };
  }

  /** An item may be called Total, but then has an id of its own or a label beside it. */
  readonly isSum = ({ cells }: TableRow): boolean => {
    const id = this.#statedId(cells);
    const label = this.#label(cells);
    return isSumLabel(id) ? isAbsent(label) : id === '' && this.#idParts.length > 0;
  };

  readonly read = ({ cells, line }: TableRow): MappedRow[] => {
    if (cells.every(isAbsent) && !/[\p{L}\p{N}]/u.test(this.#statedId(cells))) return [];
    const read = this.#columns.map((column) => column.read(cells));
    const product = this.#productId(cells);
    const isOwn = (n: number) => this.#columns[n].mapping.of !== 'product';
    // A row that only adds a picture to its product is no variant.
    const isBare = product && this.#hasProductColumns && !read.some(({ values }, n) => isOwn(n) && values.length > 0);
    const id = isBare ? undefined : this.#idOf(cells, read, product, line);
    const isVariant = product !== '' && id !== product;
    const label = isAbsent(this.#label(cells)) ? undefined : this.#label(cells);
    const valuesOf = (isWanted: (n: number) => boolean) =>
      read.map((cell, n) => (isWanted(n) ? this.#columns[n].take(cell, line) : []));

    const prefix = this.mapping.idPrefix ?? '';
    const otherId = this.#otherId(cells);
    const rows: MappedRow[] = [];
    if (isVariant && this.#hasProductColumns && !this.#products.has(product))
      rows.push({
        id: prefix + product,
        label: this.#isLabelOfProduct ? label : undefined,
        cells: valuesOf((n) => !isOwn(n)),
        isHidden: this.#isHiddenProduct(cells) || undefined,
      });
    if (product) this.#products.add(product);
    if (id !== undefined)
      rows.push({
        id: prefix + id,
        label: isVariant && this.#isLabelOfProduct ? undefined : label,
        cells: valuesOf((n) => !isVariant || isOwn(n)),
        otherId: otherId && otherId !== id ? prefix + otherId : undefined,
        variantOf: isVariant ? prefix + product : undefined,
        isHidden: this.#isHidden(cells) || (!isVariant && this.#isHiddenProduct(cells)) || undefined,
        inStock: this.mapping.soldOut && !this.#isSoldOut(cells),
      });
    for (const { variantOf, isHidden } of rows) {
      if (variantOf) this.#counts.variants++;
      if (isHidden) this.#counts.hidden++;
    }
    return rows;
  };

  /** Once every row has been read. */
  *notes(): Generator<Remark | string> {
    const { id, as, layout } = this.mapping;
    const { survey } = this.drafted;
    const { repeats, variants, hidden } = this.#counts;
    if (!id) yield idDoubt(survey, as);
    if (id?.length === 0)
      yield advised(
        'no column holds ids, so each row is known by its content',
        remark`; name one with ${option('columns.item')}, or import a changed file with ${option('replace')}`,
      );
    if (variants > 0) yield `rows that are variants, whose products the lists offer: ${variants}`;
    if (hidden > 0) yield `drafts, archived and unpublished ones, which are not offered: ${hidden}`;
    if (this.#sharedId)
      yield `variants of different products share ids such as ${quoted(this.#sharedId)}; feedback on those counts for the first`;
    const { attributes, hidden: hiding = [], soldOut = [] } = this.mapping;
    const tested = [...hiding, ...soldOut].flatMap(Object.keys);
    const isUsed = (name: string) =>
      tested.includes(name) ||
      (attributes && [attributes.name, attributes.value].some((pattern) => wildcardIn(pattern, name) !== undefined));
    const leftOut = this.#columns
      .filter(({ name, isLeftOut }) => layout && isLeftOut && !isUsed(name))
      .map(({ name }) => quoted(name));
    if (leftOut.length > 0)
      yield remark`stored nothing of ${leftOut.length} columns, such as ${leftOut.slice(-3).join(', ')}; a mapping can read them${SEE_DRY_RUN}`;
    if (repeats > 0) yield `rows that repeat an earlier one count once: ${repeats}`;
    for (const [n, { name, filled }] of survey.columns.entries())
      if (name === '' && filled > 0) yield `did not read column ${n + 1}, which has no name`;
    for (const column of this.#columns) yield* column.notes(layout !== undefined);
  }

  #statedId(cells: Cells): string {
    const parts = this.#idParts.map((read) => read(cells));
    return parts.every(Boolean) ? parts.join('/') : '';
  }

  /** A key for a row's content, whatever the order of its columns and the spelling of its numbers. */
  #contentOf(read: readonly Cell[]): string {
    const parts = read.flatMap(({ values, misfits }, n) =>
      values.length + misfits.length > 0 ? JSON.stringify([foldedName(this.#columns[n].name), values, misfits]) : [],
    );
    return digestOf(parts.sort().join());
  }

  /** Gives a row its own id, or none where it repeats an earlier one. Shops give several variants one SKU, or none. */
  #idOf(cells: Cells, read: readonly Cell[], product: string, line: number): string | undefined {
    const content = this.#contentOf(read);
    const stated = this.#idParts.length > 0 ? this.#statedId(cells) : content;
    const all = [stated, ...this.#fallbackIds.map((readId) => readId(cells))].filter(Boolean);
    const choices = product ? all.filter((id, n) => id !== product || n === all.length - 1) : all.slice(0, 1);
    if (choices.length === 0) throw badInput(`the id (${this.mapping.id?.join(', ')}) is missing`);
    for (const id of choices) {
      const earlier = this.#seen.get(id);
      if (earlier?.content === content) return void this.#counts.repeats++;
      if (earlier && earlier.product !== product) this.#sharedId ??= id;
      if (earlier) continue;
      this.#seen.set(id, { line, content, product });
      return id;
    }
    throw badInput(`line ${this.#seen.get(choices[0])?.line} has the id ${quoted(choices[0])} too, with other values`);
  }
}

export async function* readEntities(drafted: Drafted): Parts {
  const reader = new EntityReader(drafted);
  yield { type: 'mapping', whole: drafted.mapping, mapping: reader.mapping };
  yield* inParts(drafted.table, reader.read, (rows) => ({ type: 'rows', rows }), reader.isSum);
  for (const note of reader.notes()) yield noteOf(note);
}
