import { isDeepStrictEqual } from 'node:util';
import { isAbsoluteIri } from '../../rdf/ids.js';
import { DEFAULT_LANGUAGE } from '../../rdf/language.js';
import { parseNumber, type Term } from '../../rdf/term.js';
import { COMMON_PREFIXES, dct, rdfs, skos } from '../../rdf/vocabulary.js';
import { checkConstraints, type Constraint, type Policy, type Requirement } from '../constraint.js';
import type { RatingScale } from '../feedback.js';
import { readySource, webSourcesWith } from '../ready-sources.js';
import { ATTRIBUTE_USES, PROPERTY_ROLES, type AttributeUse, type PropertyRole } from '../roles.js';
import { checkContact, checkWebSource, type TermPair, type WebSource } from '../web-source.js';
import { checkSentence, readSentenceKey, sentenceKey, VERBS, type SentenceSelector, type Verb } from '../wording.js';
import { forEachEntry, list, number, single } from './declaration.js';
import { expect } from './sections.js';

export const MAX_CHAIN_LENGTH = 4;

const classes = <const Section extends string>(section: Section, name: string, description: string) =>
  list({
    type: '[ID]',
    description,
    section,
    change: 'replaces',
    check: (iri) => expect(isAbsoluteIri(iri), `${name} must be an IRI`),
    elementsOf: (entries) => entries.map(([iri]) => iri),
    entryOf: (id: string, editor) => [editor.class(id), ''],
  });

const publication = (isPublic: boolean, description: string) =>
  list({
    type: '[ID]',
    description,
    section: 'published',
    change: 'merges',
    check: (_property, choice) => expect(/^(true|false)$/.test(choice), 'a property is published or not'),
    elementsOf: (entries) => entries.flatMap(([property, choice]) => (choice === String(isPublic) ? property : [])),
    entryOf: (id: string, editor) => [editor.publicationKey(id, isPublic), String(isPublic)],
  });

const filters = <Filter extends { readonly domain?: string }, const Section extends string>(
  section: Section,
  type: '[Policy]' | '[Requirement]',
  constraintOf: (filter: Filter) => Constraint,
  description: string,
) =>
  single({
    type,
    description,
    section,
    check: (_key, json) => checkConstraints((JSON.parse(json) as Filter[]).map(constraintOf)),
    parse: (json = '[]') => JSON.parse(json) as readonly Filter[],
    textOf(all: readonly Filter[], editor, name) {
      forEachEntry(name, all, (filter) => editor.checkFilter(constraintOf(filter), filter.domain));
      return JSON.stringify(all);
    },
  });

/**
 * The settings, in the order in which a change applies them. The schema, `semrec settings`, validation, the types and
 * the reference page all follow from these. Code reads one with `settings.get(name)`.
 */
export const DECLARED_SETTINGS = {
  itemClasses: classes(
    'itemClass',
    'an item class',
    'Instances of these and of their subclasses are items. With none, everything that has feedback is.',
  ),
  userClasses: classes(
    'userClass',
    'a user class',
    'Instances of these are users, even without feedback or interests.',
  ),
  minGroupSize: number(
    { min: 2, max: 100, default: 3 },
    'How many other people must stand behind any link that rests on behaviour.',
  ),
  contextDistance: number({ min: 1, max: 4, default: 2 }, 'How many steps from a user their resource context reaches.'),
  upwardThreshold: number(
    { min: 0, max: 1, default: 0.6 },
    'Past this share of children with a known interest, their parent gets their mean.',
  ),
  sidewardThreshold: number(
    { min: 0, max: 1, default: 0.9 },
    'Past this share of children with a known interest, their other siblings get their mean.',
  ),
  ruleEffect: number(
    { min: 0, max: 10, default: 0.4 },
    'What a group rule adds or takes away, unless it has its own effect.',
  ),
  linkDepth: number(
    { min: 0, max: 6, default: 3 },
    'How many steps the linker takes from interests, and from annotations.',
  ),
  cacheMegabytes: number(
    { min: 1, max: 100_000, default: 512 },
    'Past this size, the next fetch drops the least recently used remote documents.',
  ),

  chains: list({
    type: '[[ID]]',
    description: 'Chains of properties that each count as one feature, such as work → production → maker.',
    section: 'chain',
    change: 'replaces',
    check(properties) {
      const { length } = properties.split(' ');
      expect(length >= 2 && length <= MAX_CHAIN_LENGTH, `a chain has 2 to ${MAX_CHAIN_LENGTH} properties`);
    },
    elementsOf: (entries) => entries.map(([chain]) => chain.split(' ')),
    entryOf: (chain: readonly string[], editor) => [chain.map((id) => editor.property(id)).join(' '), ''],
  }),

  roles: list({
    type: '[RoleSetting]',
    description: 'The properties whose role is not the default.',
    section: 'role',
    change: 'merges',
    check: (_property, role) => expect((PROPERTY_ROLES as readonly string[]).includes(role), `${role} is not a role`),
    elementsOf: (entries) => entries.map(([property, role]) => ({ property, role: role as PropertyRole })),
    entryOf: ({ property, role }: { property: string; role?: PropertyRole }, editor) => [
      editor.property(property),
      role,
    ],
  }),

  attributes: list({
    type: '[AttributeSetting]',
    description:
      'The attributes of users whose use is not the default. By default a sensitive one is ignored, and no sentence names any.',
    section: 'attribute',
    change: 'merges',
    check: (_property, use) => expect((ATTRIBUTE_USES as readonly string[]).includes(use), `${use} is not a use`),
    elementsOf: (entries) => entries.map(([property, use]) => ({ property, use: use as AttributeUse })),
    entryOf: ({ property, use }: { property: string; use?: AttributeUse }, editor) => [editor.attribute(property), use],
  }),

  publish: publication(
    true,
    'Properties that users and the public may read and filter by, beside those that are public by default.',
  ),
  unpublish: publication(
    false,
    'Properties that are closed to users and the public, whatever their names. They still count in scores.',
  ),

  sentences: list({
    type: '[SentenceTemplate]',
    description: 'The templates that replace built-in sentences.',
    section: 'sentence',
    change: 'merges',
    check: checkSentence,
    elementsOf: (entries) => entries.map(([key, template]) => ({ ...readSentenceKey(key), template })),
    entryOf: ({ template, predicate, ...selector }: SentenceSelector & { template?: string }, editor) => [
      sentenceKey({ ...selector, predicate: predicate && editor.property(predicate) }),
      template,
    ],
  }),

  verbs: list({
    type: '[VerbSetting]',
    description: 'The classes whose verb is not the default.',
    section: 'verb',
    change: 'merges',
    check: (_class, verb) => expect((VERBS as readonly string[]).includes(verb), `${verb} is not a verb`),
    elementsOf: (entries) => entries.map(([iri, verb]) => ({ class: iri, verb: verb as Verb })),
    entryOf: (entry: { class: string; verb?: Verb }, editor) => [editor.class(entry.class), entry.verb],
  }),

  requirements: filters(
    'requirements',
    '[Requirement]',
    ({ itemProperty }: Requirement) => ({ property: itemProperty, exists: true }),
    'How properties of users bear on items.',
  ),
  policies: filters('policies', '[Policy]', ({ where }: Policy) => where, 'The constraints that hold for everyone.'),

  levelDiscounts: single({
    type: '[Float]',
    description:
      'What a partial match loses on a step up from level 2, level 3 and so on. The last holds for all deeper ones.',
    section: 'levelDiscounts',
    check: (_key, texts) =>
      expect(
        texts.split(' ').every((text) => text !== '' && Number(text) >= 0 && Number(text) <= 1),
        'levelDiscounts are numbers from 0 to 1',
      ),
    parse: (texts): readonly number[] => texts?.split(' ').map(Number) ?? [0.5, 0.4, 0.3, 0.2, 0.1],
    textOf: (discounts: readonly number[]) => discounts.join(' '),
  }),

  linkPredicates: single({
    type: '[ID]',
    description: 'What enrichment follows from one concept to the next.',
    section: 'linkPredicates',
    check: (_key, iris) =>
      expect(
        iris.split(' ').every((iri) => iri === '' || isAbsoluteIri(iri)),
        'a link predicate must be an IRI',
      ),
    parse: (iris): readonly Term[] =>
      iris?.split(' ').filter(Boolean) ?? [
        dct('subject'),
        rdfs('subClassOf'),
        `${COMMON_PREFIXES.wdt}P279`,
        ...['subject', 'broader', 'broadMatch', 'exactMatch', 'closeMatch'].map(skos),
      ],
    textOf: (ids: readonly string[], editor) => ids.map((id) => editor.property(id)).join(' '),
  }),

  webSources: list({
    type: '[WebSource]',
    description:
      'The SPARQL endpoints that enrichment asks; other IRIs are dereferenced. An entry changes the fields that it gives, and a name alone removes or resets its source.',
    section: 'webSource',
    change: 'merges',
    check: (name, json) => checkWebSource(webSourcesIn([[name, json]])[0]),
    elementsOf: webSourcesIn,
    entryOf({ name, classes: classPairs, properties, ...rest }: Partial<WebSource> & { name: string }, editor) {
      const resolved = (kind: 'class' | 'property', pairs?: readonly TermPair[]) =>
        pairs?.map(({ local, remote }) => ({ local: editor[kind](local), remote: editor.resource(remote) }));
      const given = { ...rest, classes: resolved('class', classPairs), properties: resolved('property', properties) };
      const changes = JSON.parse(JSON.stringify(given)) as object;
      if (Object.keys(changes).length === 0) return [name, undefined];
      const ready = new Map(Object.entries(readySource(name) ?? {}));
      const own = Object.entries({ ...(JSON.parse(editor.entries.get(name) ?? '{}') as object), ...changes }).filter(
        ([key, value]) => !isDeepStrictEqual(value, ready.get(key)),
      );
      return [name, own.length > 0 ? JSON.stringify({ ...Object.fromEntries(own), name }) : undefined];
    },
  }),

  fetchLanguages: list({
    type: '[String]',
    description:
      'The languages in which web sources are asked for labels, and searched by name. English is always one.',
    section: 'fetchLanguage',
    change: 'replaces',
    check: (tag) => expect(/^[a-z]{2,3}(-[a-z\d]{1,8})*$/.test(tag), 'a language is a tag such as de or pt-br'),
    elementsOf: (entries) => [...new Set([DEFAULT_LANGUAGE, ...entries.map(([tag]) => tag)])],
    entryOf: (tag: string) => [tag.toLowerCase(), tag === DEFAULT_LANGUAGE ? undefined : ''],
  }),

  contact: single({
    type: 'String',
    description:
      'An e-mail or web address at which the hosts that enrichment asks can reach you. Wikimedia requires one.',
    rule: 'Null removes it.',
    section: 'contact',
    check: (_key, contact) => checkContact(contact),
    parse: (contact) => contact,
    textOf: (contact: string | null) => contact?.trim() || undefined,
  }),

  ratingScale: single({
    type: 'RatingScale',
    description: 'The lowest and the highest rating: as set, or else the range of the stored ratings.',
    rule: 'Null returns to that range.',
    section: 'ratingScale',
    check(_key, range) {
      const [min = NaN, max = NaN] = range.split(' ').map(parseNumber);
      expect(min < max, "a rating scale's min must be below its max");
    },
    parse(range): RatingScale | undefined {
      const ends = range?.split(' ').map(Number);
      return ends && { min: ends[0], max: ends[1] };
    },
    textOf: (scale: RatingScale | null) => (scale ? `${scale.min} ${scale.max}` : undefined),
  }),
};

function webSourcesIn(entries: readonly [name: string, json: string][]): WebSource[] {
  return webSourcesWith(entries.map(([, json]) => JSON.parse(json) as WebSource));
}
