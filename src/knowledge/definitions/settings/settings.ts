import { memo } from '../../../common/collections.js';
import { quoted, SemrecError } from '../../../common/errors.js';
import { didYouMean } from '../../../common/suggestions.js';
import { isAbsoluteIri } from '../../rdf/ids.js';
import type { Term } from '../../rdf/term.js';
import { COMMON_PREFIXES, OVERRIDDEN } from '../../rdf/vocabulary.js';
import { checkDomain, type DomainDocument } from '../domain.js';
import type { Mapping, MappingFamily, TableMapping } from '../mapping.js';
import type { PropertyRole } from '../roles.js';
import { checkScenario, type Scenario } from '../scenario.js';
import { versionOf } from '../version.js';
import type { SettingDeclaration } from './declaration.js';
import { DECLARED_SETTINGS } from './declared.js';
import { expect, Sections, type EntryCheck, type SectionEntry } from './sections.js';

type Declared = typeof DECLARED_SETTINGS;
export type SettingName = keyof Declared;
export type SettingValues = { readonly [Name in SettingName]: ReturnType<Declared[Name]['read']> };
/** Whatever is left out stays as it is. */
export type SettingsInput = { readonly [Name in SettingName]?: Parameters<Declared[Name]['write']>[0] };

export const SETTING_DECLARATIONS = Object.entries(DECLARED_SETTINGS) as [
  SettingName,
  SettingDeclaration<unknown, unknown, Declared[SettingName]['section']>,
][];

const checkMapping: EntryCheck = (_source, json) => expect('columns' in JSON.parse(json), 'a mapping has columns');

/** The configuration that has commands of its own, or that imports bring. */
export const DOCUMENT_CHECKS = {
  prefix: (_name, namespace) => expect(isAbsoluteIri(namespace), 'a prefix must stand for an absolute IRI'),
  column: (_name, properties) => expect(properties.split(' ').every(isAbsoluteIri), 'a column stands for IRIs'),
  mapping: checkMapping,
  feedbackMapping: checkMapping,
  domain: (_id, json) => checkDomain(JSON.parse(json) as DomainDocument),
  scenario: (_name, json) => checkScenario(JSON.parse(json) as Scenario),
  rules: (name) => expect(name.trim() !== '', 'rules need a name'),
} satisfies Record<string, EntryCheck>;

export type SettingsSection = Declared[SettingName]['section'] | keyof typeof DOCUMENT_CHECKS;

export const MAPPING_SECTIONS = { entities: 'mapping', feedback: 'feedbackMapping' } as const;

const COMMON = new Map<string, string>(Object.entries(COMMON_PREFIXES));

/** How the admin has configured a knowledge base. Each value is parsed once, and is to be read and never changed. */
export class Settings extends Sections<SettingsSection> {
  readonly #parsed = new Map<string, unknown>();

  override set(entry: SectionEntry<SettingsSection>): void {
    super.set(entry);
    this.#parsed.clear();
  }

  override unset(entry: SectionEntry<SettingsSection>): void {
    super.unset(entry);
    this.#parsed.clear();
  }

  get<Name extends SettingName>(name: Name): SettingValues[Name] {
    return (this.#parsed.get(name) ?? this.#read(name)) as SettingValues[Name];
  }

  namespaceOf(prefix: string): string | undefined {
    return COMMON.get(prefix) ?? this.section('prefix').get(prefix);
  }

  get prefixes(): [name: string, namespace: string][] {
    return [...COMMON, ...this.section('prefix')];
  }

  /** The prefixes whose names Turtle and SPARQL allow. */
  get writablePrefixes(): [name: string, namespace: string][] {
    return this.prefixes.filter(([name]) => /^([a-z]([\w.-]*[\w-])?)?$/i.test(name));
  }

  mappingOf(source: string): Mapping | undefined;
  mappingOf(source: string, family: MappingFamily): TableMapping | undefined;
  mappingOf(source: string, family: MappingFamily = 'entities'): TableMapping | undefined {
    const json = this.section(MAPPING_SECTIONS[family]).get(source);
    return json === undefined ? undefined : (JSON.parse(json) as TableMapping);
  }

  get domains(): readonly DomainDocument[] {
    return this.#documents('domain');
  }

  get scenarios(): readonly Scenario[] {
    return this.#documents('scenario');
  }

  versionOf(section: 'domain' | 'scenario' | 'rules', name: string): string {
    return versionOf(this.section(section).get(name));
  }

  scenarioNamed(name: string): Scenario {
    const scenario = this.scenarios.find((one) => one.name === name);
    if (scenario) return scenario;
    const hint = didYouMean(name, this.section('scenario').keys());
    throw new SemrecError('NOT_FOUND', `there is no scenario ${quoted(name)}.${hint}`);
  }

  /** The item classes that were set, and those of the domains. */
  get itemClasses(): Term[] {
    return [...new Set([...this.get('itemClasses'), ...this.domains.flatMap(({ itemClasses }) => itemClasses)])].sort();
  }

  /** A property's role, as it was set or as a domain has it. */
  roleOf(property: Term): PropertyRole | undefined {
    if (property === OVERRIDDEN) return 'PRIVATE';
    const declared = this.domains.flatMap(({ features = [], userAttributes = [] }) => [...features, ...userAttributes]);
    return (
      (this.section('role').get(property) as PropertyRole | undefined) ??
      declared.find((entry) => entry.property === property && entry.role)?.role
    );
  }

  /** What a match loses on the step up from this level. */
  levelDiscount(level: number): number {
    const all = this.get('levelDiscounts');
    return all[Math.max(0, Math.min(all.length - 1, level - 2))];
  }

  #read(name: SettingName): unknown {
    const declaration = DECLARED_SETTINGS[name];
    const entries = this.sorted(declaration.section).filter(([key]) => !declaration.isNamedEntry || key === name);
    return memo(this.#parsed, name, () => declaration.read(entries));
  }

  #documents<T>(section: 'domain' | 'scenario'): readonly T[] {
    return memo(this.#parsed, `${section} documents`, () =>
      this.sorted(section).map(([, json]) => JSON.parse(json) as T),
    ) as T[];
  }
}
