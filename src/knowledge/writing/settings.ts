import { badInput, quoted } from '../../common/errors.js';
import { Matcher } from '../constraints/matcher.js';
import { checkConstraints } from '../definitions/constraint.js';
import type { SettingsEditor } from '../definitions/settings/declaration.js';
import { DECLARED_SETTINGS } from '../definitions/settings/declared.js';
import { SETTING_DECLARATIONS, type SettingsInput, type SettingsSection } from '../definitions/settings/settings.js';
import { itemsOfDomain } from '../index/catalogue/known-classes.js';
import { publicationKey } from '../index/privacy/publication.js';
import { LABEL_PROPERTIES, usualSpelling } from '../rdf/vocabulary.js';
import { meantBy } from './domains.js';
import type { Draft } from './draft.js';
import { propertyTerm } from './feedback.js';

function editorOf(draft: Draft, section: SettingsSection, changes: SettingsInput): SettingsEditor {
  const { graph } = draft;
  const property = (id: string) => usualSpelling(propertyTerm(graph, id));
  return {
    set: (key, value) => draft.set(section, key, value),
    entries: graph.settings.section(section),
    resource: (id) => graph.ids.term(id, 'resource'),
    class: (id) => usualSpelling(graph.ids.term(id, 'resource')),
    property,
    attribute(id) {
      const iri = usualSpelling(meantBy(graph, id));
      if (iri === property(id)) graph.properties.checkSpelling(id);
      return iri;
    },
    checkFilter(where, domain) {
      checkConstraints([where]);
      new Matcher(graph, true).itemsMeeting(where);
      itemsOfDomain(graph, domain);
    },
    publicationKey(id, isPublic) {
      graph.properties.checkSpelling(id);
      const iri = property(id);
      const role = (draft.nextSettings('role', 'domain') ?? graph.settings).roleOf(iri);
      if (isPublic && role === 'PRIVATE') throw badInput(`${quoted(id)} is PRIVATE; give it another role first`);
      if (!isPublic && LABEL_PROPERTIES.includes(iri))
        throw badInput(`${quoted(id)} gives labels, which are public; make it PRIVATE instead`);
      if (isPublic && changes.unpublish?.some((other) => property(other) === iri))
        throw badInput(`${quoted(id)} is in unpublish too`);
      return publicationKey(graph.settings, iri);
    },
  };
}

export function updateSettings(draft: Draft, changes: SettingsInput): void {
  for (const name of Object.keys(changes))
    if (!Object.hasOwn(DECLARED_SETTINGS, name)) throw badInput(`${name} is not a setting that this version knows`);
  for (const [name, setting] of SETTING_DECLARATIONS)
    if (changes[name] !== undefined) setting.write(changes[name], editorOf(draft, setting.section, changes), name);
}
