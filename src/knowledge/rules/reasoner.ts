import { compareText } from '../../common/collections.js';
import { at, quoted } from '../../common/errors.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import type { Change, ListedChange, StoredQuad } from '../definitions/change.js';
import { isFeedback } from '../definitions/feedback.js';
import { isBookkeeping } from '../definitions/settings/bookkeeping.js';
import { settingOf, SETTINGS_GRAPH } from '../definitions/settings/quads.js';
import type { SectionEntry } from '../definitions/settings/sections.js';
import { Settings, type SettingsSection } from '../definitions/settings/settings.js';
import type { Statements } from '../index/tables/statements.js';
import type { Tables } from '../index/tables/tables.js';
import { COMMON_PREFIXES } from '../rdf/vocabulary.js';
import { isAxiom, standardRulesFor } from './axioms.js';
import { Inference, type InferenceLimits } from './inference.js';
import { adviceKindOf, type Rule } from './rule.js';
import { isRuleVocabulary, mayBePartOfRule, rulesInRdf } from './swrl-rdf.js';
import { parseSwrl } from './swrl-text.js';
import { World, type Fact } from './world.js';

/** The admin's rules, by where they are written. */
export interface Rulebook {
  readonly sets: ReadonlyMap<string, readonly Rule[]>;
  readonly inRdf: readonly Rule[];
}

const rulebooks = new WeakMap<Settings, Rulebook>();

function setsIn(settings: Settings): Rulebook['sets'] {
  const texts = [...settings.section('rules')].sort(([a], [b]) => compareText(a, b));
  const parsed = (name: string, swrl: string) =>
    at(`the rules ${quoted(name)}`, () => parseSwrl(name, swrl, (prefix) => settings.namespaceOf(prefix)));
  return new Map(texts.map(([name, swrl]) => [name, parsed(name, swrl)]));
}

export function rulebookOf(tables: Statements): Rulebook {
  const rulebook = rulebooks.get(tables.settings) ?? {
    sets: setsIn(tables.settings),
    inRdf: rulesInRdf(new World(tables)),
  };
  rulebooks.set(tables.settings, rulebook);
  return rulebook;
}

export const forgetRulebook = ({ settings }: Statements): void => void rulebooks.delete(settings);

export const writtenRules = ({ sets, inRdf }: Rulebook): Rule[] => [...[...sets.values()].flat(), ...inRdf];

/** Those that conclude facts. */
export const rulesIn = (rulebook: Rulebook, world: World): Rule[] => [
  ...writtenRules(rulebook).filter(({ head }) => !head.some(adviceKindOf)),
  ...standardRulesFor(world),
];

/** Wide enough for a few conclusions about everything, and narrow enough to refuse a runaway within seconds. */
function limitsFor(stated: number): InferenceLimits {
  const conclusions = 200_000 + 3 * stated;
  return { conclusions, tries: 25 * conclusions, generations: 100, textLength: 10_000 };
}

/** What follows from the tables. They were accepted once, so no limit applies. */
export function allConclusions(tables: Tables): Change {
  const world = new World(tables);
  new Inference(new World(tables), world).run({ before: [], after: rulesIn(rulebookOf(tables), world) }, [], []);
  return world.inferredChange;
}

export interface Consequences extends ListedChange {
  /** If so, the rulebook must be forgotten once the change is made, or taken back. */
  readonly changesRules: boolean;
}

function* survey({ settings }: Tables, { remove, add }: Change, hasRulesInRdf: boolean) {
  const found = { settings: undefined as Settings | undefined, touchesRdf: false, bringsAxioms: false };
  const changed: SectionEntry<SettingsSection>[][] = [[], []];
  for (const [side, quads] of [remove, add].entries()) {
    yield* forEach(quads, (quad) => {
      const entry = quad.graph === SETTINGS_GRAPH ? settingOf(quad) : undefined;
      if (entry && !isBookkeeping(entry.section)) changed[side].push({ ...entry, section: entry.section });
      found.touchesRdf ||= hasRulesInRdf ? mayBePartOfRule(quad) : isRuleVocabulary(quad);
      found.bringsAxioms ||= isAxiom(quad);
    });
  }
  if (changed.flat().some(({ section }) => section === 'rules')) {
    found.settings = new Settings();
    for (const section of ['rules', 'prefix'] as const)
      for (const [key, value] of settings.section(section)) found.settings.set({ section, key, value });
    for (const setting of changed[0]) found.settings.unset(setting);
    for (const setting of changed[1]) found.settings.set(setting);
  }
  return found;
}

/**
 * How the conclusions would change with these facts and settings, which are read twice. It changes nothing, and throws
 * where a rule is bad or runs away.
 */
export function* consequencesOf(tables: Tables, change: Change): Work<Consequences> {
  const rulebook = rulebookOf(tables);
  const before = new World(tables);
  const after = new World(tables);
  const rules = rulesIn(rulebook, before);
  const { settings, touchesRdf, bringsAxioms } = yield* survey(
    tables,
    change,
    tables.facts.uses.get(tables.terms.find(`${COMMON_PREFIXES.swrl}body`)) > 0,
  );
  if (rules.length === 0 && !settings && !touchesRdf && !bringsAxioms)
    return { remove: [], add: [], changesRules: false };

  const isFact = (quad: StoredQuad) => quad.graph !== SETTINGS_GRAPH && !isFeedback(quad);
  const gone: Fact[] = [];
  const come: Fact[] = [];
  for (const quad of change.remove) {
    const row = isFact(quad) ? tables.facts.find(quad) : undefined;
    if (row) gone.push(after.remove(row));
  }
  yield* forEach(change.add, (quad) => isFact(quad) && come.push(after.add(quad)));

  const next = {
    sets: settings ? setsIn(settings) : rulebook.sets,
    inRdf: touchesRdf ? rulesInRdf(after) : rulebook.inRdf,
  };
  new Inference(before, after, limitsFor(tables.facts.statedSize + come.length)).run(
    { before: rules, after: rulesIn(next, after) },
    gone,
    come,
  );
  return { ...after.inferredChange, changesRules: settings !== undefined || touchesRdf };
}
