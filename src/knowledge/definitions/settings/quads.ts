import { badInput, quoted } from '../../../common/errors.js';
import { decoded } from '../../rdf/ids.js';
import { textOf, type Triple } from '../../rdf/term.js';
import { DIRECT, type StoredQuad } from '../change.js';
import { SETTINGS, sourceGraph } from '../source.js';
import { BOOKKEEPING_CHECKS, type BookkeepingSection } from './bookkeeping.js';
import type { EntryCheck, SectionEntry } from './sections.js';
import { DOCUMENT_CHECKS, SETTING_DECLARATIONS, type SettingsSection } from './settings.js';

// Settings and bookkeeping are stored as quads of one source, so that an export carries them.

export type Section = SettingsSection | BookkeepingSection;
export type Setting = SectionEntry<Section>;

export const SETTINGS_GRAPH = sourceGraph(SETTINGS);
const SECTION = 'urn:semrec:setting:';
const KEY = 'urn:semrec:key:';

const CHECKS = new Map<string, EntryCheck>([
  ...Object.entries({ ...DOCUMENT_CHECKS, ...BOOKKEEPING_CHECKS }),
  ...SETTING_DECLARATIONS.map(([name, { section, isNamedEntry, check }]): [string, EntryCheck] => [
    isNamedEntry ? `${section} ${name}` : section,
    check,
  ]),
]);

function checkOf(section: string, key: string): EntryCheck {
  const check = CHECKS.get(section) ?? CHECKS.get(`${section} ${key}`);
  if (!check) throw badInput(`${quoted(`${section} ${key}`)} is not a setting that this version knows`);
  return check;
}

export function settingQuad({ section, key, value }: Setting): StoredQuad {
  checkOf(section, key)(key, value);
  const predicate = KEY + encodeURIComponent(key);
  return { subject: SECTION + section, predicate, object: `"${value}"`, graph: SETTINGS_GRAPH, generation: DIRECT };
}

export function settingOf({ subject, predicate, object }: Triple): Setting {
  const section = subject.slice(SECTION.length);
  const key = decoded(predicate.slice(KEY.length));
  checkOf(section, key);
  return { section: section as Section, key, value: textOf(object) };
}

/** Whether a line of N-Quads holds an entry of this section. */
export const isSettingLine = (line: string, section: Section): boolean => line.startsWith(`<${SECTION}${section}> `);
