import { quoted, SemrecError } from '../../common/errors.js';
import type { Edit } from '../definitions/command.js';
import { NO_VERSION, versionOf } from '../definitions/version.js';
import type { Draft } from './draft.js';

const NOUNS = { scenario: 'scenario', domain: 'domain', rules: 'set of rules' };

function documentOf(edit: Edit): [section: keyof typeof NOUNS, name: string] {
  switch (edit.type) {
    case 'setScenario':
      return ['scenario', edit.scenario.name];
    case 'removeScenario':
      return ['scenario', edit.name];
    case 'setDomain':
      return ['domain', edit.domain.id];
    case 'removeDomain':
      return ['domain', edit.id];
    case 'setRules':
      return ['rules', edit.name];
  }
}

/** Refuses a planned edit that is based on an old version. One that changes nothing, such as a retry, passes. */
export function checkVersion(draft: Draft, edit: Edit): void {
  const [section, name] = documentOf(edit);
  const stored = draft.tables.settings.section(section).get(name);
  const version = versionOf(stored);
  if (edit.version === version || draft.nextSettings(section)?.section(section).get(name) === stored) return;
  const what = `${NOUNS[section]} ${quoted(name)}`;
  const message =
    edit.version === NO_VERSION
      ? `There is a ${what} already.`
      : `The ${what} has been ${stored === undefined ? 'removed' : 'changed'} since you read it. Read it again, and make your change to that.`;
  throw new SemrecError('CONFLICT', message, { data: { version } });
}
