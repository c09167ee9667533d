import { addTo, memo } from '../../common/collections.js';
import { badInput, quoted } from '../../common/errors.js';
import { advised, remark, type Remark } from '../../common/remarks.js';
import { conceptAt, factsAlong, pathOf } from '../../knowledge/definitions/category.js';
import { isFeedback, type InterestInput } from '../../knowledge/definitions/feedback.js';
import {
  isLink,
  propertyOfColumn,
  type ColumnMapping,
  type MappedRow,
  type Mapping,
} from '../../knowledge/definitions/mapping.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { PropertyNames } from '../../knowledge/index/identity/property-names.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Tables } from '../../knowledge/index/tables/tables.js';
import { holdReader } from '../../knowledge/naming/holds.js';
import { literalOf, type Term, type Value } from '../../knowledge/rdf/term.js';
import {
  HIDDEN_FROM,
  OTHER_ID,
  rdf,
  rdfs,
  semrec,
  usualSpelling,
  VARIANT_OF,
  wi,
} from '../../knowledge/rdf/vocabulary.js';
import { propertyTerm, subjectTerm } from '../../knowledge/writing/feedback.js';
import { interestStatement } from '../../knowledge/writing/interests.js';
import { positionOf } from '../readers/table.js';
import { columnFor } from '../tables/patterns.js';
import { stageColumn } from './column-settings.js';
import { IdentityCheck } from './identity-check.js';
import type { Stage } from './stage.js';
import { ShortNames } from './taxonomy-file.js';

const TYPE = rdf('type');
const LABEL = rdfs('label');
const ALWAYS = literalOf(new Date(0).toISOString());

/** Stages the rows of one table of items or users. */
export class RowWriter {
  readonly notes: (Remark | string)[] = [];
  readonly #columns: { readonly predicate: Term; readonly termOf: (value: Value) => Term }[];
  readonly #categories = new Map<string, Term>();
  readonly #shortNames = new ShortNames();
  readonly #class: Term;
  readonly #replaced: Node[];
  readonly #inStock: Term;
  readonly #identities: IdentityCheck;

  constructor(
    private readonly stage: Stage,
    private readonly mapping: Mapping,
    private readonly present: Tables,
  ) {
    const { ids } = stage.prefixes;
    const properties = new PropertyNames(present, ids);
    const { settings } = stage.tables;
    const before = present.settings.mappingOf(stage.source);
    const isAlike = before?.as === mapping.as && before.layout === mapping.layout;
    const earlier = before?.columns ?? {};
    const predicateOf = (name: string, column: ColumnMapping) =>
      propertyTerm({ ids, properties }, propertyOfColumn(name, column));
    this.#columns = Object.entries(mapping.columns).map(([name, column]) => {
      const { type } = column;
      const last = columnFor(earlier, name);
      // A column's name finds what it was once mapped to, which would keep it there.
      const isUnmapped = isAlike && last?.property !== undefined && column.property === undefined;
      const predicate = isUnmapped ? ids.term(propertyOfColumn(name, column), 'property') : predicateOf(name, column);
      if (mapping.as === 'items') stage.columns.set(name, predicate);
      if (isFeedback({ predicate })) throw badInput(`${quoted(name)} cannot be mapped to feedback`);
      this.notes.push(...stageColumn(settings, present.settings, { name, predicate, column, earlier: last }));
      const termOf = (value: Value) =>
        type === 'category'
          ? this.#category(String(value))
          : isLink(type)
            ? ids.term(String(value), type)
            : type === 'text'
              ? `"${value}"`
              : literalOf(value);
      return { predicate, termOf };
    });
    this.#class = mapping.class
      ? ids.term(mapping.class, 'resource')
      : semrec(mapping.as === 'items' ? 'Item' : 'User');
    if (mapping.class && !present.settings.itemClasses.includes(usualSpelling(this.#class)))
      settings.set({
        section: mapping.as === 'items' ? 'itemClass' : 'userClass',
        key: usualSpelling(this.#class),
        value: '',
      });

    this.#inStock = propertyTerm({ ids, properties }, 'inStock');
    const idColumn = mapping.id?.length === 1 ? positionOf(Object.keys(mapping.columns), mapping.id[0]) : -1;
    const idProperty = idColumn >= 0 ? this.#columns[idColumn].predicate : undefined;
    this.#identities = new IdentityCheck(stage, present, mapping, this.#class, idProperty);

    const types = Object.values(mapping.columns).map(({ type }) => type);
    const written = [
      ...this.#columns.filter((_, n) => types[n] !== 'ignore').map(({ predicate }) => predicate),
      ...(mapping.label ? [LABEL] : []),
      ...(mapping.otherId ? [OTHER_ID] : []),
      ...(mapping.variantOf ? [VARIANT_OF] : []),
      ...(mapping.hidden ? [HIDDEN_FROM] : []),
      ...(mapping.soldOut ? [this.#inStock] : []),
    ];
    this.#replaced = present.vocabulary(...written.filter((predicate) => predicate !== TYPE));

    if (isAlike) this.#noteUnread(earlier, written, predicateOf);
    else if (before && before.as !== mapping.as && !stage.replaces)
      this.notes.push(
        advised(
          `the ${before.as} that this source has stay`,
          remark`; if they were a mistake, add ${option('replace')}`,
        ),
      );
  }

  /** The properties that the source's last mapping wrote, and that no column of any of its files writes now. */
  #noteUnread(
    earlier: Mapping['columns'],
    written: readonly Term[],
    predicateOf: (name: string, column: ColumnMapping) => Term,
  ): void {
    const { stage, present, mapping } = this;
    const read = Object.entries(earlier)
      .map(([name, column]) => ({ name, column, predicate: predicateOf(name, column) }))
      // Values that hold items back outlast their column, until each item's row comes again.
      .filter(({ column, predicate }) => column.type !== 'ignore' || holdReader(predicate));
    const elsewhere = read.filter(({ name }) => positionOf(Object.keys(mapping.columns), name) < 0);
    const kept = [TYPE, ...written, ...elsewhere.map(({ predicate }) => predicate)];
    for (const { predicate } of read.filter((column) => !kept.includes(column.predicate)))
      for (const node of present.vocabulary(predicate))
        if (present.facts.uses.get(node) > 0) addTo(stage.unread, stage.source, node);
  }

  #category(text: string): Term {
    return memo(this.#categories, text, () => {
      for (const quad of factsAlong(pathOf(text))) this.stage.addQuad(quad);
      this.#shortNames.add(pathOf(text));
      return conceptAt(pathOf(text));
    });
  }

  #termOf(id: string): Term {
    return subjectTerm(this.stage.prefixes.ids, id, this.mapping.as === 'items' ? 'item' : 'user');
  }

  add({ id, label, cells, otherId, variantOf, isHidden, inStock }: MappedRow): void {
    const subject = this.#termOf(id);
    this.#identities.check(subject, id, label);
    if (cells.length > this.#columns.length) throw badInput('a row has more cells than its mapping has columns');
    const facts = cells.flatMap((values, n) =>
      values.map((value) => [this.#columns[n].predicate, this.#columns[n].termOf(value)] as const),
    );
    facts.push([TYPE, this.#class]);
    if (label !== undefined) facts.push([LABEL, `"${label}"`]);
    if (otherId) facts.push([OTHER_ID, this.#termOf(otherId)]);
    if (variantOf) facts.push([VARIANT_OF, this.#termOf(variantOf)]);
    if (isHidden) facts.push([HIDDEN_FROM, ALWAYS]);
    if (inStock !== undefined) facts.push([this.#inStock, literalOf(inStock)]);
    this.stage.replaceValues(subject, this.#replaced, facts);
  }

  /** A short name that another source has given to another concept stays with that one. */
  finish(): void {
    const { facts, terms } = this.present;
    this.#identities.finish();
    for (const link of this.#shortNames.links()) {
      const name = terms.find(link.object);
      const concept = terms.find(link.subject);
      const isTaken =
        facts.from(name, this.present.vocabulary(TYPE)).some((row) => !facts.isInferred(row)) ||
        facts.to(name, this.present.vocabulary(link.predicate)).some((row) => facts.subject.get(row) !== concept);
      if (!isTaken) this.stage.addQuad(link);
    }
  }
}

export function addInterest(stage: Stage, { user, topic, weight, context }: InterestInput & { user: string }): void {
  const { ids } = stage.prefixes;
  const subject = subjectTerm(ids, user, 'user');
  const isItem = stage.tables.mentions(stage.tables.terms.find(ids.term(topic, 'item')));
  const { node, details } = interestStatement(subject, {
    topic: isItem ? ids.term(topic, 'item') : ids.resourceTerm(topic),
    weight,
    context,
  });
  stage.replaceValues(subject, [], [[wi('preference'), node]]);
  stage.replaceValues(
    node,
    stage.tables.vocabulary(...details.map(([predicate]) => predicate)),
    details.flatMap(([predicate, objects]) => objects.map((object) => [predicate, object] as const)),
  );
}
