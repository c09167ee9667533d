import { at } from '../../../common/errors.js';
import { parseNumber, type Term } from '../../rdf/term.js';
import type { Constraint } from '../constraint.js';
import { expect, type EntryCheck } from './sections.js';

export type SettingTypeName =
  | 'Int'
  | 'Float'
  | 'ID'
  | 'String'
  | 'Requirement'
  | 'Policy'
  | 'WebSource'
  | 'RoleSetting'
  | 'AttributeSetting'
  | 'SentenceTemplate'
  | 'VerbSetting'
  | 'RatingScale';

/** What a setting needs of the stored data in order to be changed. */
export interface SettingsEditor {
  /** Stores an entry, or with undefined takes it away. */
  set(key: string, value: string | undefined): void;
  /** What the section held before this change. */
  readonly entries: ReadonlyMap<string, string>;
  resource(id: string): Term;
  /** The class that an id names, in its usual spelling. */
  class(id: string): Term;
  property(id: string): Term;
  /** The property that an id names, or the one in use that has this plain name. It refuses a typing error. */
  attribute(id: string): Term;
  /** Refuses a filter that names something unknown, since one slip would empty every list. */
  checkFilter(where: Constraint, domain?: string): void;
  /** The key under which a property is published or not. It refuses a choice that could not take effect. */
  publicationKey(id: string, isPublic: boolean): Term;
}

export interface SettingDeclaration<Value, Input, Section extends string> {
  /** As GraphQL writes it, without the marks for what cannot be null. */
  readonly type: SettingTypeName | `[${SettingTypeName}]` | `[[${SettingTypeName}]]`;
  readonly description: string;
  /** How a change applies, or which values are allowed. */
  readonly rule: string;
  /** Where it is stored. Both this and the form of its entries are part of the storage format. */
  readonly section: Section;
  /** Whether it has just the entry that bears its name, in a section that it shares. */
  readonly isNamedEntry?: boolean;
  readonly check: EntryCheck;
  read(entries: readonly [key: string, value: string][]): Value;
  write(input: Input, editor: SettingsEditor, name: string): void;
}

type Described<Section extends string> = Pick<
  SettingDeclaration<unknown, unknown, Section>,
  'type' | 'description' | 'section' | 'check'
>;

export const forEachEntry = <T>(name: string, entries: readonly T[], write: (entry: T) => void): void =>
  entries.forEach((entry, n) => at(`${name}[${n}]`, () => write(entry)));

/** Declares a numeric setting, which is a whole number where its default is one. */
export function number(
  range: { min: number; max: number; default: number },
  description: string,
): SettingDeclaration<number, number, 'number'> {
  const { min, max } = range;
  const isWhole = Number.isInteger(range.default);
  return {
    type: isWhole ? 'Int' : 'Float',
    description,
    rule: `From ${min} to ${max.toLocaleString('en')}.`,
    section: 'number',
    isNamedEntry: true,
    check(name, text) {
      const isOfKind = isWhole ? /^\d+$/.test(text) : parseNumber(text) !== undefined;
      expect(isOfKind && Number(text) >= min && Number(text) <= max, `${name} must be from ${min} to ${max}`);
    },
    read: ([entry]) => (entry ? Number(entry[1]) : range.default),
    write: (value, editor, name) => editor.set(name, String(value)),
  };
}

/** One text for the whole value. */
export const single = <Value, Input, const Section extends string>({
  parse,
  textOf,
  rule = 'A change replaces all of it.',
  ...described
}: Described<Section> & {
  readonly rule?: string;
  readonly parse: (text?: string) => Value;
  readonly textOf: (input: Input, editor: SettingsEditor, name: string) => string | undefined;
}): SettingDeclaration<Value, Input, Section> => ({
  ...described,
  rule,
  read: (entries) => parse(entries.at(0)?.[1]),
  write: (input, editor, name) => editor.set('', textOf(input, editor, name)),
});

/** An entry for each element. */
export const list = <Element, Input, const Section extends string>({
  change,
  elementsOf,
  entryOf,
  ...described
}: Described<Section> & {
  readonly change: 'replaces' | 'merges';
  readonly elementsOf: (entries: readonly [key: string, value: string][]) => Element[];
  readonly entryOf: (input: Input, editor: SettingsEditor) => readonly [key: string, value: string | undefined];
}): SettingDeclaration<readonly Element[], readonly Input[], Section> => ({
  ...described,
  rule: change === 'replaces' ? 'A change replaces all of it.' : 'A change leaves the entries that it does not name.',
  read: elementsOf,
  write(inputs, editor, name) {
    if (change === 'replaces') for (const key of editor.entries.keys()) editor.set(key, undefined);
    forEachEntry(name, inputs, (input) => editor.set(...entryOf(input, editor)));
  },
});
